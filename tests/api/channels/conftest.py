import pytest

from tests.support import Server
from tests.support.channels import LOOPBACK, Hook
from tests.support.worker import Worker


@pytest.fixture(scope="session")
def posting_server(postgres, tmp_path_factory):
    folder, flags = tmp_path_factory.mktemp("server"), ["--callback-allow", LOOPBACK]
    with postgres.create_database() as shared, Server(folder, flags, shared) as running:
        yield running


@pytest.fixture
def shared_server(posting_server):
    return posting_server


@pytest.fixture
def worker(api):
    """Its workflow `w` is open and has no task."""
    worker = Worker(api)
    worker.start()
    worker.run()
    return worker


@pytest.fixture(params=["channels/c", "workflows/w/channels/c"], ids=["independent", "linked"])
def channel(request, worker):
    return request.param


@pytest.fixture
def hook():
    with Hook() as endpoint:
        yield endpoint
