"""ReadStream: pages that are answered at once, and wakes that park."""

from tests.support import eventually
from tests.support.streams import (
    append,
    close_stream,
    has_task,
    outline,
    park,
    read_page,
    refusals,
    signal,
    sized,
)
from tests.support.worker import append_records, command, complete_workflow

COMPLETED = "WorkflowStreamReadCompleted"


def pages(task):
    """Each page's records, where it ends, and whether it is done."""
    records = {it["event_id"]: outline(it["records"]) for it in task["stream_slices"]}
    return [
        (records[it["event_id"]], it["to_offset"], it["done"]) for it in task.of_type(COMPLETED)
    ]


def test_pages_follow_their_filters_and_replay_the_same(api, worker, stream):
    for body, topic in [("a", "x.1"), ("b", "y"), ("c", "x.2"), ("d", None)]:
        append(api, stream, body, topic=topic)
    worker.start()
    worker.run(
        read_page(stream_id="s", from_offset=1, max_records=2),
        read_page(stream_id="s", topic=["y"]),
        read_page(stream_id="s", topic_prefix=["x."], max_records=2),
        read_page(stream_id="s", topic=["none"]),
        read_page(stream_id="s", start="tail"),
    )
    append(api, stream, "later", topic="y")
    expected = [
        (["b", "c"], 3, False),
        (["b"], 4, False),
        (["a", "c"], 3, False),
        ([], 4, False),
        ([], 4, False),
    ]

    assert pages(worker.run(history="new")) == expected
    assert not has_task(api)
    signal(api)
    assert pages(worker.task(history="full")) == expected


def test_a_page_sees_what_its_own_task_wrote(worker):
    worker.start()
    records = [{"body": "a", "topic": "t"}, {"body": "b"}]
    worker.run(
        command("AppendStreamRecords", records=records),
        read_page(topic=["t"]),
        close_stream(),
        read_page(topic=["t"]),
        read_page(start="tail"),
    )
    assert pages(worker.task()) == [
        (["a"], 2, False),
        (["a", "close"], 3, True),
        (["close"], 3, True),
    ]


def test_a_page_is_bounded_like_a_slice_but_always_holds_a_record(api, worker, stream):
    api.configure({"stream.maxConsumeBytesPerTask": 100, "stream.maxConsumeItemsPerTask": 3})
    append(api, stream, sized(150), sized(50), sized(50), 1, 2, 3, 4)
    worker.start()
    worker.run(*(read_page(stream_id="s", from_offset=offset) for offset in (0, 1, 3)))
    assert [end for _, end, _ in pages(worker.task())] == [1, 3, 6]


WAKE_UPS = "SELECT count(*) FROM tailrace.jobs WHERE namespace = $1 AND key LIKE 'wake_readers:%'"


def test_a_wake_that_has_searched_far_still_finds_the_first_match(server, api, worker, stream):
    worker.start()
    worker.run(park(stream_id="s", topic_prefix=["wanted"]))
    for _ in range(3):
        append(api, stream, *range(600), topic="other")
        eventually(lambda: not server.database.value(WAKE_UPS, api.namespace))
    append(api, stream, 1, 2, topic="wanted")
    assert worker.task().of_type(COMPLETED)[0]["from_offset"] == 1800


def test_a_wake_sleeps_through_other_topics(server, api, worker, stream):
    worker.start()
    worker.run(park(stream_id="s", topic=["wanted"]))
    append(api, stream, "a", topic="other")
    eventually(lambda: not server.database.value(WAKE_UPS, api.namespace))
    assert not has_task(api)

    append(api, stream, "b", topic="wanted")

    task = worker.task()
    (woken,) = task.of_type(COMPLETED)
    assert (woken["from_offset"], woken["to_offset"], woken["timed_out"]) == (1, 1, False)
    assert task["stream_slices"] == []


def test_a_wake_finds_one_match_behind_50_000_other_records(api, worker, stream):
    worker.start()
    worker.run(park(stream_id="s", topic=["rare"]))
    for _ in range(50):
        append(api, stream, *range(1000), topic="common")
    append(api, stream, "found", topic="rare")

    task = worker.run(
        park(stream_id="s", topic_prefix=["ra"]), read_page(stream_id="s", topic=["rare"])
    )

    assert task.of_type(COMPLETED)[0]["from_offset"] == 50_000
    following = worker.task(history="new")
    assert [it["from_offset"] for it in following.of_type(COMPLETED) if it["wake_only"]] == [50_000]
    assert [outline(it["records"]) for it in following["stream_slices"]] == [["found"]]


def test_five_wakes_hear_a_large_append_and_no_history_holds_it(api, worker, stream):
    names = [f"w{number}" for number in range(5)]
    for name in names:
        worker.start(name)
        worker.run(park(stream_id="s"))

    append(api, stream, sized(900_000), sized(900_000))

    tasks = [worker.task() for _ in names]
    assert sorted(task["workflow_id"] for task in tasks if task.of_type(COMPLETED)) == names
    assert all(api.get(f"workflows/{name}")["history_bytes"] < 10_000 for name in names)


def test_a_wake_ends_with_its_wait_or_with_the_close(api, worker, stream):
    worker.start()
    worker.run(park(stream_id="s", wait="50ms"), park(stream_id="s", topic=["never"]))
    (first,) = worker.run(history="new").of_type(COMPLETED)
    api.post(f"{stream}/close")
    (second,) = worker.run(history="new").of_type(COMPLETED)

    assert [(it["timed_out"], it["done"]) for it in (first, second)] == [
        (True, False),
        (False, True),
    ]
    assert api.get("workflows/w")["parked_reads"] == []


def test_a_wake_waits_for_a_stream_or_an_owner_to_be_created(api, worker):
    worker.start()
    worker.run(
        park(stream_id="s", start="tail", create_wait="1m"),
        park(owner={"workflow_id": "other"}, create_wait="1m"),
    )

    api.post("streams/s")
    append(api, "streams/s", "a")
    worker.start("other")
    task = worker.task()
    while task["workflow_id"] != "other":
        task.complete()
        task = worker.task()
    task.complete(append_records("b"))

    eventually(lambda: worker.types().count(COMPLETED) == 2)
    assert [it["floor"] for it in api.get("streams/s")["consumers"]] == [0]


def test_a_wake_gives_up_on_a_stream_that_never_comes(worker):
    worker.start()
    worker.run(park(stream_id="absent", create_wait="50ms"))
    assert refusals(worker.task()) == [("ReadStream", "stream_not_found")]


def test_a_forced_delete_ends_a_wake(api, worker, stream):
    worker.start()
    worker.run(park(stream_id="s"))
    api.delete(stream, force=True)
    assert refusals(worker.task()) == [("ReadStream", "stream_expired")]


def test_a_wake_goes_with_its_run(api, worker, stream):
    worker.start()
    worker.run(park(stream_id="s"), complete_workflow())
    append(api, stream, "a")
    assert api.get("workflows/w")["parked_reads"] == api.get(stream)["consumers"] == []
