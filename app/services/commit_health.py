"""Whether this node's writes are getting through, for `/readyz` and the log.

A database that answers may still take no writes: its disk is full, its synchronous standby is gone,
or a table is locked. A held row is not counted, since it stops only the calls that need it.
"""

import asyncio
import logging
import time

logger = logging.getLogger(__name__)

MAX_TRANSACTION_SECONDS = 3.0
MAX_FAILING_SECONDS = 2.0
# A node that has left the balancer gets no writes by which to prove itself, so failures expire.
FAILURE_MEMORY_SECONDS = 5.0
CHECK_INTERVAL_SECONDS = 0.5


class CommitHealth:
    def __init__(self) -> None:
        self.under_way: dict[object, tuple[float, str]] = {}
        """For each transaction: when it began, and what it is waiting for."""
        self._commit_time = 0.0
        self._first_failure_time = self._last_failure_time = -FAILURE_MEMORY_SECONDS
        self._cause: str | None = None
        self._is_reported = False

    def note_commit(self) -> None:
        self._commit_time, self._cause = time.monotonic(), None

    def note_failure(self, cause: str) -> None:
        now = time.monotonic()
        if self._cause is None or now - self._last_failure_time > FAILURE_MEMORY_SECONDS:
            self._first_failure_time = now
        self._last_failure_time, self._cause = now, cause

    def problem(self) -> str | None:
        """Why commits have stopped, if they have. Each change is logged."""
        problem = self._find_problem()
        if problem is not None and not self._is_reported:
            logger.error("commits have stopped", extra={"cause": problem})
        elif problem is None and self._is_reported:
            logger.info("commits are no longer failing")
        self._is_reported = problem is not None
        return problem

    async def check_forever(self) -> None:
        while True:
            await asyncio.sleep(CHECK_INTERVAL_SECONDS)
            self.problem()

    def _find_problem(self) -> str | None:
        now = time.monotonic()
        for start, awaited in self.under_way.values():
            if now - max(start, self._commit_time) > MAX_TRANSACTION_SECONDS:
                return f"a transaction has waited {now - start:.0f} s for {awaited}"
        is_recent = now - self._last_failure_time <= FAILURE_MEMORY_SECONDS
        is_persistent = self._last_failure_time - self._first_failure_time >= MAX_FAILING_SECONDS
        return self._cause if is_recent and is_persistent else None
