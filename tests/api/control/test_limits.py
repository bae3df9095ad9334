from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from tests.support import eventually
from tests.support.worker import (
    Worker,
    command,
    complete_workflow,
    continue_as_new,
    schedule_activity,
)


def limit(key="k", concurrency=1):
    return {"key": key, "concurrency": concurrency}


def ids(tasks):
    return [task["activity_id"] for task in tasks]


def use(api, key="k"):
    described = api.get(f"limits/{key}")
    return described["running"], described["waiting"]


def no_keys_are_left(api):
    return eventually(lambda: api.get("limits")["limits"] == [])


def test_a_freed_permit_goes_to_the_next_in_the_same_commit(api, worker):
    for name in "abcd":
        worker.start_activity(name, limits=[limit(concurrency=2)])
    first, second = worker.activities(max_tasks=9)
    assert (worker.activities(), use(api)) == ([], (2, 2))
    described = api.get("activities/c")
    assert (described["waiting_for"], described["blocked_by"]) == ("limit", "k")
    first.complete()
    (third,) = worker.activities(max_tasks=9)
    second.complete()
    (fourth,) = worker.activities(max_tasks=9)
    assert ids([first, second, third, fourth]) == list("abcd")
    third.complete()
    fourth.complete()
    assert no_keys_are_left(api)


def test_blocked_work_holds_up_no_other(worker):
    worker.start()
    worker.run(*(schedule_activity(str(number), limits=[limit()]) for number in range(300)))
    worker.start_activity("other", limits=[limit("other")])
    worker.start_activity("free")
    assert ids(worker.activities(max_tasks=9)) == ["0", "other", "free"]


def test_a_key_spans_queues_and_one_with_no_worker_takes_none_of_its_room(api, worker):
    elsewhere = Worker(api, "elsewhere")
    elsewhere.start_activity("a", limits=[limit()])
    worker.start_activity("b", limits=[limit()])
    running = worker.activity()
    assert elsewhere.activities() == []
    running.complete()
    assert ids(elsewhere.activities()) == ["a"]


def test_a_tasks_limits_are_taken_together_or_not_at_all(api, worker):
    worker.start_activity("holds y", limits=[limit("y")])
    holder = worker.activity()
    worker.start_activity("both", limits=[limit("x"), limit("y")])
    worker.start_activity("only x", limits=[limit("x")])
    (only_x,) = worker.activities(max_tasks=9)
    holder.complete()
    assert worker.activities() == [] and use(api, "y") == (0, 1)
    assert api.get("activities/both")["blocked_by"] == "x"
    only_x.complete()
    assert worker.activity()["activity_id"] == "both"
    assert use(api, "x") == use(api, "y") == (1, 0)


def test_blocked_work_is_let_through_by_priority_and_in_turns(worker):
    for name in ["a1", "a2", "a3", "a4", "b1", "b2"]:
        worker.start_activity(name, fairness_key=name[0], limits=[limit()])
    worker.start_activity("urgent", priority=1, limits=[limit()])
    given = []
    for _ in range(7):
        given.append((task := worker.activity())["activity_id"])
        task.complete()
    assert given[0] == "urgent"
    assert sorted(given[1:3]) == ["a1", "b1"] and sorted(given[3:5]) == ["a2", "b2"]


def test_an_activity_holds_no_permit_while_it_backs_off(api, worker):
    worker.start_activity("a", limits=[limit()], retry_policy={"initial_interval": "1h"})
    worker.start_activity("b", limits=[limit()])
    worker.activity().fail()
    assert ids(worker.activities()) == ["b"] and use(api) == (1, 0)


def test_a_timeout_frees_the_permit(worker):
    once = {"maximum_attempts": 1}
    worker.start_activity("a", limits=[limit()], start_to_close_timeout="50ms", retry_policy=once)
    worker.start_activity("b", limits=[limit()])
    assert ids([worker.activity(), worker.activity()]) == ["a", "b"]


def _cancel_both(api, worker):
    api.post("workflows/w/signal/go")
    worker.run(command("RequestCancelActivityTask", activity_id="1"), complete_workflow())


@pytest.mark.parametrize(
    "end",
    [
        lambda api, _: api.post("workflows/w/terminate"),
        lambda api, _: api.delete("workflows/w"),
        lambda api, _: api.post("workflows/w/reset", workflow_task_finish_event_id=3),
        _cancel_both,
    ],
)
def test_a_run_that_closes_frees_what_its_activities_held(api, worker, end):
    worker.start()
    worker.run(*(schedule_activity(str(number), limits=[limit()]) for number in range(3)))
    worker.activity()
    worker.start_activity("next", limits=[limit()])
    end(api, worker)
    assert ids(worker.activities(max_tasks=9)) == ["next"] and use(api) == (1, 0)


