"""Programs about activities."""

import asyncio
import multiprocessing
import os
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from datetime import timedelta

from harness import LONG, MINUTE, ONCE, SOON, chain, outcome, until
from temporalio import activity, workflow
from temporalio.common import RawValue, RetryPolicy
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory, CancelledError
from temporalio.testing import ActivityEnvironment
from temporalio.worker import SharedStateManager

SECOND = timedelta(seconds=1)


@dataclass
class Parcel:
    label: str
    grams: int = 100


@activity.defn
async def weigh(parcel: Parcel, extra: int) -> Parcel:
    return Parcel(parcel.label.upper(), parcel.grams + extra)


@activity.defn(name="stamp it")
def stamp(text: str) -> str:
    return f"[{text}]"


class Scale:
    @activity.defn
    async def tare(self, grams: int) -> int:
        return grams - 5


@activity.defn
class Doubler:
    async def __call__(self, number: int) -> int:
        return 2 * number


@workflow.defn
class EveryCall:
    @workflow.run
    async def run(self) -> list:
        parcel = await workflow.execute_activity(weigh, args=[Parcel("a"), 1], **LONG)
        by_name = workflow.start_activity("weigh", args=[parcel, 7], result_type=Parcel, **LONG)
        return [
            repr(parcel),
            isinstance(by_name, asyncio.Task),
            repr(await by_name),
            await workflow.execute_activity("weigh", args=[parcel, 1], **LONG),
            await workflow.execute_activity(stamp, "b", **LONG),
            await workflow.execute_activity_method(Scale.tare, 9, **LONG),
            await workflow.execute_activity_class(Doubler, 4, **LONG),
            await workflow.execute_local_activity(stamp, "c", **LONG),
            await workflow.start_local_activity_method(Scale.tare, 6, **LONG),
        ]


async def program_functions_methods_and_classes_are_activities(lab):
    return await lab.run(EveryCall, parts=[weigh, stamp, Scale().tare, Doubler()])


@workflow.defn
class Call:
    """Runs the activity `name` with the options that `CALLS` has for it."""

    @workflow.run
    async def run(self, name: str, is_local: bool = False):
        execute = workflow.execute_local_activity if is_local else workflow.execute_activity
        return await execute(name, **CALLS.get(name, ONCE))


async def call(lab, function, is_local=False):
    return await lab.run(Call, function.__name__, is_local, parts=[function])


@activity.defn
async def refuse():
    try:
        {}["stock"]
    except KeyError as error:
        raise ApplicationError(
            "sold out",
            3,
            Parcel("x"),
            type="Stock",
            non_retryable=True,
            category=ApplicationErrorCategory.BENIGN,
        ) from error


@activity.defn
async def crash():
    raise ValueError(f"attempt {activity.info().attempt}")


@activity.defn
async def listed():
    raise LookupError(f"attempt {activity.info().attempt}")


@activity.defn
def resume():
    done = activity.info().heartbeat_details
    if len(done) < 2:
        activity.heartbeat(*done, {"step": len(done)})
        raise ApplicationError("again", next_retry_delay=SOON)
    return [activity.info().attempt, *done]


@activity.defn
async def fall_silent():
    activity.heartbeat("last", 2)
    await asyncio.sleep(30)


@activity.defn
async def dawdle():
    await asyncio.sleep(30)


@activity.defn
async def describe():
    it = activity.info()
    return [
        *(it.activity_id, it.activity_type, it.attempt, it.is_local, it.in_workflow, it.namespace),
        *(it.workflow_type, str(it.start_to_close_timeout), str(it.heartbeat_timeout)),
        *(type(it.task_token).__name__, it.task_queue in it.workflow_id, it.priority.priority_key),
        *(it.retry_policy.maximum_attempts, it.scheduled_time <= it.started_time),
        (await activity.client().get_workflow_handle(it.workflow_id).describe()).status.name,
    ]


@activity.defn
async def finish_later():
    async def finish(handle):
        await handle.heartbeat("half")
        await handle.complete(Parcel("late"))

    handle = activity.client().get_async_activity_handle(task_token=activity.info().task_token)
    BACKGROUND.append(asyncio.create_task(finish(handle)))
    activity.raise_complete_async()


@activity.defn
async def fail_later():
    handle = activity.client().get_async_activity_handle(task_token=activity.info().task_token)
    BACKGROUND.append(asyncio.create_task(handle.fail(ApplicationError("no", 1, type="Late"))))
    activity.raise_complete_async()


BACKGROUND = []
CALLS = {
    "refuse": LONG,
    "crash": {**LONG, "retry_policy": RetryPolicy(SOON, maximum_attempts=3)},
    "listed": {**LONG, "retry_policy": RetryPolicy(non_retryable_error_types=["LookupError"])},
    "resume": {**LONG, "retry_policy": RetryPolicy(10 * MINUTE)},
    "fall_silent": {**ONCE, "heartbeat_timeout": SECOND},
    "dawdle": {**ONCE, "start_to_close_timeout": SECOND},
    "describe": {**ONCE, "activity_id": "mine", "heartbeat_timeout": MINUTE / 2},
    "nobody": {**ONCE, "task_queue": "empty", "schedule_to_start_timeout": SECOND},
}


async def program_an_application_error_keeps_its_details_and_cause(lab):
    return await call(lab, refuse)


async def program_retries_end_at_the_maximum(lab):
    return await call(lab, crash)


async def program_a_listed_error_is_not_retried(lab):
    return await call(lab, listed)


async def program_a_retry_gets_heartbeat_details_after_its_own_delay(lab):
    return await call(lab, resume)


async def program_only_the_code_heartbeats(lab):
    return await call(lab, fall_silent)


async def program_an_attempt_times_out(lab):
    return await call(lab, dawdle)


