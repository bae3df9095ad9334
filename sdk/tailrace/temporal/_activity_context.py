"""What the functions of `activity` read: the attempt at hand, wherever its code runs."""

import ctypes
import inspect
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Protocol

from tailrace.temporal.common import MetricMeter, Priority, RetryPolicy
from tailrace.temporal.converter import PayloadConverter
from tailrace.temporal.exceptions import CancelledError


@dataclass(frozen=True)
class Info:
    """The attempt at hand."""

    activity_id: str
    activity_type: str
    attempt: int
    current_attempt_scheduled_time: datetime
    heartbeat_details: Sequence[Any]
    heartbeat_timeout: timedelta | None
    is_local: bool
    namespace: str
    schedule_to_close_timeout: timedelta | None
    scheduled_time: datetime
    start_to_close_timeout: timedelta | None
    started_time: datetime
    task_queue: str
    task_token: bytes
    workflow_id: str | None
    workflow_namespace: str | None
    workflow_run_id: str | None
    workflow_type: str | None
    priority: Priority
    retry_policy: RetryPolicy | None
    activity_run_id: str | None = None

    @property
    def in_workflow(self) -> bool:
        """False for a standalone activity."""
        return self.workflow_id is not None


@dataclass(frozen=True)
class ActivityCancellationDetails:
    """Why an attempt was cancelled."""

    not_found: bool = False
    cancel_requested: bool = False
    paused: bool = False
    reset: bool = False
    timed_out: bool = False
    worker_shutdown: bool = False


class Flag(Protocol):
    """The SDK's `Latch`, or its stand-in in another process."""

    @property
    def is_set(self) -> bool: ...
    async def wait(self) -> None: ...
    def wait_on_thread(self, timeout_seconds: float | None) -> bool: ...


def is_async(function: Callable[..., Any]) -> bool:
    return any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))


def is_interruptible(function: Callable[..., Any]) -> bool:
    return not hasattr(function, "__no_thread_cancel_exception__")


class ThreadCanceller:
    """Raises `CancelledError` in the thread of a plain `def`, once, at its next Python line."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._thread_id: int | None = None
        self._shields = 0
        self._is_due = False

    def cancel(self) -> None:
        with self._lock:
            self._is_due = True
            if self._thread_id is not None and not self._shields:
                self._is_due = False
                self._set_error(ctypes.py_object(CancelledError))

    def run(self, function: Callable[..., Any], *args: Any) -> Any:
        try:
            with self.shield():
                self._thread_id = threading.get_ident()
            return function(*args)
        finally:
            with self._lock:
                # One that is still on its way would hit the pool's own code.
                self._set_error(None)
                self._thread_id = None

    @contextmanager
    def shield(self) -> Iterator[None]:
        with self._lock:
            self._shields += 1
        try:
            yield
        finally:
            with self._lock:
                self._shields -= 1
                if self._is_due and not self._shields and self._thread_id == threading.get_ident():
                    self._is_due = False
                    raise CancelledError

    def _set_error(self, error: object) -> None:
        if self._thread_id is not None:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread_id), error)


@dataclass
class Context:
    info: Callable[[], Info]
    heartbeat: Callable[..., None]
    cancelled: Flag
    worker_shutdown: Flag
    cancellation_details: Callable[[], ActivityCancellationDetails | None]
    converter: PayloadConverter
    meter: MetricMeter = MetricMeter.noop
    client: Any = None
    canceller: ThreadCanceller = field(default_factory=ThreadCanceller)


current = ContextVar[Context | None]("tailrace_temporal_activity", default=None)
