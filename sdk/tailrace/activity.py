"""Everything that activity code calls. Use it as `from tailrace import activity`."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Mapping, MutableMapping
from typing import Any, Literal, NoReturn, TypeVar, overload

from tailrace.attempt import Attempt, CancellationReason, CompleteAsyncError, Info, current_attempt
from tailrace.client import Client
from tailrace.converter import Duration, to_payload, to_seconds
from tailrace.definitions import define, name_for
from tailrace.errors import to_failure
from tailrace.records import CloseRecord, parse_close
from tailrace.stream_writer import StreamWriter
from tailrace.transport import quote

__all__ = [
    "ActivityStream",
    "BlockingStream",
    "CancellationReason",
    "Info",
    "cancellation_reason",
    "client",
    "defn",
    "heartbeat",
    "in_activity",
    "info",
    "is_cancelled",
    "is_worker_shutdown",
    "logger",
    "raise_complete_async",
    "standalone_stream",
    "stream",
    "wait_for_cancelled",
    "wait_for_cancelled_sync",
    "wait_for_worker_shutdown",
    "wait_for_worker_shutdown_sync",
]

Function = TypeVar("Function", bound=Callable[..., Any])
T = TypeVar("T")


@overload
def defn(function: Function, /) -> Function: ...
@overload
def defn(
    *, name: str | None = None, dynamic: bool = False, auto_heartbeat: bool = True
) -> Callable[[Function], Function]: ...
def defn(
    function: Callable[..., Any] | None = None,
    /,
    *,
    name: str | None = None,
    dynamic: bool = False,
    auto_heartbeat: bool = True,
) -> Any:
    """Makes a function, a method or a callable class an activity. A plain `def` runs on a thread.

    Args:
        function: What is decorated, when this is used with no parentheses.
        name: The activity's type. The default is the name of the function or class.
        dynamic: It runs every type that the worker has no other function for. The type is in
            `activity.info()`.
        auto_heartbeat: Whether the worker heartbeats by itself. If not, `heartbeat_timeout`
            catches code that hangs, and the code hears of a cancel only when it heartbeats.
    """

    def decorate(function: Function) -> Function:
        known_as = name_for(function, name, dynamic=dynamic)
        define(function, "activity", known_as, auto_heartbeat=auto_heartbeat)
        return function

    return decorate if function is None else decorate(function)


def _attempt() -> Attempt:
    attempt = current_attempt.get()
    if attempt is None:
        raise RuntimeError("tailrace.activity's functions work only in an activity")
    return attempt


def in_activity() -> bool:
    """Whether the caller is an activity's code."""
    return current_attempt.get() is not None


def info() -> Info:
    """Describes the attempt."""
    return _attempt().info


def client() -> Client:
    """The worker's client, for an `async def` to use. Do not close it."""
    return _attempt().client


def is_cancelled() -> bool:
    """Whether to stop. An `async def` is also cancelled in asyncio's way."""
    return _attempt().stop_cause is not None


def cancellation_reason() -> CancellationReason | None:
    """Why the attempt was cancelled, or None if it was not."""
    return _attempt().stop_cause


async def wait_for_cancelled() -> None:
    """Returns when the attempt is cancelled. It is for a task other than the activity's own."""
    await _attempt().stopped.wait()


def wait_for_cancelled_sync(timeout: Duration | None = None) -> bool:
    """For a plain `def`: blocks for `timeout` at most, and returns whether it is cancelled."""
    return _attempt().stopped.wait_on_thread(None if timeout is None else to_seconds(timeout))


def is_worker_shutdown() -> bool:
    """Whether the worker is stopping. It cancels the attempt when its grace period is over."""
    return _attempt().worker_shutdown.is_set


async def wait_for_worker_shutdown() -> None:
    """Returns when the worker begins to stop."""
    await _attempt().worker_shutdown.wait()


def wait_for_worker_shutdown_sync(timeout: Duration | None = None) -> bool:
    """For a plain `def`: blocks for `timeout` at most, and returns whether the worker stops."""
    seconds = None if timeout is None else to_seconds(timeout)
    return _attempt().worker_shutdown.wait_on_thread(seconds)


def heartbeat(details: object = None) -> None:
    """Says that the attempt is alive, and saves its progress.

    A thread cannot be interrupted, so in a plain `def` this is where `asyncio.CancelledError` is
    raised.

    Args:
        details: What a later attempt finds in `info().heartbeat_details`. With None, or a value
            that cannot be stored, the last details stay. The second is logged.
    """
    _attempt().heartbeat(details)


