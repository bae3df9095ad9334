"""A workflow's cursors: their slices, their replay, and their way from run to run."""

import pytest

from tests.support import eventually, refused
from tests.support.streams import (
    OUTPUT,
    append,
    delivered,
    has_task,
    outline,
    park,
    signal,
    sized,
    subscribe,
)
from tests.support.worker import (
    AT_ONCE,
    Worker,
    append_records,
    command,
    complete_workflow,
    continue_as_new,
    fail_workflow,
)


@pytest.fixture
def run_id(worker, stream):
    """The run of `w`, subscribed to `s`."""
    started = worker.start()
    worker.run(subscribe(stream_id="s"))
    return started["run_id"]


def replayed(api):
    slices, position = [], 1
    while (page := api.get("workflows/w/history", from_event_id=position, include_records=True))[
        "events"
    ]:
        slices += page["stream_slices"]
        position += len(page["events"])
    return slices


def test_a_backlog_comes_in_slices_unasked_and_replays_the_same(api, worker, stream):
    api.configure({"stream.maxConsumeItemsPerTask": 5000})
    bodies = [f"body {number}" for number in range(2500)]
    for at in range(0, 2500, 500):
        append(api, stream, *bodies[at : at + 500])
    worker.start()
    worker.run(subscribe(stream_id="s"))

    live = [delivered(worker.run(history="new"))[0] for _ in range(3)]
    api.post(f"{stream}/close")
    live += delivered(worker.run(history="new"))

    assert live == [bodies[:1000], bodies[1000:2000], bodies[2000:], ["close"]]
    assert not has_task(api)
    assert api.get("workflows/w")["cursors"][0]["ended"]
    assert [outline(it["records"]) for it in replayed(api)] == live
    assert "body" not in str(worker.history())
    signal(api)
    assert worker.task(history="full")["stream_slices"] == replayed(api)


def test_replay_is_paged_however_much_was_consumed(api, worker, stream, run_id):
    for _ in range(6):
        append(api, stream, sized(900_000))
        worker.run(history="new")
    signal(api)
    assert worker.task()["next_event_id"] is not None
    assert [it["from_offset"] for it in replayed(api)] == list(range(6))


def test_a_failed_task_is_given_its_range_again(api, worker, stream, run_id):
    append(api, stream, "a")
    worker.task().fail()
    append(api, stream, "b")
    assert delivered(worker.run()) == [["a", "b"]]
    assert not has_task(api)


def test_an_append_during_a_task_brings_another(api, worker, stream, run_id):
    append(api, stream, "a")
    task = worker.task()
    append(api, stream, "b")
    task.complete()
    assert delivered(worker.task()) == [["b"]]


def test_markers_are_delivered_with_the_data(api, worker, stream, run_id):
    worker.start_activity()
    first = worker.activity()
    first.append(stream, "a")
    first.fail()
    worker.activity().append(stream, "b")
    assert delivered(worker.task()) == [["a", "superseded", "b"]]


def test_an_append_with_no_subscriber_wakes_nobody(api, worker):
    worker.start()
    worker.run()
    append(api, OUTPUT, "a")
    assert not has_task(api)


@pytest.mark.parametrize(
    ("start", "expected"),
    [({"start": "tail"}, "d"), ({"from_offset": 2}, "cd"), ({"last_n": 2}, "bcd"), ({}, "abcd")],
)
def test_a_start_sees_its_own_tasks_appends_and_is_never_moved(api, worker, start, expected):
    worker.start()
    append(api, OUTPUT, "a", "b")
    worker.run(append_records("c"), subscribe(**start), append_records("d"), subscribe())
    assert delivered(worker.task()) == [list(expected)]


