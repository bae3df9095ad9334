import subprocess
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from tailrace import Client, Worker
from tailrace.definitions import workflow_class_of
from tests.support.server import clean_environment

ROOT = Path(__file__).parents[3]


@pytest.fixture
async def client(api):
    async with Client(api.server_url, namespace=api.namespace) as connected:
        yield connected


@pytest.fixture
def worker(client):
    """`async with worker(AWorkflow, an_activity, **options)` works on the task queue `q`."""

    def make(*definitions, **options):
        return Worker(
            client,
            task_queue="q",
            workflows=[each for each in definitions if workflow_class_of(each)],
            activities=[each for each in definitions if not workflow_class_of(each)],
            **{"graceful_shutdown_timeout": 0.2} | options,
        )

    return make


@pytest.fixture
async def start(client, worker):
    """`await start(AWorkflow, its_input, using=[...])` starts it as `w`, and a worker for it."""
    async with AsyncExitStack() as stack:

        async def start_workflow(cls, *arguments, using=(), cache=1000, **options):
            await stack.enter_async_context(worker(cls, *using, max_cached_workflows=cache))
            return await client.start_workflow(cls, *arguments, id="w", task_queue="q", **options)

        yield start_workflow


@pytest.fixture(params=[1000, 0], ids=["cached", "replayed"])
def cache(request):
    """With no cache, every task replays the whole history."""
    return request.param


@pytest.fixture
def worker_process():
    processes = []

    def spawn(api, module, *flags, cwd=ROOT):
        command = [Path(sys.executable).with_name("tailrace"), "worker", module, *flags]
        place = ["--task-queue", "q", "--url", api.server_url, "--namespace", api.namespace]
        processes.append(subprocess.Popen(command + place, cwd=cwd, env=clean_environment()))
        return processes[-1]

    yield spawn
    for process in processes:
        process.kill()
        process.wait()
