"""Arguments, and handlers that are dynamic, set at run time, wrapped or overridden."""

import asyncio
import functools
from dataclasses import dataclass

import pytest

from tailrace import (
    ApplicationError,
    QueryFailedError,
    Replayer,
    UpdateFailedError,
    activity,
    workflow,
)
from tests.sdk.worker.helpers import events_of, failure_of, wait_for_event


@dataclass
class Point:
    x: int


@activity.defn
async def move(point: Point, by: int, *more: Point) -> list[Point]:
    return [Point(it.x + by) for it in (point, *more)]


@activity.defn
def page(limit: int | None = 10, *, unused=0):
    return limit


@activity.defn
def strict_page(limit: int = 10):
    return limit


@workflow.defn
class Several:
    def __init__(self, start: Point, depth: int):
        self.point = start

    @workflow.run
    async def run(self, start: Point, depth: int) -> list:
        if depth == 2:
            child = await workflow.start_child_workflow(Several.run, self.point, 1)
            await child.signal(Several.shift, Point(10), 2)
            return await child
        if depth == 1:
            await workflow.wait_condition(lambda: self.point != start)
            workflow.continue_as_new(self.point, 0)
        limit = {"start_to_close_timeout": 60}
        return [
            await workflow.execute_activity(move, start, 1, Point(5), **limit),
            await workflow.start_local_activity(move, start, 2, **limit),
            await workflow.execute_activity(page, None, **limit),
            await workflow.execute_activity(page, **limit),
            await workflow.execute_activity(strict_page, None, **limit),
        ]

    @workflow.signal
    def shift(self, by: Point, times: int):
        self.point = Point(self.point.x + by.x * times)


async def test_any_number_of_arguments_keep_their_types(start, cache):
    handle = await start(Several, Point(1), 2, using=[move, page, strict_page], cache=cache)
    assert await handle.result() == [[{"x": 22}, {"x": 6}], [{"x": 23}], None, 10, 10]


async def test_a_wrong_number_of_arguments_is_named(client, worker):
    async with worker(Several):
        handle = await client.start_workflow("Several", {"x": 1}, id="w", task_queue="q")
        failure = await failure_of(handle)
    assert failure.message == "Several.run(start, depth) cannot take 1 argument(s)."


@activity.defn(dynamic=True)
async def any_activity(*args):
    return [activity.info().activity_type, *args]


@workflow.defn(dynamic=True)
class Anything:
    def __init__(self):
        self.seen = []

    @workflow.run
    async def run(self, *args):
        await workflow.wait_condition(lambda: len(self.seen) == 2)
        called = await workflow.execute_activity("odd", [1], start_to_close_timeout=60)
        return [workflow.info().workflow_type, args, called]

    @workflow.signal(dynamic=True)
    def any_signal(self, name, *args):
        self.seen.append([name, *args])

    @workflow.query(dynamic=True)
    async def any_query(self, name, *args):
        await asyncio.sleep(0)
        if name == "slow":
            await workflow.wait_condition(lambda: False)
        return [name, self.seen]

    @workflow.update(dynamic=True)
    def any_update(self, name, *args):
        self.seen.append([name, *args])
        return workflow.current_update_info().id

    @any_update.validator
    def check(self, name, *args):
        if name == "forbidden":
            raise ValueError(workflow.current_update_info().name)


async def test_dynamic_definitions_take_what_no_other_does(client, worker, cache):
    async with worker(Anything, any_activity, max_cached_workflows=cache):
        handle = await client.start_workflow("Odd", 1, 2, id="w", task_queue="q")
        await handle.signal("poke")
        assert await handle.query("look") == ["look", [["poke"]]]
        with pytest.raises(QueryFailedError) as waited:
            await handle.query("slow")
        assert "cannot wait" in waited.value.cause.message
        with pytest.raises(UpdateFailedError) as rejected:
            await handle.execute_update("forbidden")
        assert rejected.value.cause.message == "forbidden"
        assert await handle.execute_update("set", 1, update_id="u-1") == "u-1"
        assert await handle.result() == ["Odd", [1, 2], ["odd", [1]]]


