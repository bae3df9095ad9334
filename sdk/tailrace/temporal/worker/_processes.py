"""Plain `def` activities in other processes, which share heartbeats and cancels with the worker."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from multiprocessing.managers import SyncManager
from typing import Any

from tailrace import errors
from tailrace.temporal._activity_context import Context, Info, current
from tailrace.temporal._failures import from_sdk, to_sdk
from tailrace.temporal._interceptors import ExecuteActivityInput
from tailrace.temporal._values import Values
from tailrace.temporal.converter import PayloadConverter

RELAY_SECONDS = 0.05


@dataclass(frozen=True)
class SharedStateManager:
    """What a worker needs beside a process pool."""

    _manager: SyncManager

    @staticmethod
    def create_from_multiprocessing(
        mgr: SyncManager, queue_poller_executor: Executor | None = None
    ) -> "SharedStateManager":
        """One on `multiprocessing.Manager()`. It needs no `queue_poller_executor`."""
        return SharedStateManager(mgr)


@dataclass(frozen=True)
class _SharedFlag:
    event: Any

    @property
    def is_set(self) -> bool:
        return bool(self.event.is_set())

    async def wait(self) -> None:
        await asyncio.to_thread(self.event.wait)

    def wait_on_thread(self, timeout_seconds: float | None) -> bool:
        return bool(self.event.wait(timeout_seconds))


class _Link:
    """Both processes have one."""

    def __init__(self, manager: SyncManager) -> None:
        self.heartbeats = manager.Queue()
        self.cancelled = _SharedFlag(manager.Event())
        self.worker_shutdown = _SharedFlag(manager.Event())
        self.cancellation = manager.dict()

    def relay(self, context: Context) -> None:
        """Called in the worker."""
        if context.cancelled.is_set:
            self.cancellation["details"] = context.cancellation_details()
            self.cancelled.event.set()
        if context.worker_shutdown.is_set:
            self.worker_shutdown.event.set()
        for _ in range(self.heartbeats.qsize()):
            context.heartbeat(*self.heartbeats.get())

    def call(
        self,
        info: Info,
        converter_class: type[PayloadConverter],
        function: Callable[..., Any],
        args: Sequence[Any],
    ) -> tuple[Any, Any]:
        """Called in the pool. Gives a result and a failure, as not every error can be pickled."""
        context = Context(
            info=lambda: info,
            heartbeat=lambda *details: self.heartbeats.put(details),
            cancelled=self.cancelled,
            worker_shutdown=self.worker_shutdown,
            cancellation_details=lambda: self.cancellation.get("details"),
            converter=converter_class(),
        )
        token = current.set(context)
        try:
            return function(*args), None
        except Exception as error:
            return None, errors.to_failure(to_sdk(error, Values(context.converter)))
        finally:
            current.reset(token)


async def run_in_process(
    shared: SharedStateManager, context: Context, input: ExecuteActivityInput
) -> Any:
    link = await asyncio.to_thread(_Link, shared._manager)
    call = partial(link.call, context.info(), type(context.converter), input.fn, input.args)
    work = asyncio.get_running_loop().run_in_executor(input.executor, call)
    while not work.done():
        await asyncio.wait([work], timeout=RELAY_SECONDS)
        await asyncio.to_thread(link.relay, context)
    await asyncio.to_thread(link.relay, context)
    result, failure = work.result()
    if failure is not None:
        raise from_sdk(errors.from_failure(failure), Values(context.converter))
    return result
