"""Runs operations that only look. Those that wait together share one snapshot and its queries."""

import math
from collections.abc import Sequence

from ..engine import operations
from ..engine.errors import Unavailable
from ..engine.namespace import Namespace
from ..engine.transaction import Need, Operation, T, Workspace
from ..store.database import Database
from ..store.sessions import Session
from .batches import Backlog, Entry, first_needs, fresh_id, run_rounds

MAX_QUEUED_VIEWS = 50_000
# More than one, so that a large page does not hold up every other read.
VIEWER_LANES = 2


class Viewer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._backlog = Backlog(MAX_QUEUED_VIEWS, math.inf)

    async def view(
        self, namespace: Namespace, operation: Operation[T], *first: Need, size: int = 0
    ) -> T:
        """It sees all that was committed before the call. `size` is the most that it will read."""
        entry = Entry(namespace, operation, first, size)
        self._backlog.add(entry)
        answer: T = await entry.future
        return answer

    async def run_lane(self) -> None:
        while True:
            batch = await self._backlog.take()
            await self._view([entry for entry in batch if not entry.future.done()])

    async def _view(self, batch: Sequence[Entry]) -> None:
        try:
            async with self._database.connection() as connection:
                session = Session(connection, Workspace(fresh_id), "none")
                await session.begin(first_needs(batch))
                await run_rounds(session, batch, operations.view)
                await session.end(commit=False)
        except Exception as error:
            if isinstance(error, Unavailable):
                self._backlog.fail_all(error)
            for entry in batch:
                if len(batch) == 1 or isinstance(error, Unavailable):
                    entry.fail(error)
                else:
                    await self._view([entry])
        else:
            for entry in batch:
                entry.reply()
