import pytest

from tests.support import eventually, refused
from tests.support.worker import AT_ONCE, command, schedule_activity

CANCEL = command("RequestCancelActivityTask", activity_id="a")


def scheduled(worker, **fields):
    worker.start()
    worker.run(schedule_activity(**fields))


def test_retries_add_no_events(worker):
    scheduled(worker)
    for _ in range(3):
        worker.activity().fail()
    worker.activity(identity="last").complete("done")
    events = worker.history()[4:7]
    assert [event["type"] for event in events] == [
        "ActivityTaskScheduled",
        "ActivityTaskStarted",
        "ActivityTaskCompleted",
    ]
    assert (events[1]["attempt"], events[1]["identity"]) == (4, "last")
    assert [
        events[2][name] for name in ("activity_id", "scheduled_event_id", "started_event_id")
    ] == ["a", 5, 6]


def test_a_late_reply_of_a_timed_out_attempt_is_fenced(worker):
    scheduled(worker, heartbeat_timeout="1s")
    first, second = worker.activity(), worker.activity()
    for reply in (lambda: first.complete("stale"), first.fail, first.heartbeat, first.cancel):
        with refused(404, "task_not_found"):
            reply()
    second.complete("fresh")
    second.complete("fresh")
    with refused(404, "task_not_found"):
        first.complete("stale")
    assert worker.wait_for_event("ActivityTaskCompleted")["result"] == "fresh"


def test_repeating_a_failure_costs_no_further_attempt(worker):
    scheduled(worker)
    first = worker.activity()
    first.fail()
    second = worker.activity()
    first.fail()
    assert second.heartbeat() == {"cancel_requested": False}


@pytest.mark.parametrize(
    ("timeout_type", "is_taken"),
    [
        ("schedule_to_start", False),
        ("schedule_to_close", False),
        ("start_to_close", True),
        ("heartbeat", True),
    ],
)
def test_each_of_the_four_timeouts_ends_an_activity(worker, timeout_type, is_taken):
    policy = {"maximum_attempts": 1} if is_taken else None
    scheduled(worker, retry_policy=policy, **{f"{timeout_type}_timeout": "100ms"})
    if is_taken:
        worker.activity()
    assert worker.wait_for_event("ActivityTaskTimedOut")["timeout_type"] == timeout_type
    assert worker.activities() == []


@pytest.mark.parametrize(
    ("fields", "failure", "attempts"),
    [
        ({"retry_policy": AT_ONCE | {"maximum_attempts": 3}}, {}, 3),
        ({}, {"non_retryable": True}, 1),
        ({"retry_policy": {"non_retryable_error_types": ["Fatal"]}}, {"type": "Fatal"}, 1),
        ({"retry_policy": {"initial_interval": "1h"}, "schedule_to_close_timeout": "30m"}, {}, 1),
    ],
)
def test_the_retry_policy_says_when_to_give_up(worker, fields, failure, attempts):
    scheduled(worker, **fields)
    for attempt in range(1, attempts + 1):
        worker.activity().fail(f"attempt {attempt}", **failure)
    (failed,) = worker.task().of_type("ActivityTaskFailed")
    assert failed["failure"]["message"] == f"attempt {attempts}"


def test_a_timeout_keeps_the_failure_before_it_as_its_cause(worker):
    scheduled(worker, heartbeat_timeout="1s", retry_policy=AT_ONCE | {"maximum_attempts": 2})
    worker.activity().fail("the real trouble")
    worker.activity()
    failure = worker.wait_for_event("ActivityTaskTimedOut")["failure"]
    assert failure["cause"]["message"] == "the real trouble"


def test_a_heartbeat_without_details_keeps_the_earlier_ones(worker):
    scheduled(worker)
    attempt = worker.activity()
    attempt.heartbeat(details={"row": 40})
    attempt.heartbeat()
    attempt.fail()
    assert worker.activity()["heartbeat_details"] == {"row": 40}


