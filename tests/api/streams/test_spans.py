"""An append is stored in a few rows, and whatever cuts one of them in the middle is exact."""

import pytest

from tests.support import eventually, refused
from tests.support.streams import (
    OUTPUT,
    append,
    delivered,
    log,
    outline,
    read,
    sized,
    standing,
    subscribe,
)
from tests.support.worker import AT_ONCE, schedule_activity

ROWS = """
SELECT last_offset - record_count + 1 AS first, last_offset, data FROM tailrace.records
WHERE namespace = $1 ORDER BY last_offset
"""
# Each counts as 100 bytes, and they take several rows.
BODIES = [f"{number:03}".ljust(98, "x") for number in range(200)]


@pytest.fixture
def rows(api, server):
    return lambda: server.database.sql(ROWS, api.namespace)


def extents(rows):
    return [(row["first"], row["last_offset"]) for row in rows()]


def test_a_row_ends_with_its_append_its_topic_or_its_page(api, stream, rows):
    topics = [None, None, "a", "a", "a", "b", "a"]
    api.post(f"{stream}/records", records=[{"body": 0, "topic": it} for it in topics])
    append(api, stream, 1, sized(20_000), 2, 3, topic="a")
    assert extents(rows) == [(0, 1), (2, 4), (5, 5), (6, 6), (7, 7), (8, 8), (9, 10)]

    append(api, stream, *BODIES)
    assert 2 < len(rows()[7:]) < 10
    assert max(len(row["data"]) for row in rows()[7:]) < 8000


@pytest.mark.parametrize("has_metadata", [False, True])
def test_a_record_reads_the_same_alone_and_among_others(api, stream, has_metadata):
    odd = ["a\nb", "\0", "\\n\\012", "%b %d", "é\u2028😀", {"a": [1.5, None]}, None]
    records = [
        {
            "body": it,
            "topic": 'é"\\',
        }
        for it in odd
    ]
    for record in records[1:] if has_metadata else ():
        record["metadata"] = {"m": record["body"]}
    for record in records:
        api.post(f"{stream}/records", records=[record], producer_id='%s"\\é')
    api.post(f"{stream}/records", records=records, producer_id='%s"\\é')

    found = read(api, stream)
    assert [it.pop("offset") for it in found] == list(range(2 * len(odd)))
    assert len({it.pop("time") for it in found[len(odd) :]}) == 1
    alone = [[pair for pair in it.items() if pair[0] != "time"] for it in found[: len(odd)]]
    assert [list(it.items()) for it in found[len(odd) :]] == alone
    assert [it["body"] for it in found] == odd * 2


@pytest.mark.parametrize("query", [{}, {"topic": "a"}, {"topic_prefix": "a"}], ids=str)
def test_a_read_starts_and_ends_anywhere(api, stream, query):
    append(api, stream, *BODIES, topic="a")
    for low, high in [(0, 1), (3, 7), (7, 7), (10, 190), (199, 200)]:
        assert log(api, stream, from_offset=low, to_offset=high, **query) == BODIES[low:high]
        assert log(api, stream, from_offset=low, max_records=9, **query) == BODIES[low : low + 9]
        assert log(api, stream, last_n=high, **query) == BODIES[-high:]


@pytest.mark.parametrize("query", [{}, {"topic": "a"}], ids=str)
@pytest.mark.parametrize("count", [1, 5, 120])
def test_a_page_holds_exactly_what_fits(api, stream, query, count):
    for start in range(0, 200, 40):
        append(api, stream, *BODIES[start : start + 40], topic="a")
        append(api, stream, "other", "other", topic="b")
    whole = api.http.get(f"{stream}/records", params={"from_offset": 37, **query}).content
    lines = whole.split(b'{"offset":')[1:]
    size = sum(len(b'{"offset":' + line) - len(",") for line in lines[:count])

    assert len(read(api, stream, from_offset=37, max_bytes=size, **query)) == count
    assert len(read(api, stream, from_offset=37, max_bytes=size - 1, **query)) == max(count - 1, 1)


