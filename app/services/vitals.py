"""Copies a node's state into its gauges, so that no hot path pays for them."""

import asyncio
from contextlib import suppress

from ..engine.errors import Unavailable
from ..store import backlogs
from . import metrics
from .node import Node

SAMPLE_INTERVAL_SECONDS = 1.0
MAX_BACKLOG_WAIT_SECONDS = 3.0


async def sample_forever(node: Node) -> None:
    """Under `--workers` a scrape reaches one process, which needs the others' figures too."""
    while True:
        _sample(node)
        await asyncio.sleep(SAMPLE_INTERVAL_SECONDS)


async def scrape(node: Node) -> bytes:
    """While the database is unreachable, backlogs keep their last values."""
    _sample(node)
    with suppress(Unavailable, TimeoutError):
        async with asyncio.timeout(MAX_BACKLOG_WAIT_SECONDS):
            measured = await backlogs.measure(node.database)
            await node.work_metrics.measure_stuck(node.database)
        for kind, waiting in measured.items():
            metrics.BACKLOG.labels(kind).set(waiting.items)
            metrics.BACKLOG_AGE_SECONDS.labels(kind).set(waiting.oldest_age_seconds)
    return metrics.exposition(node.work_metrics.gauges)


def _sample(node: Node) -> None:
    metrics.READERS.set(node.quotas.open_long_polls.total())
    metrics.QUEUED_OPERATIONS.set(node.committer.queued)
    metrics.CONNECTIONS_IN_USE.set(node.database.connections_in_use)
    metrics.HINTS_LISTENING.set(node.watches.hears_hints)
