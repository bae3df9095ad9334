"""Notes who polls, in memory, and writes it down now and then for every node to see.

A poll never waits for this. What a crash or a full memory loses is seen again at the next poll.
"""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from ..engine.workflow.queue import Poller, Queue
from ..store import pollers
from ..store.database import Database
from ..store.pollers import Sighting

MAX_SIGHTINGS = 10_000
# A new poller is written at the next tick, and a known one again once a round.
TICK_SECONDS = 1.0
TICKS_PER_ROUND = 5


class Pollers:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._open_polls: Counter[Sighting] = Counter()
        self._seen: set[Sighting] = set()
        self._written: set[Sighting] = set()
        self._writing = asyncio.Lock()

    @contextmanager
    def polling(self, queue: Queue, poller: Poller) -> Iterator[None]:
        sighting = queue, poller.identity or "", poller.build_id or ""
        if len(self._seen) < MAX_SIGHTINGS:
            self._seen.add(sighting)
        self._open_polls[sighting] += 1
        try:
            yield
        finally:
            self._open_polls[sighting] -= 1
            if not self._open_polls[sighting]:
                del self._open_polls[sighting]

    async def write_new(self) -> None:
        async with self._writing:
            if new := self._seen - self._written:
                await pollers.record(self._database, new)
                self._written |= new

    async def write_forever(self) -> None:
        while True:
            for _ in range(TICKS_PER_ROUND):
                await asyncio.sleep(TICK_SECONDS)
                await self.write_new()
            self._seen = (self._seen - self._written) | self._open_polls.keys()
            self._written = set()
