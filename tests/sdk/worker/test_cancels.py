"""Cancels and continue-as-new take effect, whatever else is going on."""

import asyncio

import pytest

from tailrace import CancelledError, Replayer, activity, workflow
from tests.sdk.worker.helpers import echo, events_of, failure_of, wait_for_event


@activity.defn
async def finish_anyway():
    try:
        while True:
            activity.heartbeat()
            await asyncio.sleep(0.01)
    except asyncio.CancelledError:
        return activity.cancellation_reason()


@workflow.defn
class Deaf:
    @workflow.run
    async def run(self):
        try:
            await asyncio.sleep(3600)
        except asyncio.CancelledError:
            return "finished anyway"


@workflow.defn
class Patient:
    @workflow.run
    async def run(self, work):
        if work == "child":
            await workflow.execute_child_workflow(Deaf.run)
        else:
            await workflow.execute_activity(
                finish_anyway,
                start_to_close_timeout=60,
                cancellation_type="wait_cancellation_completed",
            )
        await workflow.wait_condition(lambda: False)


async def test_a_cancel_outlasts_a_child_that_completes(start, cache):
    handle = await start(Patient, "child", using=[Deaf], cache=cache)
    await wait_for_event(handle, "ChildWorkflowExecutionStarted")
    await handle.cancel()
    assert isinstance(await failure_of(handle), CancelledError)
    assert await events_of(handle, "ChildWorkflowExecutionCompleted")
    Replayer([Patient]).replay(await handle.fetch_history())


async def test_a_cancel_outlasts_an_activity_that_completes(start, cache):
    begun = asyncio.Event()

    @activity.defn(name="finish_anyway")
    async def announced():
        begun.set()
        return await finish_anyway()

    handle = await start(Patient, "activity", using=[announced], cache=cache)
    await begun.wait()
    await handle.cancel()
    assert isinstance(await failure_of(handle), CancelledError)
    assert [it["result"] for it in await events_of(handle, "ActivityTaskCompleted")] == [
        "requested"
    ]


@pytest.mark.parametrize("wait", [{"cron_schedule": "0 0 29 2 *"}, {"start_delay": "1h"}], ids=str)
async def test_a_run_that_is_cancelled_before_its_time_runs_no_code(start, wait):
    ran = []

    @workflow.defn
    class Later:
        @workflow.run
        async def run(self):
            ran.append(True)

    handle = await start(Later, **wait)
    await handle.cancel()
    assert isinstance(await failure_of(handle), CancelledError)
    Replayer([Later]).replay(await handle.fetch_history())
    assert not ran


@workflow.defn
class Continues:
    @workflow.run
    async def run(self, where):
        if where == "next":
            return "continued"
        await getattr(self, where)()
        return "went on"

    async def go(self):
        await asyncio.sleep(0.001)
        workflow.continue_as_new("next")

    async def group(self):
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self.go())
                group.create_task(asyncio.sleep(3600))
        finally:
            await workflow.execute_activity(echo, "tidied", start_to_close_timeout=60)

    async def forgotten(self):
        self.task = asyncio.create_task(self.go())
        await asyncio.sleep(3600)

    async def gathered(self):
        await asyncio.gather(self.go(), return_exceptions=True)

    async def gathered_and_stays(self):
        await self.gathered()
        await asyncio.sleep(3600)

    async def callback(self):
        asyncio.get_running_loop().call_soon(workflow.continue_as_new, "next")
        await asyncio.sleep(3600)


@pytest.mark.parametrize(
    "where", ["group", "forgotten", "gathered", "gathered_and_stays", "callback"]
)
async def test_continue_as_new_works_from_any_task(client, start, where):
    handle = await start(Continues, where, using=[echo])
    started = await wait_for_event(handle, "WorkflowExecutionStarted")
    first = client.get_workflow_handle("w", run_id=started["first_run_id"])
    assert await handle.result() == "continued"
    assert len(await events_of(first, "ActivityTaskCompleted")) == (where == "group")
    Replayer([Continues]).replay(await first.fetch_history())
