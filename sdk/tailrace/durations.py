"""Durations, as users and the server write them."""

import math
import re
from datetime import timedelta
from functools import lru_cache

Duration = float | timedelta | str
"""Seconds, a `timedelta`, or text such as "250ms" and "1h30m"."""

# The longest duration that the server takes, 100 years. It stands for `math.inf`.
LONGEST_SECONDS = 36_500 * 86_400
MAX_CACHED_TEXTS = 1024

_UNIT_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86_400}
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_PART = re.compile(rf"({_NUMBER.pattern})(ms|s|m|h|d)")
_PARTS = re.compile(rf"(?:{_PART.pattern})+")


def to_seconds(duration: Duration) -> float:
    """`duration` in seconds, which may be negative or infinite, or else a `ValueError`."""
    if type(duration) is int:
        return duration
    if isinstance(duration, timedelta):
        return duration.total_seconds()
    if isinstance(duration, str):
        if (seconds := _seconds_of_text(duration)) is not None:
            return seconds
    elif hasattr(duration, "__float__") and type(duration) is not bool and not math.isnan(duration):
        return float(duration)
    raise ValueError(
        f'{duration!r} is not a duration: write "250ms", "1.5s", "2m", "1h30m", "3d" or seconds'
    )


@lru_cache(MAX_CACHED_TEXTS)
def _seconds_of_text(text: str) -> float | None:
    if _PARTS.fullmatch(text):
        return sum(float(count) * _UNIT_SECONDS[unit] for count, unit in _PART.findall(text))
    return float(text) if _NUMBER.fullmatch(text) else None
