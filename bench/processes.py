"""Child processes, each with a log, that never outlive the run."""

import asyncio
import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import aiohttp

from bench.measure import BenchError, until

ROOT = Path(__file__).resolve().parent.parent
HOST = "127.0.0.1"
MAX_STOP_SECONDS = 8
# A developer's own settings could point a load at real data, or switch telemetry on.
IGNORED_VARIABLES = ("TAILRACE_", "DBOS", "TEMPORAL_", "OTEL_")


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


@dataclass
class Child:
    process: asyncio.subprocess.Process
    log: Path

    @property
    def pid(self) -> int:
        return self.process.pid

    def check_alive(self) -> None:
        if self.process.returncode is not None:
            raise BenchError(f"a process exited: see {self.log}")

    async def wait_for_http(self, url: str) -> None:
        async def answers() -> bool:
            self.check_alive()
            with suppress(aiohttp.ClientError):
                async with session.get(url) as response:
                    return response.ok
            return False

        async with aiohttp.ClientSession() as session:
            await until(answers)

    async def wait_for_log(self, text: str) -> None:
        async def is_logged() -> bool:
            self.check_alive()
            return text in self.log.read_text(errors="replace")

        await until(is_logged)

    async def stop(self, patience_seconds: float = MAX_STOP_SECONDS) -> int:
        with suppress(ProcessLookupError, TimeoutError):
            self.process.terminate()
            await asyncio.wait_for(self.process.wait(), patience_seconds)
        with suppress(ProcessLookupError):
            self.process.kill()
        return await self.process.wait()


@asynccontextmanager
async def spawn(
    log: Path, *command: object, is_piped: bool = False, patience_seconds: float = 0
) -> AsyncIterator[Child]:
    inherited = {key: it for key, it in os.environ.items() if not key.startswith(IGNORED_VARIABLES)}
    with log.open("wb") as output:
        process = await asyncio.create_subprocess_exec(
            *map(str, command),
            cwd=ROOT,
            env=inherited | {"DO_NOT_TRACK": "1"},
            stdin=asyncio.subprocess.PIPE if is_piped else asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE if is_piped else output,
            stderr=output,
        )
    child = Child(process, log)
    try:
        yield child
    finally:
        await child.stop(patience_seconds)
