"""Everything that activity code calls."""

import logging
from collections.abc import Callable, MutableMapping
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import Any, NoReturn, TypeVar, overload

from tailrace import activity as sdk
from tailrace.attempt import CompleteAsyncError
from tailrace.temporal import _activity_context
from tailrace.temporal._activity_context import (
    ActivityCancellationDetails as ActivityCancellationDetails,
)
from tailrace.temporal._activity_context import Info as Info
from tailrace.temporal._logging import InfoLogger
from tailrace.temporal.client import Client
from tailrace.temporal.common import MetricMeter
from tailrace.temporal.converter import PayloadConverter

CallableType = TypeVar("CallableType", bound=Callable[..., Any])

_LOGGED = (
    *("activity_id", "activity_type", "attempt", "namespace", "task_queue"),
    *("workflow_id", "workflow_run_id", "workflow_type"),
)


@overload
def defn(fn: CallableType) -> CallableType: ...
@overload
def defn(
    *, name: str | None = None, no_thread_cancel_exception: bool = False, dynamic: bool = False
) -> Callable[[CallableType], CallableType]: ...
def defn(
    fn: Any = None,
    *,
    name: str | None = None,
    no_thread_cancel_exception: bool = False,
    dynamic: bool = False,
) -> Any:
    """Makes a function, a method or a callable class an activity."""

    def decorate(fn: Any) -> Any:
        sdk.defn(name=name, dynamic=dynamic, auto_heartbeat=False)(fn)
        if no_thread_cancel_exception:
            fn.__no_thread_cancel_exception__ = True
        return fn

    return decorate if fn is None else decorate(fn)


def _context() -> _activity_context.Context:
    if (context := _activity_context.current.get()) is None:
        raise RuntimeError("Not in activity context")
    return context


def _seconds(timeout: timedelta | float | None) -> float | None:
    return timeout.total_seconds() if isinstance(timeout, timedelta) else timeout


def in_activity() -> bool:
    """Whether the caller is an activity's code."""
    return _activity_context.current.get() is not None


def info() -> Info:
    """Describes the attempt."""
    return _context().info()


def client() -> Client:
    """The worker's client, for an `async def` to use."""
    found: Client | None = _context().client
    if found is None:
        raise RuntimeError("This activity has no client: only an async def on a worker has one.")
    return found


def heartbeat(*details: Any) -> None:
    """Says that the attempt is alive, and saves `details` for a later attempt."""
    context = _context()
    with context.canceller.shield():
        context.heartbeat(*details)


def is_cancelled() -> bool:
    """Whether to stop. An attempt hears of a cancel when it heartbeats."""
    return _context().cancelled.is_set


def cancellation_details() -> ActivityCancellationDetails | None:
    """Why the attempt was cancelled, or None if it was not."""
    return _context().cancellation_details()


def shield_thread_cancel_exception() -> AbstractContextManager[None]:
    """In a plain `def`, holds back `CancelledError` until the block ends."""
    return _context().canceller.shield()


async def wait_for_cancelled() -> None:
    """Returns when the attempt is cancelled."""
    await _context().cancelled.wait()


def wait_for_cancelled_sync(timeout: timedelta | float | None = None) -> None:
    """Blocks until the attempt is cancelled, or for `timeout`."""
    _context().cancelled.wait_on_thread(_seconds(timeout))


def is_worker_shutdown() -> bool:
    """Whether the worker is stopping."""
    return _context().worker_shutdown.is_set


async def wait_for_worker_shutdown() -> None:
    """Returns when the worker begins to stop."""
    await _context().worker_shutdown.wait()


def wait_for_worker_shutdown_sync(timeout: timedelta | float | None = None) -> None:
    """Blocks until the worker begins to stop, or for `timeout`."""
    _context().worker_shutdown.wait_on_thread(_seconds(timeout))


def raise_complete_async() -> NoReturn:
    """Ends the code but not the attempt: whoever has `info().task_token` ends that."""
    raise CompleteAsyncError


def payload_converter() -> PayloadConverter:
    """The worker's converter, for reading a `RawValue` or a header."""
    return _context().converter


def metric_meter() -> MetricMeter:
    """The runtime's meter, with the namespace, the task queue and the type as attributes."""
    names = ("namespace", "task_queue", "activity_type")
    return _context().meter.with_additional_attributes({it: getattr(info(), it) for it in names})


class LoggerAdapter(InfoLogger):
    """Adds the attempt's names to each message and record."""

    activity_info_on_message = True
    activity_info_on_extra = True
    full_activity_info_on_extra = False

    def process(
        self, msg: Any, kwargs: MutableMapping[str, Any]
    ) -> tuple[Any, MutableMapping[str, Any]]:
        if not in_activity():
            return msg, kwargs
        attempt = info()
        names = {name: getattr(attempt, name) for name in _LOGGED}
        return self._with_info("activity", attempt, names, msg, kwargs)


logger = LoggerAdapter(logging.getLogger(__name__), None)
