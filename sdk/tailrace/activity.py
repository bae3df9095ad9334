"""Everything that activity code calls. Use it as `from tailrace import activity`."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Mapping, MutableMapping
from typing import Any, Literal, NoReturn, TypeVar, overload

from tailrace.converter import to_payload
from tailrace.definitions import define
from tailrace.errors import to_failure
from tailrace.records import CloseRecord, parse_close
from tailrace.stream_writer import StreamWriter
from tailrace.transport import quote
from tailrace.worker.attempt import Attempt, CompleteAsyncError, Info, current_attempt

__all__ = [
    "ActivityStream",
    "BlockingStream",
    "Info",
    "defn",
    "heartbeat",
    "in_activity",
    "info",
    "is_cancelled",
    "logger",
    "raise_complete_async",
    "standalone_stream",
    "stream",
]

Function = TypeVar("Function", bound=Callable[..., Any])
T = TypeVar("T")


@overload
def defn(function: Function, /) -> Function: ...
@overload
def defn(*, name: str) -> Callable[[Function], Function]: ...
def defn(function: Callable[..., Any] | None = None, /, *, name: str | None = None) -> Any:
    """Makes a function or a method an activity. A plain `def` runs on a thread."""

    def decorate(function: Function) -> Function:
        define(function, "activity", name)
        return function

    return decorate if function is None else decorate(function)


def _attempt() -> Attempt:
    attempt = current_attempt.get()
    if attempt is None:
        raise RuntimeError("tailrace.activity's functions work only in an activity")
    return attempt


def in_activity() -> bool:
    return current_attempt.get() is not None


def info() -> Info:
    return _attempt().info


def is_cancelled() -> bool:
    """Whether to stop. An `async def` is also cancelled in asyncio's way."""
    return _attempt().stop_cause is not None


def heartbeat(details: object = None) -> None:
    """Saves progress, which a later attempt finds in `info().heartbeat_details`.

    The worker keeps an attempt alive by itself. A thread cannot be interrupted, so in a plain `def`
    this is also where `asyncio.CancelledError` is raised.
    """
    attempt = _attempt()
    if details is not None:
        attempt.save_details(to_payload(details))
    attempt.interrupt_thread_if_stopped()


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
            attempt.transport,
            path,
            attempt.credentials,
            run_id=run_id,
            keep_until_offset=keep_until_offset,
            on_cancel_requested=lambda: attempt.stop("requested"),
        )
        self.path = path
        self._attempt = attempt
        attempt.writers.append(self)

    @property
    def is_sending(self) -> bool:
        return self._sender is not None

    async def close(
        self,
        result: object = None,
        *,
        failure: BaseException | None = None,
        status: Literal["completed", "failed", "canceled"] | None = None,
    ) -> CloseRecord:
        """Closes a standalone activity's own stream early. No other activity may."""
        await self.flush()
        closing = {"result": result, "failure": failure and to_failure(failure), "status": status}
        body = closing | self._attempt.credentials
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
        self._attempt.interrupt_thread_if_stopped()
        _wait_for(self._writer.write(body, topic=topic, metadata=metadata), self._attempt)

    def flush(self) -> int | None:
        return _wait_for(self._writer.flush(), self._attempt)


def _wait_for(work: Coroutine[Any, Any, T], attempt: Attempt) -> T:
    return asyncio.run_coroutine_threadsafe(work, attempt.loop).result()


def stream(name: str = "output", *, keep_until_offset: int | None = None) -> ActivityStream:
    """A writer to a stream of the activity's workflow, or of the standalone activity itself.

    What earlier attempts wrote there is withdrawn, from `keep_until_offset` on.
    """
    attempt = _attempt()
    task = attempt.task
    if task["workflow_id"] is None:
        owner = f"activities/{quote(task['activity_id'])}"
    else:
        owner = f"workflows/{quote(task['workflow_id'])}"
    path = f"{owner}/streams/{quote(name)}"
    return ActivityStream(attempt, path, task["run_id"], keep_until_offset)


def standalone_stream(stream_id: str, *, keep_until_offset: int | None = None) -> ActivityStream:
    return ActivityStream(_attempt(), f"streams/{quote(stream_id)}", None, keep_until_offset)


class _Logger(logging.LoggerAdapter[logging.Logger]):
    """Adds `workflow_id`, `run_id`, `activity_id` and `attempt` to each record."""

    def process(
        self, msg: Any, kwargs: MutableMapping[str, Any]
    ) -> tuple[Any, MutableMapping[str, Any]]:
        if attempt := current_attempt.get():
            names = ("workflow_id", "run_id", "activity_id", "attempt")
            extra = {name: attempt.task[name] for name in names}
            kwargs["extra"] = extra | dict(kwargs.get("extra") or {})
        return msg, kwargs


logger = _Logger(logging.getLogger("tailrace.activity"))
