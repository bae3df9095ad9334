"""What each framework's shop assistant has in common. As a program, the worker of one of them."""

import asyncio
import importlib
import logging
import os
import sys
import threading
from pathlib import Path

# The client would import these during its first call, and on a busy machine miss a heartbeat.
import openai.resources  # noqa: F401

from tailrace import Client, Limit, RetryPolicy, Worker, workflow
from tailrace.contrib.chat import ChatState, ChatWorkflow

INSTRUCTIONS = "You help with orders."
OPTIONS = {
    "heartbeat_timeout": 5,
    "retry_policy": RetryPolicy(initial_interval=0.01, maximum_attempts=3),
}
MODEL_OPTIONS = {"limits": [Limit("model", concurrency=5)]}
REFUND_OPTIONS = {"limits": [Limit("payments", concurrency=1)]}


def note_call(tool, order):
    with (Path(os.environ["CALLS_FOLDER"]) / order).open("a") as calls:
        print(tool, file=calls)
    if order.endswith("slow"):
        threading.Event().wait(60)


async def work(framework, url, namespace):
    app = importlib.import_module(f"tests.outside.frameworks.apps.with_{framework}")

    @workflow.defn
    class Scenes(ChatWorkflow):
        @workflow.run
        async def run(self, state: ChatState) -> None:
            await self.converse(state)

        async def answer(self, turn):
            await app.answer(turn)

    async with Client(url, namespace=namespace) as client:
        worker = Worker(client, task_queue="q", workflows=[Scenes], plugins=[app.durable])
        await worker.run()


if __name__ == "__main__":
    logging.basicConfig()
    asyncio.run(work(*sys.argv[1:]))
