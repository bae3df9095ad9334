"""A client's interceptors and plugins."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from typing import Any

from tailrace.temporal._plugins import NamedPlugin
from tailrace.temporal.client import _inputs as calls
from tailrace.temporal.service import ConnectConfig, ServiceClient

ClientConfig = dict[str, Any]
ClientConnectConfig = dict[str, Any]


class OutboundInterceptor:
    """Wraps a client's calls. Each method passes its call on to `next`."""

    def __init__(self, next: "OutboundInterceptor") -> None:
        self.next = next

    async def start_workflow(self, input: calls.StartWorkflowInput) -> Any:
        return await self.next.start_workflow(input)

    async def cancel_workflow(self, input: calls.CancelWorkflowInput) -> None:
        await self.next.cancel_workflow(input)

    async def terminate_workflow(self, input: calls.TerminateWorkflowInput) -> None:
        await self.next.terminate_workflow(input)

    async def describe_workflow(self, input: calls.DescribeWorkflowInput) -> Any:
        return await self.next.describe_workflow(input)

    def fetch_workflow_history_events(self, input: calls.FetchWorkflowHistoryEventsInput) -> Any:
        return self.next.fetch_workflow_history_events(input)

    def list_workflows(self, input: calls.ListWorkflowsInput) -> Any:
        return self.next.list_workflows(input)

    async def count_workflows(self, input: calls.CountWorkflowsInput) -> Any:
        return await self.next.count_workflows(input)

    async def query_workflow(self, input: calls.QueryWorkflowInput) -> Any:
        return await self.next.query_workflow(input)

    async def signal_workflow(self, input: calls.SignalWorkflowInput) -> None:
        await self.next.signal_workflow(input)

    async def start_workflow_update(self, input: calls.StartWorkflowUpdateInput) -> Any:
        return await self.next.start_workflow_update(input)

    async def start_update_with_start_workflow(
        self, input: calls.StartWorkflowUpdateWithStartInput
    ) -> Any:
        return await self.next.start_update_with_start_workflow(input)

    async def start_activity(self, input: calls.StartActivityInput) -> Any:
        return await self.next.start_activity(input)

    async def cancel_activity(self, input: calls.CancelActivityInput) -> None:
        await self.next.cancel_activity(input)

    async def terminate_activity(self, input: calls.TerminateActivityInput) -> None:
        await self.next.terminate_activity(input)

    async def pause_activity(self, input: calls.PauseActivityInput) -> None:
        await self.next.pause_activity(input)

    async def unpause_activity(self, input: calls.UnpauseActivityInput) -> None:
        await self.next.unpause_activity(input)

    async def describe_activity(self, input: calls.DescribeActivityInput) -> Any:
        return await self.next.describe_activity(input)

    def list_activities(self, input: calls.ListActivitiesInput) -> Any:
        return self.next.list_activities(input)

    async def count_activities(self, input: calls.CountActivitiesInput) -> Any:
        return await self.next.count_activities(input)

    async def heartbeat_async_activity(self, input: calls.HeartbeatAsyncActivityInput) -> None:
        await self.next.heartbeat_async_activity(input)

    async def complete_async_activity(self, input: calls.CompleteAsyncActivityInput) -> None:
        await self.next.complete_async_activity(input)

    async def fail_async_activity(self, input: calls.FailAsyncActivityInput) -> None:
        await self.next.fail_async_activity(input)

    async def report_cancellation_async_activity(
        self, input: calls.ReportCancellationAsyncActivityInput
    ) -> None:
        await self.next.report_cancellation_async_activity(input)

    async def create_schedule(self, input: calls.CreateScheduleInput) -> Any:
        return await self.next.create_schedule(input)

    def list_schedules(self, input: calls.ListSchedulesInput) -> Any:
        return self.next.list_schedules(input)

    async def backfill_schedule(self, input: calls.BackfillScheduleInput) -> None:
        await self.next.backfill_schedule(input)

    async def delete_schedule(self, input: calls.DeleteScheduleInput) -> None:
        await self.next.delete_schedule(input)

    async def describe_schedule(self, input: calls.DescribeScheduleInput) -> Any:
        return await self.next.describe_schedule(input)

    async def pause_schedule(self, input: calls.PauseScheduleInput) -> None:
        await self.next.pause_schedule(input)

    async def trigger_schedule(self, input: calls.TriggerScheduleInput) -> None:
        await self.next.trigger_schedule(input)

    async def unpause_schedule(self, input: calls.UnpauseScheduleInput) -> None:
        await self.next.unpause_schedule(input)

    async def update_schedule(self, input: calls.UpdateScheduleInput) -> None:
        await self.next.update_schedule(input)


class Interceptor:
    """What a client is given. If it is a worker's `Interceptor` too, its workers use it."""

    def intercept_client(self, next: OutboundInterceptor) -> OutboundInterceptor:
        """Called once for each client. Gives a wrapper around `next`."""
        return next


class Plugin(NamedPlugin, ABC):
    """Changes a client as it is made. If it is a worker's `Plugin` too, its workers use it."""

    @abstractmethod
    def configure_client(self, config: ClientConfig) -> ClientConfig:
        """Gives the client's arguments, changed."""

    @abstractmethod
    async def connect_service_client(
        self, config: ConnectConfig, next: Callable[[ConnectConfig], Awaitable[ServiceClient]]
    ) -> ServiceClient:
        """Wraps the connecting, which `next` does."""
