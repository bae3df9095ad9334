"""The methods of `Client` that start workflows and standalone activities."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from datetime import timedelta
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar

from tailrace.definitions import activity_definition, workflow_definition
from tailrace.temporal import common
from tailrace.temporal._options import (
    EMPTY,
    UNSET,
    AnySearchAttributes,
    arguments,
    build,
    passed_on,
)
from tailrace.temporal.client import _inputs as calls
from tailrace.temporal.client._activities import ActivityHandle
from tailrace.temporal.client._base import ClientBase, Metadata, Timeout
from tailrace.temporal.client._descriptions import WorkflowUpdateStage
from tailrace.temporal.client._updates import WorkflowUpdateHandle
from tailrace.temporal.client._workflows import WorkflowHandle, update_fields
from tailrace.temporal.common import (
    ActivityIDReusePolicy,
    WorkflowIDConflictPolicy,
    WorkflowIDReusePolicy,
)

_Options = ParamSpec("_Options")
_Workflow = TypeVar("_Workflow")
_Result = TypeVar("_Result")


def _start_fields(given: Mapping[str, Any]) -> dict[str, Any]:
    definition = workflow_definition(given["workflow"])
    return {
        **given,
        "workflow": definition.name,
        "args": arguments(given["arg"], given["args"]),
        "ret_type": given["result_type"] or definition.result_type,
    }


def _to_result(
    start: Callable[_Options, Awaitable[Any]],
) -> Callable[_Options, Coroutine[Any, Any, Any]]:
    @wraps(start, assigned=())
    async def execute(*args: _Options.args, **kwargs: _Options.kwargs) -> Any:
        """Starts it, and waits for its result."""
        return await (await start(*args, **kwargs)).result()

    return execute


class WithStartWorkflowOperation(Generic[_Workflow, _Result]):
    """The start that an update-with-start makes if its workflow is not running. Use it once."""

    def __init__(
        self,
        workflow: Any,
        arg: Any = UNSET,
        *,
        args: Sequence[Any] = (),
        id: str,
        task_queue: str,
        id_conflict_policy: WorkflowIDConflictPolicy,
        result_type: Any = None,
        execution_timeout: Timeout = None,
        run_timeout: Timeout = None,
        task_timeout: Timeout = None,
        id_reuse_policy: WorkflowIDReusePolicy = WorkflowIDReusePolicy.ALLOW_DUPLICATE,
        retry_policy: common.RetryPolicy | None = None,
        cron_schedule: str = "",
        memo: Mapping[str, Any] | None = None,
        search_attributes: AnySearchAttributes | None = None,
        static_summary: str | None = None,
        static_details: str | None = None,
        start_delay: timedelta | None = None,
        priority: common.Priority = common.Priority.default,
        versioning_override: None = None,
    ) -> None:
        if id_conflict_policy is WorkflowIDConflictPolicy.UNSPECIFIED:
            raise ValueError("An update-with-start needs an id_conflict_policy.")
        self._input = build(calls.UpdateWithStartStartWorkflowInput, _start_fields(locals()))
        self._is_used = False
        self._is_answered = asyncio.Event()
        self._answer: WorkflowHandle[_Workflow, _Result] | BaseException

    async def workflow_handle(self) -> WorkflowHandle[_Workflow, _Result]:
        """Waits for the start, and gives the workflow that it made or found."""
        await self._is_answered.wait()
        if isinstance(self._answer, BaseException):
            raise self._answer
        return self._answer

    def _settle(self, answer: WorkflowHandle[_Workflow, _Result] | BaseException) -> None:
        if not self._is_answered.is_set():
            self._answer = answer
            self._is_answered.set()


class Starts(ClientBase):
    async def start_workflow(
        self,
        workflow: Any,
        arg: Any = UNSET,
        *,
        args: Sequence[Any] = (),
        id: str,
        task_queue: str,
        result_type: Any = None,
        execution_timeout: Timeout = None,
        run_timeout: Timeout = None,
        task_timeout: Timeout = None,
        id_reuse_policy: WorkflowIDReusePolicy = WorkflowIDReusePolicy.ALLOW_DUPLICATE,
        id_conflict_policy: WorkflowIDConflictPolicy = WorkflowIDConflictPolicy.UNSPECIFIED,
        retry_policy: common.RetryPolicy | None = None,
        cron_schedule: str = "",
        memo: Mapping[str, Any] | None = None,
        search_attributes: AnySearchAttributes | None = None,
        static_summary: str | None = None,
        static_details: str | None = None,
        start_delay: timedelta | None = None,
        start_signal: str | None = None,
        start_signal_args: Sequence[Any] = (),
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
        request_eager_start: bool = False,
        priority: common.Priority = common.Priority.default,
        versioning_override: None = None,
    ) -> WorkflowHandle[Any, Any]:
        """Starts a workflow. Raises `WorkflowAlreadyStartedError` if its id is taken."""
        input = build(calls.StartWorkflowInput, _start_fields(locals()))
        handle: WorkflowHandle[Any, Any] = await self._outbound.start_workflow(input)
        return handle

    execute_workflow = _to_result(start_workflow)

    async def start_update_with_start_workflow(
        self,
        update: Any,
        arg: Any = UNSET,
        *,
        start_workflow_operation: WithStartWorkflowOperation[Any, Any],
        wait_for_stage: WorkflowUpdateStage,
        args: Sequence[Any] = (),
        id: str | None = None,
        result_type: Any = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> WorkflowUpdateHandle[Any]:
        """Sends an update, starting its workflow first if need be. Both are stored, or neither."""
        message = calls.UpdateWithStartUpdateWorkflowInput(**update_fields(locals()))
        start = start_workflow_operation
        if start._is_used:
            raise RuntimeError("A WithStartWorkflowOperation can be used only once.")
        start._is_used = True
        input = calls.StartWorkflowUpdateWithStartInput(
            start_workflow_input=start._input,
            update_workflow_input=message,
            rpc_metadata=rpc_metadata,
            rpc_timeout=rpc_timeout,
            _on_start=start._settle,
        )
        try:
            handle: WorkflowUpdateHandle[
                Any
            ] = await self._outbound.start_update_with_start_workflow(input)
        except BaseException as error:
            start._settle(error)
            raise
        return handle

    async def execute_update_with_start_workflow(
        self,
        update: Any,
        arg: Any = UNSET,
        *,
        start_workflow_operation: WithStartWorkflowOperation[Any, Any],
        args: Sequence[Any] = (),
        id: str | None = None,
        result_type: Any = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> Any:
        """The same, and waits for the update's answer."""
        given: dict[str, Any] = passed_on(locals()) | {
            "wait_for_stage": WorkflowUpdateStage.COMPLETED
        }
        return await (await self.start_update_with_start_workflow(**given)).result()

    async def start_activity(
        self,
        activity: Any,
        arg: Any = UNSET,
        *,
        args: Sequence[Any] = (),
        id: str,
        task_queue: str,
        result_type: Any = None,
        schedule_to_close_timeout: Timeout = None,
        schedule_to_start_timeout: Timeout = None,
        start_to_close_timeout: Timeout = None,
        heartbeat_timeout: Timeout = None,
        id_reuse_policy: ActivityIDReusePolicy = ActivityIDReusePolicy.ALLOW_DUPLICATE,
        id_conflict_policy: common.ActivityIDConflictPolicy = common.ActivityIDConflictPolicy.FAIL,
        retry_policy: common.RetryPolicy | None = None,
        search_attributes: common.TypedSearchAttributes | None = None,
        summary: str | None = None,
        priority: common.Priority = common.Priority.default,
        start_delay: timedelta | None = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> ActivityHandle[Any]:
        """Starts an activity with no workflow around it."""
        definition = activity_definition(activity)
        args, result_type = arguments(arg, args), result_type or definition.result_type
        input = build(calls.StartActivityInput, locals(), activity_type=definition.name)
        handle: ActivityHandle[Any] = await self._outbound.start_activity(input)
        return handle

    execute_activity = _to_result(start_activity)

    # In Temporal these differ only in their types.
    start_activity_class = start_activity_method = start_activity
    execute_activity_class = execute_activity_method = execute_activity