def test_a_workflow_holds_its_permit_to_the_end_of_its_chain(api, worker):
    worker.start("first", limits=[limit()])
    worker.start("second", limits=[limit()])
    api.post("workflows/second/signal/early")
    worker.run(continue_as_new())
    (successor,) = worker.tasks(max_tasks=9)
    described = api.get("workflows/second")
    assert (described["waiting_for"], described["blocked_by"]) == ("limit", "k")
    api.post("workflows/first/reset", workflow_task_finish_event_id=successor["started_event_id"])
    (after_reset,) = worker.tasks(max_tasks=9)
    assert after_reset["workflow_id"] == "first"
    after_reset.complete(complete_workflow())
    task = worker.task()
    assert task["workflow_id"] == "second" and "WorkflowExecutionSignaled" in task.types

    api.post("workflows/first/reset", workflow_task_finish_event_id=successor["started_event_id"])
    assert worker.tasks() == [] and use(api) == (1, 1)


def test_a_workflow_that_waits_for_a_permit_is_cancelled_at_once(api, worker):
    worker.start("first", limits=[limit()])
    worker.task()
    worker.start("second", limits=[limit()])
    api.post("workflows/second/cancel")
    assert api.get("workflows/second/result")["status"] == "canceled" and use(api) == (1, 0)


def test_no_window_has_more_starts_than_the_rate(api, worker):
    worker.start()
    limits = [{"key": "k", "rate": 3, "period": "200ms"}]
    worker.run(*(schedule_activity(str(number), limits=limits) for number in range(12)))
    attempts = [worker.activity() for _ in range(12)]
    times = [datetime.fromisoformat(attempt["started_time"]) for attempt in attempts]
    assert min(late - early for early, late in zip(times, times[3:], strict=False)) > timedelta(
        seconds=0.2
    )
    for attempt in attempts:
        attempt.complete()
    assert no_keys_are_left(api)


def test_an_override_applies_to_waiting_work_until_it_is_removed(api, worker):
    for name in "abcde":
        worker.start_activity(name, limits=[limit()])
    assert api.post("limits/k", concurrency=3)["overridden"]
    running = worker.activities(max_tasks=9)
    assert ids(running) == list("abc")
    assert api.delete("limits/k")["concurrency"] == 1
    running[0].complete()
    running[1].complete()
    assert worker.activities() == []
    running[2].complete()
    assert ids(worker.activities(max_tasks=9)) == ["d"]


def test_a_pause_holds_back_starts_until_its_time_or_its_removal(api, worker):
    api.post("limits/k", paused_until="2999-01-01T00:00:00Z", concurrency=5)
    worker.start_activity("a", limits=[limit()])
    assert worker.activities() == [] and api.get("limits/k")["full"]
    until = datetime.now(UTC) + timedelta(seconds=0.2)
    assert api.post("limits/k", paused_until=until.isoformat())["concurrency"] == 5
    attempt = worker.activity()
    assert datetime.fromisoformat(attempt["started_time"]) >= until
    attempt.complete()
    api.post("limits/k", concurrency=None)
    assert no_keys_are_left(api)


def test_limits_are_listed_by_key_in_pages(api, worker):
    for key in ["b", "a/1", "c"]:
        worker.start_activity(key, limits=[limit(key)])
    first = api.get("limits", page_size=2)
    rest = api.get("limits", next_page_token=first["next_page_token"])
    assert [it["key"] for it in first["limits"] + rest["limits"]] == ["a/1", "b", "c"]
    assert rest["next_page_token"] is None and use(api, "a%2F1") == (0, 1)


def test_pollers_that_race_on_two_nodes_get_exactly_the_limit(start_server):
    api = start_server().namespace()
    workers = [Worker(api), Worker(api.on(start_server()))]
    for number in range(20):
        workers[number % 2].start_activity(str(number), limits=[limit(concurrency=3)])
    with ThreadPoolExecutor(8) as pool:
        for _ in range(4):
            polls = pool.map(lambda worker: worker.activities(max_tasks=2), workers * 4)
            running = [task for tasks in polls for task in tasks]
            running += [workers[0].activity() for _ in range(3 - len(running))]
            assert len(running) == 3 and workers[1].activities() == []
            list(pool.map(lambda task: task.complete(), running))


def test_a_reset_waits_for_the_permit_that_a_deleted_successor_gave_back(api, worker):
    first = worker.start(limits=[limit()])["run_id"]
    worker.run(continue_as_new())
    api.delete("workflows/w")
    worker.start("other", limits=[limit()])
    other = worker.task()
    api.post(f"workflows/w/reset?run_id={first}", workflow_task_finish_event_id=3)
    assert worker.tasks() == [] and use(api) == (1, 1)
    other.complete(complete_workflow())
    worker.run(complete_workflow())
    no_keys_are_left(api)
