"""The future of work that a workflow has handed to the server."""

import asyncio
from abc import abstractmethod
from typing import Any, Literal, TypeVar

from tailrace.converter import from_payload, to_payload
from tailrace.errors import FailureError, PayloadError
from tailrace.runtime.commands import STREAM_REFUSAL, Command, Wire
from tailrace.runtime.loop import WorkflowFuture
from tailrace.runtime.run import current_run

T = TypeVar("T")

CancellationType = Literal["try_cancel", "wait_cancellation_completed", "abandon"]
"""On a cancel: ask the work to stop and go on; ask and wait for its end; or only go on."""


def input_payload(arguments: tuple[Any, ...]) -> Any:
    if len(arguments) > 1:
        raise TypeError("give one input at most: put several values in a dataclass")
    return to_payload(arguments[0]) if arguments else None


async def outcome_of(command: Wire) -> Wire:
    """Issues a command that cannot be cancelled, and gives the event that answers or refuses it."""
    run = current_run()
    answer: asyncio.Future[Wire] = run.loop.create_future()

    def on_outcome(event: Wire) -> None:
        if not answer.done():
            answer.set_result(event)

    def on_recorded(event: Wire) -> None:
        if event["type"] == STREAM_REFUSAL:
            on_outcome(event)

    run.issue(command, on_recorded, on_outcome)
    return await answer


class Operation(WorkflowFuture[T]):
    """Await it for the result. Cancelling it, or a task that awaits it, cancels the work."""

    _command: Command

    def __init__(self, result_type: Any, cancellation_type: CancellationType) -> None:
        self._run = current_run()
        self._result_type = result_type
        self._cancellation_type = cancellation_type
        self._is_cancel_requested = False
        super().__init__(self._run.loop)

    def cancel(self, msg: Any = None) -> bool:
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

    def _complete(self, event: Wire) -> None:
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
