"""The future of work that a workflow has handed to the server."""

import asyncio
from abc import abstractmethod
from typing import Any, TypeVar

from tailrace import wire
from tailrace.converter import from_payload
from tailrace.definitions import Definition
from tailrace.errors import FailureError, PayloadError
from tailrace.interceptors import OutboundInput
from tailrace.runtime.commands import STREAM_REFUSAL, Command
from tailrace.runtime.futures import WorkflowFuture
from tailrace.runtime.run import current_run
from tailrace.wire import Event
from tailrace.workflow.options import CancellationType, cancellation_type_of

T = TypeVar("T")


def call_of(
    definition: Definition, arguments: tuple[Any, ...], options: dict[str, Any]
) -> OutboundInput:
    result_type = options.pop("result_type", None) or definition.result_type
    return OutboundInput(definition.name, arguments, options, {}, definition.arg_types, result_type)


async def outcome_of(command: wire.Command) -> Event:
    """Issues a command that cannot be cancelled, and gives the event that answers or refuses it."""
    run = current_run()
    answer: asyncio.Future[Event] = run.loop.create_future()

    def on_outcome(event: Event) -> None:
        if not answer.done():
            answer.set_result(event)

    def on_recorded(event: Event) -> None:
        if event["type"] == STREAM_REFUSAL:
            on_outcome(event)

    run.issue(command, on_recorded, on_outcome)
    return await answer


class Operation(WorkflowFuture[T]):
    """Await it for the result. Cancelling it, or a task that awaits it, cancels the work."""

    _command: Command
    _last_event: Event | None = None

    def __init__(
        self, result_type: Any, options: dict[str, Any], default: CancellationType
    ) -> None:
        """Takes `cancellation_type` out of `options`."""
        self._run = run = current_run()
        self._result_type = result_type
        self._cancellation_type = default
        if "cancellation_type" in options:
            given = options.pop("cancellation_type")
            self._cancellation_type = cancellation_type_of(run, given, default)
        self._is_cancel_requested = False
        super().__init__(run.loop)

    @property
    def last_event(self) -> Event | None:
        """The latest event of the history that tells how the work is going."""
        self._run.ask_about_task()
        return self._last_event

    def cancel(self, msg: Any = None) -> bool:
        """Cancels the work as its `cancellation_type` says. `msg` goes into the error."""
        if self.done():
            return False
        self._run.check_writable()
        if self._run.is_disposed or self._run.commands.withdraw(self._command):
            return super().cancel(msg)
        if self._cancellation_type != "abandon" and not self._is_cancel_requested:
            self._is_cancel_requested = True
            self._request_cancel()
        return self._cancellation_type == "wait_cancellation_completed" or super().cancel(msg)

    @abstractmethod
    def _request_cancel(self) -> None: ...

    def _complete(self, event: Event) -> None:
        if not self.done():
            try:
                self.set_result(from_payload(event.get("result"), self._result_type))
            except PayloadError as error:
                self.set_exception(error)

    def _fail(self, status: str, error: FailureError, cause: FailureError) -> None:
        if status == "canceled" and self._is_cancel_requested:
            super().cancel()
        elif not self.done():
            error.__cause__ = cause
            self.set_exception(error)
