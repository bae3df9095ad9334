"""A worker's interceptors, and the calls that they see. Each link passes a call on to `next`."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, NoReturn

from tailrace.temporal import _enums, common
from tailrace.temporal._activity_context import Info as _ActivityInfo
from tailrace.temporal._options import AnySearchAttributes as _AnySearchAttributes
from tailrace.temporal._values import Headers as _Headers


@dataclass(kw_only=True)
class _Call:
    args: Sequence[Any]
    headers: _Headers = field(default_factory=dict)


@dataclass(kw_only=True)
class ExecuteActivityInput(_Call):
    fn: Callable[..., Any]
    executor: Executor | None


@dataclass(kw_only=True)
class ExecuteWorkflowInput(_Call):
    type: type
    run_fn: Callable[..., Awaitable[Any]]


@dataclass(kw_only=True)
class HandleSignalInput(_Call):
    signal: str


@dataclass(kw_only=True)
class HandleQueryInput(_Call):
    id: str
    query: str


@dataclass(kw_only=True)
class HandleUpdateInput(_Call):
    id: str
    update: str


@dataclass(kw_only=True)
class SignalChildWorkflowInput(_Call):
    signal: str
    child_workflow_id: str


@dataclass(kw_only=True)
class SignalExternalWorkflowInput(_Call):
    signal: str
    namespace: str
    workflow_id: str
    workflow_run_id: str | None


@dataclass(kw_only=True)
class _AnyActivityInput(_Call):
    activity: str
    activity_id: str | None
    schedule_to_close_timeout: timedelta | None
    schedule_to_start_timeout: timedelta | None
    start_to_close_timeout: timedelta | None
    retry_policy: common.RetryPolicy | None
    cancellation_type: _enums.ActivityCancellationType
    summary: str | None
    arg_types: list[Any] | None
    ret_type: Any


@dataclass(kw_only=True)
class StartActivityInput(_AnyActivityInput):
    task_queue: str | None
    heartbeat_timeout: timedelta | None
    disable_eager_execution: bool = False
    versioning_intent: _enums.VersioningIntent | None
    priority: common.Priority


@dataclass(kw_only=True)
class StartLocalActivityInput(_AnyActivityInput):
    local_retry_threshold: timedelta | None


@dataclass(kw_only=True)
class _NewRunInput(_Call):
    task_queue: str | None
    run_timeout: timedelta | None
    task_timeout: timedelta | None
    retry_policy: common.RetryPolicy | None
    memo: Mapping[str, Any] | None
    search_attributes: _AnySearchAttributes | None
    versioning_intent: _enums.VersioningIntent | None
    arg_types: list[Any] | None


@dataclass(kw_only=True)
class StartChildWorkflowInput(_NewRunInput):
    workflow: str
    id: str
    cancellation_type: _enums.ChildWorkflowCancellationType
    parent_close_policy: _enums.ParentClosePolicy
    execution_timeout: timedelta | None
    id_reuse_policy: common.WorkflowIDReusePolicy
    cron_schedule: str
    static_summary: str | None
    static_details: str | None
    priority: common.Priority
    ret_type: Any


@dataclass(kw_only=True)
class ContinueAsNewInput(_NewRunInput):
    workflow: str | None
    backoff_start_interval: timedelta | None
    initial_versioning_behavior: _enums.ContinueAsNewVersioningBehavior | None


@dataclass(frozen=True)
class WorkflowInterceptorClassInput:
    """What an interceptor puts in `unsafe_extern_functions`, `workflow.extern_functions` gives."""

    unsafe_extern_functions: dict[str, Callable[..., Any]]


class ActivityOutboundInterceptor:
    """Wraps the calls that an activity's code makes."""

    def __init__(self, next: "ActivityOutboundInterceptor") -> None:
        self.next = next

    def info(self) -> _ActivityInfo:
        return self.next.info()

    def heartbeat(self, *details: Any) -> None:
        self.next.heartbeat(*details)


class ActivityInboundInterceptor:
    """Wraps one attempt of an activity."""

    def __init__(self, next: "ActivityInboundInterceptor") -> None:
        self.next = next

    def init(self, outbound: ActivityOutboundInterceptor) -> None:
        self.next.init(outbound)

    async def execute_activity(self, input: ExecuteActivityInput) -> Any:
        return await self.next.execute_activity(input)


class WorkflowOutboundInterceptor:
    """Wraps the calls that a workflow's code makes."""

    def __init__(self, next: "WorkflowOutboundInterceptor") -> None:
        self.next = next

    def info(self) -> Any:
        return self.next.info()

    def start_activity(self, input: StartActivityInput) -> Any:
        return self.next.start_activity(input)

    def start_local_activity(self, input: StartLocalActivityInput) -> Any:
        return self.next.start_local_activity(input)

    async def start_child_workflow(self, input: StartChildWorkflowInput) -> Any:
        return await self.next.start_child_workflow(input)

    async def signal_child_workflow(self, input: SignalChildWorkflowInput) -> None:
        await self.next.signal_child_workflow(input)

    async def signal_external_workflow(self, input: SignalExternalWorkflowInput) -> None:
        await self.next.signal_external_workflow(input)

    def continue_as_new(self, input: ContinueAsNewInput) -> NoReturn:
        self.next.continue_as_new(input)


class WorkflowInboundInterceptor:
    """Wraps the calls into one run. It is workflow code, so it must be deterministic."""

    def __init__(self, next: "WorkflowInboundInterceptor") -> None:
        self.next = next

    def init(self, outbound: WorkflowOutboundInterceptor) -> None:
        self.next.init(outbound)

    async def execute_workflow(self, input: ExecuteWorkflowInput) -> Any:
        return await self.next.execute_workflow(input)

    async def handle_signal(self, input: HandleSignalInput) -> None:
        await self.next.handle_signal(input)

    async def handle_query(self, input: HandleQueryInput) -> Any:
        return await self.next.handle_query(input)

    def handle_update_validator(self, input: HandleUpdateInput) -> None:
        self.next.handle_update_validator(input)

    async def handle_update_handler(self, input: HandleUpdateInput) -> Any:
        return await self.next.handle_update_handler(input)


class Interceptor:
    """What a worker is given. Override either method, or both."""

    def intercept_activity(self, next: ActivityInboundInterceptor) -> ActivityInboundInterceptor:
        """Called for each attempt. Gives a wrapper around `next`."""
        return next

    def workflow_interceptor_class(
        self, input: WorkflowInterceptorClassInput
    ) -> type[WorkflowInboundInterceptor] | None:
        """Called once. Gives the class of which each run gets an instance."""
        return None
