"""What a retry or a failure takes back, and what it leaves."""

import pytest

from tests.support import refused
from tests.support.streams import OUTPUT, append, close_stream, log, read, signal, standing
from tests.support.worker import (
    AT_ONCE,
    append_records,
    complete_workflow,
    continue_as_new,
    fail_workflow,
    schedule_activity,
)

LOCAL = {"local_activity": {"id": "l"}}


@pytest.fixture
def attempt(worker):
    """The first attempt of the workflow `w`'s activity."""
    worker.start()
    worker.run(schedule_activity())
    return worker.activity()


def causes(api, stream):
    return [it["cause"] for it in read(api, stream) if it["kind"] == "superseded"]


def test_the_attempt_after_a_timeout_withdraws_and_fences_only_its_own_activity(api, worker):
    worker.start()
    worker.run(schedule_activity("other"))
    other = worker.activity()
    signal(api)
    worker.run(schedule_activity(heartbeat_timeout="1500ms"))
    first = worker.activity()
    first.append(OUTPUT, "a", "b")
    other.append(OUTPUT, "between")

    answer = worker.activity().append(OUTPUT, "a", "b", "c")

    with refused(409, "stream_fenced"):
        first.append(OUTPUT, "x")
    assert answer["first_offset"] == 4
    assert log(api, OUTPUT) == ["a", "b", "between", "superseded", "a", "b", "c"]
    assert standing(api, OUTPUT) == ["between", "a", "b", "c"]
    assert causes(api, OUTPUT) == ["activity_retry"]


def test_keep_until_offset_keeps_what_came_before_a_checkpoint(api, worker, attempt):
    attempt.append(OUTPUT, "a", "b")
    attempt.fail()
    second = worker.activity()
    second.append(OUTPUT, "B", "c", keep_until_offset=1)
    second.complete()
    assert standing(api, OUTPUT) == ["a", "B", "c"]


def test_a_third_attempt_withdraws_what_the_second_kept(api, worker, attempt):
    attempt.append(OUTPUT, "a")
    attempt.fail()
    second = worker.activity()
    second.append(OUTPUT, "b", keep_until_offset=1)
    assert log(api, OUTPUT) == ["a", "b"]
    second.fail()
    worker.activity().append(OUTPUT, "c")
    assert standing(api, OUTPUT) == ["c"]


def test_an_empty_append_only_withdraws_and_only_once(api, worker, attempt):
    attempt.append(OUTPUT, "a")
    attempt.fail()
    second = worker.activity()
    assert second.append(OUTPUT)["count"] == second.append(OUTPUT)["count"] == 0
    assert log(api, OUTPUT) == ["a", "superseded"]


def test_a_fenced_attempt_still_gets_the_answer_to_its_last_append(api, worker, attempt):
    first = attempt.append(OUTPUT, "a", sequence=1)
    attempt.fail()
    worker.activity().append(OUTPUT, "b", sequence=1)
    assert attempt.append(OUTPUT, "a", sequence=1) == first | {"deduplicated": True}
    assert standing(api, OUTPUT) == ["b"]


def test_a_refused_append_of_a_later_attempt_withdraws_nothing(api, worker, attempt):
    attempt.append(OUTPUT, "a")
    attempt.fail()
    with refused(409, "stream_offset_mismatch"):
        worker.activity().append(OUTPUT, "b", expected_offset=0)
    assert log(api, OUTPUT) == ["a"]


@pytest.mark.parametrize("ending", ["completes", "fails", "is terminated"])
def test_a_finished_activity_leaves_only_its_last_attempts_output(
    api, worker, stream, attempt, ending
):
    attempt.append(OUTPUT, "a")
    attempt.append(stream, "a")
    attempt.fail()
    last = worker.activity()
    last.append(stream, "b")

    if ending == "completes":
        last.complete()
    elif ending == "fails":
        last.fail(non_retryable=True)
    else:
        api.post("workflows/w/terminate")

    assert (standing(api, OUTPUT), standing(api, stream)) == ([], ["b"])
    assert causes(api, OUTPUT) == causes(api, stream) == ["activity_retry"]
    with refused(409, "stream_fenced"):
        last.append(stream, "late")


def test_an_only_attempt_that_fails_keeps_its_output(api, attempt):
    attempt.append(OUTPUT, "a")
    attempt.fail(non_retryable=True)
    assert log(api, OUTPUT) == ["a"]


