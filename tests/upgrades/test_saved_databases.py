"""A database that a release wrote opens in every later one, and its open workflows run on."""

from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from tailrace import Client, Worker
from tests.support import Api
from tests.upgrades import operated
from tests.upgrades.programs import WORKER

SAVED = sorted((Path(__file__).parent / "saved").glob("*.sql"))


def test_each_release_has_saved_a_database():
    assert [it.stem for it in SAVED][:2] == ["0.1", "0.2"]


@pytest.fixture
def upgraded(dump, postgres, start_server):
    """Today's server on a saved database, two hours after it was saved."""
    database = postgres.create_database(migrated=False)
    database.execute(dump.read_text())
    age = database.value("SELECT now() - max(start_time) FROM tailrace.runs")
    database.advance_clock(timedelta(hours=2) - age)
    return start_server(database=database)


@pytest.mark.parametrize("dump", SAVED[1:], ids=lambda dump: dump.stem)
def test_saved_limits_builds_schedules_and_batches_go_on(upgraded):
    assert upgraded.database.audit() == []
    with closing(Api(upgraded.url, operated.NAME)) as api:
        operated.finish(api)
    assert upgraded.database.audit() == []


@pytest.mark.parametrize("dump", SAVED, ids=lambda dump: dump.stem)
async def test_a_saved_database_opens_and_runs_to_the_end(upgraded):
    api = Api(upgraded.url, "default")

    data, close = api.get("streams/closed/records")["records"]
    assert (data["body"], data["topic"], close["result"]) == ("a\0b", "t", "kept")
    repeat = {"records": [{"body": 3}], "producer_id": "p", "sequence": 1}
    assert api.post("streams/numbers/records", repeat)["deduplicated"]
    api.post("workflows/parent/signal/note", input="before", request_id="first-note")

    api.post("workflows/parent/signal/note", input="after")
    api.post("channels/deploys/notify", position="v2")
    api.post("streams/numbers/records", records=[{"body": 4}, {"body": 5}])
    api.post("streams/numbers/close")
    async with Client(upgraded.url) as client, Worker(client, **WORKER):
        parent, reciter = map(client.get_workflow_handle, ("parent", "reciter"))
        assert await parent.result() == [15, "v2", ["before", "after"]]
        assert await reciter.result() == 2
        assert (await reciter.stream("output").transcript()).bodies == ["begun", "a", "b"]
    api.close()
