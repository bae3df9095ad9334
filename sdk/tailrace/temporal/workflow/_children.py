"""Child workflows, other workflows, and the run's own successor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import wraps
from typing import Any, Generic, NoReturn, TypedDict, TypeVar

from tailrace import workflow as _sdk
from tailrace.definitions import signal_definition, workflow_definition
from tailrace.runtime.run import current_run
from tailrace.temporal import _enums, _interceptors
from tailrace.temporal._options import UNSET, AnySearchAttributes, arguments, build
from tailrace.temporal._unsupported import BUILDS, refuse
from tailrace.temporal.common import Priority, RetryPolicy, WorkflowIDReusePolicy
from tailrace.temporal.workflow._handles import ChildWorkflowHandle as ChildWorkflowHandle
from tailrace.temporal.workflow._handles import delivered as _delivered
from tailrace.temporal.workflow._state import current

SelfType = TypeVar("SelfType")

_Cancellation = _enums.ChildWorkflowCancellationType


class ChildWorkflowConfig(TypedDict, total=False):
    """The options of `start_child_workflow`, to pass with `**`."""

    id: str | None
    task_queue: str | None
    cancellation_type: _Cancellation
    parent_close_policy: _enums.ParentClosePolicy
    execution_timeout: timedelta | None
    run_timeout: timedelta | None
    task_timeout: timedelta | None
    id_reuse_policy: WorkflowIDReusePolicy
    retry_policy: RetryPolicy | None
    cron_schedule: str
    memo: Mapping[str, Any] | None
    search_attributes: AnySearchAttributes | None
    versioning_intent: _enums.VersioningIntent | None
    versioning_override: None
    static_summary: str | None
    static_details: str | None
    priority: Priority


async def start_child_workflow(
    workflow: Any,
    arg: Any = UNSET,
    *,
    args: Sequence[Any] = (),
    id: str | None = None,
    task_queue: str | None = None,
    result_type: Any = None,
    cancellation_type: _Cancellation = _Cancellation.WAIT_CANCELLATION_COMPLETED,
    parent_close_policy: _enums.ParentClosePolicy = _enums.ParentClosePolicy.TERMINATE,
    execution_timeout: timedelta | None = None,
    run_timeout: timedelta | None = None,
    task_timeout: timedelta | None = None,
    id_reuse_policy: WorkflowIDReusePolicy = WorkflowIDReusePolicy.ALLOW_DUPLICATE,
    retry_policy: RetryPolicy | None = None,
    cron_schedule: str = "",
    memo: Mapping[str, Any] | None = None,
    search_attributes: AnySearchAttributes | None = None,
    versioning_intent: _enums.VersioningIntent | None = None,
    static_summary: str | None = None,
    static_details: str | None = None,
    priority: Priority = Priority.default,
    versioning_override: None = None,
) -> ChildWorkflowHandle[Any, Any]:
    """Starts a child, and returns once it exists."""
    refuse(BUILDS, versioning_override=versioning_override)
    definition = workflow_definition(workflow)
    call = build(
        _interceptors.StartChildWorkflowInput,
        locals(),
        workflow=definition.name,
        args=arguments(arg, args),
        id=id or str(_sdk.uuid4()),
        arg_types=definition.arg_types if definition.function else None,
        ret_type=result_type or definition.result_type,
    )
    handle: ChildWorkflowHandle[Any, Any] = await current().outbound.start_child_workflow(call)
    return handle


@wraps(start_child_workflow, assigned=())
async def execute_child_workflow(*args: Any, **kwargs: Any) -> Any:
    """Runs a child to its end. Gives its result, or raises `ChildWorkflowError`."""
    return await (await start_child_workflow(*args, **kwargs))


@dataclass(frozen=True)
class ExternalWorkflowHandle(Generic[SelfType]):
    """The workflow `id`, or only its run `run_id`."""

    id: str
    run_id: str | None

    async def signal(self, signal: Any, arg: Any = UNSET, *, args: Sequence[Any] = ()) -> None:
        """Sends a signal, and waits for its delivery."""
        call = _interceptors.SignalExternalWorkflowInput(
            signal=signal_definition(signal).name,
            args=arguments(arg, args),
            namespace=current_run().namespace,
            workflow_id=self.id,
            workflow_run_id=self.run_id,
        )
        await current().outbound.signal_external_workflow(call)

    async def cancel(self, *, reason: str = "") -> None:
        """Asks it to cancel, and waits for the request's delivery. `reason` is not passed on."""
        await _delivered(_sdk.ExternalWorkflowHandle(self.id, self.run_id).cancel())


def get_external_workflow_handle(
    workflow_id: str, *, run_id: str | None = None
) -> ExternalWorkflowHandle[Any]:
    """A handle to signal or cancel another workflow."""
    return ExternalWorkflowHandle(workflow_id, run_id)


def get_external_workflow_handle_for(
    workflow: Any, workflow_id: str, *, run_id: str | None = None
) -> ExternalWorkflowHandle[Any]:
    """The same, for a caller that names the `workflow`'s run method."""
    return ExternalWorkflowHandle(workflow_id, run_id)


def continue_as_new(
    arg: Any = UNSET,
    *,
    args: Sequence[Any] = (),
    workflow: Any = None,
    task_queue: str | None = None,
    run_timeout: timedelta | None = None,
    task_timeout: timedelta | None = None,
    backoff_start_interval: timedelta | None = None,
    retry_policy: RetryPolicy | None = None,
    memo: Mapping[str, Any] | None = None,
    search_attributes: AnySearchAttributes | None = None,
    versioning_intent: _enums.VersioningIntent | None = None,
    initial_versioning_behavior: _enums.ContinueAsNewVersioningBehavior | None = None,
) -> NoReturn:
    """Ends this run and starts the next, which goes to the task queue's current build."""
    definition = workflow and workflow_definition(workflow)
    call = build(
        _interceptors.ContinueAsNewInput,
        locals(),
        workflow=definition and definition.name,
        args=arguments(arg, args),
        arg_types=definition.arg_types if definition and definition.function else None,
    )
    current().outbound.continue_as_new(call)
