"""One run's plan, its PostgreSQL cluster, and the Tailrace processes that loads start on it."""

import asyncio
import copy
import itertools
import os
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import asyncpg

from app.store.embedded.cluster import Cluster
from app.store.embedded.pid_file import PidFile
from bench.drivers import TASK_QUEUE
from bench.drivers.tailrace import NAMESPACE
from bench.measure import BenchError, Sample, Window, closed_loop, until
from bench.processes import HOST, MAX_STOP_SECONDS, Child, free_port, spawn
from bench.usage import Pids, cpu_seconds
from tailrace import Client

PROGRAMS = Path(sys.executable).parent
# The embedded cluster's own settings, with room for the peers' pools.
CLUSTER_SETTINGS = {"max_connections": "400"}
QUICK_SIZE_DIVISOR = 50
IDLE_CORES = 0.2
IDLE_CHECK_SECONDS = 0.15
MAX_IDLE_CHECKS = 12
IS_DRAINED = """
SELECT NOT EXISTS (SELECT FROM tailrace.pending WHERE task_queue IS NOT NULL)
    AND NOT EXISTS (
        SELECT FROM tailrace.jobs WHERE due_time <= tailrace.now() AND key <> 'sweep:all'
    )
"""


@dataclass(frozen=True)
class Plan:
    runs: int
    seconds: float
    soak_minutes: int
    is_quick: bool
    has_peers: bool

    def size(self, full: int) -> int:
        return max(full // QUICK_SIZE_DIVISOR, 1) if self.is_quick else full

    def window(self, roles: Pids, share: float = 1) -> Window:
        return Window(self.seconds * share / 5, self.seconds * share, roles)


@dataclass
class Node:
    child: Child
    url: str


@dataclass
class Site:
    """A Tailrace server with a database and a namespace of its own."""

    node: Node
    database_url: str
    client: Client
    roles: dict[str, list[int]]

    async def sql(self, query: str, *arguments: object) -> list[Any]:
        return await run_sql(self.database_url, query, *arguments)

    async def drain(self) -> None:
        """Waits until no task is waiting and no job is due."""
        connection = await asyncpg.connect(self.database_url)
        try:
            await until(partial(connection.fetchval, IS_DRAINED))
        finally:
            await connection.close()


async def run_sql(url: str, query: str, *arguments: object) -> list[Any]:
    connection = await asyncpg.connect(url)
    try:
        return await connection.fetch(query, *arguments)
    finally:
        await connection.close()


class Lab:
    def __init__(self, plan: Plan, scratch: Path, results: Path, cluster: Cluster) -> None:
        self.plan = plan
        self.scratch = scratch
        self.results = results
        self.programs = PROGRAMS
        self._cluster = cluster
        self._numbers = itertools.count(1)
        postmaster = PidFile.read(cluster.data)
        if postmaster is None:
            raise BenchError("PostgreSQL is not running")
        self.postgres_pid = postmaster.pid

    def with_programs(self, folder: Path) -> "Lab":
        """The same lab, with the server, worker and Python of another environment."""
        other = copy.copy(self)
        other.programs = folder
        return other

    async def sql(self, query: str) -> list[Any]:
        return await run_sql(self._cluster.url(), query)

    async def create_database(self) -> str:
        name = f"bench_{next(self._numbers)}"
        await self.sql(f"CREATE DATABASE {name}")
        return self._cluster.url(name)

    def spawn(
        self, name: str, *command: object, **options: Any
    ) -> AbstractAsyncContextManager[Child]:
        return spawn(self.results / f"{next(self._numbers)}-{name}.log", *command, **options)

    @asynccontextmanager
    async def node(self, *flags: object) -> AsyncIterator[Node]:
        port = free_port()
        command = [self.programs / "tailrace-server", "start", "--port", port, *flags]
        async with self.spawn("server", *command, patience_seconds=MAX_STOP_SECONDS) as child:
            url = f"http://{HOST}:{port}"
            await child.wait_for_http(f"{url}/readyz")
            yield Node(child, url)

    @asynccontextmanager
    async def site(
        self, settings: Mapping[str, object] = {}, *, has_worker: bool = False
    ) -> AsyncIterator[Site]:
        database_url = await self.create_database()
        async with AsyncExitStack() as stack:
            node = await stack.enter_async_context(self.node("--database-url", database_url))
            client = await stack.enter_async_context(Client(node.url, namespace=NAMESPACE))
            await client.namespaces.create(NAMESPACE, settings={"stream.enabled": True, **settings})
            roles = {"server": [node.child.pid], "postgres": [self.postgres_pid]}
            roles["client"] = [os.getpid()]
            if has_worker:
                command = [self.programs / "tailrace", "worker", "bench.programs"]
                command += ["--url", node.url, "--namespace", NAMESPACE, "--task-queue", TASK_QUEUE]
                worker = await stack.enter_async_context(self.spawn("worker", *command))
                await worker.wait_for_log("Working on")
                roles["worker"] = [worker.pid]
            yield Site(node, database_url, client, roles)

    async def settle(self) -> None:
        """Waits a little for what the last turn left to do, so that the next does not pay."""
        everything = {"all": [os.getpid()]}
        before = cpu_seconds(everything)["all"]
        for _ in range(0 if self.plan.is_quick else MAX_IDLE_CHECKS):
            await asyncio.sleep(IDLE_CHECK_SECONDS)
            after = cpu_seconds(everything)["all"]
            if after - before <= IDLE_CORES * IDLE_CHECK_SECONDS:
                return
            before = after

    async def interleave(self, *turns: Callable[[], Awaitable[Sample]]) -> list[list[Sample]]:
        """Each turn's samples. Every other round goes backwards, so that none is always first."""
        samples: list[list[Sample]] = [[] for _ in turns]
        order = list(zip(turns, samples, strict=True))
        for _ in range(self.plan.runs):
            for turn, taken in order:
                await self.settle()
                taken.append(await turn())
            order.reverse()
        return samples

    async def compare(
        self, first: Site, second: Site, call: Callable[[Site], Awaitable[object]]
    ) -> list[list[Sample]]:
        """Times one call after another. That settles fast, so the runs are short."""
        turns = [
            partial(closed_loop, [partial(call, site)], self.plan.window(site.roles, share=0.2))
            for site in (first, second)
        ]
        return await self.interleave(*turns)
