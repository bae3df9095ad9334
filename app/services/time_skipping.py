"""Moves the clocks of namespaces that skip time.

A clock jumps only when its namespace is waiting for nothing but time, and only as far as the next
job. So everything happens in the order that real time would give, and no running task times out.
Any number of callers and nodes may move one clock: each decides under the lock of its row.
"""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import timedelta

from ..engine import clock
from ..engine.clock import MAX_SKIPPED, AdvanceClockRequest, AdvanceClockResponse, ClockKey
from ..engine.errors import Invalid, Unavailable
from ..engine.namespace import Namespace
from ..engine.workflow.state import ExecutionKey
from ..store import clocks
from ..store.clocks import Outlook, Plan
from ..store.database import Conflict, Database
from .committer import Committer
from .job_runner import JobRunner
from .watches import Hangup, deadline_after

logger = logging.getLogger(__name__)

# How often a namespace that cannot jump is looked at: soon at first, and then less often.
FIRST_PAUSE_SECONDS = 0.002
LONGEST_PAUSE_SECONDS = 0.1
PAUSE_GROWTH = 1.2

_NOTHING = nullcontext()


def _to_next_job(outlook: Outlook) -> timedelta | None:
    step, skipped = outlook.until_next_job, outlook.clock.skipped
    is_wanted = outlook.clock.auto_skip and outlook.is_awaited_open and not outlook.is_busy
    return step if is_wanted and step and skipped + step <= MAX_SKIPPED else None


class TimeSkipping:
    def __init__(self, database: Database, committer: Committer, jobs: JobRunner) -> None:
        self._database, self._committer, self._jobs = database, committer, jobs
        self._tasks: set[asyncio.Task[None]] = set()

    def while_awaited(
        self, namespace: Namespace, key: ExecutionKey
    ) -> AbstractContextManager[None]:
        """For a call that waits for the result of `key`."""
        return self._skipping(key) if namespace.testing.time_skipping else _NOTHING

    @contextmanager
    def _skipping(self, key: ExecutionKey) -> Iterator[None]:
        # It is told to stop, and not cancelled, which would cost its database connection.
        is_over = asyncio.Event()
        self._tasks.add(task := asyncio.create_task(self._skip_until(is_over, key)))
        task.add_done_callback(self._tasks.discard)
        try:
            yield
        finally:
            is_over.set()

    async def _skip_until(self, is_over: asyncio.Event, key: ExecutionKey) -> None:
        def plan(outlook: Outlook) -> timedelta | None:
            return None if is_over.is_set() else _to_next_job(outlook)

        pause_seconds = FIRST_PAUSE_SECONDS
        try:
            while not is_over.is_set():
                _, pause_seconds = await self._step(key.namespace, plan, pause_seconds, key)
        except Exception:
            logger.exception("time skipping failed", extra={"namespace": key.namespace})

    async def advance(
        self, namespace: Namespace, request: AdvanceClockRequest, hangup: Hangup
    ) -> AdvanceClockResponse:
        """Moves the clock to the goal, and waits for the work that falls due on the way."""
        key, deadline = ClockKey(namespace.name), deadline_after(request.wait)
        first = await self._committer.commit(namespace, clock.describe, key)
        distance = request.to_time - first.now if request.to_time else request.duration
        assert distance is not None
        if distance + timedelta(seconds=first.skipped_seconds) > MAX_SKIPPED:
            raise Invalid(f"A clock may skip at most {MAX_SKIPPED.days} days in all.")
        goal = first.now + distance

        def plan(outlook: Outlook) -> timedelta | None:
            if (left := goal - outlook.now) <= timedelta(0):
                return None
            if request.force:
                return left
            return None if outlook.is_busy else min(left, outlook.until_next_job or left)

        loop, pause_seconds = asyncio.get_running_loop(), FIRST_PAUSE_SECONDS
        while True:
            seen, pause_seconds = await self._step(namespace.name, plan, pause_seconds)
            has_settled = seen is not None and seen.now >= goal and not seen.is_busy
            is_there = seen is not None and seen.now >= goal and request.force
            if has_settled or is_there or hangup.done() or loop.time() >= deadline:
                last = await self._committer.commit(namespace, clock.describe, key)
                reached = has_settled or (request.force and last.now >= goal)
                return AdvanceClockResponse(**dict(last), reached=reached)

    async def _step(
        self, namespace: str, plan: Plan, pause_seconds: float, awaited: ExecutionKey | None = None
    ) -> tuple[Outlook | None, float]:
        """One look, a jump if the plan has one, and a pause. Gives the next pause too."""
        outlook = None
        with suppress(Conflict, Unavailable):
            outlook, has_jumped = await clocks.jump(self._database, namespace, plan, awaited)
            if has_jumped:
                self._jobs.look_now()
                pause_seconds = FIRST_PAUSE_SECONDS
        await asyncio.sleep(pause_seconds)
        return outlook, min(pause_seconds * PAUSE_GROWTH, LONGEST_PAUSE_SECONDS)
