"""The client."""

import os
import socket
from collections.abc import Mapping, Sequence
from typing import Any, Self

from tailrace.client.interceptors import ClientInterceptor
from tailrace.definitions import workflow_definition
from tailrace.temporal import service
from tailrace.temporal._options import EMPTY, AnySearchAttributes, build, passed_on
from tailrace.temporal._plugins import wrapped
from tailrace.temporal._unsupported import UnsupportedError, refuse
from tailrace.temporal.client import _inputs as calls
from tailrace.temporal.client import _pages
from tailrace.temporal.client._activities import ActivityHandle, AsyncActivityHandle
from tailrace.temporal.client._base import Metadata, Timeout
from tailrace.temporal.client._descriptions import WorkflowExecutionCount
from tailrace.temporal.client._interceptors import ClientConfig, Plugin
from tailrace.temporal.client._schedule_handles import ScheduleHandle
from tailrace.temporal.client._schedules import Schedule, ScheduleBackfill
from tailrace.temporal.client._sending import Sender
from tailrace.temporal.client._starts import Starts
from tailrace.temporal.client._starts import (
    WithStartWorkflowOperation as WithStartWorkflowOperation,
)
from tailrace.temporal.client._workflows import WorkflowHandle
from tailrace.temporal.common import HeaderCodecBehavior, QueryRejectCondition
from tailrace.temporal.converter import DataConverter
from tailrace.temporal.runtime import Runtime


