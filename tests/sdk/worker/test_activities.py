"""Activities: on the loop, on threads, local and standalone, and what they stream."""

import asyncio
import threading
import time

import pytest

from tailrace import (
    ActivityError,
    ApplicationError,
    CancelledError,
    Replayer,
    RetryPolicy,
    TimeoutError,  # noqa: A004
    activity,
    workflow,
)
from tailrace.worker import local_activities
from tests.sdk.worker.helpers import QUICK_RETRIES, echo, events_of, failure_of, wait_for_event
from tests.support import eventually_async


@workflow.defn
class Call:
    """Calls the activity of that name, with any further options."""

    @workflow.run
    async def run(self, options: dict):
        call = workflow.execute_activity
        if options.pop("local", False):
            call = workflow.execute_local_activity
        retries = RetryPolicy(**options.pop("retries")) if "retries" in options else QUICK_RETRIES
        options = {"start_to_close_timeout": 60, "retry_policy": retries} | options
        return await call(options.pop("name"), options.pop("input", None), **options)


@pytest.fixture
def call(start):
    def start_call(function, *, cache=1000, task_timeout=None, **options):
        options["name"] = function.__name__
        return start(Call, options, using=[function], cache=cache, task_timeout=task_timeout)

    return start_call


@activity.defn
async def resume():
    info = activity.info()
    async with activity.stream(keep_until_offset=info.heartbeat_details) as output:
        if info.heartbeat_details is None:
            await output.write("kept")
            activity.heartbeat(await output.flush())
            await output.write("lost")
            raise ApplicationError("dropped")
        await output.write("resumed")


async def test_a_retry_resumes_from_its_checkpoint_and_keeps_what_came_before(call):
    handle = await call(resume)
    assert (await handle.stream().transcript()).bodies == ["kept", "resumed"]


@activity.defn
def on_a_thread():
    with activity.stream() as output:
        output.write(activity.info().attempt)
        if activity.info().attempt == 1:
            next(iter(()))
    return threading.current_thread() is threading.main_thread()


@pytest.mark.parametrize("local", [False, True])
async def test_a_plain_def_runs_on_a_thread_and_its_retry_withdraws_its_output(call, local):
    handle = await call(on_a_thread, local=local)
    assert await handle.result() is False
    assert (await handle.stream().transcript()).bodies == [2]


@activity.defn
async def slow(seconds):
    await asyncio.sleep(seconds)
    return activity.info().attempt


async def test_the_worker_heartbeats_for_an_activity(call):
    assert await (await call(slow, input=3, heartbeat_timeout=2)).result() == 1


async def test_a_local_activity_may_outlast_the_task_timeout(call):
    handle = await call(slow, input=3, local=True, task_timeout=2)
    assert await handle.result() == 1
    assert len(await events_of(handle, "WorkflowTaskStarted")) == 1


@pytest.mark.parametrize("local", [False, True])
async def test_a_timeout_says_which_one_passed(call, local):
    options = {"start_to_close_timeout": 0.05, "retries": {"maximum_attempts": 1}}
    failure = await failure_of(await call(slow, input=3600, local=local, **options))
    assert isinstance(failure, ActivityError) and isinstance(failure.cause, TimeoutError)
    assert failure.cause.timeout_type == "start_to_close"


@activity.defn
async def third_time_lucky():
    attempt = activity.info().attempt
    if attempt < 3:
        async with activity.stream() as output:
            await output.write(attempt)
        raise ApplicationError("not yet")
    return attempt


@pytest.mark.parametrize("in_task_seconds", [1, 0], ids=["in the task", "on timers"])
async def test_a_local_activity_retries_and_a_silent_success_withdraws_the_rest(
    call, monkeypatch, in_task_seconds
):
    monkeypatch.setattr(local_activities, "MAX_BACKOFF_IN_TASK_SECONDS", in_task_seconds)
    handle = await call(third_time_lucky, local=True, cache=0)
    assert await handle.result() == 3
    assert len(await events_of(handle, "TimerFired")) == (0 if in_task_seconds else 2)
    first_marker, *_ = await events_of(handle, "MarkerRecorded")
    assert first_marker["details"]["last_failure"]["message"] == "not yet"
    assert (await handle.stream().transcript()).bodies == []


