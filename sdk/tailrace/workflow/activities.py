"""Calling activities from a workflow."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, TypeVarTuple, Unpack, overload

from tailrace.definitions import activity_definition
from tailrace.errors import ActivityError, from_outcome
from tailrace.interceptors import OutboundInput
from tailrace.runtime.payloads import arguments_of
from tailrace.runtime.run import current_run
from tailrace.wire import Command, Event
from tailrace.workflow.operation import Operation, call_of
from tailrace.workflow.options import ActivityOptions, check_activity_options, option_fields

Input = TypeVarTuple("Input")
Result = TypeVar("Result")

_STATUS_OF_EVENT = {
    "ActivityTaskFailed": "failed",
    "ActivityTaskTimedOut": "timed_out",
    "ActivityTaskCanceled": "canceled",
}


def activity_error(activity_type: str, activity_id: str, status: str) -> ActivityError:
    message = f"The activity {activity_type} {status.replace('_', ' ')}."
    return ActivityError(message, activity_type=activity_type, activity_id=activity_id)


class ActivityHandle(Operation[Result]):
    """An activity that `start_activity` scheduled. Await it for the result, or `cancel` it."""

    def __init__(self, call: OutboundInput) -> None:
        options = dict(call.options)
        check_activity_options(options, ActivityOptions.__optional_keys__)
        super().__init__(call.result_type, options, "try_cancel")
        run = self._run
        self.activity_type = call.name
        self.activity_id: str = options.pop("activity_id", None) or run.next_id("activity")
        command: Command = {
            **option_fields(run, options),
            **arguments_of(run, "the activity", call),
            "type": "ScheduleActivityTask",
            "activity_id": self.activity_id,
            "activity_type": call.name,
        }
        self._command = run.issue(command, on_outcome=self._on_outcome)

    def _request_cancel(self) -> None:
        self._run.issue({"type": "RequestCancelActivityTask", "activity_id": self.activity_id})

    def _on_outcome(self, event: Event) -> None:
        self._last_event = event
        if status := _STATUS_OF_EVENT.get(event["type"]):
            cause = from_outcome(status, event.get("failure"))
            if status == "timed_out":
                known = cause.details if isinstance(cause.details, dict) else {}
                cause.details = known | {"timeout_type": event["timeout_type"]}
            elif status == "canceled":
                cause.details = event.get("details")
            self._fail(status, activity_error(self.activity_type, self.activity_id, status), cause)
        else:
            self._complete(event)


def _start(activity: object, arguments: tuple[Any, ...], options: Any) -> ActivityHandle[Any]:
    call = call_of(activity_definition(activity), arguments, options)
    handle: ActivityHandle[Any] = current_run().outbound.start_activity(call)
    return handle


@overload
def start_activity(
    activity: Callable[[*Input], Awaitable[Result]],
    /,
    *arguments: *Input,
    **options: Unpack[ActivityOptions],
) -> ActivityHandle[Result]: ...
@overload
def start_activity(
    activity: Callable[[*Input], Result], /, *arguments: *Input, **options: Unpack[ActivityOptions]
) -> ActivityHandle[Result]: ...
@overload
def start_activity(
    activity: str, /, *arguments: Any, **options: Unpack[ActivityOptions]
) -> ActivityHandle[Any]: ...
def start_activity(  # type: ignore[misc]
    activity: Any, /, *arguments: Any, **options: Any
) -> ActivityHandle[Any]:
    """Schedules an activity. Its handle gives the result, or raises `ActivityError`.

    Args:
        activity: The decorated function or class, or its name.
        arguments: Given to the activity in this order.
        options: See `ActivityOptions`. A timeout is required.
    """
    return _start(activity, arguments, options)


@overload
async def execute_activity(
    activity: Callable[[*Input], Awaitable[Result]],
    /,
    *arguments: *Input,
    **options: Unpack[ActivityOptions],
) -> Result: ...
@overload
async def execute_activity(
    activity: Callable[[*Input], Result], /, *arguments: *Input, **options: Unpack[ActivityOptions]
) -> Result: ...
@overload
async def execute_activity(
    activity: str, /, *arguments: Any, **options: Unpack[ActivityOptions]
) -> Any: ...
async def execute_activity(  # type: ignore[misc]
    activity: Any, /, *arguments: Any, **options: Any
) -> Any:
    """Runs an activity, with retries. Gives its result, or raises `ActivityError`.

    Args:
        activity: The decorated function or class, or its name.
        arguments: Given to the activity in this order.
        options: See `ActivityOptions`. A timeout is required.
    """
    return await _start(activity, arguments, options)


@overload
async def execute_activity_method(
    method: Callable[[Any, *Input], Awaitable[Result]],
    /,
    *arguments: *Input,
    **options: Unpack[ActivityOptions],
) -> Result: ...
@overload
async def execute_activity_method(
    method: Callable[[Any, *Input], Result],
    /,
    *arguments: *Input,
    **options: Unpack[ActivityOptions],
) -> Result: ...
async def execute_activity_method(  # type: ignore[misc]
    method: Any, /, *arguments: Any, **options: Any
) -> Any:
    """`execute_activity`, typed for a `method` that is named through its class.

    `arguments` leave out `self`, and `options` are the same.
    """
    return await _start(method, arguments, options)
