"""uvicorn's HTTP protocol as `tailrace-server` runs it. The application works without it.

It offers each request its socket, as the ASGI extension of `connection.py`. It also bounds what a
connection can hold: the size and time of a request's head, and the requests that are pipelined.
It refuses bad HTTP in the error shape.

This module and `sender.py` rely on uvicorn's internals, hence the upper bound on uvicorn.
"""

import asyncio
from collections.abc import Awaitable
from typing import Any

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from starlette.types import Message, Send
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import (
    STATUS_LINE,
    HttpToolsProtocol,
    RequestResponseCycle,
)

from ...engine.errors import Invalid, Refusal, TooLarge
from ...engine.shapes import KIB
from .connection import EXTENSION
from .errors import encode_problem, status_of
from .sender import Sender
from .uploads import SMALL_READ_BYTES, turns_of

# The URL parser keeps its offsets in 16 bits.
MAX_URL_BYTES = 64 * KIB - 1
MAX_HEAD_BYTES = 128 * KIB
# Closing a socket with unread input resets it, and the client would lose the refusal.
LINGER_SECONDS = 2
STALL_CHECKS = 10
# Input is parsed a piece at a time, and a piece ends early at the end of a head. So few pipelined
# requests are parsed before their turn.
MIN_PIECE_BYTES = KIB
MAX_PIECE_BYTES = 16 * KIB


class _Flow(FlowControl):
    """uvicorn reads on after every response, however many requests are waiting."""

    is_held = False
    _awaits_turn = False

    def resume_reading(self) -> None:
        if self.read_paused and not self.is_held:
            self.read_paused = False
            if not self._awaits_turn:
                self._transport.resume_reading()

    def await_turn(self) -> None:
        self._awaits_turn = True
        self._transport.pause_reading()

    def take_turn(self) -> None:
        self._awaits_turn = False
        if not self.read_paused and not self._transport.is_closing():
            self._transport.resume_reading()


