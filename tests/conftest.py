"""The fixtures that every test may use. All of it is real: PostgreSQL, the server and its socket.

    from tests.support import eventually, refused

    def test_a_closed_stream_takes_no_more(api):
        api.post("streams/s")                                 # keywords are the JSON body
        api.post("streams/s/records", records=[{"body": 1}])
        api.post("streams/s/close")
        with refused(409, "stream_closed"):
            api.post("streams/s/records", records=[{"body": 2}])
        assert api.get("streams/s/records", from_offset=0)["closed"]   # keywords are the query
        with api.sse("streams/s/records/sse") as reader:
            assert reader.next().data["body"] == 1

`api`           An `Api` rooted at a fresh namespace, with streams on, on the shared server. Calls
                return the JSON of a 200 and raise `Refused` otherwise. Also `api.namespace`,
                `api.url`, `api.configure({"stream.maxBatchBytes": 10})`, `api.http` (plain httpx)
                and `api.on(another_server)`. Prefer it: it costs milliseconds.
`server`        The shared `Server`: `url`, `http`, `database`, `log()`, and `namespace()` for one
                more `Api`. Never stop it or move its clock.
`start_server`  `start_server("--pool-size", "5", env={...})` starts a private `Server`, which has
                `kill()`, `stop()`, `start()` and `restart()`, always on the same port. It costs a
                second or two. Those of one test are nodes of `database`, unless given
                `database=postgres.create_database()`, or a `--data-dir` or `--database-url`.
`database`      A private, migrated `Database`: `url`, `sql(query, *arguments)`, `value(...)`,
                `advance_clock(timedelta(...))` and `audit()`.
`postgres`      This process's cluster, for `create_database()`. A test that stops PostgreSQL
                makes its own, with `start_postgres()`.

After each test the audit runs on every namespace and database that it made. A test also fails if
any operation on its servers took more than `MAX_ROUNDS` rounds. A failed test shows what its
servers logged. `eventually(lambda: ...)` waits for a truthy value and returns it. All of
these block, and work in async tests too.
"""

import signal
from contextlib import ExitStack

import pytest

from tests.support import Postgres, Server


def pytest_configure():
    # A shell's background job ignores SIGINT, and so would every program that a test starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    with Postgres(tmp_path_factory.mktemp("postgres")) as cluster:
        yield cluster


@pytest.fixture
def start_postgres(tmp_path_factory):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(
            Postgres(tmp_path_factory.mktemp("postgres"), **options)
        )


@pytest.fixture
def database(postgres):
    with postgres.create_database() as private:
        yield private
        assert private.audit() == []


@pytest.fixture(scope="session")
def shared_server(postgres, tmp_path_factory):
    """The server behind `server`, for fixtures that outlive a test."""
    with (
        postgres.create_database() as shared,
        Server(tmp_path_factory.mktemp("server"), database=shared) as running,
    ):
        yield running


@pytest.fixture
def server(shared_server):
    shared_server.mark_log()
    already_made = len(shared_server.namespaces)
    yield shared_server
    for api in shared_server.namespaces[already_made:]:
        api.close()
        assert shared_server.database.audit(api.namespace) == []
    shared_server.check_rounds()


@pytest.fixture
def api(server):
    return server.namespace()


@pytest.fixture
def start_server(database, tmp_path_factory):
    default_database = database
    started = []

    def start(*flags, database=None, **options):
        if database is None and not {"--data-dir", "--database-url"} & set(flags):
            database = default_database
        started.append(Server(tmp_path_factory.mktemp("server"), flags, database, **options))
        started[-1].start()
        return started[-1]

    start.servers = started
    yield start
    with ExitStack() as stack:
        for node in reversed(started):
            stack.callback(node.close)
    for other in {node.database for node in started} - {None, default_database}:
        assert not other.is_reachable or other.audit() == []


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed:
        fixtures = getattr(item, "funcargs", None) or {}
        private = fixtures["start_server"].servers if "start_server" in fixtures else []
        for node in filter(None, [fixtures.get("shared_server"), *private]):
            report.sections.append((f"log of {node.url}", node.readable_log()))
    return report
