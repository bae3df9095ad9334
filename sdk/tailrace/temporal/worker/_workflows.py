"""Runs Temporal workflows on the SDK's worker.

The SDK is given an untyped stand-in for each class, and one interceptor, the bridge. The bridge
ends the SDK's chain: it reads the JSON with the program's converter, and calls the program's own
interceptors and code.
"""

import inspect
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

from tailrace import interceptors as sdk
from tailrace import workflow
from tailrace.definitions import (
    DYNAMIC,
    Definition,
    HandlerKind,
    WorkflowDefinition,
    described_name,
    workflow_class_of,
)
from tailrace.runtime.run import current_run
from tailrace.temporal import _interceptors as calls
from tailrace.temporal._failures import is_failure, to_sdk
from tailrace.temporal._unsupported import refuse
from tailrace.temporal._values import Values, from_wire, headers_from_wire
from tailrace.temporal.common import RawValue, VersioningBehavior
from tailrace.temporal.workflow._commands import Commands
from tailrace.temporal.workflow._state import Settings, State, current, run_state

_log = logging.getLogger("tailrace.worker")


def read_arguments(values: Values, definition: Definition, wires: Sequence[Any]) -> list[Any]:
    """A dynamic definition gets them all unconverted, as one argument."""
    if definition.name == DYNAMIC and definition.arg_types:
        return [[RawValue(from_wire(wire)) for wire in wires]]
    return values.read_all(wires, definition.arg_types)


def resolve_hints(definition: Definition) -> None:
    """Raises `TypeError` for a name that is missing. What can be read is up to the converter."""
    _ = definition.arg_types, definition.kind == "workflow.signal" or definition.result_type


def stand_ins(classes: Sequence[type], default: VersioningBehavior) -> list[type]:
    by_name: dict[str, type] = {}
    for cls in classes:
        if (definition := workflow_class_of(cls)) is None:
            raise ValueError(f"{cls!r} is not decorated with @workflow.defn")
        if definition.run.name in by_name:
            raise ValueError(f"two workflows are {described_name(definition.run.name)}")
        for handler in (definition.main, *definition.handlers.values()):
            resolve_hints(handler.definition)
        behavior = vars(cls).get("__versioning_behavior__")
        if behavior is None:
            raise TypeError(f"{cls.__qualname__} is a native workflow: give it to tailrace.Worker")
        auto_upgrade = (behavior or default) is VersioningBehavior.AUTO_UPGRADE
        by_name[definition.run.name] = _stand_in(definition, auto_upgrade)
    return list(by_name.values())


def _stand_in(definition: WorkflowDefinition, auto_upgrade: bool) -> type:
    name = definition.run.name

    @workflow.defn(name=name, dynamic=name == DYNAMIC, auto_upgrade=auto_upgrade)
    class StandIn:
        def __init__(self, *wires: Any) -> None:
            self.definition = definition
            self.args = _construct(current(), definition, wires)

        @workflow.run
        async def run(self, *wires: Any) -> Any:
            raise AssertionError("the bridge runs the workflow")

    return StandIn


@contextmanager
def _failures_for_sdk(state: State, *, all_fail: bool = False) -> Iterator[None]:
    """What fails only the task is left as it is, for the log."""
    try:
        yield
    except (Exception, BaseExceptionGroup) as error:
        if not (all_fail or is_failure(error, state.failure_exception_types)):
            raise
        converted = to_sdk(error, state.values)
        raise converted from converted.__cause__


def _construct(state: State, definition: WorkflowDefinition, wires: Sequence[Any]) -> list[Any]:
    cls: Any = definition.cls
    state.failure_exception_types += definition.failure_exception_types
    for (kind, name), handler in definition.handlers.items():
        state.put_handler(cast(HandlerKind, kind), name, handler)
    with _failures_for_sdk(state):
        args = read_arguments(state.values, definition.run, wires)
        state.instance = cls(*args) if hasattr(cls.__init__, "__takes_input__") else cls()
    if definition.run.name == DYNAMIC:
        for _, method in inspect.getmembers(cls, lambda it: hasattr(it, "__gives_config__")):
            config = method(state.instance)
            reason = "give it to @workflow.defn"
            refuse(reason, versioning_behavior=config.versioning_behavior)
            state.failure_exception_types += tuple(config.failure_exception_types or ())
    return args


