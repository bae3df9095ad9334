"""Child workflows, other workflows, and the run's own successor."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import (
    Any,
    Literal,
    NoReturn,
    TypedDict,
    TypeVar,
    TypeVarTuple,
    Unpack,
    overload,
)

from tailrace.converter import Duration, RetryPolicy, to_payload, wire_fields
from tailrace.definitions import signal_name, workflow_definition
from tailrace.errors import ApplicationError, ChildWorkflowError, from_outcome
from tailrace.runtime.commands import Wire
from tailrace.runtime.cursors import key_of
from tailrace.runtime.handlers import ContinueAsNewError
from tailrace.runtime.run import current_run
from tailrace.workflow.operation import CancellationType, Operation, input_payload, outcome_of
from tailrace.workflow.streams import WorkflowStream, stream

Input = TypeVarTuple("Input")
Result = TypeVar("Result")

_STATUS_OF_EVENT = {
    "ChildWorkflowExecutionFailed": "failed",
    "ChildWorkflowExecutionCanceled": "canceled",
    "ChildWorkflowExecutionTerminated": "terminated",
    "ChildWorkflowExecutionTimedOut": "timed_out",
}


class RunOptions(TypedDict, total=False):
    task_queue: str | None
    run_timeout: Duration | None
    task_timeout: Duration | None
    retry_policy: RetryPolicy | None
    start_delay: Duration | None
    memo: Mapping[str, Any] | None
    search_attributes: Mapping[str, Any] | None


class ChildOptions(RunOptions, total=False):
    id: str | None
    """The default is made from the parent's run id."""
    execution_timeout: Duration | None
    cron_schedule: str | None
    id_reuse_policy: Literal["allow_duplicate", "allow_duplicate_failed_only", "reject_duplicate"]
    parent_close_policy: Literal["terminate", "request_cancel", "abandon"]
    cancellation_type: CancellationType
    """The default is `wait_cancellation_completed`."""
    result_type: Any
    """For a workflow that is started by name."""


def _refusal(event: Wire) -> ApplicationError:
    return ApplicationError(event["failure"]["message"], type=event["cause"], non_retryable=True)


@dataclass(frozen=True, slots=True)
class ExternalWorkflowHandle:
    """A call raises `ApplicationError` if it cannot be delivered, with the reason as `type`."""

    id: str
    run_id: str | None = None

    @overload
    async def signal(self, signal: Callable[[Any, *Input], Any], /, *arguments: *Input) -> None: ...
    @overload
    async def signal(self, signal: str, /, *arguments: Any) -> None: ...
    async def signal(  # type: ignore[misc]
        self, signal: Any, /, *arguments: Any
    ) -> None:
        fields = {"signal_name": signal_name(signal), "input": input_payload(arguments)}
        await self._send("SignalExternalWorkflowExecution", fields)

    async def cancel(self) -> None:
        await self._send("RequestCancelExternalWorkflowExecution", {})

    async def _send(self, command_type: str, fields: Wire) -> None:
        wire = {"type": command_type, "workflow_id": self.id, "run_id": self.run_id, **fields}
        if "cause" in (event := await outcome_of(wire)):
            raise _refusal(event)


def get_external_workflow_handle(
    workflow_id: str, *, run_id: str | None = None
) -> ExternalWorkflowHandle:
    return ExternalWorkflowHandle(workflow_id, run_id)


