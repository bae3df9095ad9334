"""Whatever goes wrong is reported, with its cause, its type and its flags."""

import asyncio
import math

import pytest

from tailrace import (
    ActivityError,
    ApplicationError,
    FailureError,
    PayloadError,
    Replayer,
    RetryPolicy,
    activity,
    errors,
    workflow,
)
from tailrace.converter import MAX_PAYLOAD_BYTES, storable_size
from tailrace.errors import from_failure, to_failure
from tests.sdk.worker.helpers import QUICK_RETRIES, echo, events_of, failure_of, wait_for_event


class Unprintable(Exception):
    def __str__(self):
        raise RuntimeError("no text")

    __repr__ = __str__


class Careless(ApplicationError):
    def __init__(self, order):
        self.order = order


class Touchy(Careless):
    @property
    def details(self):
        raise RuntimeError("no details")


def nested(depth):
    return [nested(depth - 1)] if depth else []


def chained(count, text):
    error = ApplicationError(text)
    error.stack_trace = text
    error.__cause__ = chained(count - 1, text) if count else error
    return error


@pytest.mark.parametrize(
    "error",
    [
        Unprintable(),
        Careless(1),
        Touchy(1),
        FailureError("plain"),
        ApplicationError(Unprintable()),
        ApplicationError(None, type=ValueError, non_retryable="yes"),
        ApplicationError("x", Unprintable()),
        ApplicationError("\ud800", {"\ud800": math.nan}),
        ApplicationError("x", "y" * 3_000_000),
        ApplicationError("x", nested(200)),
        ApplicationError("x", next_retry_delay="soon"),
        chained(30, "😀\x00" * 20_000),
        ExceptionGroup("many", [ValueError("x" * 100_000)] * 1000),
    ],
    ids=lambda error: type(error).__name__,
)
def test_any_error_becomes_a_failure_that_can_be_stored(error):
    failure = to_failure(error)
    assert storable_size(failure) <= MAX_PAYLOAD_BYTES
    assert isinstance(failure["message"], str) and isinstance(failure["type"], str)
    assert isinstance(from_failure(failure), ApplicationError)


@pytest.mark.parametrize("name", ["Timeout", "Canceled", "Terminated", "ActivityError"])
def test_a_users_name_does_not_choose_a_failures_class(name):
    for error in (ApplicationError("x", type=name), type(name, (Exception,), {})("x")):
        once = from_failure(to_failure(error))
        for arrived in (once, from_failure(to_failure(once))):
            assert (type(arrived), arrived.type) == (ApplicationError, name)
    assert isinstance(from_failure(to_failure(errors.TimeoutError("x"))), errors.TimeoutError)


@activity.defn
async def go_wrong(how):
    if how == "wrapped":
        raise ApplicationError(KeyError("lost"), non_retryable=True)
    if how == "group":
        async with asyncio.TaskGroup() as group:
            group.create_task(go_wrong("retryable"))
            group.create_task(go_wrong("named"))
    if how == "retryable":
        raise ConnectionError("reset")
    if how == "named":
        raise ApplicationError("slow", {"n": 1}, type="Timeout", non_retryable=True)
    if how == "interrupt":
        raise KeyboardInterrupt
    return {"object": object(), "nan": math.nan, "large": "x" * 3_000_000}[how]


@workflow.defn
class Calls:
    @workflow.run
    async def run(self, how, is_local=False, attempts=0):
        execute = workflow.execute_local_activity if is_local else workflow.execute_activity
        retries = RetryPolicy(maximum_attempts=attempts)
        await execute(go_wrong, how, start_to_close_timeout=60, retry_policy=retries)


