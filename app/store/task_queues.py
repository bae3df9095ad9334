"""Looking at task queues. Tasks are put there and taken by operations."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..engine.stored import decode_state
from ..engine.workflow.builds import BuildRouting, QueueBuilds
from ..engine.workflow.options import LAST_PRIORITY
from ..engine.workflow.pending import PendingKey
from ..engine.workflow.queue import Queue, Ticket
from .database import Connection, Database
from .parameters import arrays
from .statements import statement

_PRIORITIES = range(1, LAST_PRIORITY + 1)
_BEFORE_ALL_TURNS = -1


async def next_tickets(
    connection: Connection,
    queue: Queue,
    *,
    build_ids: Sequence[str],
    blocked_by: str,
    turns: Mapping[int, int],
    limit: int,
    buckets: range,
    skipped_run_ids: Sequence[str] = (),
) -> list[tuple[PendingKey, Ticket]]:
    """`turns` has the priorities to look at, each with the fairness hash that was served last."""
    rows = await connection.fetch(
        statement("next_tickets"),
        *queue,
        build_ids,
        blocked_by,
        list(turns),
        list(turns.values()),
        buckets.start,
        buckets.stop,
        skipped_run_ids,
        limit,
    )
    return [_with_ticket(PendingKey(queue.namespace, *row[:3]), row[3]) for row in rows]


def _with_ticket(key: PendingKey, state: Any) -> tuple[PendingKey, Ticket]:
    ticket = key.decode(state).ticket
    assert ticket is not None
    return key, ticket


async def ready_tasks(
    database: Database,
    queue: Queue,
    build_id: str | None,
    buckets: range,
    turns: Mapping[int, int],
    skipped_run_ids: Sequence[str],
    limit: int,
) -> list[tuple[PendingKey, Ticket]]:
    async with database.connection() as connection:
        return await next_tickets(
            connection,
            queue,
            build_ids=["", build_id] if build_id else [""],
            blocked_by="",
            turns={priority: turns.get(priority, _BEFORE_ALL_TURNS) for priority in _PRIORITIES},
            limit=limit,
            buckets=buckets,
            skipped_run_ids=skipped_run_ids,
        )


async def routing_of(database: Database, queue: Queue) -> BuildRouting:
    async with database.connection() as connection:
        state = await connection.fetchval(statement("builds_of_queue"), queue.namespace, queue.name)
    return decode_state(QueueBuilds, state).routing if state else BuildRouting()


async def lines_with_backlog(
    database: Database, lines: Sequence[tuple[Queue, str | None, range]]
) -> list[int]:
    """The indexes of those that have a ready task for their build."""
    columns = arrays([(*queue, build or "", it.start, it.stop) for queue, build, it in lines])
    async with database.connection() as connection:
        rows = await connection.fetch(statement("lines_with_backlog"), *columns)
    return [row[0] - 1 for row in rows]


async def tasks_of_poll(
    database: Database, queue: Queue, poll_id: str, limit: int
) -> list[PendingKey]:
    async with database.connection() as connection:
        rows = await connection.fetch(statement("tasks_of_poll"), *queue, poll_id, limit)
    return [PendingKey(queue.namespace, *row) for row in rows]
