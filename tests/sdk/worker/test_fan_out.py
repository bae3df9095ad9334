"""The worker's work grows no faster than a fan-out. It is counted in calls, not timed."""

import asyncio
import cProfile
import pstats

import pytest

from tailrace import workflow
from tailrace.definitions import workflows_by_name
from tailrace.runtime.replay import Replay
from tailrace.runtime.watchdog import Watchdog
from tailrace.workflow.outbound import run_settings
from tests.sdk.worker.generated import History, run_task
from tests.sdk.worker.helpers import echo, events_of


async def start_and_await_child():
    await (await workflow.start_child_workflow("Child"))


WORK = {
    "activity": lambda: workflow.execute_activity(echo, 1, start_to_close_timeout=60),
    "timer": lambda: asyncio.sleep(1),
    "child": start_and_await_child,
}


@workflow.defn(name="Generated")
class Fans:
    @workflow.run
    async def run(self, kind: str, count: int):
        await asyncio.gather(*(WORK[kind]() for _ in range(count)), return_exceptions=True)


def calls_for(kind, count):
    """Each outcome comes in a task of its own, the newest first."""
    history, profile = History(0), cProfile.Profile()
    history.events[0]["args"] = [kind, count]
    replay = Replay(workflows_by_name([Fans]), "default", Watchdog(None), run_settings())
    while True:
        started_event_id = history.start_task()
        issued = profile.runcall(run_task, replay, history.events[replay.next_event_id - 1 :], 0)
        history.complete_task(started_event_id, *issued)
        if not history.pending:
            assert history.events[-1]["type"] == "WorkflowExecutionCompleted"
            return pstats.Stats(profile).total_calls
        history.answer(next(reversed(history.pending)))


@pytest.mark.parametrize("kind", WORK)
def test_ten_times_the_fan_out_is_ten_times_the_work(kind):
    assert calls_for(kind, 400) < 11 * calls_for(kind, 40)


@workflow.defn
class ManyLocal:
    @workflow.run
    async def run(self, count: int):
        calls = [
            workflow.start_local_activity(echo, 1, start_to_close_timeout=60) for _ in range(count)
        ]
        return sum(await asyncio.gather(*calls))


async def test_more_local_activities_than_one_task_takes_all_finish(start):
    handle = await start(ManyLocal, 1200, using=[echo])
    assert await handle.result() == 1200
    assert len(await events_of(handle, "MarkerRecorded")) < 3 * 1200
