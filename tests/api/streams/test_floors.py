"""Nothing that an open run may have to replay is dropped."""

import pytest

from tests.support import eventually, refused
from tests.support.streams import append, log, park, read_page, signal, sized, subscribe
from tests.support.worker import Worker, append_records, complete_workflow, continue_as_new


@pytest.mark.parametrize("reading", [subscribe, read_page, park])
def test_truncate_and_delete_wait_for_a_readers_run_to_close(api, worker, stream, reading):
    append(api, stream, "a", "b", "c")
    worker.start()
    worker.run(reading(stream_id="s", from_offset=1))
    worker.run()

    assert api.post(f"{stream}/truncate", new_base_offset=1) == {"base_offset": 1}
    with refused(409, "stream_pinned", match="'w'"):
        api.post(f"{stream}/truncate", new_base_offset=2)
    with refused(409, "stream_pinned", match="'w'"):
        api.delete(stream)
    assert log(api, stream) == ["b", "c"]

    api.post("workflows/w/terminate")
    assert api.post(f"{stream}/truncate", new_base_offset=2) == {"base_offset": 2}
    api.delete(stream)
    with refused(404, "stream_not_found"):
        api.get(stream)


def test_a_floor_is_the_lowest_start_of_the_run(api, worker, stream):
    append(api, stream, "a", "b", "c")
    worker.start()
    worker.run(*(read_page(stream_id="s", from_offset=offset) for offset in (2, 1, 3)))
    assert [it["floor"] for it in api.get(stream)["consumers"]] == [1]


@pytest.mark.parametrize("cap", [{"max_bytes": 4096}, {"max_items": 4}])
def test_a_reader_that_fills_a_cap_is_told_to_continue_as_new(api, worker, cap):
    api.post("streams/s", lifecycle=cap)
    worker.start()
    worker.run(subscribe(stream_id="s"))
    suggestions = []
    for size in (1000, 1100, 1000, 900):
        append(api, "streams/s", sized(size))
        suggestions.append(worker.run(history="new")["continue_as_new_suggested"])

    assert suggestions == [False, True, True, True]
    with refused(429, "stream_too_large", match="'w'") as caught:
        append(api, "streams/s", sized(1000))
    assert caught.value.details["limit"] in cap
    signal(api)
    worker.run(continue_as_new())
    assert append(api, "streams/s", sized(1000))["first_offset"] == 4
    assert api.get("streams/s")["base_offset"] == 1


def test_a_reader_that_has_consumed_nothing_is_not_told_to_continue(api, worker):
    api.post("streams/s", lifecycle={"max_items": 4})
    append(api, "streams/s", 1, 2, 3)
    worker.start()
    worker.run(park(stream_id="s"))
    assert not worker.task()["continue_as_new_suggested"]


def test_a_reader_is_told_to_continue_once_it_has_consumed_32_mebibytes(api, worker, stream):
    worker.start()
    worker.run(subscribe(stream_id="s"))
    suggestions = []
    for _ in range(16):
        append(api, stream, sized(2**20), sized(2**20))
        suggestions.append(worker.run(history="new")["continue_as_new_suggested"])
    assert suggestions == [False] * 15 + [True]

    signal(api)
    api.post("workflows/w/reset", workflow_task_finish_event_id=worker.task()["started_event_id"])
    assert worker.task(history="new")["continue_as_new_suggested"]


def test_a_workflow_cannot_be_deleted_from_under_its_reader(api, worker):
    worker.start()
    owner = worker.task()
    reader = Worker(api, "readers")
    reader.start("reader")
    reader.run(subscribe(owner={"workflow_id": "w"}))
    owner.complete(append_records("a"), complete_workflow())

    with refused(409, "stream_pinned", match="'reader'"):
        api.delete("workflows/w")

    reader.run(complete_workflow())
    api.delete("workflows/w")
    with refused(404, "stream_not_found"):
        api.get("workflows/w/streams/output")


def test_an_operator_sets_and_lowers_a_floor_for_an_open_run(api, worker, stream):
    append(api, stream, "a", "b", "c")
    worker.start()

    answers = [
        api.post(f"{stream}/consumers", consumer_workflow_id="w", from_offset=offset)
        for offset in (2, 3, 1)
    ]

    assert answers[0] == {"start_offset": 2, "known_head": 3, "stream_absent": False}
    assert [it["start_offset"] for it in answers] == [2, 2, 1]
    assert api.post("streams/absent/consumers", consumer_workflow_id="w")["stream_absent"]
    with refused(409, "stream_pinned"):
        api.post(f"{stream}/truncate", new_base_offset=2)
    worker.run(complete_workflow())
    with refused(409, "workflow_closed"):
        api.post(f"{stream}/consumers", consumer_workflow_id="w")
    assert api.get(stream)["consumers"] == []


def test_the_readers_check_drops_a_floor_whose_run_is_not_open(start_server, database):
    node = start_server()
    api = node.namespace()
    worker = Worker(api)
    api.post("streams/s")
    worker.start()
    worker.run(subscribe(stream_id="s"))
    node.stop()
    # Only a fault leaves such a floor, so one is made by hand.
    database.execute("UPDATE tailrace.consumers SET run_id = 'lost'")

    node.start()

    eventually(lambda: api.get("streams/s")["consumers"] == [])
    assert api.delete("streams/s") == {}
    api.post("workflows/w/terminate")
