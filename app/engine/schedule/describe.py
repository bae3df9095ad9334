"""What describe and the list show of a schedule."""

from datetime import datetime
from itertools import islice

from .calls import (
    PendingBackfill,
    ScheduleDescription,
    ScheduledRun,
    ScheduleSummary,
    SkippedTimes,
)
from .spec import TICK
from .state import Schedule, Started

DESCRIBED_NEXT_TIMES = 10
LISTED_NEXT_TIMES = 3


def _runs(runs: list[Started]) -> list[ScheduledRun]:
    return [ScheduledRun(**ScheduledRun.fields_from(it)) for it in reversed(runs)]


def _next_times(schedule: Schedule, now: datetime, count: int) -> list[datetime]:
    definition = schedule.definition
    if schedule.next_time is None:
        return []
    first = max(schedule.next_time, now + TICK) if definition.paused else schedule.next_time
    count = min(count, definition.remaining_actions or count)
    return [start for _, start in islice(schedule.starts_from(first), count)]


def summary(schedule: Schedule, now: datetime, count: int = LISTED_NEXT_TIMES) -> ScheduleSummary:
    return ScheduleSummary(
        **ScheduleSummary.fields_from(schedule)
        | ScheduleSummary.fields_from(schedule.definition)
        | {"recent_runs": _runs(schedule.recent_runs)},
        workflow_type=schedule.definition.action.workflow_type,
        task_queue=schedule.definition.action.task_queue,
        next_times=_next_times(schedule, now, count),
        waiting_count=len(schedule.waiting),
    )


def description(schedule: Schedule, now: datetime) -> ScheduleDescription:
    return ScheduleDescription(
        **dict(summary(schedule, now, DESCRIBED_NEXT_TIMES)),
        action=schedule.definition.action,
        running=_runs(schedule.running),
        skipped=[SkippedTimes(**SkippedTimes.fields_from(it)) for it in reversed(schedule.skipped)],
        backfills=[PendingBackfill(**PendingBackfill.fields_from(it)) for it in schedule.backfills],
    )
