"""Leasing jobs, each step in a short transaction of its own."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from .database import Database
from .statements import statement
from .tables import arrays


class Lease(NamedTuple):
    namespace: str
    key: str
    generation: int
    failures: int
    job: bytes
    lag: timedelta


class Ending(NamedTuple):
    namespace: str
    key: str
    generation: int
    delay: timedelta | None
    """When to run again. None is never, unless it was enqueued again meanwhile."""
    failed: bool


async def claim(
    database: Database, limit: int, lease: timedelta
) -> tuple[list[Lease], timedelta | None]:
    """Also returns how long it is until the next job is due."""
    async with database.connection() as connection:
        rows = await connection.fetch(statement("claim_jobs"), limit, lease)
        return [Lease(*row) for row in rows], await connection.fetchval(
            statement("time_to_next_job")
        )


async def renew(database: Database, keys: Sequence[tuple[str, str]], lease: timedelta) -> None:
    async with database.connection() as connection:
        await connection.execute(statement("renew_jobs"), *arrays(keys), lease)


async def finish(database: Database, endings: Sequence[Ending]) -> None:
    async with database.connection() as connection:
        await connection.execute(statement("finish_jobs"), *arrays(endings))


async def consumers_to_wake(
    database: Database, namespace: str, incarnation: str
) -> list[tuple[str, str]]:
    """Each one's run id and workflow id."""
    async with database.connection() as connection:
        rows = await connection.fetch(statement("consumers_to_wake"), namespace, incarnation)
    return [(run_id, workflow_id) for run_id, workflow_id in rows]
