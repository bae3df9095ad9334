"""Calling activities from a workflow."""

from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from datetime import timedelta
from functools import wraps
from typing import Any, ParamSpec, TypedDict

from tailrace.definitions import activity_definition
from tailrace.temporal._enums import ActivityCancellationType, VersioningIntent
from tailrace.temporal._interceptors import StartActivityInput, StartLocalActivityInput
from tailrace.temporal._options import UNSET, arguments, build
from tailrace.temporal.common import Priority, RetryPolicy
from tailrace.temporal.workflow._handles import ActivityHandle as ActivityHandle
from tailrace.temporal.workflow._state import current

_Options = ParamSpec("_Options")


class _AnyActivityConfig(TypedDict, total=False):
    schedule_to_close_timeout: timedelta | None
    schedule_to_start_timeout: timedelta | None
    start_to_close_timeout: timedelta | None
    retry_policy: RetryPolicy | None
    cancellation_type: ActivityCancellationType
    activity_id: str | None
    summary: str | None


class ActivityConfig(_AnyActivityConfig, total=False):
    """The options of `start_activity`, to pass with `**`."""

    task_queue: str | None
    heartbeat_timeout: timedelta | None
    versioning_intent: VersioningIntent | None
    priority: Priority


class LocalActivityConfig(_AnyActivityConfig, total=False):
    """The options of `start_local_activity`, to pass with `**`."""

    local_retry_threshold: timedelta | None


def _call_fields(given: Mapping[str, Any]) -> dict[str, Any]:
    definition = activity_definition(given["activity"])
    return {
        **given,
        "activity": definition.name,
        "args": arguments(given["arg"], given["args"]),
        "arg_types": definition.arg_types if definition.function else None,
        "ret_type": given["result_type"] or definition.result_type,
    }


def start_activity(
    activity: Any,
    arg: Any = UNSET,
    *,
    args: Sequence[Any] = (),
    task_queue: str | None = None,
    result_type: Any = None,
    schedule_to_close_timeout: timedelta | None = None,
    schedule_to_start_timeout: timedelta | None = None,
    start_to_close_timeout: timedelta | None = None,
    heartbeat_timeout: timedelta | None = None,
    retry_policy: RetryPolicy | None = None,
    cancellation_type: ActivityCancellationType = ActivityCancellationType.TRY_CANCEL,
    activity_id: str | None = None,
    versioning_intent: VersioningIntent | None = None,
    summary: str | None = None,
    priority: Priority = Priority.default,
) -> ActivityHandle[Any]:
    """Schedules an activity. Its result is the handle's, or the handle raises `ActivityError`."""
    call = build(StartActivityInput, _call_fields(locals()))
    handle: ActivityHandle[Any] = current().outbound.start_activity(call)
    return handle


def start_local_activity(
    activity: Any,
    arg: Any = UNSET,
    *,
    args: Sequence[Any] = (),
    result_type: Any = None,
    schedule_to_close_timeout: timedelta | None = None,
    schedule_to_start_timeout: timedelta | None = None,
    start_to_close_timeout: timedelta | None = None,
    retry_policy: RetryPolicy | None = None,
    local_retry_threshold: timedelta | None = None,
    cancellation_type: ActivityCancellationType = ActivityCancellationType.TRY_CANCEL,
    activity_id: str | None = None,
    summary: str | None = None,
) -> ActivityHandle[Any]:
    """Runs an activity on this worker, within the workflow task."""
    call = build(StartLocalActivityInput, _call_fields(locals()))
    handle: ActivityHandle[Any] = current().outbound.start_local_activity(call)
    return handle


def _awaiting(
    start: Callable[_Options, Awaitable[Any]],
) -> Callable[_Options, Coroutine[Any, Any, Any]]:
    @wraps(start, assigned=())
    async def execute(*args: _Options.args, **kwargs: _Options.kwargs) -> Any:
        """Starts an activity, and waits for its result."""
        return await start(*args, **kwargs)

    return execute


execute_activity = _awaiting(start_activity)
execute_local_activity = _awaiting(start_local_activity)

# In Temporal these differ only in their types.
start_activity_class = start_activity_method = start_activity
execute_activity_class = execute_activity_method = execute_activity
start_local_activity_class = start_local_activity_method = start_local_activity
execute_local_activity_class = execute_local_activity_method = execute_local_activity
