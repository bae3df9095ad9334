"""Looking at task queues. Tasks are put there and taken by operations."""

from collections.abc import Sequence

from ..engine.stored import decode_state
from ..engine.workflow.queue import Queue, QueuedTask, TaskKey
from .database import Database
from .statements import statement
from .tables import arrays


async def waiting_tasks(database: Database, queue: Queue, limit: int) -> dict[TaskKey, QueuedTask]:
    async with database.connection() as connection:
        rows = await connection.fetch(statement("waiting_tasks"), *queue, limit)
    return {
        TaskKey(queue.namespace, run_id, slot): decode_state(QueuedTask, state)
        for run_id, slot, state in rows
    }


async def queues_with_backlog(database: Database, queues: Sequence[Queue]) -> list[Queue]:
    async with database.connection() as connection:
        rows = await connection.fetch(statement("queues_with_backlog"), *arrays(queues))
    return [queues[row[0] - 1] for row in rows]


async def tasks_of_poll(
    database: Database, queue: Queue, poll_id: str, limit: int
) -> list[TaskKey]:
    async with database.connection() as connection:
        rows = await connection.fetch(statement("tasks_of_poll"), *queue, poll_id, limit)
    return [TaskKey(queue.namespace, *row) for row in rows]
