"""Workflow code: values, time, failures, cancellation and the loop that it runs on."""

import asyncio
import logging
import time
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import pydantic
import pytest

from tailrace import (
    ActivityError,
    ApplicationError,
    CancelledError,
    Replayer,
    RetryPolicy,
    activity,
    workflow,
)
from tests.sdk.worker.helpers import echo, events_of, failure_of, wait_for_event


@dataclass
class Order:
    item: str
    placed: datetime


class Receipt(pydantic.BaseModel):
    order: Order
    cents: int


class Till:
    def __init__(self, cents):
        self.cents = cents

    @activity.defn
    async def charge(self, order: Order) -> Receipt:
        return Receipt(order=order, cents=self.cents)


@workflow.defn
class Checkout:
    def __init__(self, order: Order):
        self.order = order

    @workflow.run
    async def run(self, order: Order) -> Receipt:
        receipt = await workflow.execute_activity_method(
            Till.charge, self.order, start_to_close_timeout=timedelta(minutes=1)
        )
        assert receipt.order == order
        return receipt


async def test_dataclasses_and_models_keep_their_types(start, cache):
    order = Order("tea\x00", datetime(2030, 1, 2, tzinfo=UTC))
    handle = await start(Checkout, order, using=[Till(350).charge], cache=cache)
    assert await handle.result() == Receipt(order=order, cents=350)


async def test_an_input_of_the_wrong_shape_fails_the_workflow_and_says_why(client, worker):
    async with worker(Checkout):
        handle = await client.start_workflow("Checkout", {"item": "tea"}, id="w", task_queue="q")
        failure = await failure_of(handle)
    assert failure.type == "PayloadError" and "placed: Field required" in failure.message


@activity.defn
async def divide(by):
    try:
        return 1 / by
    except ZeroDivisionError as error:
        raise ApplicationError("no share", {"by": by}, type="Unfair", non_retryable=True) from error


@workflow.defn
class Divide:
    @workflow.run
    async def run(self):
        await workflow.execute_activity(divide, 0, start_to_close_timeout=60)


async def test_a_failure_keeps_its_causes_details_and_stack(start):
    failure = await failure_of(await start(Divide, using=[divide]))
    assert isinstance(failure, ActivityError) and failure.activity_type == "divide"
    assert (failure.cause.type, failure.cause.details) == ("Unfair", {"by": 0})
    assert failure.cause.cause.type == "ZeroDivisionError"
    assert "return 1 / by" in failure.cause.cause.stack_trace


async def test_a_bug_fails_only_the_task_and_fixed_code_goes_on(client, worker):
    def version(divisor):
        @workflow.defn
        class Buggy:
            @workflow.run
            async def run(self):
                return 6 / divisor

        return Buggy

    handle = await client.start_workflow("Buggy", id="w", task_queue="q")
    async with worker(version(0)):
        failed = await wait_for_event(handle, "WorkflowTaskFailed")
    assert (failed["cause"], failed["failure"]["type"]) == ("worker_failure", "ZeroDivisionError")
    async with worker(version(2)):
        assert await handle.result() == 3


async def test_an_unknown_workflow_type_names_the_known_ones(client, worker):
    handle = await client.start_workflow("Divid", id="w", task_queue="q")
    async with worker(Divide):
        failed = await wait_for_event(handle, "WorkflowTaskFailed")
    assert 'no workflow type "Divid". It has: Divide' in failed["failure"]["message"]


@workflow.defn
class Chance:
    def __init__(self):
        self.drawn = []

    @workflow.run
    async def run(self):
        for _ in range(2):
            workflow.logger.info("drawing")
            token = workflow.side_effect(uuid.uuid4, uuid.UUID)
            self.drawn += [token.hex, workflow.uuid4().hex, workflow.random().random()]
            self.drawn.append(workflow.now().isoformat())
            await asyncio.sleep(0.01)
        return self.drawn

    @workflow.query
    def so_far(self):
        return self.drawn


