"""Reports workflow code that does not yield, and interrupts it.

Workflow code runs on the worker's own thread, where an endless loop would stop every other task.
One thread watches for that. It logs the stack at once and raises `Blocked` in the code, which takes
effect at its next line: a blocking call, such as `time.sleep`, has to return first.
"""

import ctypes
import logging
import sys
import threading
import traceback
from collections.abc import Callable
from types import TracebackType
from typing import Protocol, Self

DEFAULT_BLOCKED_SECONDS = 2.0
# Ticks are counted, not timed, so that a process that was suspended is not taken for a blocked one.
TICKS = 8
MAX_REPORTED_FRAMES = 20

_log = logging.getLogger("tailrace.worker")


class Blocked(BaseException):
    """It is no `Exception`, so that the code it interrupts does not catch it by accident."""


class Watched(Protocol):
    workflow_id: str

    def fail_task(self, error: BaseException) -> None: ...


class Watchdog:
    def __init__(self, limit_seconds: float | None) -> None:
        self._limit_seconds = limit_seconds
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._watched: Watched | None = None
        self._thread_id = 0
        self._ticks = 0
        self._has_interrupted = False

    def __enter__(self) -> Self:
        if self._limit_seconds is not None:
            self._thread_id = threading.get_ident()
            self._stopped = threading.Event()
            threading.Thread(
                target=self._watch,
                args=(self._limit_seconds, self._stopped),
                name="tailrace-watchdog",
                daemon=True,
            ).start()
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._stopped.set()

    def guard(self, watched: Watched, code: Callable[[], object]) -> None:
        """Runs `code`. If it blocks, `watched` is told why."""
        try:
            try:
                self._ticks = 0
                self._watched = watched
                code()
            finally:
                self._stand_down()
        except Blocked:
            # The interruption may have hit the first attempt to stand down.
            self._stand_down()

    def _stand_down(self) -> None:
        with self._lock:
            self._watched = None
            if self._has_interrupted:
                self._has_interrupted = False
                self._raise_in_worker(None)

    def _watch(self, limit_seconds: float, stopped: threading.Event) -> None:
        while not stopped.wait(limit_seconds / TICKS):
            with self._lock:
                if (watched := self._watched) is not None:
                    self._ticks += 1
                    if self._ticks > TICKS:
                        self._interrupt(watched, limit_seconds)

    def _interrupt(self, watched: Watched, limit_seconds: float) -> None:
        frame = sys._current_frames()[self._thread_id]
        report = (
            f"Workflow code ran for {limit_seconds:g} s without yielding. "
            "Move blocking or heavy work to an activity. It was at:\n"
            + "".join(traceback.format_stack(frame, MAX_REPORTED_FRAMES))
        )
        if not self._has_interrupted:
            _log.error("%s: %s", watched.workflow_id, report)
        watched.fail_task(Blocked(report))
        self._ticks = 0
        self._has_interrupted = True
        self._raise_in_worker(ctypes.py_object(Blocked))

    def _raise_in_worker(self, error: object) -> None:
        """None takes back an error that has not been raised yet."""
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread_id), error)
