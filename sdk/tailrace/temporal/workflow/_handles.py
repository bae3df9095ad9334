"""Handles to activities and children: tasks that await the SDK's own, and end as Temporal's do.

Cancelling one asks the work to stop, and the task goes on waiting. So its awaiter gets the result,
or an `ActivityError` or a `ChildWorkflowError` whose cause is a `CancelledError`.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Generic, TypeVar

from tailrace import errors
from tailrace.definitions import signal_definition
from tailrace.runtime.futures import WorkflowTask
from tailrace.runtime.run import current_run
from tailrace.temporal._failures import from_sdk
from tailrace.temporal._interceptors import SignalChildWorkflowInput
from tailrace.temporal._options import UNSET, arguments
from tailrace.temporal.exceptions import ApplicationError
from tailrace.temporal.workflow._state import current

Result = TypeVar("Result")
Workflow = TypeVar("Workflow")

Explain = Callable[[errors.FailureError | None], errors.FailureError]
"""Gives the error to raise for the SDK's, which is None if the work was cancelled."""


class _Handle(WorkflowTask[Result]):
    def __init__(self, work: asyncio.Future[Any], result_type: Any, explain: Explain) -> None:
        self._work = work
        loop = current_run().loop
        super().__init__(loop, self._outcome(result_type, explain))
        loop.adopt(self, None)
        # A task that is cancelled before its first step never runs its code.
        self.add_done_callback(lambda _: work.cancel())

    async def _outcome(self, result_type: Any, explain: Explain) -> Any:
        work, run, values = self._work, current_run(), current().values
        while not work.done():
            try:
                await asyncio.wait([work])
            except asyncio.CancelledError:
                if work.done() or run.is_disposed:
                    raise
                work.cancel()
                self.uncancel()
        error = None if work.cancelled() else work.exception()
        if work.cancelled() or isinstance(error, errors.FailureError):
            raise from_sdk(explain(error), values)  # type: ignore[arg-type]
        return values.read(work.result(), result_type)


class ActivityHandle(_Handle[Result]):
    """An activity that was started. Await it for the result, or `cancel` it."""


class ChildWorkflowHandle(_Handle[Result], Generic[Workflow, Result]):
    """A child that was started. Await it for the result, or `cancel` it."""

    _work: Any

    @property
    def id(self) -> str:
        """The child's workflow id."""
        return str(self._work.id)

    @property
    def first_execution_run_id(self) -> str | None:
        """The first run of the child's chain."""
        run_id: str | None = self._work.first_run_id
        return run_id

    async def signal(self, signal: Any, arg: Any = UNSET, *, args: Sequence[Any] = ()) -> None:
        """Sends a signal, and waits for its delivery."""
        name, given = signal_definition(signal).name, arguments(arg, args)
        call = SignalChildWorkflowInput(signal=name, args=given, child_workflow_id=self.id)
        await current().outbound.signal_child_workflow(call)


async def delivered(sending: Awaitable[None]) -> None:
    """Awaits a signal or a cancel for another workflow."""
    try:
        await sending
    except errors.ApplicationError as error:
        is_gone = error.type in ("not_found", "workflow_closed")
        kind = "ExternalWorkflowExecutionNotFound" if is_gone else error.type
        raise ApplicationError(error.message, type=kind) from None
