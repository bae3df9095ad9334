"""The workflows that are open in the saved databases. Their code must never change."""

import asyncio

from tailrace import ApplicationError, RetryPolicy, activity, workflow


@activity.defn
async def recite(words: list[str]) -> int:
    """Its first attempt dies after one word, and its retry is an hour away."""
    async with activity.stream("output") as output:
        for word in words:
            await output.write(word)
            if activity.info().attempt == 1:
                await output.flush()
                raise ApplicationError("the first attempt dies")
    return len(words)


@workflow.defn
class Reciter:
    @workflow.run
    async def run(self, words: list[str]) -> int:
        workflow.stream("output").publish("begun")
        policy = RetryPolicy(initial_interval="1h")
        return await workflow.execute_activity(
            recite, words, start_to_close_timeout=60, retry_policy=policy
        )


@workflow.defn
class Total:
    """Sums a standalone stream, and continues as new after every even number."""

    @workflow.run
    async def run(self, total: int) -> int:
        async for record in workflow.standalone_stream("numbers").subscribe(int):
            if record.kind == "data":
                total += record.body
                if record.body % 2 == 0:
                    workflow.continue_as_new(total)
        return total


@workflow.defn
class Parent:
    def __init__(self) -> None:
        self.notes: list[str] = []

    @workflow.run
    async def run(self) -> list[object]:
        waits = await asyncio.gather(
            workflow.execute_child_workflow(Total.run, 0, id="total"),
            workflow.channel("deploys").wait(),
            workflow.wait_condition(lambda: len(self.notes) == 2),
            asyncio.sleep(3600),
        )
        return [waits[0], waits[1].position, self.notes]

    @workflow.signal
    def note(self, text: str) -> None:
        self.notes.append(text)


WORKER = {"task_queue": "saved", "workflows": [Reciter, Total, Parent], "activities": [recite]}
