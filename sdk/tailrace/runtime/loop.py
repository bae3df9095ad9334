"""The event loop that workflow code runs on.

Given the same events it does the same things in the same order: callbacks run first in, first out,
time moves only between workflow tasks, timers are the server's, and there is no I/O. Tasks and
futures hash by their order of creation, so the sets that `asyncio.wait` returns are repeatable too.
"""

import asyncio
import itertools
import logging
import sys
import zlib
from collections import deque
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterator
from contextlib import contextmanager
from contextvars import Context
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

if TYPE_CHECKING:
    from tailrace.runtime.run import Run

T = TypeVar("T")

# Code that catches this many cancellations in a row is left to the garbage collector.
MAX_CANCEL_ROUNDS = 20

_log = logging.getLogger("tailrace.worker")


class WorkflowFuture(asyncio.Future[T]):
    def __init__(self, loop: "WorkflowLoop") -> None:
        self._number = next(loop.numbers)
        super().__init__(loop=loop)

    def __hash__(self) -> int:
        return self._number


class _Task(asyncio.Task[T]):
    def __init__(self, loop: "WorkflowLoop", coroutine: Any, **options: Any) -> None:
        self._number = next(loop.numbers)
        super().__init__(coroutine, loop=loop, **options)

    def __hash__(self) -> int:
        return self._number


class _Timer(asyncio.TimerHandle):
    stop: Callable[[], None]

    def cancel(self) -> None:
        if not self.cancelled():
            super().cancel()
            self.stop()


class WorkflowLoop(asyncio.AbstractEventLoop):
    def __init__(self, run: "Run") -> None:
        self.run = run
        # asyncio keeps the tasks of all runs in one set, where equal hashes would be slow.
        self.numbers = itertools.count(zlib.crc32(run.run_id.encode()))
        self._ready: deque[asyncio.Handle] = deque()
        self._conditions: dict[asyncio.Future[None], Callable[[], object]] = {}
        self._tasks: dict[asyncio.Task[Any], None] = {}

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Stands in for the worker's loop, which gets its place back afterwards."""
        outer = asyncio._get_running_loop()
        outer_task = asyncio.current_task(outer) if outer else None
        hooks = sys.get_asyncgen_hooks()
        if outer and outer_task:
            asyncio._leave_task(outer, outer_task)
        asyncio._set_running_loop(self)
        sys.set_asyncgen_hooks(None, self._close_generator)
        try:
            yield
        finally:
            sys.set_asyncgen_hooks(*hooks)
            asyncio._set_running_loop(outer)
            if outer and outer_task:
                asyncio._enter_task(outer, outer_task)

    def run_until_idle(self) -> None:
        while self.run.fault is None and (self._ready or self._meet_a_condition()):
            if self._ready and not (handle := self._ready.popleft()).cancelled():
                handle._run()

    def condition(self, holds: Callable[[], object]) -> asyncio.Future[None]:
        met: asyncio.Future[None] = self.create_future()
        self._conditions[met] = holds
        met.add_done_callback(self._forget_condition)
        return met

    def _forget_condition(self, met: asyncio.Future[None]) -> None:
        del self._conditions[met]

    def _meet_a_condition(self) -> bool:
        """One at a time, so that a condition still holds when its waiter wakes."""
        for met, holds in self._conditions.items():
            try:
                if not holds():
                    continue
                met.set_result(None)
            except Exception as error:
                met.set_exception(error)
            return True
        return False

    def cancel_everything(self) -> None:
        """Unwinds the code now, so that its `finally` blocks never run inside another workflow."""
        for _ in range(MAX_CANCEL_ROUNDS):
            if not self._tasks:
                return
            for task in self._tasks:
                task.cancel()
            self.run_until_idle()

    @property
    def has_tasks(self) -> bool:
        return bool(self._tasks)

    def _close_generator(self, generator: AsyncGenerator[Any, Any]) -> None:
        self.create_task(generator.aclose())

    # What follows is the interface that asyncio itself calls.

    def call_soon(  # type: ignore[override]
        self, callback: Callable[..., object], *args: Any, context: Context | None = None
    ) -> asyncio.Handle:
        self.run.check_writable()
        handle = asyncio.Handle(callback, args, self, context)
        self._ready.append(handle)
        return handle

    def call_later(  # type: ignore[override]
        self,
        delay: float,
        callback: Callable[..., object],
        *args: Any,
        context: Context | None = None,
    ) -> asyncio.TimerHandle:
        timer = _Timer(self.time() + delay, callback, args, self, context)
        timer.stop = self.run.start_timer(max(delay, 0), lambda: self._ready.append(timer))
        return timer

    def call_at(  # type: ignore[override]
        self,
        when: float,
        callback: Callable[..., object],
        *args: Any,
        context: Context | None = None,
    ) -> asyncio.TimerHandle:
        return self.call_later(when - self.time(), callback, *args, context=context)

    def _timer_handle_cancelled(self, handle: asyncio.TimerHandle) -> None:
        """`_Timer.cancel` has done what there is to do."""

    def time(self) -> float:
        return self.run.now.timestamp()

    def create_future(self) -> asyncio.Future[Any]:
        return WorkflowFuture(self)

    def create_task(  # type: ignore[override]
        self, coro: Coroutine[Any, Any, T], **options: Any
    ) -> asyncio.Task[T]:
        task: asyncio.Task[T] = _Task(self, coro, **options)
        self._tasks[task] = None
        task.add_done_callback(self._tasks.pop)
        return task

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        error = context.get("exception")
        if "handle" in context and error is not None:
            self.run.fail_task(error)
        elif error is not None and not self.run.is_replaying:
            # The garbage collector decides when these come, so they must not affect the run.
            _log.warning("%s: %s", self.run.workflow_id, context["message"], exc_info=error)

    def get_debug(self) -> bool:
        return False

    def is_running(self) -> bool:
        return True

    def is_closed(self) -> bool:
        return False

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise RuntimeError("workflow code cannot use threads or I/O: do that in an activity")

    run_in_executor = call_soon_threadsafe = _refuse  # type: ignore[assignment]
    getaddrinfo = create_connection = create_server = _refuse
    subprocess_exec = subprocess_shell = sock_connect = _refuse
