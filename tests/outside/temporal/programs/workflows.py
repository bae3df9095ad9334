"""Programs about workflows and their children."""

import asyncio
import enum
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from harness import MINUTE, SOON, chain, outcome, until
from temporalio import workflow
from temporalio.client import WorkflowHistory
from temporalio.common import Priority, RawValue, RetryPolicy
from temporalio.exceptions import ApplicationError
from temporalio.worker import Replayer, UnsandboxedWorkflowRunner


class Size(enum.IntEnum):
    SMALL = 1


@dataclass
class Order:
    id: uuid.UUID
    size: Size
    placed: datetime
    tags: set[str]
    pair: tuple[int, str]
    parts: dict[str, list["Order"]]
    note: str | None = None


@workflow.defn
class Typed:
    @workflow.run
    async def run(self, order: Order, data: bytes, nothing: int | None, ratio: float) -> str:
        return repr((order, data, nothing, ratio))


async def program_arguments_arrive_as_their_hints(lab):
    placed = datetime(2030, 1, 2, 3, 4)  # noqa: DTZ001
    inner = Order(uuid.UUID(int=1), Size.SMALL, placed, {"a"}, (1, "é\0"), {})
    order = Order(uuid.UUID(int=2), Size.SMALL, placed, set(), (2**70, ""), {"k": [inner]})
    return await lab.run(Typed, order, b"\xff\x00", None, float("inf"))


@workflow.defn
class Echo:
    @workflow.run
    async def run(self, value="default"):
        return value


async def program_untyped_values_come_back_as_json(lab):
    values = [b"\x80", {"b": 1.0, "a": (1, 2)}, {"$payload": 1}, {"$codec": "x", "data": 1}, None]
    async with lab.worker(Echo):
        starts = [await lab.start(Echo, value) for value in values] + [await lab.start(Echo)]
        return [repr(await handle.result()) for handle in starts]


@workflow.defn(name="Described")
class Knowing:
    @workflow.init
    def __init__(self, greeting: str) -> None:
        self.early = greeting, workflow.info().workflow_type

    @workflow.run
    async def run(self, greeting: str) -> list:
        it = workflow.info()
        workflow.upsert_memo({"added": [1], "gone": None})
        workflow.logger.debug("knows %s", it.workflow_id)
        return [
            *(self.early, it.attempt, it.namespace, it.parent, it.root, it.cron_schedule),
            *(str(it.run_timeout), str(it.task_timeout), it.first_execution_run_id == it.run_id),
            *(it.priority.priority_key, it.priority.fairness_key, repr(it.retry_policy)),
            *(it.get_current_history_length(), it.is_continue_as_new_suggested()),
            *(workflow.memo(), workflow.memo_value("missing", 5), workflow.instance() is self),
            *(workflow.now().tzinfo is UTC, workflow.uuid4().version, workflow.uuid7().version),
            *(workflow.unsafe.is_replaying(), workflow.in_workflow(), workflow.patched("new")),
        ]


async def program_a_workflow_knows_its_run(lab):
    options = {"memo": {"kept": "x", "gone": 1}, "priority": Priority(2, "tenant")}
    policy = RetryPolicy(maximum_attempts=2)
    return await lab.run(Knowing, "hi", run_timeout=MINUTE, retry_policy=policy, **options)


@workflow.defn(failure_exception_types=[KeyError])
class Ending:
    @workflow.run
    async def run(self, how: str):
        if how == "fail":
            raise ApplicationError("it broke", {"at": 1})
        if how == "listed":
            raise KeyError("gone")
        if how == "retry" and workflow.info().attempt == 1:
            raise ApplicationError("first", type="Flaky")
        if how == "retry":
            return chain(workflow.get_last_failure())
        try:
            await workflow.wait_condition(lambda: False, timeout=0.01 if how == "late" else None)
        except asyncio.CancelledError:
            if how != "survive":
                raise
            await asyncio.sleep(0.01)
        return workflow.cancellation_reason()


async def program_an_application_error_fails_the_workflow(lab):
    return await lab.run(Ending, "fail")


async def program_a_listed_exception_fails_the_workflow(lab):
    return await lab.run(Ending, "listed")


async def program_a_condition_times_out(lab):
    return await lab.run(Ending, "late")