async def test_time_chance_and_side_effects_replay_and_logs_do_not(start, caplog):
    caplog.set_level(logging.INFO, "tailrace.workflow")
    handle = await start(Chance, cache=0)
    drawn = await handle.result()
    assert len(set(drawn)) == 8
    assert await handle.query(Chance.so_far) == drawn
    assert [each.workflow_id for each in caplog.records if each.msg == "drawing"] == ["w", "w"]


async def test_a_reset_replays_what_it_copied_and_then_draws_afresh(start):
    handle = await start(Chance)
    first = await handle.result()
    second_task = (await events_of(handle, "WorkflowTaskCompleted"))[1]
    again = await handle.reset(second_task["event_id"])
    second = await again.result()
    assert second[:4] == first[:4] and not set(second[4:]) & set(first[4:])
    assert await again.query(Chance.so_far) == second


@workflow.defn
class Impatient:
    @workflow.run
    async def run(self):
        seen = []
        try:
            await workflow.wait_condition(lambda: False, timeout="10ms")
        except TimeoutError:
            seen.append("condition")
        try:
            async with asyncio.timeout(0.01):
                await workflow.sleep("1h")
        except TimeoutError:
            seen.append("sleep")
        async with asyncio.TaskGroup() as group:
            naps = [group.create_task(asyncio.sleep(0.01, name)) for name in "ab"]
        seen += [nap.result() for nap in naps]
        race = [asyncio.sleep(3600, "slow"), asyncio.sleep(0.01, "quick")]
        return [*seen, await next(workflow.as_completed(race))]


async def test_timeouts_and_task_groups_work_as_in_asyncio(start, cache):
    handle = await start(Impatient, cache=cache)
    assert await handle.result() == ["condition", "sleep", "a", "b", "quick"]
    assert len(await events_of(handle, "TimerCanceled")) == 1


@workflow.defn
class Alarm:
    def __init__(self):
        self.is_snoozed = self.has_rung = False

    @workflow.run
    async def run(self):
        first = asyncio.create_task(asyncio.sleep(0.2))
        await asyncio.sleep(0.001)
        await workflow.execute_local_activity(outlast_a_timer, start_to_close_timeout=60)
        first.cancel()
        self.is_snoozed = True
        await asyncio.sleep(3600)
        self.has_rung = True

    @workflow.query
    def state(self):
        return [self.is_snoozed, self.has_rung]


@activity.defn
async def outlast_a_timer():
    await wait_for_event(outlast_a_timer.handle, "TimerFired", 2)


async def test_a_timer_that_fires_while_its_cancel_is_on_the_way_fires_no_other(
    client, start, cache
):
    outlast_a_timer.handle = client.get_workflow_handle("w")
    handle = await start(Alarm, using=[outlast_a_timer], cache=cache)
    await wait_for_event(handle, "TimerStarted", 3)
    assert await handle.query(Alarm.state) == [True, False]


@workflow.defn
class Tidy:
    @workflow.run
    async def run(self):
        try:
            await asyncio.sleep(3600)
        finally:
            await workflow.execute_activity(echo, "tidied", start_to_close_timeout=60)


@pytest.mark.parametrize("before_the_first_task", [True, False])
async def test_a_cancelled_workflow_cleans_up_once(client, worker, cache, before_the_first_task):
    handle = await client.start_workflow(Tidy.run, id="w", task_queue="q")
    if before_the_first_task:
        await handle.cancel()
    async with worker(Tidy, echo, max_cached_workflows=cache):
        if not before_the_first_task:
            await wait_for_event(handle, "TimerStarted")
            await handle.cancel()
        assert isinstance(await failure_of(handle), CancelledError)
    assert [e["result"] for e in await events_of(handle, "ActivityTaskCompleted")] == ["tidied"]


@workflow.defn
class Stuck:
    @workflow.run
    async def run(self, how):
        if how == "spin":
            while True:
                pass
        while how == "yield":
            await asyncio.sleep(0)
        if how == "sleep":
            time.sleep(0.5)
        return how


@pytest.mark.parametrize("how", ["spin", "yield", "sleep"])
async def test_code_that_blocks_is_reported_and_the_worker_lives_on(client, worker, how):
    async with worker(Stuck, blocked_timeout=0.1):
        handle = await client.start_workflow(Stuck.run, how, id="w", task_queue="q")
        report = (await wait_for_event(handle, "WorkflowTaskFailed"))["failure"]["message"]
        await handle.terminate()
        assert await client.execute_workflow(Stuck.run, "no", id="x", task_queue="q") == "no"
    assert "0.1 s without yielding" in report
    assert how == "yield" or "test_workflows.py" in report


