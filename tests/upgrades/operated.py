"""The namespace `operated` of the databases saved since 0.2: what that release began to store."""

from tests.support import eventually
from tests.support.worker import (
    ActivityTask,
    Worker,
    complete_workflow,
    schedule_activity,
    start_timer,
)

NAME = "operated"
LIMITS = [{"key": "model", "concurrency": 1, "rate": 100, "period": "1m"}]
NUMBERS = {
    "records": [{"body": number, "topic": "n"} for number in range(10)],
    "producer_id": "p",
    "sequence": 1,
}


def leave_open(api):
    api.post("streams/spans")
    api.post("streams/spans/records", NUMBERS)
    api.post("streams/spans/truncate", new_base_offset=4)

    limited = Worker(api, "limited")
    for name in ("holding", "blocked"):
        limited.start_activity(name, limits=LIMITS, start_to_close_timeout="30d")
    # A task's token has to outlive the upgrade too, so it is saved with the rest.
    api.post("streams/tokens")
    api.post("streams/tokens/records", records=[{"body": limited.activity().token}])

    ordered = Worker(api, "ordered")
    ordered.start("ordinary", fairness_key="tenant")
    ordered.start("urgent", priority=1)

    pinned = Worker(api, "pinned")
    api.post("task-queues/pinned/builds", current="v1")
    pinned.start("pinned")
    pinned.run(start_timer("t", "1h"), build_id="v1")
    api.post("task-queues/pinned/builds", current="v2")

    paused = Worker(api, "paused")
    paused.start("paused")
    paused.run(schedule_activity())
    api.post("workflows/paused/pause")

    for text in ("first", "last"):
        Worker(api, "debounced").start(
            "debounced", input=text, start_delay="1h", id_conflict_policy="replace_waiting"
        )

    action = {"workflow_type": "T", "task_queue": "scheduled"}
    api.post("schedules/hourly", spec={"every": "1h"}, action=action)

    for name in ("signalled-1", "signalled-2"):
        Worker(api, "signalled").start(name)
    signals = {"action": "signal", "signal_name": "n", "query": "TaskQueue = 'signalled'"}
    api.post("batches/slow", signals, max_per_second=0.001)
    eventually(lambda: api.get("batches/slow")["done"] == 1)


def finish(api):
    """Two hours later."""
    assert [it["body"] for it in api.get("streams/spans/records")["records"]] == [*range(4, 10)]
    assert api.post("streams/spans/records", NUMBERS)["deduplicated"]

    limited = Worker(api, "limited")
    assert limited.activities(wait=0) == []
    (saved,) = api.get("streams/tokens/records")["records"]
    ActivityTask(api, {"task_token": saved["body"]}).complete()
    assert limited.activity()["activity_id"] == "blocked"

    ordered = Worker(api, "ordered")
    assert [ordered.task()["workflow_id"] for _ in range(2)] == ["urgent", "ordinary"]

    pinned = Worker(api, "pinned")
    pinned.wait_for_event("TimerFired", "pinned")
    assert pinned.tasks(wait=0, build_id="v2") == []
    pinned.run(complete_workflow(), build_id="v1")

    paused = Worker(api, "paused")
    assert paused.activities(wait=0) == []
    api.post("workflows/paused/resume")
    assert paused.activity()["workflow_id"] == "paused"

    assert Worker(api, "debounced").task()["events"][0]["input"] == "last"
    assert Worker(api, "scheduled").task()["events"][0]["schedule"]["schedule_id"] == "hourly"
    assert api.get("batches/slow", wait="20s")["done"] == 2
