"""The calls that create, change, fire and delete a schedule."""

from datetime import datetime
from itertools import islice

from ..errors import AlreadyExists, Exhausted, Invalid, NotFound
from ..jobs import PurgeSchedule, dequeue, enqueue
from ..transaction import Transaction
from ..workflow.requests import fingerprint
from . import firing, record
from .calls import (
    BackfillRequest,
    BackfillResponse,
    CreateScheduleRequest,
    ScheduleDefinition,
    ScheduleDescription,
    TriggerRequest,
    TriggerResponse,
    UpdateScheduleRequest,
)
from .describe import description
from .spec import TICK
from .state import (
    MAX_BACKFILLS,
    MAX_REMEMBERED_REQUESTS,
    MAX_WAITING,
    Backfill,
    Firing,
    Schedule,
    ScheduleKey,
)

_REMOVABLE = ("note", "remaining_actions")


def _get(tx: Transaction, key: ScheduleKey) -> Schedule:
    if (schedule := tx.get(key)) is None:
        raise NotFound(f"There is no schedule {key.schedule_id!r}. It may have been deleted.")
    return schedule


def describe(tx: Transaction, key: ScheduleKey) -> ScheduleDescription:
    return description(_get(tx, key), tx.now)


def create(
    tx: Transaction, key: ScheduleKey, request: CreateScheduleRequest
) -> ScheduleDescription:
    content = fingerprint((request,)) if request.request_id else ""
    if (schedule := tx.get(key)) is None:
        schedule = Schedule(
            namespace=tx.space,
            schedule_id=key.schedule_id,
            incarnation=tx.fresh_id(),
            definition=ScheduleDefinition(**ScheduleDefinition.fields_from(request)),
            request_id=request.request_id,
            fingerprint=content,
            create_time=tx.now,
            update_time=tx.now,
            resume_time=tx.now,
            seen_time=tx.now,
            next_time=request.spec.first_from(tx.now + TICK),
        )
        tx.put(key, schedule)
        firing.set_job(tx, schedule)
    elif not content or (schedule.request_id, schedule.fingerprint) != (
        request.request_id,
        content,
    ):
        raise AlreadyExists(
            f"The schedule {key.schedule_id!r} exists: update it, or use another id.",
            reason="schedule_exists",
        )
    return description(schedule, tx.now)


def update(
    tx: Transaction, key: ScheduleKey, request: UpdateScheduleRequest
) -> ScheduleDescription:
    schedule = _get(tx, key)
    definition = schedule.definition
    if definition.paused:
        record.skip_until(schedule, tx.now, "paused")
    if request.paused is False or (request.pause_on_failure and not definition.pause_on_failure):
        schedule.resume_time = tx.now
    for name in request.model_fields_set:
        if (value := getattr(request, name)) is not None or name in _REMOVABLE:
            setattr(definition, name, value)
    # A time that has come, and is only held by its jitter, still fires if the new spec names it.
    first = min(schedule.next_time or tx.now + TICK, tx.now + TICK)
    schedule.next_time, schedule.update_time = definition.spec.first_from(first), tx.now
    firing.set_job(tx, schedule)
    return description(schedule, tx.now)


def delete(tx: Transaction, key: ScheduleKey) -> None:
    incarnation = _get(tx, key).incarnation
    tx.put(key, None)
    dequeue(tx, "fire_schedule", key.schedule_id)
    enqueue(tx, incarnation, PurgeSchedule(incarnation))


def trigger(tx: Transaction, key: ScheduleKey, request: TriggerRequest) -> datetime:
    """Only queues the time. Its workflow id depends on the clock, which moves between rounds."""
    schedule = _get(tx, key)
    if (time := schedule.requests.get(request.request_id or "")) is None:
        if len(schedule.waiting) >= MAX_WAITING:
            raise Exhausted(f"The schedule has {MAX_WAITING} times waiting: let some of them run.")
        time = schedule.last_trigger_time = _trigger_time(tx, schedule)
        _remember(schedule, request.request_id, time)
        policy = request.overlap or schedule.definition.overlap
        schedule.waiting.append(Firing(time, policy, "trigger"))
        firing.set_job(tx, schedule)
    return time


def fire_trigger(tx: Transaction, key: ScheduleKey, time: datetime) -> TriggerResponse:
    """Does what the schedule's job is about to, so that the caller learns what came of it."""
    schedule = _get(tx, key)
    if any(it.nominal_time == time for it in schedule.waiting):
        firing.step(tx, schedule)
    runs = (*schedule.running, *schedule.recent_runs)
    run_id = next((it.first_run_id for it in runs if it.nominal_time == time), None)
    is_waiting = any(it.nominal_time == time for it in schedule.waiting)
    was_skipped = any(time in (it.first_time, it.last_time) for it in schedule.skipped)
    return TriggerResponse(
        outcome="waiting" if is_waiting else "skipped" if was_skipped else "started",
        nominal_time=time,
        workflow_id=schedule.workflow_id(time),
        run_id=run_id,
    )


def _remember(schedule: Schedule, request_id: str | None, time: datetime) -> None:
    if request_id is not None:
        remembered = [*schedule.requests.items(), (request_id, time)]
        schedule.requests = dict(remembered[-MAX_REMEMBERED_REQUESTS:])


def _trigger_time(tx: Transaction, schedule: Schedule) -> datetime:
    """Never a whole second and never the same twice, so its workflow id is its own."""
    time = max(tx.now, schedule.last_trigger_time + TICK if schedule.last_trigger_time else tx.now)
    return time if time.microsecond else time + TICK


def backfill(tx: Transaction, key: ScheduleKey, request: BackfillRequest) -> BackfillResponse:
    schedule = _get(tx, key)
    spec = schedule.definition.spec
    first, last = spec.in_utc(request.start_time), spec.in_utc(request.end_time)
    if last < first:
        raise Invalid("The backfill's end_time is before its start_time.")
    if first > tx.now:
        raise Invalid(
            f"A backfill is for times that have passed, and it is now {tx.now:%F %T} UTC."
        )
    usual = schedule.definition.overlap
    policy = request.overlap or (usual if usual == "allow_all" else "buffer_all")
    wanted = Backfill(first, min(last, tx.now), policy)
    if request.request_id not in schedule.requests and wanted not in schedule.backfills:
        if len(schedule.backfills) >= MAX_BACKFILLS:
            raise Exhausted(f"The schedule has {MAX_BACKFILLS} backfills going: let some finish.")
        schedule.backfills.append(wanted)
        _remember(schedule, request.request_id, wanted.end_time)
    times = islice(spec.times_from(first, wanted.end_time), record.MAX_COUNTED_TIMES)
    firing.set_job(tx, schedule)
    return BackfillResponse(count=len(list(times)))


def stop_backfills(tx: Transaction, key: ScheduleKey) -> None:
    schedule = _get(tx, key)
    schedule.backfills = []
    schedule.waiting = [it for it in schedule.waiting if it.cause != "backfill"]
    firing.set_job(tx, schedule)
