"""The workflow's loop does all that asyncio's does, or says what to use instead."""

import asyncio
import inspect

import anyio
import pytest

from tailrace import workflow
from tailrace.runtime import repairs
from tailrace.runtime.loop import WorkflowLoop


def test_no_method_of_the_loop_is_left_unimplemented():
    for name, method in inspect.getmembers(asyncio.AbstractEventLoop, inspect.isfunction):
        assert getattr(WorkflowLoop, name) is not method, name


@workflow.defn
class Tours:
    @workflow.run
    async def run(self):
        loop, seen = asyncio.get_running_loop(), []
        sender, receiver = anyio.create_memory_object_stream(0)

        async def produce(*, task_status):
            task_status.started("started")
            async with sender:
                await anyio.sleep(0.001)
                await sender.send("sent")

        async with anyio.create_task_group() as group:
            seen.append(await group.start(produce))
            group.start_soon(anyio.sleep_forever)
            async with receiver:
                seen += [item async for item in receiver]
            group.cancel_scope.cancel()

        loop.set_exception_handler(lambda _, context: seen.append(str(context["exception"])))
        loop.call_soon(int, "x")
        barrier = asyncio.Barrier(2)
        await asyncio.gather(barrier.wait(), barrier.wait())
        for refused in (lambda: loop.add_reader(0, print), lambda: loop.set_task_factory(print)):
            with pytest.raises(RuntimeError, match="workflow code cannot"):
                refused()
        self.seen = [*seen, [it.get_name() for it in asyncio.all_tasks()]]
        await asyncio.sleep(0.001)
        return self.seen


async def test_anyio_and_the_rest_of_asyncio_work(start, cache):
    bad_number = "invalid literal for int() with base 10: 'x'"
    handle = await start(Tours, cache=cache)
    assert await handle.result() == ["started", "sent", bad_number, ["Task-1"]]


async def test_the_repaired_functions_are_as_before_outside_a_workflow():
    repairs.install()
    assert list(inspect.signature(asyncio.wait).parameters) == ["fs", "timeout", "return_when"]
    assert inspect.iscoroutinefunction(asyncio.wait_for)
    done, pending = await asyncio.wait(fs=[asyncio.gather(asyncio.sleep(0, 1))])
    assert (type(done), pending) == (set, set())
    assert [await it for it in asyncio.as_completed([asyncio.sleep(0, 1)], timeout=60)] == [1]
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(asyncio.Event().wait(), timeout=0.001)
