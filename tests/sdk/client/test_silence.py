"""A reader gives up a connection that has gone silent, and no other."""

import asyncio
from contextlib import aclosing, asynccontextmanager, suppress

import pytest

from tailrace import Client, transport


@pytest.fixture(autouse=True)
def short_silence(monkeypatch):
    monkeypatch.setattr(transport, "MAX_SILENCE_SECONDS", 0.5)


@asynccontextmanager
async def relayed(server, api, passes):
    """A client, and its connections. On the first, an answer stops at what `passes` refuses."""
    connections = []

    async def pump(reader, writer, passes):
        with suppress(OSError):
            while data := await reader.read(65536):
                if not passes(data):
                    return
                writer.write(data)
        writer.close()

    async def relay(from_client, to_client):
        connections.append(to_client)
        test = passes if len(connections) == 1 else bool
        from_server, to_server = await asyncio.open_connection("127.0.0.1", server.port)
        await asyncio.gather(pump(from_client, to_server, bool), pump(from_server, to_client, test))

    async with await asyncio.start_server(relay, "127.0.0.1") as listener:
        url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        async with Client(url, namespace=api.namespace) as connected:
            yield connected, connections
        for connection in connections:
            connection.close()


@pytest.mark.parametrize("lost", [b"HTTP/1.1", b"second"])
async def test_a_reader_connects_again_after_silence(server, api, client, lost):
    stream = await client.create_stream("s")
    await stream.append("first")
    async with (
        relayed(server, api, lambda data: lost not in data) as (reader, connections),
        aclosing(reader.stream("s").read()) as records,
    ):
        assert (await anext(records)).body == "first"
        await stream.append("second")
        assert (await anext(records)).body == "second"
        assert len(connections) > 1


async def test_a_caller_that_is_busy_is_not_taken_for_silence(server, api, client):
    stream = await client.create_stream("s")
    await stream.append("first")
    async with (
        relayed(server, api, bool) as (reader, connections),
        aclosing(reader.stream("s").read()) as records,
    ):
        await anext(records)
        before = len(connections)
        # Being away for longer than the limit is what is tested.
        await asyncio.sleep(2 * transport.MAX_SILENCE_SECONDS)
        await stream.append("second")
        assert (await anext(records)).body == "second"
        assert len(connections) == before
