"""Random work under random limits, held against what its workers saw."""

from datetime import timedelta
from functools import partial
from random import Random

import pytest

from app.engine.shapes import Failure
from app.engine.workflow import activities, limits
from app.engine.workflow.limits import LimitKey
from app.engine.workflow.worker_calls import FailActivityTask
from tests.support.runs import Runs
from tests.support.worker import schedule_activity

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
