"""Leasing jobs, each step in a short transaction of its own."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import asyncpg

from .database import Database
from .parameters import arrays
from .schema import SCHEMA_VERSION, require_known
from .statements import statement


class Lease(NamedTuple):
    namespace: str
    key: str
    generation: int
    failures: int
    job: bytes


class Claim(NamedTuple):
    leases: list[Lease]
    now: datetime
    next_run_time: datetime | None
    """Of the first job that is left, which may be due already."""


class Ending(NamedTuple):
    namespace: str
    key: str
    generation: int
    delay: timedelta | None
    """When to run again. None is never, unless it was enqueued again meanwhile."""
    failed: bool


async def claim(
    database: Database, limit: int, lease: timedelta, evenly_but_for: Sequence[str] | None = None
) -> Claim:
    """The oldest due jobs, or evenly from all namespaces but the given ones, which costs more."""
    arguments = limit, lease, SCHEMA_VERSION
    async with database.connection() as connection:
        if evenly_but_for is None:
            rows = await connection.fetch(statement("claim_jobs"), *arguments)
        else:
            rows = await connection.fetch(
                statement("claim_jobs_evenly"), *arguments, evenly_but_for
            )
        ((now, next_run_time, version),) = await connection.fetch(statement("next_job_time"))
        require_known(version)
    return Claim([Lease(*row) for row in rows], now, next_run_time)


async def renew(database: Database, keys: Sequence[tuple[str, str]], lease: timedelta) -> None:
    async with database.connection() as connection:
        await connection.execute(statement("renew_jobs"), *arrays(keys), lease)


async def finish(database: Database, endings: Sequence[Ending]) -> None:
    """A job whose row stays locked, as by a frozen node, is left to run again after its lease."""
    async with database.connection() as connection:
        try:
            await connection.execute(statement("finish_jobs"), *arrays(endings))
        except asyncpg.LockNotAvailableError:
            rows = await connection.fetch(statement("unlocked_jobs"), *arrays(endings)[:2])
            if free := [endings[row[0] - 1] for row in rows]:
                await connection.execute(statement("finish_jobs"), *arrays(free))


async def follow_clock_back(database: Database) -> int:
    """Brings forward what was put off by a clock that ran ahead. Returns how many jobs that was."""
    async with database.connection() as connection:
        count: int = await connection.fetchval(statement("follow_clock_back"), SCHEMA_VERSION)
    return count


async def consumers_to_wake(
    database: Database, namespace: str, incarnation: str
) -> list[tuple[str, str]]:
    """Each one's run id and workflow id."""
    async with database.connection() as connection:
        rows = await connection.fetch(statement("consumers_to_wake"), namespace, incarnation)
    return [(run_id, workflow_id) for run_id, workflow_id in rows]
