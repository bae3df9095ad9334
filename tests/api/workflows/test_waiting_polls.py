"""A task that is queued while a poll waits starts in the same commit."""

from contextlib import contextmanager

from tests.support.worker import command, of_type, schedule_activity


@contextmanager
def waiting_poll(api, worker, **fields):
    """It has room for one more task. Another run's task shows that it has looked, and now waits."""
    with api.sse("task-queues/q/workflow-tasks/poll/sse", {"max_tasks": 2} | fields) as poll:
        worker.start("other")
        assert poll.take(1)[0]["workflow_id"] == "other"
        yield lambda: poll.take(1)[0]


def test_results_that_are_stored_together_reach_one_task(api, worker):
    worker.start()
    worker.run(*(schedule_activity(name) for name in "abc"))
    replies = [{"task_token": worker.activity().token} for _ in "abc"]
    with waiting_poll(api, worker) as next_task:
        api.post("tasks/complete", activity_tasks=replies)
        assert len(of_type(next_task()["events"], "ActivityTaskCompleted")) == 3


def test_an_operation_that_runs_again_leaves_the_poll_its_room(api, worker):
    """The start changes the run's build in the lists, for which its large memo is loaded late."""
    worker.start(memo={"text": "x" * 1000})
    token = worker.task(build_id="v1").token
    api.post("workflow-tasks/complete", task_token=token, auto_upgrade=True)
    with waiting_poll(api, worker, build_id="v2") as next_task:
        api.post("workflows/w/signal/go")
        task = next_task()
    assert (task["workflow_id"], task["attempt"]) == ("w", 1)
    assert worker.history() == task["events"]
    api.post("workflow-tasks/complete", task_token=task["task_token"])


def test_a_run_that_is_terminated_for_its_length_starts_no_activity(api, worker):
    api.configure({"history.maxEvents": 20})
    worker.start()
    task = worker.task()
    with api.sse("task-queues/q/activity-tasks/poll/sse", {"max_tasks": 3}) as poll:
        worker.start_activity("before")
        poll.take(1)
        task.complete(*[command("RecordMarker", marker_name="m")] * 20, schedule_activity())
        assert api.get("workflows/w/result")["status"] == "terminated"
        worker.start_activity("after")
        assert poll.take(1)[0]["activity_id"] == "after"
