"""Tailrace through its SDK, with every default."""

from collections.abc import AsyncIterator
from typing import Any

from bench.drivers import TASK_QUEUE, Driver, Token
from bench.measure import fresh_id
from bench.programs import OneActivity, OneLocalActivity, Tokens
from tailrace import Client, DataRecord
from tailrace.client.streams import StandaloneStream

NAMESPACE = "bench"


class _Stream:
    def __init__(self, stream: StandaloneStream[Any]) -> None:
        self._stream = stream

    async def append(self, bodies: list[str]) -> None:
        await self._stream.append(*bodies)

    async def finish(self) -> int:
        return (await self._stream.close()).offset


class TailraceDriver:
    def __init__(self, client: Client, reader: Client) -> None:
        self._client = client
        self._reader = reader

    async def open_stream(self) -> _Stream:
        return _Stream(await self._client.create_stream(fresh_id()))

    async def run_workflow(self, number: int) -> int:
        return await self._client.execute_workflow(
            OneActivity.run, number, id=fresh_id(), task_queue=TASK_QUEUE
        )

    async def run_local_workflow(self, number: int) -> int:
        return await self._client.execute_workflow(
            OneLocalActivity.run, number, id=fresh_id(), task_queue=TASK_QUEUE
        )

    async def start_tokens(self, count: int) -> str:
        workflow_id = fresh_id()
        await self._client.start_workflow(Tokens.run, count, id=workflow_id, task_queue=TASK_QUEUE)
        return workflow_id

    async def read_tokens(self, workflow_id: str) -> AsyncIterator[Token]:
        async for record in self._reader.get_workflow_handle(workflow_id).stream("output"):
            if isinstance(record, DataRecord):
                yield record.body


async def connect(*urls: str) -> Driver:
    """Writes through the first node, and reads through the last."""
    return TailraceDriver(
        Client(urls[0], namespace=NAMESPACE), Client(urls[-1], namespace=NAMESPACE)
    )
