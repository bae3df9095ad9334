"""One attempt of an activity, local or not: calling its code, and stopping it."""

import asyncio
import contextvars
import inspect
import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property, partial
from types import FunctionType
from typing import Any, Literal

from tailrace.client import Client
from tailrace.converter import MAX_PAYLOAD_BYTES, RetryPolicy, to_payload, to_result
from tailrace.definitions import Definition
from tailrace.errors import ApplicationError, PayloadError, leaves_of
from tailrace.interceptors import (
    ActivityInboundInterceptor,
    ActivityOutboundInterceptor,
    ExecuteActivityInput,
    Interceptor,
)
from tailrace.latch import Latch
from tailrace.reading import optional_duration, optional_retry_policy, optional_time
from tailrace.storable import checked_size
from tailrace.stream_writer import StreamWriter
from tailrace.wire import ActivityTask, Reply

CancellationReason = Literal["requested", "timed_out", "run_closed", "superseded", "shutdown"]
"""Its caller asked; it passed a timeout; its run ended; the server has otherwise given it up; or
its worker is stopping."""

current_attempt = contextvars.ContextVar["Attempt | None"]("tailrace_attempt", default=None)

_log = logging.getLogger("tailrace.worker")


class CompleteAsyncError(BaseException):
    """Leaves an attempt open, for the holder of its task token to finish."""


@dataclass(frozen=True, slots=True)
class Info:
    """The attempt at hand. Timeouts and policies are those that its caller gave."""

    namespace: str
    workflow_id: str | None
    """None for a standalone activity."""
    run_id: str
    activity_id: str
    activity_type: str
    attempt: int
    """It counts from 1."""
    heartbeat_details: Any
    """What an earlier attempt last gave to `heartbeat`."""
    start_to_close_timeout: timedelta | None
    is_local: bool
    task_token: str = field(repr=False)
    """Whoever has it can heartbeat for the attempt, and end it."""
    workflow_type: str | None = None
    task_queue: str = ""
    schedule_to_close_timeout: timedelta | None = None
    schedule_to_start_timeout: timedelta | None = None
    heartbeat_timeout: timedelta | None = None
    retry_policy: RetryPolicy | None = None
    scheduled_time: datetime | None = None
    """When the first attempt was put on its task queue."""
    attempt_time: datetime | None = None
    """When this attempt was."""
    started_time: datetime | None = None
    priority: int | None = None
    fairness_key: str | None = None


@dataclass(frozen=True, slots=True)
class Activity:
    definition: Definition
    function: Callable[..., Any]
    executor: Executor | None = None
    interceptors: Sequence[Interceptor] = ()


class _ThreadPerCall(Executor):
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


def unstorable(refusal: Exception) -> ApplicationError:
    """It is not retried: the same code would give the same outcome again."""
    message = f"The activity's outcome cannot be stored: {refusal}"
    return ApplicationError(message, type="PayloadError", non_retryable=True)


class _LastOutbound(ActivityOutboundInterceptor):
    def __init__(self, attempt: "Attempt") -> None:
        self._attempt = attempt

    def heartbeat(self, details: object) -> None:
        self._attempt.save_progress(details)


