"""Operations that name many streams or channels.

Each count is well above the number of rounds that an operation may take, so the server would log a
loop that loads one row at a time, and that fails the test.
"""

import pytest

from tests.support import channels, eventually, refused
from tests.support.streams import (
    append,
    create_stream,
    delivered,
    log,
    park,
    read_page,
    refusals,
    signal,
    sized,
    standing,
    subscribe,
)
from tests.support.worker import (
    AT_ONCE,
    append_records,
    command,
    complete_workflow,
    continue_as_new,
    fail_workflow,
    schedule_activity,
)

NAMES = [f"s{number}" for number in range(30)]


def own(name):
    return f"workflows/w/streams/{name}"


def fill(api, sources, records):
    appends = [{"source": source, "records": records} for source in sources]
    assert not any(it["error"] for it in api.post("appends", appends=appends)["results"])


def reset_to_last_task(api, worker):
    point = worker.wait_for_event("WorkflowTaskStarted")["event_id"]
    api.post("workflows/w/reset", workflow_task_finish_event_id=point)


@pytest.fixture
def filled(api):
    """Standalone streams, each of six records of 100 bytes that alternate between two topics."""
    for name in NAMES:
        api.post(f"streams/{name}")
    records = [{"body": sized(99), "topic": "ab"[offset % 2]} for offset in range(6)]
    fill(api, [f"streams/{name}" for name in NAMES], records)


@pytest.mark.parametrize(
    ("topics", "end"), [({}, 3), ({"topic": ["a"]}, 4), ({"topic_prefix": ["b"]}, 3)]
)
def test_one_task_reads_many_streams_and_a_reset_keeps_them(api, worker, filled, topics, end):
    api.configure({"stream.maxConsumeBytesPerTask": 250})
    worker.start()
    worker.run(*(read_page(stream_id=name, from_offset=1, **topics) for name in NAMES))
    pages = worker.task().of_type("WorkflowStreamReadCompleted")
    assert [(it["stream_id"], it["to_offset"]) for it in pages] == [(name, end) for name in NAMES]

    reset_to_last_task(api, worker)
    assert [it["floor"] for it in api.get(f"streams/{NAMES[-1]}")["consumers"]] == [1]
    api.post("workflows/w/terminate")
    assert api.get(f"streams/{NAMES[-1]}")["consumers"] == []


def test_one_task_reads_the_streams_of_many_owners(api, worker):
    for name in NAMES:
        worker.start(name, task_queue="idle")
    fill(api, [f"workflows/{name}/streams/output" for name in NAMES], [{"body": 1}] * 3)
    worker.start()
    worker.run(*(read_page(owner={"workflow_id": name}, from_offset=1) for name in NAMES))
    assert [len(it["records"]) for it in worker.task()["stream_slices"]] == [2] * len(NAMES)


def test_many_subscriptions_share_a_task_and_continue_as_new(api, worker, filled):
    api.configure({"stream.maxConsumeBytesPerTask": 200 * len(NAMES)})
    worker.start()
    worker.run(*(subscribe(stream_name_or_id=name, last_n=5) for name in NAMES))
    task = worker.task()
    assert list(map(len, delivered(task))) == [2] * len(NAMES)
    task.complete(continue_as_new(cursors=[{"stream_id": it, "from_offset": 5} for it in NAMES]))
    assert list(map(len, delivered(worker.task()))) == [1] * len(NAMES)


def test_many_parked_reads_wake_together(api, worker, filled):
    worker.start()
    parked = [park(stream_id=name, topic=["c"]) for name in NAMES]
    worker.run(*parked, *(park(stream_id=f"later-{name}", create_wait="1h") for name in NAMES))
    fill(api, [f"streams/{name}" for name in NAMES], [{"body": 1, "topic": "c"}])
    assert len(worker.task().of_type("WorkflowStreamReadCompleted")) == len(NAMES)
    assert len(api.get("workflows/w")["parked_reads"]) == len(NAMES)


def test_one_task_appends_often_to_many_full_streams(api, worker):
    worker.start()
    worker.run(
        *(create_stream(stream_name=name, lifecycle={"max_items": 12}) for name in NAMES),
        *(append_records(*range(12), stream_name=name) for name in NAMES),
    )
    signal(api)
    worker.run(*(append_records(n, stream_name=name) for n in range(12, 22) for name in NAMES))
    assert log(api, own(NAMES[0])) == log(api, own(NAMES[-1])) == list(range(10, 22))


