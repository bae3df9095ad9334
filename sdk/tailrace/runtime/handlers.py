"""Calls a workflow's methods: the main one, and the handlers of signals, queries and updates."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, replace
from typing import Any

from tailrace.converter import to_result
from tailrace.definitions import DYNAMIC, Handler, HandlerKind, WorkflowDefinition
from tailrace.errors import ApplicationError, PayloadError, to_failure
from tailrace.interceptors import (
    ExecuteWorkflowInput,
    HandleMessageInput,
    WorkflowInboundInterceptor,
    WorkflowOutboundInterceptor,
)
from tailrace.runtime.ending import Ending, final_payload_error
from tailrace.runtime.payloads import payload_of
from tailrace.runtime.state import ReadOnlyError, RunState
from tailrace.wire import Arguments, Command, Event, Query

_log = logging.getLogger("tailrace.worker")


@dataclass(frozen=True, slots=True)
class UpdateInfo:
    """The update that is being validated or handled: its `id` and its `name`."""

    id: str
    name: str


current_update = ContextVar[UpdateInfo | None]("tailrace_update", default=None)


class Handlers(WorkflowInboundInterceptor):
    """It is also the last link of the inbound chain, which calls the code itself."""

    def __init__(self, run: RunState, definition: WorkflowDefinition, ending: Ending) -> None:
        self.running: dict[int, str] = {}
        """The names of the signals and updates that are being handled, by event id."""
        self.instance: Any = None
        self.rejected_updates: set[str] = set()
        """The ids of those that the task being replayed rejected."""
        self._run = run
        self._definition = definition
        self._ending = ending
        self._table = definition.handlers
        self._inbound: WorkflowInboundInterceptor = self
        self._input: tuple[Any, ...] = ()
        self._main: Any = None
        self._unhandled_signals: dict[str, list[Event]] = {}

    def start(self, events: list[Event]) -> None:
        """Starts the handlers of a task's messages and then, the first time, the main method."""
        if self._main is None and not self._construct():
            return
        for event in events:
            if event["type"] == "WorkflowExecutionSignaled":
                self._start_handler(self._take_signal, event)
            elif event["type"] == "WorkflowExecutionUpdateRequested":
                self._start_handler(self._take_update, event)
        self._main = self._main or self._run.loop.create_task(self._run_main())

    def cancel(self, reason: str | None) -> None:
        self._ending.is_cancel_requested, self._ending.cancel_reason = True, reason or ""
        if self._main is not None:
            # Queued, so that code that has not begun yet gets as far as its first wait.
            self._run.loop.call_soon(self._main.cancel, reason)

    def query(self, query: Query) -> Any:
        handler = self._require("workflow.query", query["name"])
        if self.instance is None:
            raise ApplicationError("The workflow's code has not started.")
        call = _call_of(handler, query["name"], query)
        result = self._run.read_only("a query", _finish_now, self._inbound.handle_query(call))
        return to_result(result, handler.definition.result_type)

    def get(self, kind: HandlerKind, name: str) -> Callable[..., Any] | None:
        handler = self._table.get((kind, name))
        return self._bound(handler, handler.function) if handler else None

    def put(self, kind: HandlerKind, name: str, handler: Handler | None) -> None:
        """Sets or removes a handler. One for signals is given those that had none."""
        self._run.check_writable()
        if self._table is self._definition.handlers:
            self._table = dict(self._table)
        if handler is None:
            self._table.pop((kind, name), None)
            return
        self._table[kind, name] = handler
        if kind == "workflow.signal":
            names = list(self._unhandled_signals) if name == DYNAMIC else [name]
            waiting = [event for it in names for event in self._unhandled_signals.pop(it, ())]
            for event in sorted(waiting, key=lambda it: it["event_id"]):
                self._start_handler(self._take_signal, event)

    def release(self) -> None:
        del self._inbound

    def warn_of_unfinished(self) -> None:
        if not self.running or self._run.is_replaying:
            return
        names = set(self.running.values())
        for (kind, name), handler in self._table.items():
            if kind != "workflow.query" and not handler.definition.warn_if_unfinished:
                names.discard(name)
        if names:
            _log.warning(
                "%s: the run ends while it is still handling %s. To let handlers finish, "
                "await workflow.wait_condition(workflow.all_handlers_finished).",
                self._run.workflow_id,
                ", ".join(sorted(names)),
            )

    # The last link of the inbound chain.

    def init(self, outbound: WorkflowOutboundInterceptor) -> None:
        self._run.outbound = outbound

    async def execute_workflow(self, call: ExecuteWorkflowInput) -> Any:
        main = self._definition.main
        return await self._bound(main, main.function)(*call.args)

    async def handle_signal(self, call: HandleMessageInput) -> None:
        await self._call("workflow.signal", call)

    async def handle_query(self, call: HandleMessageInput) -> Any:
        return await self._call("workflow.query", call)

    def handle_update_validator(self, call: HandleMessageInput) -> None:
        handler = self._require("workflow.update", call.name)
        if handler.validator is not None:
            result = self._bound(handler, handler.validator)(*_arguments(handler, call))
            if inspect.iscoroutine(result):
                _finish_now(result)

    async def handle_update_handler(self, call: HandleMessageInput) -> Any:
        return await self._call("workflow.update", call)

    async def _call(self, kind: HandlerKind, call: HandleMessageInput) -> Any:
        handler = self._require(kind, call.name)
        function = handler.function
        if handler.is_wrapped and kind != "workflow.query" and not self._calls_outermost():
            function = handler.definition.function
        result = self._bound(handler, function)(*_arguments(handler, call))
        return await result if inspect.iscoroutine(result) else result

    def _bound(self, handler: Handler, function: Any) -> Any:
        return (
            function.__get__(self.instance, type(self.instance)) if handler.is_member else function
        )

    def _calls_outermost(self) -> bool:
        return self._run.applies("call_outermost_handler")

    def _find(self, kind: HandlerKind, name: str) -> Handler | None:
        handler = self._table.get((kind, name)) or self._table.get((kind, DYNAMIC))
        if handler and handler.is_override and kind != "workflow.query":
            return handler if self._calls_outermost() else None
        return handler

    def _require(self, kind: HandlerKind, name: str) -> Handler:
        if handler := self._find(kind, name):
            return handler
        known = ", ".join(sorted(it for of, it in self._table if of == kind)) or "none"
        owner, noun = self._run.started["workflow_type"], kind.removeprefix("workflow.")
        message = f'{owner} has no {noun} "{name}". It has: {known}.'
        raise ApplicationError(message, type="UnknownHandler", non_retryable=True)

    # The main method.

    def _construct(self) -> bool:
        run, definition = self._run, self._definition
        try:
            if run.settings.interceptors:
                for interceptor in reversed(run.settings.interceptors):
                    self._inbound = interceptor.intercept_workflow(self._inbound)
                self._inbound.init(run.outbound)
            try:
                self._input = definition.run.arguments_of(run.started)
            except PayloadError as error:
                raise final_payload_error(error) from None
            self.instance = definition.cls(*(self._input if definition.init_takes_input else ()))
        except BaseException as error:
            self._ending.end_with(error)
        return self.instance is not None

    async def _run_main(self) -> None:
        run, definition, ending = self._run, self._definition, self._ending
        try:
            headers = run.started.get("headers") or {}
            call = ExecuteWorkflowInput(definition.cls, self._input, headers)
            result = await self._inbound.execute_workflow(call)
            has_missed_cancel = ending.is_cancel_requested and self._main.has_undelivered_cancel
            if has_missed_cancel and run.applies("keep_cancel"):
                raise asyncio.CancelledError
            run.cursors.raise_any_refusal()
            ending.continue_if_asked(is_returning=True)
            hint = definition.run.result_type
            payload = payload_of(run, "The workflow's result", result, hint, to_result)
            ending.end({"type": "CompleteWorkflowExecution", "result": payload})
        except BaseException as error:
            ending.end_with(error)

    # Signals and updates.

    def _start_handler(self, take: Callable[[Event], Awaitable[None]], event: Event) -> None:
        async def to_the_end() -> None:
            try:
                await take(event)
            except BaseException as error:
                self._ending.end_with(error)
            del self.running[event["event_id"]]

        self.running[event["event_id"]] = event.get("signal_name") or event["update_name"]
        self._run.loop.create_task(to_the_end())

    async def _take_signal(self, event: Event) -> None:
        name = event["signal_name"]
        try:
            call = _call_of(self._require("workflow.signal", name), name, event)
        except (ApplicationError, PayloadError) as error:
            # Failing would let any sender stop the run for good. The signal stays in the history.
            outcome = "is skipped"
            if isinstance(error, ApplicationError):
                self._unhandled_signals.setdefault(name, []).append(event)
                outcome = "is skipped unless a handler is set later"
            if not self._run.is_replaying:
                _log.warning("%s: a signal %s: %s", self._run.workflow_id, outcome, error)
            return
        await self._inbound.handle_signal(call)

    async def _take_update(self, event: Event) -> None:
        run, name = self._run, event["update_name"]
        current_update.set(UpdateInfo(event["update_id"], name))
        if not self._find("workflow.update", name) and run.applies("wait_for_update_handler"):
            await run.loop.condition(lambda: True)
        answer: Command = {"type": "CompleteUpdate", "update_id": event["update_id"]}
        try:
            handler, call = self._admit_update(event)
        except Exception as error:
            run.issue({**answer, "type": "RejectUpdate", "failure": to_failure(error)})
            return
        try:
            result = await self._inbound.handle_update_handler(call)
        except BaseException as error:
            if not self._ending.is_failure(error):
                raise
            answer["failure"] = to_failure(error)
        else:
            subject, hint = f"The result of the update {name}", handler.definition.result_type
            try:
                answer["result"] = payload_of(run, subject, result, hint, to_result)
            except PayloadError as error:
                answer["failure"] = to_failure(final_payload_error(error))
        run.issue(answer)

    def _admit_update(self, event: Event) -> tuple[Handler, HandleMessageInput]:
        """On replay the history decides, so a validator can change without a patch."""
        if event["update_id"] in self.rejected_updates:
            raise ApplicationError("The history has this update as rejected.")
        handler = self._require("workflow.update", event["update_name"])
        call = _call_of(handler, event["update_name"], event)
        call.id = event["update_id"]
        if (handler.validator or self._inbound is not self) and not self._run.is_replaying:
            validate = self._inbound.handle_update_validator
            self._run.read_only("a validator", copy_context().run, validate, replace(call))
        return handler, call


def _call_of(handler: Handler, name: str, message: Arguments) -> HandleMessageInput:
    arguments = handler.definition.arguments_of(message)
    return HandleMessageInput(name, arguments, message.get("headers") or {})


def _arguments(handler: Handler, call: HandleMessageInput) -> Sequence[Any]:
    return (call.name, *call.args) if handler.definition.takes_name else call.args


def _finish_now(coroutine: Coroutine[Any, Any, Any]) -> Any:
    """Runs a coroutine that may await others, but has nothing to wait for."""
    try:
        while coroutine.send(None) is None:
            pass
    except StopIteration as finished:
        return finished.value
    finally:
        coroutine.close()
    raise ReadOnlyError("A query or a validator cannot wait. An update's handler can.")
