"""Child workflows, other workflows, and the run's own successor."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar, TypeVarTuple, Unpack, cast, overload

from tailrace.converter import wire_fields
from tailrace.definitions import signal_definition, workflow_definition
from tailrace.errors import ApplicationError, ChildWorkflowError, from_outcome
from tailrace.interceptors import OutboundInput
from tailrace.runtime.cursors import key_of
from tailrace.runtime.ending import ContinueAsNewError
from tailrace.runtime.futures import WorkflowFuture
from tailrace.runtime.payloads import arguments_of
from tailrace.runtime.run import current_run
from tailrace.wire import Command, Event
from tailrace.workflow.operation import Operation, call_of, outcome_of
from tailrace.workflow.options import ChildOptions, RunOptions, check_names, option_fields
from tailrace.workflow.streams import WorkflowStream, stream

Input = TypeVarTuple("Input")
Result = TypeVar("Result")

_STATUS_OF_EVENT = {
    "ChildWorkflowExecutionFailed": "failed",
    "ChildWorkflowExecutionCanceled": "canceled",
    "ChildWorkflowExecutionTerminated": "terminated",
    "ChildWorkflowExecutionTimedOut": "timed_out",
}


def _refusal(event: Event) -> ApplicationError:
    assert event["failure"] is not None
    return ApplicationError(event["failure"]["message"], type=event["cause"], non_retryable=True)


async def _deliver(command: Command) -> None:
    if "cause" in (event := await outcome_of(command)):
        raise _refusal(event)


async def send_signal(call: OutboundInput) -> None:
    await _deliver(
        {
            **cast(Command, wire_fields(**call.options)),
            **arguments_of(current_run(), "the signal", call),
            "type": "SignalExternalWorkflowExecution",
            "signal_name": call.name,
        }
    )


@dataclass(frozen=True, slots=True)
class ExternalWorkflowHandle:
    """The workflow `id`, or only its run `run_id`.

    A call raises `ApplicationError` if it cannot be delivered, with the reason as `type`.
    """

    id: str
    run_id: str | None = None

    @overload
    async def signal(self, signal: Callable[[Any, *Input], Any], /, *arguments: *Input) -> None: ...
    @overload
    async def signal(self, signal: str, /, *arguments: Any) -> None: ...
    async def signal(  # type: ignore[misc]
        self, signal: Any, /, *arguments: Any
    ) -> None:
        """Sends `signal`, a method or a name, with `arguments`, and waits for its delivery."""
        target = {"workflow_id": self.id, "run_id": self.run_id}
        call = call_of(signal_definition(signal), arguments, target)
        await current_run().outbound.signal_external_workflow(call)

    async def cancel(self) -> None:
        """Asks it to cancel, and waits only for the request's delivery."""
        kind = "RequestCancelExternalWorkflowExecution"
        await _deliver({"type": kind, "workflow_id": self.id, "run_id": self.run_id})


def get_external_workflow_handle(
    workflow_id: str, *, run_id: str | None = None
) -> ExternalWorkflowHandle:
    """A handle to signal or cancel the workflow `workflow_id`, or only its run `run_id`."""
    return ExternalWorkflowHandle(workflow_id, run_id)


