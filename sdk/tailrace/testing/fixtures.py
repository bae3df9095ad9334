"""The fixtures of the pytest plugin. The async ones are for pytest-asyncio or anyio."""

from collections.abc import AsyncIterator, Iterator
from importlib import import_module
from importlib.util import find_spec

import pytest

from tailrace.client import Client
from tailrace.testing.server import local_server
from tailrace.testing.workflows import WorkflowEnvironment

# In its strict mode, pytest-asyncio runs only the fixtures that its own decorator made.
_fixtures = import_module("pytest_asyncio") if find_spec("pytest_asyncio") else pytest


@pytest.fixture(scope="session")
def tailrace_url(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """The address of a server with a throwaway database, started once for the session."""
    with local_server(tmp_path_factory.mktemp("tailrace")) as url:
        yield url


@_fixtures.fixture  # type: ignore[untyped-decorator]
async def tailrace_client(tailrace_url: str) -> AsyncIterator[Client]:
    """A client on a namespace of the test's own, in real time."""
    async with await WorkflowEnvironment.start(tailrace_url, time_skipping=False) as environment:
        yield environment.client


@_fixtures.fixture  # type: ignore[untyped-decorator]
async def tailrace_environment(tailrace_url: str) -> AsyncIterator[WorkflowEnvironment]:
    """A namespace of the test's own that skips time."""
    async with await WorkflowEnvironment.start(tailrace_url) as environment:
        yield environment
