"""Episodes of schedules and batch operations, and the workflows that they use."""

import asyncio
from datetime import UTC, datetime, timedelta

from tailrace import ScheduleAction, ScheduleSpec, workflow
from tests.faults.checker import check_once
from tests.faults.episodes import START

TIMES = 7
TIMES_IN_THE_PAST = 3
LISTENERS = 12
LOOK_SECONDS = 0.2


@workflow.defn
class Tick:
    @workflow.run
    async def run(self) -> datetime:
        return workflow.info().nominal_time


@workflow.defn
class Listener:
    """Counts its pokes. It continues as new once, while the batch is under way."""

    def __init__(self):
        self.pokes, self.is_over = 0, False

    @workflow.signal
    def poke(self) -> None:
        self.pokes += 1

    @workflow.signal
    def finish(self) -> None:
        self.is_over = True

    @workflow.run
    async def run(self, earlier: int | None = None) -> int:
        if earlier is None:
            await workflow.sleep("500ms")
            if not self.is_over:
                workflow.continue_as_new(self.pokes)
        await workflow.wait_condition(lambda: self.is_over)
        return (earlier or 0) + self.pokes


async def timetable(episode):
    """A schedule of every second, a trigger, and backfills that race with its own firing."""
    client, name = episode.client, episode.name
    first = datetime.now(UTC).replace(microsecond=0) - timedelta(seconds=TIMES_IN_THE_PAST)
    times = [first + timedelta(seconds=it) for it in range(TIMES)]
    schedule = await client.schedules.create(
        name,
        ScheduleSpec(every=1, jitter="500ms", start_time=times[0], end_time=times[-1]),
        ScheduleAction(Tick.run, **START),
        overlap=episode.random.choice(["allow_all", "buffer_all"]),
    )
    await schedule.backfill(times[0], times[-1])
    triggered = await schedule.trigger()
    while (await schedule.describe()).next_times:
        await schedule.backfill(times[0], times[-1])
        await asyncio.sleep(5 * LOOK_SECONDS)
    while (it := await schedule.describe()).running or it.waiting_count or it.backfills:
        await asyncio.sleep(LOOK_SECONDS)
    fired = [
        await client.get_workflow_handle_for(Tick.run, run.workflow_id, run_id=run.run_id).result()
        async for run in client.list_workflows(f"TailraceScheduleId = '{name}'")
    ]
    episode.report(check_once(fired, [*times, triggered.nominal_time], "fired"))
    episode.ledger.counts["nominal times"] += len(times)


async def roll_call(episode):
    """Two batches of signals, the first paced so that faults fall in the middle of it."""
    client, name = episode.client, episode.name
    listeners = [
        await client.start_workflow(Listener.run, id=f"{name}/{it}", **START)
        for it in range(LISTENERS)
    ]
    query = f"WorkflowId STARTS_WITH '{name}/'"
    for signal, pace in ((Listener.poke, LISTENERS / 2), (Listener.finish, None)):
        batch = await client.batches.start("signal", query, signal=signal, max_per_second=pace)
        if (done := (await batch.wait()).done) != LISTENERS:
            episode.report([f"wrong result: a batch did {done} of {LISTENERS} runs"])
    poked = [it.id for it in listeners for _ in range(await it.result())]
    episode.report(check_once(poked, [it.id for it in listeners], "was poked"))
    episode.ledger.counts["runs acted on by batches"] += 2 * LISTENERS