class ChildWorkflowHandle(Operation[Result]):
    """It follows the child's whole chain, and raises `ChildWorkflowError` unless that completes."""

    def __init__(self, call: OutboundInput) -> None:
        options = dict(call.options)
        check_names(options, ChildOptions.__optional_keys__)
        super().__init__(call.result_type, options, "wait_cancellation_completed")
        run = self._run
        self.id: str = options.pop("id", None) or f"{run.run_id}_{run.next_id('child')}"
        self.workflow_type = call.name
        self.first_run_id: str | None = None
        self._start_waiter: WorkflowFuture[None] | None = None
        command: Command = {
            **option_fields(run, options),
            **arguments_of(run, "the child workflow", call),
            "type": "StartChildWorkflowExecution",
            "workflow_id": self.id,
            "workflow_type": call.name,
        }
        self._command = run.issue(command, on_outcome=self._on_outcome)

    @overload
    async def signal(self, signal: Callable[[Any, *Input], Any], /, *arguments: *Input) -> None: ...
    @overload
    async def signal(self, signal: str, /, *arguments: Any) -> None: ...
    async def signal(  # type: ignore[misc]
        self, signal: Any, /, *arguments: Any
    ) -> None:
        """Sends `signal`, a method or a name, with `arguments`, and waits for its delivery."""
        target = {"workflow_id": self.id, "first_run_id": self.first_run_id}
        call = call_of(signal_definition(signal), arguments, target)
        await self._run.outbound.signal_child_workflow(call)

    def stream(self, name: str = "output") -> WorkflowStream:
        """The child's stream `name`, for reading."""
        return stream(name, workflow_id=self.id)

    async def _wait_for_start(self) -> None:
        self._start_waiter = WorkflowFuture(self._run.loop)
        if self.first_run_id or self.done():
            self._announce_start()
        try:
            await self._start_waiter
        except asyncio.CancelledError:
            self.cancel()
            raise
        if self.first_run_id is None:
            await self

    def _announce_start(self) -> None:
        if self._start_waiter is not None and not self._start_waiter.done():
            self._run.loop.announce(self._start_waiter)

    def _request_cancel(self) -> None:
        # Until the child has started there is nothing to cancel, or somebody else's workflow.
        if self.first_run_id is not None:
            kind = "RequestCancelExternalWorkflowExecution"
            self._run.issue(
                {"type": kind, "workflow_id": self.id, "first_run_id": self.first_run_id}
            )

    def _on_outcome(self, event: Event) -> None:
        self._last_event = event
        self._announce_start()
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

    def _error(self, what: str, event: Event) -> ChildWorkflowError:
        return ChildWorkflowError(
            f'The child workflow "{self.id}" {what}.',
            workflow_type=self.workflow_type,
            workflow_id=self.id,
            run_id=event.get("run_id") or "",
        )


async def _start(workflow: object, arguments: tuple[Any, ...], options: Any) -> Any:
    call = call_of(workflow_definition(workflow), arguments, options)
    return await current_run().outbound.start_child_workflow(call)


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
    """Starts a child, and returns once it exists.

    Args:
        workflow: The child's run method, its class or its type's name.
        arguments: Given to the run method in this order.
        options: See `ChildOptions`.
    """
    child: ChildWorkflowHandle[Any] = await _start(workflow, arguments, options)
    await child._wait_for_start()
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
    """Runs a child to its end. Gives its result, or raises `ChildWorkflowError`.

    Args:
        workflow: The child's run method, its class or its type's name.
        arguments: Given to the run method in this order.
        options: See `ChildOptions`.
    """
    return await (await _start(workflow, arguments, options))


def continue_as_new(
    *arguments: Any,
    workflow: Callable[..., Any] | str | None = None,
    subscriptions: Sequence[WorkflowStream] | None = None,
    **options: Unpack[RunOptions],
) -> NoReturn:
    """Ends this run and starts the next, with an empty history. It works from any task.

    Args:
        arguments: Given to the next run's main method in this order.
        workflow: The next run's type, as a run method, a class or a name. The default is this one.
        subscriptions: The streams whose subscriptions go on, from the first record that was not
            taken. The default is all.
        options: See `RunOptions`.
    """
    run = current_run()
    definition = workflow_definition(workflow) if workflow else run.definition.run
    call = call_of(definition, arguments, {**options, "subscriptions": subscriptions})
    call.name = call.name if workflow else run.started["workflow_type"]
    run.outbound.continue_as_new(call)


def raise_continuation(call: OutboundInput) -> NoReturn:
    run, options = current_run(), dict(call.options)
    subscriptions = options.pop("subscriptions", None)
    check_names(options, RunOptions.__optional_keys__)
    run.check_writable()
    run.cursors.raise_any_refusal()
    cursors = run.cursors.carried()
    if subscriptions is not None:
        chosen = {key_of(each.address) for each in subscriptions}
        cursors = [cursor for cursor in cursors if key_of(cursor) in chosen]
    command: Command = {
        **option_fields(run, options),
        **arguments_of(run, "continue_as_new of", call),
        "type": "ContinueAsNewWorkflowExecution",
        "workflow_type": call.name,
        "cursors": cursors,
    }
    raise ContinueAsNewError(command, carries_all=subscriptions is None)
