"""The end of a client's interceptors, where a call goes to the SDK's client as JSON."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from tailrace import errors
from tailrace.client import workflow_calls
from tailrace.client.calls import LONG_POLL_SECONDS, new_request_id
from tailrace.temporal import exceptions
from tailrace.temporal._activity_context import ActivityCancellationDetails
from tailrace.temporal._failures import to_sdk
from tailrace.temporal._options import sdk_options
from tailrace.temporal._unsupported import BUILDS, refuse
from tailrace.temporal._values import headers_to_wire
from tailrace.temporal.client import _descriptions as found
from tailrace.temporal.client import _errors, _pages, _schedule_wire
from tailrace.temporal.client import _inputs as calls
from tailrace.temporal.client._activities import ActivityHandle
from tailrace.temporal.client._base import ClientBase
from tailrace.temporal.client._interceptors import OutboundInterceptor
from tailrace.temporal.client._schedule_handles import ScheduleHandle
from tailrace.temporal.client._schedules import (
    ScheduleBackfill,
    ScheduleOverlapPolicy,
    ScheduleUpdateInput,
)
from tailrace.temporal.client._updates import WorkflowUpdateHandle, update_call
from tailrace.temporal.client._workflows import WorkflowHandle
from tailrace.temporal.common import QueryRejectCondition
from tailrace.temporal.service import _call

_NO_NOTES = "a schedule has no memo or search attributes. Give them to its action"


@contextmanager
def _if_taken(reason: str, error_for: Callable[[str | None], Exception]) -> Iterator[None]:
    try:
        yield
    except errors.ApiError as error:
        if error.reason != reason:
            raise
        raise error_for(error.details.get("run_id")) from None


def _overlap(policy: ScheduleOverlapPolicy | None) -> Any:
    return policy and policy.name.lower()


class _Calls(OutboundInterceptor):
    def __init__(self, client: ClientBase) -> None:
        self._client, self._values = client, client._values

    def _listing(self, path: str, key: str, input: Any, read: Callable[[Any], Any]) -> Any:
        async def fetch(size: int | None, token: str | None) -> tuple[list[Any], str | None]:
            query = {"query": input.query or None, "page_size": size, "next_page_token": token}
            page = await self._client.native.transport.get(path, query)
            return list(map(read, page[key])), page["next_page_token"]

        return self._client, input, fetch


class _WorkflowCalls(_Calls):
    def _workflow(self, input: calls._OfWorkflow) -> Any:
        return self._client.native.get_workflow_handle(input.id, run_id=input.run_id)

    def _start_options(self, input: calls.UpdateWithStartStartWorkflowInput) -> dict[str, Any]:
        refuse(BUILDS, versioning_override=input.versioning_override)
        options = sdk_options(input) | {"id": input.id, "memo": self._values.write_memo(input.memo)}
        if options.get("id_reuse_policy") == "terminate_if_running":
            options |= {"id_reuse_policy": None, "id_conflict_policy": "terminate_existing"}
        return options | {"headers": headers_to_wire(input.headers)}

    def _if_started(self, input: calls.UpdateWithStartStartWorkflowInput) -> Any:
        error = exceptions.WorkflowAlreadyStartedError
        return _if_taken(
            "workflow_already_started",
            lambda run_id: error(input.id, input.workflow, run_id=run_id),
        )

    def _started(self, input: calls.UpdateWithStartStartWorkflowInput, handle: Any) -> Any:
        return WorkflowHandle(
            self._client,
            input.id,
            result_run_id=handle.result_run_id,
            first_execution_run_id=handle.result_run_id,
            result_type=input.ret_type,
        )

    async def start_workflow(self, input: calls.StartWorkflowInput) -> Any:
        options, args = self._start_options(input), self._values.write_all(input.args)
        if input.start_signal:
            options["start_signal"] = input.start_signal
            options["start_signal_args"] = self._values.write_all(input.start_signal_args)
        async with _call(input.rpc_timeout):
            with self._if_started(input):
                handle = await self._client.native.start_workflow(input.workflow, *args, **options)
        return self._started(input, handle)

    async def cancel_workflow(self, input: calls.CancelWorkflowInput) -> None:
        async with _call(input.rpc_timeout):
            try:
                await self._workflow(input).cancel(input.reason or None)
            except errors.ApiError as error:
                if error.reason != "workflow_closed":
                    raise

    async def terminate_workflow(self, input: calls.TerminateWorkflowInput) -> None:
        async with _call(input.rpc_timeout):
            await self._workflow(input).terminate(input.reason or None)

    async def describe_workflow(self, input: calls.DescribeWorkflowInput) -> Any:
        async with _call(input.rpc_timeout):
            wire = (await self._workflow(input).describe()).raw
        client = self._client
        return found.WorkflowExecutionDescription._of(wire, client.namespace, client.data_converter)

    def fetch_workflow_history_events(self, input: calls.FetchWorkflowHistoryEventsInput) -> Any:
        is_last_only = input.event_filter_type is found.WorkflowHistoryEventFilterType.CLOSE_EVENT
        wait = LONG_POLL_SECONDS if input.wait_new_event else 0

        async def fetch(size: int | None, token: str | None) -> tuple[list[Any], str | None]:
            run_id, event_id = token.split() if token else (input.run_id, "1")
            query = {"run_id": run_id, "from_event_id": event_id, "page_size": size, "wait": wait}
            path = f"{self._workflow(input).path}/history"
            page = await self._client.native.transport.get(path, query | {"include_records": True})
            pages._stream_slices += page["stream_slices"]
            goes_on = not page["done"] and (page["events"] or wait)
            events = page["events"][-1:] * page["done"] if is_last_only else page["events"]
            return events, f"{page['run_id']} {page['next_event_id']}" if goes_on else None

        pages = _pages.WorkflowHistoryEventAsyncIterator(self._client, input, fetch)
        pages._stream_slices = []
        return pages

    def list_workflows(self, input: calls.ListWorkflowsInput) -> Any:
        def read(wire: Mapping[str, Any]) -> Any:
            client = self._client
            return found.WorkflowExecution._of(wire, client.namespace, client.data_converter)

        listing = self._listing("workflows", "executions", input, read)
        return _pages.WorkflowExecutionAsyncIterator(*listing)

    async def count_workflows(self, input: calls.CountWorkflowsInput) -> Any:
        async with _call(input.rpc_timeout):
            count = await self._client.native.count_workflows(input.query or None)
        return found.WorkflowExecutionCount(count, [])

    async def query_workflow(self, input: calls.QueryWorkflowInput) -> Any:
        handle, args = self._workflow(input), self._values.write_all(input.args)
        async with _call(input.rpc_timeout):
            if input.reject_condition not in (None, QueryRejectCondition.NONE):
                status = (await handle.describe()).status
                allows_completed = input.reject_condition is not QueryRejectCondition.NOT_OPEN
                if status != "running" and not (allows_completed and status == "completed"):
                    rejected = found.WorkflowExecutionStatus[status.upper()]
                    raise _errors.WorkflowQueryRejectedError(rejected)
            headers = headers_to_wire(input.headers)
            try:
                wire = await handle.query(
                    input.query, *args, wait=LONG_POLL_SECONDS, headers=headers
                )
            except errors.QueryFailedError as error:
                cause: Any = error.cause
                raise _errors.WorkflowQueryFailedError(cause.message) from None
        return self._values.read(wire, input.ret_type)

    async def signal_workflow(self, input: calls.SignalWorkflowInput) -> None:
        args, headers = self._values.write_all(input.args), headers_to_wire(input.headers)
        async with _call(input.rpc_timeout):
            await self._workflow(input).signal(input.signal, *args, headers=headers)

    async def _update(
        self,
        send: Callable[..., Any],
        input: calls.UpdateWithStartUpdateWorkflowInput,
        on_sent: Callable[[], None] = lambda: None,
        **more: Any,
    ) -> Any:
        args, headers = self._values.write_all(input.args), headers_to_wire(input.headers)
        sent = await send(input.update, *args, update_id=input.update_id, headers=headers, **more)
        on_sent()
        if input.wait_for_stage is found.WorkflowUpdateStage.COMPLETED:
            with suppress(errors.UpdateFailedError):
                await sent.result()
        return WorkflowUpdateHandle(
            self._client,
            sent.id,
            sent.workflow_id,
            workflow_run_id=sent.run_id,
            result_type=input.ret_type,
            known_outcome=sent._state,
        )

    async def start_workflow_update(self, input: calls.StartWorkflowUpdateInput) -> Any:
        async with update_call(input.rpc_timeout):
            return await self._update(self._workflow(input).start_update, input)

    async def start_update_with_start_workflow(
        self, input: calls.StartWorkflowUpdateWithStartInput
    ) -> Any:
        given = input.start_workflow_input
        args = self._values.write_all(given.args)
        start = workflow_calls.WorkflowStart(given.workflow, *args, **self._start_options(given))
        async with update_call(input.rpc_timeout):
            with self._if_started(given):
                return await self._update(
                    self._client.native.start_update_with_start,
                    input.update_workflow_input,
                    lambda: input._on_start(self._started(given, start.handle)),
                    start=start,
                )


class _ActivityCalls(_Calls):
    def _activity(self, input: calls._OfActivity) -> Any:
        native = self._client.native
        return native.get_activity_handle(input.activity_id, run_id=input.activity_run_id)

    async def start_activity(self, input: calls.StartActivityInput) -> Any:
        refuse("only a workflow's start can be delayed", start_delay=input.start_delay)
        if not (input.start_to_close_timeout or input.schedule_to_close_timeout):
            raise ValueError(
                "An activity needs start_to_close_timeout or schedule_to_close_timeout."
            )
        name, args = input.activity_type, self._values.write_all(input.args)
        options: Any = sdk_options(input) | {
            "id": input.id,
            "headers": headers_to_wire(input.headers),
        }
        taken = exceptions.ActivityAlreadyStartedError
        async with _call(input.rpc_timeout):
            with _if_taken("activity_already_started", lambda it: taken(input.id, name, run_id=it)):
                run_id = (
                    await self._client.native.start_activity(name, *args, **options)
                ).result_run_id
        return ActivityHandle(self._client, input.id, run_id=run_id, result_type=input.result_type)

    async def cancel_activity(self, input: calls.CancelActivityInput) -> None:
        async with _call(input.rpc_timeout):
            await self._activity(input).cancel(input.reason or None)

    async def terminate_activity(self, input: calls.TerminateActivityInput) -> None:
        async with _call(input.rpc_timeout):
            await self._activity(input).terminate(input.reason or None)

    async def pause_activity(self, input: calls.PauseActivityInput) -> None:
        async with _call(input.rpc_timeout):
            await self._activity(input).pause()

    async def unpause_activity(self, input: calls.UnpauseActivityInput) -> None:
        async with _call(input.rpc_timeout):
            await self._activity(input).resume()

    async def describe_activity(self, input: calls.DescribeActivityInput) -> Any:
        async with _call(input.rpc_timeout):
            wire = (await self._activity(input).describe()).raw
        describe = found.ActivityExecutionDescription._described
        return describe(wire, self._client.namespace, self._client.data_converter)

    def list_activities(self, input: calls.ListActivitiesInput) -> Any:
        def read(wire: Mapping[str, Any]) -> Any:
            return found.ActivityExecution._of(wire, self._client.namespace)

        listing = self._listing("activities", "executions", input, read)
        return _pages.ActivityExecutionAsyncIterator(*listing)

    async def count_activities(self, input: calls.CountActivitiesInput) -> Any:
        count = 0
        async with _call(input.rpc_timeout):
            async for _ in self._client.native.list_activities(input.query or None):
                count += 1
        return found.ActivityExecutionCount(count, [])

    def _attempt(self, input: calls._OfAttempt) -> Any:
        return self._client.native.get_async_activity_handle(input.id_or_token.decode())

    async def heartbeat_async_activity(self, input: calls.HeartbeatAsyncActivityInput) -> None:
        async with _call(input.rpc_timeout):
            if await self._attempt(input).heartbeat(self._values.write_all(input.details)):
                details = ActivityCancellationDetails(cancel_requested=True)
                raise _errors.AsyncActivityCancelledError(details)

    async def complete_async_activity(self, input: calls.CompleteAsyncActivityInput) -> None:
        async with _call(input.rpc_timeout):
            await self._attempt(input).complete(self._values.write(input.result))

    async def fail_async_activity(self, input: calls.FailAsyncActivityInput) -> None:
        details = self._values.write_all(input.last_heartbeat_details) or None
        async with _call(input.rpc_timeout):
            await self._attempt(input).fail(to_sdk(input.error, self._values), details=details)

    async def report_cancellation_async_activity(
        self, input: calls.ReportCancellationAsyncActivityInput
    ) -> None:
        async with _call(input.rpc_timeout):
            await self._attempt(input).report_cancellation(self._values.write_all(input.details))


class _ScheduleCalls(_Calls):
    def _schedule(self, input: calls.DescribeScheduleInput) -> Any:
        return self._client.native.schedules.get(input.id)

    async def _backfill(
        self, input: calls.DescribeScheduleInput, backfills: Sequence[ScheduleBackfill]
    ) -> None:
        for each in backfills:
            times = map(_schedule_wire.wire_time, (each.start_at, each.end_at))
            schedule = self._schedule(input)
            overlap = _overlap(each.overlap) or (await schedule.describe()).overlap
            await schedule.backfill(*times, overlap=overlap)

    async def create_schedule(self, input: calls.CreateScheduleInput) -> Any:
        refuse(_NO_NOTES, memo=input.memo, search_attributes=input.search_attributes)
        body = _schedule_wire.schedule_to_wire(input.schedule, self._values)
        body["request_id"] = new_request_id()
        async with _call(input.rpc_timeout):
            with _if_taken("schedule_exists", lambda _: _errors.ScheduleAlreadyRunningError()):
                await self._client.native.transport.post(self._schedule(input).path, body)
            if input.trigger_immediately:
                await self._schedule(input).trigger()
            await self._backfill(input, input.backfill)
        return ScheduleHandle(self._client, input.id)

    def list_schedules(self, input: calls.ListSchedulesInput) -> Any:
        refuse("the list of schedules has no filter", query=input.query)
        listing = self._listing("schedules", "schedules", input, _schedule_wire.list_entry_of)
        return _pages.ScheduleAsyncIterator(*listing)

    async def describe_schedule(self, input: calls.DescribeScheduleInput) -> Any:
        async with _call(input.rpc_timeout):
            return _schedule_wire.description_of((await self._schedule(input).describe()).raw)

    async def update_schedule(self, input: calls.UpdateScheduleInput) -> None:
        update = input.updater(ScheduleUpdateInput(await self.describe_schedule(input)))
        if update := await update if inspect.isawaitable(update) else update:
            refuse(_NO_NOTES, search_attributes=update.search_attributes)
            body = _schedule_wire.schedule_to_wire(update.schedule, self._values)
            async with _call(input.rpc_timeout):
                await self._client.native.transport.call("PATCH", self._schedule(input).path, body)

    async def backfill_schedule(self, input: calls.BackfillScheduleInput) -> None:
        async with _call(input.rpc_timeout):
            await self._backfill(input, input.backfills)

    async def trigger_schedule(self, input: calls.TriggerScheduleInput) -> None:
        async with _call(input.rpc_timeout):
            await self._schedule(input).trigger(overlap=_overlap(input.overlap))

    async def pause_schedule(self, input: calls.PauseScheduleInput) -> None:
        async with _call(input.rpc_timeout):
            await self._schedule(input).pause(input.note)

    async def unpause_schedule(self, input: calls.UnpauseScheduleInput) -> None:
        async with _call(input.rpc_timeout):
            await self._schedule(input).resume(input.note)

    async def delete_schedule(self, input: calls.DeleteScheduleInput) -> None:
        async with _call(input.rpc_timeout):
            await self._schedule(input).delete()


class Sender(_WorkflowCalls, _ActivityCalls, _ScheduleCalls):
    pass
