"""Metrics of the users' work: runs, attempts, queues, records, and what is stuck.

Their labels for names are empty unless `--metrics-names` is set, and then have a bound.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from operator import attrgetter
from typing import Literal, TypeVar

from prometheus_client import Counter, Histogram
from prometheus_client.core import GaugeMetricFamily, Metric

from ..engine.measures import AttemptEnded, RunClosed, TaskStarted
from ..engine.stream.log import RecordsWritten
from ..engine.transaction import Workspace
from ..store import backlogs
from ..store.database import Database
from .metrics import REGISTRY, SECONDS_BUCKETS

MAX_NAMED_SERIES = 500
OTHER = "(other)"

_NAMES = ["namespace", "type", "task_queue"]
_RUNS = Counter(
    "tailrace_runs", "Runs that have closed.", ["kind", "outcome", *_NAMES], registry=REGISTRY
)
_ATTEMPTS = Counter(
    "tailrace_attempts",
    "Attempts at workflow tasks and activities that have ended.",
    ["kind", "outcome", *_NAMES],
    registry=REGISTRY,
)
_QUEUE_SECONDS = Histogram(
    "tailrace_queue_seconds",
    "How long tasks waited for a worker.",
    ["kind", *_NAMES],
    buckets=(*SECONDS_BUCKETS[2:], 600, 3600),
    registry=REGISTRY,
)
_RECORDS = Counter(
    "tailrace_records", "Records appended and read.", ["direction", "namespace"], registry=REGISTRY
)
_RECORD_BYTES = Counter(
    "tailrace_record_bytes", "Their size as JSON.", ["direction", "namespace"], registry=REGISTRY
)

SeriesT = TypeVar("SeriesT", Counter, Histogram)
_RUN_LABELS = attrgetter("kind", "status", *_NAMES)
_ATTEMPT_LABELS = attrgetter("kind", "outcome", *_NAMES)

Names = tuple[str, ...]


@cache
def _record_series(direction: str, namespace: str) -> tuple[Counter, Counter]:
    return _RECORDS.labels(direction, namespace), _RECORD_BYTES.labels(direction, namespace)


@cache
def _series(metric: SeriesT, *labels: str) -> SeriesT:
    """The library's own lookup takes a lock and checks the labels, at every commit."""
    return metric.labels(*labels)


class WorkMetrics:
    def __init__(self, *, shows_names: bool) -> None:
        self._shows_names = shows_names
        self._named: set[Names] = set()
        self.gauges: list[Metric] = []
        """As last measured, over the whole database."""

    def _labels(self, *names: str) -> Names:
        if not self._shows_names:
            return ("",) * len(names)
        if len(self._named) < MAX_NAMED_SERIES:
            self._named.add(names)
        return names if names in self._named else (OTHER,) * len(names)

    def count_commit(self, workspace: Workspace) -> None:
        if closed := workspace.emitted(RunClosed):
            self._count(_RUNS, map(_RUN_LABELS, closed))
        if ended := workspace.emitted(AttemptEnded):
            self._count(_ATTEMPTS, map(_ATTEMPT_LABELS, ended))
        for task in workspace.emitted(TaskStarted):
            names = self._labels(task.namespace, task.type, task.task_queue)
            _series(_QUEUE_SECONDS, task.kind, *names).observe(task.queue_time.total_seconds())
        appended: dict[str, tuple[int, int]] = {}
        for it in workspace.emitted(RecordsWritten):
            if it.kind == "data":
                count, size = appended.get(it.namespace, (0, 0))
                appended[it.namespace] = count + len(it.contents.own), size + it.json_bytes
        for namespace, (count, size) in appended.items():
            self.count_records("appended", namespace, count, size)

    def _count(self, counter: Counter, labels: Iterable[Names]) -> None:
        counts: dict[Names, int] = {}
        for each in labels:
            counts[each] = counts.get(each, 0) + 1
        for (kind, outcome, *names), count in counts.items():
            _series(counter, kind, outcome, *self._labels(*names)).inc(count)

    def count_records(
        self, direction: Literal["appended", "read"], namespace: str, count: int, size: int
    ) -> None:
        if count:
            records, record_bytes = _record_series(direction, *self._labels(namespace))
            records.inc(count)
            record_bytes.inc(size)

    async def measure_stuck(self, database: Database) -> None:
        """These gauges are made anew each time, so that a series goes when its runs recover."""
        problems = GaugeMetricFamily(
            "tailrace_problem_runs", "Open runs with a problem.", labels=["problem", *_NAMES]
        )
        blocked = GaugeMetricFamily(
            "tailrace_blocked_tasks", "Tasks that limits hold back.", labels=["namespace"]
        )
        found = await backlogs.problem_runs(database, by_name=self._shows_names)
        for problem, groups in found.items():
            for names, size in _bounded(groups, len(_NAMES)):
                problems.add_metric([problem, *names], size)
        groups = await backlogs.blocked_tasks(database, by_name=self._shows_names)
        for names, size in _bounded(groups, 1):
            blocked.add_metric(names, size)
        self.gauges = [problems, blocked]


def _bounded(groups: list[backlogs.Group], name_count: int) -> Iterator[tuple[list[str], int]]:
    """With no group there is still a series, so that an alert can tell zero from no data."""
    for group in groups[:MAX_NAMED_SERIES] or [backlogs.Group(None, 0)]:
        yield group.names or [""] * name_count, group.size
    if rest := groups[MAX_NAMED_SERIES:]:
        yield [OTHER] * name_count, sum(group.size for group in rest)
