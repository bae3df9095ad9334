"""A read of a rare topic does not walk the records between its matches."""

import pytest

from app.engine.stream.log import Matches, NewestStart, Topics
from app.store.database import Database
from app.store.lookups import ANSWERS

INCARNATION = "0" * 32
COUNT = 200_000
RARE = [3, COUNT // 2]
ADD_RECORDS = f"""
INSERT INTO tailrace.records (
    namespace, incarnation, record_offset, items_before, bytes_before, time, writer, kind, topic,
    data
)
SELECT 'default', '{INCARNATION}', n, n, n, now(), 0, 'data',
    CASE WHEN n IN ({RARE[0]}, {RARE[1]}) THEN 'rare' ELSE 'common' END, '{{}}'
FROM generate_series(0, {COUNT - 1}) n;
ANALYZE tailrace.records
"""
ENTRIES_READ = """
SELECT sum(pg_stat_get_xact_tuples_returned(indexrelid))
FROM pg_index WHERE indrelid = 'tailrace.records'::regclass
"""


@pytest.fixture(scope="module")
def long_stream(postgres):
    with postgres.create_database() as database:
        database.execute(ADD_RECORDS)
        yield database


@pytest.mark.parametrize("topics", [Topics(exact=("rare",)), Topics(prefixes=("ra",))])
async def test_it_reads_few_index_entries_in_either_direction(long_stream, topics):
    stream, pool = ("default", INCARNATION, 0, COUNT), Database(long_stream.url)
    forwards, backwards = Matches(*stream, topics, 10, True), NewestStart(*stream, topics, 10)
    async with pool.connection() as connection, connection.transaction():
        assert await ANSWERS[Matches](connection, forwards) == RARE
        assert await ANSWERS[NewestStart](connection, backwards) == RARE[0]
        assert await connection.fetchval(ENTRIES_READ) < COUNT // 20
    pool.close()
