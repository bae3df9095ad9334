"""What a call needs to know of its client's connection, under any ASGI server.

`tailrace-server` offers its socket as an ASGI extension (see `protocol.py`), which costs no task
and can break the connection. Elsewhere `AsgiConnection` does what plain ASGI allows.
"""

import asyncio
from typing import Any, Protocol

from starlette.types import Message, Receive, Scope, Send

EXTENSION = "tailrace.socket"


class Socket(Protocol):
    """The extension. `AsgiConnection` has the first six members too."""

    @property
    def gone(self) -> bool:
        """The client has hung up, or the server is shutting down."""

    @property
    def has_whole_body(self) -> bool:
        """Known to be true: `receive` will not wait for the client."""

    def watch(self) -> asyncio.Future[None]:
        """A future for the request being served, done once `gone` is true. Read the body first."""

    def abort(self) -> None:
        """End the connection now, wherever the response stands."""

    def end_call(self) -> None: ...

    async def send_part(self, send: Send, message: Message, stall_seconds: float) -> bool:
        """Send part of a response, no faster than the client takes it. False if it takes none."""

    @property
    def is_closed(self) -> bool: ...

    @property
    def has_unsent(self) -> bool: ...

    def write(self, data: bytes) -> None:
        """Add to a response of unknown length that has started."""

    async def drain(self, stall_seconds: float) -> None:
        """Wait until nothing is unsent. Aborts if the client takes nothing for that long."""

    def track_unsent(self) -> None:
        """From now on, `has_unsent` is true whenever the socket has not taken everything."""


class AsgiConnection:
    has_whole_body = False

    def __init__(self, receive: Receive, draining: asyncio.Event) -> None:
        self._receive = receive
        self._draining = draining
        self._hangup: asyncio.Future[None] | None = None
        self._listeners: list[asyncio.Task[Any]] = []

    @property
    def gone(self) -> bool:
        return self._draining.is_set() or (bool(self._listeners) and self._listeners[0].done())

    def watch(self) -> asyncio.Future[None]:
        if self._hangup is None:
            self._hangup = asyncio.get_running_loop().create_future()
            for ending in (self._until_disconnect(), self._draining.wait()):
                self._listeners.append(asyncio.create_task(ending))
                self._listeners[-1].add_done_callback(self._hang_up)
        return self._hangup

    async def closed(self) -> None:
        self.watch()
        await asyncio.wait(self._listeners[:1])

    def abort(self) -> None:
        """The server breaks the connection of a response that is left unfinished."""

    def end_call(self) -> None:
        for listener in self._listeners:
            listener.cancel()

    async def send_part(self, send: Send, message: Message, stall_seconds: float) -> bool:
        try:
            async with asyncio.timeout(stall_seconds):
                await send(message)
        except OSError:
            return False
        return True

    async def _until_disconnect(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass

    def _hang_up(self, _: object) -> None:
        if self._hangup is not None and not self._hangup.done():
            self._hangup.set_result(None)


Connection = Socket | AsgiConnection


def connection_of(scope: Scope, receive: Receive, draining: asyncio.Event) -> Connection:
    offered = scope.get("extensions")
    if offered and EXTENSION in offered:
        socket: Socket = offered[EXTENSION]["socket"]
        return socket
    return AsgiConnection(receive, draining)
