"""Programs about signals, queries and updates."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from harness import outcome
from temporalio import workflow
from temporalio.client import WithStartWorkflowOperation, WorkflowUpdateStage
from temporalio.common import QueryRejectCondition, RawValue, WorkflowIDConflictPolicy
from temporalio.exceptions import ApplicationError


@dataclass
class Item:
    name: str
    count: int


@workflow.defn
class Basket:
    def __init__(self):
        self.items, self.is_open, self.is_held = [], True, True

    @workflow.run
    async def run(self) -> list[Item]:
        await workflow.wait_condition(lambda: not self.is_open)
        return self.items

    @workflow.signal
    def put(self, name: str, count: int = 1):
        self.items.append(Item(name, count))

    @workflow.signal(name="check out")
    async def close(self):
        self.is_open = False

    @workflow.signal
    def release(self):
        self.is_held = False

    @workflow.signal
    def drop(self):
        raise ApplicationError("dropped")

    @workflow.query
    def item(self, place: int) -> Item:
        return self.items[place]

    @workflow.update
    async def add(self, item: Item) -> Item:
        if item.name == "wasp":
            raise ApplicationError("no wasps", item.count, type="Pest")
        self.items.append(item)
        return Item(workflow.current_update_info().name, len(self.items))

    @add.validator
    def check(self, item: Item):
        if item.count < 1:
            raise ValueError("too few")

    @workflow.update(unfinished_policy=workflow.HandlerUnfinishedPolicy.ABANDON)
    async def hold(self) -> str:
        self.items.append(Item("held", 0))
        await workflow.wait_condition(lambda: not self.is_held)
        return workflow.current_update_info().id


async def program_signals_arrive_in_order(lab):
    handle = await lab.start(Basket, start_signal="put", start_signal_args=["first", 2])
    await handle.signal(Basket.put, args=["second", 3])
    await handle.signal("unknown", 1)
    await handle.signal(Basket.close)
    async with lab.worker(Basket):
        return await handle.result(), await outcome(handle.signal(Basket.close))


async def program_a_signal_handler_can_fail_the_workflow(lab):
    return await lab.run(Basket, start_signal="drop")


async def program_a_query_answers_or_fails(lab):
    async with lab.worker(Basket):
        handle = await lab.start(Basket, start_signal="put", start_signal_args=["fig", 2])
        seen = [await handle.query(Basket.item, 0), await handle.query("item", 0)]
        seen.append(await outcome(handle.query(Basket.item, 5)))
        seen.append(await outcome(handle.query("unknown"), messages=False))
        await handle.signal(Basket.close)
        await handle.result()
        for condition in QueryRejectCondition:
            seen.append(await outcome(handle.query(Basket.item, 0, reject_condition=condition)))  # noqa: PERF401
        return seen


async def program_an_update_is_answered_rejected_or_failed(lab):
    async with lab.worker(Basket):
        handle = await lab.start(Basket)
        items = [Item("fig", 1), Item("fig", 0), Item("wasp", 4)]
        return [await outcome(handle.execute_update(Basket.add, item)) for item in items]


async def program_an_update_id_makes_it_safe_to_repeat(lab):
    async with lab.worker(Basket):
        handle = await lab.start(Basket)
        seen = [await handle.execute_update(Basket.add, Item("fig", 1), id="u") for _ in range(2)]
        return seen, await handle.get_update_handle_for(Basket.add, "u").result()


async def program_an_accepted_update_has_begun(lab):
    async with lab.worker(Basket):
        handle = await lab.start(Basket)
        accepted = {"wait_for_stage": WorkflowUpdateStage.ACCEPTED}
        update = await handle.start_update(Basket.hold, id="mine", **accepted)
        begun = await handle.query(Basket.item, 0)
        rejected = await handle.start_update(Basket.add, Item("fig", 0), **accepted)
        await handle.signal(Basket.release)
        return begun, await update.result(), await outcome(rejected.result())


async def program_an_update_fails_when_its_workflow_ends_first(lab):
    async with lab.worker(Basket):
        handle = await lab.start(Basket)
        update = await handle.start_update(Basket.hold, wait_for_stage=WorkflowUpdateStage.ACCEPTED)
        await handle.query(Basket.item, 0)
        await handle.signal(Basket.close)
        late = await outcome(update.result(), messages=False)
        return late, await outcome(handle.execute_update(Basket.hold))


async def program_an_update_starts_its_workflow(lab):
    async def send(item, policy):
        start = WithStartWorkflowOperation(Basket.run, id_conflict_policy=policy, **lab.new("one"))
        sending = lab.client.execute_update_with_start_workflow(
            Basket.add, item, start_workflow_operation=start
        )
        return await outcome(sending), start

    async with lab.worker(Basket):
        first, _ = await send(Item("fig", 1), WorkflowIDConflictPolicy.USE_EXISTING)
        taken, _ = await send(Item("fig", 1), WorkflowIDConflictPolicy.FAIL)
        rejected, start = await send(Item("fig", 0), WorkflowIDConflictPolicy.USE_EXISTING)
        handle = await start.workflow_handle()
        await handle.signal(Basket.close)
        return first, taken, rejected, await handle.result()


@workflow.defn
class Open:
    def __init__(self):
        self.heard = []

    @workflow.run
    async def run(self) -> list:
        await workflow.wait_condition(lambda: len(self.heard) == 2)
        await workflow.wait_condition(workflow.all_handlers_finished)
        return self.heard

    @workflow.signal(dynamic=True)
    async def any_signal(self, name: str, args: Sequence[RawValue]):
        self.heard.append(
            [name, *(workflow.payload_converter().from_payload(it.payload) for it in args)]
        )
        await asyncio.sleep(0.01)
        self.heard[0].append("finished")

    @workflow.query(dynamic=True)
    def any_query(self, name: str, args: Sequence[RawValue]) -> RawValue:
        return args[0]

    @workflow.update(dynamic=True)
    def any_update(self, name: str, args: Sequence[RawValue]) -> str:
        return f"{name} with {len(args)}"


async def program_dynamic_handlers_take_any_name(lab):
    async with lab.worker(Open):
        handle = await lab.start(Open, start_signal="one", start_signal_args=[1, 2])
        seen = await handle.query("q", b"raw"), await handle.execute_update("u", args=[1, 2])
        await handle.signal("two")
        return seen, await handle.result()


@workflow.defn
class Late:
    @workflow.run
    async def run(self) -> list:
        heard = []

        def hear(item: Item):
            heard.append(repr(item))

        await asyncio.sleep(0.01)
        workflow.set_signal_handler("hear", hear)
        workflow.set_query_handler("count", lambda: len(heard))
        await workflow.wait_condition(lambda: len(heard) == 2)
        return [heard, workflow.get_signal_handler("hear") is hear, workflow.get_query_handler("x")]


async def program_a_late_handler_gets_earlier_signals(lab):
    handle = await lab.start(Late)
    for count in (1, 2):
        await handle.signal("hear", Item("fig", count))
    async with lab.worker(Late, max_cached_workflows=0):
        return await handle.result(), await handle.query("count")
