import pytest

from tests.support.worker import Worker


@pytest.fixture
def worker(api):
    return Worker(api)


@pytest.fixture
def stream(api):
    """The path of the open standalone stream `s`."""
    api.post("streams/s")
    return "streams/s"
