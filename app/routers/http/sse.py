"""Server-sent events.

Only `event: end` tells a reader that it has everything. A lasting error ends the response cleanly
after a `problem`; a passing one, and a shutdown, break the connection so that every client comes
back. Nothing is queued for a reader: the next batch is asked for once the last has left.

The iterator is never cancelled, so it cannot be stopped inside a query. It ends its own waits on
`call.hangup`, and is closed at its next `yield`.
"""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator, AsyncIterator, Sequence

from sse_starlette.event import ServerSentEvent
from starlette.types import Send

from ...engine.errors import Refusal, Unavailable
from ...services.access import token_expired
from .call import Call
from .errors import Internal, encode_problem, is_passing, retry_seconds
from .replies import send_no_content

logger = logging.getLogger(__name__)

# A reader that takes nothing for this many comment intervals is dropped.
STALL_INTERVALS = 2
STALL_CHECKS = 10

HEADERS = (
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store, no-transform"),
    (b"x-accel-buffering", b"no"),
)

_COMMENT = ServerSentEvent(comment="", sep="\n").encode()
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


def _problem_frame(refusal: Refusal) -> bytes:
    retry_ms = 1000 * retry_seconds(refusal) if is_passing(refusal) else None
    data = _escaped(encode_problem(refusal)).decode()
    return ServerSentEvent(data, event="problem", retry=retry_ms, sep="\n").encode()


async def _start(send: Send) -> None:
    await send({"type": "http.response.start", "status": 200, "headers": HEADERS})


async def send_passing_problem(call: Call, send: Send, refusal: Refusal) -> None:
    """Refuse with a 200, because EventSource gives up for good on any other status."""
    await _start(send)
    call.connection.pause_while_unsent()
    call.connection.write_chunk(_problem_frame(refusal))
    call.connection.cut()


class EventStream:
    """The reply of an SSE route: batches of encoded frames, then `end`."""

    def __init__(self, batches: AsyncIterator[Batch] | None) -> None:
        self._batches = batches

    @classmethod
    def finished(cls) -> "EventStream":
        """The 204 for a reconnect from the final item, which stops EventSource."""
        return cls(None)

    async def send(self, call: Call, send: Send) -> int:
        if self._batches is None:
            await send_no_content(send)
            return 204
        await _start(send)
        try:
            if await _Reader(call).feed(self._batches):
                await send({"type": "http.response.body"})
        finally:
            if isinstance(self._batches, AsyncGenerator):
                await self._batches.aclose()
        return 200


class _Reader:
    """One open event stream. While idle it costs a timer and a future, and no task of its own."""

    __slots__ = ("_call", "_connection", "_interval_seconds", "_timer")

    def __init__(self, call: Call) -> None:
        self._call = call
        self._connection = call.connection
        self._interval_seconds = call.node.config.sse_comment_seconds
        self._connection.pause_while_unsent()
        self._connection.write_chunk(_COMMENT)
        self._set_timer()

    async def feed(self, batches: AsyncIterator[Batch]) -> bool:
        """Returns whether the response is to be completed, rather than left broken."""
        self._call.hangup.add_done_callback(self._on_hangup)
        try:
            refusal = await self._write_all(batches)
            if self._connection.gone:
                self._on_hangup()
                return False
            if self._call.gone:
                refusal = token_expired()
            self._connection.write_chunk(_END if refusal is None else _problem_frame(refusal))
            await self._drain()
            if refusal is not None and (is_passing(refusal) or isinstance(refusal, Internal)):
                self._connection.cut()
            return not self._connection.transport.is_closing()
        finally:
            self._call.hangup.remove_done_callback(self._on_hangup)
            self._timer.cancel()

    async def _write_all(self, batches: AsyncIterator[Batch]) -> Refusal | None:
        connection = self._connection
        try:
            async for batch in batches:
                if self._call.gone:
                    break
                if data := batch if isinstance(batch, bytes) else b"".join(batch):
                    connection.write_chunk(data)
                # An idle reader must not keep its last page alive.
                del batch, data
                if connection.flow.write_paused:
                    await self._drain()
                if self._call.gone:
                    break
        except Refusal as refusal:
            return refusal
        except Exception:
            logger.exception("an event stream failed")
            return Internal()
        return None

    async def _drain(self) -> None:
        flow, transport = self._connection.flow, self._connection.transport
        idle_checks = 0
        while flow.write_paused:
            unsent_bytes = transport.get_write_buffer_size()
            try:
                async with asyncio.timeout(self._interval_seconds * STALL_INTERVALS / STALL_CHECKS):
                    await flow.drain()
            except TimeoutError:
                moved = transport.get_write_buffer_size() < unsent_bytes
                idle_checks = 0 if moved else idle_checks + 1
                if idle_checks == STALL_CHECKS:
                    self._connection.cut()
                    return

    def _set_timer(self) -> None:
        delay = min(self._interval_seconds, self._call.principal.expire_time - time.time())
        self._timer = self._connection.loop.call_later(delay, self._on_timer)

    def _on_timer(self) -> None:
        if time.time() >= self._call.principal.expire_time:
            self._call.hangup.remove_done_callback(self._on_hangup)
            self._call.dismiss()
            return
        if not self._connection.flow.write_paused:
            self._connection.write_chunk(_COMMENT)
        self._set_timer()

    def _on_hangup(self, _: object = None) -> None:
        if not self._connection.transport.is_closing():
            self._connection.write_chunk(_SHUTTING_DOWN)
        self._connection.cut()


_SHUTTING_DOWN = _problem_frame(Unavailable("This server is shutting down: connect again."))
