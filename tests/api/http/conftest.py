import pytest

from tests.support import Server
from tests.support.probe import COMMAND
from tests.support.tokens import SECRET, token


@pytest.fixture(scope="session")
def probe_server(postgres, tmp_path_factory):
    flags = ["--sse-comment-seconds", "1", "--cors-origin", "https://app.example"]
    with (
        postgres.create_database() as database,
        Server(tmp_path_factory.mktemp("probe"), flags, database, command=COMMAND) as server,
    ):
        yield server


@pytest.fixture
def probe(probe_server):
    """A fresh namespace on a server that has the routes of `tests.support.probe`."""
    probe_server.mark_log()
    return probe_server.namespace()


@pytest.fixture(scope="session")
def secured_server(postgres, tmp_path_factory):
    flags = ["--auth-secret", SECRET]
    with (
        postgres.create_database() as database,
        Server(tmp_path_factory.mktemp("secured"), flags, database, command=COMMAND) as server,
    ):
        yield server


@pytest.fixture
def admin(secured_server):
    """A fresh namespace on a server with a key, called as the system admin."""
    secured_server.mark_log()
    return secured_server.namespace(token=token("*:admin"))