async def program_an_activity_with_no_worker_times_out(lab):
    return await lab.run(Call, "nobody")


async def program_an_activity_knows_its_attempt(lab):
    return await call(lab, describe)


async def program_an_activity_is_completed_from_outside(lab):
    return await call(lab, finish_later)


async def program_an_activity_is_failed_from_outside(lab):
    return await call(lab, fail_later)


async def program_a_local_activity_fails(lab):
    return await call(lab, crash, is_local=True)


@activity.defn(dynamic=True)
async def anything(args: Sequence[RawValue]):
    return [activity.info().activity_type, len(args)]


async def program_a_dynamic_activity_takes_any_name(lab):
    return await lab.run(Call, "unheard of", parts=[anything])


BEGUN = set()


@activity.defn
async def spin(answer: str):
    BEGUN.add(activity.info().workflow_id)
    try:
        while True:
            activity.heartbeat()
            await asyncio.sleep(0.05)
    except asyncio.CancelledError:
        if answer == "raise":
            raise
        return [activity.is_cancelled(), activity.cancellation_details().cancel_requested]


@activity.defn
def spin_on_thread(answer: str):
    BEGUN.add(activity.info().workflow_id)
    try:
        while True:
            activity.heartbeat()
            time.sleep(0.05)
    except CancelledError:
        if answer == "raise":
            raise
        return "cleaned up"


@workflow.defn
class Cancelling:
    def __init__(self):
        self.handle = None

    @workflow.run
    async def run(self, name: str, answer: str, how: str):
        kind = workflow.ActivityCancellationType[how]
        self.handle = workflow.start_activity(
            name, answer, cancellation_type=kind, heartbeat_timeout=10 * SECOND, **LONG
        )
        return await self.handle

    @workflow.signal
    def stop(self):
        self.handle.cancel()


async def cancelled(lab, function, answer, how, *, whole=False):
    async def has_begun():
        return handle.id in BEGUN

    async with lab.worker(Cancelling, function):
        handle = await lab.start(Cancelling, function.__name__, answer, how)
        await until(has_begun)
        (it,) = (await handle.describe()).raw_description.pending_activities
        assert (it.activity_type.name, it.attempt, it.state) == (function.__name__, 1, 2)
        await (handle.cancel() if whole else handle.signal("stop"))
        return await outcome(handle.result()), (await handle.describe()).status


async def program_a_cancelled_activity_raises_an_activity_error(lab):
    return await cancelled(lab, spin, "raise", "TRY_CANCEL")


async def program_a_cancel_can_wait_for_the_activity(lab):
    return await cancelled(lab, spin, "raise", "WAIT_CANCELLATION_COMPLETED")


async def program_an_activity_can_answer_a_cancel_with_a_result(lab):
    return await cancelled(lab, spin, "return", "WAIT_CANCELLATION_COMPLETED", whole=True)


async def program_a_thread_gets_a_cancelled_error(lab):
    return await cancelled(lab, spin_on_thread, "return", "WAIT_CANCELLATION_COMPLETED")


async def program_a_cancelled_thread_cancels_its_workflow(lab):
    return await cancelled(lab, spin_on_thread, "raise", "WAIT_CANCELLATION_COMPLETED", whole=True)


@activity.defn
def elsewhere():
    if activity.info().attempt == 1:
        activity.heartbeat("from afar")
        time.sleep(0.5)
        raise ApplicationError("again", next_retry_delay=SOON)
    return os.getpid(), activity.info().heartbeat_details


CALLS["elsewhere"] = LONG


async def program_an_activity_runs_in_another_process(lab):
    spawn = multiprocessing.get_context("spawn")
    manager = await asyncio.to_thread(spawn.Manager)
    with manager, ProcessPoolExecutor(1, spawn) as pool:
        shared = SharedStateManager.create_from_multiprocessing(manager)
        async with lab.worker(Call, elsewhere, activity_executor=pool, shared_state_manager=shared):
            pid, details = await (await lab.start(Call, "elsewhere", False)).result()
    return pid != os.getpid(), details


async def program_an_activity_runs_with_no_server(lab):
    environment, beats = ActivityEnvironment(), []
    environment.on_heartbeat = lambda *details: beats.append(details) or environment.cancel()
    seen = await environment.run(spin, "return")
    try:
        activity.info()
    except RuntimeError as error:
        return seen, beats, ActivityEnvironment().run(stamp, "d"), chain(error)


async def program_a_standalone_activity_has_a_handle(lab):
    async with lab.worker(weigh, refuse):
        handle = await lab.client.start_activity(
            weigh, args=[Parcel("s"), 1], **lab.new("one"), **LONG
        )
        result, described = await handle.result(), await handle.describe()
        failed = await outcome(lab.client.execute_activity(refuse, **lab.new(), **LONG))
    await lab.client.start_activity("idle", **lab.new("two"), **LONG)
    again = await outcome(lab.client.start_activity("idle", **lab.new("two"), **LONG))
    return result, described.status, described.activity_type, described.attempt, failed, again


@activity.defn
async def outlast():
    BEGUN.add(activity.info().task_queue)
    await activity.wait_for_worker_shutdown()
    warned = activity.is_worker_shutdown(), activity.is_cancelled()
    try:
        await asyncio.sleep(30)
    except asyncio.CancelledError:
        return warned, activity.cancellation_details().worker_shutdown


async def program_a_stopping_worker_warns_and_then_cancels(lab):
    async def has_begun():
        return lab.queue in BEGUN

    async with lab.worker(outlast, graceful_shutdown_timeout=SECOND):
        handle = await lab.client.start_activity(outlast, **lab.new(), **ONCE)
        await until(has_begun)
    return await handle.result()
