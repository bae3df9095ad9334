"""Pause, resume and retry-now, and what describe says that a run is waiting for."""

import pytest

from tests.support import refused
from tests.support.worker import (
    command,
    continue_as_new,
    fail_workflow,
    schedule_activity,
    start_timer,
)

SLOWLY = {"initial_interval": "1h"}


def waiting_for(api):
    return api.get("workflows/w")["waiting_for"]


def test_a_pause_holds_back_tasks_while_signals_and_timers_are_recorded(api, worker):
    worker.start()
    limits = [{"key": "k", "concurrency": 2}]
    worker.run(
        schedule_activity("running"),
        schedule_activity("waiting", limits=limits, schedule_to_start_timeout="1h"),
    )
    running = worker.activity()
    api.post("workflows/w/signal/first")
    task = worker.task()
    api.post("workflows/w/pause")
    task.complete(start_timer("t", "1ms"))
    running.fail()
    api.post("workflows/w/signal/second")
    worker.wait_for_event("TimerFired")
    assert worker.tasks() == worker.activities() == []
    assert api.get("workflows/w")["paused"] and waiting_for(api) == "resume"
    assert api.get("limits/k")["waiting"] == 0

    api.post("workflows/w/resume")
    assert {"TimerFired", "WorkflowExecutionSignaled"} <= set(worker.task(history="new").types)
    resumed = {worker.activity()["activity_id"] for _ in range(2)}
    assert resumed == {"running", "waiting"} and not api.get("workflows/w")["paused"]


def test_a_pause_lasts_through_continue_as_new_and_ends_with_the_run(api, worker):
    worker.start()
    task = worker.task()
    api.post("workflows/w/pause")
    task.complete(continue_as_new())
    assert worker.tasks() == []
    api.post("workflows/w/terminate")
    assert not api.get("workflows/w")["paused"]
    with refused(409, "workflow_closed"):
        api.post("workflows/w/resume")


def test_retry_now_ends_the_backoff_of_one_activity_or_of_everything(api, worker):
    worker.start()
    worker.run(*(schedule_activity(name, retry_policy=SLOWLY) for name in "ab"))
    worker.activity().fail("down")
    worker.activity().fail("down")
    assert (api.get("workflows/w")["problem"], waiting_for(api)) == ("activity_failing", "backoff")
    assert api.post("workflows/w/retry-now", activity_id="b")["retried"] == 1
    (second,) = worker.activities(max_tasks=9)
    second.complete()
    assert api.post("workflows/w/retry-now")["retried"] == 1
    worker.activity().complete()
    assert api.get("workflows/w")["problem"] is None
    started = worker.task().of_type("ActivityTaskStarted")
    assert [event["last_failure"]["message"] for event in started] == ["down", "down"]
    with refused(404, "activity_not_found", match="'a'"):
        api.post("workflows/w/retry-now", activity_id="a")


def test_a_run_that_waits_to_retry_says_why_and_can_retry_now(api, worker):
    worker.start(retry_policy=SLOWLY)
    worker.run(fail_workflow("no stock"))
    assert waiting_for(api) == "retry"
    assert api.get("workflows/w")["last_failure"]["message"] == "no stock"
    assert api.post("workflows/w/retry-now")["retried"] == 1
    assert worker.task()["events"][0]["attempt"] == 2


def test_a_standalone_activity_can_be_paused_and_retried_and_shows_its_input(api, worker):
    worker.start_activity(input="x" * 1000, retry_policy=SLOWLY)
    worker.activity().fail("down")
    api.post("activities/a/pause")
    assert api.post("activities/a/retry-now")["retried"] == 1
    assert worker.activities() == [] and api.get("activities/a")["waiting_for"] == "resume"
    api.post("activities/a/resume")
    worker.activity().complete()
    described = api.get("activities/a")
    assert (described["input"], described["last_failure"]["message"]) == ("x" * 1000, "down")


def test_describe_always_says_what_an_open_run_is_waiting_for(api, worker):
    worker.start()
    seen = [waiting_for(api)]
    task = worker.task()
    seen.append(waiting_for(api))
    task.complete(schedule_activity(), start_timer("t", "1h"))
    attempt = worker.activity()
    seen.append(waiting_for(api))
    attempt.complete()
    worker.run()
    seen.append(waiting_for(api))
    api.post("workflows/w/signal/go")
    worker.run(command("CancelTimer", timer_id="t"))
    seen.append(waiting_for(api))
    api.post("workflows/w/terminate")
    assert [*seen, waiting_for(api)] == [
        "worker",
        "workflow_task",
        "activity",
        "timer",
        "signal",
        None,
    ]


def test_describe_can_list_few_and_then_lists_the_failing_first(api, worker):
    worker.start()
    far = [schedule_activity(str(number), task_queue="far") for number in range(30)]
    worker.run(*far, schedule_activity("sick", retry_policy=SLOWLY))
    worker.activity().fail()
    described = api.get("workflows/w", max_pending=2)
    assert [it["activity_id"] for it in described["pending_activities"]] == ["0", "sick"]
    assert described["pending_counts"]["activities"] == 31


def test_a_reset_is_refused_if_another_run_than_the_expected_one_is_current(api, worker):
    old = worker.start()["run_id"]
    worker.run(fail_workflow())
    new = worker.start()["run_id"]
    path, point = f"workflows/w/reset?run_id={old}", {"workflow_task_finish_event_id": 3}
    with refused(409, "current_run_changed", match=new):
        api.post(path, point, expected_current_run_id=old)
    api.post(path, point, expected_current_run_id=new)
    assert api.get("workflows/w", run_id=new)["status"] == "terminated"


def test_a_reset_keeps_the_pause_of_an_open_run_but_not_of_one_that_ended(api, worker):
    worker.start()
    worker.run()
    api.post("workflows/w/pause")
    api.post("workflows/w/reset", workflow_task_finish_event_id=3)
    assert api.get("workflows/w")["paused"]
    api.post("workflows/w/terminate")
    api.post("workflows/w/reset", workflow_task_finish_event_id=3)
    assert not api.get("workflows/w")["paused"] and worker.task()


@pytest.mark.parametrize("verb", ["pause", "resume", "retry-now", "move-build"])
def test_a_repeat_gets_the_first_answer_after_the_run_has_ended(api, worker, verb):
    worker.start()
    worker.run(schedule_activity(retry_policy=SLOWLY))
    worker.activity().fail()
    first = api.post(f"workflows/w/{verb}", request_id="r")
    api.post("workflows/w/terminate")
    assert api.post(f"workflows/w/{verb}", request_id="r") == first
    with refused(409, match="closed"):
        api.post(f"workflows/w/{verb}", request_id="other")


def test_a_late_repeat_of_a_pause_does_not_undo_the_resume(api, worker):
    worker.start_activity()
    api.post("activities/a/pause", request_id="r")
    with refused(409, "request_id_reused"):
        api.post("activities/a/resume", request_id="r")
    api.post("activities/a/resume")
    api.post("activities/a/pause", request_id="r")
    assert worker.activity()["attempt"] == 1
