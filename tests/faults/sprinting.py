"""An episode of many quick steps, so that workers run tasks early."""

import secrets
from functools import partial
from itertools import pairwise

from tailrace import activity, workflow
from tests.faults import checker, programs
from tests.faults.episodes import START, history_of, together

STEPS = 30
STEPS_PER_RECORD = 4


@activity.defn
async def draw(previous: str) -> str:
    """No two attempts give the same, so a task that acted on a lost result would show."""
    return secrets.token_hex(4)


@workflow.defn
class Sprinter:
    @workflow.run
    async def run(self, drawn: str) -> None:
        for step in range(STEPS):
            drawn = await workflow.execute_activity(draw, drawn, **programs.ATTEMPTS)
            # The task after one that publishes is never early.
            if step % STEPS_PER_RECORD == 0:
                workflow.stream("output").publish(drawn)


async def sprint(episode):
    def fields(kind, name):
        return [it[name] for it in events if it["type"] == kind]

    handle = await episode.client.start_workflow(Sprinter.run, "start", id=episode.name, **START)
    log, events = await together(episode.watch(handle.stream(), "completed"), history_of(handle))
    results = fields("ActivityTaskCompleted", "result")
    episode.report(checker.check_history(events))
    episode.report(checker.check_output(log, results[::STEPS_PER_RECORD]))
    inputs = fields("ActivityTaskScheduled", "input")
    episode.report(checker.check_result(inputs, ["start", *results[:-1]]))
    episode.remember(partial(history_of, handle), events)
    episode.ledger.counts["early tasks"] += sum(
        second["type"] == "WorkflowTaskCompleted" and first["event_time"] == second["event_time"]
        for first, second in pairwise(events)
    )