class _Code(calls.WorkflowInboundInterceptor):
    """The last of the program's interceptors."""

    def __init__(self, state: State) -> None:
        self._state = state

    def init(self, outbound: calls.WorkflowOutboundInterceptor) -> None:
        self._state.outbound = outbound

    async def execute_workflow(self, input: calls.ExecuteWorkflowInput) -> Any:
        return await input.run_fn(self._state.instance, *input.args)

    async def handle_signal(self, input: calls.HandleSignalInput) -> None:
        await self._call("workflow.signal", input.signal, input.args)

    async def handle_query(self, input: calls.HandleQueryInput) -> Any:
        return await self._call("workflow.query", input.query, input.args)

    def handle_update_validator(self, input: calls.HandleUpdateInput) -> None:
        handler = self._state.handler_for("workflow.update", input.update)
        self._state.bound(handler, handler.validator)(*input.args)

    async def handle_update_handler(self, input: calls.HandleUpdateInput) -> Any:
        return await self._call("workflow.update", input.update, input.args)

    async def _call(self, kind: HandlerKind, name: str, args: Sequence[Any]) -> Any:
        handler = self._state.handler_for(kind, name)
        result = self._state.bound(handler, handler.function)(*args)
        return await result if inspect.iscoroutine(result) else result


class _Run(sdk.WorkflowInboundInterceptor):
    def __init__(self, next: sdk.WorkflowInboundInterceptor, settings: Settings) -> None:
        super().__init__(next)
        self._state = State(settings, Commands(), settings.failure_exception_types)
        self._inbound: calls.WorkflowInboundInterceptor = _Code(self._state)

    def init(self, outbound: sdk.WorkflowOutboundInterceptor) -> None:
        self.next.init(outbound)
        run_state.set(self._state)
        for cls in reversed(self._state.settings.interceptor_classes):
            self._inbound = cls(self._inbound)
        self._inbound.init(self._state.outbound)

    async def execute_workflow(self, call: sdk.ExecuteWorkflowInput) -> Any:
        stand_in = workflow.instance()
        input = calls.ExecuteWorkflowInput(
            type=stand_in.definition.cls,
            run_fn=stand_in.definition.main.function,
            args=stand_in.args,
            headers=headers_from_wire(call.headers),
        )
        with _failures_for_sdk(self._state):
            return self._state.values.write(await self._inbound.execute_workflow(input))

    async def handle_signal(self, call: sdk.HandleMessageInput) -> None:
        try:
            input = calls.HandleSignalInput(signal=call.name, **self._read("workflow.signal", call))
        except Exception as error:
            # Failing would let any sender stop the run for good.
            if not (run := current_run()).is_replaying:
                _log.warning("%s: the signal %s is skipped: %s", run.workflow_id, call.name, error)
            return
        with _failures_for_sdk(self._state):
            await self._inbound.handle_signal(input)

    async def handle_query(self, call: sdk.HandleMessageInput) -> Any:
        with _failures_for_sdk(self._state, all_fail=True):
            fields = self._read("workflow.query", call)
            input = calls.HandleQueryInput(id=call.id or "", query=call.name, **fields)
            return self._state.values.write(await self._inbound.handle_query(input))

    def handle_update_validator(self, call: sdk.HandleMessageInput) -> None:
        with _failures_for_sdk(self._state, all_fail=True):
            input = self._update(call)
            if self._state.handler_for("workflow.update", call.name).validator:
                self._inbound.handle_update_validator(input)

    async def handle_update_handler(self, call: sdk.HandleMessageInput) -> Any:
        with _failures_for_sdk(self._state):
            result = await self._inbound.handle_update_handler(self._update(call))
            return self._state.values.write(result)

    def _update(self, call: sdk.HandleMessageInput) -> calls.HandleUpdateInput:
        fields = self._read("workflow.update", call)
        return calls.HandleUpdateInput(id=call.id or "", update=call.name, **fields)

    def _read(self, kind: HandlerKind, call: sdk.HandleMessageInput) -> dict[str, Any]:
        definition = self._state.handler_for(kind, call.name).definition
        args = read_arguments(self._state.values, definition, call.args)
        return {
            "args": [call.name, *args] if definition.name == DYNAMIC else args,
            "headers": headers_from_wire(call.headers),
        }


class Bridge(sdk.Interceptor):
    def __init__(
        self,
        values: Values,
        interceptors: Sequence[calls.Interceptor],
        failure_exception_types: Sequence[type[BaseException]],
        **settings: Any,
    ) -> None:
        functions: dict[str, Callable[..., Any]] = {}
        input = calls.WorkflowInterceptorClassInput(functions)
        classes = [cls for each in interceptors if (cls := each.workflow_interceptor_class(input))]
        self._settings = Settings(
            values, classes, functions, tuple(failure_exception_types), **settings
        )

    def intercept_workflow(
        self, next: sdk.WorkflowInboundInterceptor
    ) -> sdk.WorkflowInboundInterceptor:
        return _Run(next, self._settings)
