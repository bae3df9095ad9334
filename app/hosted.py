"""The application for an ASGI server that is not ours, perhaps inside the user's own application.

The process is theirs, so nothing here touches logging, signal handlers or the garbage collector.
"""

import asyncio
import signal
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager
from functools import partial
from typing import Any

from fastapi import params

from .config import Config, read_config
from .engine.errors import Invalid
from .engine.validation import nearest
from .process.database import migrated_database
from .routers.application import Application
from .services.node import Node

EXIT_CHECK_SECONDS = 0.1
# These are about the process, which the host runs.
_COMMAND_ONLY = ("host", "port", "workers", "demo", "log_level", "log_format")


def hosted_app(settings: Mapping[str, Any], dependencies: Sequence[params.Depends]) -> Application:
    for name in settings:
        if name in _COMMAND_ONLY:
            raise ValueError(f"{name} is only for `tailrace-server start`: leave it out")
        if name not in Config.model_fields:
            closest = nearest(name, Config.model_fields.keys() - _COMMAND_ONLY)
            raise ValueError(f"there is no setting {name!r} (the nearest is {closest!r})")
    try:
        config = read_config(settings)
    except Invalid as error:
        raise ValueError(error.message) from None
    return Application(config, partial(_lifespan, config), dependencies)


@asynccontextmanager
async def _lifespan(config: Config, app: Application) -> AsyncIterator[None]:
    async with (
        _database_url(config) as url,
        app.running(config.model_copy(update={"database_url": url})) as node,
    ):
        watching = asyncio.create_task(_drain_on_exit(node))
        try:
            yield
        finally:
            watching.cancel()


@asynccontextmanager
async def _database_url(config: Config) -> AsyncIterator[str]:
    stack = ExitStack()
    opening = asyncio.create_task(asyncio.to_thread(stack.enter_context, migrated_database(config)))
    try:
        yield await asyncio.shield(opening)
    finally:
        # A thread cannot be cancelled, and this one may be about to start PostgreSQL.
        await asyncio.wait([opening])
        await asyncio.to_thread(stack.close)


async def _drain_on_exit(node: Node) -> None:
    """uvicorn ends the lifespan only after the last response, which a reader may never reach.

    ASGI has no earlier notice, so this reads the flag of the server that handles SIGTERM.
    """
    while True:
        server = getattr(signal.getsignal(signal.SIGTERM), "__self__", None)
        if getattr(server, "should_exit", False):
            node.draining.set()
            return
        await asyncio.sleep(EXIT_CHECK_SECONDS)