@workflow.defn
class Threaded:
    @workflow.run
    async def run(self):
        await asyncio.to_thread(print)


async def test_threads_are_refused_with_advice(start):
    failed = await wait_for_event(await start(Threaded), "WorkflowTaskFailed")
    assert "do that in an activity" in failed["failure"]["message"]


@workflow.defn
class Bulky:
    @workflow.run
    async def run(self, mebibytes):
        return "x" * (mebibytes * 1024 * 1024)


@pytest.mark.parametrize("mebibytes", [3, 40], ids=["payload", "whole body"])
async def test_a_result_that_is_too_large_fails_the_run_with_the_limit(start, mebibytes):
    handle = await start(Bulky, mebibytes)
    failure = await failure_of(handle)
    assert (failure.type, failure.non_retryable) == ("PayloadError", True)
    assert "The workflow's result" in failure.message and "at most 2097152" in failure.message
    Replayer([Bulky]).replay(await handle.fetch_history())


@workflow.defn
class Flaky:
    @workflow.run
    async def run(self):
        info = workflow.info()
        if info.attempt == 1:
            raise ApplicationError("not yet")
        workflow.upsert_search_attributes({"Stage": "done", "Owner": None})
        return [info.last_failure.message, info.memo, workflow.info().search_attributes]


async def test_info_describes_the_run(start):
    handle = await start(
        Flaky,
        retry_policy=RetryPolicy(initial_interval="10ms"),
        memo={"note": 1},
        search_attributes={"Owner": "me"},
    )
    assert await handle.result() == ["not yet", {"note": 1}, {"Stage": "done"}]
    assert (await handle.describe()).search_attributes == {"Stage": "done"}


def shipping(first_step):
    @workflow.defn
    class Shipping:
        is_released = False

        @workflow.run
        async def run(self):
            step = await first_step()
            await workflow.wait_condition(lambda: self.is_released)
            return step

        @workflow.signal
        def release(self):
            self.is_released = True

    return Shipping


async def old_step():
    return await workflow.execute_activity(echo, "old", start_to_close_timeout=60)


async def new_step():
    return await asyncio.sleep(0.001, "new")


async def patched_step():
    return await (new_step() if workflow.patched("nap") else old_step())


async def deprecated_step():
    workflow.deprecate_patch("nap")
    return await new_step()


async def test_changed_code_fails_the_task_naming_both_sides_until_it_is_restored(client, worker):
    handle = await client.start_workflow("Shipping", id="w", task_queue="q")
    async with worker(shipping(old_step), echo):
        await wait_for_event(handle, "WorkflowTaskCompleted", 2)
    await handle.signal("release")
    async with worker(shipping(new_step)):
        failed = await wait_for_event(handle, "WorkflowTaskFailed")
    assert failed["cause"] == "nondeterminism"
    assert "issued StartTimer(timer_id='1')" in failed["failure"]["message"]
    assert "has ActivityTaskScheduled(activity_type='echo'" in failed["failure"]["message"]
    async with worker(shipping(old_step)):
        assert await handle.result() == "old"


async def test_a_patch_replays_both_paths_and_can_be_retired(client, worker):
    histories = {}
    for step in (old_step, patched_step, deprecated_step):
        async with worker(shipping(step), echo):
            handle = await client.start_workflow(
                "Shipping", id=step.__name__, task_queue="q", start_signal="release"
            )
            assert await handle.result() == ("old" if step is old_step else "new")
        histories[step] = await handle.fetch_history()

    def replays(code, history):
        try:
            Replayer([shipping(code)]).replay(histories[history])
        except workflow.NondeterminismError:
            return False
        return True

    steps = (old_step, patched_step, deprecated_step, new_step)
    assert [[replays(code, history) for history in histories] for code in steps] == [
        [True, False, False],
        [True, True, True],
        [False, True, True],
        [False, False, True],
    ]
