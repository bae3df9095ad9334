"""Options that are not payloads: durations and policies. Each is understood, or refused by name."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from tailrace.durations import LONGEST_SECONDS, Duration, to_seconds

# The server's limit on a workflow task.
LONGEST_TASK_SECONDS = 30 * 60

_DURATION_NAMES = ("timeout", "interval", "delay", "wait", "duration", "retention", "ttl", "_age")


def wire_duration(name: str, duration: Duration) -> float:
    """The option `name` in seconds that the server takes."""
    try:
        seconds = to_seconds(duration)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    if seconds < 0:
        raise ValueError(f"{name} must not be negative, and is {duration!r}")
    if seconds > LONGEST_SECONDS:
        return LONGEST_TASK_SECONDS if name == "task_timeout" else LONGEST_SECONDS
    return seconds


def wire_fields(**fields: Any) -> dict[str, Any]:
    """The `fields` of a request: None is left out, and durations and policies take their wire form.

    Payloads do not go through here, since a `timedelta` in one is not a wire duration.
    """
    return {name: _wire_value(name, value) for name, value in fields.items() if value is not None}


def _wire_value(name: str, value: Any) -> Any:
    if name.endswith(_DURATION_NAMES) or isinstance(value, timedelta):
        return wire_duration(name, value)
    if name == "limits" and isinstance(value, list | tuple):
        return [each.to_wire() if isinstance(each, Limit) else each for each in value]
    return value.to_wire() if isinstance(value, RetryPolicy | Lifecycle) else value


def _check_count(name: str, count: object) -> None:
    if type(count) is not int or count < 0:
        raise ValueError(f"{name} must be a whole number, 0 or more, and is {count!r}")


def _error_names(types: Any) -> Sequence[str]:
    given = [types] if isinstance(types, str | type) else list(types or ())
    names = [each.__name__ if isinstance(each, type) else each for each in given]
    if not all(isinstance(name, str) and name for name in names):
        raise ValueError(f"non_retryable_error_types takes names or classes, and is {types!r}")
    return types if names == types else tuple(names)


@dataclass(frozen=True, kw_only=True, slots=True)
class RetryPolicy:
    """When to try failed work again. The waits between attempts grow up to a limit."""

    initial_interval: Duration = 1
    """The wait after the first attempt."""
    backoff_coefficient: float = 2.0
    """How many times longer each wait is than the one before."""
    maximum_interval: Duration | None = None
    """The longest wait. The default is 100 times `initial_interval`."""
    maximum_attempts: int = 0
    """Counts the first attempt too. Zero means no limit."""
    non_retryable_error_types: Sequence[str] = ()
    """The names of the errors that end the work at once. A class stands for its own name."""

    def __post_init__(self) -> None:
        wire_fields(initial_interval=self.initial_interval, maximum_interval=self.maximum_interval)
        attempts: Any = self.maximum_attempts
        if attempts is None or attempts == math.inf:
            object.__setattr__(self, "maximum_attempts", 0)
        _check_count("maximum_attempts", self.maximum_attempts)
        coefficient = self.backoff_coefficient
        if not isinstance(coefficient, int | float) or not 1 <= coefficient <= 1000:
            raise ValueError(f"backoff_coefficient must be from 1 to 1000, and is {coefficient!r}")
        names = _error_names(self.non_retryable_error_types)
        object.__setattr__(self, "non_retryable_error_types", names)

    def to_wire(self) -> dict[str, Any]:
        """The policy as the API's `retry_policy`."""
        return wire_fields(
            initial_interval=self.initial_interval,
            backoff_coefficient=self.backoff_coefficient,
            maximum_interval=self.maximum_interval,
            maximum_attempts=self.maximum_attempts,
            non_retryable_error_types=list(self.non_retryable_error_types),
        )


@dataclass(frozen=True, slots=True)
class Limit:
    """A bound on all the work in a namespace that names the same key."""

    key: str
    """What is limited, such as a tenant or a provider."""
    concurrency: int | None = None
    """How many may run at once."""
    rate: int | None = None
    """How many may start in any one `period`."""
    period: Duration | None = None
    """The window of `rate`."""

    def __post_init__(self) -> None:
        if self.concurrency is None and self.rate is None:
            raise ValueError(f"the limit {self.key!r} needs a concurrency, a rate or both")

    def to_wire(self) -> dict[str, Any]:
        """The limit as an item of the API's `limits`."""
        period = None if self.period is None else wire_duration("period", self.period)
        return wire_fields(
            key=self.key, concurrency=self.concurrency, rate=self.rate, period=period
        )


@dataclass(frozen=True, kw_only=True, slots=True)
class Lifecycle:
    """How large a stream may grow, and how long it stays after its close."""

    retention: Duration | None = None
    """How long it is kept once closed. The default is the namespace's retention."""
    max_items: int | None = None
    """The most records that it holds."""
    max_bytes: int | None = None
    """The most bytes that it holds."""
    max_age: Duration | None = None
    """How long each record is kept."""
    on_full: str = "drop_oldest"
    """At a limit, `drop_oldest` records or `refuse` new ones."""

    def __post_init__(self) -> None:
        wire_fields(retention=self.retention, max_age=self.max_age)
        for name in ("max_items", "max_bytes"):
            _check_count(name, getattr(self, name) or 0)
        if self.on_full not in ("drop_oldest", "refuse"):
            raise ValueError(f'on_full must be "drop_oldest" or "refuse", and is {self.on_full!r}')

    def to_wire(self) -> dict[str, Any]:
        """The lifecycle as the API's `lifecycle`."""
        return wire_fields(
            retention=self.retention,
            max_items=self.max_items,
            max_bytes=self.max_bytes,
            max_age=self.max_age,
            on_full=self.on_full,
        )
