"""Reports workflow code that does not yield, and interrupts it.

Workflow code runs on the worker's own thread, where an endless loop would stop every other task.
One thread watches for that. It logs the stack and raises `Blocked` in the code. If the code goes on
all the same, it is unwound by force. A blocking call, such as `time.sleep`, is interrupted only on
the main thread, and elsewhere has to return first.
"""

import ctypes
import logging
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Protocol, Self

from tailrace.runtime.unwinding import Blocked, Unwinder

DEFAULT_BLOCKED_SECONDS = 2.0
# Ticks are counted, not timed, so that a process that was suspended is not taken for a blocked one.
TICKS = 8
MAX_REPORTED_FRAMES = 20

_log = logging.getLogger("tailrace.worker")


class Watched(Protocol):
    workflow_id: str

    def fail_task(self, error: BaseException) -> None: ...


def _on_wake_up(*_: object) -> None:
    """Running any Python code is enough to raise the exception that is waiting."""


def _listen_for_wake_ups() -> None:
    """Processes ignore SIGURG by default, and hardly any uses it."""
    if sys.platform != "win32" and signal.getsignal(signal.SIGURG) == signal.SIG_DFL:
        signal.signal(signal.SIGURG, _on_wake_up)


class Watchdog:
    def __init__(self, limit_seconds: float | None) -> None:
        self.unwinder = unwinder = Unwinder()
        self._limit_seconds = limit_seconds
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._watched: Watched | None = None
        self._thread_id = 0
        self._ticks = self._progress = 0
        self._has_interrupted = False

        class UnstoppableError(Blocked):
            """Python makes the instance on the interrupted thread, above the frames to unwind."""

            def __init__(self) -> None:
                unwinder.start()
                frame: FrameType | None = sys._getframe(1)
                while frame is not None and frame.f_code is not Watchdog.guard.__code__:
                    unwinder.add(frame)
                    frame = frame.f_back

        self._unstoppable = UnstoppableError

    def __enter__(self) -> Self:
        if self._limit_seconds is not None:
            self._thread_id = threading.get_ident()
            self._stopped = threading.Event()
            if threading.current_thread() is threading.main_thread():
                _listen_for_wake_ups()
            threading.Thread(
                target=self._watch,
                args=(self._limit_seconds, self._stopped),
                name="tailrace-watchdog",
                daemon=True,
            ).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()

    def guard(self, watched: Watched, code: Callable[[], object]) -> None:
        """Runs `code`. If it blocks, `watched` is told why."""
        try:
            try:
                self._ticks = self._progress = 0
                self._watched = watched
                code()
            finally:
                self._stand_down()
        except Blocked:
            # The interruption may have hit the first attempt to stand down.
            self._stand_down()

    def note_progress(self, amount: int) -> None:
        """Gives the code its whole time again, if it has got further than before."""
        if amount > self._progress and not self._has_interrupted:
            self._ticks, self._progress = 0, amount

    def _stand_down(self) -> None:
        with self._lock:
            self._watched = None
            if self._has_interrupted:
                self._has_interrupted = False
                # This replaces one that may still be waiting. Taking that back would leave
                # Python 3.11 with a flag set that makes any traced code spin.
                with suppress(Blocked):
                    self._raise_in_worker(Blocked)
        if self.unwinder.is_active:
            self.unwinder.stop()

    def _watch(self, limit_seconds: float, stopped: threading.Event) -> None:
        while not stopped.wait(limit_seconds / TICKS):
            with self._lock:
                if (watched := self._watched) is not None:
                    self._ticks += 1
                    if self._ticks > TICKS:
                        self._interrupt(watched, limit_seconds)

    def _interrupt(self, watched: Watched, limit_seconds: float) -> None:
        error: type[Blocked] = self._unstoppable
        if not self._has_interrupted:
            frame = sys._current_frames()[self._thread_id]
            report = (
                f"Workflow code ran for {limit_seconds:g} s without yielding. "
                "Move blocking or heavy work to an activity. It was at:\n"
                + "".join(traceback.format_stack(frame, MAX_REPORTED_FRAMES))
            )
            _log.error("%s: %s", watched.workflow_id, report)
            watched.fail_task(Blocked(report))
            error = Blocked
        self._ticks = TICKS // 2
        self._has_interrupted = True
        self._raise_in_worker(error)
        if sys.platform != "win32" and signal.getsignal(signal.SIGURG) is _on_wake_up:
            signal.pthread_kill(self._thread_id, signal.SIGURG)

    def _raise_in_worker(self, error: type[Blocked]) -> None:
        thread = ctypes.c_ulong(self._thread_id)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(error))
        for _ in range(2):
            pass  # On the worker's own thread, it is raised at the latest when a loop turns.