def test_a_tasks_slices_are_bounded_and_no_cursor_starves(api, worker):
    api.configure({"stream.maxConsumeBytesPerTask": 100, "stream.maxConsumeItemsPerTask": 2})
    worker.start()
    append(api, "workflows/w/streams/large", sized(150), sized(150))
    append(api, "workflows/w/streams/small", 1, 2, 3)
    worker.run(subscribe(stream_name="large"), subscribe(stream_name="small"))

    tasks = [delivered(worker.run()) for _ in range(4)]

    assert tasks == [[[sized(150)]], [[1, 2]], [[sized(150)]], [[3]]]


def test_a_subscriber_that_joins_around_a_wake_up_job_hears_the_next_append(
    api, worker, server, stream, run_id
):
    """The first reader's row is held, so that the job is still there when the second joins."""
    late = Worker(api, "late")
    late.start("late")
    joining = late.task()
    server.database.execute("BEGIN")
    try:
        server.database.sql(
            "SELECT FROM tailrace.executions WHERE namespace = $1 AND execution_id = 'w' "
            "FOR UPDATE",
            api.namespace,
        )
        append(api, stream, "a")
        joining.complete(subscribe(stream_id="s", start="tail"))
        append(api, stream, "b")
    finally:
        server.database.execute("ROLLBACK")

    assert delivered(late.run()) == [["b"]]
    assert delivered(worker.run()) == [["a", "b"]]


def test_a_subscriber_that_joins_after_the_last_one_left_is_woken(api, worker, stream, run_id):
    append(api, stream, "a")
    api.post("workflows/w/terminate")
    worker.start("next")
    worker.run(subscribe(stream_id="s", start="tail"))
    append(api, stream, "b")
    assert delivered(worker.task()) == [["b"]]


def test_a_parent_reads_the_output_of_two_children(api, worker):
    children = Worker(api, "children")
    names = ["left", "right"]
    worker.start()
    start = {"workflow_type": "C", "task_queue": "children"}
    worker.run(*(command("StartChildWorkflowExecution", workflow_id=it, **start) for it in names))
    tasks = [children.task() for _ in names]
    worker.run(*(subscribe(owner={"workflow_id": name}) for name in names))

    for task in tasks:
        task.complete(append_records(task["workflow_id"]), complete_workflow())

    slices = worker.task()["stream_slices"]
    assert {it["owner"]["workflow_id"]: outline(it["records"]) for it in slices} == {
        name: [name, "close"] for name in names
    }


def test_a_name_that_an_ended_owner_never_wrote_delivers_its_outcome(worker):
    worker.start_activity()
    worker.activity().complete("answer")
    worker.start()
    worker.run(subscribe(owner={"activity_id": "a"}))
    (only,) = worker.task()["stream_slices"]
    assert [(it["kind"], it["result"]) for it in only["records"]] == [("close", "answer")]


def test_continue_as_new_carries_cursors_on_from_where_they_stand(api, worker, stream, run_id):
    append(api, stream, "a", "b")
    worker.run(continue_as_new())
    append(api, stream, "c")

    task = worker.task()

    assert task["events"][0]["cursors"][0]["from_offset"] == 2
    assert delivered(task) == [["c"]]
    assert api.get("workflows/w", run_id=run_id)["cursors"][0]["offset"] == 2
    consumers = api.get(stream)["consumers"]
    assert [(it["run_id"], it["floor"]) for it in consumers] == [(task["run_id"], 2)]


def test_successors_handle_what_a_run_left_of_its_slice_once_each(api, worker, stream, run_id):
    append(api, stream, *range(1000))
    handled = []
    while len(handled) < 1000:
        task = worker.task()
        handled += delivered(task)[0][:100]
        task.complete(continue_as_new(cursors=[{"stream_id": "s", "from_offset": len(handled)}]))
    assert handled == list(range(1000))
    assert delivered(worker.task()) == []


def test_continuing_with_no_cursors_ends_the_subscription(api, worker, stream, run_id):
    append(api, stream, "a")
    worker.run(continue_as_new(cursors=[]))
    assert api.get(stream)["consumers"] == api.get("workflows/w")["cursors"] == []


