"""An activity's result that comes with the workflow task which its worker has run already."""

import pytest

from tests.support.api import refused
from tests.support.worker import (
    append_records,
    command,
    complete_workflow,
    of_type,
    schedule_activity,
)

WORKER = {"identity": "me", "build_id": "v1"}


def scheduled(worker, workflow_id="w", *more):
    """A run that waits for one running activity. Gives that, and what its next task expects."""
    worker.start(workflow_id)
    started = worker.run(*more, schedule_activity(), **WORKER)["events"][-1]
    expected = {
        "previous_started_event_id": started["event_id"],
        "previous_started_time": started["event_time"],
        "started_event_id": started["event_id"] + len(more) + 6,
    }
    return worker.activity(**WORKER), WORKER | expected


def send(api, activity, task, *commands):
    reply = {"task_token": activity.token, "result": 1, "next_task": task | {"commands": commands}}
    answer = api.post("tasks/complete", activity_tasks=[reply])
    assert answer["errors"] == []
    return answer.get("started_times")


def without_times(events):
    return [{k: v for k, v in it.items() if not k.endswith("_time")} for it in events[1:]]


def test_the_history_is_what_two_calls_write(api, worker):
    activity, _ = scheduled(worker, "two")
    activity.complete(1)
    worker.run(complete_workflow("done"), **WORKER)

    activity, task = scheduled(worker)
    times = send(api, activity, task, complete_workflow("done"))

    history = worker.history()
    assert without_times(history) == without_times(worker.history("two"))
    assert times == [history[task["started_event_id"] - 1]["event_time"]]
    assert api.get("workflows/w/result")["result"] == "done"
    assert worker.tasks(**WORKER) == []


def test_one_early_task_follows_another_and_a_repeat_changes_nothing(api, worker):
    activity, task = scheduled(worker)
    task["flags"] = ["mine"]
    commands = append_records("x"), schedule_activity("b")
    (time,) = send(api, activity, task, *commands)
    before = worker.history()
    assert send(api, activity, task, *commands) is None
    assert worker.history() == before
    assert of_type(before, "WorkflowTaskCompleted")[-1]["flags"] == ["mine"]

    following = WORKER | {
        "previous_started_event_id": task["started_event_id"],
        "previous_started_time": time,
        "started_event_id": len(before) + 4,
    }
    assert send(api, worker.activity(**WORKER), following, complete_workflow())
    records = api.get("workflows/w/streams/output/records")["records"]
    assert [it["kind"] for it in records] == ["data", "close"]


def test_times_are_in_the_order_of_the_results(api, worker):
    first, _ = scheduled(worker, "plain")
    second, task = scheduled(worker)
    worker.start_activity()
    alone = worker.activity(**WORKER)
    replies = [
        {"task_token": first.token},
        {"task_token": "forged", "next_task": task},
        {"task_token": alone.token, "next_task": task},
        {"task_token": second.token, "next_task": task},
    ]
    answer = api.post("tasks/complete", activity_tasks=replies)
    assert [it["task_token"] for it in answer["errors"]] == ["forged"]
    assert [bool(it) for it in answer["started_times"]] == [False, False, False, True]
    assert api.get("activities/a/result")["status"] == "completed"


def assert_only_the_result_is_stored(worker):
    types = worker.types()
    assert types.count("ActivityTaskCompleted") == types.count("WorkflowTaskCompleted") == 1
    assert "WorkflowTaskFailed" not in types
    worker.run(**WORKER)


@pytest.mark.parametrize(
    "wrong",
    [
        {"started_event_id": 10},
        {"previous_started_event_id": 2},
        {"previous_started_time": "2020-01-01T00:00:00Z"},
        {"continue_as_new_suggested": True},
        {"build_id": "v2"},
        {"build_id": None},
    ],
    ids=str,
)
def test_a_task_that_assumed_another_history_or_build_is_ignored(api, worker, wrong):
    activity, task = scheduled(worker)
    assert send(api, activity, task | wrong, complete_workflow()) is None
    assert_only_the_result_is_stored(worker)


@pytest.mark.parametrize(
    "commands",
    [
        [command("Dance")],
        [complete_workflow(), schedule_activity("b")],
        [append_records("x"), schedule_activity("b"), schedule_activity("b")],
    ],
    ids=["malformed", "after the close", "refused"],
)
def test_a_task_with_a_bad_command_is_ignored(api, worker, commands):
    activity, task = scheduled(worker)
    assert send(api, activity, task, *commands) is None
    assert_only_the_result_is_stored(worker)
    assert api.get("workflows/w/streams/output/records")["records"] == []


@pytest.mark.parametrize("shift", [0, 1, 2])
def test_a_task_that_has_missed_a_signal_is_ignored(api, worker, shift):
    activity, task = scheduled(worker)
    api.post("workflows/w/signal/go")
    task["started_event_id"] += shift
    assert send(api, activity, task, complete_workflow()) is None
    assert_only_the_result_is_stored(worker)


def test_a_run_that_reads_a_stream_gets_an_ordinary_task(api, worker):
    subscribe = command("SubscribeStream", stream_name="output")
    activity, task = scheduled(worker, "w", subscribe)
    assert send(api, activity, task, complete_workflow()) is None
    assert_only_the_result_is_stored(worker)


def test_a_paused_run_stays_paused(api, worker):
    activity, task = scheduled(worker)
    api.post("workflows/w/pause")
    assert send(api, activity, task, complete_workflow()) is None
    assert worker.tasks(**WORKER) == []
    api.post("workflows/w/resume")
    assert_only_the_result_is_stored(worker)


def test_code_hears_the_suggestion_to_continue_as_new(api, worker):
    api.configure({"history.suggestContinueAsNewEvents": 7})
    activity, task = scheduled(worker)
    assert send(api, activity, task, schedule_activity("b")) is None
    assert worker.task(**WORKER)["continue_as_new_suggested"]


def test_an_attempt_that_is_over_brings_no_task(api, worker):
    activity, task = scheduled(worker)
    activity.fail()
    reply = {"task_token": activity.token, "next_task": task | {"commands": [complete_workflow()]}}
    (error,) = api.post("tasks/complete", activity_tasks=[reply])["errors"]
    assert error["reason"] == "task_not_found"
    assert worker.types()[-1] == "ActivityTaskScheduled"


def test_a_time_with_no_zone_is_refused(api, worker):
    activity, task = scheduled(worker)
    with refused(400, match="next_task.previous_started_time"):
        send(api, activity, task | {"previous_started_time": "2030-01-01T00:00:00"})
    activity.complete()


def test_the_route_for_one_result_cannot_answer_for_a_task_and_refuses_it(api, worker):
    activity, task = scheduled(worker)
    with refused(400, match="only for tasks/complete"):
        api.post("activity-tasks/complete", task_token=activity.token, next_task=task)
    activity.complete()


@pytest.mark.parametrize("limit", [{"history.maxBytes": 10_000}, {"history.maxEvents": 8}], ids=str)
def test_a_result_that_passes_the_historys_limit_ends_the_run(api, worker, limit):
    api.configure(limit)
    activity, task = scheduled(worker)
    task["commands"] = [complete_workflow()]
    reply = {"task_token": activity.token, "result": "x" * 10_000, "next_task": task}
    api.post("tasks/complete", activity_tasks=[reply])
    assert api.get("workflows/w/result")["status"] == "terminated"
