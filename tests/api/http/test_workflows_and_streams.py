"""The conventions and the gate as a user meets them, on the workflow and stream routes."""

import json

import pytest

from tests.support import refused
from tests.support.api import answer
from tests.support.tokens import token

TEXT = "Zoë — café"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]


def saved(body, encoding):
    return json.dumps(body, indent=2, ensure_ascii=False).replace("\n", "\r\n").encode(encoding)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_start_saved_on_windows_gives_the_clean_result(api, encoding):
    start = {"workflowType": "Chat", "taskQueue": "q", "input": {"userName": TEXT}}
    answer(api.http.post("workflows/w", content=saved(start, encoding)))
    assert api.get("workflows/w/history")["events"][0]["input"] == {"userName": TEXT}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_append_saved_on_windows_gives_the_clean_result(api, encoding):
    api.post("streams/s")
    append = {"records": [{"body": TEXT}], "producerId": "p", "expectedOffset": 0}
    answer(api.http.post("streams/s/records", content=saved(append, encoding)))
    (record,) = api.get("streams/s/records")["records"]
    assert (record["body"], record["producer_id"]) == (TEXT, "p")


def test_an_append_in_a_legacy_encoding_stores_nothing(api):
    api.post("streams/s")
    content = saved({"records": [{"body": TEXT}]}, "cp1252")
    with refused(400, "stream_invalid", "UTF-8"):
        answer(api.http.post("streams/s/records", content=content))
    assert api.get("streams/s")["head_offset"] == 0


def test_a_task_token_cannot_be_altered_or_taken_to_another_namespace(secured_server, admin):
    other = secured_server.namespace(token=token("*:admin"))
    for api in (admin, other):
        api.post("workflows/w", workflow_type="Chat", task_queue="q")
    real, _ = (
        api.post("task-queues/q/workflow-tasks/poll", wait="10s")["tasks"][0]["task_token"]
        for api in (admin, other)
    )
    read_token = admin.post("read-tokens", sources=["streams/s"])["token"].removeprefix("trr_")
    altered = "AB"[real[0] == "A"] + real[1:]
    for api, forged in ((admin, altered), (admin, read_token), (other, real)):
        status = api.http.post("workflow-tasks/complete", json={"task_token": forged}).status_code
        assert status in (400, 404)
    assert admin.http.post("workflow-tasks/complete", json={"task_token": real}).status_code == 200


def test_a_browser_follows_a_stream_until_its_read_token_expires(admin):
    admin.post("streams/a%2Fb")
    admin.post("streams/a%2Fb/records", records=[{"body": 1}])
    made = admin.post("read-tokens", sources=["streams/a%2Fb"], ttl="2s")["token"]
    with admin.sse("streams/a%2Fb/records/sse", access_token=made) as reader:
        record, problem = reader
    assert (record.data["body"], problem.data["reason"]) == (1, "token_expired")
