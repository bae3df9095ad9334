"""A worker's metrics. Their attributes are queues and types, never ids, so they stay bounded."""

import time
from collections import Counter
from collections.abc import Iterator, Sized
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

from opentelemetry import metrics
from opentelemetry.metrics import CallbackOptions, Histogram, MeterProvider, Observation

from tailrace import activity, workflow
from tailrace.attempt import CompleteAsyncError
from tailrace.errors import is_cancellation
from tailrace.interceptors import (
    ActivityInboundInterceptor,
    ExecuteActivityInput,
    WorkflowInboundInterceptor,
)
from tailrace.opentelemetry.carrying import attributes
from tailrace.worker.observing import TaskKind, WorkerObserver

BUCKET_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.5, 1, 2.5, 10, 30, 60, 300, 1800)


class MetricsInterceptor(WorkerObserver):
    """Measures a worker's tasks, its activities and its cache of runs.

    Args:
        meter_provider: Where the measurements go. The default is the global provider.
    """

    def __init__(self, meter_provider: MeterProvider | None = None) -> None:
        meter = metrics.get_meter("tailrace", meter_provider=meter_provider)

        def seconds(name: str, description: str) -> Histogram:
            return meter.create_histogram(
                name, "s", description, explicit_bucket_boundaries_advisory=BUCKET_SECONDS
            )

        self._task_seconds = seconds("tailrace.worker.task.duration", "A task, up to its reply.")
        self._activity_seconds = seconds("tailrace.activity.duration", "An attempt's own code.")
        self._queue_seconds = seconds("tailrace.activity.queue.duration", "An attempt's wait.")
        self._active_tasks = meter.create_up_down_counter(
            "tailrace.worker.tasks.active", "{task}", "The slots in use."
        )
        self._replays = meter.create_counter(
            "tailrace.workflow.replays", "{run}", "Runs that were rebuilt from their history."
        )
        self._caches: WeakKeyDictionary[Sized, str] = WeakKeyDictionary()
        meter.create_observable_gauge(
            "tailrace.worker.cached_runs", [self._cached_runs], "{run}", "Runs kept in memory."
        )

    def _cached_runs(self, _: CallbackOptions) -> list[Observation]:
        counts: Counter[str] = Counter()
        for cache, task_queue in list(self._caches.items()):
            counts[task_queue] += len(cache)
        return [Observation(count, attributes(task_queue=it)) for it, count in counts.items()]

    def observe_cache(self, task_queue: str, cache: Sized) -> None:
        """Counts the runs in `cache`, under `task_queue`, for as long as it exists."""
        self._caches[cache] = task_queue

    @contextmanager
    def observe_task(self, task_queue: str, kind: TaskKind) -> Iterator[None]:
        """Counts and times a task of this `kind`, from `task_queue`."""
        facts, start = attributes(task_queue=task_queue, kind=kind), time.perf_counter()
        self._active_tasks.add(1, facts)
        try:
            yield
        finally:
            self._active_tasks.add(-1, facts)
            self._task_seconds.record(time.perf_counter() - start, facts)

    def intercept_activity(self, next: ActivityInboundInterceptor) -> ActivityInboundInterceptor:  # noqa: A002
        """Times each attempt that `next` runs."""
        return _TimedActivity(next, self._activity_seconds, self._queue_seconds)

    def intercept_workflow(self, next: WorkflowInboundInterceptor) -> WorkflowInboundInterceptor:  # noqa: A002
        """Counts the run behind `next`, if it is being replayed."""
        if workflow.is_replaying():
            info = workflow.info()
            self._replays.add(1, attributes(task_queue=info.task_queue, type=info.workflow_type))
        return next


class _TimedActivity(ActivityInboundInterceptor):
    def __init__(
        self, rest: ActivityInboundInterceptor, run_seconds: Histogram, queue_seconds: Histogram
    ) -> None:
        super().__init__(rest)
        self._run_seconds, self._queue_seconds = run_seconds, queue_seconds

    async def execute_activity(self, call: ExecuteActivityInput) -> Any:
        info, start, outcome = activity.info(), time.perf_counter(), "completed"
        facts = attributes(task_queue=info.task_queue, type=info.activity_type)
        if info.started_time and info.attempt_time:
            waited = info.started_time - info.attempt_time
            self._queue_seconds.record(max(waited.total_seconds(), 0), facts)
        try:
            return await self.next.execute_activity(call)
        except CompleteAsyncError:
            outcome = "left_open"
            raise
        except BaseException as error:
            outcome = "canceled" if is_cancellation(error) else "failed"
            raise
        finally:
            seconds = time.perf_counter() - start
            self._run_seconds.record(seconds, facts | attributes(outcome=outcome))
