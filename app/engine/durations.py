"""Durations on the wire: written like "1.5s", read also as "250ms", "1h30m", "3d" or seconds."""

import re
from datetime import timedelta
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, PlainSerializer, PlainValidator, WithJsonSchema

MAX_DURATION = timedelta(days=36_500)
MAX_WAIT = timedelta(seconds=60)

_ZERO = timedelta(0)
_UNIT_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86_400}
_NUMBER = r"[0-9]{1,15}(?:\.[0-9]{1,15})?"
_PART = re.compile(rf"({_NUMBER})(ms|s|m|h|d)")
_WHOLE = re.compile(rf"(?:{_PART.pattern}){{1,5}}")
_BARE = re.compile(_NUMBER)


def parse_duration(value: object) -> timedelta:
    if type(value) is str and len(value) < 32:
        return _parse_text(value)
    if type(value) is timedelta and _ZERO <= value <= MAX_DURATION:
        return value
    return _parse(value)


def _parse(value: object) -> timedelta:
    seconds = _seconds(value)
    if not 0 <= seconds <= MAX_DURATION.total_seconds():
        raise ValueError(f"a duration must be between 0 and {MAX_DURATION.days} days")
    return timedelta(seconds=seconds)


# The same few durations are read and written with every change to a run.
_parse_text = lru_cache(maxsize=256)(_parse)


def _seconds(value: object) -> float:
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    if isinstance(value, str):
        if _WHOLE.fullmatch(value):
            return sum(float(count) * _UNIT_SECONDS[unit] for count, unit in _PART.findall(value))
        if _BARE.fullmatch(value):
            return float(value)
    raise ValueError(
        f"{value!r:.40} is not a duration: "
        'write "250ms", "1.5s", "2m", "1h30m", "3d" or a number of seconds, never negative'
    )


@lru_cache(maxsize=256)
def format_duration(duration: timedelta) -> str:
    return f"{duration.total_seconds():.6f}".rstrip("0").removesuffix(".") + "s"


def _positive(duration: timedelta) -> timedelta:
    if not duration:
        raise ValueError("this duration must be above zero")
    return duration


Duration = Annotated[
    timedelta,
    PlainValidator(parse_duration),
    PlainSerializer(format_duration, return_type=str, when_used="json"),
    WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "number"}], "examples": ["1.5s"]}),
]
PositiveDuration = Annotated[Duration, AfterValidator(_positive)]
# How long a call may be held open. More is cut to the maximum, not refused.
Wait = Annotated[Duration, AfterValidator(lambda wait: min(wait, MAX_WAIT))]
