import pytest

from tests.faults.commit_cutter import CommitCutter
from tests.support import Server, free_port


@pytest.fixture(scope="module")
def cut_node(postgres, tmp_path_factory):
    """A node that reaches its database through `cut_node.cutter`."""
    port = free_port()
    with postgres.create_database() as database, CommitCutter(database) as cutter:
        flags = ["--database-url", cutter.url, "--callback-allow", f"http://127.0.0.1:{port}"]
        with Server(tmp_path_factory.mktemp("server"), flags, database, port=port) as node:
            node.cutter = cutter
            yield node
        assert database.audit() == []
