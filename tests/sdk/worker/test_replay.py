"""A run does the same live, replayed cold, and with its worker's cache lost at random."""

import asyncio
import random
from contextlib import suppress
from pathlib import Path

import pytest

from tailrace import ApiError, Replayer, workflow
from tailrace.worker.cache import RunCache
from tailrace.worker.workflow_tasks import WorkflowTasks
from tests.sdk.worker.helpers import echo
from tests.sdk.worker.programs import SIGNALS, Program, random_program, work

PROGRAMS = 20
# Each is what `fetch_history()` once gave. Add new ones, and never change one.
SAVED_HISTORIES = sorted((Path(__file__).parents[1] / "histories").glob("*.json"))


async def run_program(client, seed):
    chance = random.Random(seed)
    program = random_program(chance)
    handle = await client.start_workflow(Program.run, program, id=f"seed-{seed}", task_queue="q")
    # The run may well end first.
    with suppress(ApiError):
        for number in range(SIGNALS):
            await asyncio.sleep(chance.random() / 20)
            await handle.signal(Program.poke, number)
        if chance.random() < 0.2:
            await handle.cancel()
    outcome = await handle.outcome()
    assert outcome["status"] in ("completed", "canceled"), outcome
    if outcome["status"] == "completed":
        replayed = await handle.query(Program.seen)
        assert replayed[: len(outcome["result"])] == outcome["result"], program


@pytest.mark.parametrize("eviction_chance", [0, 0.3, 1])
async def test_random_workflows_replay(client, worker, monkeypatch, eviction_chance):
    chance, give_back = random.Random(1), RunCache.give_back

    def evict_at_random(cache, run_id, replay, *, is_reusable):
        give_back(
            cache, run_id, replay, is_reusable=is_reusable and chance.random() >= eviction_chance
        )

    monkeypatch.setattr(RunCache, "give_back", evict_at_random)
    first_seed = int(eviction_chance * 100)
    async with worker(Program, work), worker(Program, work):
        seeds = range(first_seed, first_seed + PROGRAMS)
        await asyncio.gather(*(run_program(client, seed) for seed in seeds))
    async for run in client.list_workflows():
        history = await client.get_workflow_handle(run.workflow_id).fetch_history()
        causes = {e["cause"] for e in history["events"] if e["type"] == "WorkflowTaskFailed"}
        assert causes <= {"unhandled_command"}, run.workflow_id
        Replayer([Program]).replay(history)


@pytest.mark.parametrize("path", SAVED_HISTORIES, ids=lambda path: path.stem)
def test_a_saved_history_replays_and_other_code_does_not(path):
    @workflow.defn(name="Program")
    class Changed:
        @workflow.run
        async def run(self):
            workflow.upsert_search_attributes({"Changed": True})

    Replayer([Program]).replay(path)
    with pytest.raises(workflow.NondeterminismError, match="UpsertWorkflowSearchAttributes"):
        Replayer([Changed]).replay(path)


@workflow.defn
class Long:
    @workflow.run
    async def run(self, steps):
        return sum(
            [
                await workflow.execute_activity(echo, step, start_to_close_timeout=60)
                for step in range(steps)
            ]
        )


async def test_late_tasks_carry_as_few_events_as_early_ones(client, worker, monkeypatch):
    steps, carried, paged = 200, [], []
    handle, feed_page = WorkflowTasks.handle, WorkflowTasks._feed_page

    async def count_carried(tasks, task):
        carried.append(len(task["events"]))
        await handle(tasks, task)

    async def count_paged(tasks, task, replay, most):
        paged.append(most)
        return await feed_page(tasks, task, replay, most)

    monkeypatch.setattr(WorkflowTasks, "handle", count_carried)
    monkeypatch.setattr(WorkflowTasks, "_feed_page", count_paged)
    async with worker(Long, echo), worker(Long, echo):
        result = await client.execute_workflow(Long.run, steps, id="w", task_queue="q")
    assert result == sum(range(steps))
    assert max(carried[-20:]) <= max(carried[:20]) < 10
    # Each of the two workers reads each event once at most, whichever of them had its task.
    assert sum(paged) <= 2 * sum(carried)
