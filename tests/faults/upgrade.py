"""Begins a storm on release 0.1.

That release's server, worker and clients play its episodes. Then the server and the worker are
killed with work under way. The clients live on, and finish those episodes during the storm.
"""

import asyncio
import json
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager, suppress

from tests.faults import episodes, programs
from tests.faults.lanes import SETTLE_SECONDS
from tests.support import Server, release
from tests.support.server import clean_environment

MAX_LINE_BYTES = 64 * 1024 * 1024
LEFT_OPEN = {
    "runs left open by 0.1": "SELECT count(*) FROM tailrace.runs WHERE close_time IS NULL",
    "streams left open by 0.1": "SELECT count(*) FROM tailrace.streams WHERE close_time IS NULL",
}


class ReleasedClients:
    """Talks to `released_clients.py`, and copies what its checker finds into the ledger."""

    def __init__(self, ledger):
        self._ledger = ledger

    @asynccontextmanager
    async def running(self, url, seed):
        command = [*release.PYTHON, "-m", "tests.faults.released_clients", url, str(seed)]
        environment = clean_environment(release.environment())
        self._process = await asyncio.create_subprocess_exec(
            *command, env=environment, stdin=PIPE, stdout=PIPE, limit=MAX_LINE_BYTES
        )
        try:
            yield
        finally:
            with suppress(ProcessLookupError):
                self._process.kill()
            await self._process.wait()

    async def serve(self, folder, database, port, url):
        """Runs the release's server and worker until the clients have written enough."""
        counts, options = self._ledger.counts, release.server({"TAILRACE_LOG_LEVEL": "info"})
        command = "-m", "tailrace", "worker", programs.__name__, "--url", url
        with (
            Server(folder, database=database, port=port, **options) as server,
            (folder / "released-worker.log").open("wb") as log,
            release.background(*command, "--task-queue", episodes.TASK_QUEUE, log=log) as worker,
        ):
            await asyncio.wait_for(self._hear(), SETTLE_SECONDS)
            server.kill()
            worker.kill()
        self._process.stdin.write(b"\n")
        counts["records acknowledged by 0.1"] = (await self._hear()).get("acknowledged records", 0)
        for name, query in LEFT_OPEN.items():
            counts[name] = database.value(query)
        self._hearing = asyncio.create_task(self._hear_to_the_end())

    async def finish(self):
        """The clients end their episodes, and read all that they saw once more."""
        self._process.stdin.close()
        await self._hearing

    async def _hear(self):
        """The clients' counts, or None once they have exited."""
        if not (line := await self._process.stdout.readline()):
            return None
        news = json.loads(line)
        assert news["sdk"].startswith(str(release.source())), news["sdk"]
        self._ledger.breaches += news["breaches"]
        self._ledger.counts["episodes begun on 0.1"] = news["counts"].get("episodes", 0)
        return news["counts"]

    async def _hear_to_the_end(self):
        while await self._hear() is not None:
            pass
        if status := await self._process.wait():
            self._ledger.breaches.append(f"failed: the clients of 0.1 exited with {status}")
