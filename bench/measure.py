"""Times operations. A sample is one run's figures, by name."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from bench.usage import Pids, cpu_seconds

Sample = dict[str, float]
Operation = Callable[[], Awaitable[object]]
Result = TypeVar("Result")

BODY = "x" * 98
"""100 bytes as JSON."""
POLL_SECONDS = 0.01


class BenchError(Exception):
    """A load could not run, or its results were wrong."""


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise BenchError(f"{what}: found {found!r:.80}, expected {wanted!r:.80}")


def explain(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")[:300]


def fresh_id() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Window:
    """When to measure, and whose CPU time."""

    warm_up_seconds: float
    seconds: float
    roles: Pids


class Meter:
    """Measures from its creation until `sample`."""

    def __init__(self, roles: Pids) -> None:
        self._roles = roles
        self._cpu_seconds = cpu_seconds(roles)
        self._start = time.monotonic()

    def sample(self, latencies_seconds: Sequence[float], operations: int) -> Sample:
        elapsed = time.monotonic() - self._start
        if not latencies_seconds:
            raise BenchError(f"nothing finished in {elapsed:.1f} s")
        cpu = {
            f"cpu_us.{role}": (seconds - self._cpu_seconds[role]) * 1e6 / operations
            for role, seconds in cpu_seconds(self._roles).items()
        }
        return {"per_second": operations / elapsed, **percentiles(latencies_seconds), **cpu}


def percentiles(latencies_seconds: Sequence[float]) -> Sample:
    ordered = sorted(latencies_seconds)
    return {f"p{rank}_ms": ordered[(len(ordered) - 1) * rank // 100] * 1000 for rank in (50, 99)}


async def together(calls: Iterable[Awaitable[Result]]) -> list[Result]:
    """A `gather` that leaves nothing running after a failure."""
    tasks = [asyncio.ensure_future(call) for call in calls]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


async def closed_loop(callers: Sequence[Operation], window: Window, weight: int = 1) -> Sample:
    """Each caller calls again as soon as it is answered. A call counts as `weight` operations."""
    latencies: list[float] = []
    is_over = False

    async def repeat(call: Operation) -> None:
        while not is_over:
            start = time.monotonic()
            await call()
            latencies.append(time.monotonic() - start)

    async def answers(count: int) -> None:
        while len(latencies) < count:  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)

    async with asyncio.TaskGroup() as group:
        for call in callers:
            group.create_task(repeat(call))
        await asyncio.sleep(window.warm_up_seconds)
        # A slow system may not have reached its pace yet.
        await answers(len(callers))
        latencies.clear()
        meter = Meter(window.roles)
        await asyncio.sleep(window.seconds)
        await answers(1)
        is_over = True
        return meter.sample(latencies, len(latencies) * weight)


async def until(condition: Callable[[], Awaitable[object]], seconds: float = 60) -> None:
    async with asyncio.timeout(seconds):
        while not await condition():  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)
