import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import eventually, refused
from tests.support.worker import (
    WorkflowTask,
    command,
    complete_workflow,
    schedule_activity,
    seconds_between,
    start_timer,
)

MARKER = command("RecordMarker", marker_name="m", details=1)


def test_each_command_writes_one_event_in_order(worker):
    worker.start()
    worker.run(
        start_timer("t", "1h"),
        schedule_activity(),
        command("RequestCancelActivityTask", activity_id="a"),
        MARKER,
        command("CancelTimer", timer_id="t"),
        command("UpsertWorkflowSearchAttributes", search_attributes={"Tier": 2}),
    )
    events = worker.history()[4:]
    assert [(it["type"], it.get("workflow_task_completed_event_id")) for it in events] == [
        ("TimerStarted", 4),
        ("ActivityTaskScheduled", 4),
        ("ActivityTaskCancelRequested", 4),
        ("MarkerRecorded", 4),
        ("TimerCanceled", 4),
        ("UpsertWorkflowSearchAttributes", 4),
        ("ActivityTaskCanceled", None),
        ("WorkflowTaskScheduled", None),
    ]
    assert worker.activities() == []


@pytest.mark.parametrize(
    ("bad", "status", "why"),
    [
        ([command("StartTimr")], 400, "StartTimer"),
        ([start_timer("x", "soon")], 400, "not a duration"),
        ([start_timer("t", 1)], 400, "still pending"),
        ([command("ScheduleActivityTask", activity_id="a", activity_type="A")], 400, "timeout"),
        ([complete_workflow(), MARKER], 400, "must be the last"),
        ([command("CompleteUpdate", update_id="u")], 400, "no unanswered update"),
        ([7], 400, "commands[1]"),
        ([complete_workflow("x" * 2_100_000)], 413, "result"),
    ],
)
def test_a_malformed_command_fails_the_task_and_the_run_is_unharmed(api, worker, bad, status, why):
    worker.start()
    with refused(status, match=why) as caught:
        worker.run(start_timer("t", "1h"), *bad)
    assert caught.value.details["command_index"] == 1

    assert api.get("workflows/w")["pending_timers"] == []
    retry = worker.run(complete_workflow())
    (failed,) = retry.of_type("WorkflowTaskFailed")
    assert failed["cause"] == ("bad_command" if status == 400 else "payload_too_large")
    assert (retry["attempt"], failed["failure"]["message"]) == (2, caught.value.message)
    assert api.get("workflows/w/result")["status"] == "completed"


def test_a_run_has_at_most_10000_pending_timers_and_can_cancel_them_all(api, worker):
    worker.start()
    worker.run(*(start_timer(str(n), "1h") for n in range(10_000)))
    api.post("workflows/w/signal/more")
    with refused(400, match="(StartTimer) was refused: a run may have at most 10000 pending"):
        worker.run(start_timer("one more", "1h"))
    assert len(api.get("workflows/w")["pending_timers"]) == 10_000
    cancels = [command("CancelTimer", timer_id=str(n)) for n in range(10_000)]
    worker.run(*cancels, command("CancelWorkflowExecution"))
    assert api.get("workflows/w/result")["status"] == "canceled"


def test_a_failed_task_is_retried_at_once_and_then_with_a_backoff(api, worker):
    worker.start()
    worker.task().fail("first")
    (second,) = worker.tasks()
    second.fail("second")
    pending = api.get("workflows/w")["pending_workflow_task"]
    assert (pending["attempt"], pending["last_failure"]["message"]) == (3, "second")

    third = worker.task()

    failed, started = third.of_type("WorkflowTaskFailed")[-1], third["events"][-1]
    assert seconds_between(failed, started) >= 1


def test_a_task_that_times_out_goes_to_another_worker(worker):
    worker.start(task_timeout="200ms")
    lost = worker.task()
    assert "WorkflowTaskTimedOut" in worker.task().types
    for reply in (lost.complete, lost.fail, lost.heartbeat):
        with refused(404, "task_not_found"):
            reply()


def test_repeating_a_stored_reply_succeeds_and_does_nothing(api, worker):
    worker.start()
    failed = worker.task()
    failed.fail()
    first = worker.run(start_timer("t", 0))
    last = worker.run(complete_workflow())
    before = worker.history()

    failed.fail()
    first.complete(start_timer("t", 0))
    last.complete(complete_workflow())

    assert worker.history() == before
    with refused(404, "task_not_found"):
        failed.complete()


def test_a_token_works_only_unchanged_in_its_namespace_and_for_its_kind(server, api, worker):
    worker.start()
    task = worker.task()
    with refused(400, match="task_token"):
        api.post("workflow-tasks/complete", task_token=task.token[:-2] + "AA")
    with refused(400, match="task_token"):
        server.namespace().post("workflow-tasks/complete", task_token=task.token)
    with refused(400, match="kind workflow"):
        api.post("activity-tasks/complete", task_token=task.token)


def test_events_that_land_during_a_task_belong_to_the_next(api, worker):
    worker.start()
    task = worker.task()
    api.post("workflows/w/signal/go")
    assert worker.tasks() == []
    task.complete(MARKER)

    following = worker.task(history="new")

    assert following["previous_started_event_id"] == task["started_event_id"]
    assert following.types == [
        "WorkflowExecutionSignaled",
        "WorkflowTaskCompleted",
        "MarkerRecorded",
        "WorkflowTaskScheduled",
        "WorkflowTaskStarted",
    ]


