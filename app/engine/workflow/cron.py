"""A workflow's own `cron_schedule`: each run starts at the first time after the last one closed."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, StringConstraints

from ..cron.syntax import read
from ..cron.times import Calendar, Interval


def next_fire_time(schedule: str, after: datetime) -> datetime:
    line = read(schedule)
    if isinstance(line, Interval) and line.offset is None:
        return after + line.every
    return next(line.times_after(after, UTC))


def _check(schedule: str) -> str:
    line = read(schedule)
    if isinstance(line, Calendar) and line.years is not None:
        raise ValueError("a cron_schedule never ends, so its year must be *: use a schedule")
    return schedule


CronSchedule = Annotated[str, StringConstraints(max_length=255), AfterValidator(_check)]
