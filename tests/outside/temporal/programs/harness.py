"""Runs every program against one server, and prints what each one saw as JSON.

    python harness.py HOST:PORT [NAME...]

The programs are written for `temporalio`. The test also runs a copy with that word replaced.
"""

import asyncio
import dataclasses
import enum
import importlib
import json
import logging
import os
import sys
import traceback
import uuid
from collections.abc import MutableSequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from temporalio.client import Client
from temporalio.common import RetryPolicy
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

MODULES = ("activities", "workflows", "messages", "clients", "extensions", "schedules")
PROGRAMS_AT_ONCE = 8
PROGRAM_SECONDS = 45
MINUTE = timedelta(minutes=1)
LONG = {"start_to_close_timeout": MINUTE}
ONCE = {**LONG, "retry_policy": RetryPolicy(maximum_attempts=1)}
SOON = timedelta(milliseconds=10)

_ERROR_FIELDS = (
    *("type", "details", "non_retryable", "category", "last_heartbeat_details", "activity_type"),
    *("retry_state", "workflow_type", "status"),
)
# The server writes these errors' messages, each in its own words.
_IN_OWN_WORDS = ("TimeoutError", "CancelledError", "RPCError", "WorkflowQueryRejectedError")


def chain(error, *, messages=True):
    """An error and its causes, as what a program can branch on."""
    found = []
    while error is not None:
        name = type(error).__name__
        is_builtin = type(error).__module__.startswith(("builtins", "asyncio"))
        link = {"class": f"builtin {name}" if is_builtin else name}
        link |= {it: plain(getattr(error, it)) for it in _ERROR_FIELDS if hasattr(error, it)}
        if messages and not is_builtin and name not in _IN_OWN_WORDS:
            link["text"] = str(error)
        found.append(link)
        error = None if is_builtin or name == "RPCError" else error.__cause__
    return found


async def outcome(awaitable, **options):
    try:
        return {"result": await awaitable}
    except (Exception, asyncio.CancelledError) as error:
        return {"error": chain(error, **options)}


def plain(value):
    if isinstance(value, enum.Enum):
        return value.name
    if dataclasses.is_dataclass(value):
        fields = {it.name: getattr(value, it.name) for it in dataclasses.fields(value)}
        return {type(value).__name__: plain(fields)}
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, MutableSequence | tuple):
        return [plain(item) for item in value]
    return value if isinstance(value, str | int | float | None) else repr(value)


async def until(check):
    while not (found := await check()):
        await asyncio.sleep(0.1)
    return found


class Lab:
    """What one program is given: a client, and a task queue and ids of its own."""

    def __init__(self, client):
        self.client, self.queue = client, f"q{uuid.uuid4().hex}"

    def new(self, name=None):
        return {"id": f"{self.queue}-{name or uuid.uuid4().hex}", "task_queue": self.queue}

    def with_client(self, **changes):
        self.client = Client(**{**self.client.config(), **changes})

    def worker(self, *parts, **options):
        defaults = {
            "workflows": [it for it in parts if isinstance(it, type)],
            "activities": [it for it in parts if not isinstance(it, type)],
            "workflow_runner": UnsandboxedWorkflowRunner(),
            "activity_executor": ThreadPoolExecutor(4),
            "max_concurrent_activities": 4,
            "max_heartbeat_throttle_interval": timedelta(milliseconds=200),
        }
        return Worker(self.client, task_queue=self.queue, **(defaults | options))

    def start(self, workflow, *args, **options):
        return self.client.start_workflow(workflow.run, args=args, **(self.new() | options))

    async def run(self, workflow, *args, parts=(), **options):
        """The outcome of one workflow, on a worker that also has `parts`."""
        async with self.worker(workflow, *parts):
            return await outcome((await self.start(workflow, *args, **options)).result())


async def main(address, names):
    client, slots, seen = await Client.connect(address), asyncio.Semaphore(PROGRAMS_AT_ONCE), {}

    async def run(name, program):
        async with slots:
            task = asyncio.create_task(program(Lab(client)))
            await asyncio.wait([task], timeout=PROGRAM_SECONDS)
            try:
                seen[name] = {"saw": plain(task.result())}
            except (Exception, asyncio.CancelledError):
                seen[name] = {"crash": traceback.format_exc() if task.done() else "It hangs."}

    programs = {
        name.removeprefix("program_"): program
        for module in MODULES
        for name, program in vars(importlib.import_module(module)).items()
        if name.startswith("program_")
    }
    await asyncio.gather(*(run(name, programs[name]) for name in names or programs))
    print(json.dumps(seen), flush=True)
    if any("crash" in it for it in seen.values()):
        os._exit(0)  # A program that hangs would keep the process, and its report, waiting.


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING)
    asyncio.run(main(sys.argv[1], sys.argv[2:]))
