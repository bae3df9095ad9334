"""Temporal's errors as the SDK's, and back.

The SDK's errors hold one value as their details. Here that is the list of an error's details, or
for an activity's or a child's error, its fields.
"""

import asyncio
from functools import lru_cache
from typing import Any

from tailrace import errors
from tailrace.temporal import exceptions
from tailrace.temporal._values import Values
from tailrace.temporal.api.failure.v1 import Failure
from tailrace.temporal.exceptions import RetryState, TimeoutType

_UNTYPED = "ApplicationError"
_BENIGN = "$benign"
_ACTIVITY_FIELDS: dict[str, Any] = {
    **dict.fromkeys(("activity_type", "activity_id", "identity"), ""),
    **dict.fromkeys(("scheduled_event_id", "started_event_id"), 0),
    "retry_state": None,
}
_CHILD_FIELDS: dict[str, Any] = {
    **dict.fromkeys(("namespace", "workflow_id", "run_id", "workflow_type"), ""),
    **dict.fromkeys(("initiated_event_id", "started_event_id"), 0),
    "retry_state": None,
}


def to_sdk(error: BaseException, values: Values, depth: int = 0) -> BaseException:
    """What to raise to the SDK in place of `error`."""
    if isinstance(error, BaseExceptionGroup):
        leaves = [to_sdk(it, values, depth) for it in errors.leaves_of(error)]
        return BaseExceptionGroup(error.message, leaves)
    if isinstance(error, errors.FailureError) or not (depth or isinstance(error, Exception)):
        return error
    cause = error.__cause__
    if isinstance(error, exceptions.FailureError):
        converted = _failure_to_sdk(error, values)
        converted.stack_trace = error.failure.stack_trace if error.failure else None
        if cause is None and not (error.__suppress_context__ or error.failure):
            cause = error.__context__
    else:
        converted = _namesake(type(error).__module__, type(error).__name__)(error)
    is_kept = cause is not None and depth < errors.MAX_CAUSES
    converted.__cause__ = to_sdk(cause, values, depth + 1) if cause and is_kept else None
    return converted.with_traceback(error.__traceback__)


@lru_cache(maxsize=1024)
def _namesake(module: str, name: str) -> type[errors.FailureError]:
    """So that the worker's log names the program's own error."""
    return type(name, (errors.FailureError,), {"__module__": module})


def _details(details: Any, values: Values) -> Any:
    """Details that cannot be converted must not hide the error that holds them."""
    try:
        return values.write_all(details) or None
    except Exception:
        return [repr(each) for each in details]


def _failure_to_sdk(error: exceptions.FailureError, values: Values) -> errors.FailureError:
    converted: errors.FailureError
    message = str(error.message)
    match error:
        case exceptions.ApplicationError():
            details = _details(error.details, values)
            return errors.ApplicationError(
                message,
                {_BENIGN: details} if error.category else details,
                type=error.type or _UNTYPED,
                non_retryable=error.non_retryable,
                next_retry_delay=error.next_retry_delay,
            )
        case exceptions.CancelledError():
            return errors.CancelledError(message, _details(error.details, values))
        case exceptions.TerminatedError():
            return errors.TerminatedError(message, _details(error.details, values))
        case exceptions.TimeoutError():
            kind = error.type.name.lower() if error.type else None
            last = _details(error.last_heartbeat_details, values)
            return errors.TimeoutError(message, {"timeout_type": kind, "heartbeat_details": last})
        case exceptions.ActivityError():
            converted, names = errors.ActivityError(message), _ACTIVITY_FIELDS
        case exceptions.ChildWorkflowError():
            converted, names = errors.ChildWorkflowError(message), _CHILD_FIELDS
        case _:
            is_final = getattr(error, "non_retryable", False)
            name = type(error).__name__
            return errors.ApplicationError(message, type=name, non_retryable=is_final)
    converted.details = {name: getattr(error, name) for name in names}
    return converted


def from_sdk(error: BaseException, values: Values) -> BaseException:
    """The error that a Temporal program expects in place of one that arrived."""
    if not isinstance(error, errors.FailureError):
        return error
    converted = _failure_from_sdk(error, values)
    cause = converted.__cause__ = error.__cause__ and from_sdk(error.__cause__, values)
    below = cause.failure if isinstance(cause, exceptions.FailureError) else None
    converted.failure = Failure(error.message, error.stack_trace or "", below)
    return converted


def _fields(error: errors.FailureError, defaults: dict[str, Any]) -> dict[str, Any]:
    given = error.details if isinstance(error.details, dict) else {}
    fields = {name: given.get(name) or default for name, default in defaults.items()}
    return fields | {"retry_state": fields["retry_state"] and RetryState(fields["retry_state"])}


def _failure_from_sdk(error: errors.FailureError, values: Values) -> exceptions.FailureError:
    message, details = error.message, error.details
    match error:
        case errors.CancelledError():
            return exceptions.CancelledError(message, *values.read_details(details))
        case errors.TerminatedError():
            return exceptions.TerminatedError(message, *values.read_details(details))
        case errors.TimeoutError():
            # A run's own timeouts have no member, and Temporal reports them as this one.
            name = (error.timeout_type or "").upper()
            kind = TimeoutType.__members__.get(name, TimeoutType.START_TO_CLOSE)
            last = values.read_details(error.heartbeat_details)
            return exceptions.TimeoutError(message, type=kind, last_heartbeat_details=last)
        case errors.ActivityError():
            return exceptions.ActivityError(message, **_fields(error, _ACTIVITY_FIELDS))
        case errors.ChildWorkflowError():
            return exceptions.ChildWorkflowError(message, **_fields(error, _CHILD_FIELDS))
    is_benign = isinstance(details, dict) and details.keys() == {_BENIGN}
    return exceptions.ApplicationError(
        message or "Application error",
        *values.read_details(details[_BENIGN] if is_benign else details),
        type=None if error.type == _UNTYPED else error.type,
        non_retryable=error.non_retryable,
        next_retry_delay=getattr(error, "next_retry_delay", None),
        category=exceptions.ApplicationErrorCategory(is_benign),
    )


def is_failure(error: BaseException, others: tuple[type[BaseException], ...]) -> bool:
    """Whether `error` ends a workflow or an update. Any other fails only the task."""
    kinds = (exceptions.FailureError, errors.FailureError, TimeoutError, asyncio.CancelledError)
    return all(isinstance(leaf, kinds + others) for leaf in errors.leaves_of(error))
