"""Pages of a stream: starts, filters, bounds and withdrawn records."""

import pytest

from tests.support import refused
from tests.support.worker import Worker, complete_workflow, schedule_activity

RECORDS = "streams/s/records"
OUTPUT = "workflows/w/streams/output"


def fill(api, *topics, **lifecycle):
    """One record for each topic, whose body is its offset."""
    api.post("streams/s", lifecycle=lifecycle)
    for first in range(0, len(topics), 1000):
        numbered = enumerate(topics[first : first + 1000], first)
        api.post(RECORDS, records=[{"body": at, "topic": topic} for at, topic in numbered])


def offsets(page):
    return [record["offset"] for record in page["records"]]


def shown(page):
    return [record.get("body", record["kind"]) for record in page["records"]]


def test_a_page_says_where_the_stream_stands(api):
    incarnation = api.post("streams/s")["incarnation"]
    api.post(RECORDS, records=[{"body": {"a": None}, "topic": "t", "metadata": {"m": 1}}])
    page = api.get(RECORDS)
    (record,) = page.pop("records")
    assert record.pop("time")
    assert record == {
        "offset": 0,
        "kind": "data",
        "body": {"a": None},
        "topic": "t",
        "metadata": {"m": 1},
        "producer_id": None,
        "attempt": 0,
        "writer": 0,
    }
    assert page == {
        "next_offset": 1,
        "base_offset": 0,
        "head_offset": 1,
        "closed": False,
        "done": False,
        "incarnation": incarnation,
    }


@pytest.mark.parametrize(
    ("query", "expected", "next_offset"),
    [
        ({}, [0, 1, 2, 3, 4, 5], 6),
        ({"start": "tail"}, [], 6),
        ({"from_offset": 4}, [4, 5], 6),
        ({"from_offset": 1, "to_offset": 3}, [1, 2], 3),
        ({"from_offset": 2, "to_offset": 2, "wait": "60s"}, [], 2),
        ({"from_offset": 5, "to_offset": 99}, [5], 6),
        ({"last_n": 2}, [4, 5], 6),
        ({"last_n": 99}, [0, 1, 2, 3, 4, 5], 6),
        ({"max_records": 2}, [0, 1], 2),
        ({"max_bytes": 1}, [0], 1),
        ({"topic": "a"}, [0, 3], 6),
        ({"topic": ["b", "a.x"]}, [1, 4], 6),
        ({"topic": "a", "max_records": 1}, [0], 1),
        ({"topic": "a", "from_offset": 1, "to_offset": 3}, [], 3),
        ({"topic_prefix": "a"}, [0, 1, 3], 6),
        ({"topic_prefix": "a.", "topic": "b"}, [1, 4], 6),
        ({"topic_prefix": "%"}, [5], 6),
        ({"topic": "a", "last_n": 1}, [3], 6),
        ({"topic": "absent", "last_n": 1}, [], 6),
    ],
    ids=str,
)
def test_a_page_holds_what_was_asked_for(api, query, expected, next_offset):
    fill(api, "a", "a.x", None, "a", "b", "%_")
    page = api.get(RECORDS, **query)
    assert (offsets(page), page["next_offset"]) == (expected, next_offset)


@pytest.mark.parametrize(
    "query",
    [
        {"from_offset": -1},
        {"from_offset": 0, "start": "tail"},
        {"from_offset": 1, "to_offset": 0},
        {"last_n": 0},
        {"start": "middle"},
        {"max_records": 0},
        {"topik": "a"},
    ],
    ids=str,
)
def test_a_malformed_read_is_refused(api, query):
    fill(api, "a")
    for path in (RECORDS, f"{RECORDS}/sse"):
        with refused(400, "stream_invalid"):
            api.get(path, **query)


@pytest.mark.parametrize("path", [RECORDS, f"{RECORDS}/sse"])
def test_a_read_outside_the_stream_says_where_it_is(api, path):
    with refused(404, "stream_not_found"):
        api.get(path)
    fill(api, *"abcde", max_items=2)
    with refused(410, "stream_expired") as below:
        api.get(path, from_offset=2)
    with refused(400, "stream_offset") as above:
        api.get(path, from_offset=6)
    with refused(410, "stream_expired"):
        api.get(path, incarnation="0" * 32)
    assert (below.value.details, above.value.details) == ({"base_offset": 3}, {"head_offset": 5})
    assert offsets(api.get(RECORDS)) == [3, 4]