@pytest.mark.parametrize("is_local", [False, True], ids=["remote", "local"])
async def test_an_activitys_failure_arrives_and_is_not_retried_in_vain(client, worker, is_local):
    async def cause_of(how, attempts=0):
        handle = await client.start_workflow(
            Calls.run, how, is_local, attempts, id=how, task_queue="q"
        )
        failure = await failure_of(handle)
        assert isinstance(failure, ActivityError) and type(failure.cause) is ApplicationError
        return failure.cause

    async with worker(Calls, go_wrong):
        wrapped = await cause_of("wrapped")
        assert (wrapped.message, wrapped.cause.type) == ("'lost'", "KeyError")
        grouped = await cause_of("group")
        assert (grouped.type, grouped.details, grouped.non_retryable) == ("Timeout", {"n": 1}, True)
        assert grouped.message == "slow (and 1 more: ConnectionError: reset)"
        for how in ("object", "nan", "large"):
            assert (await cause_of(how)).type == "PayloadError"
        assert (await cause_of("interrupt", attempts=1)).cause.type == "KeyboardInterrupt"


@workflow.defn
class Raises:
    @workflow.run
    async def run(self):
        async def fail():
            raise ApplicationError(ValueError("bad"), type="Rejected", non_retryable=True)

        async with asyncio.TaskGroup() as group:
            group.create_task(fail())


async def test_a_workflows_error_in_a_group_keeps_its_type_and_ends_its_retries(start):
    failure = await failure_of(await start(Raises, retry_policy=QUICK_RETRIES))
    assert (failure.type, failure.message, failure.cause.type) == ("Rejected", "bad", "ValueError")


async def test_heartbeat_details_that_cannot_be_stored_cost_no_retry(client, worker, caplog):
    @activity.defn
    async def train():
        if activity.info().attempt > 1:
            return activity.info().heartbeat_details
        activity.heartbeat({"loss": 0.5})
        activity.heartbeat({"loss": math.nan})
        raise ConnectionError

    async with worker(train):
        assert await client.execute_activity(
            train, id="a", task_queue="q", start_to_close_timeout=60, retry_policy=QUICK_RETRIES
        ) == {"loss": 0.5}
    assert "train: heartbeat details are not saved" in caplog.text


@workflow.defn
class Sends:
    @workflow.run
    async def run(self, catches: bool):
        large, refusals = "x" * 10_000_000, []
        for call in (
            lambda: workflow.execute_activity(echo, large, start_to_close_timeout=60),
            lambda: workflow.execute_local_activity(echo, large, start_to_close_timeout=60),
            lambda: workflow.execute_child_workflow("Other", 1, large),
            lambda: workflow.get_external_workflow_handle("other").signal("poke", large),
            lambda: workflow.continue_as_new(large),
            lambda: workflow.stream().publish(large),
            lambda: workflow.upsert_memo({"note": large}),
            lambda: workflow.execute_activity(echo, nested(150), start_to_close_timeout=60),
            lambda: workflow.execute_activity(echo, math.nan, start_to_close_timeout=60),
        ):
            try:
                await call()
            except PayloadError as error:
                if not catches:
                    raise
                refusals.append(str(error).partition(" cannot be sent")[0])
        await asyncio.sleep(0.001)
        return refusals


async def test_a_payload_that_cannot_be_stored_is_refused_at_its_call(start, cache):
    assert await (await start(Sends, True, cache=cache)).result() == [
        "The input of the activity echo",
        "The input of the local activity echo",
        "The input of the child workflow Other",
        "The input of the signal poke",
        "The input of continue_as_new of Sends",
        "The record's body",
        "The memo",
        *["The input of the activity echo"] * 2,
    ]


async def test_a_payload_that_is_too_large_and_uncaught_fails_the_run(start):
    failure = await failure_of(await start(Sends, False))
    assert failure.type == "PayloadError" and "activity echo" in failure.message


@workflow.defn
class Fans:
    @workflow.run
    async def run(self, count: int, size: int):
        calls = [
            workflow.start_activity("idle", "x" * size, start_to_close_timeout=60)
            for _ in range(count)
        ]
        await asyncio.gather(*calls)


