"""Reads the optional fields of tasks and events into Python's types."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from tailrace.converter import RetryPolicy, to_seconds
from tailrace.wire import WireDuration


def optional_duration(duration: WireDuration | None) -> timedelta | None:
    return timedelta(seconds=to_seconds(duration)) if duration else None


def optional_time(time: str | None) -> datetime | None:
    return datetime.fromisoformat(time) if time else None


def optional_retry_policy(policy: Mapping[str, Any] | None) -> RetryPolicy | None:
    if policy is None:
        return None
    return RetryPolicy(
        initial_interval=to_seconds(policy["initial_interval"]),
        backoff_coefficient=policy["backoff_coefficient"],
        maximum_interval=(longest := policy.get("maximum_interval")) and to_seconds(longest),
        maximum_attempts=policy["maximum_attempts"],
        non_retryable_error_types=tuple(policy["non_retryable_error_types"]),
    )
