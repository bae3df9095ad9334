"""A worker: it polls one task queue, and runs the workflows and activities that it was given."""

import asyncio
import inspect
import os
import socket
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import AsyncExitStack
from functools import partial
from typing import Any, Self, TypeVar, cast

from tailrace.client import Client
from tailrace.converter import Duration, to_seconds, wire_fields
from tailrace.definitions import exception_types, workflows_by_name
from tailrace.interceptors import Interceptor, Plugin
from tailrace.latch import Latch
from tailrace.runtime.replay import Replay
from tailrace.runtime.watchdog import DEFAULT_BLOCKED_SECONDS, Watchdog
from tailrace.transport import quote
from tailrace.wire import EarlyTask
from tailrace.worker.activities import Activities
from tailrace.worker.activity_tasks import ActivityTasks
from tailrace.worker.cache import RunCache
from tailrace.worker.early_tasks import EarlyTasks
from tailrace.worker.local_activities import LocalActivities
from tailrace.worker.observing import WorkerObserver, observed
from tailrace.worker.poller import CONCURRENT_POLLS, Poller
from tailrace.worker.replies import Replies
from tailrace.worker.workflow_tasks import WorkflowTasks
from tailrace.workflow.outbound import run_settings

T = TypeVar("T")

# How long stopped activities get to clean up and be reported, and then to go away.
PARTING_SECONDS = 5.0


def _listed(name: str, given: Iterable[T]) -> list[T]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError(f"{name} must be a list, not {given!r}")
    return list(given)


def _with(given: list[T], added: Iterable[T]) -> list[T]:
    """What a plugin adds may have been given already."""
    for each in added:
        if not any(each is it or (inspect.ismethod(each) and each == it) for it in given):
            given.append(each)
    return given


def _check_counts(least: int, **counts: object) -> None:
    for name, count in counts.items():
        if type(count) is not int or count < least:
            raise ValueError(f"{name} must be a whole number, at least {least}, not {count!r}")