def raise_complete_async() -> NoReturn:
    """Ends the code but not the attempt: whoever has `info().task_token` heartbeats and ends it."""
    if info().is_local:
        raise RuntimeError("a local activity has to finish within its workflow task")
    raise CompleteAsyncError


class ActivityStream(StreamWriter[Any]):
    """An attempt's writer: `async with` it, or in a plain `def`, `with` it."""

    def __init__(
        self, attempt: Attempt, path: str, run_id: str | None, keep_until_offset: int | None
    ) -> None:
        super().__init__(
            attempt.client.transport,
            path,
            attempt.credentials,
            run_id=run_id,
            keep_until_offset=keep_until_offset,
            on_cancel_requested=lambda: attempt.stop("requested"),
        )
        self._attempt = attempt
        attempt.writers.append(self)

    async def close(
        self,
        result: object = None,
        *,
        failure: BaseException | None = None,
        status: Literal["completed", "failed", "canceled"] | None = None,
    ) -> CloseRecord:
        """Closes a standalone activity's own stream early. No other activity may.

        Args:
            result: What readers get in the close record.
            failure: Why it failed, if it did.
            status: The default is `failed` with a failure, and otherwise `completed`.
        """
        await self.flush()
        body = {
            **self._attempt.credentials,
            "result": to_payload(result),
            "failure": None if failure is None else to_failure(failure),
            "status": status,
        }
        return parse_close(await self._transport.post(f"{self.path}/close", body, self._query))

    def __enter__(self) -> "BlockingStream":
        if not self._attempt.is_on_thread:
            raise RuntimeError("in an async def, write `async with activity.stream()`")
        return BlockingStream(self, self._attempt)

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        _wait_for(self.__aexit__(kind, error, trace), self._attempt)


class BlockingStream:
    """A writer for an activity that runs on a thread."""

    def __init__(self, writer: ActivityStream, attempt: Attempt) -> None:
        self._writer = writer
        self._attempt = attempt

    def write(
        self, body: object, *, topic: str | None = None, metadata: Mapping[str, Any] | None = None
    ) -> None:
        """Queues a record of `body`, with a `topic` to filter by and `metadata` beside it."""
        self._attempt.interrupt_thread_if_stopped()
        _wait_for(self._writer.write(body, topic=topic, metadata=metadata), self._attempt)

    def flush(self) -> int | None:
        """Waits until all that was written is stored, and gives the offset just past it."""
        return _wait_for(self._writer.flush(), self._attempt)


def _wait_for(work: Coroutine[Any, Any, T], attempt: Attempt) -> T:
    return asyncio.run_coroutine_threadsafe(work, attempt.loop).result()


def stream(name: str = "output", *, keep_until_offset: int | None = None) -> ActivityStream:
    """A writer to the stream `name` of the activity's workflow, or of a standalone activity.

    What earlier attempts wrote there is withdrawn, from `keep_until_offset` on.
    """
    attempt = _attempt()
    task = attempt.task
    if task["workflow_id"] is None:
        owner = f"activities/{quote(task['activity_id'])}"
    else:
        owner = f"workflows/{quote(task['workflow_id'])}"
    path = f"{owner}/streams/{quote(name)}"
    return ActivityStream(attempt, path, None, keep_until_offset)


def standalone_stream(stream_id: str, *, keep_until_offset: int | None = None) -> ActivityStream:
    """A writer to the standalone stream `stream_id`. `keep_until_offset` is as in `stream`."""
    return ActivityStream(_attempt(), f"streams/{quote(stream_id)}", None, keep_until_offset)


class _Logger(logging.LoggerAdapter[logging.Logger]):
    """Adds `workflow_id`, `run_id`, `activity_id` and `attempt` to each record."""

    def process(
        self, msg: Any, kwargs: MutableMapping[str, Any]
    ) -> tuple[Any, MutableMapping[str, Any]]:
        if attempt := current_attempt.get():
            names = ("workflow_id", "run_id", "activity_id", "attempt")
            extra = {name: attempt.task.get(name) for name in names}
            kwargs["extra"] = extra | dict(kwargs.get("extra") or {})
        return msg, kwargs


logger = _Logger(logging.getLogger("tailrace.activity"))
