"""What a value in a filter stands for, however it was written."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from ..durations import MAX_DURATION, parse_duration
from ..shapes import MAX_COUNT
from ..typed_times import parse_time
from .tree import Value

# Temporal reads a bare number as nanoseconds. From these sizes on, it can mean nothing else.
_SURELY_NANOSECONDS_OF_TIME = 10**17
_SURELY_NANOSECONDS_OF_DURATION = 10**8

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_CLOCK = re.compile(r"([0-9]{1,6}):([0-5][0-9]):([0-5][0-9])")
_FLAGS = {"true": True, "false": False}


class FilterError(Exception):
    """What is wrong with one word of a filter."""


def number_in(given: Value) -> int | float | None:
    if isinstance(given, str) and _NUMBER.fullmatch(given) and math.isfinite(float(given)):
        return int(given) if given.lstrip("-").isdigit() else float(given)
    return given if isinstance(given, int | float) and not isinstance(given, bool) else None


def time_in(given: Value) -> datetime | None:
    with suppress(FilterError):
        return as_time(given) if isinstance(given, str) and _DATE.match(given) else None
    return None


def as_text(given: Value) -> str:
    if not isinstance(given, str):
        raise FilterError("this field is compared with text: put the value in quotes")
    return given


def as_flag(given: Value) -> bool:
    if (flag := _FLAGS.get(str(given).lower())) is None:
        raise FilterError("this field is true or false")
    return flag


def as_count(given: Value) -> int:
    number = number_in(given)
    if number is None or number != int(number) or abs(number) > MAX_COUNT:
        raise FilterError("this field is compared with a whole number")
    return int(number)


def as_time(given: Value) -> datetime:
    with suppress(ValueError, OverflowError):
        if (number := number_in(given)) and number >= _SURELY_NANOSECONDS_OF_TIME:
            return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=number // 1000)
        if isinstance(given, str):
            time = parse_time(given)
            return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    raise FilterError("that is no time: write it like '2030-01-31T09:00:00Z'")


def as_duration(given: Value) -> timedelta:
    if number := number_in(given):
        if not _SURELY_NANOSECONDS_OF_DURATION <= number <= MAX_DURATION.total_seconds() * 10**9:
            raise FilterError(
                f"that could be seconds or nanoseconds: give a unit, as in '{number}s'"
            )
        return timedelta(microseconds=number // 1000)
    try:
        text = str(given).lower().replace(" ", "")
        return parse_duration(_CLOCK.sub(r"\1h\2m\3s", text))
    except ValueError:
        raise FilterError(
            "that is no duration: write it like '90s', '1h30m' or '01:30:00'"
        ) from None


def spellings(given: Value) -> tuple[Value, ...]:
    """The values of a search attribute that equal this one. Attributes have no declared type."""
    if isinstance(given, bool):
        return given, str(given).lower()
    if not isinstance(given, str):
        return given, str(given)
    # A date alone is only compared as text, which an index can find.
    time = None if _DATE.fullmatch(given) else time_in(given)
    others = (_FLAGS.get(given.lower()), number_in(given), time)
    return given, *(it for it in others if it is not None)