@pytest.mark.parametrize(("stream_id", "offset"), [("s", 0), ("s", 3), ("unread", 1)])
def test_a_carried_cursor_must_lie_between_floor_and_head(api, worker, stream, stream_id, offset):
    append(api, stream, "a", "b")
    run_id = worker.start()["run_id"]
    worker.run(subscribe(stream_id="s", from_offset=1))
    with refused(400):
        worker.run(continue_as_new(cursors=[{"stream_id": stream_id, "from_offset": offset}]))
    assert worker.task()["run_id"] == run_id


def test_a_retried_run_starts_where_its_predecessor_started(api, worker, stream):
    worker.start(retry_policy=AT_ONCE)
    append(api, stream, "a")
    worker.run(subscribe(stream_id="s"))
    worker.run(continue_as_new())
    append(api, stream, "b")
    assert delivered(worker.run(fail_workflow())) == [["b"]]
    assert delivered(worker.task()) == [["b"]]


def test_after_a_forced_delete_no_new_record_stands_in_for_an_old_one(api, worker, stream, run_id):
    append(api, stream, "old")
    worker.run()

    api.delete(stream, force=True)
    api.post(stream)
    append(api, stream, "new")

    task = worker.task(history="new")
    assert task.of_type("WorkflowStreamCommandFailed")[0]["reason"] == "stream_expired"
    assert task["stream_slices"] == []
    task.fail()
    cold = worker.task(history="full")
    assert cold["stream_slices"] == []
    with refused(410, "stream_expired"):
        api.get("workflows/w/history", from_event_id=cold["next_event_id"], include_records=True)
    cold.complete()
    assert not has_task(api)


def test_a_client_subscribes_a_workflow_once(api, worker, stream):
    append(api, stream, "a", "b")
    worker.start()
    worker.run()

    for start in ({"from_offset": 1}, {"start": "earliest"}):
        assert api.post("workflows/w/subscriptions", stream_id="s", **start) == {"start_offset": 1}

    task = worker.run()
    assert len(task.of_type("WorkflowStreamSubscribed")) == 1
    assert delivered(task) == [["b"]]
    api.post("workflows/w/subscriptions", stream_name="inbox")
    worker.run()
    append(api, "workflows/w/streams/inbox", "c")
    assert delivered(worker.task()) == [["c"]]


def test_a_clients_subscription_needs_one_stream_and_an_open_run(api, worker, stream):
    worker.start()
    with refused(400, "stream_invalid"):
        api.post("workflows/w/subscriptions", stream_id="s", stream_name="n")
    with refused(404, "stream_not_found"):
        api.post("workflows/w/subscriptions", stream_id="absent")
    with refused(400, "stream_offset"):
        api.post("workflows/w/subscriptions", stream_id="s", from_offset=1)
    api.post("workflows/w/terminate")
    with refused(409, "workflow_closed"):
        api.post("workflows/w/subscriptions", stream_id="s")
    assert "WorkflowStreamSubscribed" not in worker.types()


def test_advancing_a_consumer_goes_by_the_real_head_and_names_the_successor(
    api, worker, stream, run_id
):
    path = "workflows/w/advance-consumer-head"
    assert not api.post(path, stream_id="s", head_offset=99)["consumer_closed"]
    assert not has_task(api)
    append(api, stream, "a")
    eventually(lambda: has_task(api))
    worker.run(continue_as_new())

    assert api.post(f"{path}?run_id={run_id}", stream_id="s") == {
        "consumer_closed": True,
        "successor_run_id": api.get("workflows/w")["run_id"],
        "successor_start_offset": 1,
    }


def test_a_run_with_no_cursor_on_that_standalone_stream_is_no_consumer(api, worker, stream):
    worker.start()
    worker.run(subscribe(stream_name="owned"), park(stream_id="s"))
    for stream_id in ("s", "owned", "absent"):
        answer = api.post("workflows/w/advance-consumer-head", stream_id=stream_id)
        assert (answer["consumer_closed"], answer["successor_run_id"]) == (True, None)
