"""Several streams on one connection."""

import pytest

from tests.support import refused
from tests.support.worker import Worker, append_records, complete_workflow

FEED = "feed/sse"
OUTPUT = "workflows/w/streams/output"


def append(api, source, *bodies):
    api.post(f"{source}/records", records=[{"body": body} for body in bodies])


def by_source(items):
    found = {}
    for item in items:
        record = item.get("record") or {"kind": item["error"]["reason"]}
        found.setdefault(item["source"], []).append(record.get("body", record["kind"]))
    return found


def test_each_source_ends_with_its_close_or_its_error(api):
    Worker(api).start()
    api.post("streams/a%2Fb")
    api.post("streams/doomed")
    append(api, "streams/a%2Fb", 1)
    append(api, "streams/doomed", 1)
    sources = ["streams/a%2Fb", OUTPUT, "streams/absent", "streams/doomed", OUTPUT]
    with api.sse(FEED, source=sources) as reader:
        items = reader.take(3)
        api.delete("streams/doomed")
        append(api, "streams/a%2Fb", 2)
        Worker(api).run(append_records("x"), complete_workflow())
        api.post("streams/a%2Fb/close")
        items += reader.until_end()
    assert by_source(items) == {
        "streams/a%2Fb": [1, 2, "close"],
        OUTPUT: ["x", "close"],
        "streams/absent": ["stream_not_found"],
        "streams/doomed": [1, "stream_expired"],
    }


def test_the_id_of_any_event_resumes_all_the_sources(api):
    sources = ["streams/a", "streams/absent", "streams/b"]
    for source in sources[::2]:
        api.post(source)
        append(api, source, 1, 2)
        api.post(f"{source}/close")
    items, place = [], None
    for _ in range(7):
        with api.sse(FEED, source=sources, last_event_id=place) as reader:
            items += reader.take(1)
            place = reader.last_event_id
    assert list(by_source(items).values()) == [
        [1, 2, "close"],
        ["stream_not_found"],
        [1, 2, "close"],
    ]
    with api.sse(FEED, source=sources, last_event_id=place) as reader:
        assert reader.response.status_code == 204
    with refused(400, "stream_invalid"), api.sse(FEED, source=sources[::-1], last_event_id=place):
        pass


def test_a_resumed_source_never_reads_another_stream_of_its_name(api):
    api.post("streams/s")
    append(api, "streams/s", "old")
    with api.sse(FEED, source="streams/s") as reader:
        place = reader.next().id
    api.delete("streams/s")
    api.post("streams/s")
    append(api, "streams/s", "new", "newer")
    with api.sse(FEED, source="streams/s", last_event_id=place) as reader:
        assert by_source(reader.until_end()) == {"streams/s": ["stream_expired"]}


def test_a_hundred_sources_may_be_created_later_and_their_id_fits_a_header(api):
    sources = [f"streams/s{number}" for number in range(100)]
    with api.sse(FEED, source=sources, create_wait="60s") as reader:
        for source in sources:
            api.post(source)
            append(api, source, source)
        assert by_source(reader.take(100)) == {source: [source] for source in sources}
        place = reader.last_event_id
    assert len(place) < 4096
    append(api, sources[-1], "more")
    with api.sse(FEED, source=sources, last_event_id=place) as reader:
        assert by_source(reader.take(1)) == {sources[-1]: ["more"]}


def test_a_long_backlog_does_not_hold_up_the_other_sources(api):
    for source, count in [("streams/long", 1000), ("streams/short", 1)]:
        api.post(source)
        append(api, source, *range(count))
    with api.sse(FEED, source=["streams/long", "streams/short"]) as reader:
        items = reader.take(1001)
    assert by_source(items) == {"streams/long": list(range(1000)), "streams/short": [0]}
    assert items[-1]["source"] == "streams/long"


@pytest.mark.parametrize("sources", [None, ["channels/c"], ["streams/s"] * 101])
def test_malformed_sources_are_refused(api, sources):
    with refused(400, "stream_invalid"), api.sse(FEED, source=sources):
        pass
