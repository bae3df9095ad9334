"""One attempt of an activity, local or not: calling its code, and stopping it."""

import asyncio
import contextvars
import inspect
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal

from tailrace.converter import to_payload_unchecked, to_seconds
from tailrace.definitions import Definition, definition_of
from tailrace.errors import ApplicationError
from tailrace.runtime.commands import Wire
from tailrace.runtime.handlers import arguments_for
from tailrace.transport import Transport

if TYPE_CHECKING:
    from tailrace.activity import ActivityStream

StopCause = Literal["requested", "superseded", "shutdown"]

current_attempt = contextvars.ContextVar["Attempt | None"]("tailrace_attempt", default=None)


class CompleteAsyncError(BaseException):
    """Leaves an attempt open, for the holder of its task token to finish."""


@dataclass(frozen=True, slots=True)
class Info:
    namespace: str
    workflow_id: str | None
    """None for a standalone activity."""
    run_id: str
    activity_id: str
    activity_type: str
    attempt: int
    heartbeat_details: Any
    """What an earlier attempt last gave to `heartbeat`."""
    start_to_close_timeout: timedelta | None
    is_local: bool
    task_token: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Activity:
    definition: Definition
    function: Callable[..., Any]
    is_async: bool
    executor: Executor


class ThreadPerCall(Executor):
    """Daemon threads, so that an activity that ignores a shutdown cannot keep the process alive."""

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future = Future[Any]()
        future.set_running_or_notify_cancel()

        def call() -> None:
            try:
                future.set_result(fn(*args, **kwargs))
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=call, name="tailrace-activity", daemon=True).start()
        return future


class Activities:
    """A worker's activities, by name."""

    def __init__(self, functions: Iterable[Callable[..., Any]], executor: Executor | None) -> None:
        self._by_name: dict[str, Activity] = {}
        for function in functions:
            definition = definition_of(function)
            if definition is None or definition.kind != "activity":
                raise TypeError(f"{function!r} is not decorated with @activity.defn")
            if "self" in inspect.signature(function).parameters:
                raise TypeError(f"give {function.__qualname__} as the method of an instance")
            if definition.name in self._by_name:
                raise ValueError(f'two activities are named "{definition.name}"')
            is_async = inspect.iscoroutinefunction(function)
            self._by_name[definition.name] = Activity(
                definition, function, is_async, executor or ThreadPerCall()
            )

    def __bool__(self) -> bool:
        return bool(self._by_name)

    def named(self, name: str) -> Activity:
        if name not in self._by_name:
            known = ", ".join(sorted(self._by_name)) or "none"
            message = f'This worker has no activity "{name}". It has: {known}.'
            raise ApplicationError(message, type="UnknownActivity")
        return self._by_name[name]


class Attempt:
    def __init__(self, transport: Transport, task: Wire, credentials: Wire) -> None:
        self.transport = transport
        self.task = task
        self.credentials = credentials
        self.loop = asyncio.get_running_loop()
        self.stop_cause: StopCause | None = None
        self.is_on_thread = False
        self.details: Any = None
        self.on_details: Callable[[], object] | None = None
        self.writers: list[ActivityStream] = []
        self._caller: asyncio.Task[Any] | None = None

    @cached_property
    def info(self) -> Info:
        task = self.task
        limit = task.get("start_to_close_timeout")
        return Info(
            namespace=self.transport.namespace,
            workflow_id=task["workflow_id"],
            run_id=task["run_id"],
            activity_id=task["activity_id"],
            activity_type=task["activity_type"],
            attempt=task["attempt"],
            heartbeat_details=task.get("heartbeat_details"),
            start_to_close_timeout=timedelta(seconds=to_seconds(limit)) if limit else None,
            is_local="local_activity" in self.credentials,
            task_token=self.credentials["task_token"],
        )

    async def call(self, activity: Activity) -> Any:
        """Gives the result as a payload, once all that the attempt wrote is stored."""
        arguments = arguments_for(activity.definition, self.task["input"])
        token = current_attempt.set(self)
        self._caller = asyncio.current_task()
        try:
            if activity.is_async:
                result = await activity.function(*arguments)
            else:
                result = await self._call_on_thread(activity, arguments)
            for writer in self.writers:
                # Its code may have handled a refusal, so only what is still on its way counts.
                if writer.is_sending:
                    await writer.flush()
        except SystemExit as error:
            raise RuntimeError("Activity code must not exit the process.") from error
        finally:
            self._caller = None
            current_attempt.reset(token)
        return to_payload_unchecked(result)

    async def _call_on_thread(self, activity: Activity, arguments: tuple[Any, ...]) -> Any:
        self.is_on_thread = True
        call = partial(contextvars.copy_context().run, _without_stop_iteration, activity.function)
        try:
            return await self.loop.run_in_executor(activity.executor, call, *arguments)
        except asyncio.CancelledError:
            if self._caller and self._caller.cancelling():
                self.stop_cause = self.stop_cause or "superseded"
            raise

    def stop(self, cause: StopCause) -> None:
        """A thread is only told, and keeps its slot until it returns or the worker stops."""
        is_news = self.stop_cause in (None, "requested") and cause != self.stop_cause
        if is_news:
            self.stop_cause = cause
        if self._caller and (cause == "shutdown" or (is_news and not self.is_on_thread)):
            self._caller.cancel()

    def interrupt_thread_if_stopped(self) -> None:
        if self.is_on_thread and self.stop_cause is not None:
            raise asyncio.CancelledError

    def save_details(self, details: Any) -> None:
        self.details = details
        if self.on_details is not None and not self.loop.is_closed():
            self.loop.call_soon_threadsafe(self.on_details)


def _without_stop_iteration(function: Callable[..., Any], *arguments: Any) -> Any:
    """A future cannot hold a StopIteration, and would wait for ever."""
    try:
        return function(*arguments)
    except StopIteration as error:
        raise RuntimeError("The activity raised StopIteration.") from error
