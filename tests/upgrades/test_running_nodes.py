"""A node that is still running when its database is migrated writes nothing more."""

from datetime import timedelta

from app.store.schema import SCHEMA_VERSION
from tests.support import eventually, release
from tests.support.worker import Worker, schedule_activity, start_timer

TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = 'tailrace'"
NODE_STATEMENTS = """
    SELECT max(query_start) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'tailrace'
"""


def contents(database):
    names = [row["tablename"] for row in database.sql(TABLES)]
    return {
        name: database.value(f"SELECT array_agg(t::text ORDER BY t::text) FROM tailrace.{name} t")
        for name in names
    }


def set_up(server):
    """Leaves work for the job runner, the sweep and the purges. Returns the writes to try."""
    api = server.namespace()
    worker = Worker(api)
    worker.start()
    worker.run(schedule_activity(), start_timer("t", "30m"))
    attempt = worker.activity()
    api.post("streams/s")
    api.post("streams/s/records", records=[{"body": 1}], producer_id="p", sequence=0)
    api.post("streams/old", lifecycle={"retention": "30m"})
    api.post("streams/old/records", records=[{"body": 1}])
    api.post("streams/old/close")
    start = {"workflow_type": "T", "task_queue": "q"}
    return api, [
        ("POST", "streams/new", {}),
        ("POST", "streams/s/records", {"records": [{"body": 2}]}),
        ("POST", "streams/s/finish-writing", {"producer_id": "p"}),
        ("DELETE", "streams/s", None),
        ("POST", "workflows/new", start),
        ("POST", "workflows/w/signal/s", {}),
        ("POST", "workflows/w/terminate", {}),
        ("POST", "activity-tasks/complete", {"task_token": attempt.token}),
        ("PATCH", api.url, {"retention": "1s"}),
        ("POST", f"{server.url}/api/v1/namespaces", {"name": "new"}),
    ]


def try_writes(api, writes):
    return [api.http.request(method, path, json=body).status_code for method, path, body in writes]


def let_jobs_fall_due(database):
    """Returns once the node has had time to look for jobs more than once."""
    database.advance_clock(timedelta(minutes=45))
    enough = database.value("SELECT now()") + timedelta(seconds=1.5)
    eventually(lambda: (database.value(NODE_STATEMENTS) or enough) > enough)


def test_a_released_node_fails_its_writes_and_damages_nothing(postgres, start_server):
    database = postgres.create_database(migrated=False)
    old = start_server(database=database, **release.server())
    api, writes = set_up(old)
    start_server(database=database).stop()
    before = contents(database)

    let_jobs_fall_due(database)
    # It no longer finds a run's activities, which have moved to rows of their own.
    assert set(try_writes(api, writes)) <= {404, 500, 503}
    assert try_writes(api, writes[:2]) == [503, 503]
    assert contents(database) == before

    old.kill()
    new = api.on(start_server(database=database))
    Worker(new).wait_for_event("TimerFired")
    eventually(lambda: new.http.get("streams/old").status_code == 404)
    assert new.post("streams/s/records", records=[{"body": 2}])["first_offset"] == 1


def test_a_node_leaves_the_balancer_when_the_schema_moves_on(start_server, database):
    server = start_server()
    api, writes = set_up(server)
    eventually(lambda: database.value("SELECT count(*) FROM tailrace.pollers") == 2)
    # As a migration does, this waits for the transactions that have read the version.
    database.execute(
        "BEGIN; LOCK tailrace.migrations; "
        f"INSERT INTO tailrace.migrations VALUES ({SCHEMA_VERSION + 1}, 'later'); COMMIT"
    )
    eventually(lambda: "the database's schema has changed" in server.log())
    before = contents(database)

    let_jobs_fall_due(database)
    assert set(try_writes(api, writes)) == {503}
    assert api.http.get("streams/s").status_code == 503
    assert contents(database) == before
    unready = server.http.get("/readyz")
    assert unready.status_code == 503
    assert "upgrade this server" in unready.json()["message"]
    assert server.log().count("the database's schema has changed") == 1
