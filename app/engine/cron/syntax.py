"""From a cron line as people type it to its times, or to an error that names the cause.

`CronSim` reads Debian's syntax. This adds what other schedulers have taught people to write.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, timedelta, tzinfo
from functools import lru_cache

from cronsim import CronSim, CronSimError

from ..durations import parse_duration
from .times import EPOCH, Calendar, Interval
from .zones import zone_named

SHORTEST_INTERVAL = timedelta(seconds=1)
YEARS = range(1970, 2200)

_SHORTHANDS = {
    "@YEARLY": "0 0 1 1 *",
    "@ANNUALLY": "0 0 1 1 *",
    "@MONTHLY": "0 0 1 * *",
    "@WEEKLY": "0 0 * * 0",
    "@DAILY": "0 0 * * *",
    "@MIDNIGHT": "0 0 * * *",
    "@HOURLY": "0 * * * *",
}
_MONTHS = "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER"
_WEEKDAYS = "SUNDAY MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY"
_FIVE_FIELDS = "a cron line has five fields: minute, hour, day, month and weekday"

_QUOTES = "'\"`\u2018\u2019\u201c\u201d"
_ZONE = re.compile(r"(?:CRON_)?TZ ?= ?(\S+) ?", re.IGNORECASE)
_COMMENT = re.compile(r" #.*")
_DASH = re.compile("[\u2010-\u2015\u2212]")
_INVISIBLE = re.compile("[\u200b\ufeff]")
_SPACED_SIGN = re.compile(r" ?([,-]) ?")
_RANGE = re.compile(r"([0-9]+)-([0-9]+)(?:/0*([1-9][0-9]*))?")


@dataclass(frozen=True)
class _Field:
    name: str
    values: range
    allowed: str
    words: str = ""

    def in_numbers(self, text: str) -> str:
        text = re.sub("[A-Z]{3,}", lambda word: self._number(word[0]), text.upper())
        return "*" if text == "?" else _RANGE.sub(self._unwrapped, text)

    def _number(self, word: str) -> str:
        for number, name in zip(self.values, self.words.split(), strict=False):
            if name.startswith(word):
                return str(number)
            if word == f"{name[:3]}L":
                return f"{number}L"
        return word

    def _unwrapped(self, found: re.Match[str]) -> str:
        """A range that passes the field's end, such as FRI-MON, becomes a list."""
        first, last, step = int(found[1]), int(found[2]), int(found[3] or 1)
        if first <= last or last not in self.values or first > self.values.stop:
            return found[0]
        if first == self.values.stop and self is not _WEEKDAY:
            return found[0]
        values = [*range(first, self.values.stop), *range(self.values.start, last + 1)]
        return ",".join(map(str, values[::step]))


_WEEKDAY = _Field("weekday", range(7), "0 to 7, SUN to SAT, 5L or 5#2", _WEEKDAYS)
_FIELDS = (
    _Field("second", range(60), "0 to 59"),
    _Field("minute", range(60), "0 to 59"),
    _Field("hour", range(24), "0 to 23"),
    _Field("day", range(1, 32), "1 to 31, L or LW"),
    _Field("month", range(1, 13), "1 to 12 or JAN to DEC", _MONTHS),
    _WEEKDAY,
)


@lru_cache(maxsize=4096)
def read(typed: str) -> Calendar | Interval:
    line = " ".join(_INVISIBLE.sub("", _DASH.sub("-", typed)).split())
    line, zone = _COMMENT.sub("", line).strip(_QUOTES + " "), None
    if prefix := _ZONE.match(line):
        zone, line = zone_named(prefix[1].strip(_QUOTES)), line[prefix.end() :].strip(_QUOTES)
    if line.lower().startswith("@every"):
        return _interval(line[len("@every") :])
    if line.startswith("@") and line.upper() not in _SHORTHANDS:
        known = ", ".join(_SHORTHANDS).lower()
        raise ValueError(f"{line!r} is not a cron line: the shorthands are {known} and @every")
    try:
        return _calendar(_SPACED_SIGN.sub(r"\1", _SHORTHANDS.get(line.upper(), line)).split(), zone)
    except ValueError as error:
        raise ValueError(f"{line!r} is not a cron line: {error}") from None


def _interval(text: str) -> Interval:
    every, _, offset = text.lower().replace(" ", "").partition("/")
    interval = Interval(parse_duration(every), parse_duration(offset) if offset else None)
    if interval.every < SHORTEST_INTERVAL:
        raise ValueError("@every takes an interval of at least 1s")
    return interval


def _calendar(words: list[str], zone: tzinfo | None) -> Calendar:
    _check_count(words)
    *typed, year = words if len(words) == 7 else ["0", *words, "*"]
    fields = tuple(field.in_numbers(text) for field, text in zip(_FIELDS, typed, strict=True))
    for place, (field, text) in enumerate(zip(_FIELDS, fields, strict=True)):
        try:
            CronSim(" ".join(text if it == place else "*" for it in range(6)), EPOCH)
        except (CronSimError, ValueError):
            raise ValueError(
                f"the {field.name} is {typed[place]!r}, and must be * or {field.allowed}, "
                "or a list, range or step of those"
            ) from None
    if len(words) == 7 and typed[3] == "?" and re.match("[0-9]", typed[5]):
        raise ValueError("Quartz counts weekdays from 1 and cron from 0, so write them by name")
    calendar = Calendar(fields, None if year in ("*", "?") else _years(year), zone)
    with suppress(CronSimError, StopIteration):
        next(calendar.times_after(EPOCH - timedelta(days=1), UTC))
        return calendar
    raise ValueError("it never fires, because no such date exists")


def _check_count(words: list[str]) -> None:
    if len(words) > 5 and not any(
        re.fullmatch(r"[-0-9*?][-0-9*?,/#L]*", _FIELDS[place].in_numbers(words[5]))
        for place in (4, 5)
    ):
        raise ValueError(
            f"{_FIVE_FIELDS}. Leave out what follows them, and put a zone first: TZ=Europe/Paris"
        )
    if len(words) == 6:
        raise ValueError(
            "six fields could start with the second or end with the year. Give five (minute, "
            "hour, day, month and weekday), or seven with the second first and the year last"
        )
    if len(words) not in (5, 7):
        raise ValueError(f"{_FIVE_FIELDS}, and this has {len(words)}")


def _years(text: str) -> frozenset[int]:
    years: set[int] = set()
    for term in text.split(","):
        found = re.fullmatch(r"([0-9]{4})(?:-([0-9]{4}))?(?:/([1-9][0-9]?))?", term)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        if not (found and first in YEARS and last in YEARS and first <= last):
            raise ValueError(f"the year is {text!r}, and must be * or {YEARS[0]} to {YEARS[-1]}")
        stop = YEARS.stop if found[3] and not found[2] else last + 1
        years.update(range(first, stop, int(found[3] or 1)))
    return frozenset(years)


def check_steps(calendar: Calendar) -> None:
    """A step starts again with each hour, day or month, so `*/90` is not every 90 minutes."""
    for field, text in zip(_FIELDS, calendar.fields, strict=True):
        for step in re.findall("/([0-9]+)", text):
            if int(step) > len(field.values):
                raise ValueError(
                    f"the {field.name} has only {len(field.values)} values, so a step of {step} "
                    'would give just its first: for a fixed interval, use "every"'
                )