def test_a_timer_that_fires_as_it_is_replaced_does_not_fire_its_namesake(api, worker):
    worker.start()
    task = worker.task()
    api.post("workflows/w/signal/go")
    task.complete(start_timer("t", "300ms"))
    task = worker.task()
    fired = worker.wait_for_event("TimerFired")

    task.complete(command("CancelTimer", timer_id="t"), start_timer("t", "1h"))

    (pending,) = api.get("workflows/w")["pending_timers"]
    assert pending["started_event_id"] > fired["event_id"] > fired["started_event_id"]
    assert worker.types().count("TimerFired") == 1


def test_a_long_history_comes_in_pages(api, worker):
    worker.start()
    worker.run(*[MARKER] * 1500, start_timer("t", 0))
    task = worker.task()
    assert (len(task["events"]), task["next_event_id"]) == (1000, 1001)
    rest = api.get("workflows/w/history", from_event_id=1001)
    assert [it["event_id"] for it in rest["events"]] == list(
        range(1001, task["started_event_id"] + 1)
    )
    assert not rest["done"]
    assert len(api.get("workflows/w/history", page_size=7)["events"]) == 7


def test_history_pages_are_bounded_in_bytes(api, worker):
    worker.start()
    for _ in range(3):
        api.post("workflows/w/signal/big", input="x" * 1_500_000)
    assert api.get("workflows/w/history")["next_event_id"] == 5
    assert len(worker.history()) == 5


def test_history_can_be_awaited_and_followed(api, worker):
    worker.start()
    assert api.get("workflows/w/history", from_event_id=3, wait="10ms")["events"] == []
    with ThreadPoolExecutor() as pool, api.sse("workflows/w/history/sse") as reader:
        waiting = pool.submit(api.get, "workflows/w/history", from_event_id=3, wait=30)
        worker.run(complete_workflow())
        seen = list(reader)
    assert waiting.result()["events"][0]["type"] == "WorkflowTaskStarted"
    assert [event.data for event in seen[:-1]] == worker.history()
    assert seen[-1].name == "end"
    with api.sse("workflows/w/history/sse", last_event_id=seen[2].id) as reader:
        assert reader.next().data["event_id"] == 4
    with api.sse("workflows/w/history/sse", last_event_id=seen[-2].id) as reader:
        assert reader.response.status_code == 204


def test_the_result_comes_as_one_event(api, worker):
    worker.start()
    with api.sse("workflows/w/result/sse") as reader:
        worker.run(complete_workflow(5))
        result, end = list(reader)
    assert (result.data["result"], end.name) == (5, "end")
    with api.sse("workflows/w/result/sse", last_event_id=result.id) as reader:
        assert reader.response.status_code == 204


def test_history_limits_suggest_and_then_terminate(api, worker):
    api.configure({"history.suggestContinueAsNewEvents": 10, "history.maxEvents": 30})
    worker.start()
    assert not worker.run(*[MARKER] * 6, start_timer("t", 0))["continue_as_new_suggested"]
    task = worker.run(*[MARKER] * 20)
    assert task["continue_as_new_suggested"] and task["events"][-1]["continue_as_new_suggested"]
    result = api.get("workflows/w/result")
    assert result["status"] == "terminated" and "30 events" in result["failure"]["message"]


def test_a_task_is_not_stranded_on_a_poll_whose_client_has_gone(api, worker):
    url = f"{api.url}/task-queues/q/activity-tasks/poll"
    gone = subprocess.run(["curl", "-s", "--max-time", "1", url, "-d", '{"wait": 60}'], check=False)
    assert gone.returncode == 28
    worker.start()
    worker.run(schedule_activity(start_to_close_timeout="1h"))
    assert worker.activity()["attempt"] == 1


def test_repeating_a_poll_gives_the_same_tasks(worker):
    for name in "abc":
        worker.start(name)
    first = worker.tasks(max_tasks=2, request_id="poll")
    assert [task["workflow_id"] for task in first] == ["a", "b"]
    assert worker.tasks(max_tasks=2, request_id="poll") == first
    first[0].complete()
    assert worker.tasks(max_tasks=2, request_id="poll") == first[1:]


def test_an_sse_poll_sends_tasks_as_they_come_and_ends_after_max_tasks(api, worker):
    with api.sse("task-queues/q/workflow-tasks/poll/sse", {"max_tasks": 2}) as reader:
        for name in "ab":
            worker.start(name)
            WorkflowTask(api, reader.next().data).complete(complete_workflow(name))
        assert reader.next().name == "end"
    assert api.get("workflows/b/result")["result"] == "b"


def test_concurrent_polls_share_tasks_without_repeats(worker):
    taken = []

    def poll(_):
        while len(taken) < 40:
            taken.extend(task["workflow_id"] for task in worker.tasks(max_tasks=3, wait="200ms"))

    with ThreadPoolExecutor(6) as pool:
        polls = pool.map(poll, range(5))
        for number in range(40):
            worker.start(str(number))
        eventually(lambda: len(taken) >= 40)
        list(polls)
    assert sorted(taken, key=int) == [str(number) for number in range(40)]


def test_completions_sent_together_succeed_or_fail_each_by_itself(api, worker):
    worker.start("good")
    worker.start("bad")
    worker.start_activity()
    good, bad = worker.tasks(max_tasks=2)

    errors = api.post(
        "tasks/complete",
        workflow_tasks=[
            {"task_token": good.token, "commands": [complete_workflow(1)]},
            {"task_token": bad.token, "commands": [command("Nonsense")]},
        ],
        activity_tasks=[{"task_token": worker.activity().token, "result": 2}],
    )["errors"]

    assert [(error["task_token"], error["status"]) for error in errors] == [(bad.token, 400)]
    assert api.get("workflows/good/result")["result"] == 1
    assert api.get("activities/a/result")["result"] == 2
