"""What a handler knows about the request that it serves."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from ...engine.namespace import Namespace
from ...engine.transaction import Need, Operation, T
from ...services.access import Principal
from ...services.memory import counted
from .connection import Connection

if TYPE_CHECKING:
    from ...services.node import Node

# Where the gate leaves the call in the ASGI scope, for the response.
CALL_KEY = "tailrace.call"
STALL_INTERVALS = 2


def _cannot_push(frames: bytes) -> bool:
    return False


class Call:
    __slots__ = (
        "_dismissed",
        "_hangup",
        "body_bytes",
        "connection",
        "has_replied",
        "headers",
        "held_bytes",
        "last_event_id",
        "namespace",
        "node",
        "principal",
        "push",
    )

    principal: Principal
    namespace: Namespace
    """Set on every route whose path has `{namespace}`."""

    def __init__(self, node: "Node", connection: Connection, headers: dict[bytes, bytes]) -> None:
        self.node = node
        self.connection = connection
        self.headers = headers
        self.last_event_id: str | None = None
        """On an SSE route, the `Last-Event-ID` header or else `?last_event_id=`."""
        self.body_bytes = 0
        self.has_replied = False
        """Whether the response has started, so that it is too late for a refusal."""
        self.held_bytes = 0
        self.push: Callable[[bytes], bool] = _cannot_push
        """While an event stream's iterator waits, this may send a few small frames at once. If it
        returns False, yield them instead."""
        self._dismissed = False
        self._hangup: asyncio.Future[None] | None = None

    def commit(self, operation: Operation[T], *first: Need) -> Awaitable[T]:
        """Run an operation that writes. `first` names rows that it is known to need."""
        return self.node.committer.commit(
            self.namespace, operation, *first, size=self.take_body_bytes()
        )

    def take_body_bytes(self) -> int:
        """The body counts once against the committer's bounds, however many operations it makes."""
        size, self.body_bytes = self.body_bytes, 0
        return size

    def view(self, operation: Operation[T], *first: Need) -> Awaitable[T]:
        return self.node.viewer.view(self.namespace, operation, *first)

    def hold(self, size_bytes: int) -> None:
        """Say how much memory the call now holds, in all. More than the node can spare is a 503."""
        if (new_bytes := counted(size_bytes)) != self.held_bytes:
            name = self.namespace.name if hasattr(self, "namespace") else ""
            self.node.quotas.memory.change(name, self.held_bytes, new_bytes)
            self.held_bytes = new_bytes

    @property
    def stall_seconds(self) -> float:
        """A client that takes nothing of its reply for this long is dropped."""
        return self.node.config.sse_comment_seconds * STALL_INTERVALS

    @property
    def gone(self) -> bool:
        """The client has hung up, or the server is ending the call: stop, and take no task."""
        return self._dismissed or self.connection.gone

    def dismiss(self) -> None:
        """End the call's waits, and keep its connection."""
        self._dismissed = True
        if not self.hangup.done():
            self.hangup.set_result(None)

    @property
    def hangup(self) -> asyncio.Future[None]:
        """Done once `gone` is true. Add a callback or pass it to `asyncio.wait`.

        Awaiting it bare under a timeout would cancel it for everyone else who watches it.
        """
        if self._hangup is None:
            self._hangup = self.connection.watch()
        return self._hangup
