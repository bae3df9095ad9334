"""Caps on size and on counts, and truncation."""

import pytest

from tests.support import refused
from tests.support.streams import (
    OUTPUT,
    append,
    close_stream,
    create_stream,
    log,
    park,
    read_page,
    refusals,
    sized,
    subscribe,
)
from tests.support.worker import append_records, complete_workflow, continue_as_new

BUDGET = "stream.ownedStreamsMaxBytesPerWorkflow"


@pytest.mark.parametrize(
    ("limit", "fits", "too_much"),
    [
        ("stream.maxMessageBytes", [sized(100)], [1, sized(101)]),
        ("stream.maxBatchBytes", [sized(50)] * 2, [sized(50), sized(51)]),
        ("stream.maxStoredBytes", [sized(100)], [sized(101)]),
    ],
)
def test_a_request_that_could_never_fit_is_a_413(api, stream, limit, fits, too_much):
    api.configure({limit: 100})
    append(api, stream, *fits)
    with refused(413, "stream_too_large", match=limit) as caught:
        append(api, stream, *too_much)
    assert caught.value.details["limit"] == limit
    assert log(api, stream) == fits


def test_an_append_takes_at_most_1000_records(api, stream):
    with refused(413, "stream_too_large"):
        append(api, stream, *range(1001))
    assert append(api, stream, *range(1000))["next_offset"] == 1000


@pytest.fixture(params=["max_items", "max_bytes", "stream.maxStoredBytes"])
def room_for_three(request, api):
    """The name of a limit, and a lifecycle under which it admits three one-digit records."""
    if request.param.startswith("stream."):
        api.configure({request.param: 3})
        return request.param, {}
    return request.param, {request.param: 3}


def test_a_full_stream_drops_its_oldest_records(api, room_for_three):
    api.post("streams/s", lifecycle=room_for_three[1])
    append(api, "streams/s", 1, 2, 3)
    append(api, "streams/s", 4, 5)
    api.post("streams/s/close", result=sized(50))

    assert log(api, "streams/s") == [3, 4, 5, "close"]
    with refused(410, "stream_expired") as caught:
        log(api, "streams/s", from_offset=1)
    assert caught.value.details["base_offset"] == 2


def test_a_stream_that_refuses_when_full_takes_more_once_truncated(api, room_for_three):
    limit, lifecycle = room_for_three
    api.post("streams/s", lifecycle=lifecycle | {"on_full": "refuse"})
    append(api, "streams/s", 1, 2)

    with refused(429, "stream_too_large") as caught:
        append(api, "streams/s", 3, 4)
    with refused(413, "stream_too_large"):
        append(api, "streams/s", 3, 4, 5, 6)

    assert caught.value.details["limit"] == limit
    assert "retry-after" in caught.value.response.headers
    api.post("streams/s/truncate", new_base_offset=1)
    append(api, "streams/s", 3, 4)
    assert log(api, "streams/s") == [2, 3, 4]


def test_a_full_stream_still_takes_a_marker_and_its_close(api, worker):
    api.post("streams/s", lifecycle={"max_items": 1, "on_full": "refuse"})
    worker.start_activity()
    first = worker.activity()
    first.append("streams/s", "a")
    first.fail()
    worker.activity().append("streams/s")
    api.post("streams/s/close")
    assert log(api, "streams/s") == ["a", "superseded", "close"]


def test_one_task_trims_records_that_it_has_only_just_written(api, worker):
    worker.start()
    worker.run(
        create_stream(lifecycle={"max_items": 2}), append_records(1, 2, 3), append_records(4)
    )
    assert log(api, OUTPUT) == [3, 4]


def test_truncation_only_moves_up_and_never_takes_the_close(api, stream):
    append(api, stream, "a", "b", "c")
    with refused(400, "stream_offset"):
        api.post(f"{stream}/truncate", new_base_offset=4)
    api.post(f"{stream}/close")

    bases = [api.post(f"{stream}/truncate", new_base_offset=it) for it in (2, 1, 4)]

    assert [it["base_offset"] for it in bases] == [2, 2, 3]
    assert log(api, stream) == ["close"]
    assert api.get(stream)["stored_bytes"] == 0


def test_an_owners_streams_share_a_budget_and_the_workflow_outlives_it(api, worker):
    api.configure({BUDGET: 100})
    worker.start()
    append(api, OUTPUT, sized(60))
    worker.run(
        append_records(sized(30), stream_name="second"),
        append_records(sized(11), stream_name="third"),
        create_stream(stream_id="adopted"),
    )

    for path in (OUTPUT, "workflows/w/streams/second", "streams/adopted"):
        with refused(429, "stream_too_large") as caught:
            append(api, path, sized(11))
        assert caught.value.details["limit"] == BUDGET
    task = worker.run(append_records(sized(10)), complete_workflow())
    assert refusals(task) == [("AppendStreamRecords", "stream_too_large")]
    assert api.get("workflows/w/result")["status"] == "completed"


def test_what_an_append_trims_goes_back_to_the_budget(api, worker):
    api.configure({BUDGET: 100})
    worker.start()
    worker.run(create_stream(lifecycle={"max_items": 1}), append_records(sized(60)))
    append(api, OUTPUT, sized(70))
    assert log(api, OUTPUT) == [sized(70)]


def test_only_open_streams_count_against_an_owner(api, worker):
    api.configure({"stream.maxOwnedStreamsPerWorkflow": 1})
    worker.start()
    append(api, OUTPUT, "a")
    with refused(429, "stream_exhausted", match="stream.maxOwnedStreamsPerWorkflow"):
        append(api, "workflows/w/streams/second", "x")

    worker.run(
        create_stream(stream_id="adopted"),
        close_stream(stream_name="never written"),
        close_stream(),
        append_records("b", stream_name="second"),
    )

    assert refusals(worker.task()) == [("CreateStream", "stream_exhausted")]
    assert log(api, "workflows/w/streams/second") == ["b"]
    with refused(404, "stream_not_found"):
        api.get("streams/adopted")


def test_subscriptions_and_parked_wakes_share_a_limit(api, worker):
    api.configure({"stream.maxSubscriptionsPerWorkflow": 2})
    worker.start()
    worker.run(subscribe(), park(), subscribe(), read_page(), subscribe(stream_name="more"), park())
    assert refusals(worker.task()) == [
        ("SubscribeStream", "stream_exhausted"),
        ("ReadStream", "stream_exhausted"),
    ]
    with refused(429, "stream_exhausted", match="stream.maxSubscriptionsPerWorkflow"):
        api.post("workflows/w/subscriptions", stream_name="more")


def test_a_stream_limits_its_client_producers(api, worker, stream):
    api.configure({"stream.maxProducersPerStream": 1})
    append(api, stream, "a", producer_id="p")
    with refused(429, "stream_exhausted", match="stream.maxProducersPerStream"):
        append(api, stream, "x", producer_id="q")

    append(api, stream, "b", producer_id="p", attempt=1)
    append(api, stream, "c")
    worker.start()
    worker.run(append_records("d", stream_id="s"))
    assert log(api, stream) == ["a", "b", "c", "d"]


def test_a_stream_limits_the_open_runs_that_read_it(api, worker, stream):
    api.configure({"stream.maxConsumersPerStream": 1})
    worker.start()
    worker.run(subscribe(stream_id="s"), continue_as_new())
    worker.start("second")
    with refused(429, "stream_exhausted", match="stream.maxConsumersPerStream"):
        api.post("workflows/second/subscriptions", stream_id="s")
    api.post("workflows/w/terminate")
    assert api.post("workflows/second/subscriptions", stream_id="s") == {"start_offset": 0}
