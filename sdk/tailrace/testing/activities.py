"""Runs an activity's code with no server."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any, TypeVar, overload

from tailrace.attempt import Attempt, CancellationReason, Info
from tailrace.client import Client
from tailrace.interceptors import Interceptor
from tailrace.latch import Latch
from tailrace.wire import ActivityTask

Result = TypeVar("Result")

_DEFAULT_INFO = Info(
    namespace="default",
    workflow_id="test",
    run_id="test-run",
    activity_id="1",
    activity_type="test",
    attempt=1,
    heartbeat_details=None,
    start_to_close_timeout=timedelta(minutes=1),
    is_local=False,
    task_token="test",
    workflow_type="Test",
    task_queue="test",
)


class _TestAttempt(Attempt):
    on_heartbeat: Callable[[Any], object]

    def save_progress(self, details: object) -> None:
        super().save_progress(details)
        self.on_heartbeat(details)


class ActivityEnvironment:
    """Calls a function as an attempt of an activity, so that `tailrace.activity` works in it.

    Args:
        client: What `activity.client()` gives. Streams need a real attempt, so they do not work.
        interceptors: They wrap the call, as a worker's would.
        info: Fields of `activity.info()`, such as `attempt=2` and `heartbeat_details=40`.
    """

    def __init__(
        self, client: Client | None = None, *, interceptors: Sequence[Interceptor] = (), **info: Any
    ) -> None:
        self.info = replace(_DEFAULT_INFO, **info)
        """What `activity.info()` gives."""
        self.heartbeats: list[Any] = []
        """The details of each call of `activity.heartbeat`, in order."""
        self.on_heartbeat: Callable[[Any], object] | None = None
        """Called with each heartbeat's details, in the activity's own task or thread."""
        self._client = client
        self._interceptors = interceptors
        self._shutdown = Latch()
        self._reason: CancellationReason | None = None
        self._attempts: set[Attempt] = set()

    @overload
    async def run(self, function: Callable[..., Awaitable[Result]], *args: object) -> Result: ...
    @overload
    async def run(self, function: Callable[..., Result], *args: object) -> Result: ...
    async def run(self, function: Callable[..., Any], *args: object) -> Any:
        """Call `function` with `args`, and give what it returns or raises.

        A plain `def` runs on a thread, as in a worker.
        """
        info = self.info
        task = ActivityTask(
            task_token=info.task_token,
            run_id=info.run_id,
            attempt=info.attempt,
            workflow_id=info.workflow_id,
            activity_id=info.activity_id,
            activity_type=info.activity_type,
        )
        attempt = _TestAttempt(self._client, task, {"task_token": info.task_token}, self._shutdown)
        attempt.info, attempt.on_heartbeat = info, self._note_heartbeat
        self._attempts.add(attempt)
        # In a task of its own, so that cancelling the activity does not cancel the test.
        running = asyncio.create_task(attempt.run(function, args, self._interceptors))
        if self._reason is not None:
            attempt.loop.call_soon(attempt.stop, self._reason)
        try:
            return await running
        finally:
            self._attempts.remove(attempt)

    def _note_heartbeat(self, details: object) -> None:
        self.heartbeats.append(details)
        if self.on_heartbeat is not None:
            self.on_heartbeat(details)

    def cancel(self, reason: CancellationReason = "requested") -> None:
        """Cancel what is running, and what is run later, for `reason`. Any thread may call it."""
        self._reason = reason
        for attempt in list(self._attempts):
            if attempt.is_on_thread:
                # So that the very heartbeat that led to this call raises.
                attempt.stop_cause = reason
            attempt.loop.call_soon_threadsafe(attempt.stop, reason)

    def shut_down_worker(self) -> None:
        """Tell the activity that its worker is stopping, without cancelling it."""
        self._shutdown.is_set = True
        for attempt in list(self._attempts):
            attempt.loop.call_soon_threadsafe(self._shutdown.set)