@activity.defn
async def announce():
    async with activity.stream() as output:
        await output.write("announced")
    announce.calls += 1
    return announce.calls


@workflow.defn
class FailsOnce:
    @workflow.run
    async def run(self):
        if await workflow.execute_local_activity(announce, start_to_close_timeout=60) == 1:
            raise RuntimeError("a bug")


async def test_what_a_local_activity_wrote_is_withdrawn_when_its_task_fails(start):
    announce.calls = 0
    handle = await start(FailsOnce, using=[announce])
    records = [record async for record in handle.stream()]
    assert [record.kind for record in records] == ["data", "superseded", "data", "close"]
    assert records[1].cause == "task_failed"


@workflow.defn
class Busy:
    is_done = False

    @workflow.run
    async def run(self):
        while not self.is_done:
            await workflow.execute_local_activity(echo, 1, start_to_close_timeout=60)
        return "heard"

    @workflow.signal
    def stop(self):
        self.is_done = True


async def test_endless_local_activities_do_not_shut_signals_out(start):
    handle = await start(Busy, using=[echo])
    await wait_for_event(handle, "WorkflowTaskStarted")
    await handle.signal(Busy.stop)
    assert await handle.result() == "heard"


@activity.defn
async def until_cancelled():
    async with activity.stream() as output:
        await output.write("started")
    while True:
        activity.heartbeat("alive")
        await asyncio.sleep(0.01)


@activity.defn
def until_cancelled_on_a_thread():
    with activity.stream() as output:
        output.write("started")
    while True:
        activity.heartbeat(time.monotonic())
        time.sleep(0.01)


@pytest.mark.parametrize("function", [until_cancelled, until_cancelled_on_a_thread])
async def test_a_cancellation_reaches_a_running_activity(call, function):
    options = {"cancellation_type": "wait_cancellation_completed", "heartbeat_timeout": 30}
    handle = await call(function, **options)
    await handle.stream().poll(wait=30)
    await handle.cancel()
    assert isinstance(await failure_of(handle), CancelledError)
    assert await events_of(handle, "ActivityTaskCanceled")


@activity.defn
async def unsendable(kind):
    return {"large": "x" * 3_000_000, "nan": float("nan"), "text": "\ud800"}[kind]


@pytest.mark.parametrize("kind", ["large", "nan", "text"])
async def test_a_result_that_cannot_be_stored_fails_the_activity_at_once(call, kind):
    failure = await failure_of(await call(unsendable, input=kind))
    assert failure.cause.type == "PayloadError" and "cannot be stored" in failure.cause.message


@workflow.defn
class FanOut:
    @workflow.run
    async def run(self, kinds):
        calls = [
            workflow.execute_activity(*each, start_to_close_timeout=60)
            for each in ([unsendable, kind] if kind == "nan" else [echo, kind] for kind in kinds)
        ]
        results = await asyncio.gather(*calls, return_exceptions=True)
        return ["failed" if isinstance(each, ActivityError) else each for each in results]


async def test_one_bad_result_does_not_spoil_those_sent_with_it(start):
    handle = await start(FanOut, [*range(150), "nan"], using=[echo, unsendable])
    assert await handle.result() == [*range(150), "failed"]


async def test_no_more_activities_run_at_once_than_there_are_slots(client, worker):
    running, peak = set(), []

    @activity.defn(name="echo")
    async def crowded(number):
        running.add(number)
        peak.append(len(running))
        await eventually_async(lambda: max(peak) >= 3)
        running.remove(number)
        return number

    async with worker(FanOut, crowded, max_concurrent_activities=3):
        numbers = list(range(20))
        assert await client.execute_workflow(FanOut.run, numbers, id="w", task_queue="q") == numbers
    assert max(peak) == 3


