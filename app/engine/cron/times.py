"""The two kinds of repeating time. Each gives its times in order, in UTC, and none twice."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import count

from cronsim import CronSim

from .zones import instant_of

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SECOND = timedelta(seconds=1)


@dataclass(frozen=True)
class Interval:
    every: timedelta
    offset: timedelta | None = None

    def times_after(self, after: datetime, zone: tzinfo) -> Iterator[datetime]:
        """They are counted from the start of 1970 in UTC, whatever the zone."""
        origin = EPOCH + (self.offset or timedelta(0))
        return (origin + it * self.every for it in count((after - origin) // self.every + 1))


@dataclass(frozen=True)
class Calendar:
    fields: tuple[str, ...]
    """Second, minute, hour, day, month and weekday, as `CronSim` reads them."""
    years: frozenset[int] | None = None
    zone: tzinfo | None = None

    def times_after(self, after: datetime, zone: tzinfo) -> Iterator[datetime]:
        """`zone` applies if the line names none."""
        zone = self.zone or zone
        if self.years is None:
            yield from self._in_any_year(after, zone)
            return
        for year in sorted(it for it in self.years if it >= after.astimezone(zone).year):
            eve = datetime(year, 1, 1, tzinfo=zone).astimezone(UTC) - _SECOND
            for time in self._in_any_year(max(after, eve), zone):
                if time.astimezone(zone).year > year:
                    break
                yield time

    def _in_any_year(self, after: datetime, zone: tzinfo) -> Iterator[datetime]:
        line, local = " ".join(self.fields), after.astimezone(zone)
        if self.fields[2] in ("*", "*/1"):
            # A line that names no hour keeps its pace through a clock change.
            times = (time.astimezone(UTC) for time in CronSim(line, local))
        else:
            times = (instant_of(time, zone) for time in CronSim(line, local.replace(tzinfo=None)))
        for time in times:
            # Skipped local times share one instant, and a repeated one may lie in the past.
            if time > after:
                yield (after := time)