@pytest.mark.parametrize("step", ["append", "close", "complete"])
def test_a_standalone_activitys_next_attempt_withdraws_whatever_it_does(api, worker, step):
    path = "activities/a/streams/output"
    worker.start_activity()
    first = worker.activity()
    first.append(path, "a")
    first.fail()
    second = worker.activity()

    if step == "append":
        second.append(path, "b")
    elif step == "close":
        api.post(f"{path}/close", task_token=second.token)
    else:
        second.complete()

    assert log(api, path) == ["a", "superseded", "b" if step == "append" else "close"]


@pytest.mark.parametrize("fault", ["reported", "bad command", "timeout"])
def test_a_failed_task_withdraws_its_local_activities_and_no_earlier_ones(api, worker, fault):
    worker.start(task_timeout="2s" if fault == "timeout" else "5m")
    completed = worker.task()
    completed.append(OUTPUT, "kept", local_activity={"id": "earlier"})
    completed.complete(append_records("command"))
    signal(api)
    task = worker.task()
    task.append(OUTPUT, "lost", **LOCAL)

    if fault == "reported":
        task.fail()
    elif fault == "bad command":
        with refused(400):
            task.complete({"type": "Nonsense"})
    retry = worker.task()

    assert causes(api, OUTPUT) == ["task_failed"]
    with refused(409, "stream_fenced"):
        task.append(OUTPUT, "late", **LOCAL)
    retry.append(OUTPUT, "again", **LOCAL)
    assert log(api, OUTPUT) == ["kept", "command", "lost", "superseded", "again"]
    assert standing(api, OUTPUT) == ["kept", "command", "again"]


def test_a_local_activitys_later_attempt_fences_and_withdraws(api, worker):
    worker.start()
    task = worker.task()
    task.append(OUTPUT, "a", **LOCAL)
    task.append(OUTPUT, "b", local_activity={"id": "l", "attempt": 2})
    with refused(409, "stream_fenced"):
        task.append(OUTPUT, "x", **LOCAL)
    assert standing(api, OUTPUT) == ["b"]


def test_a_retried_run_whose_activity_alone_wrote_begins_with_a_marker(api, worker):
    run_id = worker.start(retry_policy=AT_ONCE)["run_id"]
    worker.run(schedule_activity())
    attempt = worker.activity()
    attempt.append(OUTPUT, "a")
    signal(api)
    worker.run(fail_workflow())

    with refused(409, "stream_fenced"):
        attempt.append(OUTPUT, "late")
    with refused(409, "stream_fenced"):
        api.post(f"{OUTPUT}/close", task_token=attempt.token)
    worker.run(append_records("b"))
    _, marker, _ = read(api, OUTPUT)
    assert (marker["cause"], marker["withdraw_run"]) == ("run_retry", run_id)
    assert standing(api, OUTPUT) == ["b"]


def test_a_retry_withdraws_one_runs_output_on_every_open_stream(api, worker, stream):
    worker.start(retry_policy=AT_ONCE)
    worker.run(append_records("earlier run"), continue_as_new())
    append(api, OUTPUT, "client", producer_id="p")
    task = worker.task()
    task.append(OUTPUT, "local", **LOCAL)

    task.complete(
        append_records("own"),
        append_records("shared", stream_id="s"),
        append_records("sealed", stream_name="closed"),
        close_stream(stream_name="closed"),
        fail_workflow(),
    )

    assert standing(api, OUTPUT) == ["earlier run", "client"]
    assert causes(api, OUTPUT) == ["run_retry"]
    assert log(api, stream) == ["shared", "superseded"]
    assert log(api, "workflows/w/streams/closed") == ["sealed", "close"]


def test_a_retry_with_nothing_to_withdraw_writes_no_marker(api, worker):
    worker.start(retry_policy=AT_ONCE)
    append(api, OUTPUT, "client")
    worker.run(fail_workflow())
    assert log(api, OUTPUT) == ["client"]


def test_a_cron_run_withdraws_nothing_and_leaves_the_stream_open(api, worker):
    worker.start(cron_schedule="@every 1s")
    worker.run(append_records("a"), fail_workflow())
    worker.run(append_records("b"), complete_workflow())
    assert log(api, OUTPUT) == ["a", "b"]
    api.post("workflows/w/terminate")
