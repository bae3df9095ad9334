"""Random asyncio programs, and a scripted history for them in which anything happens at any point.

No program catches a cancel without raising it again, and each ends by waiting for ever. So a run
that is cancelled must end as cancelled. Each activity's id holds a digest of all that the run has
seen, so a replay that wakes tasks in another order issues other commands.

Run as a script, it prints histories. It uses only what release 0.1 had, so that can write them.
"""

import asyncio
import json
import random
import sys
import zlib
from asyncio import Future, as_completed, wait, wait_for
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta

import anyio

from tailrace import FailureError, workflow
from tailrace.definitions import workflows_by_name
from tailrace.runtime.commands import _RECORDED_AS
from tailrace.runtime.replay import Replay
from tailrace.runtime.watchdog import Watchdog

LEAVES = ["timer", "activity", "activity", "child", "started", "local", "signal", "turn", "chance"]
BRANCHES = ["sequence", "gather", "group", "race", "timeout", "wait_for", "cleanup", "shield"]
BRANCHES += ["task", "locked", "handles"]
# Release 0.1 could not run these, or did not replay them.
NEWER_BRANCHES = ["anyio", "scope", "futures", "completed"]
CANCELLATION_TYPES = ["try_cancel", "wait_cancellation_completed", "abandon"]
ENDINGS = [f"{it}WorkflowExecution" for it in ("Complete", "Fail", "Cancel")]
MAX_TASKS = 400

tenant = ContextVar("tenant", default="nobody")


def random_program(chance, branches, depth=3):
    if depth == 0 or (depth < 3 and chance.random() < 0.25):
        return [chance.choice(LEAVES), chance.randint(1, 20)]
    steps = [random_program(chance, branches, depth - 1) for _ in range(chance.randint(2, 3))]
    return [chance.choice(branches), steps]


