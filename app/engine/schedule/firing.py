"""Firing: from a time that has come to a run that has started.

Times from the spec, from triggers and from backfills all join `waiting`, and the overlap policy
takes them from there. A run starts in the transaction that marks its time as fired, so no crash or
repeat can start it twice. One step does a bounded amount, and has the job run again for the rest.
"""

from datetime import datetime, timedelta
from itertools import islice

from ..errors import AlreadyExists
from ..jobs import FireSchedule, TellSchedule, dequeue, enqueue
from ..outcome import Status
from ..shapes import MIB, encode
from ..transaction import Transaction
from ..workflow import chains, messages, starting
from ..workflow.executions import workflow_key
from ..workflow.options import ScheduledBy
from . import overlap, record
from .spec import TICK
from .state import (
    MAX_RECENT_RUNS,
    MAX_TRACKED_RUNS,
    MAX_WAITING,
    Firing,
    Schedule,
    ScheduleKey,
    Started,
)

TIMES_PER_STEP = 100
STARTS_PER_STEP = 20
STARTED_BYTES_PER_STEP = MIB
SMALLEST_CLOCK_STEP = timedelta(seconds=1)


def fire(tx: Transaction, key: ScheduleKey) -> None:
    if (schedule := tx.get(key)) is not None:
        step(tx, schedule)


def step(tx: Transaction, schedule: Schedule) -> None:
    _follow_clock(tx, schedule)
    if schedule.running and _depends_on_open_runs(tx, schedule):
        _notice_ended_runs(tx, schedule)
    _take_due_times(tx, schedule)
    _take_backfilled_times(tx, schedule)
    _stop_one_run(tx, schedule)
    plan = _plan(schedule)
    starts = plan.start[: _room_for_starts(schedule, len(plan.start))]
    _stop_waiting(schedule, [*starts, *plan.skip])
    _start_all(tx, schedule, starts)
    for firing in plan.skip:
        record.skip(schedule, firing.nominal_time, "overlap")
    for firing in schedule.waiting[MAX_WAITING:]:
        record.skip(schedule, firing.nominal_time, "buffer_full")
    del schedule.waiting[MAX_WAITING:]
    set_job(tx, schedule)


def set_job(tx: Transaction, schedule: Schedule) -> None:
    """A schedule that is paused, over, or only waiting for a run to close has no job."""
    _follow_clock(tx, schedule)
    if schedule.definition.remaining_actions == 0:
        schedule.next_time = None
        schedule.waiting = [it for it in schedule.waiting if it.cause != "spec"]
    has_more = any(_plan(schedule)) or _can_take_backfill(schedule) or _run_to_stop(schedule)
    if due_time := tx.now if has_more else _due_time(schedule):
        enqueue(tx, schedule.schedule_id, FireSchedule(schedule.schedule_id), due_time)
    else:
        dequeue(tx, "fire_schedule", schedule.schedule_id)


def hear_of_end(tx: Transaction, key: ScheduleKey, news: TellSchedule) -> None:
    if (schedule := tx.get(key)) is None:
        return
    _note_end(schedule, news.first_run_id, news.status, news.close_time)
    if schedule.waiting or schedule.definition.paused:
        set_job(tx, schedule)


def _follow_clock(tx: Transaction, schedule: Schedule) -> None:
    """If the clock was put back, the times that it had passed come again, unless they fired."""
    if tx.now < schedule.seen_time - SMALLEST_CLOCK_STEP:
        schedule.next_time = schedule.definition.spec.first_from(tx.now)
        schedule.waiting = [
            it for it in schedule.waiting if it.cause == "trigger" or it.nominal_time < tx.now
        ]
        schedule.resume_time, schedule.last_trigger_time = min(schedule.resume_time, tx.now), None
    schedule.seen_time = tx.now


def _due_time(schedule: Schedule) -> datetime | None:
    if schedule.next_time is None or schedule.definition.paused:
        return None
    # It is no time of the spec if a zone's rules have changed since.
    return next((start for _, start in schedule.starts_from(schedule.next_time)), None)


def _eligible(schedule: Schedule) -> list[Firing]:
    """A pause holds back the spec's waiting times, but not triggers or backfills."""
    return [it for it in schedule.waiting if it.cause != "spec" or not schedule.definition.paused]


def _plan(schedule: Schedule) -> overlap.Plan:
    return overlap.plan(_eligible(schedule), is_running=bool(schedule.running))


def _stop_waiting(schedule: Schedule, firings: list[Firing]) -> None:
    taken = set(map(id, firings))
    schedule.waiting = [it for it in schedule.waiting if id(it) not in taken]


def _depends_on_open_runs(tx: Transaction, schedule: Schedule) -> bool:
    policies = {it.overlap for it in schedule.waiting} | {it.overlap for it in schedule.backfills}
    if (due_time := _due_time(schedule)) and due_time <= tx.now:
        policies.add(schedule.definition.overlap)
    return bool(policies - {"allow_all"})


def _notice_ended_runs(tx: Transaction, schedule: Schedule) -> None:
    """A job brings the same news, but a time must not be skipped because that job is late."""
    keys = [workflow_key(tx.space, it.workflow_id) for it in schedule.running]
    tx.require_peeks(*keys)
    for key, started in zip(keys, list(schedule.running), strict=True):
        run = tx.peek(key)
        if run is None or run.first_run_id != started.first_run_id:
            schedule.running.remove(started)
        elif run.close_time is not None:
            _note_end(schedule, run.first_run_id, run.status, run.close_time)


