"""Points in time as people type them: ISO 8601, with or without a time of day or an offset."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from typing import Annotated

from pydantic import BeforeValidator

YEARS = range(1970, 9000)

_UTC_SUFFIX = re.compile(r" ?(UTC|GMT|Z)$")


def parse_time(text: str) -> datetime:
    """The result has no zone if the text has none."""
    try:
        return datetime.fromisoformat(_UTC_SUFFIX.sub("Z", text.strip().upper()))
    except ValueError:
        raise ValueError("that is no time: write it like '2030-01-31T09:00:00Z'") from None


def _start(value: object) -> datetime:
    parsed = value if isinstance(value, datetime) else parse_time(str(value))
    if parsed.year not in YEARS:
        raise ValueError(f"must be in the years {YEARS[0]} to {YEARS[-1]}")
    return parsed


def _end(value: object) -> datetime:
    with suppress(ValueError):
        value = datetime.combine(date.fromisoformat(str(value).strip()), time(23, 59, 59))
    return _start(value)


# As the ends of a range, a date alone stands for the whole day.
RangeStart = Annotated[datetime, BeforeValidator(_start)]
RangeEnd = Annotated[datetime, BeforeValidator(_end)]
