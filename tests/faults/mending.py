"""Episodes of pause, resume and retry-now, and the workflows that they use."""

import asyncio

from tailrace import RetryPolicy, workflow
from tests.faults import checker, programs
from tests.faults.episodes import START, TASK_QUEUE, together

NOTES = 12
NOTES_PER_RUN = 3
PAUSED_SECONDS = 1.0
LOOK_SECONDS = 0.2
# No attempt follows another unless somebody asks for it.
RELUCTANT = programs.ATTEMPTS | {"retry_policy": RetryPolicy(initial_interval="1h")}


@workflow.defn
class Clerk:
    """Publishes each note that it gets, and keeps continuing as new."""

    def __init__(self, left: int):
        self.left = left

    @workflow.signal
    def note(self, number: int) -> None:
        workflow.stream("output").publish(number)
        self.left -= 1

    @workflow.run
    async def run(self, left: int) -> None:
        await workflow.wait_condition(lambda: self.left <= max(left - NOTES_PER_RUN, 0))
        if self.left > 0:
            workflow.continue_as_new(self.left)


@workflow.defn
class Sluggard:
    @workflow.run
    async def run(self, label: str) -> str:
        return await workflow.execute_activity(programs.speak, label, **RELUCTANT)


async def intermission(episode):
    """A workflow is paused in the middle of its signals, and handles the rest once resumed."""

    async def send(numbers):
        for number in numbers:
            await episode.pause()
            await handle.signal(Clerk.note, number)

    async def interrupt():
        first_held = episode.random.randrange(1, NOTES)
        await send(range(first_held))
        await handle.pause()
        await send(held := range(first_held, NOTES))
        await asyncio.sleep(PAUSED_SECONDS)
        page = await client.transport.get(f"{handle.stream().path}/records")
        episode.report(checker.check_paused(checker.standing(page["records"]), held))
        await handle.resume()

    client = episode.client
    handle = await client.start_workflow(Clerk.run, NOTES, id=episode.name, **START)
    _, log = await together(interrupt(), episode.watch(handle.stream(), "completed"))
    episode.report(checker.check_output(log, list(range(NOTES))))


async def second_wind(episode):
    """A standalone activity and a workflow's both fail, and would back off for an hour."""

    async def hurry(handle, attempts_backing_off):
        """It asks once for each attempt, so an acknowledged call that was lost leaves it stuck."""
        hurried = set()
        while (description := await handle.describe()).status == "running":
            for attempt in attempts_backing_off(description) - hurried:
                hurried.add(attempt)
                await handle.retry_now()
            await asyncio.sleep(LOOK_SECONDS)
        episode.ledger.counts["attempts retried now"] += len(hurried)
        if not hurried:
            episode.report(["early: an attempt did not wait for its backoff"])

    async def see_through(handle, attempts_backing_off):
        watching = episode.watch(handle.stream(), "completed", name)
        _, log = await together(hurry(handle, attempts_backing_off), watching)
        episode.report(checker.check_output(log, programs.words(name)))

    client, name = episode.client, episode.name
    alone = await client.start_activity(
        programs.speak, name, id=name, task_queue=TASK_QUEUE, **RELUCTANT
    )
    owner = await client.start_workflow(Sluggard.run, name, id=name, **START)
    await together(
        see_through(alone, lambda it: _backing_off([it.raw])),
        see_through(owner, lambda it: _backing_off(it.raw["pending_activities"])),
    )


def _backing_off(activities):
    return {it["attempt"] for it in activities if it.get("waiting_for") == "backoff"}