@workflow.defn
class Generated:
    def __init__(self, plan):
        self.digest = self.signal_count = 0
        self.reads_context = plan["reads_context"]
        tenant.set("somebody")

    @workflow.run
    async def run(self, plan):
        await self.tolerate(self.step(plan["program"]))
        await workflow.wait_condition(lambda: False)

    @workflow.signal
    async def poke(self, number):
        self.signal_count += 1
        self.note("poked", number, self.reads_context and tenant.get())
        if number % 2:
            await self.tolerate(self.do_activity(number))

    @workflow.update
    async def ask(self, number):
        await self.tolerate(self.do_activity(number))
        return self.digest

    @workflow.query
    def seen(self):
        asyncio.get_running_loop().create_future()
        return self.digest

    def note(self, *facts):
        self.digest = zlib.crc32(repr(facts).encode(), self.digest)

    async def tolerate(self, work):
        try:
            await work
        except* FailureError as errors:
            self.note("failed", len(errors.exceptions))

    async def step(self, program):
        kind, argument = program
        try:
            work = getattr(self, f"do_{kind}")(argument)
            await (self.tolerate(work) if isinstance(argument, list) else work)
        except asyncio.CancelledError:
            self.note(kind, "cancelled")
            raise
        self.note(kind, argument)

    def start_activity(self, number):
        self.note("scheduling")
        return workflow.start_activity(
            "work",
            activity_id=str(self.digest),
            start_to_close_timeout=60,
            cancellation_type=CANCELLATION_TYPES[number % 3],
        )

    async def do_timer(self, number):
        await asyncio.sleep(number)

    async def do_activity(self, number):
        await self.start_activity(number)

    async def do_child(self, number):
        kind = CANCELLATION_TYPES[number % 2]
        await workflow.execute_child_workflow("Child", cancellation_type=kind)

    async def do_started(self, _):
        await (await workflow.start_child_workflow("Child"))

    async def do_local(self, _):
        await workflow.execute_local_activity("work", start_to_close_timeout=60)

    async def do_signal(self, number):
        count = self.signal_count
        with suppress(TimeoutError):
            await workflow.wait_condition(lambda: self.signal_count > count, timeout=number)

    async def do_turn(self, number):
        for _ in range(number % 4):
            await asyncio.sleep(0)

    async def do_chance(self, _):
        self.note(workflow.random().random(), workflow.time())

    async def do_sequence(self, steps):
        for step in steps:
            await self.step(step)

    async def do_gather(self, steps):
        await asyncio.gather(*map(self.step, steps), self.start_activity(1))

    async def do_group(self, steps):
        async with asyncio.TaskGroup() as group:
            for step in steps[1:]:
                group.create_task(self.step(step))
            await self.step(steps[0])

    async def do_race(self, steps):
        async def step_and_stay(step):
            await self.tolerate(self.step(step))
            await asyncio.sleep(0)

        tasks = [asyncio.create_task(step_and_stay(step)) for step in steps]
        done, losers = await wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        self.note([tasks.index(task) for task in done])
        for loser in [it for it in losers if it.cancel()]:
            await wait([loser])
            if not loser.cancelled():
                workflow.upsert_search_attributes({"LostCancel": True})

    async def do_timeout(self, steps):
        with suppress(TimeoutError):
            async with asyncio.timeout(5):
                await self.do_sequence(steps)

    async def do_wait_for(self, steps):
        with suppress(TimeoutError):
            await wait_for(self.do_sequence(steps), 5)

    async def do_cleanup(self, steps):
        try:
            await self.step(steps[0])
        finally:
            await self.tolerate(self.do_activity(1))

    async def do_shield(self, steps):
        await asyncio.shield(self.tolerate(self.do_sequence(steps)))

    async def do_task(self, steps):
        await asyncio.create_task(self.do_group(steps))

    async def do_locked(self, steps):
        semaphore = asyncio.Semaphore(1)

        async def in_turn(step):
            async with semaphore:
                await self.step(step)

        await asyncio.gather(*map(in_turn, steps), return_exceptions=True)

    async def do_handles(self, steps):
        handle = self.start_activity(1)
        await self.do_group(steps)
        await handle

    async def do_anyio(self, steps):
        async with anyio.create_task_group() as group:
            for step in steps:
                group.start_soon(self.step, step)

    async def do_scope(self, steps):
        with anyio.move_on_after(5):
            await self.do_anyio(steps)

    async def do_futures(self, steps):
        plain = [Future() for _ in range(4)]
        gathers = [asyncio.gather(self.step(step), return_exceptions=True) for step in steps]
        for future in plain:
            future.set_result(None)
        pending = {*plain, *gathers}
        while pending:
            done, pending = await wait(pending, return_when=asyncio.FIRST_COMPLETED)
            self.note([[*plain, *gathers].index(future) for future in done])

    async def do_completed(self, steps):
        for finished in as_completed([self.tolerate(self.step(step)) for step in steps]):
            await finished


def new_replay():
    settings = []
    with suppress(ImportError):
        from tailrace.workflow.outbound import run_settings

        settings.append(run_settings())
    return Replay(workflows_by_name([Generated]), "default", Watchdog(None), *settings)


def run_task(replay, events, seed):
    """Runs the task that `events` end with. Gives its commands and its flags."""
    replay.feed(events, [])
    replay.begin_task(events[-1]["event_id"], [])
    run, chance = replay.run, random.Random(seed)
    while run.local_activities and not run.is_closing:
        request = chance.choice(list(run.local_activities.values()))
        outcome = {"failure": {"message": "no"}} if chance.random() < 0.3 else {"result": 1}
        run.finish_local_activity(request, outcome | {"attempt": 1})
    return run.end_task(), list(getattr(run, "flags", ()))


