"""`/records/ai-sdk` and `/records/ag-ui`. tests/outside/chat has the real clients."""

from contextlib import contextmanager

import pytest

from tailrace.contrib.ui.translation import REPLAY
from tests.support import refused
from tests.support.chats import Reply
from tests.support.worker import Worker, complete_workflow, schedule_activity

OUTPUT = "activities/a/streams/output"


@contextmanager
def reading(api, path, body=None, **query):
    with api.sse(path, body, **query) as reader:
        yield Reply(reader)


def read(api, path, body=None, **query):
    with reading(api, path, body, **query) as reply:
        return reply.rest()


@pytest.fixture
def attempt(api):
    worker = Worker(api)
    worker.start_activity()
    first = worker.activity()
    first.append(OUTPUT, "Dead")

    def retry(*bodies):
        first.fail()
        second = worker.activity()
        second.append(OUTPUT, *bodies)
        second.complete()

    first.retry = retry
    return first


def test_strings_are_text_chunks_pass_and_anything_else_is_data(api):
    api.post("streams/s")
    call = {"type": "tool-input-available", "toolCallId": "c", "toolName": "t", "input": {}}
    bodies = ["Hel", "lo", call, {"progress": 1}]
    api.post("streams/s/records", records=[{"body": body} for body in bodies])
    api.post("streams/s/close")
    reply = read(api, "streams/s/records/ai-sdk")
    assert reply.reader.response.headers["x-vercel-ai-ui-message-stream"] == "v1"
    assert (reply.text, reply.is_done, reply.reader.broken) == ("Hello", True, False)
    assert reply.events[-3:] == [
        call,
        {"type": "data-record", "data": {"progress": 1}},
        {"type": "finish", "finishReason": "stop"},
    ]
    assert read(api, "streams/s/records/ai-sdk", from_offset=1).text == "lo"
    assert read(api, "streams/s/records/ai-sdk", topic="other").types == ["start", "finish"]
    assert read(api, "streams/s/records/ag-ui").types == [
        "RUN_STARTED",
        *("TEXT_MESSAGE_START", "TEXT_MESSAGE_CONTENT", "TEXT_MESSAGE_CONTENT", "TEXT_MESSAGE_END"),
        *("TOOL_CALL_START", "TOOL_CALL_ARGS", "TOOL_CALL_END", "CUSTOM", "RUN_FINISHED"),
    ]


def test_a_retry_is_taken_back_in_each_protocols_way_and_later_left_out(api, attempt):
    user = {"id": "u", "role": "user", "content": "Hi"}
    run = {"threadId": "t", "runId": "r", "messages": [user], "tools": [], "state": {}}
    with (
        reading(api, f"{OUTPUT}/records/ai-sdk") as seven,
        reading(api, f"{OUTPUT}/records/ai-sdk", version=6) as six,
        reading(api, f"{OUTPUT}/records/ag-ui", run) as ag_ui,
    ):
        for reply in (seven, six, ag_ui):
            reply.until("Dead")
        attempt.retry("Live")
        assert (seven.rest().text, seven.types[-1]) == ("Live", "finish")
        assert (six.rest().error, six.types[-1]) == (REPLAY, "error")
        assert ag_ui.rest().types[3:5] == ["TEXT_MESSAGE_END", "MESSAGES_SNAPSHOT"]
    assert ag_ui.events[4]["messages"] == [user]
    assert (ag_ui.events[-1]["threadId"], ag_ui.events[-1]["runId"]) == ("t", "r")
    replay = read(api, f"{OUTPUT}/records/ai-sdk", version=6)
    assert (replay.text, replay.events[0]) == ("Live", six.events[0])
    assert "Dead" not in str(read(api, f"{OUTPUT}/records/ag-ui").events)


@pytest.mark.parametrize(
    ("closing", "types", "last_event"),
    [
        ({"failure": {"message": "boom"}}, ["error"], {"type": "RUN_ERROR", "message": "boom"}),
        ({"status": "canceled"}, ["error", "abort"], {"outcome": {"type": "cancelled"}}),
    ],
)
def test_a_close_that_is_no_success_never_looks_like_one(api, closing, types, last_event):
    api.post("streams/s")
    api.post("streams/s/close", closing)
    assert read(api, "streams/s/records/ai-sdk").types == ["start", "message-metadata", *types]
    assert read(api, "streams/s/records/ag-ui").events[-1].items() >= last_event.items()


def test_a_reader_may_wait_for_the_workflow_and_keeps_its_message_id(api):
    worker, path = Worker(api), "workflows/w/streams/output"
    with refused(404, "stream_not_found"):
        read(api, f"{path}/records/ai-sdk")
    with reading(api, f"{path}/records/ai-sdk", create_wait="20s") as reply:
        worker.start()
        first = reply.reader.next().data
        worker.run(schedule_activity())
        activity = worker.activity()
        activity.append(path, "Hi")
        activity.complete()
        worker.run(complete_workflow())
        assert reply.rest().text == "Hi"
    assert read(api, f"{path}/records/ai-sdk").events[0] == first


@pytest.mark.parametrize("protocol", ["ai-sdk", "ag-ui"])
def test_an_early_end_breaks_the_connection(api, protocol):
    api.post("streams/s")
    api.post("streams/s/records", records=[{"body": "Hi"}])
    with reading(api, f"streams/s/records/{protocol}") as reply:
        count = len(reply.until("Hi").events)
        api.delete("streams/s")
        assert len(reply.rest().events) == count
        assert reply.reader.broken


def test_a_reader_past_its_memory_bound_is_told_to_read_again(api, attempt):
    for _ in range(17):
        attempt.append(OUTPUT, "x" * 1_000_000)
    attempt.append(OUTPUT, "End")
    with reading(api, f"{OUTPUT}/records/ai-sdk") as reply:
        reply.until("End")
        attempt.retry("Live")
        assert reply.rest().error == REPLAY
    assert read(api, f"{OUTPUT}/records/ai-sdk").text == "Live"


def test_an_unknown_version_is_refused(api):
    with refused(400, "stream_invalid", "version"):
        read(api, "streams/s/records/ai-sdk", version=5)
