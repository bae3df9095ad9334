"""Two builds whose code cannot replay each other's histories, side by side."""

import asyncio

from tailrace import activity, workflow
from tests.support import eventually_async

OPEN_RUNS = 200


@activity.defn
async def step() -> None:
    pass


class Waiting:
    may_end = False

    @workflow.signal
    def end(self) -> None:
        self.may_end = True


@workflow.defn(name="Job")
class Old(Waiting):
    @workflow.run
    async def run(self) -> str:
        await workflow.sleep("1ms")
        await workflow.wait_condition(lambda: self.may_end)
        return "old"


@workflow.defn(name="Job")
class New(Waiting):
    @workflow.run
    async def run(self) -> str:
        await workflow.execute_activity(step, start_to_close_timeout="1m")
        await workflow.wait_condition(lambda: self.may_end)
        return "new"


async def test_incompatible_code_is_ramped_in_under_open_runs_and_no_task_fails(client, worker):
    async def start(prefix, count):
        return await asyncio.gather(
            *(
                client.start_workflow("Job", id=f"{prefix}-{n}", task_queue="q", task_timeout="5m")
                for n in range(count)
            )
        )

    async def finish(handles):
        await asyncio.gather(*(handle.signal("end") for handle in handles))
        return await asyncio.gather(*(handle.result() for handle in handles))

    async def old_build():
        builds = (await client.describe_task_queue("q")).builds
        return next((it.open_runs, it.drained) for it in builds if it.build_id == "old")

    async def all_are_pinned():
        return await old_build() == (OPEN_RUNS, False)

    async with worker(Old, build_id="old", max_cached_workflows=0):
        await client.task_queues.set_builds("q", current="old")
        before = await start("before", OPEN_RUNS)
        await eventually_async(all_are_pinned)
        async with worker(New, step, build_id="new", max_cached_workflows=0):
            await client.task_queues.set_builds("q", current="old", ramp="new", ramp_percent=50)
            ramped = await start("ramped", 20)
            assert set(await finish(ramped)) == {"old", "new"}
            await client.task_queues.set_builds("q", current="new")
            after = await start("after", 10)
            assert set(await finish(before[1:])) == {"old"}
            assert await old_build() == (1, False)
            assert await finish(before[:1]) == ["old"]
            assert await old_build() == (0, True)
            assert set(await finish(after)) == {"new"}

    for handle in [*before, *ramped, *after]:
        types = {event["type"] async for event in handle.history()}
        assert not types & {"WorkflowTaskFailed", "WorkflowTaskTimedOut"}
