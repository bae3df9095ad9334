"""The three owners, adoption, and who may close."""

import pytest

from tests.support import refused
from tests.support.streams import (
    OUTPUT,
    append,
    close_stream,
    create_stream,
    log,
    read,
    refusals,
    subscribe,
)
from tests.support.worker import (
    append_records,
    complete_workflow,
    continue_as_new,
    schedule_activity,
)

OF_ACTIVITY = "activities/a/streams/output"


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"result": 1}, "completed"),
        ({"failure": {"message": "no"}}, "failed"),
        ({"status": "canceled"}, "canceled"),
    ],
)
def test_a_second_close_returns_the_first(api, stream, fields, status):
    append(api, stream, "a")
    first = api.post(f"{stream}/close", fields)
    assert (first["offset"], first["status"]) == (1, status)
    assert api.post(f"{stream}/close", result="other") == first
    assert read(api, stream)[1:] == [first]


@pytest.mark.parametrize("status", ["terminated", "timed_out"])
def test_nobody_can_claim_an_owners_real_end(api, stream, status):
    with refused(400, "stream_invalid"):
        api.post(f"{stream}/close", status=status)
    assert log(api, stream) == []


def test_no_task_and_no_command_may_close_a_stream_of_clients(api, worker, stream):
    worker.start()
    task = worker.task()
    for more in ({}, {"local_activity": {"id": "l"}}):
        with refused(409, "stream_not_owner"):
            api.post(f"{stream}/close", task_token=task.token, **more)
    task.complete(schedule_activity(), close_stream(stream_id="s"))
    with refused(409, "stream_not_owner"):
        api.post(f"{stream}/close", task_token=worker.activity().token)
    assert refusals(worker.task()) == [("CloseStream", "stream_not_owner")]
    assert log(api, stream) == []


def test_only_a_command_closes_a_chains_stream(api, worker):
    run_id = worker.start()["run_id"]
    task = worker.task()
    with refused(400, "stream_invalid"):
        api.post(f"{OUTPUT}/close", task_token=task.token)
    with refused(409, "stream_not_owner"):
        api.post(f"{OUTPUT}/close", task_token=task.token, local_activity={"id": "l"})
    task.complete(schedule_activity())
    attempt = worker.activity()
    for credentials in ({}, {"task_token": attempt.token}):
        with refused(409, "stream_not_owner"):
            api.post(f"{OUTPUT}/close", credentials)
    attempt.complete()

    worker.run(close_stream(result="own"), close_stream(result="again"), complete_workflow("run"))

    (close,) = read(api, OUTPUT)
    assert (close["result"], close["producer_id"]) == ("own", f"wf:{run_id}")
    assert api.get("workflows/w/result")["result"] == "run"
    with refused(409, "stream_not_owner"):
        api.post(f"{OUTPUT}/close")


def test_only_the_running_attempt_closes_a_standalone_activitys_stream(api, worker):
    run_id = worker.start_activity()["run_id"]
    stale = worker.activity()
    stale.fail()
    running = worker.activity()
    worker.start_activity("other")
    worker.start()
    for token in (None, stale.token, worker.activity().token, worker.task().token):
        with refused(409, "stream_not_owner"):
            api.post(f"{OF_ACTIVITY}/close", task_token=token)

    close = api.post(f"{OF_ACTIVITY}/close", task_token=running.token, result="early")

    assert api.post(f"{OF_ACTIVITY}/close", task_token=running.token) == close
    running.complete("late")
    assert read(api, OF_ACTIVITY) == [close]
    assert (close["result"], close["producer_id"]) == ("early", f"sa:{run_id}")


def test_a_standalone_activitys_end_closes_its_streams_with_its_outcome(api, worker):
    worker.start_activity()
    attempt = worker.activity()
    attempt.append(OF_ACTIVITY, "a")
    append(api, "activities/a/streams/notes", "from outside")
    attempt.fail("broken", non_retryable=True)

    for name in ("output", "notes", "unwritten"):
        path = f"activities/a/streams/{name}"
        close = read(api, path)[-1]
        assert (close["status"], close["failure"]["message"]) == ("failed", "broken")
        with refused(409, "stream_closed"):
            append(api, path, "late")


@pytest.mark.parametrize("exists", [True, False])
def test_an_adopted_stream_belongs_to_the_chain_and_closes_with_it(api, worker, exists):
    if exists:
        api.post("streams/s")
    first_run_id = worker.start()["run_id"]
    worker.run(create_stream(stream_id="s"), continue_as_new())
    append(api, "streams/s", "client")
    with refused(409, "stream_not_owner"):
        api.post("streams/s/close")
    assert api.get("streams/s")["owner"]["first_run_id"] == first_run_id

    worker.run(
        create_stream(stream_id="s"), append_records("own", stream_id="s"), complete_workflow(7)
    )

    assert log(api, "streams/s") == ["client", "own", "close"]
    assert read(api, "streams/s")[-1]["result"] == 7
    with refused(409, "stream_not_owner"):
        api.post("streams/s/close")


def test_another_chains_stream_and_a_closed_one_cannot_be_adopted(api, worker, stream):
    api.post("streams/closed")
    api.post("streams/closed/close")
    worker.start("owner")
    worker.run(create_stream(stream_id="s"))
    worker.start()

    worker.run(
        create_stream(stream_id="s"), close_stream(stream_id="s"), create_stream(stream_id="closed")
    )

    assert refusals(worker.task()) == [
        ("CreateStream", "stream_not_owner"),
        ("CloseStream", "stream_not_owner"),
        ("CreateStream", "stream_closed"),
    ]
    assert api.get(stream)["owner"]["workflow_id"] == "owner"


def test_a_chain_leaves_alone_the_successor_of_an_adopted_stream_that_was_deleted(api, worker):
    worker.start()
    worker.run(create_stream(stream_id="s"))
    api.delete("streams/s")
    api.post("streams/s")
    api.post("workflows/w/terminate")
    assert log(api, "streams/s") == []


def test_a_reader_that_came_first_does_not_cost_a_stream_its_lifecycle(api, worker):
    worker.start()
    owner = worker.task()
    worker.start("reader")
    worker.run(subscribe(owner={"workflow_id": "w"}))

    owner.complete(create_stream(lifecycle={"max_items": 5}))

    assert api.get(OUTPUT)["lifecycle"]["max_items"] == 5


def test_creating_again_succeeds_only_with_the_same_lifecycle(api):
    lifecycle = {"max_items": 3, "retention": "1h"}
    first = api.post("streams/s", lifecycle=lifecycle)
    api.post("streams/s/close")
    api.configure(retention="30m")

    assert first["created"]
    assert api.post("streams/s", lifecycle=lifecycle) == first | {"created": False}
    with refused(409, "stream_already_exists"):
        api.post("streams/s", lifecycle={"max_items": 4})
    api.delete("streams/s")
    assert api.post("streams/s")["incarnation"] != first["incarnation"]
