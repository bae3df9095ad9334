"""A node says when its writes have stopped, and gets going again by itself."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.support import eventually, refused
from tests.support.proxy import Relay
from tests.support.stalls import open_transaction, stalled_commits
from tests.support.worker import Worker, start_timer

SWEEP_TIME = "SELECT run_time - now() FROM tailrace.jobs WHERE key = 'sweep:all'"


def append(api):
    return api.post("streams/s/records", records=[{"body": 1}])


def logged(server, message):
    return [entry for entry in server.log_entries() if entry["message"] == message]


def locked_table(database):
    return open_transaction(database, "LOCK tailrace.records")


@pytest.mark.parametrize(
    ("fault", "cause"), [(stalled_commits, "to write and commit"), (locked_table, "whole table")]
)
def test_readiness_fails_and_the_log_says_why_while_commits_have_stopped(
    start_server, database, fault, cause
):
    server = start_server()
    api = server.namespace()
    api.post("streams/s")
    with ThreadPoolExecutor() as threads, fault(database):
        appended = threads.submit(append, api)
        [entry] = eventually(lambda: logged(server, "commits have stopped"))
        unready = server.http.get("/readyz")
    assert cause in entry["cause"]
    assert unready.status_code == 503
    assert cause in unready.json()["message"]
    assert appended.result()["first_offset"] == 0
    assert server.is_ready()


def test_connections_that_go_silent_are_replaced(start_server, database):
    with Relay(database) as relay:
        server = start_server("--database-url", relay.url)
        api = server.namespace()
        api.post("streams/s")
        relay.silence()
        with refused(503):
            append(api)
        closed = logged(server, "closing a database connection that is silent")
        # It was found out, and did not just reach the limit on a loan.
        assert closed[0]["seconds"] < 45
        eventually(lambda: api.http.post("streams/t").status_code == 200)
        eventually(server.is_ready)


@pytest.mark.parametrize("is_running", [True, False], ids=["running", "stopped"])
def test_work_goes_on_when_a_clock_that_ran_ahead_is_corrected(start_server, database, is_running):
    server = start_server()
    api = server.namespace()
    worker = Worker(api)
    database.advance_clock(timedelta(days=2))
    worker.start()
    worker.run(start_timer("t", "1h"))
    eventually(lambda: database.value(SWEEP_TIME) > timedelta(days=1))
    if not is_running:
        server.kill()
    # A job that is due at once, and one that a node had leased when it died.
    database.execute(
        """
        INSERT INTO tailrace.jobs (namespace, key, due_time, run_time, set_time, leased, job)
        SELECT 'default', 'purge_run:' || leased, now, now + lease, now, leased,
            '{"type":"purge_run","run_id":"r"}'
        FROM tailrace.now() AS now,
            (VALUES (false, interval '0'), (true, '1s')) AS v (leased, lease)
        """
    )
    database.advance_clock(timedelta(days=-2))
    if not is_running:
        server.start()

    api.post("streams/brief", lifecycle={"retention": "10ms"})
    api.post("streams/brief/close")
    eventually(lambda: api.http.get("streams/brief").status_code == 404)
    kinds = "SELECT array_agg(split_part(key, ':', 1) ORDER BY key) FROM tailrace.jobs"
    eventually(lambda: database.value(kinds) == ["alarm", "sweep"])
    assert "TimerFired" not in worker.types()
    assert logged(server, "the database's clock has gone back")


def test_a_job_of_an_unknown_kind_is_kept_and_a_backlog_of_jobs_starves_nobody(
    start_server, database
):
    server = start_server()
    worker = Worker(server.namespace())
    worker.start()
    # Each of the flood's purges waits for the table, and is due again, older than any timer.
    with open_transaction(database, "LOCK tailrace.ring_pages"):
        database.execute(
            """
            INSERT INTO tailrace.jobs (namespace, key, due_time, run_time, job)
            SELECT 'flood', 'purge_ring:' || n, '2020-01-01', '2020-01-01', convert_to(
                json_build_object('type', 'purge_ring', 'incarnation', gen_random_uuid())::text,
                'UTF8'
            ) FROM generate_series(1, 20000) n;
            INSERT INTO tailrace.jobs (namespace, key, due_time, run_time, job)
            VALUES ('default', 'novel:1', now(), now(), '{"type":"novel"}')
            """
        )
        eventually(lambda: database.value("SELECT count(*) >= 900 FROM tailrace.jobs WHERE leased"))
        worker.run(start_timer("t", "10ms"))
        worker.wait_for_event("TimerFired")
        assert database.value("SELECT count(*) FROM tailrace.jobs WHERE run_time < '2021-01-01'")
        eventually(
            lambda: database.value("SELECT failures FROM tailrace.jobs WHERE key = 'novel:1'")
        )
        database.execute("DELETE FROM tailrace.jobs WHERE namespace = 'flood'")
    assert logged(server, "a job failed")[0]["job"] == "novel:1"
    database.execute("DELETE FROM tailrace.jobs WHERE key = 'novel:1'")