async def test_a_task_may_hold_more_than_one_request_could(start):
    handle = await start(Fans, 450, 10_000)
    await wait_for_event(handle, "ActivityTaskScheduled", 450)
    await handle.terminate()


async def test_the_call_that_would_overfill_its_task_is_refused(client, worker):
    @workflow.defn
    class Overfills:
        @workflow.run
        async def run(self):
            calls = []
            try:
                while True:
                    calls.append(
                        workflow.start_activity("idle", "x" * 2_000_000, start_to_close_timeout=60)
                    )
            except PayloadError as error:
                return [sum(call.cancel() for call in calls), "one workflow task" in str(error)]

    async with worker(Overfills):
        assert await client.execute_workflow(Overfills.run, id="w", task_queue="q") == [15, True]


@pytest.mark.parametrize("is_local", [False, True], ids=["remote", "local"])
async def test_a_failure_can_set_the_delay_before_its_retry(start, is_local):
    @activity.defn(name="go_wrong")
    async def throttled(_):
        if activity.info().attempt == 1:
            raise ApplicationError("429", next_retry_delay="10ms")

    @workflow.defn
    class Waits:
        @workflow.run
        async def run(self):
            execute = workflow.execute_local_activity if is_local else workflow.execute_activity
            slow = RetryPolicy(initial_interval="1h")
            await execute(throttled, 0, start_to_close_timeout=math.inf, retry_policy=slow)
            return "retried"

    assert await (await start(Waits, using=[throttled])).result() == "retried"


async def test_a_worker_can_make_any_error_fail_its_workflows(client, worker):
    @workflow.defn
    class Buggy:
        @workflow.run
        async def run(self):
            return {}["missing"]

    async with worker(Buggy, failure_exception_types=[LookupError]):
        handle = await client.start_workflow(Buggy.run, id="w", task_queue="q")
        assert (await failure_of(handle)).type == "KeyError"


@workflow.defn
class Opts:
    @workflow.run
    async def run(self):
        refusals = []
        for options in (
            {"cancellation_type": "never"},
            {"heartbeat_timeout": -1},
            {"schedule_to_start_timeout": "soon"},
            {"timeout": 1},
        ):
            try:
                workflow.start_activity("idle", start_to_close_timeout=60, **options)
            except (TypeError, ValueError) as error:
                refusals.append(next(iter(options)) in str(error))
        call = workflow.start_activity(
            "idle", start_to_close_timeout=math.inf, cancellation_type="ABANDON", summary="s" * 500
        )
        for_ever = asyncio.create_task(asyncio.sleep(math.inf))
        await workflow.sleep("1ms", summary="a nap")
        call.cancel()
        for_ever.cancel()
        return refusals


async def test_an_option_is_understood_or_refused_by_name(start):
    handle = await start(Opts)
    assert await handle.result() == [True] * 4
    assert not await events_of(handle, "ActivityTaskCancelRequested")
    labelled = await events_of(handle, "ActivityTaskScheduled", "TimerStarted")
    assert [it["summary"] for it in labelled] == ["s" * 400, "a nap"]
    Replayer([Opts]).replay(await handle.fetch_history())


async def test_a_timeout_brings_the_last_heartbeats_details(start):
    @activity.defn(auto_heartbeat=False)
    async def stalls():
        activity.heartbeat({"row": 7})
        await asyncio.Event().wait()

    @workflow.defn
    class Watches:
        @workflow.run
        async def run(self):
            once = RetryPolicy(maximum_attempts=1)
            try:
                await workflow.execute_activity(
                    stalls, start_to_close_timeout=60, heartbeat_timeout=1, retry_policy=once
                )
            except ActivityError as error:
                return [error.cause.timeout_type, error.cause.heartbeat_details]

    assert await (await start(Watches, using=[stalls])).result() == ["heartbeat", {"row": 7}]
