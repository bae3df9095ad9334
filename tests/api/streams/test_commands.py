"""The five stream commands: their events, and the two ways in which they fail."""

import pytest

from tests.support import refused
from tests.support.streams import (
    OUTPUT,
    append,
    close_stream,
    create_stream,
    log,
    park,
    read,
    read_page,
    refusals,
    subscribe,
)
from tests.support.worker import (
    AT_ONCE,
    append_records,
    complete_workflow,
    continue_as_new,
    of_type,
)

ONE_OF_EACH = [
    create_stream(lifecycle={"max_items": 9}),
    append_records("secret a", "secret b"),
    subscribe(from_offset=1),
    read_page(),
    close_stream(),
]


def test_each_command_writes_its_event_in_order_with_offsets_and_no_bodies(worker):
    worker.start()
    worker.run(*ONE_OF_EACH)

    created, appended, subscribed, started, closed, page = worker.history()[4:10]

    assert [it["type"] for it in (created, appended, subscribed, started, closed, page)] == [
        "WorkflowStreamCreated",
        "WorkflowStreamRecordsAppended",
        "WorkflowStreamSubscribed",
        "WorkflowStreamReadStarted",
        "WorkflowStreamClosed",
        "WorkflowStreamReadCompleted",
    ]
    assert created["lifecycle"]["max_items"] == 9
    assert (appended["from_offset"], appended["to_offset"]) == (0, 2)
    assert (subscribed["start_offset"], closed["offset"]) == (1, 2)
    assert (page["from_offset"], page["to_offset"], page["done"]) == (0, 2, False)
    assert "secret" not in str(worker.history())


def test_a_bad_command_undoes_its_tasks_append_and_close(api, worker):
    worker.start()
    with refused(400, match="commands[2]"):
        worker.run(append_records("lost"), close_stream(result=1), complete_workflow(), subscribe())
    assert log(api, OUTPUT) == []

    worker.run(append_records("a"), close_stream(result=2))

    data, close = read(api, OUTPUT)
    assert (data["offset"], data["body"], close["result"]) == (0, "a", 2)


@pytest.mark.parametrize(
    "malformed",
    [
        append_records(),
        append_records(1, stream_name="a", stream_id="b"),
        append_records(1, owner={"workflow_id": "other"}),
        create_stream(lifecycle={"retention": "8d"}),
        close_stream(status="terminated"),
        subscribe(stream_name="a", stream_name_or_id="b"),
        subscribe(from_offset=0, start="tail"),
        read_page(last_n=1),
        read_page(skip_withdrawn=True),
    ],
)
def test_a_malformed_command_fails_its_task(worker, malformed):
    worker.start()
    with refused(400, "stream_invalid"):
        worker.run(malformed)
    assert worker.task()["attempt"] == 2


def test_an_oversized_append_fails_its_task(api, worker):
    api.configure({"stream.maxMessageBytes": 4})
    worker.start()
    with refused(413, "stream_too_large", match="stream.maxMessageBytes"):
        worker.run(append_records("too long"))
    assert worker.task().of_type("WorkflowTaskFailed")[0]["cause"] == "payload_too_large"


@pytest.mark.parametrize("stream_command", ONE_OF_EACH, ids=lambda it: it["type"])
def test_with_streams_off_a_stream_command_fails_its_task(api, worker, stream_command):
    api.configure({"stream.enabled": False})
    worker.start()
    with refused(501, "stream_disabled"):
        worker.run(stream_command)
    assert "WorkflowTaskFailed" in worker.run(complete_workflow()).types


def test_a_refused_command_is_an_event_and_the_rest_of_its_task_stands(api, worker, stream):
    append(api, stream, "a", "b")
    api.post(f"{stream}/truncate", new_base_offset=1)
    api.post(f"{stream}/close")
    worker.start()

    worker.run(
        append_records("first"),
        create_stream(lifecycle={"max_items": 1}),
        append_records("x", stream_id="s"),
        close_stream(stream_id="absent"),
        subscribe(stream_id="s", from_offset=0),
        subscribe(owner={"workflow_id": "absent"}),
        read_page(stream_id="s", from_offset=9),
        park(stream_id="absent"),
        append_records("last"),
    )

    assert refusals(worker.task()) == [
        ("CreateStream", "stream_already_exists"),
        ("AppendStreamRecords", "stream_closed"),
        ("CloseStream", "stream_not_found"),
        ("SubscribeStream", "stream_expired"),
        ("SubscribeStream", "stream_not_found"),
        ("ReadStream", "stream_offset"),
        ("ReadStream", "stream_not_found"),
    ]
    assert log(api, OUTPUT) == ["first", "last"]
    assert api.get(stream)["consumers"] == []


@pytest.mark.parametrize("ending", [complete_workflow("fine"), continue_as_new()])
def test_a_refusal_in_the_last_task_fails_the_run_without_a_retry(api, worker, ending):
    run_id = worker.start(retry_policy=AT_ONCE)["run_id"]
    worker.run(append_records("x", stream_id="absent"), ending)

    result = api.get("workflows/w/result")

    assert (result["status"], result["run_id"]) == ("failed", run_id)
    assert result["failure"]["type"] == "stream_not_found"


def test_a_name_or_id_means_the_own_stream_then_the_standalone_then_a_new_one(api, worker):
    for stream_id in ("both", "standalone"):
        api.post(f"streams/{stream_id}")
    worker.start()

    worker.run(
        create_stream(stream_name="both"),
        *(subscribe(stream_name_or_id=name) for name in ("both", "standalone", "neither")),
    )

    subscribed = of_type(worker.history(), "WorkflowStreamSubscribed")
    assert [(it.get("stream_name"), it.get("stream_id")) for it in subscribed] == [
        ("both", None),
        (None, "standalone"),
        ("neither", None),
    ]


@pytest.mark.parametrize("step", [1, -1])
def test_a_run_cannot_own_a_name_and_consume_its_namesake(worker, stream, step):
    both = [create_stream(stream_name="s"), subscribe(stream_id="s")][::step]
    worker.start()
    worker.run(*both)
    assert refusals(worker.task()) == [(both[1]["type"], "stream_invalid")]
