"""A schedule's times.

A *nominal* time is one that the spec names: a whole second, in UTC. Jitter delays its run.
"""

import hashlib
import heapq
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import chain, groupby, pairwise, takewhile
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from ..cron.syntax import check_steps, read
from ..cron.times import Calendar, Interval
from ..cron.zones import instant_of, zone_named
from ..durations import Duration, PositiveDuration
from ..shapes import Name, Shape
from ..typed_times import RangeEnd, RangeStart

MAX_CRON_LINES = 50
TICK = timedelta(microseconds=1)
_LAST_TIME = datetime(9000, 1, 1, tzinfo=UTC)


def _whole_seconds(duration: timedelta) -> timedelta:
    if duration.microseconds:
        raise ValueError("must be a whole number of seconds")
    return duration


def _checked_line(text: str) -> str:
    line = read(text)
    if isinstance(line, Calendar):
        check_steps(line)
    elif line.every.microseconds or (line.offset and line.offset.microseconds):
        raise ValueError("@every takes a whole number of seconds")
    return text


CronLine = Annotated[str, StringConstraints(max_length=255), AfterValidator(_checked_line)]
CronLines = Annotated[
    list[CronLine],
    Field(max_length=MAX_CRON_LINES),
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
]


class ScheduleSpec(Shape):
    """When a schedule fires. A time that several parts name fires once."""

    cron: CronLines | None = None
    """With an empty list and no `every`, the schedule fires only when it is triggered."""
    every: Annotated[PositiveDuration, AfterValidator(_whole_seconds)] | None = None
    """Counted from 1970-01-01T00:00:00Z, so "1h" is on the hour."""
    offset: Annotated[Duration, AfterValidator(_whole_seconds)] | None = None
    """Moves the times of `every` later."""
    time_zone: Annotated[Name, AfterValidator(lambda name: zone_named(name).key)] = "UTC"
    """Of cron lines that name no zone, and of times that have no offset."""
    jitter: Duration | None = None
    """Delays each run by up to this much, but never past the next time."""
    start_time: RangeStart | None = None
    end_time: RangeEnd | None = None
    """Both ends are included."""

    @model_validator(mode="after")
    def _names_times(self) -> Self:
        if self.cron is None and self.every is None:
            raise ValueError('give cron, such as ["0 9 * * *"], or every, such as "1h"')
        if self.offset and self.every is None:
            raise ValueError("offset only moves the times of every: for cron, change the line")
        self.start_time = self.start_time and self.in_utc(self.start_time)
        self.end_time = self.end_time and self.in_utc(self.end_time)
        if self.start_time and self.end_time and self.end_time < self.start_time:
            raise ValueError("end_time is before start_time")
        return self

    def in_utc(self, time: datetime) -> datetime:
        return time.astimezone(UTC) if time.tzinfo else instant_of(time, zone_named(self.time_zone))

    def times_from(self, first: datetime, last: datetime = _LAST_TIME) -> Iterator[datetime]:
        """The nominal times in a range, both ends included."""
        after = max(first, self.start_time or first) - TICK
        last = min(last, self.end_time or last)
        parts = [read(line) for line in self.cron or ()]
        if self.every:
            parts.append(Interval(self.every, self.offset))
        zone = zone_named(self.time_zone)
        merged = heapq.merge(*(part.times_after(after, zone) for part in parts))
        return takewhile(lambda time: time <= last, (time for time, _ in groupby(merged)))

    def first_from(self, first: datetime) -> datetime | None:
        return next(self.times_from(first), None)

    def starts_from(self, first: datetime, seed: str) -> Iterator[tuple[datetime, datetime]]:
        """Each nominal time, and its start. Jitter is a hash, so every node gives the same."""
        times = self.times_from(first)
        if not self.jitter:
            yield from ((time, time) for time in times)
            return
        for time, following in pairwise(chain(times, [_LAST_TIME])):
            digest = hashlib.blake2b(f"{seed} {time}".encode(), digest_size=4).digest()
            yield time, time + min(self.jitter, following - time) * (int.from_bytes(digest) / 2**32)
