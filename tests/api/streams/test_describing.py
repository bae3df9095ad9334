"""Describing streams, and listing an owner's."""

from tests.support import refused
from tests.support.worker import Worker, append_records, command, complete_workflow, continue_as_new

OUTPUT = "workflows/w/streams/output"


def test_a_description_has_the_extent_the_producers_and_the_close(api):
    incarnation = api.post("streams/s", lifecycle={"max_items": 2})["incarnation"]
    api.post("streams/s/records", producer_id="p", sequence=4, records=[{"body": "ab"}] * 2)
    api.post("streams/s/records", producer_id="q", attempt=2, records=[{"body": "ab"}])
    api.post("streams/s/finish-writing", producer_id="p")
    assert api.get("streams/s")["status"] == "open"
    close = api.post("streams/s/close", result={"n": 1})
    found = api.get("streams/s")
    expected = {
        "stream_id": "s",
        "stream_name": None,
        "incarnation": incarnation,
        "owner": None,
        "status": "closed",
        "base_offset": 1,
        "head_offset": 4,
        "record_count": 2,
        "stored_bytes": 8,
        "closed": True,
        "close": close,
        "close_time": close["time"],
        "consumers": [],
    }
    assert {name: found[name] for name in expected} == expected
    assert (found["lifecycle"]["max_items"], found["expire_time"] > close["time"]) == (2, True)
    assert [
        (it["producer_id"], it["attempt"], it["sequence"], it["finished"])
        for it in found["producers"]
    ] == [("p", 0, 4, True), ("q", 2, None, False)]


def test_a_description_names_the_runs_that_read_the_stream(api):
    api.post("streams/s")
    api.post("streams/s/records", records=[{"body": 0}, {"body": 1}])
    run_id = Worker(api).start()["run_id"]
    api.post("workflows/w/subscriptions", stream_id="s", from_offset=1)
    assert api.get("streams/s")["consumers"] == [{"workflow_id": "w", "run_id": run_id, "floor": 1}]


def test_a_name_never_written_is_empty_and_then_closed_by_its_owner(api):
    for path in ("streams/s", OUTPUT, "activities/a/streams/output"):
        with refused(404, "stream_not_found"):
            api.get(path)
    worker = Worker(api)
    run_id = worker.start()["run_id"]
    before = api.get(OUTPUT)
    assert (before["head_offset"], before["close"], before["producers"]) == (0, None, [])
    assert before["owner"] == {"workflow_id": "w", "activity_id": None, "first_run_id": run_id}
    worker.run(complete_workflow(7))
    after = api.get(OUTPUT)
    assert (after["close"]["result"], after["incarnation"]) == (7, before["incarnation"])


def test_an_owner_lists_its_streams_by_name_across_its_runs(api):
    worker = Worker(api)
    run_id = worker.start()["run_id"]
    worker.run(append_records(1, stream_name="c"), continue_as_new())
    worker.run(
        command("CreateStream", stream_id="b"),
        *[append_records(1, stream_name=name) for name in "ba"],
        complete_workflow(),
    )
    worker.start()
    assert api.get("workflows/w/streams") == {"streams": [], "next_page_token": None}
    pages = [api.get("workflows/w/streams", run_id=run_id, page_size=2)]
    token = pages[0]["next_page_token"]
    pages.append(api.get("workflows/w/streams", run_id=run_id, page_size=2, next_page_token=token))
    names = [[(it["stream_id"], it["stream_name"]) for it in page["streams"]] for page in pages]
    assert names == [[(None, "a"), ("b", None)], [(None, "b"), (None, "c")]]
    assert pages[1]["next_page_token"] is None
    with refused(400, "stream_invalid", "next_page_token"):
        api.get("workflows/w/streams", next_page_token="nonsense")


def test_a_standalone_activity_lists_and_describes_its_streams(api):
    with refused(404):
        api.get("activities/a/streams")
    worker = Worker(api)
    run_id = worker.start_activity()["run_id"]
    worker.activity().append("activities/a/streams/log", "x")
    (listed,) = api.get("activities/a/streams")["streams"]
    described = api.get("activities/a/streams/log")
    assert listed.items() <= described.items()
    assert [it["producer_id"] for it in described["producers"]] == [f"sa:{run_id}"]
