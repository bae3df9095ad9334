"""What a run of a Temporal workflow keeps, beside the SDK's own state of it."""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from tailrace.definitions import DYNAMIC, Definition, Handler, HandlerKind
from tailrace.runtime.run import current_run
from tailrace.temporal._interceptors import WorkflowInboundInterceptor, WorkflowOutboundInterceptor
from tailrace.temporal._values import Values
from tailrace.temporal.common import MetricMeter, WorkerDeploymentVersion


@dataclass(frozen=True)
class Settings:
    """What a worker or a replayer sets for all its runs."""

    values: Values
    interceptor_classes: Sequence[type[WorkflowInboundInterceptor]]
    extern_functions: Mapping[str, Callable[..., Any]]
    failure_exception_types: tuple[type[BaseException], ...]
    meter: MetricMeter = MetricMeter.noop
    build_id: str = ""
    deployment_version: WorkerDeploymentVersion | None = None


@dataclass
class State:
    settings: Settings
    outbound: WorkflowOutboundInterceptor
    failure_exception_types: tuple[type[BaseException], ...]
    instance: Any = None
    handlers: dict[tuple[HandlerKind, str], Handler] = field(default_factory=dict)
    details: str = ""
    first_task_time: datetime = field(default_factory=lambda: current_run().now)

    @property
    def values(self) -> Values:
        return self.settings.values

    def put_handler(self, kind: HandlerKind, name: str, handler: Handler | None) -> None:
        """The SDK gets an untyped twin, so that it passes the name's messages on as JSON."""
        twin = None
        if handler is not None:
            warns = handler.definition.warn_if_unfinished
            twin = Handler(Definition(name, kind, warn_if_unfinished=warns), None)
        current_run().handlers.put(kind, name, twin)
        if handler is None:
            self.handlers.pop((kind, name), None)
        else:
            self.handlers[kind, name] = handler

    def handler_for(self, kind: HandlerKind, name: str) -> Handler:
        return self.handlers.get((kind, name)) or self.handlers[kind, DYNAMIC]

    def bound(self, handler: Handler, function: Any) -> Any:
        if not handler.is_member:
            return function
        return function.__get__(self.instance, type(self.instance))


run_state = ContextVar[State]("tailrace_temporal_run")


def current() -> State:
    current_run()
    if (state := run_state.get(None)) is None:
        raise RuntimeError("This workflow needs a tailrace.temporal.worker.Worker to run it.")
    return state
