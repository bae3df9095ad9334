"""Server-sent events.

Only `event: end` tells a reader that it has everything. A permanent error ends the response cleanly
after a `problem`; a transient one, and a shutdown, break the connection so that every client comes
back. Nothing is queued for a reader: the next batch is asked for once the last has left.

The iterator is never cancelled, so it cannot be stopped inside a query. It ends its own waits on
`call.hangup`, and is closed at its next `yield`.

sse-starlette sends the stream, with several tasks for each reader, and a response is broken by
leaving it unfinished. Where the server offers its socket, the stream is sent with no task, which
lets a node hold many more idle readers.
"""

import asyncio
import logging
import math
import time
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence
from contextlib import aclosing, suppress
from typing import Any, ClassVar, Self, cast

import anyio
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.types import Message, Receive, Scope, Send

from ...engine.errors import Refusal, Unavailable
from ...services.access import token_expired
from .call import CALL_KEY, Call
from .connection import AsgiConnection, Socket
from .errors import Internal, encode_problem, is_transient, retry_seconds
from .paths import is_in_process
from .replies import NO_STORE

logger = logging.getLogger(__name__)

# How long sse-starlette lets a stream say that the server is shutting down.
FAREWELL_SECONDS = 1.0
# A batch that waits for its reader exists as records, as frames, and as the chunk that is sent.
COPIES_OF_A_BATCH = 4

_HEADERS = {
    "content-type": "text/event-stream; charset=utf-8",
    "cache-control": "no-store, no-transform",
    "x-accel-buffering": "no",
}

_COMMENT_EVENT = ServerSentEvent(comment="", sep="\n")
_COMMENT = _COMMENT_EVENT.encode()
_END = ServerSentEvent("{}", event="end", sep="\n").encode()
# JSON allows these bare in a string, but some clients split lines at them.
_LINE_BREAKS = [(char.encode(), b"\\u%04x" % ord(char)) for char in "\x85\u2028\u2029"]

Batch = bytes | Sequence[bytes]


def _escaped(data: bytes) -> bytes:
    if not data.isascii():
        for line_break, escape in _LINE_BREAKS:
            data = data.replace(line_break, escape)
    return data


def frame(data: bytes, event_id: str | int | None = None) -> bytes:
    """One unnamed event. `data` is one line of JSON, and the id is the server's own text."""
    if event_id is None:
        return b"data: %b\n\n" % _escaped(data)
    return b"id: %b\ndata: %b\n\n" % (str(event_id).encode(), _escaped(data))


def position_frame(event_id: str | int) -> bytes:
    """Moves the place that a reconnect resumes from, and delivers nothing."""
    return b"id: %b\n\n" % str(event_id).encode()


def _problem_frame(refusal: Refusal, earlier_frames: bytes) -> bytes:
    retry_ms = 1000 * retry_seconds(refusal) if is_transient(refusal) else None
    data = _escaped(encode_problem(refusal)).decode()
    event = ServerSentEvent(data, event="problem", retry=retry_ms, sep="\n")
    return _last_id_line(earlier_frames) + event.encode()


def _resumed_position(call: Call) -> bytes:
    """It is sent back, since a strict client forgets it at the first event that has no id."""
    position = call.last_event_id
    is_safe = position and position.isascii() and position.isprintable()
    return position_frame(str(position)) if is_safe else b""


def _last_id_line(frames: bytes) -> bytes:
    start = frames.rfind(b"\nid: ") + 1
    if not frames.startswith(b"id: ", start):
        return b""
    return frames[start : frames.index(b"\n", start) + 1]


def _shutting_down() -> Refusal:
    return Unavailable("This server is shutting down: connect again.")


def _chunk(data: bytes) -> Message:
    return {"type": "http.response.body", "body": data, "more_body": True}


async def send_transient_problem(call: Call, scope: Scope, send: Send, refusal: Refusal) -> None:
    """Refuse with a 200, because EventSource gives up for good on any other status."""
    headers = [(name.encode(), value.encode()) for name, value in _HEADERS.items()]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    await send(_chunk(_problem_frame(refusal, _resumed_position(call))))
    call.connection.abort()
    if is_in_process(scope):
        await send({"type": "http.response.body"})


