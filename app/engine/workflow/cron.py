"""Cron schedules. A fixed time of day fires once on a day when the clocks change."""

from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError
from pydantic import AfterValidator, StringConstraints

from ..durations import parse_duration

_ZONE_PREFIX = "CRON_TZ="
_EVERY_PREFIX = "@every "
_SHORTEST_INTERVAL = timedelta(seconds=1)
_SHORTHANDS = {
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
    "@monthly": "0 0 1 * *",
    "@weekly": "0 0 * * 0",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@hourly": "0 * * * *",
}


def _split_zone(schedule: str) -> tuple[tzinfo, str]:
    if not schedule.startswith(_ZONE_PREFIX):
        return UTC, schedule
    name, _, line = schedule.removeprefix(_ZONE_PREFIX).partition(" ")
    try:
        return ZoneInfo(name), line.strip()
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise ValueError(f"{name!r} is not a time zone: use a name like Europe/Paris") from error


def next_fire_time(schedule: str, after: datetime) -> datetime:
    zone, line = _split_zone(schedule.strip())
    if line.startswith(_EVERY_PREFIX):
        interval = parse_duration(line.removeprefix(_EVERY_PREFIX).strip())
        if interval < _SHORTEST_INTERVAL:
            raise ValueError("@every takes an interval of at least 1s")
        return after + interval
    line = _SHORTHANDS.get(line, line)
    if len(line.split()) != 5:
        raise ValueError("a cron line has five fields: minute, hour, day, month and weekday")
    try:
        # In the hour that the clocks repeat, the next wall-clock match may be in the past.
        times = (time.astimezone(UTC) for time in CronSim(line, after.astimezone(zone)))
        return next(time for time in times if time > after)
    except (CronSimError, ValueError) as error:
        raise ValueError(f"{line!r} is not a cron line: {str(error).lower()}") from error
    except StopIteration:
        raise ValueError(f"the cron line {line!r} never fires") from None


@lru_cache(maxsize=1024)
def _check(schedule: str) -> str:
    next_fire_time(schedule, datetime(2030, 1, 1, tzinfo=UTC))
    return schedule


CronSchedule = Annotated[str, StringConstraints(max_length=255), AfterValidator(_check)]