@pytest.mark.parametrize("lifecycle", [{"max_items": 130}, {"max_bytes": 13_050}], ids=str)
def test_trimming_drops_only_what_it_must(api, rows, lifecycle):
    api.post("streams/s", lifecycle=lifecycle)
    append(api, "streams/s", *BODIES[:120])
    for start, stop in [(120, 137), (137, 138), (138, 200)]:
        append(api, "streams/s", *BODIES[start:stop])
        assert log(api, "streams/s") == BODIES[stop - 130 : stop]
        assert api.get("streams/s")["stored_bytes"] == 13_000
    eventually(lambda: extents(rows)[0][0] == 70)
    assert log(api, "streams/s") == BODIES[70:]


def test_truncated_records_leave_the_database(api, stream, rows):
    bodies = [f"secret {number} é\\\n\0" for number in range(10)]
    append(api, stream, *bodies, topic="a")
    before = read(api, stream)
    for base in (3, 4, 9):
        api.post(f"{stream}/truncate", new_base_offset=base)
        with refused(410, "stream_expired"):
            read(api, stream, from_offset=base - 1)
        eventually(lambda base=base: extents(rows) == [(base, 9)])
        assert rows()[0]["data"].count(b"secret") == 10 - base
        assert read(api, stream) == read(api, stream, topic="a", last_n=10) == before[base:]
    api.post(f"{stream}/truncate", new_base_offset=10)
    eventually(lambda: not rows())


def test_a_floor_holds_its_part_of_a_row(api, worker, rows):
    api.post("streams/s", lifecycle={"max_items": 10})
    append(api, "streams/s", *range(10))
    worker.start()
    worker.run(subscribe(stream_id="s", from_offset=4))
    append(api, "streams/s", *range(10, 14))
    with refused(429, "stream_too_large"):
        append(api, "streams/s", 14)
    eventually(lambda: extents(rows) == [(4, 9), (10, 13)])
    assert delivered(worker.task()) == [list(range(4, 14))]


@pytest.mark.parametrize("query", [{}, {"topic": "a"}, {"topic_prefix": "a"}], ids=str)
def test_a_retry_withdraws_from_the_middle_of_a_row(api, worker, query):
    worker.start()
    worker.run(schedule_activity(retry_policy=AT_ONCE))
    first = worker.activity()
    append(api, OUTPUT, *BODIES, topic="a", task_token=first.token)
    first.fail()
    token = worker.activity().token
    append(api, OUTPUT, "y", "z", topic="a", task_token=token, keep_until_offset=70)

    assert standing(api, OUTPUT) == [*BODIES[:70], "y", "z"]
    rest = ["superseded", "y", "z"]
    assert log(api, OUTPUT, from_offset=68, skip_withdrawn=True, **query) == BODIES[68:70] + rest
    assert log(api, OUTPUT, from_offset=71, skip_withdrawn=True, **query) == rest
    assert log(api, OUTPUT, last_n=5, **query) == BODIES[67:70] + rest
    assert log(api, OUTPUT, **query) == BODIES + rest


@pytest.mark.parametrize(
    "setting",
    [{"stream.maxConsumeItemsPerTask": 3}, {"stream.maxConsumeBytesPerTask": 399}],
    ids=str,
)
def test_tasks_and_resets_take_parts_of_a_row(api, worker, setting):
    api.configure(setting)
    api.post("streams/s")
    append(api, "streams/s", *BODIES[:10])
    worker.start()
    worker.run(subscribe(stream_id="s", from_offset=1))
    tasks = [worker.run() for _ in range(3)]
    assert [delivered(task) for task in tasks] == [[BODIES[it : it + 3]] for it in (1, 4, 7)]

    api.post("workflows/w/reset", workflow_task_finish_event_id=tasks[1]["started_event_id"])

    task = worker.task()
    assert [outline(it["records"]) for it in task["stream_slices"]] == [BODIES[1:4], BODIES[4:7]]
