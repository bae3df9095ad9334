"""Answers to the lookups of pending rows, limits and builds."""

from datetime import datetime

from ..engine.stored import decode_state
from ..engine.workflow.builds import ActiveBuilds
from ..engine.workflow.limit_calls import LimitsAfter
from ..engine.workflow.limits import LimitState, NextBlocked
from ..engine.workflow.pending import (
    ActivitiesOf,
    EarliestDue,
    Listed,
    MatteringAtClose,
    PendingKey,
    RunSearch,
)
from ..engine.workflow.queue import RAMP_BUCKETS, Queue, QueueKind, Ticket
from .database import Connection
from .lookups import answers
from .pollers import ACTIVE
from .statements import statement
from .task_queues import next_tickets


async def _keys(
    connection: Connection, name: str, search: RunSearch, *more: object
) -> list[PendingKey]:
    rows = await connection.fetch(statement(name), search.namespace, search.run_id, *more)
    return [PendingKey(search.namespace, search.run_id, *row) for row in rows]


@answers(MatteringAtClose)
async def _mattering_at_close(connection: Connection, search: MatteringAtClose) -> list[PendingKey]:
    return await _keys(connection, "pending_that_matters_at_close", search)


@answers(ActivitiesOf)
async def _activities_of(connection: Connection, search: ActivitiesOf) -> list[PendingKey]:
    if search.activity_ids is None:
        return await _keys(connection, "pending_activities", search)
    return await _keys(connection, "pending_activities_by_id", search, list(search.activity_ids))


@answers(EarliestDue)
async def _earliest_due(
    connection: Connection, lookup: EarliestDue
) -> list[tuple[PendingKey, datetime]]:
    run = lookup.namespace, lookup.run_id
    rows = await connection.fetch(statement("pending_by_due_time"), *run, lookup.limit)
    return [(PendingKey(*run, kind, name), time) for kind, name, time in rows]


@answers(Listed)
async def _listed(connection: Connection, lookup: Listed) -> list[bytes]:
    arguments = lookup.namespace, lookup.run_id, lookup.limit
    rows = await connection.fetch(statement("pending_to_describe"), *arguments)
    return [row[0] for row in rows]


@answers(NextBlocked)
async def _next_blocked(
    connection: Connection, lookup: NextBlocked
) -> list[tuple[PendingKey, Ticket]]:
    return await next_tickets(
        connection,
        Queue(lookup.namespace, lookup.queue_kind, lookup.task_queue),
        build_ids=[lookup.build_id],
        blocked_by=lookup.key,
        turns={lookup.priority: lookup.after_fairness},
        limit=lookup.limit,
        buckets=range(RAMP_BUCKETS),
    )


@answers(LimitsAfter)
async def _limits_after(
    connection: Connection, lookup: LimitsAfter
) -> list[tuple[str, LimitState]]:
    arguments = lookup.namespace, lookup.after, lookup.limit
    rows = await connection.fetch(statement("limits_after"), *arguments)
    return [(key, decode_state(LimitState, state)) for key, state in rows]


@answers(ActiveBuilds)
async def _active_builds(
    connection: Connection, lookup: ActiveBuilds
) -> set[tuple[QueueKind, str, str]]:
    arguments = lookup.namespace, list(lookup.task_queues), ACTIVE
    rows = await connection.fetch(statement("active_builds"), *arguments)
    return {(kind, task_queue, build_id) for kind, task_queue, build_id in rows}
