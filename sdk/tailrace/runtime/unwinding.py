"""Ends code that catches every exception, as a loop around a bare `except:` does.

Each line that such code tries to run raises again, through a trace function as in a debugger, so
the exception leaves one handler after another. The standard library and this SDK are not traced,
so their `finally` blocks still release what they hold.
"""

import inspect
import sys
from functools import partial
from types import FrameType
from typing import Any

_RESUMABLE = inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class Blocked(BaseException):
    """Interrupts workflow code. It is no `Exception`, so that it is not caught by accident."""


def _is_user_code(frame: FrameType) -> bool:
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    return package != "tailrace" and package not in sys.stdlib_module_names


def _raise_on_line(_: FrameType, event: str, __: object) -> None:
    if event == "line":
        raise Blocked


class Unwinder:
    """From `start` to `stop`, the frames that are given to `add` cannot run another line."""

    def __init__(self) -> None:
        self._frames: set[FrameType] = set()
        self._earlier_tracer: Any = None
        self.is_active = False

    def start(self) -> None:
        """Coroutines that are resumed from now on are added by themselves."""
        if not self.is_active:
            self.is_active, self._earlier_tracer = True, sys.gettrace()
        sys.settrace(self._on_call)

    def add(self, frame: FrameType) -> None:
        if self.is_active and _is_user_code(frame):
            self._frames.add(frame)
            if frame.f_trace is None or not hasattr(frame.f_trace, "renewal"):
                tracer: Any = partial(_raise_on_line)
                tracer.renewal = _Renewal(self, frame)
                frame.f_trace = tracer
            sys.settrace(self._on_call)

    def stop(self) -> None:
        self.is_active = False
        while self._frames:
            self._frames.pop().f_trace = None
        sys.settrace(self._earlier_tracer)

    def _on_call(self, frame: FrameType, *_: object) -> None:
        if frame.f_code.co_flags & _RESUMABLE:
            self.add(frame)


class _Renewal:
    """Python drops a trace function that has raised. This goes with it, and sets up the next."""

    def __init__(self, unwinder: Unwinder, frame: FrameType) -> None:
        self._unwinder = unwinder
        self._frame = frame

    def __del__(self) -> None:
        self._unwinder.add(self._frame)