class HttpProtocol(HttpToolsProtocol):
    flow: _Flow
    url = b""
    draining = False
    _serving: RequestResponseCycle | None = None
    """The request being answered. `cycle` is the last one parsed, which may be waiting its turn."""
    _hangup: asyncio.Future[None] | None = None
    _timer: asyncio.TimerHandle | None = None
    _close_time: float | None = None
    _unparsed = b""
    _head_bytes: int | None = None
    """How much of an unfinished head has come, after the piece that it began in."""
    _refusal: Refusal | None = None

    @property
    def gone(self) -> bool:
        return self.draining or self.transport.is_closing()

    @property
    def is_closed(self) -> bool:
        return self.transport.is_closing()

    @property
    def has_whole_body(self) -> bool:
        return self._serving is not None and not self._serving.more_body

    @property
    def has_unsent(self) -> bool:
        return self.flow.write_paused

    def watch(self) -> asyncio.Future[None]:
        self._hangup = self.loop.create_future()
        if self.gone:
            self._hangup.set_result(None)
        else:
            # A large body leaves reading paused, and a paused socket never reports its end.
            self.flow.resume_reading()
        return self._hangup

    def write(self, data: bytes) -> None:
        if self._serving is not None and not self.transport.is_closing():
            is_chunked = self._serving.chunked_encoding
            self.transport.write(b"%x\r\n%b\r\n" % (len(data), data) if is_chunked else data)

    def track_unsent(self) -> None:
        if not self.transport.is_closing():
            self.transport.set_write_buffer_limits(0)

    async def send_part(self, send: Send, message: Message, stall_seconds: float) -> bool:
        if self.flow.write_paused:
            await self.drain(stall_seconds)
        if self.transport.is_closing():
            self.abort()
            return False
        await send(message)
        if self.flow.write_paused and message.get("more_body"):
            await self.drain(stall_seconds)
        return True

    async def drain(self, stall_seconds: float) -> None:
        idle_checks = 0
        while self.flow.write_paused:
            unsent_bytes = self.transport.get_write_buffer_size()
            try:
                async with asyncio.timeout(stall_seconds / STALL_CHECKS):
                    await self.flow.drain()
            except TimeoutError:
                moved = self.transport.get_write_buffer_size() < unsent_bytes
                idle_checks = 0 if moved else idle_checks + 1
                if idle_checks == STALL_CHECKS:
                    self.abort()
                    return

    def abort(self) -> None:
        if self._serving is not None:
            self._serving.disconnected = True
        if self.transport.get_write_buffer_size():
            self.transport.abort()
        else:
            self.transport.close()

    def end_call(self) -> None:
        pass

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.flow = _Flow(transport)
        self._close_in(self.timeout_keep_alive)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._serving is not None and not self._serving.response_complete:
            self._serving.disconnected = True
            self._serving.message_event.set()
        self.pipeline.clear()
        self._unparsed = b""
        if self._timer is not None:
            self._timer.cancel()
        self._hang_up()

    def shutdown(self) -> None:
        super().shutdown()
        self.draining = True
        self._hang_up()

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._serving is not None and not self._serving.response_complete:
            self._close_time = None

    def data_received(self, data: bytes) -> None:
        data, start = self._unparsed + data, 0
        while start < len(data) and not self.pipeline and self._refusal is None:
            blank_line = data.find(b"\r\n\r\n", start + MIN_PIECE_BYTES, start + MAX_PIECE_BYTES)
            end = start + MAX_PIECE_BYTES if blank_line < 0 else blank_line + 4
            self._parse(data[start:end])
            start = end
        self._unparsed = data[start:] if self._refusal is None else b""
        self.flow.is_held = bool(self.pipeline)
        if len(data) > SMALL_READ_BYTES and self.cycle is not None:
            turns = turns_of(self.loop)
            if turns.is_over_budget(len(data)) and self.cycle.more_body:
                self.flow.await_turn()
                turns.wait(self.url, self.flow.take_turn)

    def _parse(self, piece: bytes) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(piece)
        try:
            self.parser.feed_data(piece)
        except HttpParserUpgrade as upgrade:
            self._decline_upgrade(piece[upgrade.args[0] :])
        except HttpParserError:
            self._refuse(_head_too_large() if len(self.url) > MAX_URL_BYTES else _not_http())
        else:
            if self._head_bytes and self._head_bytes > MAX_HEAD_BYTES:
                self._refuse(_head_too_large())

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.scope["extensions"] = {EXTENSION: {"socket": self}}
        self._head_bytes = 0

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_response_complete(self) -> None:
        assert self._serving is not None
        # What has come of a refused body.
        self._serving.body.clear()
        if self.transport.is_closing():
            if self.transport.get_write_buffer_size():
                self._close_in(self.timeout_keep_alive)
            return
        if self.pipeline:
            self._start_asgi_task(*self.pipeline.pop())
        else:
            # Neither half a head nor the rest of a refused body puts this off.
            self._close_in(self.timeout_keep_alive)
        if self._refusal is not None:
            self._refuse(self._refusal)
        elif self.flow.is_held and not self.pipeline:
            self.data_received(b"")
        if self.flow.read_paused:
            self.flow.resume_reading()

    def _start_asgi_task(self, cycle: RequestResponseCycle, _: Any) -> None:
        self._serving, self._close_time = cycle, None
        if self.flow.write_paused:
            # The client asks for more, and may never take the last reply.
            self._close_in(self.timeout_keep_alive)
        super()._start_asgi_task(cycle, self._call_app)

    def _call_app(self, scope: Any, receive: Any, _: Any) -> Awaitable[None]:
        assert self._serving is not None
        called: Awaitable[None] = self.app(scope, receive, Sender(self._serving).send)
        return called

    def _should_upgrade(self) -> bool:
        """Makes uvicorn leave every offer of an upgrade to `_decline_upgrade`."""
        return True

    def _decline_upgrade(self, rest: bytes) -> None:
        """Java and `curl --http2` offer HTTP/2, and the parser would then drop their body."""
        if self.scope["method"] == "CONNECT":
            self._refuse(_not_http())
            return
        lines = [b"%b %b HTTP/1.1" % (self.scope["method"].encode(), self.url)]
        lines += [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
        self.parser = HttpRequestParser(self)
        self._parse(b"\r\n".join([*lines, b"", rest]))

    def _refuse(self, refusal: Refusal) -> None:
        """The valid requests before it are answered first."""
        self._refusal = refusal
        is_busy = self._serving is not None and not self._serving.response_complete
        if self._serving is not None and is_busy and not self._serving.more_body:
            return
        body = encode_problem(refusal)
        self.transport.write(
            b"%bcontent-type: application/json\r\ncontent-length: %d\r\nconnection: close\r\n\r\n%b"
            % (STATUS_LINE[status_of(refusal)], len(body), body)
        )
        if is_busy:
            self.abort()
        else:
            self.flow.is_held = False
            self.flow.resume_reading()
            self._close_in(LINGER_SECONDS)

    def _hang_up(self) -> None:
        if self._hangup is not None and not self._hangup.done():
            self._hangup.set_result(None)

    def _close_in(self, seconds: float) -> None:
        """Unless a request comes first. A timer for every request would cost more than this one."""
        self._close_time = self.loop.time() + seconds
        if self._timer is None or seconds < self.timeout_keep_alive:
            self._set_timer(self._close_time)

    def _set_timer(self, when: float) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = self.loop.call_at(when, self._on_timer)

    def _on_timer(self) -> None:
        self._timer = None
        if self._close_time is None:
            return
        if self._close_time > self.loop.time():
            self._set_timer(self._close_time)
        else:
            # Closing would wait for ever for a client that does not take its last reply.
            self.abort()


def _head_too_large() -> Refusal:
    return TooLarge(
        f"The URL may be at most {MAX_URL_BYTES} bytes, and with the headers {MAX_HEAD_BYTES}: "
        "shorten the query.",
        limit="request_head",
    )


def _not_http() -> Refusal:
    return Invalid(
        "This is not a valid HTTP/1.1 request. Use http:// rather than https://, "
        "and percent-encode spaces and non-ASCII characters in the URL."
    )
