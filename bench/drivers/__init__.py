"""What the compared loads ask of a system. A driver module has `connect(*addresses) -> Driver`."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from typing import Protocol

TASK_QUEUE = "bench"
TOKENS_PER_SECOND = 50
Token = tuple[int, float]
"""Its number, and when it was made by the monotonic clock, which all processes share."""


class Stream(Protocol):
    async def append(self, bodies: list[str]) -> None:
        """Returns when they are durable."""

    async def finish(self) -> int:
        """Ends the stream, and returns how many records the system says that it holds."""


class StreamDriver(Protocol):
    async def open_stream(self) -> Stream: ...


class Driver(StreamDriver, Protocol):
    async def run_workflow(self, number: int) -> int:
        """Runs a workflow whose one activity adds 1 to `number`."""

    async def start_tokens(self, count: int) -> str:
        """Starts a workflow whose activity writes `paced_tokens`, and returns its id."""

    def read_tokens(self, workflow_id: str) -> AsyncIterator[Token]: ...


class LocalDriver(Protocol):
    async def run_local_workflow(self, number: int) -> int:
        """As `run_workflow`, with an activity that runs inside the workflow's task."""


def token_waits(count: int) -> Iterator[tuple[int, float]]:
    """Each token's number, and the seconds until it is due."""
    start = time.monotonic()
    for number in range(count):
        yield number, max(start + number / TOKENS_PER_SECOND - time.monotonic(), 0)


async def paced_tokens(count: int) -> AsyncIterator[Token]:
    for number, wait_seconds in token_waits(count):
        await asyncio.sleep(wait_seconds)
        yield number, time.monotonic()
