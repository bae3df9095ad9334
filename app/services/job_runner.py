"""Runs due jobs. Every node does, and there is no leader.

A job runs at least once. It is leased while it runs, and the lease is renewed, so a node that dies
delays its jobs by a few seconds. A job that fails backs off, and blocks no other.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta

from ..engine.errors import Unavailable
from ..engine.jobs import Job, JobChange
from ..engine.stored import decoder
from ..engine.transaction import Workspace
from ..store import jobs
from ..store.database import Conflict, Database

logger = logging.getLogger(__name__)

MAX_RUNNING_JOBS = 1000
MAX_JOBS_PER_CLAIM = 200
LEASE = timedelta(seconds=3)
RENEW_INTERVAL_SECONDS = 1.0
# Jobs that other nodes enqueue, and then die before running, are found by looking this often.
LOOK_INTERVAL_SECONDS = 0.5
# When a due job could not be claimed, another node is just claiming it.
SHORTEST_SLEEP_SECONDS = 0.005
FIRST_BACKOFF = timedelta(milliseconds=500)
LONGEST_BACKOFF = timedelta(minutes=5)

# Given a namespace's name and a job. It may return how long to wait before running the job again.
Handler = Callable[[str, Job], Awaitable[timedelta | None]]


class JobRunner:
    def __init__(self, database: Database, handler: Handler) -> None:
        self._database, self._handler = database, handler
        self._running: dict[asyncio.Task[None], tuple[str, str]] = {}
        self._endings: list[jobs.Ending] = []
        self._wake = asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None
        self._timer_time = 0.0

    async def run_forever(self) -> None:
        try:
            while True:
                self._wake.clear()
                self._look_within(LOOK_INTERVAL_SECONDS)
                await self._finish()
                await self._claim()
                await self._wake.wait()
        except asyncio.CancelledError:
            for task in self._running:
                task.cancel()
            raise

    async def renew_forever(self) -> None:
        while True:
            await asyncio.sleep(RENEW_INTERVAL_SECONDS)
            if self._running:
                await jobs.renew(self._database, list(self._running.values()), LEASE)

    async def _finish(self) -> None:
        """If this fails, the leases run out and the jobs run again."""
        endings, self._endings = self._endings, []
        if endings:
            with suppress(Conflict):
                await jobs.finish(self._database, endings)

    async def _claim(self) -> None:
        limit = min(MAX_JOBS_PER_CLAIM, MAX_RUNNING_JOBS - len(self._running))
        if not limit:
            return
        leases, until_next = await jobs.claim(self._database, limit, LEASE)
        for lease in leases:
            task = asyncio.create_task(self._run(lease))
            self._running[task] = lease.namespace, lease.key
            task.add_done_callback(self._running.pop)
        if until_next is not None:
            self._look_within(max(until_next.total_seconds(), SHORTEST_SLEEP_SECONDS))

    async def _run(self, lease: jobs.Lease) -> None:
        try:
            delay = await self._handler(lease.namespace, decoder(Job).decode(lease.job))
            failed = False
        except Exception as error:
            delay, failed = FIRST_BACKOFF, True
            if not isinstance(error, Unavailable):
                logger.exception(
                    "a job failed", extra={"job": lease.key, "namespace": lease.namespace}
                )
                delay = min(FIRST_BACKOFF * 2 ** min(lease.failures, 16), LONGEST_BACKOFF)
        self._endings.append(
            jobs.Ending(lease.namespace, lease.key, lease.generation, delay, failed)
        )
        self._wake.set()

    def expect(self, workspace: Workspace) -> None:
        if due_times := [it.due_time for it in workspace.emitted(JobChange) if it.job]:
            self._look_within((min(due_times) - workspace.now).total_seconds())

    def _look_within(self, seconds: float) -> None:
        loop = asyncio.get_running_loop()
        if seconds <= 0:
            self._wake.set()
        elif self._timer is None or loop.time() + seconds < self._timer_time:
            if self._timer is not None:
                self._timer.cancel()
            seconds = min(seconds, LOOK_INTERVAL_SECONDS)
            self._timer, self._timer_time = (
                loop.call_later(seconds, self._ring),
                loop.time() + seconds,
            )

    def _ring(self) -> None:
        self._timer = None
        self._wake.set()
