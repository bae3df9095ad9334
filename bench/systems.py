"""The compared systems. Each is started once, and is idle between its turns."""

import asyncio
import json
import signal
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import AsyncExitStack
from dataclasses import asdict
from pathlib import Path

from bench.lab import Lab
from bench.measure import BenchError, Sample, explain
from bench.processes import HOST, ROOT, Child, free_port
from bench.usage import megabytes

PEERS_PYTHON = ROOT / ".tools/bench/bin/python"
TEMPORAL = ROOT / ".tools/temporal/bin/temporal"
MAX_START_SECONDS = 30
MAX_OVERRUN_SECONDS = 15
# By the number of workflows in flight. The loads on streams have no use for a fast queue.
DBOS_POLLING_SECONDS = {0: 0.25, 1: 0.005, 50: 0.01}
# Eager activities, and no limit that a load would meet.
TEMPORAL_SETTINGS = {
    "system.enableActivityEagerExecution": "true",
    "frontend.rps": 1_000_000,
    "frontend.namespaceRPS": 1_000_000,
    "frontend.namespaceCount": 100_000,
    "history.rps": 1_000_000,
    "matching.rps": 1_000_000,
    "history.maxInFlightUpdates": 10_000,
    "history.maxTotalUpdates": 1_000_000,
    "history.maximumSignalsPerExecution": 1_000_000,
    "limit.historyCount.error": 1_000_000,
    "limit.historySize.error": 1_000_000_000,
    "matching.numTaskqueueReadPartitions": 1,
    "matching.numTaskqueueWritePartitions": 1,
}


class System(ABC):
    name: str
    needs: tuple[Path, ...] = ()

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._stack = AsyncExitStack()
        self._client: Child | None = None
        self._roles: dict[str, list[int]] = {}

    @classmethod
    def is_installed(cls) -> bool:
        return all(path.exists() for path in cls.needs)

    async def run(self, load: str, options: Mapping[str, int]) -> Sample:
        """After a failure the system is stopped, so that what it left undone disturbs no other."""
        try:
            if self._client is None:
                async with asyncio.timeout(MAX_START_SECONDS):
                    self._client = await self._start()
            return await self._take_turn(self._client, load, options)
        except Exception as error:
            await self.stop()
            raise BenchError(f"{self.name}: {explain(error)}") from error

    async def stop(self) -> None:
        self._client = None
        await self._stack.aclose()

    @abstractmethod
    async def _start(self) -> Child:
        """Starts its processes, and returns the client."""

    async def _take_turn(self, client: Child, load: str, options: Mapping[str, int]) -> Sample:
        window = self._lab.plan.window(self._roles)
        order = {"load": load, "options": options, "window": asdict(window)}
        assert client.process.stdin is not None
        client.process.stdin.write(json.dumps(order).encode() + b"\n")
        async with asyncio.timeout(window.seconds + MAX_OVERRUN_SECONDS):
            sample = await _answer(client)
        return sample | {f"mb.{role}": megabytes(role, pids) for role, pids in self._roles.items()}

    async def _spawn(self, role: str, *command: object) -> Child:
        name = f"{type(self).__name__.lower()}-{role}"
        starting = self._lab.spawn(name, *command, is_piped=role == "client")
        child = await self._stack.enter_async_context(starting)
        self._roles[role] = [child.pid]
        return child

    async def _start_client(self, python: object, driver: str, *addresses: str) -> Child:
        client = await self._spawn("client", python, "-m", "bench.client", driver, *addresses)
        await _answer(client)
        return client

    async def _start_peer_worker(self, driver: str, *arguments: str) -> Child:
        worker = await self._spawn(
            "worker", PEERS_PYTHON, "-m", f"bench.drivers.{driver}", *arguments
        )
        await worker.wait_for_log("Working on")
        return worker


async def _answer(client: Child) -> Sample:
    assert client.process.stdout is not None
    line = await client.process.stdout.readline()
    answer = json.loads(line) if line else {"error": f"the client exited: see {client.log}"}
    if "error" in answer:
        raise BenchError(answer["error"])
    return dict(answer)


class Tailrace(System):
    name = "Tailrace"
    extra_nodes = 0

    async def _start(self) -> Child:
        site = await self._stack.enter_async_context(self._lab.site(has_worker=True))
        self._roles = site.roles
        urls = [site.node.url]
        for _ in range(self.extra_nodes):
            starting = self._lab.node("--database-url", site.database_url)
            node = await self._stack.enter_async_context(starting)
            self._roles["server"].append(node.child.pid)
            urls.append(node.url)
        return await self._start_client(self._lab.programs / "python", "tailrace", *urls)


class TwoNodes(Tailrace):
    name = "Tailrace, two nodes"
    extra_nodes = 1


class Postgres(System):
    name = "PostgreSQL alone"

    async def _start(self) -> Child:
        self._roles["postgres"] = [self._lab.postgres_pid]
        url = await self._lab.create_database()
        return await self._start_client(sys.executable, "postgres", url)


class Dbos(System):
    name = "DBOS"
    needs = (PEERS_PYTHON,)
    _polling_seconds = 0.0

    async def run(self, load: str, options: Mapping[str, int]) -> Sample:
        """Polling is its one trade-off, so it is started again with the best rate for each load."""
        polling_seconds = DBOS_POLLING_SECONDS[options.get("in_flight", 0)]
        if polling_seconds != self._polling_seconds:
            self._polling_seconds = polling_seconds
            await self.stop()
        return await super().run(load, options)

    async def _start(self) -> Child:
        self._roles["postgres"] = [self._lab.postgres_pid]
        url = await self._lab.create_database()
        arguments = ("dbos", url, str(self._polling_seconds))
        self._worker = await self._start_peer_worker(*arguments)
        return await self._start_client(PEERS_PYTHON, *arguments)

    async def _take_turn(self, client: Child, load: str, options: Mapping[str, int]) -> Sample:
        """Its worker polls without rest, so it is suspended while the others take their turns."""
        self._worker.process.send_signal(signal.SIGCONT)
        sample = await super()._take_turn(client, load, options)
        self._worker.process.send_signal(signal.SIGSTOP)
        return sample


class Temporal(System):
    name = "Temporal (SQLite development server)"
    needs = (PEERS_PYTHON, TEMPORAL)

    async def _start(self) -> Child:
        port = free_port()
        flags = ["--ip", HOST, "--port", port, "--headless", "--log-level", "error"]
        flags += ["--db-filename", self._lab.scratch / f"temporal-{port}.db"]
        flags += ["--sqlite-pragma", "journal_mode=WAL", "--sqlite-pragma", "synchronous=FULL"]
        flags += [f"--dynamic-config-value={name}={it}" for name, it in TEMPORAL_SETTINGS.items()]
        server = await self._spawn("server", TEMPORAL, "server", "start-dev", *flags)
        await server.wait_for_log(f":{port}")
        await self._start_peer_worker("temporal", f"{HOST}:{port}")
        return await self._start_client(PEERS_PYTHON, "temporal", f"{HOST}:{port}")
