"""A worker runs the task after a quick activity before the result is stored, and nothing shows."""

import asyncio
from datetime import datetime

import pytest

from tailrace import Replayer, activity, workflow
from tailrace.worker import early_tasks
from tests.sdk.worker.helpers import echo, events_of, wait_for_event

TRIAL = 3
STEPS = 10


@pytest.fixture(autouse=True)
def short_trial(monkeypatch):
    monkeypatch.setattr(early_tasks, "FIRST_TRIAL_TASKS", TRIAL)
    # However slow the machine, these activities count as quick.
    monkeypatch.setattr(early_tasks, "MAX_ACTIVITY_SECONDS", 30)


def call(name, value):
    return workflow.execute_activity(name, value, start_to_close_timeout="1h")


async def count_up():
    total = 0
    for _ in range(STEPS):
        total = await call(echo, total + 1)
    return total


async def which_were_early(handle):
    """An early task starts and completes in one commit."""
    events = await events_of(handle, "WorkflowTaskStarted", "WorkflowTaskCompleted")
    return [
        a["event_time"] == b["event_time"] for a, b in zip(events[::2], events[1::2], strict=True)
    ]


@workflow.defn
class Counting:
    @workflow.run
    async def run(self):
        return await count_up()


async def test_tasks_are_early_once_their_type_has_passed_its_trial(start):
    handle = await start(Counting, using=[echo])
    assert await handle.result() == STEPS
    assert await which_were_early(handle) == [False] * TRIAL + [True] * (STEPS + 1 - TRIAL)
    Replayer([Counting]).replay([event async for event in handle.history()])


@pytest.mark.parametrize(
    "options",
    [{"early_tasks": False}, {"max_cached_workflows": 0}, {"blocked_timeout": None}],
    ids=str,
)
async def test_they_can_be_turned_off(client, worker, options):
    async with worker(Counting, echo, **options):
        handle = await client.start_workflow(Counting, id="w", task_queue="q")
        assert await handle.result() == STEPS
    assert not any(await which_were_early(handle))


async def test_the_cached_run_goes_on_to_ordinary_tasks_and_queries(start):
    made = []

    @workflow.defn
    class Waiting:
        def __init__(self):
            made.append(self)
            self.is_told = False

        @workflow.run
        async def run(self):
            await count_up()
            length = workflow.info().history_length
            await asyncio.sleep(0.001)
            await count_up()
            await workflow.wait_condition(lambda: self.is_told)
            return length

        @workflow.signal
        def tell(self):
            self.is_told = True

        @workflow.query
        def time(self):
            return workflow.now().isoformat()

    handle = await start(Waiting, using=[echo])
    await wait_for_event(handle, "ActivityTaskCompleted", 2 * STEPS)
    started = await events_of(handle, "WorkflowTaskStarted")
    time = datetime.fromisoformat(await handle.query("time"))
    assert time == datetime.fromisoformat(started[-1]["event_time"])
    await handle.signal("tell")
    assert await handle.result() == started[STEPS]["event_id"]
    assert (await which_were_early(handle))[STEPS - 1 :] == [True] * 2 + [False] + [
        True
    ] * STEPS + [False]
    assert len(made) == 1


@pytest.mark.parametrize("need", ["time", "log", "side effect", "local activity"])
async def test_code_that_needs_a_real_task_gets_one_and_has_its_effect_once(start, caplog, need):
    effects = []

    @activity.defn
    async def act():
        effects.append(need)

    @workflow.defn
    class Needy:
        @workflow.run
        async def run(self):
            await count_up()
            if need == "log":
                workflow.logger.warning("counted")
            elif need == "side effect":
                workflow.side_effect(lambda: effects.append(need))
            elif need == "local activity":
                await workflow.execute_local_activity(act, start_to_close_timeout="1h")
            return workflow.now().isoformat() if need == "time" else None

    handle = await start(Needy, using=[echo, act])
    result = await handle.result()
    assert (await which_were_early(handle))[-2:] == [True, False]
    assert await events_of(handle, "WorkflowTaskFailed") == []
    if need == "time":
        last = (await events_of(handle, "WorkflowTaskStarted"))[-1]
        assert datetime.fromisoformat(result) == datetime.fromisoformat(last["event_time"])
    else:
        assert len(effects) + caplog.messages.count("counted") == 1


