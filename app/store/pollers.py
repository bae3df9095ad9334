"""Who polls each task queue, and what waits in it."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from ..engine.listing import Backlog, RecentPoller, TaskQueueDescription
from ..engine.workflow.queue import Queue
from .database import Database
from .statements import statement
from .tables import arrays

RECENT = timedelta(minutes=5)
ACTIVE = timedelta(seconds=15)
MAX_COUNTED_TASKS = 100_000

Sighting = tuple[Queue, str]


async def record(database: Database, sightings: Collection[Sighting]) -> None:
    """Each write may delete more than it adds, so the table cannot outgrow what is recent."""
    columns = arrays([(*queue, identity) for queue, identity in sightings])
    async with database.connection() as connection:
        await connection.execute(statement("record_pollers"), *columns)
        await connection.execute(statement("forget_pollers"), RECENT, 100 + len(sightings))


async def names_in_use(database: Database, namespace: str, after: str, count: int) -> list[str]:
    async with database.connection() as connection:
        rows = await connection.fetch(
            statement("task_queues_in_use"), namespace, after, count, RECENT
        )
    return [row[0] for row in rows]


async def describe(
    database: Database, namespace: str, names: Sequence[str], max_pollers: int
) -> list[TaskQueueDescription]:
    async with database.connection() as connection:
        backlogs = await connection.fetch(
            statement("backlogs_of"), namespace, names, MAX_COUNTED_TASKS
        )
        pollers = await connection.fetch(
            statement("pollers_of"), namespace, names, max_pollers, RECENT, ACTIVE
        )
    queues = {
        name: TaskQueueDescription(
            task_queue=name, backlog_count=0, backlog_age=None, backlogs=[], pollers=[]
        )
        for name in names
    }
    for name, kind, count, age in backlogs:
        queue = queues[name]
        queue.backlogs.append(Backlog(kind=kind, count=count, age=age))
        queue.backlog_count += count
        queue.backlog_age = max(age, queue.backlog_age or age)
    for name, kind, identity, time, active in pollers:
        queues[name].pollers.append(
            RecentPoller(kind=kind, identity=identity, last_poll_time=time, active=active)
        )
    return list(queues.values())
