"""Random work under random limits, held against what its workers saw."""

from datetime import timedelta
from functools import partial
from random import Random

import pytest

from app.engine.jobs import Deliver, JobChange
from app.engine.shapes import Failure
from app.engine.workflow import activities, external, limit_calls, limits, mending, messages
from app.engine.workflow.calls import SignalRequest
from app.engine.workflow.limit_calls import OverrideLimitRequest
from app.engine.workflow.limits import LimitKey, NextBlocked
from app.engine.workflow.options import Limit
from app.engine.workflow.pending import PendingKey
from app.engine.workflow.worker_calls import FailActivityTask
from tests.support.runs import Runs
from tests.support.worker import command, schedule_activity

PERIOD = timedelta(seconds=10)
NUMBERS = {
    "a": {"concurrency": 1},
    "b": {"concurrency": 3},
    "c": {"rate": 4, "period": "10s"},
    "d": {"concurrency": 2, "rate": 3, "period": "10s"},
}
FAILURE = FailActivityTask(task_token="", failure=Failure(message="again"))


def run_due_jobs(runs):
    runs.pass_time(seconds=0)
    for key, state in runs.all(LimitKey).items():
        if state.wake_time and state.wake_time <= runs.now:
            runs.run(partial(limits.admit, key=key))


@pytest.mark.parametrize("seed", range(6))
def test_no_limit_is_ever_passed_and_all_work_ends_leaving_no_row(seed):
    random, runs = Random(seed), Runs()
    keys = [random.sample(sorted(NUMBERS), random.randint(1, 3)) for _ in range(25)]
    runs.start()
    runs.complete_task(
        *(
            schedule_activity(
                str(number),
                limits=[{"key": key, **NUMBERS[key]} for key in own],
                task_queue=random.choice("xy"),
                priority=random.choice([1, 3]),
            )
            for number, own in enumerate(keys)
        )
    )
    running, starts = {}, {key: [] for key in NUMBERS}
    for _ in range(3000):
        runs.now += timedelta(seconds=random.choice([0, 0, 0.01, 1]))
        run_due_jobs(runs)
        if random.random() < 0.6 and (ready := runs.ready("activity")):
            if token := runs.take(task := random.choice(ready)):
                running[token] = [limit.key for limit in task[1].limits]
                for key in running[token]:
                    starts[key].append(runs.now)
                    held = sum(key in others for others in running.values())
                    assert held <= NUMBERS[key].get("concurrency", held)
                    recent = sum(time >= runs.now - PERIOD for time in starts[key])
                    assert recent <= NUMBERS[key].get("rate", recent)
        elif running:
            del running[token := random.choice(list(running))]
            if random.random() < 0.3:
                runs.run(partial(activities.fail, token=token, request=FAILURE))
            else:
                runs.run(partial(activities.complete, token=token, result=None))
        elif not runs.all(LimitKey) and not runs.get(runs.key()).counts.activities:
            return
    pytest.fail(f"stuck: {runs.all(LimitKey)}")


def test_starts_made_while_the_clock_was_days_ahead_count_for_one_period():
    runs, rated = Runs(), [{"key": "c", "rate": 1, "period": "10s"}]
    runs.start()
    runs.complete_task(*(schedule_activity(name, limits=rated) for name in "ab"))
    runs.now += timedelta(days=2)
    token = runs.take(runs.ready("activity")[0])
    runs.now -= timedelta(days=2)
    runs.run(partial(activities.complete, token=token, result=None))
    runs.now += PERIOD + timedelta(seconds=1)
    run_due_jobs(runs)
    assert runs.take(runs.ready("activity")[0])


def serve(runs, at_once=1):
    """Runs all activities, and gives their tickets in the order in which they started."""
    started, running = [], []
    for _ in range(1000):
        if not runs.get(runs.key()).counts.activities:
            return started
        while any(it.wake_time and it.wake_time <= runs.now for it in runs.all(LimitKey).values()):
            run_due_jobs(runs)
        if len(running) < at_once and (ready := runs.ready("activity")):
            if token := runs.take(ready[0]):
                started.append(ready[0][1])
                running.append(token)
        elif running:
            runs.run(partial(activities.complete, token=running.pop(0), result=None))
        else:
            runs.now += PERIOD + timedelta(seconds=1)
    pytest.fail(f"stuck: {runs.all(LimitKey)}")


