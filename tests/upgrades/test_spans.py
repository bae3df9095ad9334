"""Release 0.1 stored a row for each record. A stream goes on from those with rows of several."""

from tests.support import eventually, release
from tests.support.streams import append, log, read

COUNTS = "SELECT array_agg(record_count ORDER BY last_offset) FROM tailrace.records"
APPENDS = [
    [{"body": "alone"}],
    [{"body": 1}, {"body": None}],
    [{"body": 1, "topic": "é"}, {"body": 2}, {"body": 3, "metadata": {"topic": {}}}],
]
FILE = "SELECT pg_relation_filenode('tailrace.records')"


def test_a_stream_has_rows_of_both_releases(postgres, start_server):
    database = postgres.create_database(migrated=False)
    old = start_server(database=database, **release.server())
    api = old.namespace()
    api.post("streams/s", lifecycle={"max_items": 10})
    append(api, "streams/s", 0, 1, topic="a")
    last = {"topic": "b", "producer_id": "p", "sequence": 1}
    append(api, "streams/s", 2, "é", {"n": 4.0}, **last)
    api.post("streams/mixed")
    repeats = [
        {"records": records, "producer_id": f"p{number}", "sequence": 1}
        for number, records in enumerate(APPENDS)
    ]
    for body in repeats:
        api.post("streams/mixed/records", body)
    before, file = read(api, "streams/s"), database.value(FILE)

    old_api, api = api, api.on(start_server(database=database))

    assert database.value(FILE) == file
    assert append(api, "streams/s", 2, "é", {"n": 4.0}, **last)["deduplicated"]
    assert all(api.post("streams/mixed/records", body)["deduplicated"] for body in repeats)
    api.delete("streams/mixed")
    append(api, "streams/s", 5, 6, 7, 8, topic="a")
    eventually(lambda: database.value(COUNTS) == [1, 1, 1, 1, 1, 4])
    assert read(api, "streams/s")[:5] == before
    assert log(api, "streams/s", from_offset=4, to_offset=7) == [{"n": 4.0}, 5, 6]
    assert log(api, "streams/s", topic="a") == [0, 1, 5, 6, 7, 8]
    assert log(api, "streams/s", topic="a", last_n=5) == [1, 5, 6, 7, 8]
    # A node of 0.1 that was left running must not take a row for one record.
    for query in ("", "topic=a", "topic_prefix=a&from_offset=5&to_offset=7", "last_n=2"):
        assert old_api.http.get(f"streams/s/records?{query}").status_code == 500
    old.kill()

    append(api, "streams/s", 9, 10, 11)
    eventually(lambda: database.value(COUNTS) == [1, 1, 1, 4, 3])
    append(api, "streams/s", 12, 13, 14, 15)
    eventually(lambda: database.value(COUNTS) == [3, 3, 4])
    assert log(api, "streams/s") == list(range(6, 16))
