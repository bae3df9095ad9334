"""Finding what has fallen due, and deleting what is left of it in bounded batches."""

from collections.abc import Sequence
from typing import NamedTuple

from ..engine.channel.state import ChannelKey
from ..engine.namespace import Namespace
from ..engine.shapes import MAX_COUNT
from ..engine.stream.state import ConsumerKey, StreamKey
from ..engine.workflow.queries import QueryKey
from ..engine.workflow.state import ExecutionKey
from .database import Database
from .statements import statement

PURGE_BATCH_ROWS = 2000


class Due(NamedTuple):
    streams: list[StreamKey]
    runs: list[tuple[ExecutionKey, str]]
    queries: list[QueryKey]
    channels: list[ChannelKey]


async def find_due(database: Database, namespaces: Sequence[Namespace], limit: int) -> Due:
    names, retentions = [it.name for it in namespaces], [it.retention for it in namespaces]
    async with database.connection() as connection:
        streams = await connection.fetch(statement("due_streams"), limit)
        runs = await connection.fetch(statement("expired_runs"), names, retentions, limit)
        queries = await connection.fetch(statement("abandoned_queries"), limit)
        idle_times = [it.channel.retention for it in namespaces]
        channels = await connection.fetch(statement("due_channels"), names, idle_times, limit)
    return Due(
        [StreamKey(*row) for row in streams],
        [(ExecutionKey(namespace, kind, name), run_id) for namespace, kind, name, run_id in runs],
        [QueryKey(*row) for row in queries],
        [ChannelKey(*row) for row in channels],
    )


async def floors_of_closed_runs(database: Database, limit: int) -> list[tuple[ConsumerKey, str]]:
    """Each with its workflow id."""
    async with database.connection() as connection:
        rows = await connection.fetch(statement("floors_of_closed_runs"), limit)
    return [(ConsumerKey(row[0], row[1].hex, row[2]), row[3]) for row in rows]


async def _purge(database: Database, name: str, *arguments: object) -> bool:
    async with database.connection() as connection:
        deleted: int = await connection.fetchval(statement(name), *arguments, PURGE_BATCH_ROWS)
    return deleted < PURGE_BATCH_ROWS


async def purge_records(
    database: Database, namespace: str, incarnation: str, below_offset: int | None
) -> bool:
    """Deletes one batch, and returns whether that was all. With no offset, the stream is gone."""
    end = MAX_COUNT if below_offset is None else below_offset
    if not await _purge(database, "purge_records", namespace, incarnation, end):
        return False
    return below_offset is not None or await _purge(
        database, "purge_writers", namespace, incarnation
    )


async def purge_run(database: Database, namespace: str, run_id: str) -> bool:
    if not await _purge(database, "purge_run", namespace, run_id):
        return False
    return await _purge(database, "purge_writers_of_run", namespace, run_id)


async def purge_ring(database: Database, namespace: str, incarnation: str) -> bool:
    return await _purge(database, "purge_ring", namespace, incarnation)


async def purge_schedule(database: Database, namespace: str, incarnation: str) -> bool:
    return await _purge(database, "purge_schedule", namespace, incarnation)