@activity.defn
async def report():
    async with activity.stream("log") as log:
        await log.write(activity.info().workflow_id)
        await log.close("early")
    return "done"


async def test_a_standalone_activity_writes_and_closes_its_own_stream(client, worker):
    async with worker(report):
        handle = await client.start_activity(
            report, id="a/1", task_queue="q", start_to_close_timeout=60
        )
        assert await handle.result() == "done"
    transcript = await handle.stream("log").transcript()
    assert (transcript.bodies, transcript.close.result) == ([None], "early")


async def test_a_stopping_worker_hands_back_an_activity_that_does_not_finish(client, worker):
    started = asyncio.Event()

    @activity.defn
    async def stubborn():
        started.set()
        if activity.info().attempt == 1:
            await asyncio.Event().wait()
        return activity.info().attempt

    handle = await client.start_activity(
        stubborn, id="a", task_queue="q", start_to_close_timeout="1h", retry_policy=QUICK_RETRIES
    )
    async with worker(stubborn):
        await started.wait()
    async with worker(stubborn):
        assert await handle.result() == 2


async def test_an_activity_can_leave_its_completion_to_somebody_else(client, call):
    tokens = asyncio.Queue()

    @activity.defn
    async def delegate():
        tokens.put_nowait(activity.info().task_token)
        activity.raise_complete_async()

    handle = await call(delegate)
    await client.get_async_activity_handle(await tokens.get()).complete("by hand")
    assert await handle.result() == "by hand"


@activity.defn
async def linger(seconds: float) -> float:
    await asyncio.sleep(seconds)
    return seconds


@workflow.defn
class SlowThenQuick:
    @workflow.run
    async def run(self) -> float:
        await workflow.execute_local_activity(linger, 1.2, start_to_close_timeout=60)
        return await workflow.execute_local_activity(linger, 0.001, schedule_to_close_timeout=1)


@pytest.mark.parametrize("task_seconds", [60, 1], ids=["in the same task", "in the next"])
async def test_a_local_activitys_time_runs_from_its_first_attempt(start, monkeypatch, task_seconds):
    monkeypatch.setattr(local_activities, "MAX_TASK_SECONDS", task_seconds)
    handle = await start(SlowThenQuick, using=[linger], cache=0)
    assert await handle.result() == 0.001


@activity.defn
async def produce(what: str | int):
    if isinstance(what, int):
        await asyncio.sleep(0)
        return "x" * what
    deep = []
    for _ in range(99):
        deep = [deep]
    return {"huge": "x" * 2**21, "nan": [float("nan")], "surrogate": "\ud800", "deep": deep}[what]


@workflow.defn
class Gathers:
    @workflow.run
    async def run(self, orders: list[str | int]) -> list[int | str]:
        results = await asyncio.gather(
            *(
                workflow.execute_local_activity(produce, what, start_to_close_timeout=60)
                for what in orders
            ),
            return_exceptions=True,
        )
        return [len(it) if isinstance(it, str) else it.cause.type for it in results]


async def first_task_end(handle):
    ends = ("WorkflowTaskCompleted", "WorkflowTaskFailed")
    return (await eventually_async(lambda: events_of(handle, *ends)))[0]["type"]


async def test_a_local_result_that_cannot_be_stored_fails_the_activity_and_not_the_task(start):
    handle = await start(Gathers, ["huge", "nan", "surrogate", "deep"], using=[produce])
    assert await first_task_end(handle) == "WorkflowTaskCompleted"
    assert await handle.result() == ["PayloadError"] * 4


async def test_local_results_too_large_for_one_task_are_spread_over_several(start):
    handle = await start(Gathers, [900_000] * 5, using=[produce])
    assert await first_task_end(handle) == "WorkflowTaskCompleted"
    assert await handle.result() == [900_000] * 5
    Replayer([Gathers]).replay(await handle.fetch_history())
