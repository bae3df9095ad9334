import pytest

from tests.support.worker import Worker


@pytest.fixture
def worker(api):
    return Worker(api)
