"""Prometheus metrics.

Under `--workers` each process writes to files in a shared folder, and any of them can add them up.
No label holds a user's text, so the number of series is bounded and a scrape reveals no names.
"""

import os
from functools import cache

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Histogram,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.multiprocess import MultiProcessCollector

disable_created_metrics()  # type: ignore[no-untyped-call]

SECONDS_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

_REQUEST_SECONDS = Histogram(
    "tailrace_request_seconds",
    "API calls, from arrival to the end of the reply, waits included.",
    ["operation", "status"],
    buckets=SECONDS_BUCKETS,
)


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
