"""Values to JSON payloads and back, guided by type hints.

Whatever pydantic can serialise is a value: dataclasses, models, enums, times, UUIDs, sets. Bytes
travel as base64.
"""

import math
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, is_typeddict

from pydantic_core import ValidationError, to_json, to_jsonable_python

from tailrace.errors import PayloadError

MAX_CACHED_TYPES = 1024
# The server's limits on a payload.
MAX_PAYLOAD_BYTES = 2 * 1024 * 1024
MAX_PAYLOAD_DEPTH = 100

Duration = float | timedelta | str
"""Seconds, a `timedelta`, or text such as "250ms" and "1h30m"."""

_PLAIN_TYPES = frozenset({str, int, bool, type(None)})
_UNIT_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86_400}
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_PART = re.compile(rf"({_NUMBER.pattern})(ms|s|m|h|d)")
_PARTS = re.compile(rf"(?:{_PART.pattern})+")


def to_payload(value: object) -> Any:
    """A copy of `value` made of JSON's own types."""
    if type(value) in _PLAIN_TYPES:
        return value
    try:
        return to_jsonable_python(value, bytes_mode="base64")
    except ValueError as error:
        raise PayloadError(f"This value cannot be sent as JSON: {error}") from None


def encode(value: object) -> bytes:
    """`value` as one line of JSON."""
    try:
        return to_json(value, bytes_mode="base64")
    except ValueError as error:
        raise PayloadError(f"This value cannot be sent as JSON: {error}") from None


def storable_size(payload: Any) -> int:
    """Its size in bytes. Raises `PayloadError` if the server would refuse it."""
    size_bytes = len(encode(payload))
    if size_bytes > MAX_PAYLOAD_BYTES:
        raise PayloadError(f"It is {size_bytes} bytes, and may be at most {MAX_PAYLOAD_BYTES}.")
    level = [payload]
    for _ in range(MAX_PAYLOAD_DEPTH + 1):
        if any(isinstance(item, float) and not math.isfinite(item) for item in level):
            raise PayloadError("It holds NaN or an infinity.")
        if not (containers := [item for item in level if isinstance(item, dict | list)]):
            return size_bytes
        level = [
            item
            for each in containers
            for item in (each.values() if isinstance(each, dict) else each)
        ]
    raise PayloadError(f"It is nested more than {MAX_PAYLOAD_DEPTH} levels deep.")


def from_payload(payload: Any, hint: Any = None) -> Any:
    """`payload` as an instance of `hint`. With no hint it stays as it is."""
    if hint is None or hint is Any or (type(payload) is hint and hint in _PLAIN_TYPES):
        return payload
    try:
        return _validator(hint)(to_json([payload]))[0]
    except ValidationError as error:
        problems = "; ".join(
            f"{'.'.join(map(str, problem['loc'][1:])) or 'the value'}: {problem['msg']}"
            for problem in error.errors()
        )
        name = hint.__name__ if isinstance(hint, type) else hint
        raise PayloadError(f"The payload does not fit {name} ({problems})") from None


@lru_cache(MAX_CACHED_TYPES)
def _validator(hint: Any) -> Callable[[bytes], list[Any]]:
    from pydantic import ConfigDict, TypeAdapter

    if sys.version_info < (3, 12):
        hint = _without_typed_dicts(hint)
    # Inside a list, because an adapter takes no config for a dataclass or a model itself.
    config = ConfigDict(val_json_bytes="base64", arbitrary_types_allowed=True)
    return TypeAdapter(list[hint], config=config).validate_json


def _without_typed_dicts(hint: Any) -> Any:
    """Before Python 3.12 pydantic refuses `typing.TypedDict`, so those are read as plain dicts."""
    if is_typeddict(hint):
        return dict
    arguments = tuple(map(_without_typed_dicts, get_args(hint)))
    if arguments == get_args(hint):
        return hint
    origin: Any = Union if get_origin(hint) is UnionType else get_origin(hint)
    return origin[arguments]


def to_seconds(duration: Duration) -> float:
    if isinstance(duration, timedelta):
        return duration.total_seconds()
    if not isinstance(duration, str):
        return duration
    if _PARTS.fullmatch(duration):
        return sum(float(count) * _UNIT_SECONDS[unit] for count, unit in _PART.findall(duration))
    if _NUMBER.fullmatch(duration):
        return float(duration)
    raise ValueError(
        f'{duration!r} is not a duration: write "250ms", "1.5s", "2m", "1h30m", "3d" or seconds'
    )


def wire_fields(**fields: Any) -> dict[str, Any]:
    """The fields of a request: None is left out, and durations and policies take their wire form.

    Payloads do not go through here, since a `timedelta` in one is not a wire duration.
    """
    return {name: _wire_value(value) for name, value in fields.items() if value is not None}


def _wire_value(value: Any) -> Any:
    if isinstance(value, timedelta):
        return value.total_seconds()
    return value.to_wire() if isinstance(value, RetryPolicy | Lifecycle) else value


@dataclass(frozen=True, kw_only=True, slots=True)
class RetryPolicy:
    initial_interval: Duration = 1
    backoff_coefficient: float = 2.0
    maximum_interval: Duration | None = None
    """The default is 100 times `initial_interval`."""
    maximum_attempts: int = 0
    """Zero means no limit."""
    non_retryable_error_types: Sequence[str] = ()

    def to_wire(self) -> dict[str, Any]:
        return wire_fields(
            initial_interval=self.initial_interval,
            backoff_coefficient=self.backoff_coefficient,
            maximum_interval=self.maximum_interval,
            maximum_attempts=self.maximum_attempts,
            non_retryable_error_types=list(self.non_retryable_error_types),
        )


@dataclass(frozen=True, kw_only=True, slots=True)
class Lifecycle:
    """How large a stream may grow, and how long it stays after its close."""

    retention: Duration | None = None
    max_items: int | None = None
    max_bytes: int | None = None
    max_age: Duration | None = None
    on_full: str = "drop_oldest"
    """Or `refuse`."""

    def to_wire(self) -> dict[str, Any]:
        return wire_fields(
            retention=self.retention,
            max_items=self.max_items,
            max_bytes=self.max_bytes,
            max_age=self.max_age,
            on_full=self.on_full,
        )
