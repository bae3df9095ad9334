"""The compared loads: the same code drives every system, and checks what it gets back."""

import asyncio
import itertools
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from functools import partial

from bench.drivers import TOKENS_PER_SECOND, Driver, LocalDriver, Stream, StreamDriver
from bench.measure import BODY, Meter, Sample, Window, closed_loop, expect, together

# A token that is made before its reader has connected is late by no fault of the system.
CONNECT_SECONDS_PER_READER = 0.002


async def appends(
    driver: StreamDriver, window: Window, producers: int, streams: int, batch: int
) -> Sample:
    opened = await together(driver.open_stream() for _ in range(streams))
    acknowledged: Counter[Stream] = Counter()
    bodies = [BODY] * batch

    async def append(stream: Stream) -> None:
        await stream.append(bodies)
        acknowledged[stream] += batch

    callers = [partial(append, opened[number % streams]) for number in range(producers)]
    sample = await closed_loop(callers, window, weight=batch)
    stored = await together(stream.finish() for stream in opened)
    expect("records stored", stored, [acknowledged[stream] for stream in opened])
    return sample


async def workflows(driver: Driver, window: Window, in_flight: int) -> Sample:
    return await _add_ones(driver.run_workflow, window, in_flight)


async def local_workflows(driver: LocalDriver, window: Window, in_flight: int) -> Sample:
    return await _add_ones(driver.run_local_workflow, window, in_flight)


async def _add_ones(
    run_workflow: Callable[[int], Awaitable[int]], window: Window, in_flight: int
) -> Sample:
    numbers = itertools.count()

    async def run() -> None:
        number = next(numbers)
        expect("a workflow's result", await run_workflow(number), number + 1)

    return await closed_loop([run] * in_flight, window)


async def tokens(driver: Driver, window: Window, readers: int) -> Sample:
    """An operation is one token reaching one reader."""
    warm_up_seconds = window.warm_up_seconds + readers * CONNECT_SECONDS_PER_READER
    first_measured = round(warm_up_seconds * TOKENS_PER_SECOND)
    count = first_measured + round(window.seconds * TOKENS_PER_SECOND)
    workflow_id = await driver.start_tokens(count)
    latencies: list[float] = []

    async def read() -> None:
        seen = 0
        async for number, made in driver.read_tokens(workflow_id):
            if number >= first_measured:
                latencies.append(time.monotonic() - made)
            expect("the next token", number, seen)
            seen += 1
        expect("tokens read", seen, count)

    async with asyncio.TaskGroup() as group:
        for _ in range(readers):
            group.create_task(read())
        # Half way, since reading the meter holds up the readers.
        await asyncio.sleep(warm_up_seconds - window.warm_up_seconds / 2)
        meter = Meter(window.roles)
    metered = len(latencies) + round(window.warm_up_seconds / 2 * TOKENS_PER_SECOND) * readers
    return meter.sample(latencies, metered)


LOADS: dict[str, Callable[..., Awaitable[Sample]]] = {
    "appends": appends,
    "workflows": workflows,
    "local_workflows": local_workflows,
    "tokens": tokens,
}