class Attempt(ActivityInboundInterceptor):
    """It is also the last link of the inbound interceptors' chain. A test gives it no client."""

    def __init__(
        self,
        client: Client | None,
        task: ActivityTask,
        credentials: Reply,
        worker_shutdown: Latch | None = None,
        loop: asyncio.AbstractEventLoop | None = None,
    ) -> None:
        self.task = task
        self.credentials = credentials
        self.loop = loop or asyncio.get_running_loop()
        self.worker_shutdown = worker_shutdown or Latch()
        self.stopped = Latch()
        self.stop_cause: CancellationReason | None = None
        self.is_on_thread = False
        self.details: Any = None
        self.on_details: Callable[[], object] | None = None
        """Called on the loop after each heartbeat of the code's own."""
        self._outbound: ActivityOutboundInterceptor | None = None
        self.writers: list[StreamWriter[Any]] = []
        self._client = client
        self._executor: Executor | None = None
        self._caller: asyncio.Task[Any] | None = None
        self._has_dropped_details = False

    @property
    def client(self) -> Client:
        if self._client is None:
            raise RuntimeError("this activity was started with no client")
        return self._client

    @property
    def _max_payload_bytes(self) -> float:
        return self._client.max_payload_bytes if self._client else MAX_PAYLOAD_BYTES

    @cached_property
    def info(self) -> Info:
        task = self.task
        return Info(
            namespace=self._client.namespace if self._client else "default",
            workflow_id=task["workflow_id"],
            run_id=task["run_id"],
            activity_id=task["activity_id"],
            activity_type=task["activity_type"],
            attempt=task["attempt"],
            heartbeat_details=task.get("heartbeat_details"),
            start_to_close_timeout=optional_duration(task.get("start_to_close_timeout")),
            is_local="local_activity" in self.credentials,
            task_token=self.credentials["task_token"],
            workflow_type=task.get("workflow_type"),
            task_queue=task.get("task_queue", ""),
            schedule_to_close_timeout=optional_duration(task.get("schedule_to_close_timeout")),
            schedule_to_start_timeout=optional_duration(task.get("schedule_to_start_timeout")),
            heartbeat_timeout=optional_duration(task.get("heartbeat_timeout")),
            retry_policy=optional_retry_policy(task.get("retry_policy")),
            scheduled_time=optional_time(task.get("scheduled_time")),
            attempt_time=optional_time(task.get("attempt_time")),
            started_time=optional_time(task.get("started_time")),
            priority=task.get("priority"),
            fairness_key=task.get("fairness_key"),
        )

    async def call(self, activity: Activity) -> Any:
        """Runs the task's activity, and gives its result as a payload."""
        arguments = activity.definition.arguments_of(self.task)
        self._executor = activity.executor
        result = await self.run(activity.function, arguments, activity.interceptors)
        try:
            payload = to_result(result, activity.definition.result_type)
            checked_size(payload, self._max_payload_bytes)
        except PayloadError as error:
            raise unstorable(error) from None
        return payload

    async def run(
        self,
        function: Callable[..., Any],
        arguments: Sequence[Any],
        interceptors: Sequence[Interceptor] = (),
    ) -> Any:
        """Gives what `function` returns, once all that it wrote to streams is stored."""
        token = current_attempt.set(self)
        self._caller = asyncio.current_task(self.loop)
        try:
            inbound: ActivityInboundInterceptor = self
            for interceptor in reversed(interceptors):
                inbound = interceptor.intercept_activity(inbound)
            if interceptors:
                inbound.init(_LastOutbound(self))
            call = ExecuteActivityInput(function, arguments, self.task.get("headers") or {})
            result = await inbound.execute_activity(call)
            for writer in self.writers:
                # Its code may have handled a refusal, so only what is still on its way counts.
                if writer.is_sending:
                    await writer.flush()
        except BaseException as error:
            leaves = leaves_of(error)
            if all(isinstance(it, CompleteAsyncError) for it in leaves):
                raise leaves[0] from None
            if isinstance(error, Exception | BaseExceptionGroup | asyncio.CancelledError):
                raise
            # Raised as it is, this would stop the worker.
            raise RuntimeError(f"Activity code raised {type(error).__name__}.") from error
        finally:
            self._caller = None
            current_attempt.reset(token)
        return result

    def init(self, outbound: ActivityOutboundInterceptor) -> None:
        self._outbound = outbound

    async def execute_activity(self, call: ExecuteActivityInput) -> Any:
        function = call.function
        if _is_async(function):
            return await function(*call.args)
        result = await self._call_on_thread(function, call.args)
        if not inspect.isawaitable(result):
            return result
        # A plain decorator around an async def has given back its coroutine.
        self.is_on_thread = False
        if self.stop_cause and self._caller:
            self._caller.cancel()
        return await result

    async def _call_on_thread(self, function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
        self.is_on_thread = True
        call = partial(contextvars.copy_context().run, _without_stop_iteration, function)
        try:
            executor = self._executor or _ThreadPerCall()
            return await self.loop.run_in_executor(executor, call, *arguments)
        except asyncio.CancelledError:
            if self._caller and self._caller.cancelling():
                self.note_stop("superseded")
            raise

    def note_stop(self, cause: CancellationReason) -> None:
        """Tells the code why it is being cancelled, unless it knows."""
        self.stop_cause = self.stop_cause or cause
        self.stopped.set()

    def stop(self, cause: CancellationReason) -> None:
        """A thread is only told, and keeps its slot until it returns or the worker stops."""
        is_news = self.stop_cause in (None, "requested") and cause != self.stop_cause
        if is_news:
            self.stop_cause = cause
        if self._caller and (cause == "shutdown" or (is_news and not self.is_on_thread)):
            self._caller.cancel()
        self.stopped.set()

    def interrupt_thread_if_stopped(self) -> None:
        if self.is_on_thread and self.stop_cause is not None:
            raise asyncio.CancelledError

    def heartbeat(self, details: object) -> None:
        (self._outbound or _LastOutbound(self)).heartbeat(details)
        self.interrupt_thread_if_stopped()

    def save_progress(self, details: object) -> None:
        """Details that cannot be stored are dropped: progress is not worth the attempt."""
        try:
            if details is not None:
                checked_size(payload := to_payload(details), self._max_payload_bytes)
                self.details = payload
        except PayloadError as error:
            if not self._has_dropped_details:
                self._has_dropped_details = True
                name = self.task["activity_type"]
                _log.warning("%s: heartbeat details are not saved: %s", name, error)
        if self.on_details is not None and not self.loop.is_closed():
            self.loop.call_soon_threadsafe(self.on_details)


def _is_async(function: Callable[..., Any]) -> bool:
    if type(function) is FunctionType and function.__code__.co_flags & inspect.CO_COROUTINE:
        return True
    is_async = inspect.iscoroutinefunction
    return is_async(function) or is_async(type(function).__call__)


def _without_stop_iteration(function: Callable[..., Any], *arguments: Any) -> Any:
    """A future cannot hold a StopIteration, and would wait for ever."""
    try:
        return function(*arguments)
    except StopIteration as error:
        raise RuntimeError("The activity raised StopIteration.") from error
