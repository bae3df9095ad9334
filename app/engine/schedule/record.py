"""A schedule's record of the times that have fired, and of those that were skipped."""

from datetime import datetime
from itertools import islice

from ..transaction import Transaction
from .calls import SkipReason
from .spec import TICK
from .state import MAX_SKIPPED_SPANS, FiredHour, FiredHourKey, Schedule, Skipped

MAX_COUNTED_TIMES = 1000
_SECONDS_PER_HOUR = 3600


def hour_key(tx: Transaction, schedule: Schedule, time: datetime) -> FiredHourKey:
    return FiredHourKey(tx.space, schedule.incarnation, int(time.timestamp()) // _SECONDS_PER_HOUR)


def _second(time: datetime) -> int:
    return int(time.timestamp()) % _SECONDS_PER_HOUR


def has_fired(tx: Transaction, schedule: Schedule, time: datetime) -> bool:
    hour = tx.look(hour_key(tx, schedule, time))
    return hour is not None and _second(time) in hour.seconds


def mark_fired(tx: Transaction, schedule: Schedule, time: datetime) -> None:
    key = hour_key(tx, schedule, time)
    hour = tx.get(key) or FiredHour()
    hour.seconds.append(_second(time))
    tx.put(key, hour)


def skip(
    schedule: Schedule, time: datetime, reason: SkipReason, message: str | None = None
) -> None:
    _add(schedule, Skipped(reason, time, time, 1, schedule.run_count, message))


def skip_until(schedule: Schedule, last: datetime, reason: SkipReason) -> None:
    """Passes over the spec's times up to `last`, at the same cost however many there are."""
    if schedule.next_time is None or schedule.next_time > last:
        return
    spec = schedule.definition.spec
    if times := list(islice(spec.times_from(schedule.next_time, last), MAX_COUNTED_TIMES)):
        end = last if len(times) == MAX_COUNTED_TIMES else times[-1]
        _add(schedule, Skipped(reason, times[0], end, len(times), schedule.run_count))
    schedule.next_time = spec.first_from(last + TICK)


def _add(schedule: Schedule, span: Skipped) -> None:
    schedule.skipped_count += span.count
    last = schedule.skipped[-1] if schedule.skipped else None
    if (
        last is not None
        and (last.reason, last.run_count) == (span.reason, span.run_count)
        and last.last_time < span.first_time
    ):
        last.last_time, last.message = span.last_time, span.message
        last.count += span.count
    else:
        schedule.skipped = [*schedule.skipped, span][-MAX_SKIPPED_SPANS:]
