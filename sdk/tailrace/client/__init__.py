"""The client: one namespace of one server."""

import os
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from ssl import SSLContext
from typing import Any, Self, Unpack, overload

from tailrace.client.activities import ActivityHandle, AsyncActivityHandle
from tailrace.client.calls import listed
from tailrace.client.channels import Channel
from tailrace.client.descriptions import (
    ActivitySummary,
    ChannelSummary,
    ReadToken,
    StreamSummary,
    TaskQueueDescription,
    WorkflowSummary,
    described,
)
from tailrace.client.execution import Argument, Result
from tailrace.client.namespaces import Namespaces
from tailrace.client.options import ActivityOptions, WorkflowOptions
from tailrace.client.producers import Producers
from tailrace.client.streams import FeedItem, StandaloneStream, Stream, read_feed
from tailrace.client.workflows import Workflow, WorkflowHandle
from tailrace.converter import MAX_PAYLOAD_BYTES, Duration, Lifecycle, to_seconds, wire_fields
from tailrace.definitions import workflow_definition
from tailrace.records import Body
from tailrace.transport import DEFAULT_RETRY_SECONDS, DEFAULT_URL, Token, Transport, quote

__all__ = ["Client"]


class Client:
    """Share one across an event loop's tasks, and close it with `async with` or `close()`."""

    def __init__(
        self,
        url: str | None = None,
        *,
        namespace: str = "default",
        token: Token | None = None,
        retry_timeout: Duration = DEFAULT_RETRY_SECONDS,
        ssl: SSLContext | None = None,
        proxy: str | None = None,
    ) -> None:
        """A token function, plain or async, is called for every request.

        A call goes on trying for `retry_timeout` while the server is away or overloaded.
        `ssl` takes the place of TAILRACE_CA_FILE, TAILRACE_CERT_FILE and TAILRACE_KEY_FILE, and
        `proxy` of HTTPS_PROXY.
        """
        url = url or os.environ.get("TAILRACE_URL") or DEFAULT_URL
        self.transport = Transport(
            url, namespace, token, to_seconds(retry_timeout), ssl=ssl, proxy=proxy
        )
        self.namespaces = Namespaces(self.transport)
        self.interceptors: tuple[object, ...] = ()
        self.plugins: tuple[Any, ...] = ()
        self.max_payload_bytes: float = MAX_PAYLOAD_BYTES
        self._producers = Producers(self.transport)

    @property
    def namespace(self) -> str:
        return self.transport.namespace

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self.transport.close()

    @overload
    async def start_workflow(
        self, workflow: Callable[[Workflow], Awaitable[Result]], **options: Unpack[WorkflowOptions]
    ) -> WorkflowHandle[Workflow, Result]: ...
    @overload
    async def start_workflow(
        self,
        workflow: Callable[[Workflow, Argument], Awaitable[Result]],
        arg: Argument,
        **options: Unpack[WorkflowOptions],
    ) -> WorkflowHandle[Workflow, Result]: ...
    @overload
    async def start_workflow(
        self,
        workflow: str,
        arg: object = None,
        *,
        result_type: Any = None,
        **options: Unpack[WorkflowOptions],
    ) -> WorkflowHandle[Any, Any]: ...
    async def start_workflow(
        self,
        workflow: object,
        arg: object = None,
        *,
        result_type: Any = None,
        **options: Unpack[WorkflowOptions],
    ) -> WorkflowHandle[Any, Any]:
        """Start a workflow, given its run method or its type's name."""
        return await WorkflowHandle.start(
            self._producers, workflow, arg, result_type, options, wait=False
        )

    @overload
    async def execute_workflow(
        self, workflow: Callable[[Workflow], Awaitable[Result]], **options: Unpack[WorkflowOptions]
    ) -> Result: ...
    @overload
    async def execute_workflow(
        self,
        workflow: Callable[[Workflow, Argument], Awaitable[Result]],
        arg: Argument,
        **options: Unpack[WorkflowOptions],
    ) -> Result: ...
    @overload
    async def execute_workflow(
        self,
        workflow: str,
        arg: object = None,
        *,
        result_type: Any = None,
        **options: Unpack[WorkflowOptions],
    ) -> Any: ...
    async def execute_workflow(
        self,
        workflow: object,
        arg: object = None,
        *,
        result_type: Any = None,
        **options: Unpack[WorkflowOptions],
    ) -> Any:
        """Start a workflow and wait for its result: one request, if it ends within 30 s."""
        handle = await WorkflowHandle.start(
            self._producers, workflow, arg, result_type, options, wait=True
        )
        return await handle.result()

    def get_workflow_handle(
        self, workflow_id: str, *, run_id: str | None = None, result_type: Any = None
    ) -> WorkflowHandle[Any, Any]:
        return WorkflowHandle(self._producers, workflow_id, run_id, result_type)

    def get_workflow_handle_for(
        self,
        workflow: Callable[[Workflow], Awaitable[Result]]
        | Callable[[Workflow, Any], Awaitable[Result]],
        workflow_id: str,
        *,
        run_id: str | None = None,
    ) -> WorkflowHandle[Workflow, Result]:
        """A handle that is typed by the workflow's run method."""
        result_type = workflow_definition(workflow).result_type
        return WorkflowHandle(self._producers, workflow_id, run_id, result_type)

    def list_workflows(
        self, query: str | None = None, *, page_size: int | None = None
    ) -> AsyncIterator[WorkflowSummary]:
        """The runs that match a filter such as `ExecutionStatus = 'running'`, newest first."""
        fields = {"query": query, "page_size": page_size}
        return listed(self.transport, "workflows", "executions", WorkflowSummary, fields)

    async def count_workflows(self, query: str | None = None) -> int:
        return int((await self.transport.get("workflow-count", {"query": query}))["count"])

    @overload
    async def start_activity(
        self,
        activity: Callable[..., Awaitable[Result]],
        arg: object = None,
        **options: Unpack[ActivityOptions],
    ) -> ActivityHandle[Result]: ...
    @overload
    async def start_activity(
        self,
        activity: Callable[..., Result],
        arg: object = None,
        **options: Unpack[ActivityOptions],
    ) -> ActivityHandle[Result]: ...
    @overload
    async def start_activity(
        self,
        activity: str,
        arg: object = None,
        *,
        result_type: Any = None,
        **options: Unpack[ActivityOptions],
    ) -> ActivityHandle[Any]: ...
    async def start_activity(
        self,
        activity: object,
        arg: object = None,
        *,
        result_type: Any = None,
        **options: Unpack[ActivityOptions],
    ) -> ActivityHandle[Any]:
        """Start an activity with no workflow around it."""
        return await ActivityHandle.start(
            self._producers, activity, arg, result_type, options, wait=False
        )

    @overload
    async def execute_activity(
        self,
        activity: Callable[..., Awaitable[Result]],
        arg: object = None,
        **options: Unpack[ActivityOptions],
    ) -> Result: ...
    @overload
    async def execute_activity(
        self,
        activity: Callable[..., Result],
        arg: object = None,
        **options: Unpack[ActivityOptions],
    ) -> Result: ...
    @overload
    async def execute_activity(
        self,
        activity: str,
        arg: object = None,
        *,
        result_type: Any = None,
        **options: Unpack[ActivityOptions],
    ) -> Any: ...
    async def execute_activity(
        self,
        activity: object,
        arg: object = None,
        *,
        result_type: Any = None,
        **options: Unpack[ActivityOptions],
    ) -> Any:
        """Start a standalone activity and wait for its result."""
        handle = await ActivityHandle.start(
            self._producers, activity, arg, result_type, options, wait=True
        )
        return await handle.result()

    def get_activity_handle(
        self, activity_id: str, *, run_id: str | None = None, result_type: Any = None
    ) -> ActivityHandle[Any]:
        return ActivityHandle(self._producers, activity_id, run_id, result_type)

    def list_activities(
        self, query: str | None = None, *, page_size: int | None = None
    ) -> AsyncIterator[ActivitySummary]:
        fields = {"query": query, "page_size": page_size}
        return listed(self.transport, "activities", "executions", ActivitySummary, fields)

    def get_async_activity_handle(self, task_token: str) -> AsyncActivityHandle:
        return AsyncActivityHandle(self.transport, task_token)

    @overload
    def stream(self, stream_id: str, *, body_type: type[Body]) -> StandaloneStream[Body]: ...
    @overload
    def stream(self, stream_id: str, *, body_type: Any = None) -> StandaloneStream[Any]: ...
    def stream(self, stream_id: str, *, body_type: Any = None) -> StandaloneStream[Any]:
        """A handle to a standalone stream, whose bodies are read as `body_type`."""
        return StandaloneStream(self._producers, f"streams/{quote(stream_id)}", body_type)

    @overload
    async def create_stream(
        self, stream_id: str, lifecycle: Lifecycle | None = None, *, body_type: type[Body]
    ) -> StandaloneStream[Body]: ...
    @overload
    async def create_stream(
        self, stream_id: str, lifecycle: Lifecycle | None = None, *, body_type: Any = None
    ) -> StandaloneStream[Any]: ...
    async def create_stream(
        self, stream_id: str, lifecycle: Lifecycle | None = None, *, body_type: Any = None
    ) -> StandaloneStream[Any]:
        """Create a standalone stream, or find it if it exists with the same lifecycle."""
        stream = self.stream(stream_id, body_type=body_type)
        await stream.create(lifecycle)
        return stream

    def list_streams(
        self, query: str | None = None, *, page_size: int | None = None
    ) -> AsyncIterator[StreamSummary]:
        fields = {"query": query, "page_size": page_size}
        return listed(self.transport, "streams", "streams", StreamSummary, fields)

    def feed(self, *streams: Stream[Any]) -> AsyncGenerator[FeedItem]:
        """Read up to 100 streams from their start on one connection, until all have ended."""
        return read_feed(self.transport, streams)

    async def create_read_token(
        self, *streams: Stream[Any], ttl: Duration | None = None
    ) -> ReadToken:
        """A token for a browser, which reads these streams and nothing else."""
        body = wire_fields(sources=[stream.path for stream in streams], ttl=ttl)
        return described(await self.transport.post("read-tokens", body), ReadToken)

    def channel(self, name: str) -> Channel:
        """A handle to an independent channel."""
        return Channel(self.transport, f"channels/{quote(name)}")

    def list_channels(self, *, page_size: int | None = None) -> AsyncIterator[ChannelSummary]:
        fields = {"page_size": page_size}
        return listed(self.transport, "channels", "channels", ChannelSummary, fields)

    async def describe_task_queue(self, task_queue: str) -> TaskQueueDescription:
        answer = await self.transport.get(f"task-queues/{quote(task_queue)}")
        return described(answer, TaskQueueDescription)
