"""Runs operations that only look. Those that wait together share one snapshot and its queries.

As with writes, the shares take turns, and a view that costs too much moves to a heavy lane.
"""

import math
from collections.abc import Sequence

from ..engine import operations
from ..engine.errors import Unavailable
from ..engine.namespace import Namespace
from ..engine.shapes import MIB
from ..engine.transaction import Need, Operation, T, Workspace
from ..store.database import Database, NoConnection
from ..store.sessions import Session
from .backlog import Backlog
from .batches import Entry, Fate, first_needs, fresh_id, run_batch
from .heavy import run_heavy

# Of one share. A view that waits holds no payload, so only their number is bounded.
MAX_QUEUED_VIEWS = 50_000
MAX_BATCH_BYTES = 16 * MIB
# More than one, so that a large page does not hold up every other read.
VIEWER_LANES = 2


class Viewer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._quick = Backlog(MAX_QUEUED_VIEWS, math.inf)
        self._heavy = Backlog(MAX_QUEUED_VIEWS, math.inf)

    async def view(
        self, namespace: Namespace, operation: Operation[T], *first: Need, size: int = 0
    ) -> T:
        """It sees all that was committed before the call. `size` is the most that it will read."""
        entry = Entry(namespace, operation, first, size)
        self._quick.add(entry)
        answer: T = await entry.future
        return answer

    async def run_lane(self) -> None:
        while True:
            await self._view(await self._quick.take(MAX_BATCH_BYTES), self._quick)

    async def run_heavy_lane(self) -> None:
        while True:
            entry = await self._heavy.claim()
            try:
                await self._view([entry], self._heavy)
            finally:
                self._heavy.release(entry)

    async def _view(self, batch: Sequence[Entry], backlog: Backlog) -> None:
        if not (batch := [entry for entry in batch if not entry.future.done()]):
            return
        try:
            async with self._database.connection() as connection:
                session = Session(self._database, connection, Workspace(fresh_id), "none")
                await session.begin(first_needs(batch))
                if backlog is self._heavy:
                    await run_heavy(session, batch[0], operations.view)
                else:
                    await run_batch(session, batch, operations.view)
                # What was read stands however the transaction ends, so nobody waits for that.
                for entry in batch:
                    if entry.fate is Fate.DONE:
                        entry.reply()
                await session.finish(None)
        except Exception as error:
            if isinstance(error, NoConnection):
                backlog.fail_all(error)
            for entry in batch:
                if len(batch) == 1 or isinstance(error, Unavailable):
                    entry.fail(error)
                else:
                    await self._view([entry], backlog)
        else:
            backlog.put_back([entry for entry in batch if entry.fate is Fate.DEFERRED])
            for entry in batch:
                if entry.fate is Fate.HEAVY:
                    self._heavy.add(entry)
