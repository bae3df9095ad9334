import asyncio
from contextlib import suppress

import pytest

from tailrace import Client
from tailrace.worker import Worker
from tests.sdk.client import shop


@pytest.fixture
async def client(api):
    async with Client(api.server_url, namespace=api.namespace) as connected:
        yield connected


@pytest.fixture
async def worker(client):
    async with Worker(client, task_queue="q", workflows=shop.WORKFLOWS, activities=shop.ACTIVITIES):
        yield


@pytest.fixture
async def lossy_client(server, api):
    """A client behind a relay that loses every other answer, after the server has acted."""
    answers = 0

    async def pump(reader, writer, loses):
        nonlocal answers
        with suppress(OSError):
            while data := await reader.read(65536):
                if loses and data.startswith(b"HTTP/") and (answers := answers + 1) % 2:
                    break
                writer.write(data)
        writer.close()

    async def relay(from_client, to_client):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", server.port)
        await asyncio.gather(
            pump(from_client, to_server, loses=False), pump(from_server, to_client, loses=True)
        )

    async with await asyncio.start_server(relay, "127.0.0.1") as listener:
        url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        async with Client(url, namespace=api.namespace) as connected:
            yield connected
    assert answers > 1
