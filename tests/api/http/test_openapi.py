import json
import re
from pathlib import Path
from urllib.parse import urljoin

import jsonschema_rs
import yaml

from tests.support.operations import document, operations
from tests.support.worker import (
    QUEUE,
    Worker,
    append_records,
    command,
    schedule_activity,
    start_timer,
)

ROOT = Path(__file__).parents[3]


def test_the_committed_document_is_the_served_one(server):
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    committed = yaml.load((ROOT / "openapi.yaml").read_text("utf-8"), loader)
    is_current = committed == server.http.get("/openapi.json").json()
    assert is_current, "openapi.yaml is stale: run scripts/openapi"


def test_every_operation_has_a_summary_its_errors_and_its_security():
    for operation in operations():
        spec = operation.spec
        assert re.fullmatch(r"[A-Z][A-Za-z]+", spec["operationId"])
        assert spec["operationId"].endswith("Sse") == operation.is_sse, operation
        assert spec["summary"] and {"bearer": []} in spec["security"], operation
        assert {"400", "401", "403", "404", "429", "503"} <= spec["responses"].keys(), operation
        assert "422" not in spec["responses"], operation


def test_schema_names_are_plain():
    names = document()["components"]["schemas"]
    assert [name for name in names if not re.fullmatch(r"[A-Z][A-Za-z]+", name)] == []


def test_every_example_fits_its_schema():
    components = {"components": {"schemas": document()["components"]["schemas"]}}
    for operation in operations():
        holders = [operation.spec["responses"]["200"], operation.spec.get("requestBody", {})]
        for media in (it for holder in holders for it in holder.get("content", {}).values()):
            assert jsonschema_rs.is_valid(media["schema"] | components, media["example"]), operation


def test_the_reference_page_loads_nothing_from_elsewhere(server):
    page = server.http.get("/docs")
    links = [urljoin(str(page.url), it) for it in re.findall(r'(?:src|href)="(.*?)"', page.text)]
    assert len(links) == 3
    for link in links:
        assert link.startswith(server.url)
        assert server.http.get(link).status_code == 200


def test_the_unions_have_names_and_each_tag_leads_to_its_own_schema():
    schemas = document()["components"]["schemas"]
    for name in ("StreamRecord", "HistoryEvent", "Command"):
        union = schemas[name]
        assert json.dumps(document()).count(json.dumps(union["oneOf"])) == 1
        tag, mapping = union["discriminator"]["propertyName"], union["discriminator"]["mapping"]
        assert set(mapping.values()) == {member["$ref"] for member in union["oneOf"]}
        for value, reference in mapping.items():
            member = schemas[reference.rpartition("/")[2]]
            field = member["properties"][tag]
            assert tag in member["required"] and value in field.get("enum", [field.get("const")])


def test_real_replies_have_every_required_field(api):
    components = {"components": document()["components"]}

    def check(name, reply):
        jsonschema_rs.validate({"$ref": f"#/components/schemas/{name}"} | components, reply)
        return reply

    worker = Worker(api)
    worker.start()
    worker.run(
        append_records("a", stream_name="output"),
        command("SubscribeStream", stream_name="output"),
        command("ReadStream", stream_name="output"),
        command("SubscribeNotificationChannel", channel="news"),
        schedule_activity(),
        start_timer("t", "1h"),
    )
    check("NotifyResponse", api.post("channels/news/notify"))
    check("ChannelDescription", api.get("channels/news"))
    check("WorkflowDescription", api.get("workflows/w"))
    check("StreamDescription", api.get("workflows/w/streams/output"))
    poll = f"task-queues/{QUEUE}/{{}}-tasks/poll".format
    check("ActivityTasks", api.post(poll("activity"), wait=30))
    [task] = check("WorkflowTasks", api.post(poll("workflow"), wait=30))["tasks"]
    assert task["stream_slices"]
    api.post("workflow-tasks/complete", task_token=task["task_token"])
    api.post("workflows/w/terminate")
    assert check("HistoryResponse", api.get("workflows/w/history", include_records=True))["done"]
    assert check("ReadResponse", api.get("workflows/w/streams/output/records"))["done"]
    check("Result", api.get("workflows/w/result"))
    check("WorkflowList", api.get("workflows"))
    with api.sse("feed/sse", source="workflows/w/streams/output") as feed:
        check("FeedEvent", feed.next().data)
    with api.sse("channels/news/notifications/sse") as channel:
        check("FollowedNotification", channel.next().data)
