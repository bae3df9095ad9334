import asyncio
import socket
from datetime import timedelta

import pytest

import tailrace
from tailrace import Client
from tests.support import run_command

SECRET = "a secret that is long enough for HS256"


async def test_namespaces_are_created_changed_and_listed(client):
    name = f"{client.namespace}/other"
    created = await client.namespaces.create(name, retention=timedelta(days=1))
    assert (created.retention, created.settings["stream.enabled"]) == ("86400s", False)
    await client.namespaces.update(name, retention=None, settings={"stream.enabled": True})
    changed = await client.namespaces.describe(name)
    assert (changed.retention, changed.settings["stream.enabled"]) == ("604800s", True)
    assert name in [namespace.name async for namespace in client.namespaces.list()]


async def test_a_call_over_the_quota_waits_its_turn(api, client):
    api.configure({"frontend.visibilityRPS": 2})
    assert await asyncio.gather(*(client.count_workflows() for _ in range(3))) == [0] * 3


async def test_a_server_that_stays_away_is_named_in_the_end():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        async with Client(address, retry_timeout="100ms") as client:
            for call in (client.count_workflows, client.stream("s").transcript):
                with pytest.raises(tailrace.UnreachableError, match=address):
                    await call()


async def test_a_closed_client_and_a_bad_address_say_so(client):
    await client.close()
    with pytest.raises(tailrace.TailraceError, match="closed"):
        await client.count_workflows()
    with pytest.raises(ValueError, match="not a server's address"):
        Client("grpc://127.0.0.1")


async def test_restarts_in_mid_write_and_mid_read_lose_and_repeat_nothing(start_server):
    server = start_server()
    async with Client(server.url) as client:
        stream = await client.create_stream("s")
        handle = await client.start_workflow("Later", id="w", task_queue="q")
        outcome = asyncio.create_task(handle.outcome())
        restarts, seen, written = [server.restart, lambda: (server.stop(), server.start())], [], 0

        async def write():
            nonlocal written
            async with stream.writer() as writer:
                while restarts:
                    await writer.write(written)
                    written += 1
                    await asyncio.sleep(0.001)
                await writer.write(written)
            await stream.close()

        async def restart_twice():
            while restarts:
                await stream.poll(start="tail", wait=30)
                await asyncio.to_thread(restarts[0])
                del restarts[0]

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(write())
            tasks.create_task(restart_twice())
            seen += [record.body async for record in stream if record.kind == "data"]
        assert seen == list(range(written + 1))
        await handle.terminate()
        assert (await outcome)["status"] == "terminated"


async def test_tokens_are_sent_and_a_reader_renews_its_own(start_server):
    server = start_server("--auth-secret", SECRET, "--callback-allow", "http://127.0.0.1:*")
    made = run_command("token", "--permission", "default:write", "--auth-secret", SECRET)
    async with Client(server.url) as stranger:
        with pytest.raises(tailrace.ApiError, check=lambda error: error.status == 401):
            await stranger.create_stream("s")

    async with Client(server.url, token=made.stdout) as owner:
        stream, tokens_made = await owner.create_stream("s"), 0

        async def brief_token():
            nonlocal tokens_made
            tokens_made += 1
            await stream.append(tokens_made)
            if tokens_made == 2:
                await stream.close()
            ttl = "1s" if tokens_made == 1 else "1h"
            return (await owner.create_read_token(stream, ttl=ttl)).token

        async with Client(server.url, token=brief_token) as reader:
            assert (await reader.stream("s").transcript()).bodies == [1, 2]

        channel = owner.channel("c")
        listener_id = await channel.register(f"{server.url}/hook", headers={"X-Key": "k"})
        assert len((await channel.describe()).listeners) == 1
        await channel.unregister(listener_id)
        assert (await channel.describe()).listeners == []
