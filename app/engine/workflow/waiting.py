"""For describe: what a task, or a whole run, is waiting for."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ..transaction import Transaction
from . import builds, limits
from .builds import ActiveBuilds, BuildsKey
from .pending import Phase
from .queue import Ticket
from .state import Execution, Run

TaskWait = Literal["resume", "limit", "build", "backoff", "worker"]
RunWait = Literal[
    TaskWait, "start_delay", "retry", "cron", "workflow_task", "activity", "child", "timer",
    "stream", "signal",
]  # fmt: skip
# Those that most need a person come first.
_TASK_WAITS: tuple[TaskWait, ...] = ("resume", "build", "limit", "backoff", "worker")


class Wait(NamedTuple):
    waiting_for: TaskWait | None = None
    blocked_by: str | None = None
    build_id: str | None = None


def of_tasks(
    tx: Transaction, execution: Execution, tasks: Sequence[tuple[Phase, Ticket | None]]
) -> list[Wait]:
    queued = [ticket for phase, ticket in tasks if ticket and phase == "scheduled"]
    task_queues = frozenset(ticket.task_queue for ticket in queued)
    tx.require_peeks(
        *(BuildsKey(tx.space, name) for name in task_queues),
        *{key for ticket in queued for key in limits.keys_of(tx.space, ticket.limits)},
    )
    workers = ActiveBuilds(tx.space, task_queues)
    return [_of_task(tx, execution, phase, ticket, workers) for phase, ticket in tasks]


def _of_task(
    tx: Transaction,
    execution: Execution,
    phase: Phase,
    ticket: Ticket | None,
    workers: ActiveBuilds,
) -> Wait:
    if phase == "started" or not execution.is_open:
        return Wait()
    if ticket is None:
        return Wait("resume" if execution.chain.paused else "backoff")
    build_id = ticket.build_id or None
    if ticket.ramp_bucket is not None:
        routing = builds.routing_of(tx, BuildsKey(tx.space, ticket.task_queue))
        build_id = routing.build_for(ticket.ramp_bucket)
    if key := limits.blocker(tx, ticket):
        return Wait("limit", key, build_id)
    if build_id and (ticket.queue_kind, ticket.task_queue, build_id) not in tx.ask(workers):
        return Wait("build", None, build_id)
    return Wait("worker", None, build_id)


def of_run(run: Run, task_waits: Sequence[TaskWait | None]) -> RunWait | None:
    """`task_waits` are those of its workflow task, if it has one, and then of its activities."""
    if not run.is_open:
        return None
    if run.chain.paused:
        return "resume"
    if run.first_task_time:
        return (
            "retry" if run.attempt > 1 else "cron" if run.options.cron_schedule else "start_delay"
        )
    if run.task:
        return task_waits[0] or "workflow_task"
    reasons: list[tuple[RunWait, object]] = [
        *((wait, wait in task_waits) for wait in _TASK_WAITS),
        ("activity", run.counts.activities),
        ("child", run.counts.children),
        ("timer", run.counts.timers),
        (
            "stream",
            run.wakes or any(it.cursor and not it.cursor.ended for it in run.readings.values()),
        ),
    ]
    return next((reason for reason, applies in reasons if applies), "signal")