async def program_a_retried_workflow_sees_its_last_failure(lab):
    return await lab.run(Ending, "retry", retry_policy=RetryPolicy(SOON))


async def program_a_run_times_out(lab):
    return await lab.run(Ending, "wait", run_timeout=timedelta(seconds=1))


async def program_a_workflow_is_cancelled_or_goes_on(lab):
    async with lab.worker(Ending):
        handles = [await lab.start(Ending, how) for how in ("wait", "survive")]
        for handle in handles:
            await handle.cancel(reason="enough")
        return [(await outcome(it.result()), (await it.describe()).status) for it in handles]


async def program_a_workflow_is_terminated(lab):
    handle = await lab.start(Ending, "wait")
    await handle.terminate(reason="by hand")
    return await outcome(handle.result()), (await handle.describe()).status


@workflow.defn
class Racing:
    @workflow.run
    async def run(self) -> list:
        async def nap(name, seconds):
            await workflow.sleep(timedelta(seconds=seconds), summary=name)
            return name

        tasks = [asyncio.create_task(nap(*it)) for it in (("slow", 60), ("quick", 0.01))]
        done, pending = await workflow.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        pending[0].cancel()
        order = [await it for it in workflow.as_completed([nap("b", 1.5), nap("a", 0.01)])]
        late = await outcome(asyncio.wait_for(nap("never", 60), 0.01))
        return [done[0].result(), await outcome(pending[0]), order, late]


async def program_timers_race(lab):
    return await lab.run(Racing)


@workflow.defn
class Counting:
    @workflow.run
    async def run(self, count: int, trail: list[str]) -> list:
        if count < 2:
            workflow.continue_as_new(args=[count + 1, [*trail, f"run {count}"]], memo={"n": count})
        return [trail, workflow.memo(), workflow.info().continued_run_id is not None]


async def program_a_result_follows_continue_as_new(lab):
    async with lab.worker(Counting):
        handle = await lab.start(Counting, 0, [])
        first = lab.client.get_workflow_handle(handle.id, run_id=handle.result_run_id)
        seen = await handle.result(), await outcome(handle.result(follow_runs=False))
        return seen, (await first.describe()).status


@workflow.defn(dynamic=True)
class AnyType:
    @workflow.run
    async def run(self, args: Sequence[RawValue]) -> list:
        size = workflow.payload_converter().from_payload(args[0].payload, Size)
        return [
            workflow.info().workflow_type,
            size.name,
            args[1].payload.metadata["encoding"].decode(),
        ]


async def program_a_dynamic_workflow_takes_any_type(lab):
    async with lab.worker(AnyType):
        return await lab.client.execute_workflow("Novel", args=[1, b"x"], **lab.new())


@workflow.defn
class Child:
    def __init__(self):
        self.word = None

    @workflow.run
    async def run(self) -> list:
        await workflow.wait_condition(lambda: self.word)
        it = workflow.info()
        return [self.word, it.parent.workflow_id == it.root.workflow_id, it.parent.namespace]

    @workflow.signal
    def tell(self, word: str):
        self.word = word


@workflow.defn
class Parent:
    @workflow.run
    async def run(self, how: str):
        child_id = f"{workflow.info().workflow_id}-child"
        if how == "fail":
            return await workflow.execute_child_workflow(Ending.run, "fail")
        if how == "time out":
            return await workflow.execute_child_workflow(
                Child.run, run_timeout=timedelta(seconds=1)
            )
        if how == "missing":
            missing = workflow.get_external_workflow_handle(child_id)
            return await outcome(missing.signal("x"), messages=False)
        policy = workflow.ParentClosePolicy.REQUEST_CANCEL
        child = await workflow.start_child_workflow(
            Child.run, id=child_id, parent_close_policy=policy
        )
        if how == "twice":
            return await outcome(workflow.start_child_workflow(Child.run, id=child_id))
        if how == "leave":
            return child.id
        if how == "cancel":
            await asyncio.sleep(0.01)
            child.cancel()
        elif how == "external":
            await workflow.get_external_workflow_handle_for(Child.run, child.id).signal("tell", "x")
        else:
            await child.signal(Child.tell, how)
        return await child


def parent(lab, how):
    return lab.run(Parent, how, parts=[Child, Ending])


async def program_a_child_is_signalled(lab):
    return await parent(lab, "hello")


async def program_another_workflow_is_signalled(lab):
    return await parent(lab, "external")


