"""Prometheus metrics.

Under `--workers` each process writes to files in a shared folder, and any of them can add them up.
No label holds a user's text, so the number of series is bounded and a scrape reveals no names.
"""

import os
from functools import cache

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.multiprocess import MultiProcessCollector

from ..engine.channel.fold import Tally
from ..engine.transaction import Workspace

disable_created_metrics()  # type: ignore[no-untyped-call]

SECONDS_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

_REQUEST_SECONDS = Histogram(
    "tailrace_request_seconds",
    "API calls, from arrival to the end of the reply, waits included.",
    ["operation", "status"],
    buckets=SECONDS_BUCKETS,
)
_COMMIT_SECONDS = Histogram(
    "tailrace_commit_seconds", "Write transactions, from lock to commit.", buckets=SECONDS_BUCKETS
)
_COMMIT_OPERATIONS = Histogram(
    "tailrace_commit_operations",
    "How many operations each write transaction carried.",
    buckets=(1, 2, 4, 8, 16, 32, 64, 128, 256, 512),
)
QUEUED_OPERATIONS = Gauge(
    "tailrace_queued_operations", "Writes waiting for a transaction.", multiprocess_mode="livesum"
)
READERS = Gauge(
    "tailrace_readers", "Open long polls and event streams.", multiprocess_mode="livesum"
)
CONNECTIONS_IN_USE = Gauge(
    "tailrace_database_connections_in_use", "Pooled connections lent.", multiprocess_mode="livesum"
)
HINTS_LISTENING = Gauge(
    "tailrace_hints_listening", "1 while other nodes' hints arrive.", multiprocess_mode="livemin"
)
BACKLOG = Gauge(
    "tailrace_backlog", "Due jobs and waiting tasks.", ["kind"], multiprocess_mode="mostrecent"
)
BACKLOG_AGE_SECONDS = Gauge(
    "tailrace_backlog_age_seconds",
    "How long the oldest of them has waited.",
    ["kind"],
    multiprocess_mode="mostrecent",
)


def observe_commit(operations: int, seconds: float) -> None:
    _COMMIT_OPERATIONS.observe(operations)
    _COMMIT_SECONDS.observe(seconds)


_NOTIFICATIONS = {
    fate: Counter(f"tailrace_notifications_{fate}", meaning, ["kind"])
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


def exposition() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)
