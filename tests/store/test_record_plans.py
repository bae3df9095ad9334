"""A read of a rare topic does not walk the records between its matches."""

import pytest

from app.engine.stream.log import Topics
from app.engine.stream.marks import Goal, MarksAround
from app.engine.stream.searching import Matches, NewestStart
from app.store import stream_lookups  # noqa: F401
from app.store.database import Database
from app.store.lookups import JOINT_ANSWERS

INCARNATION = "0" * 32
COUNT = 200_000
STREAM = ("default", INCARNATION, 0, COUNT)
RARE = [3, COUNT // 2]
ADD_RECORDS = f"""
INSERT INTO tailrace.records (
    namespace, incarnation, last_offset, items_before, bytes_before, time, writer, kind, topic,
    data
)
SELECT 'default', '{INCARNATION}', n, n, n, now(), 0, 'data',
    CASE WHEN n IN ({RARE[0]}, {RARE[1]}) THEN 'rare' ELSE 'common' END, '{{}}'
FROM generate_series(0, {COUNT - 1}) n;
ANALYZE tailrace.records
"""
# As many records, in spans of 50.
ADD_SPANS = f"""
INSERT INTO tailrace.records (
    namespace, incarnation, last_offset, record_count, items_before, bytes_before, time, writer,
    kind, topic, sizes, data
)
SELECT 'spans', '{INCARNATION}', n + 49, 50, n, n, now(), 0, 'data', 'common',
    array_fill(1, ARRAY[50]), ''
FROM generate_series(0, {COUNT - 1}, 50) n;
"""
ENTRIES_READ = """
SELECT sum(pg_stat_get_xact_tuples_returned(indexrelid))
FROM pg_index WHERE indrelid = 'tailrace.records'::regclass
"""


@pytest.fixture(scope="module")
def long_stream(postgres):
    with postgres.create_database() as database:
        database.execute(ADD_SPANS + ADD_RECORDS)
        yield database


async def answers(database, lookup, count):
    """Asks `count` times at once. Gives the answers, and the index entries read for each."""
    pool = Database(database.url)
    async with pool.connection() as connection, connection.transaction():
        found = await JOINT_ANSWERS[type(lookup)](connection, [lookup] * count)
        entries = await connection.fetchval(ENTRIES_READ)
    pool.close()
    return found, entries / count


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("topics", [Topics(exact=("rare", '"\\')), Topics(prefixes=("ra",))])
async def test_it_reads_few_index_entries_in_either_direction(long_stream, topics, count):
    forwards, backwards = Matches(*STREAM, topics, 10, True), NewestStart(*STREAM, topics, 10)
    for lookup, expected in ((forwards, RARE), (backwards, RARE[0])):
        found, entries = await answers(long_stream, lookup, count)
        assert found == [expected] * count
        assert entries < COUNT // 40


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize(
    ("size", "offsets"),
    [(0, [0]), (1, [0, 1]), (123_456, [123_455, 123_456]), (COUNT, [COUNT - 1])],
)
@pytest.mark.parametrize("namespace", ["default", "spans"])
async def test_a_size_is_found_by_binary_search(long_stream, namespace, size, offsets, count):
    lookup = MarksAround(namespace, *STREAM[1:], Goal(bytes=size))
    found, entries = await answers(long_stream, lookup, count)
    assert [[mark.offset for mark in marks] for marks in found] == [offsets] * count
    assert entries < 30


@pytest.mark.parametrize("topics", [Topics(), Topics(exact=("common",)), Topics(prefixes=("c",))])
async def test_a_search_reads_only_the_spans_that_it_gives(long_stream, topics):
    stream = "spans", INCARNATION, 7, COUNT - 7
    forwards, backwards = Matches(*stream, topics, 500, True), NewestStart(*stream, topics, 500)
    for lookup, expected in ((forwards, list(range(7, 507))), (backwards, COUNT - 507)):
        found, entries = await answers(long_stream, lookup, 1)
        assert found == [expected]
        assert entries < 20


async def test_the_start_of_more_records_than_one_search_gives_is_found(long_stream):
    for topics in (Topics(), Topics(exact=("common",)), Topics(prefixes=("c",))):
        found, _ = await answers(long_stream, NewestStart(*STREAM, topics, 25_000), 2)
        assert found == [COUNT - 25_000] * 2
