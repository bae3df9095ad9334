"""One node, serving HTTP from a socket until SIGTERM. Run as a module, it is one of `--workers`."""

import asyncio
import gc
import os
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from types import FrameType

import uvicorn
from fastapi.telemetry import TelemetryConfig

from .config import Config
from .process.listener import BACKLOG
from .process.logs import configure_logs
from .routers.application import Application
from .routers.http.protocol import HttpProtocol
from .services.node import Node

# Longer than the 60 s after which load balancers drop an idle connection, so that they close first.
KEEP_ALIVE_SECONDS = 75
DRAIN_SECONDS = 2
UNWIND_SECONDS = 0.2
# With the defaults, ten thousand open connections make the collector pause for seconds.
GC_THRESHOLDS = (50_000, 20, 100)


def _telemetry() -> TelemetryConfig:
    """Unless told not to, FastAPI looks for OpenTelemetry providers on every request."""
    is_wanted = any(name.startswith(("OTEL_", "FASTAPI_OTEL_")) for name in os.environ)
    return {"tracing": is_wanted, "metrics": is_wanted, "logs": is_wanted}


class NodeServer(uvicorn.Server):
    _node: Node

    def __init__(self, config: Config) -> None:
        self._settings = config
        super().__init__(
            uvicorn.Config(
                Application(config, self._lifespan, telemetry=_telemetry()),
                loop="uvloop",
                http=HttpProtocol,
                ws="none",
                lifespan="on",
                backlog=BACKLOG,
                timeout_keep_alive=KEEP_ALIVE_SECONDS,
                timeout_graceful_shutdown=DRAIN_SECONDS,
                log_config=None,
                access_log=False,
                proxy_headers=False,
                server_header=False,
            )
        )

    @asynccontextmanager
    async def _lifespan(self, app: Application) -> AsyncIterator[None]:
        async with app.running(self._settings) as self._node:
            gc.freeze()
            gc.set_threshold(*GC_THRESHOLDS)
            gc.enable()
            yield

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Unlike uvicorn's, does not raise the signal again: there may be a database to stop."""
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Runs once uvicorn has stopped accepting, so that a dropped reader reconnects elsewhere.
        loop = asyncio.get_running_loop()
        loop.call_soon(self._node.draining.set)
        loop.call_later(DRAIN_SECONDS - UNWIND_SECONDS, self._drop_stragglers)
        await super().shutdown(sockets)

    def _drop_stragglers(self) -> None:
        """A call whose client has gone ends quietly; one that uvicorn cancels logs an error."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()


if __name__ == "__main__":
    inherited = Config()
    configure_logs(inherited)
    NodeServer(inherited).run([socket.socket(fileno=int(sys.argv[1]))])