def test_a_backlog_does_not_go_to_and_fro_between_two_keys():
    def moves(count):
        runs, placed = Runs(), []
        both = [{"key": key, **NUMBERS[key]} for key in "ac"]
        runs.start()
        runs.complete_task(*(schedule_activity(str(it), limits=both) for it in range(count)))
        runs.answer(NextBlocked, lambda it: placed.extend(found := runs.next_blocked(it)) or found)
        assert len(serve(runs)) == count
        return len(placed) / count

    assert moves(100) <= 1.5 * moves(20)


def test_four_keys_do_not_wait_for_each_other_in_a_ring():
    def pause(key, seconds):
        request = OverrideLimitRequest(paused_until=runs.now + timedelta(seconds=seconds))
        runs.run(lambda tx: limit_calls.override(tx, LimitKey(tx.space, key), request))

    runs, ring = Runs(), "abcdabc"
    runs.start()
    runs.complete_task()
    for key in "abcd":
        pause(key, 1000)
    for number in range(4):
        # Three tickets wait at each key, and need the next two keys as well.
        needs = [{"key": key, "concurrency": 1} for key in ring[number : number + 3]]
        runs.run(lambda tx: messages.signal(tx, runs.key(), None, "s", SignalRequest()))
        runs.complete_task(*(schedule_activity(f"{number}{it}", limits=needs) for it in "xyz"))
    for key in "dcba":
        pause(key, 0)
        run_due_jobs(runs)
        pause(key, 1000)
    for key in "abcd":
        pause(key, 0)
    assert len(serve(runs)) == 12


def test_work_that_lacks_the_full_key_goes_past_a_backlog_that_waits_for_it():
    runs, a, c = Runs(), {"key": "a", "concurrency": 1}, {"key": "c", "rate": 2, "period": "10s"}
    runs.start()
    runs.complete_task(*(schedule_activity(str(it), limits=[a, c]) for it in range(6)))
    for _ in range(2):
        token = runs.take(runs.ready("activity")[0])
        runs.run(partial(activities.complete, token=token, result=None))
        run_due_jobs(runs)
    assert runs.ready("activity") == []
    runs.complete_task(schedule_activity("free", limits=[a]))
    for _ in range(5):
        run_due_jobs(runs)
    assert [ticket.limits for _, ticket in runs.ready("activity")] == [[Limit(**a)]]


def test_queues_that_share_a_key_take_turns():
    runs, one, order = Runs(), [{"key": "a", "concurrency": 1}], []
    runs.start()
    runs.complete_task(
        *(schedule_activity(q + n, limits=one, task_queue=q) for q in "xy" for n in "1234")
    )
    first, second = runs.ready("activity")
    token = runs.take(first)
    assert runs.take(second) is None
    for _ in range(4):
        runs.run(partial(activities.complete, token=token, result=None))
        run_due_jobs(runs)
        # The dispatcher starts them in the order in which they were written.
        admitted = [(k, runs.get(k).ticket) for k in runs.written if type(k) is PendingKey]
        token, *losers = map(runs.take, admitted)
        assert token and not any(losers)
        order.append(admitted[0][1].task_queue)
    assert order == list("yxyx")


@pytest.mark.parametrize("kind", ["workflow", "activity"])
def test_resumed_work_does_not_bring_back_its_old_numbers(kind):
    runs, old = Runs(), [{"key": "a", "concurrency": 8}]
    runs.start(limits=old if kind == "workflow" else None)
    if kind == "activity":
        runs.complete_task(schedule_activity(limits=old))
    runs.now += PERIOD
    runs.start("new", limits=[{"key": "a", "concurrency": 2}])
    for paused in (True, False):
        runs.run(partial(mending.set_paused, key=runs.key(), run_id=None, paused=paused))
    assert runs.get(LimitKey(runs.space, "a")).numbers.concurrency == 2


def test_many_runs_that_wait_for_a_slot_are_cancelled_in_a_few_rounds():
    runs, names = Runs(), [str(it) for it in range(30)]
    runs.start()
    runs.complete_task(
        *(command("RequestCancelExternalWorkflowExecution", workflow_id=it) for it in names)
    )
    (job,) = (it.job for it in runs.emitted(JobChange) if isinstance(it.job, Deliver))
    for name in names:
        runs.start(name, limits=[{"key": name, "concurrency": 1}])
    runs.run(lambda tx: external.deliver(tx, "w", job.run_id, job.event_ids))
    assert {runs.get(runs.key(name)).status for name in names} == {"canceled"}
    assert runs.all(LimitKey) == {}
