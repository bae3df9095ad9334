"""What a change to a run reads and writes does not depend on how much else is pending."""

from functools import partial
from types import SimpleNamespace

import pytest

from app.engine.namespace import HistorySettings
from app.engine.shapes import Failure
from app.engine.workflow import activities, completion, messages, reset
from app.engine.workflow.calls import ResetRequest, SignalRequest, StopRequest
from app.engine.workflow.pending import Counts, PendingKey
from app.engine.workflow.worker_calls import CompleteWorkflowTask, FailActivityTask
from tests.support.runs import Runs
from tests.support.worker import command, schedule_activity, start_timer

LIMITS = [{"key": "k", "concurrency": 1000}]


def fan_out(size, **fields):
    runs = Runs()
    runs.start()
    scheduled = [schedule_activity(str(n), input="x" * 600, **fields) for n in range(size)]
    runs.complete_task(*scheduled, *(start_timer(str(n), "1d") for n in range(size)))
    return runs


def failed_twice(size, **fields):
    runs = fan_out(size, **fields)
    request = FailActivityTask(task_token="", failure=Failure(message="x" * 600))
    for _ in range(2):
        for task in runs.ready("activity"):
            runs.run(partial(activities.fail, token=runs.take(task), request=request))
        runs.pass_time(seconds=1)
    return runs


def signal(runs):
    runs.run(lambda tx: messages.signal(tx, runs.key(), None, "s", SignalRequest()))


def terminate(runs):
    runs.run(lambda tx: messages.terminate(tx, runs.key(), None, StopRequest()))


def cancel_all(runs):
    signal(runs)
    ids = map(str, range(runs.get(runs.key()).counts.activities))
    runs.complete_task(*(command("RequestCancelActivityTask", activity_id=it) for it in ids))


def time_out_all(runs):
    runs.pass_time(hours=3)


def reset_after_the_fan_out(runs):
    signal(runs)
    point = runs.take(runs.ready("task")[0]).event_id
    runs.run(
        lambda tx: reset.reset(
            tx, runs.key(), None, ResetRequest(workflow_task_finish_event_id=point)
        )
    )


def test_one_activitys_end_costs_the_same_in_a_small_and_a_large_fan_out():
    costs = []
    for size in (10, 900):
        runs = fan_out(size)
        runs.run(partial(activities.complete, token=runs.take(runs.ready("activity")[5]), result=1))
        written = sum(len(data or b"") for data in runs.written.values())
        costs.append((len(runs.needs), len(runs.written), round(written, -2)))
    assert costs[0] == costs[1]


def test_closing_a_run_reads_none_of_its_ordinary_rows():
    runs = fan_out(500)
    terminate(runs)
    assert [need for need in runs.needs if isinstance(need, PendingKey)] == []
    assert runs.all(PendingKey) == {}


@pytest.mark.parametrize("limits", [None, LIMITS])
@pytest.mark.parametrize(
    ("act", "left"),
    [(terminate, 0), (cancel_all, 0), (time_out_all, 0), (reset_after_the_fan_out, 1)],
)
def test_ending_many_failing_activities_takes_as_few_rounds_as_ending_two(act, left, limits):
    rounds = []
    for size in (2, 60):
        runs = failed_twice(size, schedule_to_close_timeout="2h", limits=limits)
        act(runs)
        rounds.append(runs.rounds)
        counts = runs.get(runs.key()).counts
        assert (counts.activities, counts.failing_activities) == (left * size, 0)
    assert rounds[0] == rounds[1]


def test_more_deadlines_than_one_alarm_takes_all_pass_in_order():
    runs = Runs()
    runs.start()
    runs.complete_task(*(start_timer(str(n), 1200 - n) for n in range(1200)))
    runs.pass_time(hours=1)
    fired = [it.timer_id for it in runs.history() if it.type == "TimerFired"]
    assert fired == [str(n) for n in reversed(range(1200))]
    assert runs.get(runs.key()).counts == Counts()


def test_a_command_that_no_rule_knows_is_an_error_and_changes_nothing():
    runs = Runs()
    runs.start()
    token, reply = runs.take(runs.ready("task")[0]), CompleteWorkflowTask(task_token="")
    with pytest.raises(AssertionError, match="unreachable"):
        runs.run(lambda tx: completion.complete(tx, token, [SimpleNamespace(type="New")], reply))
    assert runs.get(runs.key()).task.deadline is not None


def test_the_failures_before_successes_cannot_fill_a_history():
    runs = fan_out(40)
    runs.namespace.history = HistorySettings(max_bytes=400_000)
    request = FailActivityTask(task_token="", failure=Failure(message="x" * 20_000))
    for task in runs.ready("activity"):
        runs.run(partial(activities.fail, token=runs.take(task), request=request))
    runs.pass_time(seconds=1)
    for task in runs.ready("activity"):
        runs.run(partial(activities.complete, token=runs.take(task), result=None))
    kept = [
        len(it.last_failure.message) for it in runs.history() if it.type == "ActivityTaskStarted"
    ]
    assert (kept[0], kept[-1], len(kept)) == (20_000, 200, 40)
