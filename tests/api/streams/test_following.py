"""Live readers, on the node that writes and on another."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support import Server, eventually, refused
from tests.support.worker import (
    Worker,
    append_records,
    command,
    complete_workflow,
    continue_as_new,
    fail_workflow,
    schedule_activity,
)

RECORDS = "streams/s/records"
LIVE = f"{RECORDS}/sse"
OUTPUT = "workflows/w/streams/output"
LIVE_OUTPUT = f"{OUTPUT}/records/sse"


@pytest.fixture(scope="module")
def second_node(shared_server, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), database=shared_server.database) as node:
        yield node


@pytest.fixture(params=["same node", "another node"])
def node(request, server):
    return server if request.param == "same node" else request.getfixturevalue("second_node")


@pytest.fixture
def reading(api, node):
    """The API through the node that reads."""
    yield api.on(node)
    assert [it for it in node.log_entries() if it["level"].lower() == "error"] == []


@pytest.fixture
def threads():
    with ThreadPoolExecutor(8) as pool:
        yield pool


def append(api, *bodies, topic=None, path=RECORDS):
    return api.post(path, records=[{"body": body, "topic": topic} for body in bodies])


def shown(records):
    return [record.get("body", record["kind"]) for record in records]


def problem_of(reader):
    (event,) = list(reader)
    assert (event.name, reader.broken) == ("problem", False)
    return event.data


def test_a_reader_gets_the_backlog_then_what_is_appended_then_the_close(api, reading):
    incarnation = api.post("streams/s")["incarnation"]
    append(api, *range(1000))
    append(api, *range(1000, 1500))
    with reading.sse(LIVE, max_records=1, wait="0s") as reader:
        assert shown(reader.take(1500)) == list(range(1500))
        append(api, "a\u2028\x00\n")
        event = reader.next()
        assert (event.id, event.data["body"]) == (f"1500-{incarnation}", "a\u2028\x00\n")
        assert event.data == api.get(RECORDS, from_offset=1500)["records"][0]
        close = api.post("streams/s/close", result=1)
        assert reader.until_end() == [close]


def test_readers_with_different_filters_each_get_their_own(api, reading):
    api.post("streams/s")
    queries = [{}, {"topic": "a"}, {"topic_prefix": "b"}, {"to_offset": 2}]
    with ExitStack() as stack:
        readers = [stack.enter_context(reading.sse(LIVE, **query)) for query in queries]
        for body, topic in enumerate(["a", "b.1", None, "a"]):
            append(api, body, topic=topic)
        api.post("streams/s/close")
        found = [shown(reader.until_end()) for reader in readers]
    assert found == [[0, 1, 2, 3, "close"], [0, 3, "close"], [1, "close"], [0, 1]]


def test_writers_on_two_nodes_reach_readers_on_both_in_order(api, second_node, threads):
    api.post("streams/s")
    nodes = [api, api.on(second_node)]
    with nodes[0].sse(LIVE) as near, nodes[1].sse(LIVE) as far:
        list(threads.map(lambda at: append(nodes[at % 2], at), range(300)))
        api.post("streams/s/close")
        assert near.until_end() == far.until_end() == api.get(RECORDS)["records"]


def test_a_reader_dropped_at_each_kind_of_frame_skips_and_repeats_nothing(api, reading):
    worker = Worker(api)
    worker.start()
    worker.run(schedule_activity())
    first = worker.activity()
    first.append(OUTPUT, "before")
    with reading.sse(LIVE_OUTPUT, start="tail") as reader:
        # Only the position has come.
        place = next(it for it in reader.response.iter_lines() if it.startswith("id: "))[4:]
    first.append(OUTPUT, "a")
    first.fail()
    second = worker.activity()
    second.append(OUTPUT, "b")
    second.complete()
    worker.run(complete_workflow())
    seen = []
    for _ in range(4):
        with reading.sse(LIVE_OUTPUT, start="tail", last_event_id=place) as reader:
            seen += reader.take(1)
            place = reader.last_event_id
    assert shown(seen) == ["a", "superseded", "b", "close"]
    with reading.sse(LIVE_OUTPUT, start="tail", last_event_id=place) as reader:
        assert reader.response.status_code == 204


def test_the_tail_of_an_empty_stream_is_a_position_too(api):
    incarnation = api.post("streams/s")["incarnation"]
    with api.sse(LIVE, start="tail") as reader:
        assert f"id: -1-{incarnation}" in reader.response.iter_lines()
    append(api, "a", "b")
    api.post("streams/s/close")
    for place, expected in [(f"-1-{incarnation}", ["a", "b"]), ("-1", ["a", "b"]), ("0", ["b"])]:
        with api.sse(LIVE, start="tail", lastEventId=place) as reader:
            assert shown(reader.until_end()) == [*expected, "close"]


def test_a_fresh_read_at_the_head_of_a_closed_stream_gets_the_close(api):
    api.post("streams/s")
    close = api.post("streams/s/close")
    for query in ({"start": "tail"}, {"from_offset": 1}):
        with api.sse(LIVE, **query) as reader:
            assert reader.until_end() == [close]


def test_a_reconnect_from_the_last_match_before_to_offset_has_nothing_left(api):
    api.post("streams/s")
    append(api, 0, topic="a")
    append(api, 1, 2)
    with api.sse(LIVE, topic="a", to_offset=2, last_event_id="0") as reader:
        assert reader.response.status_code == 204


@pytest.mark.parametrize("place", ["x", "-2", "1-", "0-abc", "9" * 30])
def test_a_foreign_event_id_is_refused(api, place):
    api.post("streams/s")
    with refused(400, "stream_invalid", "Last-Event-ID"), api.sse(LIVE, last_event_id=place):
        pass


def test_a_filtered_reader_is_told_how_far_it_has_come(api, reading):
    incarnation = api.post("streams/s")["incarnation"]
    with reading.sse(LIVE, topic="rare") as reader:
        append(api, 0, 1, 2)
        assert f"id: 2-{incarnation}" in reader.response.iter_lines()


def test_a_waiting_page_is_not_answered_by_other_topics(api, reading, threads):
    api.post("streams/s")
    waiting = threads.submit(reading.get, RECORDS, topic="b", wait="60s", max_records=2)
    with reading.sse(LIVE) as witness:
        for body in range(10):
            append(api, body, topic="a")
            witness.take(1)
    append(api, "x", "y", "z", topic="b")
    page = waiting.result()
    assert (shown(page["records"]), page["next_offset"], page["head_offset"]) == (
        ["x", "y"],
        12,
        13,
    )


def test_a_waiting_page_is_answered_by_the_close(api, reading, threads):
    waiting = threads.submit(reading.get, RECORDS, topic="b", wait="60s", create_wait="60s")
    api.post("streams/s")
    append(api, 0)
    api.post("streams/s/close")
    page = waiting.result()
    assert (shown(page["records"]), page["closed"], page["done"]) == (["close"], True, True)


@pytest.mark.parametrize("query", [{}, {"start": "tail"}, {"last_n": 1}], ids=str)
def test_a_reader_that_came_before_its_stream_gets_all_of_it(api, reading, query):
    with (
        reading.sse(LIVE, create_wait="60s", **query) as standalone,
        reading.sse(LIVE_OUTPUT, create_wait="60s", **query) as owned,
    ):
        api.post("streams/s")
        append(api, "a", "b")
        api.post("streams/s/close")
        Worker(api).start()
        Worker(api).run(append_records("a", "b"), complete_workflow())
        assert shown(standalone.until_end()) == shown(owned.until_end()) == ["a", "b", "close"]


def test_a_stream_that_never_comes_is_a_problem(api):
    with api.sse(LIVE, create_wait="300ms") as reader:
        assert problem_of(reader)["reason"] == "stream_not_found"


def test_a_reader_is_told_when_trimming_passes_it(api, reading):
    api.post("streams/s", lifecycle={"max_items": 2})
    with reading.sse(LIVE) as reader:
        append(api, 0)
        reader.take(1)
        append(api, 1, 2, 3, 4)
        problem = problem_of(reader)
    assert (problem["reason"], problem["details"]) == ("stream_expired", {"base_offset": 3})


def test_a_reader_of_a_deleted_stream_never_sees_its_successor(api, reading):
    api.post("streams/s")
    append(api, "old")
    with reading.sse(LIVE) as reader:
        place = reader.next().id
        api.delete("streams/s")
        api.post("streams/s")
        append(api, "new", "newer")
        assert problem_of(reader)["reason"] == "stream_expired"
    with refused(410, "stream_expired"), reading.sse(LIVE, last_event_id=place):
        pass


def test_a_reconnect_stays_with_its_chain_when_the_workflow_id_is_used_again(api):
    worker = Worker(api)
    worker.start()
    worker.run(append_records("a", "b"), complete_workflow())
    with api.sse(LIVE_OUTPUT) as reader:
        place = reader.next().id
    worker.start()
    worker.run(append_records("x", "y"))
    with api.sse(LIVE_OUTPUT, last_event_id=place) as reader:
        assert shown(reader.until_end()) == ["b", "close"]


def end(worker, status):
    if status == "terminated":
        worker.api.post("workflows/w/terminate")
    elif status == "canceled":
        worker.api.post("workflows/w/cancel")
        worker.run(command("CancelWorkflowExecution"))
    elif status != "timed_out":
        worker.run(complete_workflow(7) if status == "completed" else fail_workflow("no"))


@pytest.mark.parametrize("status", ["completed", "failed", "canceled", "terminated", "timed_out"])
def test_streams_written_or_not_close_with_their_owners_outcome(api, reading, status):
    worker = Worker(api)
    never_written = "workflows/w/streams/unused/records/sse"
    with reading.sse(never_written, create_wait="60s") as unused:
        worker.start(run_timeout="1s" if status == "timed_out" else None)
        append(api, "a", path=f"{OUTPUT}/records")
        with reading.sse(LIVE_OUTPUT) as written:
            written.take(1)
            end(worker, status)
            closes = [*written.until_end(), *unused.until_end()]
    with reading.sse(never_written) as late:
        closes += late.until_end()
    result = api.get("workflows/w/result")
    outcomes = [(it["status"], it["result"], it["failure"]) for it in closes]
    assert outcomes == [(status, result["result"], result["failure"])] * 3


def test_a_standalone_activitys_streams_close_with_it(api, reading):
    worker = Worker(api)
    worker.start_activity()
    with (
        reading.sse("activities/a/streams/log/records/sse") as written,
        reading.sse("activities/a/streams/unused/records/sse") as unused,
    ):
        attempt = worker.activity()
        attempt.append("activities/a/streams/log", "x")
        attempt.complete(7)
        data, close = written.until_end()
        assert (data["body"], close["result"], unused.until_end()[0]["result"]) == ("x", 7, 7)


def test_continue_as_new_sends_nothing_and_offsets_go_on(api, reading):
    worker = Worker(api)
    worker.start()
    with reading.sse(LIVE_OUTPUT) as reader:
        worker.run(continue_as_new())
        worker.run(append_records("a"), continue_as_new())
        worker.run(append_records("b"), complete_workflow())
        records = reader.until_end()
    assert [it["offset"] for it in records] == [0, 1, 2]
    assert shown(records) == ["a", "b", "close"]


def test_a_close_that_a_reset_undid_is_passed_over(api, reading):
    worker = Worker(api)
    worker.start()
    task = worker.run(append_records("old"), fail_workflow())
    with reading.sse(LIVE_OUTPUT) as reader:
        assert shown(reader.until_end()) == ["old", "close"]
        place = reader.last_event_id
    api.post("workflows/w/reset", workflow_task_finish_event_id=task["started_event_id"])
    with reading.sse(LIVE_OUTPUT) as fresh, reading.sse(LIVE_OUTPUT, last_event_id=place) as back:
        worker.run(append_records("new"), complete_workflow())
        assert shown(fresh.until_end()) == ["old", "superseded", "new", "close"]
        assert shown(back.until_end()) == ["superseded", "new", "close"]


def test_a_record_and_the_close_of_one_task_reach_every_live_reader(api):
    worker = Worker(api)
    for first in range(0, 500, 50):
        with ExitStack() as stack:
            readers = []
            for name in map(str, range(first, first + 50)):
                worker.start(name)
                path = f"workflows/{name}/streams/output/records/sse"
                readers.append(stack.enter_context(api.sse(path)))
            tasks = []
            eventually(lambda got=tasks: got.extend(worker.tasks(max_tasks=50)) or len(got) == 50)
            for task in tasks:
                task.complete(append_records("last"), complete_workflow())
            assert [shown(it.until_end()) for it in readers] == [["last", "close"]] * 50