@workflow.defn
class Late:
    @workflow.run
    async def run(self):
        points = []

        def add(point: Point):
            points.append(point.x)

        def check(point):
            if point.x < 0:
                raise ValueError("negative")

        workflow.set_update_handler("add", add, validator=check)
        await workflow.wait_condition(lambda: points)
        workflow.set_signal_handler("add", add)
        workflow.set_query_handler(None, lambda name: points)
        assert workflow.get_signal_handler("add") is add and not workflow.get_update_handler(None)
        await workflow.wait_condition(lambda: len(points) == 3)
        return points


async def test_handlers_that_are_set_at_run_time_get_what_came_before(client, worker, cache):
    handle = await client.start_workflow(Late.run, id="w", task_queue="q")
    for x in (2, 3):
        await handle.signal("add", Point(x))
    updating = asyncio.create_task(handle.execute_update("add", Point(1)))
    await wait_for_event(handle, "WorkflowExecutionUpdateRequested")
    async with worker(Late, max_cached_workflows=cache):
        await updating
        assert await handle.result() == await handle.query("any") == [1, 2, 3]


def guarded(method):
    @functools.wraps(method)
    def guard(self, amount):
        if amount > 100:
            raise ApplicationError("too much")
        return method(self, amount)

    return guard


def doubled(method):
    def without_wraps(self, amount):
        return method(self, 2 * amount)

    return without_wraps


class Base:
    total = 0

    @workflow.signal
    def finish(self):
        raise AssertionError("overridden")

    @guarded
    @workflow.update
    def add(self, amount: int):
        self.total += amount

    @add.validator
    def check(self, amount):
        pass


@workflow.defn
class Account(Base):
    is_done = False

    @workflow.run
    async def run(self):
        await workflow.wait_condition(lambda: self.is_done)
        return self.total

    def finish(self):
        self.is_done = True

    def check(self, amount):
        if amount < 0:
            raise ValueError("negative")

    @doubled
    @workflow.signal
    def bonus(self, amount: int):
        self.total += amount


async def test_a_handler_is_called_through_its_decorators_and_overrides(start, cache):
    handle = await start(Account, cache=cache)
    for amount, message in [(101, "too much"), (-1, "negative")]:
        with pytest.raises(UpdateFailedError) as failed:
            await handle.execute_update(Account.add, amount)
        assert failed.value.cause.message == message
    await handle.execute_update(Account.add, 5)
    await handle.signal("bonus", 10)
    await handle.signal(Account.finish)
    assert await handle.result() == 25
    Replayer([Account]).replay(await handle.fetch_history())


@workflow.defn
class Family:
    @workflow.run
    async def run(self, depth: int):
        if depth:
            return await workflow.execute_child_workflow(
                Family.run,
                depth - 1,
                id=f"w{depth}",
                memo={"at": Point(depth), "old": 1},
                priority=2,
                summary="a child",
            )
        workflow.upsert_memo({"old": None, "new": 2})
        naps = [asyncio.create_task(asyncio.sleep(it, it)) for it in (3600, 0.001, 1800)]
        done, pending = await workflow.wait(naps, return_when=asyncio.FIRST_COMPLETED)
        assert (done, pending) == ([naps[1]], [naps[0], naps[2]])
        assert workflow.memo_value("at", Point) == Point(1) and workflow.instance() is self
        info = workflow.info()
        return [info.root.workflow_id, info.parent.workflow_id, info.priority, info.memo]


async def test_a_child_knows_its_root_its_priority_and_its_memo(client, start, cache):
    memo = {"at": {"x": 1}, "new": 2}
    assert await (await start(Family, 2, cache=cache)).result() == ["w", "w2", 2, memo]
    assert (await client.get_workflow_handle("w1").describe()).memo == memo


async def test_a_signal_to_a_child_never_reaches_a_stranger_with_its_id(client, start):
    @workflow.defn
    class Parent:
        @workflow.run
        async def run(self):
            child = await workflow.start_child_workflow("Idle", id="child", task_queue="none")
            await workflow.linked_channel("go").wait()
            await child.signal("poke")

    handle = await start(Parent)
    await wait_for_event(handle, "ChildWorkflowExecutionStarted")
    stranger = await client.start_workflow(
        "Idle", id="child", task_queue="none", id_conflict_policy="terminate_existing"
    )
    await handle.channel("go").notify()
    assert isinstance(await failure_of(handle), ApplicationError)
    assert not await events_of(stranger, "WorkflowExecutionSignaled")