def _note_end(schedule: Schedule, first_run_id: str, status: Status, close_time: datetime) -> None:
    definition, which = schedule.definition, "A run"
    for started in (*schedule.running, *schedule.recent_runs):
        if started.first_run_id == first_run_id:
            started.status, which = status, f"The workflow {started.workflow_id!r}"
    schedule.running = [it for it in schedule.running if it.first_run_id != first_run_id]
    has_failed = status in ("failed", "timed_out") and close_time > schedule.resume_time
    if has_failed and definition.pause_on_failure and not definition.paused:
        definition.paused = True
        definition.note = f"{which} {status.replace('_', ' ')}, so the schedule paused itself."


def _take_due_times(tx: Transaction, schedule: Schedule) -> None:
    definition, spec = schedule.definition, schedule.definition.spec
    if schedule.next_time is None or definition.paused:
        return
    # Jitter is not lateness.
    oldest = tx.now - definition.catch_up_window
    record.skip_until(schedule, oldest - spec.jitter if spec.jitter else oldest, "catch_up_window")
    # Times that are only waiting for their turn to start must not fill the buffer.
    if schedule.next_time is None or len(_plan(schedule).start) > TIMES_PER_STEP:
        return
    due: list[datetime] = []
    times, schedule.next_time = schedule.starts_from(schedule.next_time), None
    for count, (time, start_time) in enumerate(times):
        if count == TIMES_PER_STEP or start_time > tx.now:
            schedule.next_time = time
            break
        if start_time < oldest:
            record.skip(schedule, time, "catch_up_window")
        else:
            due.append(time)
    _add_waiting(tx, schedule, [Firing(time, definition.overlap, "spec") for time in due])


def _add_waiting(tx: Transaction, schedule: Schedule, firings: list[Firing]) -> None:
    # The first usually starts at once, so asking for its row now saves a round.
    tx.require(
        *(workflow_key(tx.space, schedule.workflow_id(it.nominal_time)) for it in firings[:1]),
        *{record.hour_key(tx, schedule, it.nominal_time) for it in firings},
    )
    for firing in firings:
        if record.has_fired(tx, schedule, firing.nominal_time):
            record.skip(schedule, firing.nominal_time, "already_fired")
        else:
            schedule.waiting.append(firing)


def _can_take_backfill(schedule: Schedule) -> bool:
    return (
        bool(schedule.backfills)
        and len(schedule.waiting) + TIMES_PER_STEP <= MAX_WAITING
        and all(it.cause != "backfill" for it in schedule.waiting)
    )


def _take_backfilled_times(tx: Transaction, schedule: Schedule) -> None:
    if not _can_take_backfill(schedule):
        return
    backfill, spec = schedule.backfills[0], schedule.definition.spec
    times = list(islice(spec.times_from(backfill.next_time, backfill.end_time), TIMES_PER_STEP))
    _add_waiting(tx, schedule, [Firing(time, backfill.overlap, "backfill") for time in times])
    if len(times) == TIMES_PER_STEP:
        backfill.next_time = times[-1] + TICK
    else:
        del schedule.backfills[0]


def _run_to_stop(schedule: Schedule) -> tuple[Started, Firing] | None:
    if firing := overlap.replacer(_eligible(schedule)):
        for started in schedule.running:
            if firing.overlap == "terminate_other" or not started.cancel_requested:
                return started, firing
    return None


def _stop_one_run(tx: Transaction, schedule: Schedule) -> None:
    """One at a time, because closing a run takes rounds of its own."""
    if (found := _run_to_stop(schedule)) is None:
        return
    started, firing = found
    run = tx.get(workflow_key(tx.space, started.workflow_id))
    reason = f"The schedule {schedule.schedule_id!r} has a newer run to start."
    if run is None or run.first_run_id != started.first_run_id or not run.is_open:
        schedule.running.remove(started)
    elif firing.overlap == "terminate_other":
        messages.force_stop(tx, run, reason)
        _note_end(schedule, started.first_run_id, "terminated", tx.now)
    else:
        messages.request_cancel(tx, run, reason)
        started.cancel_requested = True


def _room_for_starts(schedule: Schedule, wanted: int) -> int:
    if wanted <= 1:
        return wanted
    fitting = STARTED_BYTES_PER_STEP // len(encode(schedule.definition.action))
    return max(1, min(fitting, STARTS_PER_STEP))


def _start_all(tx: Transaction, schedule: Schedule, firings: list[Firing]) -> None:
    tx.require(
        *(workflow_key(tx.space, schedule.workflow_id(it.nominal_time)) for it in firings),
        *{record.hour_key(tx, schedule, it.nominal_time) for it in firings},
    )
    for firing in firings:
        if firing.cause != "spec" or schedule.definition.remaining_actions != 0:
            _start(tx, schedule, firing)


def _start(tx: Transaction, schedule: Schedule, firing: Firing) -> None:
    definition, time = schedule.definition, firing.nominal_time
    action, workflow_id = definition.action, schedule.workflow_id(time)
    if firing.cause != "trigger" and record.has_fired(tx, schedule, time):
        record.skip(schedule, time, "already_fired")
        return
    try:
        starting.claim_id(tx, workflow_key(tx.space, workflow_id), "fail", action.id_reuse_policy)
    except AlreadyExists:
        record.skip(schedule, time, "refused", f"The workflow id {workflow_id!r} is taken.")
        return
    origin = ScheduledBy(schedule_id=schedule.schedule_id, nominal_time=time)
    run = chains.begin(tx, workflow_id, action, schedule=origin)
    if firing.cause != "trigger":
        record.mark_fired(tx, schedule, time)
    if firing.cause == "spec" and definition.remaining_actions:
        definition.remaining_actions -= 1
    started = Started(time, tx.now, workflow_id, run.run_id, firing.cause)
    schedule.run_count += 1
    schedule.running = [*schedule.running, started][-MAX_TRACKED_RUNS:]
    schedule.recent_runs = [*schedule.recent_runs, started][-MAX_RECENT_RUNS:]
