"""The one append: who is writing, and the order of its checks."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import refused
from tests.support.streams import OUTPUT, append, log, read, signal, standing
from tests.support.worker import append_records, command, schedule_activity


def test_a_repeat_gets_the_first_answer_even_after_the_close(api, stream):
    append(api, stream, "other")
    first = append(api, stream, "a", "b", producer_id="p", sequence=1)
    api.post(f"{stream}/close")

    again = append(api, stream, "a", "b", producer_id="p", sequence=1)

    assert (first["first_offset"], first["next_offset"], first["count"]) == (1, 3, 2)
    assert again == first | {"deduplicated": True}
    with refused(409, "seq_divergent"):
        append(api, stream, "a", "c", producer_id="p", sequence=1)
    with refused(409, "seq_divergent"):
        append(api, stream, "a", "b", topic="t", producer_id="p", sequence=1)
    with refused(409, "stream_closed"):
        append(api, stream, "c", producer_id="p", sequence=2)
    assert log(api, stream) == ["other", "a", "b", "close"]


def test_sequences_may_skip_but_not_fall_and_none_means_no_check(api, stream):
    append(api, stream, "a", producer_id="p", sequence=1)
    append(api, stream, "b", producer_id="p", sequence=7)
    with refused(409, "stream_sequence"):
        append(api, stream, "a", producer_id="p", sequence=1)
    append(api, stream, "b", producer_id="p")
    append(api, stream, "c", producer_id="q", sequence=1)
    assert log(api, stream) == ["a", "b", "b", "c"]


def test_a_clients_higher_attempt_starts_afresh_and_fences_but_withdraws_nothing(api, stream):
    append(api, stream, "a", producer_id="p", attempt=1, sequence=5)
    append(api, stream, "b", producer_id="p", attempt=3, sequence=1)

    for attempt in (1, 2):
        with refused(409, "stream_fenced"):
            append(api, stream, "x", producer_id="p", attempt=attempt, sequence=6)

    assert append(api, stream, "a", producer_id="p", attempt=1, sequence=5)["deduplicated"]
    assert log(api, stream) == ["a", "b"]


def test_finishing_fences_one_producer_until_a_higher_attempt(api, stream):
    append(api, stream, "a", producer_id="p", sequence=1)
    for producer_id in ("p", "silent"):
        api.post(f"{stream}/finish-writing", producer_id=producer_id)
        with refused(409, "stream_fenced"):
            append(api, stream, "x", producer_id=producer_id, sequence=2)

    assert append(api, stream, "a", producer_id="p", sequence=1)["deduplicated"]
    append(api, stream, "b", producer_id="q")
    append(api, stream, "c", producer_id="p", attempt=1)
    assert log(api, stream) == ["a", "b", "c"]


def test_the_checks_run_in_their_order(api, stream):
    api.configure({"stream.maxMessageBytes": 5})
    append(api, stream, "a", producer_id="p", attempt=2)

    with refused(413, "stream_too_large"):
        append(api, stream, "too long", producer_id="p", attempt=2, expected_offset=1)
    with refused(409, "stream_offset_mismatch") as caught:
        append(api, stream, "too long", producer_id="p", attempt=2, expected_offset=0)
    assert caught.value.details["head_offset"] == 1
    with refused(409, "stream_fenced"):
        append(api, stream, "too long", producer_id="p", attempt=1, expected_offset=0)
    api.post(f"{stream}/close")
    with refused(409, "stream_closed"):
        append(api, stream, "too long", producer_id="p", attempt=1, expected_offset=0)


def test_a_refused_append_stores_nothing(api, worker, stream):
    append(api, stream, "a", producer_id="p", attempt=1, sequence=1)
    before = api.get(stream)
    worker.start()

    for path in (stream, OUTPUT):
        with refused(409, "stream_offset_mismatch"):
            append(api, path, "x", producer_id="p", attempt=2, sequence=9, expected_offset=5)

    assert api.get(stream) == before
    assert api.get("workflows/w")["streams"] == []
    assert append(api, stream, "b", producer_id="p", attempt=1, sequence=2)["first_offset"] == 1


def test_a_malformed_append_is_stream_invalid(api, stream):
    one = {"records": [{"body": 1}]}
    for body in (
        {"records": []},
        {"records": [{"topic": "no body"}]},
        one | {"sequence": 1},
        one | {"attempt": 1},
        one | {"keep_until_offset": 0},
        one | {"local_activity": {"id": "l"}},
        one | {"task_token": "made up"},
        *(one | {"producer_id": f"{prefix}:me"} for prefix in ("wf", "act", "sa", "la")),
    ):
        with refused(400, "stream_invalid"):
            api.post(f"{stream}/records", body)
    assert log(api, stream) == []


@pytest.mark.parametrize("path", ["streams/s", OUTPUT, "activities/a/streams/output"])
def test_an_append_needs_its_stream_or_the_owner(api, path):
    with refused(404, "stream_not_found"):
        append(api, path, "a")


def test_the_server_names_each_kind_of_producer(api, worker, stream):
    run_id = worker.start()["run_id"]
    append(api, stream, "nameless")
    append(api, stream, "client", producer_id="p", attempt=4)
    task = worker.task()
    task.append(stream, "local", local_activity={"id": "l", "attempt": 2})
    task.complete(schedule_activity(), append_records("workflow", stream_id="s"))
    worker.activity().append(stream, "activity")
    alone = worker.start_activity("alone")["run_id"]
    worker.activity().append(stream, "standalone")

    records = read(api, stream)

    assert [(it["producer_id"], it["attempt"]) for it in records] == [
        (None, 0),
        ("p", 4),
        (f"la:{run_id}:l", 2),
        (f"wf:{run_id}", 1),
        (f"act:{run_id}:5", 1),
        (f"sa:{alone}", 1),
    ]
    assert len({it["writer"] for it in records}) == len(records)


def test_a_token_cannot_be_mixed_with_another_identity(api, worker, stream):
    worker.start()
    task = worker.task()
    with refused(400, "stream_invalid"):
        task.append(stream, "bare")
    task.complete(schedule_activity())
    attempt = worker.activity()
    for claim in ({"producer_id": "p"}, {"attempt": 9}, {"local_activity": {"id": "l"}}):
        with refused(400, "stream_invalid"):
            attempt.append(stream, "x", **claim)
    assert log(api, stream) == []


def test_an_append_tells_an_activity_that_it_should_cancel(api, worker):
    worker.start()
    worker.run(schedule_activity())
    attempt = worker.activity()
    assert not attempt.append(OUTPUT, "a")["cancel_requested"]
    signal(api)
    worker.run(command("RequestCancelActivityTask", activity_id="a"))
    assert attempt.append(OUTPUT, "b")["cancel_requested"]


def test_a_stale_activity_never_writes_to_the_next_user_of_its_workflow_id(api, worker):
    worker.start()
    worker.run(schedule_activity())
    stale = worker.activity()
    worker.start(id_conflict_policy="terminate_existing")
    with refused(409, "stream_closed"):
        stale.append(OUTPUT, "late")
    assert log(api, OUTPUT) == []


def test_outside_writers_racing_a_workflow_leave_no_gap_and_keep_their_order(api, worker):
    rounds, names = 10, [f"p{number}" for number in range(8)]
    worker.start()

    def write(name):
        for turn in range(rounds):
            for _ in range(1 + turn % 2):
                append(api, OUTPUT, [name, turn], producer_id=name, sequence=turn)

    with ThreadPoolExecutor(len(names)) as pool:
        writing = pool.map(write, names)
        for turn in range(rounds):
            worker.run(append_records(["workflow", turn]), history="new")
            signal(api)
        list(writing)

    assert [it["offset"] for it in read(api, OUTPUT)] == list(range(9 * rounds))
    bodies = standing(api, OUTPUT)
    for name in (*names, "workflow"):
        assert [turn for writer, turn in bodies if writer == name] == list(range(rounds))


@pytest.mark.parametrize(
    ("record", "why"),
    [
        ({"body": 1, "topik": "a"}, 'unknown field "records[1].topik" (the nearest is "topic")'),
        ({"topic": "a"}, 'the field "records[1].body" is required'),
        ({"body": 1, "topic": ""}, '"records[1].topic" should have at least 1'),
        ("text", '"records[1]" must be a JSON object'),
    ],
)
def test_a_bad_record_is_named(api, stream, record, why):
    with refused(400, "stream_invalid", match=why):
        api.post(f"{stream}/records", records=[{"body": 0}, record])
