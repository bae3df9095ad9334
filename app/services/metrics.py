"""Prometheus metrics.

Under `--workers` each process writes to files in a shared folder, and any of them can add them up.
No label here holds a user's text. The metrics that can have names are in `work_metrics`.
"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    GCCollector,
    Histogram,
    PlatformCollector,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import Metric
from prometheus_client.multiprocess import MultiProcessCollector

from ..engine.channel.fold import Tally
from ..engine.transaction import Workspace

# Not the library's global one, which an application that mounts the server may be using.
REGISTRY = CollectorRegistry()
for _collector in (ProcessCollector, PlatformCollector, GCCollector):
    _collector(registry=REGISTRY)

SECONDS_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

_REQUEST_SECONDS = Histogram(
    "tailrace_request_seconds",
    "API calls, from arrival to the end of the reply, waits included.",
    ["operation", "status"],
    buckets=SECONDS_BUCKETS,
    registry=REGISTRY,
)
_COMMIT_SECONDS = Histogram(
    "tailrace_commit_seconds",
    "Write transactions, from lock to commit.",
    buckets=SECONDS_BUCKETS,
    registry=REGISTRY,
)
_COMMIT_OPERATIONS = Histogram(
    "tailrace_commit_operations",
    "How many operations each write transaction carried.",
    buckets=(1, 2, 4, 8, 16, 32, 64, 128, 256, 512),
    registry=REGISTRY,
)
QUEUED_OPERATIONS = Gauge(
    "tailrace_queued_operations",
    "Writes waiting for a transaction.",
    multiprocess_mode="livesum",
    registry=REGISTRY,
)
READERS = Gauge(
    "tailrace_readers",
    "Open long polls and event streams.",
    multiprocess_mode="livesum",
    registry=REGISTRY,
)
CONNECTIONS_IN_USE = Gauge(
    "tailrace_database_connections_in_use",
    "Pooled connections lent.",
    multiprocess_mode="livesum",
    registry=REGISTRY,
)
HINTS_LISTENING = Gauge(
    "tailrace_hints_listening",
    "1 while other nodes' hints arrive.",
    multiprocess_mode="livemin",
    registry=REGISTRY,
)
BACKLOG = Gauge(
    "tailrace_backlog",
    "Due jobs and waiting tasks.",
    ["kind"],
    multiprocess_mode="mostrecent",
    registry=REGISTRY,
)
BACKLOG_AGE_SECONDS = Gauge(
    "tailrace_backlog_age_seconds",
    "How long the oldest of them has waited.",
    ["kind"],
    multiprocess_mode="mostrecent",
    registry=REGISTRY,
)


def observe_commit(operations: int, seconds: float) -> None:
    _COMMIT_OPERATIONS.observe(operations)
    _COMMIT_SECONDS.observe(seconds)


_NOTIFICATIONS = {
    fate: Counter(f"tailrace_notifications_{fate}", meaning, ["kind"], registry=REGISTRY)
    for fate, meaning in {
        "accepted": "Notify calls that were carried out.",
        "folded": "Notifications that a listener merged with another that it held.",
        "delivered": "Notifications put on a workflow task, or taken by a callback.",
    }.items()
}


def count_notifications(workspace: Workspace) -> None:
    for tally in workspace.emitted(Tally):
        _NOTIFICATIONS[tally.fate].labels(tally.kind).inc(tally.count)


def observe_request(operation: str, status: int, seconds: float) -> None:
    _request_series(operation, status).observe(seconds)


@cache
def _request_series(operation: str, status: int) -> Histogram:
    return _REQUEST_SECONDS.labels(operation, status)


@dataclass
class _Scrape:
    registry: CollectorRegistry
    more: Sequence[Metric]

    def collect(self) -> Iterator[Metric]:
        for family in self.registry.collect():
            family.samples = [it for it in family.samples if not it.name.endswith("_created")]
            yield family
        yield from self.more


def exposition(more: Sequence[Metric]) -> bytes:
    registry = REGISTRY
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        registry = CollectorRegistry()
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(_Scrape(registry, more))
