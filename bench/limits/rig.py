"""One server on which every case runs, each time in a new namespace, beside a bystander."""

import asyncio
import json
import sys
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import aiohttp
import asyncpg
from aiohttp import web

from bench.lab import Lab
from bench.limits.caller import Caller
from bench.measure import fresh_id, until
from bench.processes import HOST, Child, free_port
from bench.usage import Pids, precise_cpu_seconds

MAX_CASE_SECONDS = 600
# How often an operation is repeated whose cost should not depend on the count at all.
SMALL_CALLS = 30
# A case's timeouts are this long, and it moves the clock to pass them.
TIMEOUT = "10m"
SETTINGS = {"stream.enabled": True, "channel.retention": "30d", "frontend.visibilityRPS": 0}
HAS_NO_DUE_JOB = """
SELECT NOT EXISTS (
    SELECT FROM tailrace.jobs WHERE due_time <= tailrace.now() AND key <> 'sweep:all'
)
"""


class Case(NamedTuple):
    name: str
    limit: int
    counted: str
    """What the limit counts."""
    run: Callable[["Trial", int], Awaitable[None]]
    repeats: int = 1
    """For a case that is over too soon to be measured once."""


@dataclass
class Cost:
    items: int = 0
    cpu_seconds: dict[str, float] = field(default_factory=lambda: {"server": 0.0, "postgres": 0.0})
    errors: int = 0
    longest_wait: float = 0.0

    def microseconds(self, role: str) -> float:
        return self.cpu_seconds[role] * 1e6 / self.items


@dataclass
class Rig:
    root: Caller
    roles: Pids
    database: "asyncpg.Connection[asyncpg.Record]"
    bystander: Child
    callback_url: str
    clock_steps: int = 0

    @classmethod
    @asynccontextmanager
    async def open(cls, lab: Lab) -> AsyncIterator["Rig"]:
        async with AsyncExitStack() as stack:
            callback_url = await stack.enter_async_context(_callback_endpoint())
            database_url = await lab.create_database()
            node = await stack.enter_async_context(
                lab.node("--database-url", database_url, "--callback-allow", callback_url)
            )
            session = await stack.enter_async_context(aiohttp.ClientSession())
            root = Caller(session, f"{node.url}/api/v1")
            await root.post("namespaces/default/streams/bystander")
            stream_url = f"{root.url}/namespaces/default/streams/bystander"
            command = sys.executable, "-m", "bench.limits.bystander", stream_url
            bystander = await stack.enter_async_context(
                lab.spawn("bystander", *command, is_piped=True)
            )
            database = await asyncpg.connect(database_url)
            stack.push_async_callback(database.close)
            roles = {"server": [node.child.pid], "postgres": [lab.postgres_pid]}
            yield cls(root, roles, database, bystander, callback_url)

    async def run(self, case: Case, count: int, repeats: int) -> dict[str, Cost]:
        costs: dict[str, Cost] = defaultdict(Cost)
        async with asyncio.timeout(MAX_CASE_SECONDS):
            for _ in range(repeats):
                namespace = fresh_id()
                await self.root.post("namespaces", name=namespace, settings=SETTINGS)
                await case.run(Trial(self, namespace, count, costs), count)
        return costs

    async def drain(self) -> None:
        await until(partial(self.database.fetchval, HAS_NO_DUE_JOB), MAX_CASE_SECONDS)

    async def ask_bystander(self) -> tuple[int, float]:
        pipes = self.bystander.process
        assert pipes.stdin and pipes.stdout
        pipes.stdin.write(b"\n")
        errors, longest_wait = json.loads(await pipes.stdout.readline())
        return errors, longest_wait


class Trial(Caller):
    def __init__(self, rig: Rig, namespace: str, count: int, costs: dict[str, Cost]) -> None:
        super().__init__(rig.root.session, f"{rig.root.url}/namespaces/{namespace}")
        self.callback_url = rig.callback_url
        self.drain = rig.drain
        self._rig, self._count, self._costs = rig, count, costs

    @asynccontextmanager
    async def measure(self, title: str, items: int | None = None) -> AsyncIterator[None]:
        """Measures the block and the jobs that it leaves. By default its items are the count."""
        rig, cost = self._rig, self._costs[title]
        await rig.drain()
        await rig.ask_bystander()
        before = precise_cpu_seconds(rig.roles)
        yield
        await rig.drain()
        for (role, pid), seconds in precise_cpu_seconds(rig.roles).items():
            cost.cpu_seconds[role] += seconds - before.get((role, pid), 0)
        errors, longest_wait = await rig.ask_bystander()
        cost.items += items or self._count
        cost.errors += errors
        cost.longest_wait = max(cost.longest_wait, longest_wait)

    async def measure_one(self, title: str, call: Callable[[], Awaitable[object]]) -> None:
        """Measures a small operation, which is itself the item."""
        async with self.measure(f"{title} (each call)", SMALL_CALLS):
            for _ in range(SMALL_CALLS):
                await call()

    async def signal_and_task(self) -> None:
        await self.complete(await self.woken_task())

    async def pass_timeout(self) -> None:
        self._rig.clock_steps += 1
        offset = f"{self._rig.clock_steps} * interval '{TIMEOUT}'"
        await self._rig.database.execute(
            "CREATE OR REPLACE FUNCTION tailrace.now() RETURNS timestamptz LANGUAGE sql "
            f"PARALLEL SAFE AS $$ SELECT clock_timestamp() + {offset} $$"
        )


@asynccontextmanager
async def _callback_endpoint() -> AsyncIterator[str]:
    async def accept(_: web.BaseRequest) -> web.Response:
        return web.Response()

    runner, port = web.ServerRunner(web.Server(accept)), free_port()
    await runner.setup()
    try:
        await web.TCPSite(runner, HOST, port).start()
        yield f"http://{HOST}:{port}"
    finally:
        await runner.cleanup()
