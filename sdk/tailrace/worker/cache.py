"""The runs that a worker keeps between their tasks.

It holds only runs whose every task the server has stored. A task takes its run out, so no two tasks
share one; a run that is not here is replayed from its history.
"""

import asyncio
from collections import OrderedDict
from contextlib import suppress

from tailrace.latch import Latch
from tailrace.runtime.replay import Replay

# A run's next task can arrive before the answer to its last. Waiting beats a replay, up to a point.
MAX_BORROW_WAIT_SECONDS = 1.0


class RunCache:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._runs: OrderedDict[str, Replay] = OrderedDict()
        self._borrowed: dict[str, Latch] = {}

    def __len__(self) -> int:
        return len(self._runs)

    async def borrow(self, run_id: str) -> Replay | None:
        """Every call is followed by `give_back`."""
        if run_id in self._borrowed:
            await self._wait_for(run_id, MAX_BORROW_WAIT_SECONDS)
        self._borrowed.setdefault(run_id, Latch())
        return self._runs.pop(run_id, None)

    async def borrow_if_soon(self, run_id: str, wait_seconds: float) -> Replay | None:
        """Only a run that this gives is to be given back."""
        if run_id in self._borrowed:
            await self._wait_for(run_id, wait_seconds)
        is_free = run_id in self._runs and run_id not in self._borrowed
        return await self.borrow(run_id) if is_free else None

    async def _wait_for(self, run_id: str, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while returned := self._borrowed.get(run_id):
                    await returned.wait()

    def give_back(self, run_id: str, replay: Replay, *, is_reusable: bool) -> None:
        if returned := self._borrowed.pop(run_id, None):
            returned.set()
        if not is_reusable:
            replay.dispose()
            return
        if other := self._runs.pop(run_id, None):
            other.dispose()
        self._runs[run_id] = replay
        if len(self._runs) > self._capacity:
            self._runs.popitem(last=False)[1].dispose()

    def clear(self) -> None:
        while self._runs:
            self._runs.popitem()[1].dispose()
