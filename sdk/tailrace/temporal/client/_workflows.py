"""Handles to workflows."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

from tailrace.definitions import query_definition, signal_definition, update_definition
from tailrace.temporal._options import EMPTY, UNSET, arguments, build, passed_on
from tailrace.temporal.client import _inputs as calls
from tailrace.temporal.client._base import ClientBase, Metadata, Timeout
from tailrace.temporal.client._descriptions import (
    WorkflowExecutionDescription,
    WorkflowHistory,
    WorkflowHistoryEventFilterType,
    WorkflowUpdateStage,
)
from tailrace.temporal.client._errors import WorkflowContinuedAsNewError, WorkflowFailureError
from tailrace.temporal.client._pages import WorkflowHistoryEventAsyncIterator
from tailrace.temporal.client._updates import WorkflowUpdateHandle
from tailrace.temporal.common import QueryRejectCondition
from tailrace.temporal.service import _call

_Workflow = TypeVar("_Workflow")
_Result = TypeVar("_Result")
_Input = TypeVar("_Input")
_Filter = WorkflowHistoryEventFilterType


def update_fields(given: Mapping[str, Any]) -> dict[str, Any]:
    """From the arguments of a call that sends an update."""
    if given["wait_for_stage"] is WorkflowUpdateStage.ADMITTED:
        raise ValueError("wait_for_stage must be ACCEPTED or COMPLETED")
    definition = update_definition(given["update"])
    return {
        "update": definition.name,
        "update_id": given["id"],
        "args": arguments(given["arg"], given["args"]),
        "wait_for_stage": given["wait_for_stage"],
        "ret_type": given["result_type"] or definition.result_type,
    }


class WorkflowHandle(Generic[_Workflow, _Result]):
    """A workflow. Calls go to `run_id` or the current run, and `result` to `result_run_id`."""

    def __init__(
        self,
        client: ClientBase,
        id: str,
        *,
        run_id: str | None = None,
        result_run_id: str | None = None,
        first_execution_run_id: str | None = None,
        result_type: Any = None,
    ) -> None:
        self.id, self.run_id, self.result_run_id = id, run_id, result_run_id
        self.first_execution_run_id = first_execution_run_id
        self._client, self._result_type = client, result_type
        vars(self)["__temporal_eagerly_started"] = False

    def _input(self, shape: type[_Input], given: Mapping[str, Any], **others: Any) -> _Input:
        return build(shape, {**given, **vars(self)}, **others)

    async def result(
        self,
        *,
        follow_runs: bool = True,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> _Result:
        """Waits for the end, however long. Gives the result, or raises `WorkflowFailureError`."""
        client = self._client
        handle = client.native.get_workflow_handle(self.id, run_id=self.result_run_id)
        outcome = await (client._outcome(handle) if follow_runs else self._outcome_of_run())
        result: _Result = client._result(outcome, self._result_type, WorkflowFailureError)
        return result

    async def _outcome_of_run(self) -> Mapping[str, Any]:
        native = self._client.native
        async with _call():
            run = await native.get_workflow_handle(self.id, run_id=self.result_run_id).describe()
            handle = native.get_workflow_handle(self.id, run_id=run.run_id)
            async for event in handle.history(follow=True):
                last = event
            run = await handle.describe()
            if run.new_run_id is None:
                return await handle.outcome()
        if run.status == "continued_as_new":
            raise WorkflowContinuedAsNewError(run.new_run_id)
        return {**last, "status": run.status}

    async def cancel(
        self, *, reason: str = "", rpc_metadata: Metadata = EMPTY, rpc_timeout: Timeout = None
    ) -> None:
        """Asks it to stop. Its code decides how, and whether."""
        await self._client._outbound.cancel_workflow(
            self._input(calls.CancelWorkflowInput, locals())
        )

    async def terminate(
        self,
        *args: Any,
        reason: str | None = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> None:
        """Ends it at once, without running its code. `reason` is stored, and `args` are not."""
        input = self._input(calls.TerminateWorkflowInput, locals())
        await self._client._outbound.terminate_workflow(input)

    async def describe(
        self, *, rpc_metadata: Metadata = EMPTY, rpc_timeout: Timeout = None
    ) -> WorkflowExecutionDescription:
        """The run's status, times, memo and search attributes."""
        input = self._input(calls.DescribeWorkflowInput, locals())
        found: WorkflowExecutionDescription = await self._client._outbound.describe_workflow(input)
        return found

    async def fetch_history(
        self,
        *,
        event_filter_type: _Filter = _Filter.ALL_EVENT,
        skip_archival: bool = False,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> WorkflowHistory:
        """The run's events so far, for a `Replayer`."""
        events = self.fetch_history_events(
            event_filter_type=event_filter_type, rpc_metadata=rpc_metadata, rpc_timeout=rpc_timeout
        )
        return WorkflowHistory(self.id, [it async for it in events], events._stream_slices)

    def fetch_history_events(
        self,
        *,
        page_size: int | None = None,
        next_page_token: bytes | None = None,
        wait_new_event: bool = False,
        event_filter_type: _Filter = _Filter.ALL_EVENT,
        skip_archival: bool = False,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> WorkflowHistoryEventAsyncIterator:
        """The run's events. With `wait_new_event`, also those to come, until it closes."""
        input = self._input(calls.FetchWorkflowHistoryEventsInput, locals())
        events: WorkflowHistoryEventAsyncIterator = (
            self._client._outbound.fetch_workflow_history_events(input)
        )
        return events

    async def query(
        self,
        query: Any,
        arg: Any = UNSET,
        *,
        args: Sequence[Any] = (),
        result_type: Any = None,
        reject_condition: QueryRejectCondition | None = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> Any:
        """Asks a worker for the workflow's state."""
        definition, config = query_definition(query), self._client._config
        input = self._input(
            calls.QueryWorkflowInput,
            locals(),
            query=definition.name,
            args=arguments(arg, args),
            ret_type=result_type or definition.result_type,
            reject_condition=reject_condition or config["default_workflow_query_reject_condition"],
        )
        return await self._client._outbound.query_workflow(input)

    async def signal(
        self,
        signal: Any,
        arg: Any = UNSET,
        *,
        args: Sequence[Any] = (),
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> None:
        """Sends a signal, and returns once it is stored."""
        signal, args = signal_definition(signal).name, arguments(arg, args)
        await self._client._outbound.signal_workflow(
            self._input(calls.SignalWorkflowInput, locals())
        )

    async def start_update(
        self,
        update: Any,
        arg: Any = UNSET,
        *,
        wait_for_stage: WorkflowUpdateStage,
        args: Sequence[Any] = (),
        id: str | None = None,
        result_type: Any = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> WorkflowUpdateHandle[Any]:
        """Sends an update. For `ACCEPTED` it returns once that is stored, before its validator."""
        input = self._input(calls.StartWorkflowUpdateInput, locals(), **update_fields(locals()))
        handle: WorkflowUpdateHandle[Any] = await self._client._outbound.start_workflow_update(
            input
        )
        return handle

    async def execute_update(
        self,
        update: Any,
        arg: Any = UNSET,
        *,
        args: Sequence[Any] = (),
        id: str | None = None,
        result_type: Any = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> Any:
        """Sends an update, and gives its answer or raises `WorkflowUpdateFailedError`."""
        given = passed_on(locals())
        handle = await self.start_update(**given, wait_for_stage=WorkflowUpdateStage.COMPLETED)
        return await handle.result()

    def get_update_handle(
        self, id: str, *, workflow_run_id: str | None = None, result_type: Any = None
    ) -> WorkflowUpdateHandle[Any]:
        """The update that was sent as `id`."""
        run_id = workflow_run_id or self.run_id
        return WorkflowUpdateHandle(
            self._client, id, self.id, workflow_run_id=run_id, result_type=result_type
        )

    def get_update_handle_for(
        self, update: Any, id: str, *, workflow_run_id: str | None = None
    ) -> WorkflowUpdateHandle[Any]:
        """The same, with the answer read as the return type of the method `update`."""
        result_type = update_definition(update).result_type
        return self.get_update_handle(id, workflow_run_id=workflow_run_id, result_type=result_type)