def test_a_page_is_bounded_whatever_is_asked(api):
    fill(api, *[None] * 1001)
    assert len(api.get(RECORDS, max_records=5000)["records"]) == 1000
    for _ in range(5):
        api.post(RECORDS, records=[{"body": "x" * 1_000_000}])
    page = api.get(RECORDS, from_offset=1001, max_bytes=10**9)
    assert (offsets(page), page["next_offset"]) == ([1001, 1002, 1003, 1004], 1005)


def test_only_the_page_with_the_close_is_done(api):
    fill(api, "a", "a")
    api.post("streams/s/close", result=7)
    first, last = api.get(RECORDS, max_records=2), api.get(RECORDS, from_offset=2)
    assert (first["closed"], first["done"]) == (True, False)
    assert (last["done"], last["records"][0]["result"], last["next_offset"]) == (True, 7, 3)


@pytest.mark.parametrize(
    "query", [{"from_offset": 2}, {"start": "tail"}, {"topic": "b"}, {"topic": "b", "last_n": 1}]
)
def test_no_read_of_a_closed_stream_misses_the_close(api, query):
    fill(api, "a")
    api.post("streams/s/close")
    page = api.get(RECORDS, wait="60s", **query)
    assert (shown(page), page["done"]) == (["close"], True)


def test_one_match_is_found_behind_fifty_thousand_others(api):
    fill(api, "common", "rare.one", *["common"] * 50_000, "rare.two")
    for query in ({"topic": "rare.two"}, {"topic_prefix": "rare.t"}):
        assert offsets(api.get(RECORDS, **query)) == [50_002]
    for query in ({"topic": "rare.one"}, {"topic_prefix": "rare.o"}):
        page = api.get(RECORDS, last_n=1, **query)
        assert (offsets(page), page["next_offset"]) == ([1], 50_003)
    assert offsets(api.get(RECORDS, last_n=30_000, topic="common", max_records=1)) == [20_002]


def test_a_prefix_finds_its_topics_where_they_are_dense_and_where_they_are_sparse(api):
    wanted = [*range(0, 2500, 100), 6000, *range(9000, 11_500, 100)]
    fill(api, *[f"user.{at}" if at in wanted else "other" for at in range(11_500)])
    assert offsets(api.get(RECORDS, topic_prefix="user.")) == wanted
    for count in (1, 25, 26, 50, 99):
        assert offsets(api.get(RECORDS, topic_prefix="user.", last_n=count)) == wanted[-count:]


def test_withdrawn_records_are_left_out_only_on_request(api):
    worker = Worker(api)
    worker.start()
    worker.run(schedule_activity())
    first = worker.activity()
    first.append(OUTPUT, "old 1", "old 2")
    api.post(f"{OUTPUT}/records", records=[{"body": "other"}])
    first.fail()
    worker.activity().append(OUTPUT, "new")

    def read(**query):
        return shown(api.get(f"{OUTPUT}/records", **query))

    assert read() == ["old 1", "old 2", "other", "superseded", "new"]
    assert read(skip_withdrawn=True) == read(last_n=3) == ["other", "superseded", "new"]
    assert read(last_n=1) == ["new"]


def test_an_earlier_chain_is_read_by_its_run_or_incarnation(api):
    worker = Worker(api)
    run_id = worker.start()["run_id"]
    api.post(f"{OUTPUT}/records", records=[{"body": "first"}])
    incarnation = api.get(OUTPUT)["incarnation"]
    worker.run(complete_workflow())
    worker.start()
    assert shown(api.get(f"{OUTPUT}/records")) == []
    for query in ({"run_id": run_id}, {"incarnation": incarnation}):
        assert shown(api.get(f"{OUTPUT}/records", **query)) == ["first", "close"]


def test_a_wait_that_runs_out_is_an_empty_page_and_a_missing_stream_an_error(api):
    with refused(404, "stream_not_found"):
        api.get(RECORDS, create_wait="50ms", wait="60s")
    fill(api, "a")
    page = api.get(RECORDS, topic="b", wait="50ms")
    assert (page["records"], page["next_offset"], page["done"]) == ([], 1, False)
