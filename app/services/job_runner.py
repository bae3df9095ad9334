"""Runs due jobs. Every node does, and there is no leader.

A job runs at least once. It is leased while it runs, and the lease is renewed, so a node that dies
delays its jobs by a few seconds. A job that fails backs off, and blocks no other. Only a job that
has run is deleted, so one of a kind that this node does not know stays.

Jobs are claimed oldest first. While there is a backlog, the namespaces get equal parts instead, and
each may run only as many as there is still room for, so that none can starve another.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime, timedelta

from ..engine.errors import Unavailable
from ..engine.jobs import Job, JobChange
from ..engine.stored import decoder
from ..engine.transaction import Workspace
from ..store import jobs
from ..store.database import Conflict, Database
from ..store.optimistic import MIN_CLOCK_STEP
from ..store.shares import Share, current_share

logger = logging.getLogger(__name__)

# One namespace can fill half of this.
MAX_RUNNING_JOBS = 2000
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
        self._running_counts: Counter[str] = Counter()
        self._has_backlog = False
        self._latest_time: datetime | None = None
        """The latest that the database's clock has been seen to show."""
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
        room = MAX_RUNNING_JOBS - len(self._running)
        if not (limit := min(MAX_JOBS_PER_CLAIM, (room + 1) // 2)):
            return
        full = [name for name, count in self._running_counts.items() if count >= room]
        is_contended = self._has_backlog or bool(full)
        claim = await jobs.claim(self._database, limit, LEASE, full if is_contended else None)
        self._has_backlog = len(claim.leases) > limit // 2
        for lease in claim.leases:
            task = asyncio.create_task(self._run(lease))
            self._running[task] = lease.namespace, lease.key
            self._running_counts[lease.namespace] += 1
            task.add_done_callback(self._forget)
        # What a full namespace has due is claimed when one of its jobs ends.
        if claim.next_run_time is not None and (claim.leases or not full):
            seconds = (claim.next_run_time - claim.now).total_seconds()
            self._look_within(max(seconds, SHORTEST_SLEEP_SECONDS))
        await self._follow_clock(claim.now)

    async def _follow_clock(self, now: datetime) -> None:
        """The clock may also have been put back while no node ran, so a start checks too."""
        latest = self._latest_time
        if latest is None or now < latest - MIN_CLOCK_STEP:
            if count := await jobs.follow_clock_back(self._database):
                logger.warning("the database's clock has gone back", extra={"jobs": count})
                self._wake.set()
            if self._latest_time == latest:
                self._latest_time = now
        else:
            self._latest_time = max(latest, now)

    def _forget(self, task: asyncio.Task[None]) -> None:
        namespace, _ = self._running.pop(task)
        self._running_counts[namespace] -= 1
        if not self._running_counts[namespace]:
            del self._running_counts[namespace]

    async def _run(self, lease: jobs.Lease) -> None:
        current_share.set(Share(lease.namespace, is_background=True))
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
            if self._latest_time is not None:
                self._latest_time = max(self._latest_time, workspace.now)
            self._look_within((min(due_times) - workspace.now).total_seconds())

    def look_now(self) -> None:
        self._wake.set()

    def _look_within(self, seconds: float) -> None:
        loop = asyncio.get_running_loop()
        if seconds <= 0:
            self._wake.set()
        elif self._timer is None or loop.time() + seconds < self._timer_time:
            if self._timer is not None:
                self._timer.cancel()
            seconds = min(seconds, LOOK_INTERVAL_SECONDS)
            self._timer, self._timer_time = (
                loop.call_later(seconds, self._on_timer),
                loop.time() + seconds,
            )

    def _on_timer(self) -> None:
        self._timer = None
        self._wake.set()
