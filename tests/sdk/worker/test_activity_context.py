"""The forms that an activity can take, and what its code can know."""

import asyncio
import functools
from datetime import timedelta

import pytest

from tailrace import RetryPolicy, activity, workflow
from tests.sdk.worker.helpers import QUICK_RETRIES

STANDALONE = {"id": "a", "task_queue": "q", "start_to_close_timeout": 60}


def logged(function):
    @functools.wraps(function)
    def plain_wrapper(*args):
        return function(*args)

    return plain_wrapper


@logged
@activity.defn
async def wrapped_above(number: int) -> int:
    await asyncio.sleep(0)
    return number + activity.info().attempt


@activity.defn
@logged
async def wrapped_below(number: int) -> int:
    return await wrapped_above(number)


@activity.defn
class Adds:
    def __init__(self, amount):
        self.amount = amount

    async def __call__(self, number: int) -> int:
        return number + self.amount


class Tools:
    @activity.defn
    @staticmethod
    def static(number: int) -> int:
        return number + 1

    @classmethod
    @activity.defn
    def of_the_class(cls, number: int) -> int:
        return number + 1


async def test_wrapped_functions_and_callable_classes_are_activities(client, worker):
    named = [wrapped_above, wrapped_below, Tools.static, Tools.of_the_class]
    async with worker(*named, Adds(1)):
        for each in (*named, Adds):
            assert await client.execute_activity(each, 1, **STANDALONE) == 2


@activity.defn
async def describe():
    info = activity.info()
    assert info.scheduled_time <= info.started_time and info.attempt_time
    assert activity.client().namespace == info.namespace
    assert info.schedule_to_close_timeout == timedelta(hours=1)
    return [info.workflow_type, info.task_queue, info.retry_policy.maximum_attempts, info.is_local]


@workflow.defn
class Asks:
    @workflow.run
    async def run(self):
        options = {
            "schedule_to_close_timeout": "1h",
            "retry_policy": RetryPolicy(maximum_attempts=1),
        }
        return [
            await workflow.execute_activity(describe, **options),
            await workflow.execute_local_activity(describe, **options),
        ]


async def test_info_has_the_timeouts_the_queue_and_the_workflow_type(start):
    handle = await start(Asks, using=[describe])
    assert await handle.result() == [["Asks", "q", 1, False], ["Asks", "q", 1, True]]


async def test_without_automatic_heartbeats_a_hang_is_caught(client, worker):
    reason = asyncio.get_running_loop().create_future()

    @activity.defn(auto_heartbeat=False)
    async def hangs():
        if activity.info().attempt > 1:
            return activity.info().heartbeat_details
        activity.heartbeat("so far")
        try:
            await asyncio.Event().wait()
        finally:
            reason.set_result(activity.cancellation_reason())

    async with worker(hangs):
        options = STANDALONE | {"heartbeat_timeout": 1, "retry_policy": QUICK_RETRIES}
        assert await client.execute_activity(hangs, **options) == "so far"
        assert await reason == "timed_out"


@pytest.mark.parametrize("reason", ["requested", "run_closed"])
async def test_a_thread_can_wait_for_its_cancel_and_learn_why(client, worker, reason):
    loop, heard = asyncio.get_running_loop(), asyncio.Queue()

    @activity.defn
    def waits():
        loop.call_soon_threadsafe(heard.put_nowait, activity.cancellation_reason())
        assert activity.wait_for_cancelled_sync("1m")
        loop.call_soon_threadsafe(heard.put_nowait, activity.cancellation_reason())

    async with worker(waits):
        handle = await client.start_activity(waits, heartbeat_timeout=1.5, **STANDALONE)
        assert await heard.get() is None
        await (handle.cancel() if reason == "requested" else handle.terminate())
        assert await heard.get() == reason


async def test_an_activity_can_wait_for_its_workers_shutdown_and_finish(client, worker):
    begun = asyncio.Event()

    @activity.defn
    async def lingers():
        before = activity.is_worker_shutdown()
        begun.set()
        await activity.wait_for_worker_shutdown()
        return [before, activity.is_worker_shutdown(), activity.is_cancelled()]

    async with worker(lingers, graceful_shutdown_timeout=60):
        handle = await client.start_activity(lingers, **STANDALONE)
        await begun.wait()
    assert await handle.result() == [False, True, False]
