"""Decides what the returns and exceptions of a workflow's code mean for its run."""

import asyncio
from typing import Any

from tailrace import wire
from tailrace.errors import (
    ApplicationError,
    FailureError,
    PayloadTooLargeError,
    is_cancellation,
    leaves_of,
    to_failure,
)
from tailrace.runtime.state import RunState


class ContinueAsNewError(BaseException):
    """Unwinds the code that called `workflow.continue_as_new`. Do not catch it.

    Args:
        command: What the run's last task will ask for.
        carries_all: Whether every subscription goes on in the successor.
    """

    def __init__(self, command: wire.Command, carries_all: bool) -> None:
        super().__init__("continue as new")
        self.command = command
        self.carries_all = carries_all


def final_payload_error(error: BaseException) -> ApplicationError:
    """No retry can fix it, and the run's caller is waiting to hear of it."""
    final = ApplicationError(str(error), type="PayloadError", non_retryable=True)
    return final.with_traceback(error.__traceback__)


def _continuation_in(error: BaseException) -> ContinueAsNewError | None:
    return next((it for it in leaves_of(error) if isinstance(it, ContinueAsNewError)), None)


class Ending:
    """The first ending stands."""

    def __init__(self, run: RunState, failure_types: tuple[type[BaseException], ...]) -> None:
        self.is_cancel_requested = False
        self.cancel_reason: str | None = None
        self._run = run
        self._failure_types = failure_types
        self._ending: wire.Command | ContinueAsNewError | None = None
        self._continuations: list[tuple[ContinueAsNewError, Any]] = []
        """Those that ended a task or a callback, each with its task if code may await that."""

    @property
    def has_come(self) -> bool:
        return self._ending is not None

    def command(self) -> wire.Command | None:
        ending, cursors = self._ending, self._run.cursors
        if not isinstance(ending, ContinueAsNewError):
            return ending
        # Where it can, this leaves the cursors to the server, which also knows of newer ones.
        if (
            ending.carries_all
            and not any(cursor.untaken for cursor in cursors.by_key.values())
            and ending.command["cursors"] == cursors.carried()
        ):
            return {**ending.command, "cursors": None}
        return ending.command

    def end(self, ending: wire.Command | ContinueAsNewError) -> None:
        self._ending = self._ending or ending

    def end_with(self, error: BaseException) -> None:
        """The main method or a handler raised `error`."""
        run = self._run
        if run.is_disposed:
            return
        is_group = isinstance(error, BaseExceptionGroup)
        if continuation := _continuation_in(error):
            others = [it for it in leaves_of(error) if not isinstance(it, ContinueAsNewError)]
            if not (errors := [it for it in others if not is_cancellation(it)]):
                self.end(continuation)
                return
            error = BaseExceptionGroup("errors beside a continue-as-new", errors)
        if (
            self.is_cancel_requested
            and is_cancellation(error)
            and (not is_group or run.applies("cancel_in_group"))
        ):
            self.end({"type": "CancelWorkflowExecution"})
        elif self.is_failure(error):
            self.end({"type": "FailWorkflowExecution", "failure": to_failure(error)})
        else:
            run.fail_task(error)

    def is_failure(self, error: BaseException) -> bool:
        """Any other error is taken for a bug, which fails only the task and can be fixed."""
        kinds = (FailureError, TimeoutError, asyncio.CancelledError, PayloadTooLargeError)
        if _continuation_in(error):
            return False
        return all(isinstance(it, kinds + self._failure_types) for it in leaves_of(error))

    def note_continuation(self, error: BaseException, task: asyncio.Task[Any] | None) -> bool:
        """Returns whether `error`, which ended `task` or a callback, is a continue-as-new."""
        if continuation := _continuation_in(error):
            is_value = task is not None and self._run.loop.is_gathered_as_value(task)
            self._continuations.append((continuation, None if is_value else task))
        return continuation is not None

    def continue_if_asked(self, *, is_returning: bool) -> None:
        """Code that took a continue-as-new from its task may clean up first, but not return."""
        for continuation, task in self._continuations:
            is_untaken = task is None or task._log_traceback
            if self.has_come or not (is_untaken or is_returning):
                continue
            if self._run.applies("continue_from_any_task"):
                self.end(continuation)
