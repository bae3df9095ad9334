"""Age, retention and the hold on closed executions, on a server whose clock the tests move."""

import secrets
from datetime import timedelta

import pytest

from tests.support import Server, eventually, refused
from tests.support.streams import (
    OUTPUT,
    append,
    create_stream,
    log,
    read,
    signal,
    standing,
    subscribe,
)
from tests.support.worker import append_records, complete_workflow, continue_as_new, fail_workflow


@pytest.fixture(scope="module")
def own_server(postgres, tmp_path_factory):
    with (
        postgres.create_database() as database,
        Server(tmp_path_factory.mktemp("server"), database=database) as running,
    ):
        yield running


@pytest.fixture
def api(own_server):
    api = own_server.namespace()
    yield api
    assert own_server.database.audit(api.namespace) == []


@pytest.fixture
def pass_time(own_server, api):
    """Moves the clock, and returns once a sweep has seen the new time."""

    def move(**duration):
        witness = f"streams/{secrets.token_hex(4)}"
        api.post(witness, lifecycle={"retention": timedelta(**duration).total_seconds()})
        api.post(f"{witness}/close")
        own_server.database.advance_clock(timedelta(**duration))
        eventually(lambda: status(api, witness) == 404)

    return move


def status(api, path):
    return api.http.get(path).status_code


@pytest.mark.parametrize("retention", [0, -1, "8d"])
def test_retention_is_positive_and_at_most_the_namespaces(api, retention):
    with refused(400, "stream_invalid"):
        api.post("streams/s", lifecycle={"retention": retention})
    assert status(api, "streams/s") == 404


def test_retention_counts_from_the_close(api, worker, own_server, pass_time):
    api.post("streams/s", lifecycle={"retention": "1h"})
    append(api, "streams/s", "a", producer_id="p")
    worker.start()
    worker.run(create_stream(lifecycle={"retention": "1h"}), append_records("a"))
    pass_time(hours=2)
    api.post("streams/s/close")
    api.post("workflows/w/terminate")
    assert log(api, "streams/s") == log(api, OUTPUT) == ["a", "close"]

    pass_time(hours=2)

    eventually(lambda: (status(api, "streams/s"), status(api, f"{OUTPUT}/records")) == (404, 410))
    with refused(410, "stream_expired"):
        append(api, OUTPUT, "late")
    assert status(api, "workflows/w") == 200
    left = (
        "SELECT FROM tailrace.records WHERE namespace = $1 "
        "UNION ALL SELECT FROM tailrace.writers WHERE namespace = $1"
    )
    eventually(lambda: not own_server.database.sql(left, api.namespace))


def test_max_age_drops_old_records_but_never_the_close(api, pass_time):
    api.post("streams/s", lifecycle={"max_age": "3h"})
    append(api, "streams/s", "old")
    pass_time(hours=2)
    append(api, "streams/s", "young")
    api.post("streams/s/close")

    pass_time(hours=2)
    eventually(lambda: log(api, "streams/s") == ["young", "close"])
    pass_time(hours=4)
    eventually(lambda: log(api, "streams/s") == ["close"])


def test_age_drops_the_records_of_one_row_as_far_as_a_floor(api, own_server, worker, pass_time):
    api.post("streams/s", lifecycle={"max_age": "3h"})
    append(api, "streams/s", "a", "b", "c", "d")
    worker.start()
    worker.run(subscribe(stream_id="s", from_offset=2))
    pass_time(hours=2)
    append(api, "streams/s", "young", "too")
    counts = (
        "SELECT array_agg(record_count ORDER BY last_offset) FROM tailrace.records "
        "WHERE namespace = $1"
    )

    pass_time(hours=2)
    eventually(lambda: own_server.database.value(counts, api.namespace) == [2, 2])
    assert log(api, "streams/s") == ["c", "d", "young", "too"]
    api.post("workflows/w/terminate")
    pass_time(minutes=10)
    eventually(lambda: own_server.database.value(counts, api.namespace) == [2])
    assert log(api, "streams/s") == ["young", "too"]


