"""DBOS. Run as a module, this is its worker.

DBOS is a library, and only a workflow's own code may write its streams. So the producers are steps
in the client's process, which write straight to PostgreSQL.
"""

import asyncio
import contextvars
import sys
import threading
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor

from dbos import DBOS, Queue, SetWorkflowID

from bench.drivers import TASK_QUEUE, Driver, Token, token_waits
from bench.measure import fresh_id

CONNECTIONS = 20
COALESCE_SECONDS = 0.001
KEY = "output"
# It looks for new queues once a second.
QUEUE_DISCOVERY_SECONDS = 1.1


class _Stream:
    """Its step stays open, and lends its context to the producers."""

    def __init__(self, threads: ThreadPoolExecutor) -> None:
        self.id = fresh_id()
        self.context: asyncio.Future[contextvars.Context] = asyncio.Future()
        self.is_finished = asyncio.Event()
        self._threads = threads
        # Writers that race for a stream's next offset fail and retry, so taking turns is faster.
        self._turn = asyncio.Lock()

    async def append(self, bodies: list[str]) -> None:
        (body,) = bodies
        in_step = self.context.result().copy().run
        async with self._turn:
            await asyncio.wrap_future(self._threads.submit(in_step, DBOS.write_stream, KEY, body))

    async def finish(self) -> int:
        def count() -> int:
            return sum(1 for _ in DBOS.read_stream(self.id, KEY, polling_interval_sec=0.01))

        self.is_finished.set()
        return await asyncio.to_thread(count)


_opening: dict[str, _Stream] = {}


@DBOS.step()
async def stay_open(stream_id: str) -> None:
    stream = _opening.pop(stream_id)
    stream.context.set_result(contextvars.copy_context())
    await stream.is_finished.wait()


@DBOS.workflow(name="hold_stream")
async def hold_stream(stream_id: str) -> None:
    await stay_open(stream_id)


@DBOS.step()
def add_one(number: int) -> int:
    return number + 1


@DBOS.workflow(name="one_activity")
def one_activity(number: int) -> int:
    return add_one(number)


@DBOS.step()
def write_tokens(count: int) -> None:
    """Synchronous, which spares each write a hop to a thread."""
    for number, wait_seconds in token_waits(count):
        time.sleep(wait_seconds)
        DBOS.write_stream(KEY, (number, time.monotonic()))


@DBOS.workflow(name="tokens")
def tokens(count: int) -> None:
    write_tokens(count)
    DBOS.close_stream(KEY)


class _Dbos:
    def __init__(self, queue: Queue, polling_seconds: float) -> None:
        self._queue = queue
        self._polling_seconds = polling_seconds
        self._threads = ThreadPoolExecutor(CONNECTIONS)

    async def open_stream(self) -> _Stream:
        stream = _Stream(self._threads)
        _opening[stream.id] = stream
        with SetWorkflowID(stream.id):
            await DBOS.start_workflow_async(hold_stream, stream.id)
        await stream.context
        return stream

    async def run_workflow(self, number: int) -> int:
        handle = await self._queue.enqueue_async(one_activity, number)
        return int(await handle.get_result(polling_interval_sec=self._polling_seconds))

    async def start_tokens(self, count: int) -> str:
        return str((await self._queue.enqueue_async(tokens, count)).workflow_id)

    async def read_tokens(self, workflow_id: str) -> AsyncIterator[Token]:
        async for token in DBOS.read_stream_async(workflow_id, KEY):
            yield token


def _launch(url: str, role: str, polling_seconds: float) -> Queue:
    DBOS(
        config={
            "name": "bench",
            "application_version": "1",
            "executor_id": role,
            "system_database_url": url,
            "sys_db_pool_size": CONNECTIONS,
            "db_engine_kwargs": {"pool_pre_ping": False},
            "notification_coalesce_sec": COALESCE_SECONDS,
            "enable_otlp": False,
            "log_level": "WARNING",
        }
    )
    DBOS.listen_queues([TASK_QUEUE] if role == "worker" else [])
    DBOS.launch()
    return DBOS.register_queue(TASK_QUEUE, polling_interval_sec=polling_seconds)


async def connect(url: str, polling_seconds: str) -> Driver:
    queue = await asyncio.to_thread(_launch, url, "client", float(polling_seconds))
    return _Dbos(queue, float(polling_seconds))


if __name__ == "__main__":
    _launch(sys.argv[1], "worker", float(sys.argv[2]))
    time.sleep(QUEUE_DISCOVERY_SECONDS)
    print("Working on the queue", flush=True)
    threading.Event().wait()