class ChildWorkflowHandle(Operation[Result]):
    """It follows the child's whole chain, and raises `ChildWorkflowError` unless that completes."""

    def __init__(self, workflow: object, arguments: tuple[Any, ...], options: Wire) -> None:
        definition = workflow_definition(workflow)
        super().__init__(
            options.pop("result_type", None) or definition.result_type,
            options.pop("cancellation_type", "wait_cancellation_completed"),
        )
        run = self._run
        self.id: str = options.pop("id", None) or f"{run.run_id}_{run.next_id('child')}"
        self.workflow_type = definition.name
        self.first_run_id: str | None = None
        wire = {
            "type": "StartChildWorkflowExecution",
            "workflow_id": self.id,
            "workflow_type": definition.name,
            "input": input_payload(arguments),
            **to_payload(wire_fields(**options)),
        }
        self._command = run.issue(wire, on_outcome=self._on_outcome)

    @overload
    async def signal(self, signal: Callable[[Any, *Input], Any], /, *arguments: *Input) -> None: ...
    @overload
    async def signal(self, signal: str, /, *arguments: Any) -> None: ...
    async def signal(  # type: ignore[misc]
        self, signal: Any, /, *arguments: Any
    ) -> None:
        await ExternalWorkflowHandle(self.id).signal(signal, *arguments)

    def stream(self, name: str = "output") -> WorkflowStream:
        return stream(name, workflow_id=self.id)

    def _request_cancel(self) -> None:
        # Until the child has started there is nothing to cancel, or somebody else's workflow.
        if self.first_run_id is not None:
            self._run.issue(
                {"type": "RequestCancelExternalWorkflowExecution", "workflow_id": self.id}
            )

    def _on_outcome(self, event: Wire) -> None:
        kind = event["type"]
        if kind == "ChildWorkflowExecutionStarted":
            self.first_run_id = event["run_id"]
            if self._is_cancel_requested:
                self._request_cancel()
        elif kind == "StartChildWorkflowExecutionFailed":
            self._fail("failed", self._error("could not start", event), _refusal(event))
        elif status := _STATUS_OF_EVENT.get(kind):
            error = self._error(f"ended as {status.replace('_', ' ')}", event)
            self._fail(status, error, from_outcome(status, event.get("failure")))
        else:
            self._complete(event)

    def _error(self, what: str, event: Wire) -> ChildWorkflowError:
        return ChildWorkflowError(
            f'The child workflow "{self.id}" {what}.',
            workflow_type=self.workflow_type,
            workflow_id=self.id,
            run_id=event.get("run_id") or "",
        )


@overload
async def start_child_workflow(
    workflow: Callable[[Any, *Input], Awaitable[Result]],
    /,
    *arguments: *Input,
    **options: Unpack[ChildOptions],
) -> ChildWorkflowHandle[Result]: ...
@overload
async def start_child_workflow(
    workflow: str, /, *arguments: Any, **options: Unpack[ChildOptions]
) -> ChildWorkflowHandle[Any]: ...
async def start_child_workflow(  # type: ignore[misc]
    workflow: Any, /, *arguments: Any, **options: Any
) -> ChildWorkflowHandle[Any]:
    """Returns once the child exists."""
    child = ChildWorkflowHandle[Any](workflow, arguments, options)
    try:
        await current_run().loop.condition(lambda: child.first_run_id or child.done())
    except asyncio.CancelledError:
        child.cancel()
        raise
    if child.first_run_id is None:
        await child
    return child


@overload
async def execute_child_workflow(
    workflow: Callable[[Any, *Input], Awaitable[Result]],
    /,
    *arguments: *Input,
    **options: Unpack[ChildOptions],
) -> Result: ...
@overload
async def execute_child_workflow(
    workflow: str, /, *arguments: Any, **options: Unpack[ChildOptions]
) -> Any: ...
async def execute_child_workflow(  # type: ignore[misc]
    workflow: Any, /, *arguments: Any, **options: Any
) -> Any:
    """Runs a child to its end. Gives its result, or raises `ChildWorkflowError`."""
    return await ChildWorkflowHandle[Any](workflow, arguments, options)


def continue_as_new(
    *arguments: Any,
    workflow: Callable[..., Any] | str | None = None,
    subscriptions: Sequence[WorkflowStream] | None = None,
    **options: Unpack[RunOptions],
) -> NoReturn:
    """Ends this run and starts the next, with a new input and an empty history.

    Subscriptions (all, unless some are named) go on from the first record that was not taken.
    """
    run = current_run()
    run.check_writable()
    run.cursors.raise_any_refusal()
    cursors = run.cursors.carried()
    if subscriptions is not None:
        chosen = {key_of(each.address) for each in subscriptions}
        cursors = [cursor for cursor in cursors if key_of(cursor) in chosen]
    command = {
        "type": "ContinueAsNewWorkflowExecution",
        "workflow_type": workflow and workflow_definition(workflow).name,
        "input": input_payload(arguments),
        "cursors": cursors,
        **to_payload(wire_fields(**options)),
    }
    raise ContinueAsNewError(command, carries_all=subscriptions is None)
