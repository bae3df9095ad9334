"""The client: one namespace of one server."""

import os
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from functools import partial
from ssl import SSLContext
from typing import Any, Self, overload

from tailrace.client.activity_calls import ActivityCalls
from tailrace.client.batches import Batches
from tailrace.client.calls import listed
from tailrace.client.channels import Channel
from tailrace.client.descriptions import (
    ChannelSummary,
    ReadToken,
    StreamSummary,
    TaskQueueDescription,
    described,
)
from tailrace.client.interceptors import ClientInterceptor
from tailrace.client.limits import Limits
from tailrace.client.namespaces import Namespaces
from tailrace.client.schedules import Schedules
from tailrace.client.sending import connect
from tailrace.client.streams import FeedItem, StandaloneStream, Stream, read_feed
from tailrace.client.task_queues import TaskQueues
from tailrace.client.workflow_calls import WorkflowCalls
from tailrace.codecs import PayloadCodec
from tailrace.codecs.chain import CodecChain
from tailrace.codecs.transport import EncodingTransport
from tailrace.converter import MAX_PAYLOAD_BYTES, Duration, Lifecycle, wire_fields
from tailrace.converter.options import wire_duration
from tailrace.interceptors import Interceptor, Plugin
from tailrace.records import Body
from tailrace.transport import DEFAULT_RETRY_SECONDS, DEFAULT_URL, Token, Transport, quote

__all__ = ["Client"]


def _checked(name: str, given: Any, *kinds: type) -> tuple[Any, ...]:
    items = (given,) if isinstance(given, kinds) else tuple(given or ())
    for item in items:
        if not isinstance(item, kinds):
            wanted = " or ".join(kind.__name__ for kind in kinds)
            raise TypeError(f"{name} takes instances of {wanted}, not {item!r}")
    return items


class Client(WorkflowCalls, ActivityCalls):
    """Share one across an event loop's tasks, and close it with `async with` or `close()`.

    Args:
        url: The server's address. The default is `$TAILRACE_URL`, or `http://127.0.0.1:7280`.
        namespace: The namespace that every call is in.
        token: A bearer token, or a plain or async function that gives one for every request.
        retry_timeout: How long a call goes on trying while the server is unreachable or busy.
        ssl: For HTTPS, in place of `$TAILRACE_CA_FILE`, `$TAILRACE_CERT_FILE` and
            `$TAILRACE_KEY_FILE`.
        proxy: An HTTP proxy's URL, in place of `$HTTPS_PROXY`.
        codecs: Applied in this order to every payload that is sent, and in reverse to every one
            that is received. The client's workers use them too.
        interceptors: A `ClientInterceptor` wraps this client's calls, and an `Interceptor` the
            work of its workers.
        plugins: The client takes their interceptors and codecs, after its own. Its workers take
            the rest.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        namespace: str = "default",
        token: Token | None = None,
        retry_timeout: Duration = DEFAULT_RETRY_SECONDS,
        ssl: SSLContext | None = None,
        proxy: str | None = None,
        codecs: Sequence[PayloadCodec] = (),
        interceptors: Sequence[ClientInterceptor | Interceptor] = (),
        plugins: Sequence[Plugin] = (),
    ) -> None:
        if not (token is None or isinstance(token, str) or callable(token)):
            raise TypeError(f"token takes a str or a function, not {type(token).__name__}")
        self.interceptors: tuple[ClientInterceptor | Interceptor, ...]
        self.interceptors = _checked("interceptors", interceptors, ClientInterceptor, Interceptor)
        self.plugins: tuple[Plugin, ...] = _checked("plugins", plugins, Plugin)
        all_codecs = [*_checked("codecs", codecs, PayloadCodec)]
        all_codecs += [codec for plugin in self.plugins for codec in plugin.codecs]
        self.codec = CodecChain(all_codecs) if all_codecs else None
        """All of its codecs as one, or None if it has none."""
        new_transport = partial(EncodingTransport, self.codec) if self.codec else Transport
        self.transport: Transport = new_transport(
            url or os.environ.get("TAILRACE_URL") or DEFAULT_URL,
            namespace,
            token,
            wire_duration("retry_timeout", retry_timeout),
            ssl=ssl,
            proxy=proxy,
        )
        self.schedules = Schedules(self.transport)
        """The calls on schedules, which start workflows at set times."""
        self.batches = Batches(self.transport)
        """The calls that act on every run that matches a filter."""
        self.limits = Limits(self.transport)
        """The calls that show and override concurrency and rate limits."""
        self.task_queues = TaskQueues(self.transport)
        """The calls that list task queues, and choose their builds."""
        self.namespaces = Namespaces(self.transport)
        """The calls that create, list, describe and change namespaces."""
        added = [each for plugin in self.plugins for each in plugin.interceptors]
        self._connection = connect(self.transport, [*self.interceptors, *added])

    @property
    def namespace(self) -> str:
        """The namespace that every call is in."""
        return self.transport.namespace

    @property
    def max_payload_bytes(self) -> float:
        """The size of the largest payload that can be sent: infinite if a codec offloads."""
        return self.codec.max_payload_bytes if self.codec else MAX_PAYLOAD_BYTES

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Close its connections. Any later call raises."""
        await self.transport.close()

    @overload
    def stream(self, stream_id: str, *, body_type: type[Body]) -> StandaloneStream[Body]: ...
    @overload
    def stream(self, stream_id: str, *, body_type: Any = None) -> StandaloneStream[Any]: ...
    def stream(self, stream_id: str, *, body_type: Any = None) -> StandaloneStream[Any]:
        """A handle to the standalone stream `stream_id`, whose bodies are read as `body_type`."""
        return StandaloneStream(
            self._connection.producers, f"streams/{quote(stream_id)}", body_type
        )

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
        """Create a standalone stream, or find it if it exists with the same lifecycle.

        Args:
            stream_id: Its id in the namespace.
            lifecycle: How large it may grow, and how long it is kept.
            body_type: The type to read its bodies as. The default is plain JSON.
        """
        stream = self.stream(stream_id, body_type=body_type)
        await stream.create(lifecycle)
        return stream

    def list_streams(
        self, query: str | None = None, *, page_size: int | None = None
    ) -> AsyncIterator[StreamSummary]:
        """The standalone streams that match the filter `query`, fetched `page_size` at a time."""
        fields = {"query": query, "page_size": page_size}
        return listed(self.transport, "streams", "streams", StreamSummary, fields)

    def feed(self, *streams: Stream[Any]) -> AsyncGenerator[FeedItem]:
        """Read up to 100 `streams` from their start on one connection, until all have ended."""
        return read_feed(self.transport, streams)

    async def create_read_token(
        self, *streams: Stream[Any], ttl: Duration | None = None
    ) -> ReadToken:
        """A token for a browser, which reads these `streams` and nothing else, for `ttl`."""
        body = wire_fields(sources=[stream.path for stream in streams], ttl=ttl)
        return described(await self.transport.post("read-tokens", body), ReadToken)

    def channel(self, name: str) -> Channel:
        """A handle to the independent channel `name`."""
        return Channel(self.transport, f"channels/{quote(name)}")

    def list_channels(self, *, page_size: int | None = None) -> AsyncIterator[ChannelSummary]:
        """The independent channels, fetched `page_size` at a time."""
        fields = {"page_size": page_size}
        return listed(self.transport, "channels", "channels", ChannelSummary, fields)

    async def describe_task_queue(self, task_queue: str) -> TaskQueueDescription:
        """The workers that have polled `task_queue` lately."""
        answer = await self.transport.get(f"task-queues/{quote(task_queue)}")
        return described(answer, TaskQueueDescription)
