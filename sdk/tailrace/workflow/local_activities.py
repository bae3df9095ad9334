"""Calling local activities, which run on the workflow's own worker, within its task."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar, TypeVarTuple, Unpack, overload

from tailrace.converter import RetryPolicy, from_payload, to_payload_unchecked, wire_fields
from tailrace.definitions import activity_definition
from tailrace.errors import from_failure
from tailrace.interceptors import OutboundInput
from tailrace.runtime.futures import WorkflowFuture
from tailrace.runtime.payloads import arguments_of
from tailrace.runtime.run import Run, current_run
from tailrace.runtime.state import LocalActivity
from tailrace.wire import Arguments, MarkerDetails
from tailrace.workflow.activities import activity_error
from tailrace.workflow.operation import call_of
from tailrace.workflow.options import LocalActivityOptions, check_activity_options

Input = TypeVarTuple("Input")
Result = TypeVar("Result")


class _Outcome(WorkflowFuture[MarkerDetails]):
    def __init__(self, run: Run, activity_id: str) -> None:
        super().__init__(run.loop)
        self._run = run
        self._activity_id = activity_id

    def cancel(self, msg: Any = None) -> bool:
        if not self.done() and (request := self._run.local_activities.pop(self._activity_id, None)):
            self._run.changed_local_activities[request] = None
        return super().cancel(msg)


def run_local_activity(call: OutboundInput) -> Coroutine[Any, Any, Any]:
    """Checks the call at once, and runs it when it is awaited."""
    check_activity_options(call.options, LocalActivityOptions.__optional_keys__)
    run = current_run()
    activity_id = run.next_id("local_activity")
    return _attempts(run, activity_id, call, arguments_of(run, "the local activity", call))


async def _attempts(run: Run, activity_id: str, call: OutboundInput, arguments: Arguments) -> Any:
    """The worker retries within a task. It hands longer waits back, to be timers."""
    limits = wire_fields(**call.options)
    whole_seconds = remaining_seconds = limits.get("schedule_to_close_timeout") or None
    scheduled_time = run.time_of(run.task_started)
    outcome: MarkerDetails = {"attempt": 0, "streams": []}
    while True:
        request = run.local_activities[activity_id] = LocalActivity(
            id=activity_id,
            activity_type=call.name,
            arguments=arguments,
            attempt=outcome["attempt"] + 1,
            attempt_seconds=limits.get("start_to_close_timeout") or None,
            whole_seconds=whole_seconds,
            scheduled_time=scheduled_time,
            remaining_seconds=remaining_seconds,
            retry_policy=call.options.get("retry_policy") or RetryPolicy(),
            streams=outcome["streams"],
            outcome=_Outcome(run, activity_id),
        )
        run.changed_local_activities[request] = None
        outcome = await request.outcome
        if "retry_in_seconds" not in outcome:
            break
        counted_from = run.loop.time() + outcome.get("late_seconds", 0)
        await asyncio.sleep(outcome["retry_in_seconds"])
        if remaining_seconds is not None and outcome["attempt"]:
            remaining_seconds -= run.loop.time() - counted_from
    if "failure" in outcome:
        raise activity_error(call.name, activity_id, "failed") from from_failure(outcome["failure"])
    # A copy, because the marker that holds the result has not been sent yet.
    return from_payload(to_payload_unchecked(outcome["result"]), call.result_type)


def _start(activity: object, arguments: tuple[Any, ...], options: Any) -> Any:
    call = call_of(activity_definition(activity), arguments, options)
    return current_run().outbound.start_local_activity(call)


@overload
def start_local_activity(
    activity: Callable[[*Input], Awaitable[Result]],
    /,
    *arguments: *Input,
    **options: Unpack[LocalActivityOptions],
) -> asyncio.Task[Result]: ...
@overload
def start_local_activity(
    activity: Callable[[*Input], Result],
    /,
    *arguments: *Input,
    **options: Unpack[LocalActivityOptions],
) -> asyncio.Task[Result]: ...
@overload
def start_local_activity(
    activity: str, /, *arguments: Any, **options: Unpack[LocalActivityOptions]
) -> asyncio.Task[Any]: ...
def start_local_activity(  # type: ignore[misc]
    activity: Any, /, *arguments: Any, **options: Any
) -> asyncio.Task[Any]:
    """Starts a local activity. Await the task for its result, or cancel it.

    Args:
        activity: The decorated function or class, or its name.
        arguments: Given to the activity in this order.
        options: See `LocalActivityOptions`. A timeout is required.
    """
    task: asyncio.Task[Any] = asyncio.ensure_future(_start(activity, arguments, options))
    return task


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

    Args:
        activity: The decorated function or class, or its name.
        arguments: Given to the activity in this order.
        options: See `LocalActivityOptions`. A timeout is required.
    """
    return await _start(activity, arguments, options)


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
    """`execute_local_activity`, typed for a `method` that is named through its class.

    `arguments` leave out `self`, and `options` are the same.
    """
    return await execute_local_activity(method, *arguments, **options)