async def program_a_missing_workflow_cannot_be_signalled(lab):
    return await parent(lab, "missing")


async def program_a_child_fails(lab):
    return await parent(lab, "fail")


async def program_a_child_times_out(lab):
    return await parent(lab, "time out")


async def program_a_cancelled_child_raises_a_child_error(lab):
    return await parent(lab, "cancel")


async def program_a_childs_id_is_taken(lab):
    return await parent(lab, "twice")


async def program_a_closing_parent_cancels_its_child(lab):
    async with lab.worker(Parent, Child):
        child_id = await (await lab.start(Parent, "leave")).result()
        return await outcome(lab.client.get_workflow_handle(child_id).result())


@workflow.defn(name="Evolving")
class Before:
    @workflow.run
    async def run(self) -> str:
        await asyncio.sleep(0.01)
        return "old"


@workflow.defn(name="Evolving")
class Patched:
    @workflow.run
    async def run(self) -> str:
        if workflow.patched("child"):
            return await workflow.execute_child_workflow(Echo.run)
        await asyncio.sleep(0.01)
        return "old"


@workflow.defn(name="Evolving")
class Broken:
    @workflow.run
    async def run(self) -> str:
        return await workflow.execute_child_workflow(Echo.run)


async def program_a_replayer_accepts_a_patch_and_refuses_a_change(lab):
    async with lab.worker(Before):
        handle = await lab.start(Before)
        await handle.result()
    history = WorkflowHistory.from_json(handle.id, (await handle.fetch_history()).to_json())
    query = f"WorkflowId = '{handle.id}'"

    async def is_listed():
        return (await lab.client.count_workflows(query)).count

    await until(is_listed)
    seen = []
    for version in (Patched, Broken):
        replayer = Replayer(workflows=[version], workflow_runner=UnsandboxedWorkflowRunner())
        one = await replayer.replay_workflow(history, raise_on_replay_failure=False)
        histories = lab.client.list_workflows(query).map_histories()
        many = await replayer.replay_workflows(histories, raise_on_replay_failure=False)
        is_nondeterminism = isinstance(one.replay_failure, workflow.NondeterminismError)
        seen.append((is_nondeterminism, list(many.replay_failures) == [handle.result_run_id]))
    return seen


async def program_a_bad_definition_is_refused(lab):
    async def define():
        workflow.defn(type("NoRun", (), {}))

    async def register(*parts, **options):
        lab.worker(*parts, **options)

    return [await outcome(it) for it in (define(), register(Before, Broken), register(print))]


@workflow.defn
class Recurring:
    @workflow.run
    async def run(self) -> Size:
        if workflow.has_last_completion_result():
            last = workflow.get_last_completion_result(Size)
            await workflow.get_external_workflow_handle(workflow.memo_value("to")).signal(
                Child.tell, f"{last.name} {workflow.info().cron_schedule}"
            )
        return Size.SMALL


@workflow.defn
class Listening(Child):
    @workflow.run
    async def run(self) -> str:
        await workflow.wait_condition(lambda: self.word)
        return self.word


async def program_a_cron_run_sees_the_last_result(lab):
    async with lab.worker(Recurring, Listening):
        listener = await lab.start(Listening)
        cron = await lab.start(Recurring, cron_schedule="@every 1s", memo={"to": listener.id})
        heard = await listener.result()
    await cron.terminate()
    return heard


BUGS = {}


@workflow.defn
class Buggy:
    @workflow.run
    async def run(self) -> str:
        if (workflow_id := workflow.info().workflow_id) not in BUGS:
            BUGS[workflow_id] = "mended"
            raise ValueError("a bug")
        return BUGS[workflow_id]


async def program_a_bug_fails_only_the_task_unless_the_worker_lists_it(lab):
    mended = await lab.run(Buggy)
    async with lab.worker(Buggy, workflow_failure_exception_types=[Exception]):
        return mended, await outcome((await lab.start(Buggy)).result())


@workflow.defn
class Stopping:
    @workflow.run
    async def run(self) -> dict:
        child = await workflow.start_child_workflow(Ending.run, "wait")
        await workflow.get_external_workflow_handle(child.id).cancel()
        return await outcome(child)


async def program_a_child_is_cancelled_from_outside(lab):
    return await lab.run(Stopping, parts=[Ending])
