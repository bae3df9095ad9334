"""What a handler knows about the request that it serves."""

import asyncio
from typing import TYPE_CHECKING

from app.engine.namespace import Namespace
from app.routers.http.protocol import Connection
from app.services.access import Principal

if TYPE_CHECKING:
    from app.services.node import Node


class Call:
    __slots__ = (
        "_hangup",
        "connection",
        "headers",
        "last_event_id",
        "namespace",
        "node",
        "principal",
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
        self._hangup: asyncio.Future[None] | None = None

    @property
    def gone(self) -> bool:
        """The client has hung up or the server is draining: stop waiting, and take no task."""
        return self.connection.gone

    @property
    def hangup(self) -> asyncio.Future[None]:
        """Done once `gone` is true. Add a callback or pass it to `asyncio.wait`.

        Awaiting it bare under a timeout would cancel it for everyone else who watches it.
        """
        if self._hangup is None:
            self._hangup = self.connection.watch()
        return self._hangup
