"""A schedule's times and bounds. What it does to real runs is in tests/api/schedules."""

from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice

import pytest

from app.engine.errors import Exhausted, Invalid
from app.engine.jobs import JobChange
from app.engine.schedule import firing, managing
from app.engine.schedule.calls import (
    BackfillRequest,
    CreateScheduleRequest,
    TriggerRequest,
    UpdateScheduleRequest,
)
from app.engine.schedule.spec import ScheduleSpec
from app.engine.schedule.state import MAX_WAITING, ScheduleKey
from app.engine.validation import validate
from app.engine.workflow.state import ExecutionKey
from tests.support.engine import Engine

START = datetime(2030, 1, 1, tzinfo=UTC)
KEY = ScheduleKey("default", "s")


def times(count=3, **spec):
    return [f"{it:%d %T}" for it in islice(ScheduleSpec(**spec).times_from(START), count)]


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ({"every": "90m"}, ["01 00:00:00", "01 01:30:00", "01 03:00:00"]),
        ({"every": "1h", "offset": "15m"}, ["01 00:15:00", "01 01:15:00", "01 02:15:00"]),
        ({"cron": "0 9 * * *", "time_zone": "asia/tokyo"}, [f"0{n} 00:00:00" for n in (1, 2, 3)]),
        (
            {"cron": ["0 */2 * * *", "TZ=Asia/Kolkata 0 7 * * *"], "every": "1d"},
            ["01 00:00:00", "01 01:30:00", "01 02:00:00"],
        ),
        (
            {"cron": ["0 9 * * *"], "start_time": "2030-01-05", "end_time": "2030-01-06"},
            ["05 09:00:00", "06 09:00:00"],
        ),
        (
            {"every": "1h", "time_zone": "Europe/Paris", "end_time": "2030-01-01 02:00"},
            ["01 00:00:00", "01 01:00:00"],
        ),
        ({"cron": []}, []),
    ],
)
def test_a_spec_gives_each_of_its_times_once_in_order(spec, expected):
    assert times(**spec) == expected


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({}, "give cron"),
        ({"cron": ["*/90 * * * *"]}, 'for a fixed interval, use "every"'),
        ({"cron": ["@daily"], "offset": "1h"}, "offset only moves"),
        ({"every": "1500ms"}, "whole number of seconds"),
        ({"cron": ["@every 1.5s"]}, "whole number of seconds"),
        ({"every": "1h", "time_zone": "PST"}, "not a time zone"),
        ({"every": "1h", "start_time": "01/02/2030"}, "write it like"),
        ({"every": "1h", "start_time": "0001-01-01"}, "in the years"),
        ({"every": "1h", "start_time": "2030-01-02", "end_time": "2030-01-01"}, "before"),
    ],
)
def test_a_bad_spec_is_refused_with_its_cause(spec, cause):
    with pytest.raises(Invalid, match=cause):
        validate(ScheduleSpec, spec, subject="The spec")


def test_jitter_is_spread_repeatable_and_never_passes_the_next_time():
    spec = ScheduleSpec(every="10m", jitter="1h")
    delays = [next(spec.starts_from(START, f"s{number}"))[1] - START for number in range(200)]
    assert delays == [
        next(spec.starts_from(START, f"s{number}"))[1] - START for number in range(200)
    ]
    assert {it // timedelta(minutes=1) for it in delays} == set(range(10))


class Scheduler(Engine):
    def __init__(self, spec, **fields):
        super().__init__()
        action = {"workflow_type": "T", "task_queue": "q"}
        self.call(managing.create, CreateScheduleRequest(spec=spec, action=action, **fields))

    def call(self, rule, request):
        return self.run(partial(rule, key=KEY, request=request), KEY)

    def pass_time(self, **duration):
        """Returns how many steps the schedule's job took."""
        self.now += timedelta(**duration)
        steps = 0
        while (due_time := self.due_time()) and due_time <= self.now:
            self.run(partial(firing.fire, key=KEY), KEY)
            steps += 1
        return steps

    def due_time(self):
        last = [it for it in self.effects[JobChange] if it.key == "fire_schedule:s"][-1]
        return last.job and last.due_time

    def describe(self):
        return self.view(partial(managing.describe, key=KEY))

    def skipped(self):
        return [(it.reason, it.count) for it in self.describe().skipped]


def test_a_jittered_run_starts_when_describe_said_and_is_not_counted_as_late():
    engine = Scheduler({"every": "1d", "jitter": "12h"}, catch_up_window="10s")
    promised = engine.describe().next_times[0]
    assert engine.due_time() == promised > START + timedelta(days=1, minutes=1)
    engine.now = START + timedelta(days=1, seconds=1)
    engine.call(managing.update, UpdateScheduleRequest(spec=engine.describe().spec))
    assert engine.pass_time() == 0
    engine.now = promised
    engine.pass_time()
    assert [key.execution_id for key in engine.all(ExecutionKey)] == ["s-2030-01-02T00:00:00Z"]


def test_a_year_of_missed_seconds_takes_one_step():
    engine = Scheduler({"every": "1s"}, catch_up_window="10s")
    assert engine.pass_time(days=365) == 1
    assert engine.skipped() == [("overlap", 9), ("catch_up_window", 1000)]


def test_catching_up_on_more_than_the_buffer_holds_loses_no_time_with_allow_all():
    engine = Scheduler({"every": "1s"}, overlap="allow_all")
    engine.pass_time(seconds=MAX_WAITING + 300)
    assert (len(engine.all(ExecutionKey)), engine.skipped()) == (MAX_WAITING + 300, [])


def test_a_full_buffer_skips_new_times_and_refuses_a_trigger():
    engine = Scheduler({"every": "1s"}, overlap="buffer_all")
    engine.pass_time(seconds=1 + MAX_WAITING + 50)
    assert (engine.describe().waiting_count, engine.skipped()) == (1000, [("buffer_full", 50)])
    with pytest.raises(Exhausted):
        engine.call(managing.trigger, TriggerRequest())


def test_overlapping_backfills_of_many_steps_start_each_time_once():
    engine = Scheduler({"every": "1m"}, paused=True, overlap="allow_all")
    for first, last in (("00:00", "04:00"), ("02:00", "06:00"), ("00:00", "06:00")):
        wanted = BackfillRequest(start_time=f"2029-06-01 {first}", end_time=f"2029-06-01 {last}")
        engine.call(managing.backfill, wanted)
    engine.pass_time()
    assert engine.describe().run_count == len(engine.all(ExecutionKey)) == 361
    assert engine.due_time() is None


def test_remaining_actions_ends_the_spec_but_not_triggers():
    engine = Scheduler({"every": "1m"}, overlap="allow_all", remaining_actions=2)
    assert len(engine.describe().next_times) == 2
    engine.pass_time(minutes=5)
    engine.call(managing.trigger, TriggerRequest())
    engine.pass_time()
    assert (engine.describe().run_count, engine.describe().next_times) == (3, [])
    engine.pass_time(minutes=5)
    engine.call(managing.update, UpdateScheduleRequest(remaining_actions=None))
    engine.pass_time(minutes=1)
    assert engine.describe().run_count == 4


def test_triggers_at_one_instant_have_ids_of_their_own():
    engine = Scheduler({"every": "1s"}, overlap="allow_all")
    engine.pass_time(seconds=1)
    for time in [engine.call(managing.trigger, TriggerRequest()) for _ in range(2)]:
        assert engine.run(partial(managing.fire_trigger, key=KEY, time=time)).outcome == "started"
    assert len(engine.all(ExecutionKey)) == 3
