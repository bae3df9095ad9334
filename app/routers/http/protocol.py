"""uvicorn's HTTP protocol, with what ASGI lacks: pass `http=Connection` to uvicorn.

A request finds its connection in the scope. Through it a handler learns of a hang-up or a shutdown
without a task of its own, and an event stream sees how much is unsent and can break the socket.
It also bounds the request head in size and time, and refuses bad HTTP in the error shape.
"""

import asyncio
from typing import cast

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from starlette.types import Scope
from uvicorn.protocols.http.httptools_impl import (
    STATUS_LINE,
    HttpToolsProtocol,
    RequestResponseCycle,
)

from ...engine.errors import Invalid, Refusal, TooLarge
from ...engine.shapes import KIB
from .errors import encode_problem, status_of

# The URL parser keeps its offsets in 16 bits.
MAX_URL_BYTES = 64 * KIB - 1
MAX_HEAD_BYTES = 128 * KIB
# Closing a socket with unread input resets it, and the client would lose the refusal.
LINGER_SECONDS = 2

_SCOPE_KEY = "tailrace.connection"


def connection_of(scope: Scope) -> "Connection":
    return cast("Connection", scope["state"][_SCOPE_KEY])


class _HeldHead:
    """Stands in for a response's transport until the body comes."""

    def __init__(self, cycle: RequestResponseCycle) -> None:
        self._cycle, self._transport = cycle, cycle.transport
        self._head = b""

    def write(self, data: bytes) -> None:
        if self._head:
            self._cycle.transport = self._transport
            self._transport.writelines((self._head, data))
        else:
            self._head = data

    def close(self) -> None:
        self._transport.close()


class Connection(HttpToolsProtocol):
    url = b""
    draining = False
    _hangup: asyncio.Future[None] | None = None
    _deadline: asyncio.TimerHandle | None = None
    _reading_head = False
    _head_bytes = 0
    _refused = False

    @property
    def gone(self) -> bool:
        return self.draining or self.transport.is_closing()

    def watch(self) -> asyncio.Future[None]:
        """A future for the request being served, done once `gone` is true."""
        self._hangup = self.loop.create_future()
        if self.gone:
            self._hangup.set_result(None)
        elif not self.pipeline:
            # A large body leaves reading paused, and a paused socket never reports its end.
            self.flow.resume_reading()
        return self._hangup

    def hold_head(self) -> None:
        """Send the next response's head with its body. Each write wakes the client."""
        if not self.pipeline:
            self.cycle.transport = cast("asyncio.Transport", _HeldHead(self.cycle))

    def pause_while_unsent(self) -> None:
        """From now on, "paused" means exactly that the socket has not taken everything."""
        if not self.transport.is_closing():
            self.transport.set_write_buffer_limits(0)

    def write_chunk(self, data: bytes) -> None:
        """Add to a chunked response that has started."""
        if not self.transport.is_closing():
            self.transport.write(b"%x\r\n%b\r\n" % (len(data), data))

    def cut(self) -> None:
        """End the connection now, wherever the response stands."""
        self.cycle.disconnected = True
        if self.transport.get_write_buffer_size():
            self.transport.abort()
        else:
            self.transport.close()

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.app_state = {**self.app_state, _SCOPE_KEY: self}
        self._close_in(self.timeout_keep_alive)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._unset_keepalive_if_required()
        self._cancel_deadline()
        self._hang_up()

    def shutdown(self) -> None:
        super().shutdown()
        self.draining = True
        self._hang_up()

    def data_received(self, data: bytes) -> None:
        if self._refused:
            return
        self._unset_keepalive_if_required()
        try:
            self.parser.feed_data(data)
        except HttpParserUpgrade as upgrade:
            self._decline_upgrade(data[upgrade.args[0] :])
            return
        except HttpParserError:
            self._refuse(_head_too_large() if len(self.url) > MAX_URL_BYTES else _not_http())
            return
        if self._reading_head:
            self._head_bytes += len(data)
            if self._head_bytes > MAX_HEAD_BYTES:
                self._refuse(_head_too_large())
        # Half a head, or the rest of a refused body: neither may hold the connection for ever.
        if self._deadline is None and (self.cycle is None or self.cycle.response_complete):
            self._close_in(self.timeout_keep_alive)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._reading_head = True
        self._head_bytes = 0

    def on_headers_complete(self) -> None:
        self._reading_head = False
        self._cancel_deadline()
        super().on_headers_complete()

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
        self.data_received(b"\r\n".join([*lines, b"", rest]))

    def _refuse(self, refusal: Refusal) -> None:
        body = encode_problem(refusal)
        self.transport.write(
            b"%bcontent-type: application/json\r\ncontent-length: %d\r\nconnection: close\r\n\r\n%b"
            % (STATUS_LINE[status_of(refusal)], len(body), body)
        )
        self._refused = True
        if self.cycle is not None and not self.cycle.response_complete:
            self.transport.close()
        else:
            self._close_in(LINGER_SECONDS)

    def _hang_up(self) -> None:
        if self._hangup is not None and not self._hangup.done():
            self._hangup.set_result(None)

    def _close_in(self, seconds: float) -> None:
        self._cancel_deadline()
        self._deadline = self.loop.call_later(seconds, self.transport.close)

    def _cancel_deadline(self) -> None:
        if self._deadline is not None:
            self._deadline.cancel()
            self._deadline = None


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
