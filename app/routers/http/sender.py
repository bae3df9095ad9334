"""The ASGI `send` of `tailrace-server`. It differs from uvicorn's in two ways.

A whole reply goes out in one write with its head, since each write wakes the client. And HTTP/1.0
gets no chunks: there a response of unknown length ends when its connection does.
"""

from functools import lru_cache
from typing import Any

from uvicorn.protocols.http.httptools_impl import (
    HEADER_RE,
    HEADER_VALUE_RE,
    STATUS_LINE,
    RequestResponseCycle,
)

REMEMBERED_HEADS = 256


@lru_cache(REMEMBERED_HEADS)
def _plain_head(status: int, *headers: tuple[bytes, bytes]) -> bytes | None:
    """None if uvicorn has to look at it: it has no length, says `Connection` or is not valid."""
    names = {name for name, _ in headers}
    if b"content-length" not in names or b"connection" in names:
        return None
    if any(HEADER_RE.search(name) or HEADER_VALUE_RE.search(value) for name, value in headers):
        return None
    return b"".join([STATUS_LINE[status], *(b"%b: %b\r\n" % it for it in headers), b"\r\n"])


class Sender:
    __slots__ = ("_cycle", "_held", "_is_unframed")

    def __init__(self, cycle: RequestResponseCycle) -> None:
        self._cycle = cycle
        self._held: tuple[Any, bytes] | None = None
        self._is_unframed = False

    async def send(self, message: Any) -> None:
        cycle = self._cycle
        if self._held is not None:
            (start, head), self._held = self._held, None
            if not (message.get("more_body") or cycle.flow.write_paused or cycle.disconnected):
                cycle.transport.write(head + message.get("body", b""))
                cycle.response_started = cycle.response_complete = True
                cycle.message_event.set()
                cycle.on_response()
                return
            await cycle.send(start)
        elif self._is_unframed:
            cycle.expected_content_length = len(message.get("body", b""))
        elif not cycle.response_started and message["type"] == "http.response.start":
            headers = message["headers"]
            if cycle.keep_alive and cycle.scope["method"] != "HEAD":
                if plain := _plain_head(message["status"], *cycle.default_headers, *headers):
                    self._held = message, plain
                    return
            elif cycle.scope["http_version"] == "1.0" and b"content-length" not in dict(headers):
                self._is_unframed, cycle.chunked_encoding = True, False
        await cycle.send(message)
