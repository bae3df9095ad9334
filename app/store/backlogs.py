"""How much work is waiting or stuck in the whole database."""

from typing import NamedTuple, get_args

from ..engine.workflow.state import Problem
from .database import Database
from .statements import statement

MAX_COUNTED_ROWS = 100_000


class Waiting(NamedTuple):
    items: int = 0
    oldest_age_seconds: float = 0.0


async def measure(database: Database) -> dict[str, Waiting]:
    async with database.connection() as connection:
        rows = await connection.fetch(statement("measure_backlogs"), MAX_COUNTED_ROWS)
    nothing = dict.fromkeys(("job", "workflow_task", "activity_task"), Waiting())
    return nothing | {kind: Waiting(count, age_seconds) for kind, count, age_seconds in rows}


class Group(NamedTuple):
    names: list[str] | None
    size: int


async def problem_runs(database: Database, *, by_name: bool) -> dict[str, list[Group]]:
    """By problem, the largest groups first. Their names are a namespace, a type and a queue."""
    async with database.connection() as connection:
        rows = await connection.fetch(statement("count_problem_runs"), MAX_COUNTED_ROWS, by_name)
    return {it: [Group(*row[1:]) for row in rows if row[0] == it] for it in get_args(Problem)}


async def blocked_tasks(database: Database, *, by_name: bool) -> list[Group]:
    """The largest groups first. A group's name is its namespace."""
    async with database.connection() as connection:
        rows = await connection.fetch(statement("count_blocked_tasks"), by_name)
    return [Group(*row) for row in rows]
