"""A worker whose answers from the server are lost strands no task and runs none twice."""

import asyncio
from contextlib import suppress

from tailrace import Client, Worker, activity, workflow
from tests.sdk.worker.helpers import events_of


@workflow.defn
class Relay:
    @workflow.run
    async def run(self):
        return [
            await workflow.execute_activity("note", number, start_to_close_timeout="1h")
            for number in range(5)
        ]


async def test_polls_and_completions_are_repeated_until_they_are_heard(server, api, client):
    noted, answers = [], []

    @activity.defn
    async def note(number):
        noted.append(number)
        return number

    async def pump(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                if data.startswith(b"HTTP/") or b"data: {" in data:
                    answers.append(data)
                    if len(answers) % 3 == 0:
                        break
                writer.write(data)
        writer.close()

    async def relay(from_worker, to_worker):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", server.port)
        await asyncio.gather(pump(from_worker, to_server), pump(from_server, to_worker))

    async with await asyncio.start_server(relay, "127.0.0.1") as listener:
        url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        async with (
            Client(url, namespace=api.namespace) as lossy,
            Worker(lossy, task_queue="q", workflows=[Relay], activities=[note]),
        ):
            handle = await client.start_workflow(Relay.run, id="w", task_queue="q")
            assert await handle.result() == noted == list(range(5))
    assert len(answers) > 20
    assert await events_of(handle, "WorkflowTaskTimedOut", "WorkflowTaskFailed") == []