def test_one_task_appends_to_many_streams_that_others_read(api, worker):
    for name in NAMES:
        api.post(f"streams/{name}", lifecycle={"max_items": 3})
    fill(api, [f"streams/{name}" for name in NAMES], [{"body": 0}] * 3)
    for reader, offset in (("first", 0), ("second", 1)):
        worker.start(reader)
        worker.run(*(park(stream_id=name, from_offset=offset, topic=["x"]) for name in NAMES))
    api.post("workflows/first/terminate")
    worker.start()
    worker.run(*(append_records(1, stream_id=name) for _ in range(2) for name in NAMES))
    assert refusals(worker.task()) == [("AppendStreamRecords", "stream_too_large")] * len(NAMES)
    assert log(api, f"streams/{NAMES[-1]}") == [0, 0, 1]


@pytest.mark.parametrize("budget", [3000, 3_000_000])
def test_the_budget_of_many_streams_is_kept_to_the_byte(api, worker, budget):
    """The larger budget is first kept by a bound, and the smaller by exact sums throughout."""
    api.configure({"stream.ownedStreamsMaxBytesPerWorkflow": budget})
    body = sized(budget // len(NAMES) // 2)
    worker.start()
    worker.run(*(append_records(body, stream_name=name) for name in NAMES))
    signal(api)
    worker.run(*(append_records(body, stream_name=name) for name in [*NAMES, "one-more"]))
    assert refusals(worker.task()) == [("AppendStreamRecords", "stream_too_large")]
    with refused(429, "stream_too_large", "ownedStreamsMaxBytesPerWorkflow"):
        append(api, own(NAMES[0]), 1)


def test_an_adopted_stream_counts_against_the_budget_at_once(api, worker, stream):
    api.configure({"stream.ownedStreamsMaxBytesPerWorkflow": 1_000_000})
    append(api, stream, sized(999_990))
    worker.start()
    worker.run(*(append_records(1, stream_name=it) for it in "ab"), create_stream(stream_id="s"))
    append(api, own("a"), sized(8))
    with refused(429, "stream_too_large"):
        append(api, own("b"), 1)


@pytest.mark.parametrize("end", ["terminate", "cancel"])
def test_many_activities_that_failed_twice_end_at_once(api, worker, end):
    worker.start()
    worker.run(*(schedule_activity(name) for name in NAMES))
    for attempt in (1, 2):
        tasks = []
        while len(tasks) < len(NAMES):
            tasks += worker.activities(max_tasks=len(NAMES), wait="10s")
        for task in tasks:
            if attempt == 1:
                task.append(own(task["activity_id"]), "wrong")
            task.fail()
    if end == "terminate":
        api.post("workflows/w/terminate")
    else:
        signal(api)
        worker.run(*(command("RequestCancelActivityTask", activity_id=name) for name in NAMES))
    assert standing(api, own(NAMES[0])) == standing(api, own(NAMES[-1])) == []


def test_a_reset_reopens_many_streams_and_a_delete_removes_them(api, worker):
    worker.start()
    worker.run(*(append_records("kept", stream_name=name) for name in NAMES))
    signal(api)
    worker.run(*(append_records("gone", stream_name=name) for name in NAMES), complete_workflow())
    reset_to_last_task(api, worker)
    assert log(api, own(NAMES[-1]), skip_withdrawn=True) == ["kept", "superseded"]
    api.delete("workflows/w")
    with refused(404):
        api.get(own(NAMES[-1]))


def test_one_task_joins_and_leaves_many_channels(api, worker):
    worker.start()
    passing = [it(f"c{n}") for n in range(50) for it in (channels.subscribe, channels.unsubscribe)]
    worker.run(*passing, *map(channels.subscribe, NAMES))
    assert len(api.get("workflows/w")["channels"]) == len(NAMES)
    api.post("workflows/w/terminate")
    assert api.get(f"channels/{NAMES[-1]}")["listener_count"] == 0


@pytest.mark.parametrize(
    ("appends", "reads", "limit"),
    [(201, 0, "maxRecordsPerTask"), (10, 101, "maxOwnRecordsSearchedPerTask")],
)
def test_a_task_past_a_limit_fails_and_changes_nothing(api, worker, appends, reads, limit):
    worker.start()
    commands = [append_records(*[0] * 1000)] * appends + [read_page(topic=["t"])] * reads
    with refused(413, "stream_too_large", limit) as caught:
        worker.run(*commands)
    assert ("ReadStream" if reads else "AppendStreamRecords") in caught.value.message
    assert worker.task().of_type("WorkflowTaskFailed")[0]["cause"] == "payload_too_large"
    assert log(api, own("output")) == []


def header_bytes(server, api):
    query = "SELECT length(state) FROM tailrace.executions WHERE namespace = $1"
    return server.database.value(query, api.namespace)


def test_the_streams_that_a_run_has_read_are_not_in_its_header(server, api, worker, filled):
    worker.start()
    worker.run(*(read_page(stream_id=name, from_offset=3) for name in NAMES))
    assert header_bytes(server, api) < 2000

    worker.run(read_page(stream_id="s0", from_offset=4), read_page(stream_id="s1", from_offset=1))
    floors = [api.get(f"streams/{name}")["consumers"][0]["floor"] for name in ("s0", "s1", "s2")]
    assert floors == [3, 1, 3]
    with refused(400, match="below this run's floor, 3"):
        worker.run(continue_as_new(cursors=[{"stream_id": "s2", "from_offset": 2}]))
    worker.run(continue_as_new(cursors=[{"stream_id": "s2", "from_offset": 5}]))
    assert list(map(len, delivered(worker.task()))) == [1]
    assert api.get("streams/s3")["consumers"] == []


def test_many_cursors_that_have_ended_are_described_and_carried_to_a_retry(api, worker, filled):
    for name in NAMES:
        api.post(f"streams/{name}/close")
    worker.start(retry_policy=AT_ONCE)
    worker.run(*(subscribe(stream_id=name, from_offset=5) for name in NAMES))
    worker.run()
    cursors = api.get("workflows/w")["cursors"]
    assert [(it["stream_id"], it["ended"]) for it in cursors] == [(name, True) for name in NAMES]

    signal(api)
    worker.run(subscribe(stream_id="s0"), fail_workflow())
    assert worker.task()["events"][0]["cursors"] == [
        {key: it[key] for key in ("stream_name", "stream_id", "owner", "incarnation")}
        | {"from_offset": 5}
        for it in cursors
    ]


@pytest.mark.parametrize("fills", ["before the read", "while a task waits"])
def test_a_floor_among_many_that_holds_half_a_stream_suggests_continuing(
    api, worker, filled, fills
):
    api.post("streams/small", lifecycle={"max_items": 4})
    append(api, "streams/small", *[1, 2] if fills == "before the read" else [1])
    worker.start()
    worker.run(*(read_page(stream_id=name) for name in ["small", *NAMES]))
    if fills != "before the read":
        task = worker.task()
        assert not task["continue_as_new_suggested"]
        signal(api)
        task.complete()
        append(api, "streams/small", 2)

    def is_suggested():
        signal(api)
        return worker.run()["continue_as_new_suggested"]

    eventually(is_suggested)


@pytest.mark.parametrize("end", ["continue", "complete", "retry", "reset"])
def test_a_run_that_does_everything_at_once_ends_in_a_few_rounds(api, worker, filled, end):
    api.configure({"stream.maxConsumeBytesPerTask": 250})
    worker.start("other", task_queue="idle")
    append(api, "workflows/other/streams/output", *[sized(99)] * 6, topic="a")
    api.post("streams/full", lifecycle={"max_items": 3})
    append(api, "streams/full", 1, 2, 3)
    worker.start(retry_policy=AT_ONCE)
    reads = [read_page(stream_id=name, from_offset=2) for name in NAMES]
    worker.run(*reads, schedule_activity(), channels.subscribe(), append_records(1))
    for _ in range(2):
        attempt = worker.activity()
        attempt.append(own(f"attempt-{attempt['attempt']}"), "wrong")
        attempt.fail()
    commands = [
        read_page(owner={"workflow_id": "other"}, from_offset=1, topic_prefix=["a"]),
        subscribe(stream_name_or_id="s0", last_n=5),
        park(stream_id="s1", from_offset=1, topic=["never"]),
        append_records(4, stream_id="full"),
        append_records(1, stream_name="new"),
        channels.subscribe("d"),
    ]
    ends = {
        "continue": continue_as_new(),
        "complete": complete_workflow(),
        "retry": fail_workflow(),
    }
    run_id = worker.run(*commands, *filter(None, [ends.get(end)]))["run_id"]
    if end == "reset":
        worker.run(append_records(2), command("CloseStream", stream_name="new"))
        reset_to_last_task(api, worker)
    assert api.get("workflows/w", run_id=run_id)["status"] != "running"
    assert log(api, "streams/full")[:3] == [2, 3, 4]
