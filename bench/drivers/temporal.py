"""Temporal's Python SDK and its workflow streams. Run as a module, this is its worker."""

import asyncio
import sys
from collections.abc import AsyncIterator
from datetime import timedelta
from typing import Any

import uvloop
from temporalio import activity, workflow
from temporalio.client import Client, WorkflowHandle
from temporalio.contrib.workflow_streams import WorkflowStream, WorkflowStreamClient
from temporalio.worker import PollerBehaviorSimpleMaximum, UnsandboxedWorkflowRunner, Worker

from bench.drivers import TASK_QUEUE, Driver, Token, paced_tokens
from bench.measure import fresh_id

ACTIVITY_TIMEOUT = timedelta(minutes=10)
POLLERS = 16
SLOTS = 200
TOPIC = "output"


@activity.defn
async def add_one(number: int) -> int:
    return number + 1


@activity.defn
async def write_tokens(count: int) -> None:
    async with WorkflowStreamClient.from_within_activity() as stream:
        topic = stream.topic(TOPIC)
        async for token in paced_tokens(count):
            topic.publish(token, force_flush=True)


@workflow.defn
class OneActivity:
    @workflow.run
    async def run(self, number: int) -> int:
        return await workflow.execute_activity(
            add_one, number, start_to_close_timeout=ACTIVITY_TIMEOUT
        )


@workflow.defn
class StreamHost:
    """Stays open until it is terminated, so that no reader has to fall back on queries."""

    def __init__(self) -> None:
        self.stream = WorkflowStream()

    @workflow.run
    async def run(self, token_count: int) -> None:
        if token_count:
            await workflow.execute_activity(
                write_tokens, token_count, start_to_close_timeout=ACTIVITY_TIMEOUT
            )
        await workflow.wait_condition(lambda: False)


class _Stream:
    def __init__(self, handle: WorkflowHandle[Any, Any]) -> None:
        self._handle = handle
        self._idle_publishers: list[WorkflowStreamClient] = []

    async def append(self, bodies: list[str]) -> None:
        """A publisher has one signal in flight, so each producer gets its own."""
        idle = self._idle_publishers
        publisher = idle.pop() if idle else WorkflowStreamClient(self._handle)
        topic = publisher.topic(TOPIC)
        for body in bodies:
            topic.publish(body)
        await publisher.flush()
        idle.append(publisher)

    async def finish(self) -> int:
        count = await WorkflowStreamClient(self._handle).get_offset()
        await self._handle.terminate()
        return count


class _Temporal:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._token_counts: dict[str, int] = {}

    async def open_stream(self) -> _Stream:
        return _Stream(await self._start_host(0))

    async def run_workflow(self, number: int) -> int:
        return await self._client.execute_workflow(
            OneActivity.run, number, id=fresh_id(), task_queue=TASK_QUEUE
        )

    async def start_tokens(self, count: int) -> str:
        workflow_id = (await self._start_host(count)).id
        self._token_counts[workflow_id] = count
        return workflow_id

    async def read_tokens(self, workflow_id: str) -> AsyncIterator[Token]:
        stream = WorkflowStreamClient.create(self._client, workflow_id)
        async for item in stream.subscribe(TOPIC, poll_cooldown=timedelta()):
            yield item.data
            if item.offset + 1 == self._token_counts[workflow_id]:
                return

    async def _start_host(self, token_count: int) -> WorkflowHandle[Any, Any]:
        return await self._client.start_workflow(
            StreamHost.run, token_count, id=fresh_id(), task_queue=TASK_QUEUE
        )


async def connect(address: str) -> Driver:
    return _Temporal(await Client.connect(address))


async def work(address: str) -> None:
    async with Worker(
        await Client.connect(address),
        task_queue=TASK_QUEUE,
        workflows=[OneActivity, StreamHost],
        activities=[add_one, write_tokens],
        workflow_runner=UnsandboxedWorkflowRunner(),
        max_concurrent_workflow_tasks=SLOTS,
        max_concurrent_activities=SLOTS,
        workflow_task_poller_behavior=PollerBehaviorSimpleMaximum(POLLERS),
        activity_task_poller_behavior=PollerBehaviorSimpleMaximum(POLLERS),
    ):
        print("Working on the task queue", flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    uvloop.run(work(sys.argv[1]))
