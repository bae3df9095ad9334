"""Calling activities from a workflow."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypedDict, TypeVar, TypeVarTuple, Unpack, overload

from tailrace.converter import (
    Duration,
    RetryPolicy,
    from_payload,
    to_payload,
    to_seconds,
    wire_fields,
)
from tailrace.definitions import activity_definition
from tailrace.errors import ActivityError, from_failure, from_outcome
from tailrace.runtime.commands import Wire
from tailrace.runtime.loop import WorkflowFuture
from tailrace.runtime.run import LocalActivity, Run, current_run
from tailrace.workflow.operation import CancellationType, Operation, input_payload

Input = TypeVarTuple("Input")
Result = TypeVar("Result")

_STATUS_OF_EVENT = {
    "ActivityTaskFailed": "failed",
    "ActivityTaskTimedOut": "timed_out",
    "ActivityTaskCanceled": "canceled",
}


class LocalActivityOptions(TypedDict, total=False):
    """One of the two timeouts is required."""

    start_to_close_timeout: Duration | None
    schedule_to_close_timeout: Duration | None
    retry_policy: RetryPolicy | None
    result_type: Any
    """For an activity that is called by name."""


class ActivityOptions(LocalActivityOptions, total=False):
    activity_id: str | None
    task_queue: str | None
    schedule_to_start_timeout: Duration | None
    heartbeat_timeout: Duration | None
    cancellation_type: CancellationType
    """The default is `try_cancel`."""


def _check(options: Wire, allowed: frozenset[str]) -> None:
    if unknown := options.keys() - allowed:
        raise TypeError(f"unknown option {min(unknown)}: choose from {', '.join(sorted(allowed))}")
    if not (options.get("start_to_close_timeout") or options.get("schedule_to_close_timeout")):
        raise TypeError("an activity needs start_to_close_timeout or schedule_to_close_timeout")


def _error(activity_type: str, activity_id: str, status: str) -> ActivityError:
    message = f"The activity {activity_type} {status.replace('_', ' ')}."
    return ActivityError(message, activity_type=activity_type, activity_id=activity_id)


class ActivityHandle(Operation[Result]):
    def __init__(self, activity: object, arguments: tuple[Any, ...], options: Wire) -> None:
        _check(options, ActivityOptions.__optional_keys__)
        definition = activity_definition(activity)
        super().__init__(
            options.pop("result_type", None) or definition.result_type,
            options.pop("cancellation_type", "try_cancel"),
        )
        self.activity_type = definition.name
        self.activity_id: str = options.pop("activity_id", None) or self._run.next_id("activity")
        wire = {
            "type": "ScheduleActivityTask",
            "activity_id": self.activity_id,
            "activity_type": self.activity_type,
            "input": input_payload(arguments),
            **wire_fields(**options),
        }
        self._command = self._run.issue(wire, on_outcome=self._on_outcome)

    def _request_cancel(self) -> None:
        self._run.issue({"type": "RequestCancelActivityTask", "activity_id": self.activity_id})

    def _on_outcome(self, event: Wire) -> None:
        if status := _STATUS_OF_EVENT.get(event["type"]):
            cause = from_outcome(status, event.get("failure"))
            if status == "timed_out":
                cause.details = {"timeout_type": event["timeout_type"]}
            elif status == "canceled":
                cause.details = event.get("details")
            self._fail(status, _error(self.activity_type, self.activity_id, status), cause)
        else:
            self._complete(event)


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
    """Schedules an activity. Its handle gives the result, or raises `ActivityError`."""
    return ActivityHandle(activity, arguments, options)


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
    """Runs an activity, with retries. Gives its result, or raises `ActivityError`."""
    return await ActivityHandle(activity, arguments, options)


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
    """`execute_activity`, typed for a method that is named through its class."""
    return await ActivityHandle(method, arguments, options)


class _LocalOutcome(WorkflowFuture[Wire]):
    def __init__(self, run: Run, activity_id: str) -> None:
        super().__init__(run.loop)
        self._run = run
        self._activity_id = activity_id

    def cancel(self, msg: Any = None) -> bool:
        if not self.done():
            self._run.local_activities.pop(self._activity_id, None)
        return super().cancel(msg)


@overload
async def execute_local_activity(
    activity: Callable[[*Input], Awaitable[Result]],
    /,
    *arguments: *Input,
    **options: Unpack[LocalActivityOptions],
) -> Result: ...
@overload
async def execute_local_activity(
    activity: Callable[[*Input], Result],
    /,
    *arguments: *Input,
    **options: Unpack[LocalActivityOptions],
) -> Result: ...
@overload
async def execute_local_activity(
    activity: str, /, *arguments: Any, **options: Unpack[LocalActivityOptions]
) -> Any: ...
async def execute_local_activity(  # type: ignore[misc]
    activity: Any, /, *arguments: Any, **options: Any
) -> Any:
    """Runs an activity on this worker, within the workflow task, and records only its outcome.

    The task's commands and the run's signals wait meanwhile. If the task fails, it runs again.
    """
    _check(options, LocalActivityOptions.__optional_keys__)
    run, definition = current_run(), activity_definition(activity)
    activity_id, payload = run.next_id("local_activity"), input_payload(arguments)
    attempt_limit = options.get("start_to_close_timeout")
    whole_limit = options.get("schedule_to_close_timeout")
    remaining_seconds = to_seconds(whole_limit) if whole_limit else None
    outcome: Wire = {"attempt": 0, "streams": []}
    while True:
        request = run.local_activities[activity_id] = LocalActivity(
            id=activity_id,
            activity_type=definition.name,
            input=payload,
            attempt=outcome["attempt"] + 1,
            attempt_seconds=attempt_limit and to_seconds(attempt_limit),
            remaining_seconds=remaining_seconds,
            retry_policy=options.get("retry_policy") or RetryPolicy(),
            streams=outcome["streams"],
            outcome=_LocalOutcome(run, activity_id),
        )
        outcome = await request.outcome
        if "retry_in_seconds" not in outcome:
            break
        counted_from = run.loop.time() + outcome.get("late_seconds", 0)
        await asyncio.sleep(outcome["retry_in_seconds"])
        if remaining_seconds is not None and outcome["attempt"]:
            remaining_seconds -= run.loop.time() - counted_from
    if "failure" in outcome:
        raise _error(definition.name, activity_id, "failed") from from_failure(outcome["failure"])
    # A copy, because the marker that holds the result has not been sent yet.
    result = to_payload(outcome["result"])
    return from_payload(result, options.get("result_type") or definition.result_type)


@overload
async def execute_local_activity_method(
    method: Callable[[Any, *Input], Awaitable[Result]],
    /,
    *arguments: *Input,
    **options: Unpack[LocalActivityOptions],
) -> Result: ...
@overload
async def execute_local_activity_method(
    method: Callable[[Any, *Input], Result],
    /,
    *arguments: *Input,
    **options: Unpack[LocalActivityOptions],
) -> Result: ...
async def execute_local_activity_method(  # type: ignore[misc]
    method: Any, /, *arguments: Any, **options: Any
) -> Any:
    """`execute_local_activity`, typed for a method that is named through its class."""
    return await execute_local_activity(method, *arguments, **options)
