"""A reset withdraws the abandoned branch's output, reopens what it closed, and rewinds cursors."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import eventually, refused
from tests.support.streams import (
    OUTPUT,
    append,
    close_stream,
    create_stream,
    delivered,
    log,
    outline,
    park,
    read,
    signal,
    standing,
    subscribe,
)
from tests.support.worker import (
    AT_ONCE,
    Worker,
    append_records,
    complete_workflow,
    continue_as_new,
    fail_workflow,
    schedule_activity,
)


def reset_to(task):
    return task.api.post(
        f"workflows/{task['workflow_id']}/reset?run_id={task['run_id']}",
        workflow_task_finish_event_id=task["started_event_id"],
    )


def test_a_reset_to_an_earlier_run_withdraws_all_that_followed(api, worker):
    worker.start()
    worker.run(append_records("kept"))
    signal(api)
    point = worker.run(append_records("after the point"), continue_as_new())
    append(api, OUTPUT, "client")
    worker.run(append_records("later run"))

    reset_to(point)

    assert read(api, OUTPUT)[-1]["cause"] == "reset"
    assert not api.get(OUTPUT)["closed"]
    worker.run(append_records("new"), complete_workflow("reset"))
    assert standing(api, OUTPUT) == ["kept", "client", "new"]
    assert read(api, OUTPUT)[-1]["result"] == "reset"


@pytest.mark.parametrize("closing", [[], [close_stream(result="abandoned")]])
def test_a_reset_of_a_failed_chain_reopens_its_streams(api, worker, closing):
    worker.start()
    point = worker.run(
        create_stream(stream_id="adopted"), append_records("old"), *closing, fail_workflow()
    )

    reset_to(point)

    assert [api.get(it)["expire_time"] for it in (OUTPUT, "streams/adopted")] == [None, None]
    worker.run(append_records("new"), complete_workflow("good"))
    records = read(api, OUTPUT, skip_withdrawn=True)
    assert outline(records) == ["superseded", "new", "close"]
    assert [it["offset"] for it in records] == [2, 3, 4]
    assert records[-1]["result"] == "good"
    assert [it["result"] for it in read(api, "streams/adopted")] == ["good"]


def test_a_close_before_the_point_stays(api, worker):
    worker.start()
    worker.run(append_records("a"), close_stream())
    signal(api)
    reset_to(worker.run(close_stream(), complete_workflow()))
    assert log(api, OUTPUT) == ["a", "close"]


def test_an_earlier_runs_close_stays_though_its_commit_started_the_chosen_task(api, worker):
    worker.start()
    first = worker.task()
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(worker.task, identity="next")
        eventually(lambda: "next" in [it["identity"] for it in api.get("task-queues/q")["pollers"]])
        first.complete(append_records("a"), close_stream(), continue_as_new())
        point = waiting.result()

    reset_to(point)

    assert log(api, OUTPUT) == ["a", "close"]


def test_only_activities_that_had_finished_by_the_point_keep_their_output(api, worker):
    worker.start()
    first = worker.task()
    first.append(OUTPUT, "early local", local_activity={"id": "early"})
    first.complete(schedule_activity("finished"), schedule_activity("pending"))
    attempts = {it["activity_id"]: it for it in (worker.activity(), worker.activity())}
    for name in ("finished", "pending"):
        attempts[name].append(OUTPUT, name)
    attempts["finished"].complete()
    point = worker.task()
    point.append(OUTPUT, "late local", local_activity={"id": "late"})

    reset_to(point)

    with refused(409, "stream_fenced"):
        attempts["pending"].append(OUTPUT, "stale")
    worker.activity().append(OUTPUT, "again")
    assert standing(api, OUTPUT) == ["early local", "finished", "again"]


def test_a_second_reset_reaches_into_the_copied_history(api, worker):
    worker.start()
    first = worker.run(append_records("a"))
    signal(api)
    second = worker.run(append_records("b"))
    run_id = reset_to(second)["run_id"]
    worker.run(append_records("c"))
    assert standing(api, OUTPUT) == ["a", "c"]

    first["run_id"] = run_id
    reset_to(first)

    assert standing(api, OUTPUT) == []


def test_the_retry_of_a_reset_run_withdraws_what_it_took_over(api, worker):
    worker.start(retry_policy=AT_ONCE)
    worker.run(append_records("copied"))
    signal(api)
    original = worker.run()
    reset_to(original)

    retried = worker.run(append_records("own"), fail_workflow())

    assert standing(api, OUTPUT) == []
    for task in (retried, original):
        with refused(409, "run_withdrawn"):
            reset_to(task)


def test_a_reset_run_reads_on_from_what_its_copy_had_consumed(api, worker, stream):
    worker.start()
    worker.run(subscribe(stream_id="s"))
    append(api, stream, "a")
    worker.run()
    append(api, stream, "b")

    run_id = reset_to(worker.run(complete_workflow()))["run_id"]

    task = worker.task()
    assert [outline(it["records"]) for it in task["stream_slices"]] == [["a"], ["b"]]
    assert delivered(task) == [["b"]]
    assert [(it["run_id"], it["floor"]) for it in api.get(stream)["consumers"]] == [(run_id, 0)]


def test_a_wake_that_was_parked_at_the_point_parks_again(api, worker, stream):
    worker.start()
    worker.run(park(stream_id="s"))
    signal(api)
    reset_to(worker.run(complete_workflow()))
    worker.run()
    append(api, stream, "a")
    assert "WorkflowStreamReadCompleted" in worker.task(history="new").types


@pytest.mark.parametrize("loss", ["truncate", "delete"])
def test_a_reset_is_refused_if_what_the_copy_consumed_is_gone(api, worker, stream, loss):
    append(api, stream, "a")
    run_id = worker.start()["run_id"]
    worker.run(subscribe(stream_id="s"))
    worker.run()
    signal(api)
    point = worker.run(append_records("out"), complete_workflow())
    if loss == "truncate":
        api.post(f"{stream}/truncate", new_base_offset=1)
    else:
        api.delete(stream)

    with refused(410, "stream_expired"):
        reset_to(point)

    assert api.get("workflows/w")["run_id"] == run_id
    assert log(api, OUTPUT) == ["out", "close"]


def test_only_a_history_that_recorded_an_undone_close_still_gets_it(api, worker):
    worker.start()
    point = worker.run(append_records("old"), fail_workflow())
    early, late = Worker(api, "early"), Worker(api, "late")
    early.start("early")
    early.run(subscribe(owner={"workflow_id": "w"}))
    early.run()

    reset_to(point)

    signal(api, "early")
    assert [outline(it["records"]) for it in early.task()["stream_slices"]] == [["old", "close"]]
    late.start("late")
    late.run(subscribe(owner={"workflow_id": "w"}))
    assert delivered(late.task()) == [["old", "superseded"]]