class History:
    """Plays the server's part, with outcomes and messages in a random order."""

    def __init__(self, seed, *, is_for_release=False):
        self.chance = random.Random(seed)
        self.events = []
        self.pending = {}
        self.is_cancelled = False
        self.cancel_chance = self.chance.choice([0.03, 0.1, 0.3])
        branches = BRANCHES if is_for_release else BRANCHES + NEWER_BRANCHES
        self.program = random_program(self.chance, branches)
        self.add(
            "WorkflowExecutionStarted",
            workflow_id="w",
            workflow_type="Generated",
            original_run_id=f"run-{seed}",
            input={"program": self.program, "reads_context": not is_for_release},
        )

    def add(self, kind, **fields):
        time = datetime(2030, 1, 1, tzinfo=UTC) + timedelta(milliseconds=len(self.events))
        event = {"event_id": len(self.events) + 1, "event_time": time.isoformat()}
        self.events.append(json.loads(json.dumps(fields | event | {"type": kind})))
        return len(self.events)

    def start_task(self):
        return self.add("WorkflowTaskStarted")

    def complete_task(self, started_event_id, commands, flags):
        completed = self.add(
            "WorkflowTaskCompleted", started_event_id=started_event_id, flags=flags
        )
        for command in commands:
            kind = _RECORDED_AS[command["type"]][0]
            event_id = self.add(kind, **command, workflow_task_completed_event_id=completed)
            if kind in ("ActivityTaskScheduled", "TimerStarted") or "Initiated" in kind:
                self.pending[event_id] = kind
            elif kind == "TimerCanceled":
                for started in list(self.pending):
                    if self.events[started - 1].get("timer_id") == command["timer_id"]:
                        del self.pending[started]

    def let_things_happen(self):
        """Returns whether anything could."""
        chance, count = self.chance, len(self.events)
        for _ in range(chance.randint(1, 4)):
            if not self.is_cancelled and (not self.pending or chance.random() < self.cancel_chance):
                self.is_cancelled = True
                self.add("WorkflowExecutionCancelRequested")
            elif self.pending and chance.random() < 0.1:
                self.add("WorkflowExecutionSignaled", signal_name="poke", input=chance.randrange(9))
            elif self.pending and chance.random() < 0.05:
                update = {"update_name": "ask", "update_id": str(len(self.events)), "input": 1}
                self.add("WorkflowExecutionUpdateRequested", **update)
            elif self.pending:
                self.answer(chance.choice(list(self.pending)))
        return len(self.events) > count

    def answer(self, event_id):
        kind, command = self.pending.pop(event_id), self.events[event_id - 1]
        name = command.get("activity_id") or command.get("workflow_id")
        was_asked = any(
            "Cancel" in it["type"] and name in (it.get("activity_id"), it.get("workflow_id"))
            for it in self.events[event_id:]
        )
        end = self.chance.choice(["Completed", "Completed", "Failed", *["Canceled"] * was_asked])
        failure = {"failure": {"message": "no"}} if end == "Failed" else {}
        if kind == "TimerStarted":
            self.add("TimerFired", started_event_id=event_id)
        elif kind == "ActivityTaskScheduled":
            self.add(f"ActivityTask{end}", scheduled_event_id=event_id, **failure)
        elif kind == "StartChildWorkflowExecutionInitiated":
            self.add("ChildWorkflowExecutionStarted", initiated_event_id=event_id, run_id="child")
            self.pending[event_id] = "started"
        elif kind == "started":
            self.add(f"ChildWorkflowExecution{end}", initiated_event_id=event_id, **failure)
        else:
            self.add("ExternalWorkflowExecutionCancelRequested", initiated_event_id=event_id)

    def play(self, run_one_task):
        """Until the run ends, or nothing more can happen to it."""
        if self.chance.random() < 0.05:
            self.let_things_happen()
        for _ in range(MAX_TASKS):
            started_event_id = self.start_task()
            commands, flags = run_one_task(self.events)
            self.complete_task(started_event_id, commands, flags)
            has_ended = commands and commands[-1]["type"] in ENDINGS
            if has_ended or not self.let_things_happen():
                break


def released_history(seed):
    history, replay = History(seed, is_for_release=True), new_replay()
    history.play(lambda events: run_task(replay, events, len(events)))
    replay.dispose()
    return history.events


if __name__ == "__main__":
    print(json.dumps([released_history(seed) for seed in range(int(sys.argv[1]))]))
