"""A reset's copy of a history replays, wherever it is cut."""

import asyncio

from tailrace import Replayer, activity, workflow
from tests.sdk.worker.helpers import echo, events_of, wait_for_event


class Services:
    @activity.defn
    def same(self, number: int) -> int:
        return number


@workflow.defn
class Child:
    @workflow.run
    async def run(self) -> str:
        return "child"


@workflow.defn
class Everything:
    def __init__(self) -> None:
        self.seen = []
        self.is_released = False

    @workflow.run
    async def run(self) -> list:
        self.seen.append(
            await workflow.execute_local_activity_method(
                Services.same, 1, start_to_close_timeout=60
            )
        )
        self.seen.append(workflow.patched("new"))
        self.seen.append(await workflow.execute_child_workflow(Child.run))
        async for record in workflow.standalone_stream("s"):
            self.seen.append(record.kind)
        await workflow.wait_condition(lambda: self.is_released)
        await workflow.wait_condition(workflow.all_handlers_finished)
        await asyncio.sleep(0.001)
        return self.seen

    @workflow.update
    async def double(self, number: int) -> int:
        return 2 * await workflow.execute_activity(echo, number, start_to_close_timeout=60)

    @workflow.signal
    def release(self) -> None:
        self.is_released = True

    @workflow.query
    def progress(self) -> list:
        return self.seen


async def test_a_reset_to_any_task_gives_the_same_result(api, start):
    api.post("streams/s")
    api.post("streams/s/records", records=[{"body": 1}])
    api.post("streams/s/close")
    handle = await start(Everything, using=[Child, echo, Services().same])
    await wait_for_event(handle, "WorkflowStreamSubscribed")
    assert await handle.execute_update(Everything.double, 2) == 4
    await handle.signal(Everything.release)
    expected = [1, True, "child", "data", "close"]
    assert await handle.result() == expected

    path = f"workflows/w/reset?run_id={api.get('workflows/w')['run_id']}"
    child_began, child_ended = await events_of(
        handle, "StartChildWorkflowExecutionInitiated", "ChildWorkflowExecutionCompleted"
    )
    for task in await events_of(handle, "WorkflowTaskStarted"):
        if not child_began["event_id"] < task["event_id"] < child_ended["event_id"]:
            api.post(path, workflow_task_finish_event_id=task["event_id"])
            assert await handle.result() == expected
            assert await handle.query(Everything.progress) == expected
            Replayer([Everything]).replay(await handle.fetch_history())
