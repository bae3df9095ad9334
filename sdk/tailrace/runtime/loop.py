"""The event loop that workflow code runs on.

Given the same events it does the same things in the same order: callbacks run first in, first out,
time moves only between workflow tasks, timers are the server's, and there is no I/O.
"""

import asyncio
import gc
import heapq
import inspect
import itertools
import logging
import sys
import threading
import zlib
from collections import deque
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterator
from contextvars import Context
from datetime import datetime
from functools import partial
from types import FrameType
from typing import Any, NoReturn, Protocol, TypeVar

from tailrace.runtime.flags import Flag
from tailrace.runtime.futures import WorkflowFuture, WorkflowTask
from tailrace.wire import Event

T = TypeVar("T")

# Code that catches this many cancellations in a row is unwound by force.
MAX_CANCEL_ROUNDS = 20
MAX_REPEATED_CANCELS = 50

_log = logging.getLogger("tailrace.worker")


class Host(Protocol):
    """The run that a loop belongs to."""

    workflow_id: str
    run_id: str
    fault: BaseException | None
    read_only_in: str | None
    is_disposed: bool
    task_started: Event

    @property
    def timestamp(self) -> float: ...
    @property
    def is_replaying(self) -> bool: ...
    def time_of(self, task_started: Event) -> str: ...
    def applies(self, flag: Flag) -> bool: ...
    def check_writable(self) -> None: ...
    def start_timer(self, seconds: float, fire: Callable[[], None]) -> Callable[[], None]: ...
    def fail_task(self, error: BaseException) -> None: ...
    def note_unhandled(self, error: BaseException, task: asyncio.Task[Any] | None) -> None: ...


class _Timer(asyncio.TimerHandle):
    """It is made with its delay, since an early task has no time to add that to."""

    stop: Callable[[], None]
    start_time: Callable[[], str]

    def when(self) -> float:
        return datetime.fromisoformat(self.start_time()).timestamp() + super().when()

    # asyncio's own comparisons would compare the delays.
    def __lt__(self, other: asyncio.TimerHandle) -> bool:
        return self.when() < other.when()

    def __gt__(self, other: asyncio.TimerHandle) -> bool:
        return self.when() > other.when()

    def __le__(self, other: asyncio.TimerHandle) -> bool:
        return self < other or self == other

    def __ge__(self, other: asyncio.TimerHandle) -> bool:
        return self > other or self == other

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Timer) and super().__eq__(other) and self.when() == other.when()

    __hash__ = asyncio.TimerHandle.__hash__

    def cancel(self) -> None:
        if not self.cancelled():
            super().cancel()
            self.stop()


def _unsupported(what: str, advice: str) -> Any:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise RuntimeError(f"workflow code cannot {what}: {advice}")

    return refuse


class _WithoutInputOrOutput(asyncio.AbstractEventLoop):
    """What a workflow's loop cannot do says so, and what to do instead."""

    _input_or_output = _unsupported("use threads or I/O", "do that in an activity")
    run_in_executor = set_default_executor = call_soon_threadsafe = _input_or_output
    getaddrinfo = getnameinfo = create_connection = create_server = _input_or_output
    create_unix_connection = create_unix_server = create_datagram_endpoint = _input_or_output
    connect_accepted_socket = start_tls = sendfile = _input_or_output
    connect_read_pipe = connect_write_pipe = subprocess_exec = subprocess_shell = _input_or_output
    add_reader = remove_reader = add_writer = remove_writer = _input_or_output
    sock_connect = sock_accept = sock_sendall = sock_sendto = sock_sendfile = _input_or_output
    sock_recv = sock_recv_into = sock_recvfrom = sock_recvfrom_into = _input_or_output

    add_signal_handler = remove_signal_handler = _unsupported(
        "handle the process's signals", "use @workflow.signal"
    )
    run_forever = run_until_complete = stop = close = _unsupported(
        "start or stop its event loop", "await the work, and return to end the run"
    )
    shutdown_asyncgens = shutdown_default_executor = stop