def test_a_floor_puts_off_both_age_and_expiry(api, worker, pass_time):
    api.post("streams/aged", lifecycle={"max_age": "1h"})
    api.post("streams/closed", lifecycle={"retention": "1h"})
    append(api, "streams/aged", "below", "held")
    api.post("streams/closed/close")
    worker.start()
    worker.run(subscribe(stream_id="aged", from_offset=1), subscribe(stream_id="closed"))

    pass_time(hours=2)

    eventually(lambda: log(api, "streams/aged") == ["held"])
    assert log(api, "streams/closed") == ["close"]
    worker.run(complete_workflow())
    eventually(lambda: log(api, "streams/aged") == [] and status(api, "streams/closed") == 404)


def test_a_closed_execution_is_held_until_its_streams_expire(api, worker, pass_time):
    output = "activities/a/streams/output"
    worker.start_activity()
    attempt = worker.activity()
    attempt.append(output, "a")
    attempt.complete("result")
    worker.start("no streams")
    worker.run(complete_workflow())
    api.configure(retention="1h")

    pass_time(hours=1)

    eventually(lambda: status(api, "workflows/no streams") == 404)
    assert status(api, "activities/a") == 200
    assert read(api, output)[-1]["result"] == "result"
    api.configure(retention="7d")
    pass_time(days=7)
    eventually(lambda: status(api, "activities/a") == status(api, output) == 404)


def test_a_chains_stream_outlives_its_earlier_runs(api, worker, pass_time):
    first_run_id = worker.start()["run_id"]
    worker.run(append_records("a"), continue_as_new())

    pass_time(days=7)

    eventually(lambda: status(api, f"workflows/w?run_id={first_run_id}") == 404)
    worker.run(append_records("b"), complete_workflow())
    assert log(api, OUTPUT) == ["a", "b", "close"]


def test_a_reset_calls_off_an_expiry_but_revives_nothing(api, worker, pass_time):
    worker.start()
    point = worker.run(
        create_stream(stream_name="brief", lifecycle={"retention": "1h"}),
        create_stream(lifecycle={"retention": "3h"}),
        complete_workflow(),
    )
    pass_time(hours=2)
    eventually(lambda: status(api, "workflows/w/streams/brief/records") == 410)

    api.post("workflows/w/reset", workflow_task_finish_event_id=point["started_event_id"])
    pass_time(hours=2)

    append(api, OUTPUT, "alive")
    assert log(api, OUTPUT) == ["alive"]
    assert status(api, "workflows/w/streams/brief/records") == 410


def test_an_idle_client_producer_is_forgotten_to_make_room(api, own_server):
    api.configure({"stream.maxProducersPerStream": 1})
    api.post("streams/s", lifecycle={"retention": "1h"})
    append(api, "streams/s", "a", producer_id="idle")
    own_server.database.advance_clock(timedelta(hours=2))
    append(api, "streams/s", "b", producer_id="new")
    assert [it["producer_id"] for it in api.get("streams/s")["producers"]] == ["new"]


def writers(own_server, api):
    query = "SELECT number FROM tailrace.writers WHERE namespace = $1 ORDER BY number"
    return [row["number"] for row in own_server.database.sql(query, api.namespace)]


def test_a_tasks_writer_goes_with_its_run_or_with_its_withdrawn_records(
    own_server, api, worker, stream, pass_time
):
    append(api, stream, "client", producer_id="p")
    worker.start_activity()
    first = worker.activity()
    first.append(stream, "wrong")
    first.fail()
    second = worker.activity()
    second.append(stream, "right")
    second.complete()
    worker.start()
    worker.run(append_records("published", stream_id="s"), complete_workflow())
    assert writers(own_server, api) == [1, 2, 3, 4]

    pass_time(days=7)
    eventually(lambda: writers(own_server, api) == [1, 2])
    assert standing(api, stream) == ["client", "right", "published"]

    api.post(f"{stream}/truncate", new_base_offset=2)
    eventually(lambda: writers(own_server, api) == [1])


def test_a_retry_withdraws_what_a_reset_kept_from_a_run_that_is_deleted(
    own_server, api, worker, stream
):
    base = worker.start(retry_policy={"initial_interval": "1h"})["run_id"]
    worker.run(append_records("kept", stream_id="s"))
    signal(api)
    point = worker.task()["started_event_id"]
    api.post("workflows/w/reset", workflow_task_finish_event_id=point)
    api.delete("workflows/w", run_id=base)
    purges = "SELECT count(*) FROM tailrace.jobs WHERE key = $1"
    eventually(lambda: not own_server.database.value(purges, f"purge_run:{base}"))
    assert standing(api, stream) == ["kept"]

    worker.run(fail_workflow())
    assert standing(api, stream) == []
