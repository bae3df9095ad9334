"""The workflows that are open in the saved busy databases. Their code must never change.

It is a script, so that any release's SDK can run it:

    python busy_programs.py URL               # runs workflow tasks, and no activity, until SIGTERM
    python busy_programs.py URL PATH...       # runs everything, and prints these outcomes as JSON
"""

import asyncio
import json
import signal
import sys

from tailrace import ApplicationError, Client, RetryPolicy, Worker, activity, workflow

QUEUE = "busy"
HOUR = 3600
AT_ONCE = RetryPolicy(initial_interval="1ms", backoff_coefficient=1)
SOON_THEN_IN_AN_HOUR = RetryPolicy(
    initial_interval="3600ms", backoff_coefficient=1000, maximum_interval="1h"
)


@activity.defn
async def step(name: str) -> list[object]:
    info = activity.info()
    async with activity.stream("output") as output:
        await output.write(f"{name} {info.attempt}")
    return [info.attempt, info.heartbeat_details]


@workflow.defn
class FanOut:
    def __init__(self) -> None:
        self.steps = {}

    @workflow.run
    async def run(self) -> dict[str, object]:
        for name in ("done", "backing-off", "held", "held-to-fail", "abandoned", "canceled"):
            self.start(name)
        await workflow.wait_condition(lambda: "scheduled-0" in self.steps)
        results = await asyncio.gather(*self.steps.values(), return_exceptions=True)
        return {
            name: "stopped" if isinstance(result, BaseException) else result
            for name, result in zip(self.steps, results, strict=True)
        }

    @workflow.signal
    def more(self) -> None:
        self.steps["canceled"].cancel()
        for number in range(3):
            self.start(f"scheduled-{number}")

    def start(self, name: str) -> None:
        self.steps[name] = workflow.start_activity(
            step,
            name,
            activity_id=name,
            start_to_close_timeout=HOUR,
            retry_policy=SOON_THEN_IN_AN_HOUR if name == "backing-off" else AT_ONCE,
            cancellation_type="wait_cancellation_completed",
        )


@workflow.defn
class Nap:
    @workflow.run
    async def run(self, hours: int) -> str:
        await asyncio.sleep(hours * HOUR)
        return "rested"


@workflow.defn
class Echo:
    @workflow.run
    async def run(self, text: str) -> str:
        return text


@workflow.defn
class Retried:
    @workflow.run
    async def run(self) -> int:
        workflow.stream("output").publish(workflow.info().attempt)
        if workflow.info().attempt == 1:
            raise ApplicationError("the first run fails")
        return workflow.info().attempt


@workflow.defn
class Timers:
    @workflow.run
    async def run(self) -> list[int]:
        fired = []

        async def sleep(minutes: int) -> None:
            await asyncio.sleep(60 * minutes)
            fired.append(minutes)

        never = asyncio.create_task(sleep(1_000_000))
        await asyncio.gather(*map(sleep, (70, 50, 60)))
        never.cancel()
        await asyncio.gather(never, return_exceptions=True)
        return fired


@workflow.defn
class Family:
    @workflow.run
    async def run(self) -> list[str]:
        await workflow.start_child_workflow(Nap.run, 1000, id="left-behind")
        children = [workflow.execute_child_workflow(Nap.run, 1, id=f"child-{n}") for n in (0, 1)]
        return list(await asyncio.gather(*children))


@workflow.defn
class Inbox:
    def __init__(self) -> None:
        self.notes: list[str] = []

    @workflow.run
    async def run(self) -> list[str]:
        await workflow.wait_condition(lambda: "last" in self.notes)
        return self.notes

    @workflow.signal
    def note(self, text: str) -> None:
        self.notes.append(text)


@workflow.defn
class Sender:
    @workflow.run
    async def run(self) -> str:
        inbox = workflow.get_external_workflow_handle("inbox")
        *_, echo = await asyncio.gather(
            inbox.signal("note", "first"),
            inbox.signal("note", "second"),
            workflow.get_external_workflow_handle("to-cancel").cancel(),
            workflow.execute_child_workflow(Echo.run, "born", id="unborn"),
        )
        await inbox.signal("note", "last")
        return echo


@workflow.defn
class Account:
    def __init__(self) -> None:
        self.amounts: list[int] = []

    @workflow.run
    async def run(self) -> list[int]:
        await workflow.wait_condition(lambda: len(self.amounts) == 3)
        await workflow.wait_condition(workflow.all_handlers_finished)
        return sorted(self.amounts)

    @workflow.update
    def add(self, amount: int) -> int:
        self.amounts.append(amount)
        return amount

    @workflow.update
    async def add_later(self, amount: int) -> int:
        await asyncio.sleep(HOUR)
        return self.add(amount)


@workflow.defn
class Reader:
    @workflow.run
    async def run(self) -> list[object]:
        async def bodies() -> list[object]:
            return [it.body async for it in workflow.standalone_stream("news") if it.kind == "data"]

        found, rare, unborn, quiet, independent, linked = await asyncio.gather(
            bodies(),
            workflow.standalone_stream("topics").wait(topic="rare"),
            workflow.standalone_stream("later").wait(create_wait="1d"),
            workflow.standalone_stream("topics").wait(topic="never", timeout=HOUR),
            workflow.channel("deploys").wait(),
            workflow.linked_channel("nudges").wait(),
        )
        wakes = [rare.next_offset, unborn.next_offset, quiet.timed_out]
        return [found, *wakes, independent.position, linked.position]


WORKFLOWS = [FanOut, Nap, Echo, Retried, Timers, Family, Inbox, Sender, Account, Reader]


async def run_workflow_tasks(url):
    async with Client(url) as client:
        worker = Worker(client, task_queue=QUEUE, workflows=WORKFLOWS)
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, worker.stop)
        await worker.run()


async def finish(url, paths):
    outcomes = {}
    async with (
        asyncio.timeout(45),
        Client(url) as client,
        Worker(client, task_queue=QUEUE, workflows=WORKFLOWS, activities=[step]),
    ):
        handles = {
            "workflows": client.get_workflow_handle,
            "activities": client.get_activity_handle,
        }
        for path in paths:
            print("waiting for", path, file=sys.stderr)
            kind, name = path.split("/")
            outcome = await handles[kind](name).outcome()
            is_completed = outcome["status"] == "completed"
            outcomes[path] = outcome["result"] if is_completed else outcome["status"]
    print(json.dumps(outcomes))


if __name__ == "__main__":
    url, *paths = sys.argv[1:]
    asyncio.run(finish(url, paths) if paths else run_workflow_tasks(url))