class WorkflowLoop(_WithoutInputOrOutput):
    def __init__(self, host: Host) -> None:
        self.host = host
        # asyncio keeps the tasks of all runs in one set, where equal hashes would be slow.
        self._first_number = zlib.crc32(host.run_id.encode())
        self.numbers: Iterator[int] = itertools.count(self._first_number)
        self.spare_numbers: Iterator[int] = itertools.count(2**40)
        """For futures that must not move the others' numbers: plain ones, and a query's."""
        self.is_making_own = False
        self.has_cancelled = False
        self._repeated_cancels = 0
        self.tasks: dict[asyncio.Task[Any], None] = {}
        self._ready: deque[asyncio.Handle] = deque()
        self._parked: list[asyncio.Handle] = []
        self._conditions: dict[WorkflowFuture[None], Callable[[], object]] = {}
        self._announced: list[tuple[int, WorkflowFuture[None]]] = []
        self._exception_handler: Callable[..., object] | None = None

    def run_inside(self, code: Callable[..., object], *arguments: object) -> None:
        """Stands in for the worker's loop, which gets its place back afterwards."""
        outer = asyncio._get_running_loop()
        outer_task = asyncio.current_task(outer) if outer else None
        hooks = sys.get_asyncgen_hooks()
        if outer and outer_task:
            asyncio._leave_task(outer, outer_task)
        asyncio._set_running_loop(self)
        sys.set_asyncgen_hooks(None, self._close_generator)
        try:
            code(*arguments)
        finally:
            sys.set_asyncgen_hooks(*hooks)
            asyncio._set_running_loop(outer)
            if outer and outer_task:
                asyncio._enter_task(outer, outer_task)

    def run_until_idle(self) -> None:
        host, ready = self.host, self._ready
        self._resume_parked()
        while host.fault is None and (ready or self._meet_a_condition()):
            if ready and not (handle := ready.popleft())._cancelled:
                handle._run()
                if self.has_cancelled:
                    self._park_if_repeating(handle)

    def _park_if_repeating(self, handle: Any) -> None:
        """anyio repeats a cancel in every turn of the loop, until the task has ended.

        If the task waits for the server, that would never stop. So a callback that keeps cancelling
        and asking to run again is put aside until there is news: an event, a condition that is met,
        or the end of a task.
        """
        self.has_cancelled = False
        last: Any = self._ready[-1] if self._ready else None
        if last is not None and last._callback == handle._callback:
            self._repeated_cancels += 1
            if self._repeated_cancels > MAX_REPEATED_CANCELS:
                self._parked.append(self._ready.pop())

    def _resume_parked(self) -> None:
        if self._repeated_cancels:
            self._repeated_cancels = 0
            self._ready += self._parked
            self._parked.clear()

    def condition(self, holds: Callable[[], object]) -> asyncio.Future[None]:
        """Resolves when nothing else can run and `holds()` is true. The oldest goes first."""
        met: WorkflowFuture[None] = WorkflowFuture(self)
        self._conditions[met] = holds
        met.add_done_callback(self._conditions.pop)
        return met

    def announce(self, met: WorkflowFuture[None]) -> None:
        """Resolves `met` as a condition that has become true, with no cost until then."""
        heapq.heappush(self._announced, (met.number, met))

    def _meet_a_condition(self) -> bool:
        """One at a time, so that a condition still holds when its waiter wakes."""
        announced = self._announced
        for met, holds in self._conditions.items():
            if announced and announced[0][0] < met.number:
                break
            try:
                if not holds():
                    continue
                met.set_result(None)
            except Exception as error:
                met.set_exception(error)
            self._resume_parked()
            return True
        if not announced:
            return False
        if not (met := heapq.heappop(announced)[1]).done():
            met.set_result(None)
            self._resume_parked()
        return True

    def cancel_everything(self) -> None:
        """Unwinds the code now, so that its `finally` blocks never run inside another workflow."""
        for _ in range(MAX_CANCEL_ROUNDS):
            if not self.tasks or self.host.fault:
                return
            for task in self.tasks:
                task.cancel()
            self.run_until_idle()

    def is_gathered_as_value(self, task: asyncio.Task[Any]) -> bool:
        """Whether `task`, which has just ended, is in a `gather` with `return_exceptions`."""
        waiting: Any = self._ready
        return any(
            inspect.getclosurevars(it._callback).nonlocals.get("return_exceptions")
            for it in waiting
            if inspect.isfunction(it._callback) and it._args and it._args[0] is task
        )

    def keeps_cancel(self) -> bool:
        return self.host.applies("keep_cancel")

    def _close_generator(self, generator: AsyncGenerator[Any, Any]) -> None:
        """Closes an abandoned generator, unless that would happen at another point on replay."""
        is_repeatable = _collecting_thread != threading.get_ident() and not self.host.read_only_in
        if is_repeatable and asyncio._get_running_loop() is self:
            self.create_task(generator.aclose())

    def _forget_task(self, task: Any) -> None:
        del self.tasks[task]
        self._resume_parked()
        if task._exception is not None:
            self.host.note_unhandled(task._exception, task)

    def _number_plain_future(self, maker: FrameType) -> None:
        """Notes when `gather` or `asyncio.Future()` made a future, for `asyncio.wait` to sort by.

        Neither goes through the loop, but both ask it for its debug mode, from the frame `maker`.
        """
        if maker.f_globals.get("__name__", "").startswith("asyncio."):
            candidates: Any = [maker.f_locals.get("self")]
        elif "get_debug" in maker.f_code.co_names:
            return
        else:
            # The future is the newest of its kind that the garbage collector knows.
            candidates = (it for age in range(3) for it in reversed(gc.get_objects(age)))
        for it in candidates:
            is_future = issubclass(type(it), asyncio.Future)
            if is_future and getattr(it, "_loop", None) is self and creation_order(it) < 0:
                setattr(it, _ORDER, next(self.spare_numbers))
                return

    # What follows is the interface that asyncio itself calls.

    def call_soon(  # type: ignore[override]
        self, callback: Callable[..., object], *args: Any, context: Context | None = None
    ) -> asyncio.Handle:
        if self.host.read_only_in:
            self.host.check_writable()
        self.is_making_own = True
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
        timer = _Timer(delay, callback, args, self, context)
        timer.start_time = partial(self.host.time_of, self.host.task_started)
        timer.stop = self.host.start_timer(max(delay, 0), lambda: self._ready.append(timer))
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
        return self.host.timestamp

    def create_future(self) -> asyncio.Future[Any]:
        return WorkflowFuture(self)

    def create_task(  # type: ignore[override]
        self, coro: Coroutine[Any, Any, T], *, name: str | None = None, **options: Any
    ) -> asyncio.Task[T]:
        return self.adopt(WorkflowTask(self, coro, **options), name)

    def adopt(self, task: WorkflowTask[T], name: str | None) -> asyncio.Task[T]:
        """Names a new task, and keeps it until it ends."""
        # asyncio's own names count the tasks of the whole process.
        task.set_name(name or f"Task-{task.number - self._first_number + 1}")
        self.tasks[task] = None
        task.add_done_callback(self._forget_task)
        return task

    def get_task_factory(self) -> None:
        return None

    def set_task_factory(self, factory: object) -> None:
        if factory is not None:
            raise RuntimeError(
                "workflow code cannot set a task factory, since other tasks do not replay: "
                "wrap the coroutine that is given to create_task"
            )

    def get_exception_handler(self) -> Callable[..., object] | None:
        return self._exception_handler

    def set_exception_handler(self, handler: Callable[..., object] | None) -> None:
        self._exception_handler = handler

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        """A callback's error goes to the code's own handler, or else fails the task."""
        if "handle" not in context or "exception" not in context:
            # The garbage collector decides when these come, so they must not affect the run.
            self.default_exception_handler(context)
        elif self._exception_handler and isinstance(context["exception"], Exception):
            self._exception_handler(self, context)
        else:
            self.host.note_unhandled(context["exception"], None)

    def default_exception_handler(self, context: dict[str, Any]) -> None:
        error = context.get("exception")
        if isinstance(error, Exception) and not self.host.is_replaying:
            _log.warning("%s: %s", self.host.workflow_id, context["message"], exc_info=error)

    def get_debug(self) -> bool:
        if self.is_making_own:
            self.is_making_own = False
        else:
            self._number_plain_future(sys._getframe(1))
        return False

    def set_debug(self, enabled: bool) -> None:
        """There is no debug mode: the worker reports slow code by itself."""

    def is_running(self) -> bool:
        return True

    def is_closed(self) -> bool:
        return False


_ORDER = "_tailrace_order"
_collecting_thread: int | None = None


def creation_order(future: asyncio.Future[Any]) -> int:
    """A key by which any futures of a run sort the same on every replay."""
    if isinstance(future, WorkflowFuture | WorkflowTask):
        return future.number
    return getattr(future, _ORDER, -1)


def note_collection(phase: str, _: object) -> None:
    """A callback of the garbage collector."""
    global _collecting_thread  # noqa: PLW0603
    _collecting_thread = threading.get_ident() if phase == "start" else None


def running_loop() -> WorkflowLoop | None:
    loop = asyncio._get_running_loop()
    return loop if isinstance(loop, WorkflowLoop) else None
