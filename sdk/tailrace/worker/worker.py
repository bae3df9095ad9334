"""A worker: it polls one task queue, and runs the workflows and activities that it was given."""

import asyncio
import os
import socket
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from tailrace.converter import Duration, to_seconds
from tailrace.definitions import workflows_by_name
from tailrace.runtime.replay import Replay
from tailrace.runtime.watchdog import DEFAULT_BLOCKED_SECONDS, Watchdog
from tailrace.transport import quote
from tailrace.worker.activity_tasks import ActivityTasks
from tailrace.worker.attempt import Activities
from tailrace.worker.cache import RunCache
from tailrace.worker.local_activities import LocalActivities
from tailrace.worker.poller import CONCURRENT_POLLS, Poller
from tailrace.worker.replies import Replies
from tailrace.worker.workflow_tasks import WorkflowTasks

if TYPE_CHECKING:
    from tailrace.client import Client

# How long stopped activities get to clean up and be reported, and then to go away.
PARTING_SECONDS = 5.0


class Worker:
    """Run it with `await worker.run()`, or in the background with `async with worker`."""

    def __init__(
        self,
        client: "Client",
        *,
        task_queue: str,
        workflows: Sequence[type] = (),
        activities: Sequence[Callable[..., Any]] = (),
        identity: str | None = None,
        max_concurrent_workflow_tasks: int = 100,
        max_concurrent_activities: int = 100,
        max_concurrent_local_activities: int = 100,
        max_cached_workflows: int = 1000,
        activity_executor: Executor | None = None,
        graceful_shutdown_timeout: Duration = 10,
        blocked_timeout: Duration | None = DEFAULT_BLOCKED_SECONDS,
    ) -> None:
        if not (workflows or activities):
            raise ValueError("a worker needs at least one workflow or activity")
        workflow_slots, activity_slots = max_concurrent_workflow_tasks, max_concurrent_activities
        if min(workflow_slots, activity_slots, max_concurrent_local_activities) < 1:
            raise ValueError("each max_concurrent_ limit must be at least 1")
        self.task_queue = task_queue
        self.identity = identity or f"{os.getpid()}@{socket.gethostname()}"
        transport = client.transport
        known_activities = Activities(activities, activity_executor)
        self._grace_seconds = to_seconds(graceful_shutdown_timeout)
        self._watchdog = Watchdog(to_seconds(blocked_timeout) if blocked_timeout else None)
        self._cache = RunCache(max_cached_workflows)
        self._replies = Replies(transport)
        self._activity_tasks = ActivityTasks(transport, self._replies, known_activities)
        local_slots = asyncio.Semaphore(max_concurrent_local_activities)
        workflow_tasks = WorkflowTasks(
            transport,
            self._replies,
            self._cache,
            partial(Replay, workflows_by_name(workflows), transport.namespace, self._watchdog),
            partial(LocalActivities, transport, known_activities, local_slots),
        )
        queue, fields = f"task-queues/{quote(task_queue)}", {"identity": self.identity}
        self._pollers: list[Poller] = []
        if workflows:
            path, new_only = f"{queue}/workflow-tasks/poll", fields | {"history": "new"}
            poller = Poller(transport, path, new_only, workflow_slots, workflow_tasks.handle)
            self._pollers.append(poller)
        if activities:
            path, handle = f"{queue}/activity-tasks/poll", self._activity_tasks.handle
            self._pollers.append(Poller(transport, path, fields, activity_slots, handle))
        self._stop_requested = asyncio.Event()
        self._has_run = False

    async def run(self) -> None:
        """Works until `stop()`, then drains. Raises if the server refuses its polls for good."""
        if self._has_run:
            raise RuntimeError("a worker runs only once")
        self._has_run = True
        with self._watchdog:
            polls = [asyncio.create_task(each.poll()) for each in self._pollers * CONCURRENT_POLLS]
            waits: list[asyncio.Task[Any]] = [
                asyncio.create_task(self._stop_requested.wait()),
                *polls,
            ]
            try:
                ended, _ = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
            finally:
                await self._drain(waits)
        ended.pop().result()

    def stop(self) -> None:
        """Takes no more tasks. Those in hand get `graceful_shutdown_timeout` to finish."""
        self._stop_requested.set()

    async def __aenter__(self) -> Self:
        body = asyncio.current_task()

        def interrupt_body(_: object) -> None:
            if body is not None and not self._stop_requested.is_set():
                body.cancel()

        self._background = asyncio.create_task(self.run())
        self._background.add_done_callback(interrupt_body)
        return self

    async def __aexit__(self, *_: object) -> None:
        was_interrupted = self._background.done() and not self._stop_requested.is_set()
        if was_interrupted and (body := asyncio.current_task()):
            body.uncancel()
        self.stop()
        await self._background

    async def _drain(self, polls: list[asyncio.Task[Any]]) -> None:
        try:
            for poll in polls:
                poll.cancel()
            await asyncio.gather(*polls, return_exceptions=True)
            await self._wait_for_tasks(self._grace_seconds)
            self._activity_tasks.stop_all()
            await self._wait_for_tasks(PARTING_SECONDS)
        finally:
            for task in self._tasks():
                task.cancel()
            self._replies.abandon()
            await self._wait_for_tasks(PARTING_SECONDS)
            self._cache.clear()

    def _tasks(self) -> list[asyncio.Task[None]]:
        return [task for poller in self._pollers for task in poller.running.values()]

    async def _wait_for_tasks(self, seconds: float) -> None:
        if tasks := self._tasks():
            await asyncio.wait(tasks, timeout=seconds)
