from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.support import eventually, refused
from tests.support.channels import counters


@pytest.mark.parametrize(
    ("size", "last", "position"),
    [(2, 3, None), (20, 45, None), (9, 20, "x" * 1000)],
    ids=["few", "many", "large"],
)
def test_a_ring_is_paged_and_shows_its_gap(api, channel, size, last, position):
    api.configure(
        {"channel.retainedNotifications": size, "channel.linkedRetainedNotifications": size}
    )
    for _ in range(last):
        api.post(f"{channel}/notify", position=position)
    for after in range(last + 1):
        page = api.get(f"{channel}/notifications", after_counter=after, max_notifications=9)
        assert counters(page["notifications"]) == [*range(max(after, last - size), last + 1)][1:10]
        assert page["gap"] == (after < last - size)


def test_long_polls_and_sse_wait_for_a_notify(api, channel):
    with ThreadPoolExecutor() as pool, api.sse(f"{channel}/notifications/sse") as reader:
        poll = pool.submit(api.get, f"{channel}/notifications", wait="20s")
        api.post(f"{channel}/notify", position="\0", metadata={"a": None})
        event = reader.next()
        assert poll.result()["notifications"] == [event.data]
    assert (event.data["position"], event.data["metadata"]) == ("\0", {"a": None})
    api.post(f"{channel}/notify")
    with api.sse(f"{channel}/notifications/sse", last_event_id=event.id) as reader:
        assert counters(reader.take(1)) == [2]
    with api.sse(f"{channel}/notifications/sse", last_event_id="9-old") as reader:
        assert [(it["counter"], it.get("gap")) for it in reader.take(2)] == [(1, True), (2, None)]


def test_following_a_linked_channel_ends_with_its_run(api, worker):
    with api.sse("workflows/w/channels/c/notifications/sse") as reader:
        api.post("workflows/w/terminate")
        assert reader.until_end() == []
    with refused(404):
        api.get("workflows/w/channels/c/notifications")


def test_an_idle_channel_ends_and_its_counter_hides_nothing_of_the_next(api):
    api.post("channels/c/notify", counter=9)
    old = api.get("channels/c")["incarnation"]
    api.configure({"channel.retention": "1ms"})
    eventually(lambda: api.get("channels")["channels"] == [])
    api.configure({"channel.retention": None})
    api.post("channels/c/notify")
    page = api.get("channels/c/notifications", after_counter=9, incarnation=old)
    assert (counters(page["notifications"]), page["gap"]) == ([1], True)


def test_a_notify_that_races_the_idle_deletion_is_not_lost(start_server, database):
    api, incarnations, counter = start_server().namespace(), set(), 0
    # Each round makes the channels due, until a sweep has come between that and a notify.
    while len(incarnations) <= 20:
        counter += 1
        database.advance_clock(timedelta(hours=1))
        for name in range(20):
            api.post(f"channels/{name}/notify", counter=counter)
            page = api.get(f"channels/{name}/notifications", after_counter=counter - 1)
            assert counters(page["notifications"]) == [counter]
            incarnations.add(page["incarnation"])
    assert {it["latest"]["counter"] for it in api.get("channels")["channels"]} == {counter}


def test_the_list_is_paged(api):
    for name in "bca":
        api.post(f"channels/{name}/notify")
    first = api.get("channels", page_size=2)
    last = api.get("channels", next_page_token=first["next_page_token"])
    assert [it["channel"] for it in first["channels"] + last["channels"]] == ["a", "b", "c"]
    assert last["next_page_token"] is None


def test_a_bad_notify_changes_nothing(api):
    bad = [("counter", it) for it in (0, -1, True, 1.5, "1", 2**53)]
    for field, value in [*bad, ("position", "é" * 513), ("metadata", {"a": "x" * 2048})]:
        with refused(400, match=field):
            api.post("channels/c/notify", {field: value})
    with refused(400, match="Only the server"):
        api.post("channels/stream%2Fs/notify")
    assert api.get("channels")["channels"] == []


def test_notifies_are_rate_limited(api):
    api.configure({"channel.notifyPerSecond": 1})
    assert 429 in {api.http.post("channels/c/notify").status_code for _ in range(20)}
