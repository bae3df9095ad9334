"""Calls a workflow's methods, and decides what their returns and exceptions mean for the run."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from tailrace.converter import from_payload, to_payload
from tailrace.definitions import Definition, WorkflowDefinition
from tailrace.errors import ApplicationError, CancelledError, FailureError, PayloadError, to_failure
from tailrace.runtime.commands import Wire

if TYPE_CHECKING:
    from tailrace.runtime.run import Run

_log = logging.getLogger("tailrace.worker")


class ContinueAsNewError(BaseException):
    """Unwinds the code that called `workflow.continue_as_new`. Do not catch it."""

    def __init__(self, command: Wire, carries_all: bool) -> None:
        super().__init__("continue as new")
        self.command = command
        self.carries_all = carries_all


def arguments_for(definition: Definition, payload: Any) -> tuple[Any, ...]:
    if not definition.takes_input:
        return ()
    if payload is None and definition.has_default:
        return ()
    return (from_payload(payload, definition.input_type),)


class Handlers:
    def __init__(self, run: "Run", definition: WorkflowDefinition) -> None:
        self.running: dict[int, str] = {}
        """The names of the signals and updates that are being handled, by event id."""
        self._run = run
        self._definition = definition
        self._input: tuple[Any, ...] = ()
        self._instance: Any = None
        self._main: asyncio.Task[None] | None = None
        self._ending: Wire | ContinueAsNewError | None = None
        self._is_cancel_requested = False

    @property
    def has_ended(self) -> bool:
        return self._ending is not None

    def start(self, events: list[Wire]) -> None:
        """Starts the handlers of a task's messages and then, the first time, the main method."""
        if self._main is None and not self._construct():
            return
        for event in events:
            if event["type"] == "WorkflowExecutionSignaled":
                self._start_handler(self._handle_signal, event)
            elif event["type"] == "WorkflowExecutionUpdateRequested":
                self._start_handler(self._handle_update, event)
        self._main = self._main or self._run.loop.create_task(self._run_main())

    def cancel(self, reason: str | None) -> None:
        self._is_cancel_requested = True
        if self._main is not None:
            # Queued, so that code that has not begun yet gets as far as its first wait.
            self._run.loop.call_soon(self._main.cancel, reason)

    def query(self, name: str, payload: Any) -> Any:
        handler = self._handler(self._definition.queries, "query", name)
        if self._instance is None:
            raise ApplicationError("The workflow's code has not started.")
        arguments = arguments_for(handler, payload)
        result = self._run.read_only("a query", handler.function, self._instance, *arguments)
        return to_payload(result)

    def closing_command(self) -> Wire | None:
        ending, cursors = self._ending, self._run.cursors
        if not isinstance(ending, ContinueAsNewError):
            return ending
        # Where it can, this leaves the cursors to the server, which also knows of newer ones.
        if (
            ending.carries_all
            and not any(cursor.untaken for cursor in cursors.by_key.values())
            and ending.command["cursors"] == cursors.carried()
        ):
            return ending.command | {"cursors": None}
        return ending.command

    def warn_of_unfinished(self) -> None:
        if self.running and not self._run.is_replaying:
            _log.warning(
                "%s: the run ends while it is still handling %s. To let handlers finish, "
                "await workflow.wait_condition(workflow.all_handlers_finished).",
                self._run.workflow_id,
                ", ".join(sorted(set(self.running.values()))),
            )

    def _construct(self) -> bool:
        try:
            self._input = self._checked_input()
            arguments = self._input if self._definition.init_takes_input else ()
            self._instance = self._definition.cls(*arguments)
        except Exception as error:
            self._end_with(error)
        return self._instance is not None

    def _checked_input(self) -> tuple[Any, ...]:
        try:
            return arguments_for(self._definition.run, self._run.started.get("input"))
        except PayloadError as error:
            # No retry can mend a caller's mistake, and the caller is waiting to hear of it.
            raise ApplicationError(str(error), type="PayloadError", non_retryable=True) from None

    async def _run_main(self) -> None:
        try:
            result = await self._call(self._definition.run, self._input)
            self._run.cursors.raise_any_refusal()
            self._end({"type": "CompleteWorkflowExecution", "result": to_payload(result)})
        except BaseException as error:
            self._end_with(error)

    async def _call(self, handler: Definition, arguments: tuple[Any, ...]) -> Any:
        assert handler.function is not None
        result = handler.function(self._instance, *arguments)
        return await result if inspect.iscoroutine(result) else result

    def _start_handler(self, handle: Callable[[Wire], Awaitable[None]], event: Wire) -> None:
        async def to_the_end() -> None:
            try:
                await handle(event)
            except BaseException as error:
                self._end_with(error)
            del self.running[event["event_id"]]

        self.running[event["event_id"]] = event.get("signal_name") or event["update_name"]
        self._run.loop.create_task(to_the_end())

    def _handler(self, handlers: dict[str, Definition], kind: str, name: str) -> Definition:
        if name not in handlers:
            known = ", ".join(sorted(handlers)) or "none"
            message = f'{self._definition.run.name} has no {kind} "{name}". It has: {known}.'
            raise ApplicationError(message, type="UnknownHandler", non_retryable=True)
        return handlers[name]

    async def _handle_signal(self, event: Wire) -> None:
        try:
            handler = self._handler(self._definition.signals, "signal", event["signal_name"])
            arguments = arguments_for(handler, event.get("input"))
        except (ApplicationError, PayloadError) as error:
            # Failing would let any sender stop the run for good. The signal stays in the history.
            if not self._run.is_replaying:
                _log.warning("%s: a signal is skipped: %s", self._run.workflow_id, error)
            return
        await self._call(handler, arguments)

    async def _handle_update(self, event: Wire) -> None:
        answer = {"type": "CompleteUpdate", "update_id": event["update_id"]}
        try:
            handler, arguments = self._admit_update(event)
        except Exception as error:
            self._run.issue(answer | {"type": "RejectUpdate", "failure": to_failure(error)})
            return
        try:
            answer["result"] = to_payload(await self._call(handler, arguments))
        except (Exception, asyncio.CancelledError) as error:
            if not self._is_failure(error):
                raise
            answer["failure"] = to_failure(error)
        self._run.issue(answer)

    def _admit_update(self, event: Wire) -> tuple[Definition, tuple[Any, ...]]:
        """On replay the history decides, so a validator can change without a patch."""
        if any(
            each["type"] == "WorkflowExecutionUpdateRejected"
            and each["update_id"] == event["update_id"]
            for each in self._run.recorded or ()
        ):
            raise ApplicationError("The history has this update as rejected.")
        handler = self._handler(self._definition.updates, "update", event["update_name"])
        arguments = arguments_for(handler, event.get("input"))
        if handler.validator and not self._run.is_replaying:
            self._run.read_only("a validator", handler.validator, self._instance, *arguments)
        return handler, arguments

    def _end_with(self, error: BaseException) -> None:
        if self._run.is_disposed:
            return
        if isinstance(error, ContinueAsNewError):
            self._end(error)
        elif self._is_cancel_requested and _is_cancellation(error):
            self._end({"type": "CancelWorkflowExecution"})
        elif self._is_failure(error):
            self._end({"type": "FailWorkflowExecution", "failure": to_failure(error)})
        else:
            self._run.fail_task(error)

    def _is_failure(self, error: BaseException) -> bool:
        """Any other error is taken for a bug, which fails only the task and can be fixed."""
        if isinstance(error, BaseExceptionGroup):
            return all(map(self._is_failure, error.exceptions))
        chosen = self._definition.failure_exception_types
        return isinstance(error, (FailureError, TimeoutError, asyncio.CancelledError, *chosen))

    def _end(self, ending: Wire | ContinueAsNewError) -> None:
        self._ending = self._ending or ending


def _is_cancellation(error: BaseException) -> bool:
    cancellations = (asyncio.CancelledError, CancelledError)
    return isinstance(error, cancellations) or isinstance(error.__cause__, CancelledError)
