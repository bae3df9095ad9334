"""Temporal's arguments and options as the SDK's, and back."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from datetime import datetime, timedelta
from enum import Enum
from types import MappingProxyType
from typing import Any, TypeVar

from tailrace import converter
from tailrace.temporal.common import (
    Priority,
    RetryPolicy,
    SearchAttributeKey,
    SearchAttributePair,
    SearchAttributes,
    TypedSearchAttributes,
)

T = TypeVar("T")
AnySearchAttributes = SearchAttributes | TypedSearchAttributes

UNSET: Any = object()
"""The default of `arg`, since None is an argument like any other."""
EMPTY: Mapping[str, Any] = MappingProxyType({})

_TIMEOUTS = (
    *("execution_timeout", "run_timeout", "task_timeout", "start_delay", "heartbeat_timeout"),
    *("schedule_to_close_timeout", "schedule_to_start_timeout", "start_to_close_timeout"),
)
_POLICIES = ("id_reuse_policy", "id_conflict_policy", "parent_close_policy", "cancellation_type")
_KEY_BY_TYPE: Mapping[type, Any] = {
    str: SearchAttributeKey.for_keyword,
    int: SearchAttributeKey.for_int,
    float: SearchAttributeKey.for_float,
    bool: SearchAttributeKey.for_bool,
    list: SearchAttributeKey.for_keyword_list,
}


def arguments(arg: Any, args: Sequence[Any]) -> Sequence[Any]:
    if arg is UNSET:
        return args
    if args:
        raise ValueError("Give arg or args, not both.")
    return [arg]


def passed_on(given: Mapping[str, Any]) -> dict[str, Any]:
    """A method's arguments, from the `locals()` of its first line."""
    return {name: value for name, value in given.items() if name not in ("self", "__class__")}


def build(shape: type[T], given: Mapping[str, Any], **others: Any) -> T:
    """The dataclass `shape` from a call's `locals()`, with `others` in place of those."""
    names = {each.name for each in fields(shape)}  # type: ignore[arg-type]
    return shape(**({name: given[name] for name in names & given.keys()} | others))


def sdk_options(call: object) -> dict[str, Any]:
    """The SDK's options for those fields of `call` that every kind of start names alike."""
    given = vars(call)
    options = {name: given[name] for name in (*_TIMEOUTS, "cron_schedule") if given.get(name)}
    for name in _POLICIES:
        if isinstance(policy := given.get(name), Enum) and policy.name != "UNSPECIFIED":
            options[name] = policy.name.lower()
        elif policy is not None and not isinstance(policy, Enum):
            raise TypeError(f"{name} takes a member of its enum, not {policy!r}")
    priority = given.get("priority") or Priority.default
    others = {
        "task_queue": given.get("task_queue"),
        "retry_policy": (policy := given.get("retry_policy")) and _sdk_retry_policy(policy),
        "summary": given.get("summary") or given.get("static_summary"),
        "search_attributes": attributes_to_wire(given.get("search_attributes")),
        "priority": priority.priority_key,
        "fairness_key": priority.fairness_key,
    }
    return options | {name: value for name, value in others.items() if value}


def _sdk_retry_policy(policy: RetryPolicy) -> converter.RetryPolicy:
    return converter.RetryPolicy(
        initial_interval=policy.initial_interval or 1,
        backoff_coefficient=policy.backoff_coefficient,
        maximum_interval=policy.maximum_interval or None,
        maximum_attempts=policy.maximum_attempts,
        non_retryable_error_types=policy.non_retryable_error_types or (),
    )


def retry_policy_of(policy: converter.RetryPolicy | None) -> RetryPolicy | None:
    if policy is None:
        return None
    first = timedelta(seconds=converter.to_seconds(policy.initial_interval))
    longest = policy.maximum_interval
    return RetryPolicy(
        first,
        policy.backoff_coefficient,
        timedelta(seconds=converter.to_seconds(longest)) if longest else 100 * first,
        policy.maximum_attempts,
        list(policy.non_retryable_error_types) or None,
    )


def _time_to_wire(time: datetime) -> str:
    if time.tzinfo is None:
        raise ValueError(f"A search attribute's time needs a time zone, and {time} has none.")
    return time.isoformat()


def _value_to_wire(value: Any) -> Any:
    if isinstance(value, datetime):
        return _time_to_wire(value)
    return list(map(_value_to_wire, value)) if isinstance(value, list | tuple) else value


def attributes_to_wire(attributes: Any) -> dict[str, Any]:
    """From pairs, changes, or the older form with a list for each name. None removes one."""
    if not isinstance(attributes, Mapping):
        return {each.key.name: _value_to_wire(each.value) for each in attributes or ()}
    wire = {}
    for name, values in attributes.items():
        if not isinstance(values, list):
            raise TypeError(f"The search attribute {name} takes a list of values, not {values!r}")
        wire[name] = _value_to_wire(values[0] if len(values) == 1 else values or None)
    return wire


def untyped_attributes(wire: Mapping[str, Any]) -> dict[str, Any]:
    return {name: it if isinstance(it, list) else [it] for name, it in wire.items()}


def typed_attributes(wire: Mapping[str, Any]) -> TypedSearchAttributes:
    pairs = [SearchAttributePair(_KEY_BY_TYPE[type(it)](name), it) for name, it in wire.items()]
    return TypedSearchAttributes(pairs)
