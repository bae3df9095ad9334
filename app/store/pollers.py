"""Who polls each task queue, and what waits in it."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from ..engine.listing import Backlog, BuildDescription, RecentPoller, TaskQueueDescription
from ..engine.stored import decode_state
from ..engine.workflow.builds import QueueBuilds
from ..engine.workflow.queue import Queue
from .database import Database
from .parameters import arrays
from .statements import statement

RECENT = timedelta(minutes=5)
ACTIVE = timedelta(seconds=15)
MAX_COUNTED_TASKS = 100_000
MAX_COUNTED_RUNS = 100_000
MAX_BUILDS_PER_QUEUE = 100

# With an identity and a build id, each "" if none was given.
Sighting = tuple[Queue, str, str]


async def record(database: Database, sightings: Collection[Sighting]) -> None:
    """Each write may delete more than it adds, so the table cannot outgrow what is recent."""
    columns = arrays([(*queue, *worker) for queue, *worker in sightings])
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
        pinned = await connection.fetch(
            statement("open_runs_by_build"),
            namespace,
            names,
            MAX_BUILDS_PER_QUEUE,
            MAX_COUNTED_RUNS,
        )
        routings = await connection.fetch(statement("builds_of_queues"), namespace, names)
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
    for name, kind, identity, time, active, build_id in pollers:
        queues[name].pollers.append(
            RecentPoller(
                kind=kind, identity=identity, last_poll_time=time, active=active, build_id=build_id
            )
        )
    open_runs: dict[str, dict[str, int]] = {name: {} for name in names}
    for name, build_id, count in pinned:
        open_runs[name][build_id] = count
    for name, state in routings:
        routing = decode_state(QueueBuilds, state).routing
        queues[name].current, queues[name].ramp = routing.current, routing.ramp
    for name, queue in queues.items():
        queue.builds = _builds(queue, open_runs[name])
    return list(queues.values())


def _builds(queue: TaskQueueDescription, open_runs: dict[str, int]) -> list[BuildDescription]:
    ramp = queue.ramp
    in_use = {queue.current, ramp.build_id if ramp and ramp.percent else None}
    named = [it.build_id for it in queue.pollers] + [ramp.build_id if ramp else None]
    return [
        BuildDescription(
            build_id=build_id,
            workers=len(
                {it.identity for it in queue.pollers if it.active and it.build_id == build_id}
            ),
            open_runs=open_runs.get(build_id, 0),
            drained=build_id not in open_runs and build_id not in in_use,
        )
        for build_id in sorted(filter(None, {*in_use, *named, *open_runs}))
    ]
