"""The one way to write: group commit.

An operation's caller hears nothing, not even a refusal, until its batch has committed. A batch that
loses a race is run again. One that meets any other error is run again one operation at a time, so
that a bad operation fails alone. One whose commit may or may not have happened is never run again:
its callers get `Unavailable`.

There are two lanes. The first never waits for a lock: an operation whose row is held elsewhere
moves to the second, which waits for its rows in the lock order. So a frozen node delays only the
operations that need what it holds.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Container, Sequence
from datetime import timedelta
from typing import Any

from ..engine import operations
from ..engine.errors import Unavailable
from ..engine.namespace import Namespace
from ..engine.shapes import MIB
from ..engine.transaction import BatchRow, Need, Operation, Row, T, Workspace
from ..store.database import Conflict, Database
from ..store.sessions import Locking, Session
from . import metrics
from .batches import Backlog, Entry, first_needs, fresh_id, run_rounds

logger = logging.getLogger(__name__)

MAX_QUEUED_OPERATIONS = 10_000
MAX_QUEUED_BYTES = 128 * MIB
MAX_CONFLICTS = 5
# Rules run on the event loop, under their locks. Operations on very large runs must not hog either.
MAX_RULE_SECONDS = 0.1
MAX_KEPT_ROWS = 1000
MAX_KEPT_ROW_BYTES = 4096

# Set, to the rows that a batch holds, once it only has to be written.
Decided = asyncio.Future[Container[Need]]


def _decide(decided: Decided | None, held: Container[Need]) -> None:
    if decided is not None and not decided.done():
        decided.set_result(held)


class Committer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._quick = Backlog(MAX_QUEUED_OPERATIONS, MAX_QUEUED_BYTES)
        self._patient = Backlog(MAX_QUEUED_OPERATIONS, MAX_QUEUED_BYTES)
        self._written: dict[Row[Any], BatchRow] = {}
        self.before_commit: list[Callable[[Workspace], list[Entry]]] = []
        """Each may add operations to a batch, which get None for an answer if they miss it."""
        self.after_commit: list[Callable[[Workspace], None]] = []

    @property
    def queued(self) -> int:
        return len(self._quick) + len(self._patient)

    def commit(
        self, namespace: Namespace, operation: Operation[T], *first: Need, size: int = 0
    ) -> asyncio.Future[T]:
        """`first` names rows that the operation will need, which only saves it a rerun."""
        entry = Entry(namespace, operation, first, size)
        self.submit(entry)
        return entry.future

    def submit(self, entry: Entry) -> None:
        self._quick.add(entry)

    async def run_quick_lane(self) -> None:
        """While the database writes one batch, the next one runs, unless they share rows."""
        async with asyncio.TaskGroup() as group:
            ahead: asyncio.Task[None] | None = None
            held: Container[Need] = ()
            while True:
                await self._quick.filled()
                if ahead and not ahead.done() and self._quick.needs_any(held):
                    await ahead
                decided: Decided = asyncio.Future()
                batch = group.create_task(self._commit_ahead(await self._quick.take(), decided))
                held = await decided
                if ahead:
                    await ahead
                ahead = batch

    async def _commit_ahead(self, batch: Sequence[Entry], decided: Decided) -> None:
        try:
            await self._commit(batch, "skip", decided)
        finally:
            _decide(decided, ())

    async def run_patient_lane(self) -> None:
        while True:
            await self._commit(await self._patient.take(), "wait")

    async def _commit(
        self, batch: Sequence[Entry], locking: Locking, decided: Decided | None = None
    ) -> None:
        try:
            for _ in range(MAX_CONFLICTS):
                try:
                    return await self._try(batch, locking, decided)
                except Conflict:
                    continue
        except Unavailable as error:
            failure: Exception = error
            if locking == "skip":
                # Those behind would each wait out the same fault, one batch after another.
                self._quick.fail_all(error)
        except Exception as error:
            if len(batch) > 1:
                return await self._commit_singly(batch, locking)
            failure = error
        else:
            if len(batch) > 1:
                return await self._commit_singly(batch, locking)
            message = "Too many calls are changing the same thing: try again."
            failure = Unavailable(message, retry_after=timedelta(seconds=1))
        for entry in batch:
            entry.fail(failure)
        return None

    async def _commit_singly(self, batch: Sequence[Entry], locking: Locking) -> None:
        for entry in batch:
            await self._commit([entry], locking)

    async def _try(self, batch: Sequence[Entry], locking: Locking, decided: Decided | None) -> None:
        workspace = Workspace(fresh_id, self._written)
        extras: list[Entry] = []
        start_seconds = time.perf_counter()
        try:
            async with self._database.connection() as connection:
                session = Session(connection, workspace, locking)
                await session.begin(first_needs(batch))
                postponed = await run_rounds(session, batch, operations.apply, MAX_RULE_SECONDS)
                extras = [entry for add in self.before_commit for entry in add(workspace)]
                await run_rounds(session, extras, operations.apply, MAX_RULE_SECONDS)
                _decide(decided, workspace.rows)
                has_written = await session.write()
                await session.end(commit=has_written)
        except BaseException as error:
            for entry in extras:
                # They may have committed too, so they must not be told that they missed the batch.
                entry.answer, entry.error = None, error if isinstance(error, Unavailable) else None
                entry.reply()
            raise
        for entry in postponed:
            self._patient.add(entry)
        for entry in [*batch, *extras]:
            if entry not in postponed:
                entry.reply()
        if has_written or any(workspace.effects.values()):
            self._announce(workspace)
            self._keep_decoded(workspace)
        if has_written:
            metrics.observe_commit(len(batch) - len(postponed), time.perf_counter() - start_seconds)

    def _keep_decoded(self, workspace: Workspace) -> None:
        """Rows are always read again. One whose bytes are the same then need not be parsed."""
        if len(self._written) > MAX_KEPT_ROWS:
            self._written.clear()
        for key, row in workspace.rows.items():
            if key.is_hot and row.data and len(row.data) <= MAX_KEPT_ROW_BYTES:
                self._written[key] = row

    def _announce(self, workspace: Workspace) -> None:
        for announce in self.after_commit:
            try:
                announce(workspace)
            except Exception:
                logger.exception("a commit could not be announced")