class Client(Starts):
    """One namespace of one server. Get one from `connect`. It needs no closing.

    `interceptors` may also hold the SDK's own, which see each call after Temporal's, as JSON.
    """

    def __init__(
        self,
        service_client: service.ServiceClient,
        *,
        namespace: str = "default",
        data_converter: DataConverter = DataConverter.default,
        plugins: Sequence[Plugin] = (),
        interceptors: Sequence[Any] = (),
        default_workflow_query_reject_condition: QueryRejectCondition | None = None,
        header_codec_behavior: HeaderCodecBehavior = HeaderCodecBehavior.NO_CODEC,
    ) -> None:
        plugins, interceptors = list(plugins), list(interceptors)
        self._given = config = passed_on(locals())
        for plugin in plugins:
            config = plugin.configure_client(_copy(config))
        hides_headers = config["header_codec_behavior"] is not HeaderCodecBehavior.NO_CODEC
        refuse("codecs leave headers readable", header_codec_behavior=hides_headers)
        super().__init__(config)
        self._outbound = Sender(self)
        for interceptor in reversed(config["interceptors"]):
            if hasattr(interceptor, "intercept_client") and not isinstance(
                interceptor, ClientInterceptor
            ):
                self._outbound = interceptor.intercept_client(self._outbound)

    @classmethod
    async def connect(
        cls,
        target_host: str,
        *,
        namespace: str = "default",
        api_key: str | None = None,
        data_converter: DataConverter = DataConverter.default,
        plugins: Sequence[Plugin] = (),
        interceptors: Sequence[Any] = (),
        default_workflow_query_reject_condition: QueryRejectCondition | None = None,
        tls: bool | service.TLSConfig | None = None,
        retry_config: service.RetryConfig | None = None,
        keep_alive_config: service.KeepAliveConfig | None = None,
        connect_timeout: Timeout = None,
        rpc_metadata: Metadata = EMPTY,
        identity: str | None = None,
        lazy: bool = False,
        runtime: Runtime | None = None,
        http_connect_proxy_config: service.HttpConnectProxyConfig | None = None,
        dns_load_balancing_config: object = None,
        grpc_compression: object = None,
        payload_limits: object = None,
        header_codec_behavior: HeaderCodecBehavior = HeaderCodecBehavior.NO_CODEC,
    ) -> Self:
        """Connects to `target_host`, which is `host:port` or a URL. `api_key` is a bearer token."""
        identity = identity or f"{os.getpid()}@{socket.gethostname()}"
        config = build(service.ConnectConfig, locals())
        connect = wrapped(plugins, "connect_service_client", service.ServiceClient.connect)
        return cls(
            await connect(config),
            namespace=namespace,
            data_converter=data_converter,
            plugins=plugins,
            interceptors=interceptors,
            default_workflow_query_reject_condition=default_workflow_query_reject_condition,
            header_codec_behavior=header_codec_behavior,
        )

    def config(self, *, active_config: bool = False) -> ClientConfig:
        """The arguments that it was made with, or with `active_config`, as plugins left them."""
        return _copy(self._config if active_config else self._given)

    @property
    def identity(self) -> str:
        """Its workers' name in histories."""
        return self.service_client.config.identity

    @property
    def api_key(self) -> str | None:
        """The bearer token. Set it to renew it."""
        return self.service_client.config.api_key

    @api_key.setter
    def api_key(self, value: str | None) -> None:
        self.service_client.update_api_key(value)

    @property
    def rpc_metadata(self) -> Metadata:
        """Of these, only a bearer token in `authorization` is sent."""
        return self.service_client.config.rpc_metadata

    @rpc_metadata.setter
    def rpc_metadata(self, value: Metadata) -> None:
        self.service_client.update_rpc_metadata(value)

    def get_workflow_handle(
        self,
        workflow_id: str,
        *,
        run_id: str | None = None,
        first_execution_run_id: str | None = None,
        result_type: Any = None,
    ) -> WorkflowHandle[Any, Any]:
        """A handle to a workflow. Making one calls nothing."""
        return WorkflowHandle(
            self,
            workflow_id,
            run_id=run_id,
            result_run_id=run_id,
            first_execution_run_id=first_execution_run_id,
            result_type=result_type,
        )

    def get_workflow_handle_for(
        self,
        workflow: Any,
        workflow_id: str,
        *,
        run_id: str | None = None,
        first_execution_run_id: str | None = None,
    ) -> WorkflowHandle[Any, Any]:
        """The same, with the result read as the return type of the run method `workflow`."""
        return self.get_workflow_handle(
            workflow_id,
            run_id=run_id,
            first_execution_run_id=first_execution_run_id,
            result_type=workflow_definition(workflow).result_type,
        )

    def list_workflows(
        self,
        query: str | None = None,
        *,
        limit: int | None = None,
        page_size: int = 1000,
        next_page_token: bytes | None = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> _pages.WorkflowExecutionAsyncIterator:
        """The runs that match the filter `query`."""
        runs: _pages.WorkflowExecutionAsyncIterator = self._outbound.list_workflows(
            build(calls.ListWorkflowsInput, locals())
        )
        return runs

    async def count_workflows(
        self, query: str | None = None, rpc_metadata: Metadata = EMPTY, rpc_timeout: Timeout = None
    ) -> WorkflowExecutionCount:
        """How many runs match the filter `query`."""
        input = build(calls.CountWorkflowsInput, locals())
        count: WorkflowExecutionCount = await self._outbound.count_workflows(input)
        return count

    def get_activity_handle(
        self, activity_id: str, *, run_id: str | None = None, result_type: Any = None
    ) -> ActivityHandle[Any]:
        """A handle to a standalone activity."""
        return ActivityHandle(self, activity_id, run_id=run_id, result_type=result_type)

    def list_activities(
        self,
        query: str,
        *,
        limit: int | None = None,
        page_size: int = 1000,
        next_page_token: bytes | None = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> _pages.ActivityExecutionAsyncIterator:
        """The standalone activities that match the filter `query`."""
        activities: _pages.ActivityExecutionAsyncIterator = self._outbound.list_activities(
            build(calls.ListActivitiesInput, locals())
        )
        return activities

    async def count_activities(
        self,
        query: str | None = None,
        *,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> WorkflowExecutionCount:
        """How many match the filter `query`. It reads their whole list."""
        input = build(calls.CountActivitiesInput, locals())
        count: WorkflowExecutionCount = await self._outbound.count_activities(input)
        return count

    def get_async_activity_handle(
        self,
        *,
        workflow_id: str | None = None,
        run_id: str | None = None,
        activity_id: str | None = None,
        task_token: bytes | None = None,
    ) -> AsyncActivityHandle:
        """A handle to the attempt whose `activity.info().task_token` is `task_token`."""
        if workflow_id or run_id or activity_id or not task_token:
            raise UnsupportedError("Finishing an activity by its ids", "give its task_token")
        return AsyncActivityHandle(self, task_token)

    async def create_schedule(
        self,
        id: str,
        schedule: Schedule,
        *,
        trigger_immediately: bool = False,
        backfill: Sequence[ScheduleBackfill] = (),
        memo: Mapping[str, Any] | None = None,
        search_attributes: AnySearchAttributes | None = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> ScheduleHandle:
        """Creates a schedule. Raises `ScheduleAlreadyRunningError` if its id is taken."""
        input = build(calls.CreateScheduleInput, locals())
        handle: ScheduleHandle = await self._outbound.create_schedule(input)
        return handle

    def get_schedule_handle(self, id: str) -> ScheduleHandle:
        """A handle to a schedule."""
        return ScheduleHandle(self, id)

    async def list_schedules(
        self,
        query: str | None = None,
        *,
        page_size: int = 1000,
        next_page_token: bytes | None = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> _pages.ScheduleAsyncIterator:
        """All the schedules."""
        schedules: _pages.ScheduleAsyncIterator = self._outbound.list_schedules(
            build(calls.ListSchedulesInput, locals())
        )
        return schedules


def _copy(config: ClientConfig) -> ClientConfig:
    return config | {name: list(config[name]) for name in ("plugins", "interceptors")}