def test_a_running_activity_learns_of_its_cancel_from_the_heartbeat(api, worker):
    scheduled(worker)
    attempt = worker.activity()
    with refused(409, match="Nobody asked"):
        attempt.cancel()
    api.post("workflows/w/signal/stop")
    worker.run(CANCEL)
    assert attempt.heartbeat()["cancel_requested"]
    attempt.cancel(details="stopped at 3")
    assert worker.task().of_type("ActivityTaskCanceled")[0]["details"] == "stopped at 3"


def test_an_activity_that_is_asked_to_cancel_is_not_retried(api, worker):
    scheduled(worker)
    attempt = worker.activity()
    api.post("workflows/w/signal/stop")
    worker.run(CANCEL)
    attempt.fail()
    assert "ActivityTaskFailed" in worker.task().types


def test_cancelling_an_activity_that_has_finished_meanwhile_is_harmless(api, worker):
    scheduled(worker)
    api.post("workflows/w/signal/stop")
    task = worker.task()
    worker.activity().complete(1)
    task.complete(CANCEL)
    assert "ActivityTaskCanceled" not in worker.task().types


def test_closing_a_run_ends_its_activities(api, worker):
    worker.start()
    worker.run(schedule_activity("running"), schedule_activity("waiting"))
    attempt = worker.activity()
    api.post("workflows/w/terminate")
    assert worker.activities() == []
    with refused(404, "task_not_found"):
        attempt.complete()


def test_a_poll_is_bounded_in_bytes(worker):
    for number in range(4):
        worker.start_activity(str(number), input="x" * 2_000_000)
    assert len(worker.activities(max_tasks=10)) == 3
    assert len(worker.activities(max_tasks=10)) == 1


def test_a_standalone_activity_has_attempts_and_a_result(api, worker):
    started = worker.start_activity(input=1, request_id="r")
    assert worker.start_activity(input=1, request_id="r") == started
    with refused(409, "activity_already_started"):
        worker.start_activity()
    worker.activity().fail("once")
    attempt = worker.activity()
    assert (attempt["workflow_id"], attempt["activity_id"], attempt["input"]) == (None, "a", 1)
    described = api.get("activities/a")
    assert (described["attempt"], described["last_failure"]["message"]) == (2, "once")

    with api.sse("activities/a/result/sse") as reader:
        attempt.complete("done")
        assert reader.next().data["result"] == "done"

    assert worker.start_activity()["run_id"] != started["run_id"]
    assert api.get("activities/a/result", run_id=started["run_id"])["status"] == "completed"
    with refused(404):
        api.get("workflows/a")


def test_a_standalone_activity_can_be_canceled_terminated_or_time_out(api, worker):
    worker.start_activity("running")
    attempt = worker.activity()
    api.post("activities/running/cancel")
    assert attempt.heartbeat()["cancel_requested"]
    attempt.cancel()
    for name, action in (("waiting", "cancel"), ("doomed", "terminate")):
        worker.start_activity(name)
        api.post(f"activities/{name}/{action}", reason="enough")
    worker.start_activity("late", schedule_to_start_timeout="1ms")

    names = ("running", "waiting", "doomed", "late")
    statuses = [api.get(f"activities/{name}/result", wait=20)["status"] for name in names]
    assert statuses == ["canceled", "canceled", "terminated", "timed_out"]
    with refused(409, "activity_closed"):
        api.post("activities/late/cancel")
    api.delete("activities/late")
    eventually(lambda: api.http.get("activities/late").status_code == 404)


def test_a_wide_run_is_served_over_several_batches(api, worker):
    worker.start()
    worker.run(*(schedule_activity(str(number)) for number in range(1000)))
    taken = worker.activities(max_tasks=60)
    assert len({task["activity_id"] for task in taken}) == 60
    replies = [{"task_token": task.token} for task in taken]
    assert api.post("tasks/complete", activity_tasks=replies)["errors"] == []
    assert len(api.get("workflows/w")["pending_activities"]) == 940
