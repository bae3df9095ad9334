"""A namespace of a test's own on a real server, with a clock that can skip."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from tailrace.client import Client
from tailrace.converter import Duration
from tailrace.converter.options import wire_duration
from tailrace.errors import TailraceError
from tailrace.testing.server import local_server

# How long `sleep` waits for tasks while the clock makes no jump.
MAX_STALL_SECONDS = 30


class WorkflowEnvironment:
    """Get one from `start`, and close it with `async with` or `close()`.

    While a test waits for a result, and the namespace has no task to do, its clock jumps to the
    next timer, retry or timeout. Other namespaces keep their own time, so tests run side by side.
    """

    def __init__(self, client: Client, time_skipping: bool, resources: AsyncExitStack) -> None:
        self.client = client
        """On the environment's namespace. Give it to the test's workers too."""
        self.time_skipping = time_skipping
        """Whether its clock can skip."""
        self._resources = resources

    @classmethod
    async def start(
        cls, url: str | None = None, *, time_skipping: bool = True, **client_options: Any
    ) -> Self:
        """Create a namespace, with streams on, and connect to it.

        Args:
            url: The server to create it on. By default one is started with a throwaway database,
                which takes a few seconds, and is stopped with the environment.
            time_skipping: With False, the namespace keeps real time.
            client_options: Passed to `Client`, such as `codecs`. The `namespace` must be a new one.
        """
        async with AsyncExitStack() as resources:
            if url is None:
                url = await resources.enter_async_context(_own_server())
            name = client_options.setdefault("namespace", f"test-{secrets.token_hex(6)}")
            client = await resources.enter_async_context(Client(url, **client_options))
            settings = {"stream.enabled": True, "testing.timeSkipping": time_skipping}
            await client.namespaces.create(name, settings=settings)
            return cls(client, time_skipping, resources.pop_all())

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Close the client, and stop the server if `start` started one."""
        await self._resources.aclose()

    async def now(self) -> datetime:
        """The namespace's time."""
        return datetime.fromisoformat((await self.client.transport.get("clock"))["now"])

    async def sleep(self, duration: Duration, *, force: bool = False) -> None:
        """Let time pass, and all the work happen that falls due in it.

        Args:
            duration: How much time. If the environment does not skip time, it really passes.
            force: Jump in one step, even if tasks are waiting or running, so that their timeouts
                pass. Without it, a task that never ends makes this raise after 30 s.
        """
        seconds = wire_duration("duration", duration)
        if not self.time_skipping:
            await asyncio.sleep(seconds)
            return
        clock = await self.client.transport.get("clock")
        goal = datetime.fromisoformat(clock["now"]) + timedelta(seconds=seconds)
        body = {"to_time": goal, "force": force, "wait": MAX_STALL_SECONDS}
        while not clock.get("reached"):
            before, clock = clock, await self.client.transport.post("clock/advance", body)
            if not clock["reached"] and clock["skipped_seconds"] == before["skipped_seconds"]:
                raise TailraceError(
                    f"The clock has not moved for {MAX_STALL_SECONDS} s: a task has no worker, is "
                    "still running, or keeps failing. To jump all the same, give force=True."
                )

    @asynccontextmanager
    async def auto_skip_disabled(self) -> AsyncIterator[None]:
        """Within this block, waiting for a result does not move the clock. `sleep` still does."""
        transport = self.client.transport
        was_on = (await transport.get("clock"))["auto_skip"]
        if was_on:
            await transport.call("PATCH", "clock", {"auto_skip": False})
        try:
            yield
        finally:
            if was_on:
                await transport.call("PATCH", "clock", {"auto_skip": True})


@asynccontextmanager
async def _own_server() -> AsyncIterator[str]:
    stack = ExitStack()
    folder = Path(stack.enter_context(TemporaryDirectory(prefix="tailrace-")))
    starting = asyncio.create_task(asyncio.to_thread(stack.enter_context, local_server(folder)))
    try:
        yield await asyncio.shield(starting)
    finally:
        # A thread cannot be cancelled, and the server that it starts must still be stopped.
        await asyncio.wait([starting])
        await asyncio.to_thread(stack.close)
