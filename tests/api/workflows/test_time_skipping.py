from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from tests.support import eventually, refused
from tests.support.worker import (
    Worker,
    complete_workflow,
    of_type,
    schedule_activity,
    seconds_between,
    start_timer,
)

DAY_SECONDS = 86_400


@pytest.fixture
def skipping(server):
    return server.namespace({"testing.timeSkipping": True})


def skipped_days(api):
    return round(api.get("clock")["skipped_seconds"] / DAY_SECONDS)


def test_waiting_for_a_result_skips_to_its_timer_and_no_further(skipping, api):
    worker, bystander = Worker(skipping), Worker(api)
    for each, workflow_id, duration in ((bystander, "w", "1d"), (worker, "later", "40d")):
        each.start(workflow_id)
        each.run(start_timer("t", duration))
    worker.start("w")
    with ThreadPoolExecutor() as pool:
        result = pool.submit(skipping.get, "workflows/w/result", wait="30s")
        worker.run(start_timer("t", "30d"))
        worker.run(complete_workflow("woke"))
        assert result.result()["result"] == "woke"
    events = skipping.get("workflows/w/history")["events"]
    slept = seconds_between(*of_type(events, "TimerStarted"), *of_type(events, "TimerFired"))
    assert 30 * DAY_SECONDS <= slept < 30 * DAY_SECONDS + 60
    assert not of_type(events, "WorkflowTaskTimedOut")
    assert (skipped_days(skipping), skipped_days(api)) == (30, 0)
    assert skipping.get("workflows/later")["pending_timers"]
    assert api.get("workflows/w")["pending_timers"]


def test_the_clock_waits_for_a_task_unless_it_is_forced(skipping):
    worker = Worker(skipping)
    worker.start("w")
    worker.run(schedule_activity(retry_policy={"maximum_attempts": 1}))
    worker.activity()
    assert skipping.get("workflows/w/result", wait="50ms")["status"] == "running"
    answer = skipping.post("clock/advance", duration="2h", wait="50ms")
    assert (answer["reached"], answer["skipped_seconds"]) == (False, 0)

    assert skipping.post("clock/advance", duration="2h", force=True)["reached"]
    assert worker.task().of_type("ActivityTaskTimedOut")


def test_an_advance_stops_at_each_deadline_and_may_be_repeated(skipping):
    worker = Worker(skipping)
    worker.start("w")
    worker.run(start_timer("first", "1d"))
    goal = (datetime.now(UTC) + timedelta(days=5)).isoformat()
    with ThreadPoolExecutor() as pool:
        calls = [pool.submit(skipping.post, "clock/advance", to_time=goal) for _ in range(2)]
        task = worker.task()
        assert skipped_days(skipping) == 1
        task.complete(start_timer("second", "2d"))
        task = worker.task()
        assert skipped_days(skipping) == 3
        task.complete(start_timer("third", "3d"))
        assert all(call.result()["reached"] for call in calls)
    assert skipped_days(skipping) == 5
    assert [it["timer_id"] for it in skipping.get("workflows/w")["pending_timers"]] == ["third"]


def test_with_auto_skip_off_only_an_advance_moves_the_clock(skipping):
    worker = Worker(skipping)
    assert not skipping.http.patch("clock", json={"auto_skip": False}).json()["auto_skip"]
    worker.start("w", execution_timeout="2d")
    worker.run()
    assert skipping.get("workflows/w/result", wait="100ms")["status"] == "running"
    assert skipped_days(skipping) == 0
    skipping.http.patch("clock", json={"auto_skip": True})
    assert skipping.get("workflows/w/result", wait="30s")["status"] == "timed_out"
    assert skipped_days(skipping) == 2


def test_a_timer_set_after_a_jump_fires_in_real_time(skipping):
    worker = Worker(skipping)
    skipping.post("clock/advance", duration="30d")
    worker.start("w")
    worker.run(start_timer("t", "10ms"))
    assert eventually(lambda: worker.task().of_type("TimerFired"))


def test_only_a_namespace_that_was_made_for_it_skips(api, skipping):
    with refused(409, "time_skipping_off"):
        api.post("clock/advance", duration="1d")
    assert not api.get("clock")["auto_skip"]
    for each, value in ((api, True), (skipping, False)):
        with refused(400):
            each.configure({"testing.timeSkipping": value})
    for body in ({}, {"to_time": "9999-01-01T00:00:00Z"}, {"to_time": "2030-01-01T00:00:00"}):
        with refused(400):
            skipping.post("clock/advance", **body)