async def test_a_bug_fails_the_ordinary_task_and_the_result_is_kept(start):
    @workflow.defn
    class Buggy:
        @workflow.run
        async def run(self):
            return await count_up() / 0

    handle = await start(Buggy, using=[echo])
    failed = await wait_for_event(handle, "WorkflowTaskFailed")
    assert failed["failure"]["type"] == "ZeroDivisionError"
    attempts = [it["attempt"] for it in await events_of(handle, "ActivityTaskStarted")]
    assert attempts == [1] * STEPS


async def test_each_task_that_the_server_ignores_doubles_the_trial(start, client):
    replays = []

    @activity.defn
    async def interrupt(should):
        if should:
            await client.transport.post("workflows/w/pause", {})

    @workflow.defn
    class Paused:
        @workflow.run
        async def run(self):
            replays.append(None)
            for step in range(20):
                await call(interrupt, step == 4)

    handle = await start(Paused, using=[interrupt])
    await wait_for_event(handle, "ActivityTaskCompleted", 5)
    await client.transport.post("workflows/w/resume", {})
    await handle.result()
    early = await which_were_early(handle)
    assert early == [False] * TRIAL + [True] * 2 + [False] * 2 * TRIAL + [True] * 10
    assert len(replays) == 2


async def test_activities_that_run_side_by_side_get_ordinary_tasks(start):
    @workflow.defn
    class Pair:
        @workflow.run
        async def run(self):
            await count_up()
            return await asyncio.gather(call(echo, "a"), call(echo, "b"))

    handle = await start(Pair, using=[echo])
    assert await handle.result() == ["a", "b"]
    early = await which_were_early(handle)
    assert early[STEPS]
    assert not any(early[STEPS + 1 :])


@pytest.mark.parametrize("timeout", ["start_to_close", "schedule_to_close", "heartbeat"])
async def test_a_result_does_not_wait_for_code_that_could_outlast_its_timeout(
    client, worker, timeout
):
    @workflow.defn
    class Hurried:
        @workflow.run
        async def run(self):
            await count_up()
            options = {"start_to_close_timeout": "1h", f"{timeout}_timeout": "1m"}
            await workflow.execute_activity(echo, 1, **options)

    async with worker(Hurried, echo, blocked_timeout="40s"):
        handle = await client.start_workflow(Hurried, id="w", task_queue="q")
        await handle.result()
    assert (await which_were_early(handle))[-2:] == [True, False]


@pytest.mark.parametrize("is_read_later", [False, True])
async def test_an_activitys_last_event_is_the_stored_one(start, is_read_later):
    @workflow.defn
    class Looking:
        @workflow.run
        async def run(self):
            await count_up()
            await (work := workflow.start_activity(echo, 1, start_to_close_timeout="1h"))
            if is_read_later:
                await asyncio.sleep(0.001)
            return work.last_event

    handle = await start(Looking, using=[echo])
    assert await handle.result() == (await events_of(handle, "ActivityTaskCompleted"))[-1]
    assert (await which_were_early(handle))[STEPS + 1] == is_read_later


async def test_timers_compare_by_when_they_fire_and_not_by_their_delays(start):
    @workflow.defn
    class Timers:
        @workflow.run
        async def run(self):
            call_later = asyncio.get_running_loop().call_later
            first = call_later(100, print)
            await asyncio.sleep(0.01)
            shorter, same = call_later(99.999, print), call_later(100, print)
            return [
                first < shorter,
                first <= shorter,
                shorter > first,
                shorter >= first,
                first != same,
            ]

    assert await (await start(Timers)).result() == [True] * 5


async def test_only_the_task_that_first_suggests_continuing_as_new_is_refused(start, api):
    @workflow.defn
    class Long:
        @workflow.run
        async def run(self):
            told = []
            for _ in range(20):
                await call(echo, 1)
                told.append(workflow.info().continue_as_new_suggested)
            return told

    api.configure({"history.suggestContinueAsNewEvents": 30})
    handle = await start(Long, using=[echo])
    assert await handle.result() == [False] * 4 + [True] * 16
    early = await which_were_early(handle)
    assert early == [False] * TRIAL + [True] * 2 + [False] * 2 * TRIAL + [True] * 10
