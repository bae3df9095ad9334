"""The workflows and activities that the tests of the client and of the command call."""

import asyncio
from dataclasses import dataclass

from tailrace import ApplicationError, RetryPolicy, activity, workflow


@dataclass
class Item:
    name: str
    cents: int = 0


@workflow.defn
class Echo:
    @workflow.run
    async def run(self, value):
        return value


@workflow.defn
class Cart:
    def __init__(self) -> None:
        self.items: list[Item] = []
        self.is_paid = False

    @workflow.run
    async def run(self) -> list[Item]:
        await workflow.wait_condition(lambda: self.is_paid)
        return self.items

    @workflow.signal
    def add(self, item: Item) -> None:
        self.items.append(item)
        workflow.stream().publish(item, topic="added")

    @workflow.signal
    def pay(self) -> None:
        self.is_paid = True

    @workflow.query
    def item(self, index: int) -> Item:
        return self.items[index]

    @workflow.update
    def discount(self, cents: int) -> Item:
        if not self.items:
            raise ApplicationError("the cart is empty")
        self.items[-1].cents -= cents
        return self.items[-1]

    @discount.validator
    def check_discount(self, cents: int) -> None:
        if cents < 0:
            raise ValueError("a discount is positive")


@activity.defn
async def charge(item: Item) -> Item:
    if item.cents < 0:
        raise ApplicationError("declined", {"cents": item.cents}, type="Card", non_retryable=True)
    return item


@workflow.defn
class Buy:
    @workflow.run
    async def run(self, item: Item) -> Item:
        return await workflow.execute_activity(charge, item, start_to_close_timeout=30)


@activity.defn
async def dictate(text: str) -> int:
    """Its first attempt dies after one word."""
    async with activity.stream() as out:
        for word in text.split():
            await out.write(word)
            if activity.info().attempt == 1:
                raise ConnectionError("cut off")
    return len(text.split())


@workflow.defn
class Dictation:
    @workflow.run
    async def run(self, text: str) -> int:
        return await workflow.execute_activity(
            dictate,
            text,
            start_to_close_timeout=30,
            retry_policy=RetryPolicy(initial_interval="10ms"),
        )


@workflow.defn
class Watcher:
    @workflow.run
    async def run(self, name: str) -> int:
        return (await workflow.linked_channel(name).wait()).counter


@workflow.defn
class Sleeper:
    @workflow.run
    async def run(self) -> None:
        await asyncio.sleep(3600)


WORKFLOWS = [Echo, Cart, Buy, Dictation, Watcher, Sleeper]
ACTIVITIES = [charge, dictate]
