"""Signals, queries, updates, children and other workflows."""

import asyncio

import pytest

from tailrace import (
    ApplicationError,
    CancelledError,
    ChildWorkflowError,
    QueryFailedError,
    Replayer,
    UpdateFailedError,
    workflow,
)
from tests.sdk.worker.helpers import echo, events_of, failure_of, wait_for_event


@workflow.defn
class Tally:
    def __init__(self):
        self.numbers = []
        self.is_done = False

    @workflow.run
    async def run(self) -> list[float]:
        await workflow.wait_condition(lambda: self.is_done and workflow.all_handlers_finished())
        return self.numbers

    @workflow.signal
    def add(self, number: int) -> None:
        self.numbers.append(number)

    @workflow.signal
    def draw(self) -> None:
        self.numbers.append(workflow.random().random())

    @workflow.signal(name="finish")
    def stop(self) -> None:
        self.is_done = True

    @workflow.query
    def so_far(self) -> list[float]:
        return self.numbers

    @workflow.query
    def meddle(self) -> float:
        self.numbers.append(-1)
        return workflow.random().random()

    @workflow.update
    async def add_checked(self, number: int) -> int:
        if number == 13:
            raise ApplicationError("unlucky")
        self.numbers.append(
            await workflow.execute_activity(echo, number, start_to_close_timeout=60)
        )
        return len(self.numbers)

    @add_checked.validator
    def check(self, number: int) -> None:
        if number < 0:
            raise ValueError("only positive numbers")


async def test_signals_that_cannot_be_handled_are_logged_and_harm_nothing(start, caplog):
    handle = await start(Tally)
    await handle.signal("ad", 1)
    await handle.signal("add", "two")
    await handle.signal(Tally.add, 3)
    await handle.signal(Tally.stop)
    assert await handle.result() == [3]
    assert 'no signal "ad". It has: add, draw, finish' in caplog.text
    assert "does not fit int" in caplog.text


async def test_a_query_between_signals_changes_nothing_that_a_replay_would_see(start):
    handle = await start(Tally)
    await handle.signal(Tally.draw)
    first = await handle.query(Tally.so_far)
    with pytest.raises(QueryFailedError, match="which a query cannot"):
        await handle.query(Tally.meddle)
    with pytest.raises(QueryFailedError, match="It has: meddle, so_far"):
        await handle.query("sofar")
    await handle.signal(Tally.draw)
    await handle.signal(Tally.stop)
    result = await handle.result()
    assert len(result) == 2 and result[:1] == first
    assert await handle.query(Tally.so_far) == result


async def test_updates_are_answered_rejected_or_failed(start, cache):
    handle = await start(Tally, using=[echo], cache=cache)
    assert await handle.execute_update(Tally.add_checked, 5) == 1
    for name, number, rejected, message in [
        ("add_checked", -1, True, "only positive"),
        ("add_checked", "one", True, "does not fit int"),
        ("subtract", 1, True, "no update"),
        ("add_checked", 13, False, "unlucky"),
    ]:
        with pytest.raises(UpdateFailedError, match=message) as caught:
            await handle.execute_update(name, number)
        assert caught.value.rejected == rejected
    last = await handle.start_update(Tally.add_checked, 7)
    await handle.signal(Tally.stop)
    assert (await last.result(), await handle.result()) == (2, [5, 7])
    Replayer([Tally]).replay(await handle.fetch_history())


@workflow.defn
class Rolling:
    def __init__(self, earlier: list[int]):
        self.seen = list(earlier)

    @workflow.run
    async def run(self, earlier: list[int]) -> list[int]:
        await workflow.wait_condition(
            lambda: len(self.seen) >= len(earlier) + 10 or -1 in self.seen
        )
        if -1 not in self.seen:
            workflow.continue_as_new(self.seen)
        return self.seen

    @workflow.signal
    def add(self, number: int) -> None:
        self.seen.append(number)


async def test_each_signal_is_handled_once_and_in_order_through_continue_as_new(client, start):
    handle = await start(Rolling, [])
    for number in [*range(150), -1]:
        await handle.signal(Rolling.add, number)
    assert await handle.result() == [*range(150), -1]
    assert await client.count_workflows() > 2


@workflow.defn
class Parent:
    @workflow.run
    async def run(self):
        child = await workflow.start_child_workflow(Tally.run, id="child")
        await child.signal(Tally.add, 1)
        await workflow.get_external_workflow_handle("child").signal("add", 2)
        seen = []
        try:
            await workflow.start_child_workflow(Tally.run, id="child")
        except ChildWorkflowError as error:
            seen.append(error.cause.type)
        try:
            await workflow.get_external_workflow_handle("nobody").cancel()
        except ApplicationError as error:
            seen.append("not_found" in error.type)
        await child.signal(Tally.stop)
        seen.append(await child)
        try:
            await workflow.execute_child_workflow(Wayward.run)
        except ChildWorkflowError as error:
            seen.append(error.cause.message)
        return seen


@workflow.defn
class Wayward:
    @workflow.run
    async def run(self, is_successor=False):
        if not is_successor:
            workflow.continue_as_new(True)
        raise ApplicationError(f"child of {workflow.info().parent.workflow_id}")


async def test_children_are_signalled_awaited_and_heard_of_when_they_fail(start, cache):
    handle = await start(Parent, using=[Tally, Wayward], cache=cache)
    assert await handle.result() == ["workflow_already_started", True, [1, 2], "child of w"]


@workflow.defn
class Guardian:
    @workflow.run
    async def run(self):
        await workflow.execute_child_workflow(Tally.run, id="child")


async def test_cancelling_a_parent_cancels_the_child_that_it_awaits(client, start, cache):
    handle = await start(Guardian, using=[Tally], cache=cache)
    await wait_for_event(handle, "StartChildWorkflowExecutionInitiated")
    await handle.cancel()
    assert isinstance(await failure_of(handle), CancelledError)
    assert await events_of(handle, "ChildWorkflowExecutionCanceled")
    assert isinstance(await failure_of(client.get_workflow_handle("child")), CancelledError)


async def test_many_queries_race_many_signals(start):
    handle = await start(Tally)

    async def add_then_look(number):
        await handle.signal(Tally.add, number)
        return number in await handle.query(Tally.so_far)

    assert all(await asyncio.gather(*map(add_then_look, range(30))))


@workflow.defn
class Hasty:
    def __init__(self) -> None:
        self.is_saving = False

    @workflow.run
    async def run(self) -> None:
        await workflow.wait_condition(lambda: self.is_saving)

    @workflow.signal
    async def save(self) -> None:
        self.is_saving = True
        await workflow.sleep("1h")


async def test_a_run_that_ends_in_the_middle_of_a_handler_says_so_once(start, caplog):
    handle = await start(Hasty)
    await handle.signal(Hasty.save)
    await handle.result()
    Replayer([Hasty]).replay(await handle.fetch_history())
    (warning,) = [it for it in caplog.messages if "all_handlers_finished" in it]
    assert "save" in warning
