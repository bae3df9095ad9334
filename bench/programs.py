"""The workflows and activities that Tailrace's worker serves."""

import time

from bench.drivers import paced_tokens
from tailrace import activity, workflow

ACTIVITY_TIMEOUT = "10m"


@activity.defn
async def add_one(number: int) -> int:
    return number + 1


@activity.defn
async def write_tokens(count: int) -> None:
    async with activity.stream("output") as out:
        async for token in paced_tokens(count):
            await out.write(token)


@activity.defn
async def read_clock() -> float:
    return time.monotonic()


@workflow.defn
class OneActivity:
    @workflow.run
    async def run(self, number: int) -> int:
        return await workflow.execute_activity(
            add_one, number, start_to_close_timeout=ACTIVITY_TIMEOUT
        )


@workflow.defn
class OneLocalActivity:
    @workflow.run
    async def run(self, number: int) -> int:
        return await workflow.execute_local_activity(
            add_one, number, start_to_close_timeout=ACTIVITY_TIMEOUT
        )


@workflow.defn
class Tokens:
    @workflow.run
    async def run(self, count: int) -> None:
        await workflow.execute_activity(
            write_tokens, count, start_to_close_timeout=ACTIVITY_TIMEOUT
        )


@workflow.defn
class Steps:
    @workflow.run
    async def run(self) -> None:
        await workflow.wait_condition(lambda: False)

    @workflow.update
    async def advance(self, count: int) -> list[float]:
        """Runs activities one after another, and returns when each ran."""
        return [
            await workflow.execute_activity(read_clock, start_to_close_timeout=ACTIVITY_TIMEOUT)
            for _ in range(count)
        ]


@workflow.defn
class Subscriber:
    @workflow.run
    async def run(self, stream_id: str) -> int:
        count = 0
        async for record in workflow.standalone_stream(stream_id).subscribe(from_offset=0):
            count += record.kind == "data"
        return count