class EventStream(EventSourceResponse):
    """The reply of an SSE route: batches of encoded frames, then `end`."""

    reports_ending: ClassVar[bool] = True
    """Whether an `end` or a `problem` event says how the stream ended."""

    def __init__(
        self,
        batches: AsyncIterator[Batch] | None,
        status_code: int = 200,
        headers: Mapping[str, str] = {},
    ) -> None:
        super().__init__(
            self._events(),
            status_code,
            {**_HEADERS, **headers},
            ping_message_factory=lambda: _COMMENT_EVENT,
            shutdown_grace_period=FAREWELL_SECONDS,
        )
        # Whether the connection stays open is for the server to say.
        del self.headers["connection"]
        self._batches = batches
        self._ends_cleanly = False
        self._position = b""
        """Frames that hold the last id sent."""

    @classmethod
    def finished(cls) -> Self:
        """The 204 for a reconnect from the final item, which stops EventSource."""
        return cls(None, 204)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._batches is None:
            await send({"type": "http.response.start", "status": 204, "headers": [NO_STORE]})
            await send({"type": "http.response.body"})
            return
        call: Call = scope[CALL_KEY]
        self._call = call
        self.ping_interval = call.node.config.sse_comment_seconds
        self.send_timeout = call.stall_seconds
        expiry = None
        if (valid_seconds := call.principal.expire_time - time.time()) < math.inf:
            expiry = asyncio.get_running_loop().call_later(valid_seconds, call.dismiss)
        try:
            if isinstance(call.connection, AsgiConnection):
                await self._send_by_asgi(call.connection, scope, send)
            else:
                await self._send_by_socket(call.connection, send)
        finally:
            if expiry is not None:
                expiry.cancel()
            if isinstance(self._batches, AsyncGenerator):
                await self._batches.aclose()

    async def _events(self) -> AsyncGenerator[bytes]:
        assert self._batches is not None
        call, refusal = self._call, None
        self._position = _resumed_position(call) if self.reports_ending else b""
        yield self._position + _COMMENT
        try:
            async for batch in self._batches:
                if call.gone:
                    break
                if data := batch if isinstance(batch, bytes) else b"".join(batch):
                    call.hold(COPIES_OF_A_BATCH * len(data))
                    self._position = _last_id_line(data) or self._position
                    yield data
                # An idle reader must not keep its last page alive.
                del batch, data
                if call.held_bytes:
                    call.hold(0)
                if call.gone:
                    break
        except Refusal as error:
            refusal = error
        except Exception:
            logger.exception("an event stream failed")
            refusal = Internal()
        if call.gone:
            refusal = _shutting_down() if call.connection.gone else token_expired()
        if refusal is None:
            self._ends_cleanly = True
            if self.reports_ending:
                yield _END
        elif self.reports_ending:
            self._ends_cleanly = not (is_transient(refusal) or isinstance(refusal, Internal))
            yield _problem_frame(refusal, self._position)

    async def _send_by_asgi(self, connection: AsgiConnection, scope: Scope, send: Send) -> None:
        async def receive_disconnect() -> Message:
            try:
                await connection.closed()
            finally:
                # However sse-starlette ends the response, the shielded iterator must end too.
                self._call.dismiss()
            return {"type": "http.disconnect"}

        async def send_or_break(message: Message) -> None:
            is_last = message["type"] == "http.response.body" and not message["more_body"]
            # A test client has no connection to break, and fails on an unfinished response.
            if not is_last or self._ends_cleanly or is_in_process(scope):
                await send(message)

        self.body_iterator = _shielded(aiter(self.body_iterator))
        # A send that timed out, or that the server refused because the client has gone.
        with suppress(OSError):
            await super().__call__(scope, receive_disconnect, send_or_break)

    async def _send_by_socket(self, socket: Socket, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        call, keep_alive = self._call, _KeepAlive(socket, self.ping_interval)

        def push(frames: bytes) -> bool:
            if socket.has_unsent or call.gone:
                return False
            socket.write(frames)
            self._position = frames
            return True

        call.push = push
        call.hangup.add_done_callback(keep_alive.on_hangup)
        try:
            async with aclosing(cast("AsyncGenerator[bytes]", self.body_iterator)) as events:
                async for data in events:
                    socket.write(data)
                    del data
                    if socket.has_unsent:
                        await socket.drain(call.stall_seconds)
        finally:
            del call.push
            call.hangup.remove_done_callback(keep_alive.on_hangup)
            keep_alive.stop()
        if socket.is_closed or not self._ends_cleanly:
            socket.abort()
        else:
            await send({"type": "http.response.body"})


class ForeignEventStream(EventStream):
    """For another protocol's clients, which take every event for data and a clean end for success.

    It adds no events of its own. Any failure breaks the connection, and a refusal before the first
    byte is always an HTTP status.
    """

    reports_ending = False


async def _shielded(events: AsyncIterator[Any]) -> AsyncIterator[Any]:
    """sse-starlette cancels its iterator when the client goes."""
    while True:
        with anyio.CancelScope(shield=True):
            data = await anext(events, None)
        if data is None:
            return
        yield data
        del data


class _KeepAlive:
    """Sends the comments of one open event stream. While idle it costs only a timer."""

    __slots__ = ("_interval_seconds", "_socket", "_timer")

    def __init__(self, socket: Socket, interval_seconds: float) -> None:
        self._socket, self._interval_seconds = socket, interval_seconds
        socket.track_unsent()
        self._set_timer()

    def on_hangup(self, _: object) -> None:
        """A reader that is behind must not hold up a shutdown."""
        if self._socket.gone and self._socket.has_unsent:
            self._socket.abort()

    def stop(self) -> None:
        self._timer.cancel()

    def _set_timer(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(self._interval_seconds, self._comment)

    def _comment(self) -> None:
        if not self._socket.has_unsent:
            self._socket.write(_COMMENT)
        self._set_timer()
