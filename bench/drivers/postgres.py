"""PostgreSQL alone, inserting the rows that Tailrace stores: the ceiling for batches."""

from uuid import uuid4

import asyncpg

from app.store.database import Database
from app.store.migrations import migrate
from app.store.spans import MAX_SPAN_BYTES, RECORD_OVERHEAD_BYTES
from bench.drivers import StreamDriver

CONNECTIONS = 8
# What the records of a row share.
ENVELOPE = [
    b'"2026-01-01T00:00:00.000000Z"',
    b',"topic":null,"metadata":null,"producer_id":"client-0123456789abcdef-1","attempt":0,"writer":1',
]
INSERT = """
INSERT INTO tailrace.records (
    namespace, incarnation, last_offset, record_count, items_before, bytes_before, time, writer,
    kind, sizes, data
)
SELECT 'bench', $1, place + count - 1, count, place, place * 100, now(), 1, 'data',
    array_fill(100, ARRAY[count]), data
FROM unnest($2::bigint[], $3::integer[], $4::bytea[]) AS given (place, count, data)
"""
COUNT = """
SELECT sum(record_count) FROM tailrace.records WHERE namespace = 'bench' AND incarnation = $1
"""


class _Stream:
    def __init__(self, pool: asyncpg.Pool) -> None:
        self._pool = pool
        self._id = uuid4()
        self._head = 0

    async def append(self, bodies: list[str]) -> None:
        lines = [b'"%b"' % body.encode() for body in bodies]
        length = MAX_SPAN_BYTES // (len(lines[0]) + RECORD_OVERHEAD_BYTES)
        spans = [lines[start : start + length] for start in range(0, len(lines), length)]
        offsets = range(self._head, self._head + len(bodies), length)
        self._head = offsets.stop
        rows = [b"\n".join(ENVELOPE + span) for span in spans]
        await self._pool.execute(INSERT, self._id, list(offsets), list(map(len, spans)), rows)

    async def finish(self) -> int:
        return int(await self._pool.fetchval(COUNT, self._id))


class _Postgres:
    def __init__(self, pool: asyncpg.Pool) -> None:
        self._pool = pool

    async def open_stream(self) -> _Stream:
        return _Stream(self._pool)


async def _skip_reset(connection: object) -> None:
    """The pool's own reset costs a round trip for each use."""


async def connect(url: str) -> StreamDriver:
    database = Database(url)
    await migrate(database)
    database.close()
    pool = await asyncpg.create_pool(
        url, min_size=CONNECTIONS, max_size=CONNECTIONS, reset=_skip_reset
    )
    return _Postgres(pool)
