"""A workflow that interprets a random program. The saved histories replay against it.

Each activity's id holds a digest of all that the run has seen so far, in order. So a replay that
differs in any way, even only in the order in which tasks woke, is caught as nondeterminism.
"""

import asyncio
import zlib

from tailrace import ActivityError, ApplicationError, activity, workflow

SIGNALS = 3
LEAVES = ["timer", "activity", "failure", "local", "chance", "signal", "stream", "patch"]
BRANCHES = ["sequence", "gather", "race", "timeout", "child"]


def random_program(random, depth=3):
    if depth == 0 or (depth < 3 and random.random() < 0.3):
        return [random.choice(LEAVES), random.randint(1, 20)]
    steps = [random_program(random, depth - 1) for _ in range(random.randint(2, 3))]
    return [random.choice(BRANCHES), steps]


@activity.defn
async def work(milliseconds: int) -> int:
    await asyncio.sleep(abs(milliseconds) / 1000)
    if milliseconds < 0:
        raise ApplicationError("as planned", non_retryable=True)
    return milliseconds


@workflow.defn
class Program:
    def __init__(self):
        self.trace = []
        self.signal_count = 0

    @workflow.run
    async def run(self, program):
        try:
            await self.step(program)
        except asyncio.CancelledError:
            await self.do_activity(1)
            raise
        return self.trace

    @workflow.signal
    def poke(self, number):
        self.signal_count += 1
        self.trace.append(["poked", number])

    @workflow.query
    def seen(self):
        return self.trace

    async def step(self, program):
        kind, argument = program
        try:
            self.trace.append([kind, await getattr(self, f"do_{kind}")(argument)])
        except asyncio.CancelledError:
            self.trace.append([kind, "cancelled"])
            raise

    async def do_timer(self, milliseconds):
        await asyncio.sleep(milliseconds / 1000)
        return workflow.time()

    async def do_activity(self, milliseconds):
        self.trace.append("scheduling")
        kinds = ["try_cancel", "wait_cancellation_completed", "abandon"]
        return await workflow.execute_activity(
            work,
            milliseconds,
            activity_id=f"{len(self.trace)}-{zlib.crc32(repr(self.trace).encode())}",
            start_to_close_timeout=60,
            cancellation_type=kinds[milliseconds % 3],
        )

    async def do_failure(self, milliseconds):
        try:
            await self.do_activity(-milliseconds)
        except ActivityError as error:
            return error.cause.message

    async def do_local(self, milliseconds):
        return await workflow.execute_local_activity(work, milliseconds, start_to_close_timeout=60)

    async def do_chance(self, _):
        return [workflow.random().random(), workflow.side_effect(lambda: id(object()))]

    async def do_signal(self, number):
        if workflow.info().parent is None:
            await workflow.wait_condition(lambda: self.signal_count > number % SIGNALS)

    async def do_stream(self, number):
        workflow.stream().publish(number)
        if number % 2:
            return (await anext(workflow.stream().subscribe())).body
        return (await workflow.stream().read()).next_offset

    async def do_patch(self, number):
        return workflow.patched(f"patch-{number % 3}")

    async def do_sequence(self, steps):
        for step in steps:
            await self.step(step)

    async def do_gather(self, steps):
        await asyncio.gather(*map(self.step, steps))

    async def do_race(self, steps):
        tasks = [asyncio.create_task(self.step(step)) for step in steps]
        done, losers = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for loser in losers:
            loser.cancel()
        return [tasks.index(task) for task in done]

    async def do_timeout(self, steps):
        try:
            async with asyncio.timeout(0.03):
                await self.do_sequence(steps)
        except TimeoutError:
            return "timed out"

    async def do_child(self, steps):
        return len(await workflow.execute_child_workflow(Program.run, ["gather", steps]))