class Worker:
    """Run it with `await worker.run()`, or in the background with `async with worker`.

    Args:
        client: The connection. The worker also uses its plugins and worker interceptors.
        task_queue: The queue to take tasks from.
        workflows: Classes that are decorated with `@workflow.defn`.
        activities: Functions, bound methods and instances with `@activity.defn`.
        interceptors: They wrap the calls into and out of workflows and activities.
        plugins: Each adds its interceptors, workflows and activities.
        failure_exception_types: Uncaught in any workflow, these fail it, and not only its task.
        identity: The worker's name in histories. The default is `PID@HOST`.
        build_id: The version of its code. A run stays with the build that began it.
        max_concurrent_workflow_tasks: How many it works on at once.
        max_concurrent_activities: How many attempts it runs at once.
        max_concurrent_local_activities: The same, for local activities.
        max_cached_workflows: How many runs it keeps between their tasks. Others are replayed.
        local_activities_only: It takes no activity tasks from the queue.
        early_tasks: It may run the workflow task that follows a quick activity at once, and send
            the activity's result with that task's commands.
        activity_executor: Runs plain `def` activities. The default is a thread for each attempt.
        graceful_shutdown_timeout: How long the tasks in hand get after `stop()`.
        blocked_timeout: How long workflow code may run without yielding. None lets a debugger
            pause it.
    """

    def __init__(
        self,
        client: Client,
        *,
        task_queue: str,
        workflows: Sequence[type] = (),
        activities: Sequence[Callable[..., Any]] = (),
        interceptors: Sequence[Interceptor] = (),
        plugins: Sequence[Plugin] = (),
        failure_exception_types: Sequence[type[BaseException]] = (),
        identity: str | None = None,
        build_id: str | None = None,
        max_concurrent_workflow_tasks: int = 100,
        max_concurrent_activities: int = 100,
        max_concurrent_local_activities: int = 100,
        max_cached_workflows: int = 1000,
        local_activities_only: bool = False,
        early_tasks: bool = True,
        activity_executor: Executor | None = None,
        graceful_shutdown_timeout: Duration = 10,
        blocked_timeout: Duration | None = DEFAULT_BLOCKED_SECONDS,
    ) -> None:
        _check_counts(
            1,
            max_concurrent_workflow_tasks=max_concurrent_workflow_tasks,
            max_concurrent_activities=max_concurrent_activities,
            max_concurrent_local_activities=max_concurrent_local_activities,
        )
        _check_counts(0, max_cached_workflows=max_cached_workflows)
        self._plugins = _with(list(client.plugins), _listed("plugins", plugins))
        workflows, activities = _listed("workflows", workflows), _listed("activities", activities)
        failure_types = list(exception_types(failure_exception_types))
        for plugin in self._plugins:
            if plugin.codecs and not any(plugin is it for it in client.plugins):
                raise ValueError("a plugin that has codecs must be given to the worker's client")
            _with(workflows, plugin.workflows)
            _with(activities, plugin.activities)
            failure_types += plugin.failure_exception_types
        if not (workflows or activities):
            raise ValueError("a worker needs at least one workflow or activity")
        chain = self._chain_of(client, _listed("interceptors", interceptors))

        self.task_queue = task_queue
        self.identity = identity or f"{os.getpid()}@{socket.gethostname()}"
        transport = client.transport
        known_activities = Activities(activities, activity_executor, chain)
        self._grace_seconds = to_seconds(graceful_shutdown_timeout)
        blocked_seconds = to_seconds(blocked_timeout) if blocked_timeout else None
        self._watchdog = Watchdog(blocked_seconds)
        self._cache = RunCache(max_cached_workflows)
        self._replies = Replies(transport)
        self._shutdown = Latch()
        fields = wire_fields(identity=self.identity, build_id=build_id)
        observers = [each for each in chain if isinstance(each, WorkerObserver)]
        # Codecs and observers work on tasks that come from the server.
        may_be_early = early_tasks and not (client.codec or observers)
        self._early_slots = max_concurrent_workflow_tasks if may_be_early else 0
        sender = EarlyTasks(
            self._replies,
            self._cache,
            cast(EarlyTask, fields),
            self._has_room_for_early_task,
            blocked_seconds,
        )
        self._activity_tasks = ActivityTasks(
            client, self._replies, sender, known_activities, self._shutdown
        )
        local_slots = asyncio.Semaphore(max_concurrent_local_activities)
        settings = run_settings(chain, failure_types, client.max_payload_bytes)
        workflow_tasks = WorkflowTasks(
            client,
            self._replies,
            self._cache,
            sender,
            partial(
                Replay, workflows_by_name(workflows), client.namespace, self._watchdog, settings
            ),
            partial(LocalActivities, client, known_activities, local_slots, self._shutdown),
        )
        queue = f"task-queues/{quote(task_queue)}"
        self._pollers: list[Poller[Any]] = []
        for observer in observers:
            observer.observe_cache(task_queue, self._cache)
        if workflows:
            path, new_only = f"{queue}/workflow-tasks/poll", fields | {"history": "new"}
            slots = max_concurrent_workflow_tasks
            advance = observed(workflow_tasks.handle, observers, task_queue, "workflow")
            self._pollers.append(Poller(transport, path, new_only, slots, advance))
        if activities and not local_activities_only:
            path = f"{queue}/activity-tasks/poll"
            handle = observed(self._activity_tasks.handle, observers, task_queue, "activity")
            self._pollers.append(Poller(transport, path, fields, max_concurrent_activities, handle))
        self._stop_requested = asyncio.Event()
        self._has_run = False

    def _has_room_for_early_task(self) -> bool:
        """With every slot taken, other tasks may be waiting that come first."""
        workflow_poller = self._pollers[0]
        return len(workflow_poller.running) < self._early_slots and not self._shutdown.is_set

    def _chain_of(self, client: Client, own: list[Interceptor]) -> list[Interceptor]:
        """The client's interceptors, then the plugins', then the worker's own."""
        for each in own:
            if not isinstance(each, Interceptor):
                raise TypeError(f"{each!r} is not an instance of tailrace.Interceptor")
        offered = [
            *client.interceptors,
            *(it for each in self._plugins for it in each.interceptors),
        ]
        return _with([], [it for it in (*offered, *own) if isinstance(it, Interceptor)])

    async def run(self) -> None:
        """Works until `stop()`, then drains. Raises if the server refuses its polls for good."""
        if self._has_run:
            raise RuntimeError("a worker runs only once")
        self._has_run = True
        async with AsyncExitStack() as stack:
            stack.enter_context(self._watchdog)
            for plugin in self._plugins:
                await stack.enter_async_context(plugin.running())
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
        self._shutdown.set()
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
