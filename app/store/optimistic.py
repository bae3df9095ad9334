"""Committing a batch in one round trip, on rows that the node remembers.

The rules run on a guess: each row is as this node last saw it, or absent if it has not seen it, and
the time is the database's as far as the node can tell. One statement then checks the guess, and
writes only if it was right. Otherwise nobody hears of the attempt, and the batch runs under locks.

A right guess commits what a locking transaction would have, because the statement checks that:

1. The schema is this node's, and the guessed time has come and is not long past. A row's times
   never run backwards: the guess is no earlier than any time that this node has used, and whoever
   takes the row next reads the clock later.
2. Each lockable row that was read could be locked, and has the guessed bytes.
3. Every other row that was read has the guessed bytes, whether or not the rules changed it.
4. No transaction at all ended between the statement's snapshot and its last lock. So the snapshot,
   which the third check and the writes use, is the one that they would have had under the locks.

A lookup's answer cannot be checked, so a batch that needs one gives up, and so does a batch that
writes nothing. A refusal is therefore always either checked or made under locks.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

import asyncpg

from ..engine.transaction import BatchRow, Lookup, Need, Row, Workspace
from .combining import MAX_CACHED_COMBINATIONS, Bound, Steps, bind, renumbered, texts_of
from .database import Connection, Database
from .schema import SCHEMA_VERSION
from .sessions import Session
from .statements import statement
from .tables import TABLE_ORDER, TABLES

MAX_KEPT_ROWS = 2000
MAX_KEPT_ROW_BYTES = 4096
# When other nodes keep changing the same rows, or commit all the time, guessing is rarely tried.
MAX_SKIPPED_BATCHES = 64
# Transactions report the time out of order, so a smaller step back means nothing.
MIN_CLOCK_STEP = timedelta(seconds=1)

_EPOCH = datetime.fromtimestamp(0, UTC)


class WrongGuess(Exception):
    """Nothing was written. Run the batch under locks."""


class Memory:
    """What a node's committed batches have seen. None of it is trusted until it is checked."""

    def __init__(self) -> None:
        self.rows: dict[Row[Any], BatchRow] = {}
        """The last used come last."""
        self._clock_zero: datetime | None = None
        """The database's time, at the least, when the monotonic clock showed zero."""
        self._latest_time = _EPOCH
        self._penalty = self._batches_to_skip = 0

    def should_guess(self) -> bool:
        self._batches_to_skip = max(self._batches_to_skip - 1, 0)
        return not self._batches_to_skip and self._clock_zero is not None

    def guess_time(self) -> datetime:
        if self._clock_zero is None:
            raise WrongGuess
        guess = self._clock_zero + timedelta(seconds=time.monotonic())
        self._latest_time = max(self._latest_time, guess)
        return self._latest_time

    def note_time(self, now: datetime, read_at: float) -> None:
        """The database showed `now` at some moment before the monotonic time `read_at`."""
        zero = now - timedelta(seconds=read_at)
        self._clock_zero = max(self._clock_zero or zero, zero)
        has_gone_back = now < self._latest_time - MIN_CLOCK_STEP
        self._latest_time = now if has_gone_back else max(self._latest_time, now)

    def note_guess(self, *, was_right: bool) -> None:
        if was_right:
            self._penalty //= 2
        else:
            self._penalty = self._batches_to_skip = min(2 * self._penalty + 1, MAX_SKIPPED_BATCHES)
            # It may have been the time that was wrong.
            self._clock_zero = None

    def keep(self, workspace: Workspace) -> None:
        rows = self.rows
        if len(workspace.rows) > MAX_KEPT_ROWS // 2:
            rows.clear()
            return
        if len(rows) + len(workspace.rows) > MAX_KEPT_ROWS:
            for key in list(rows)[: -MAX_KEPT_ROWS // 2]:
                del rows[key]
        for key, row in workspace.rows.items():
            rows.pop(key, None)
            if row.data is not None and len(row.data) <= MAX_KEPT_ROW_BYTES:
                # Another row's decoded value may share objects with one that goes on changing.
                rows[key] = row if key.is_hot else BatchRow(row.data, row.data)


class OptimisticSession(Session):
    def __init__(
        self, database: Database, connection: Connection, workspace: Workspace, memory: Memory
    ) -> None:
        super().__init__(database, connection, workspace, "skip")
        self._memory = memory
        self._guessed: dict[type[Any], list[Row[Any]]] = defaultdict(list)
        self._lock_timeout = ""

    async def begin(self, first: Collection[Need], lock_timeout_ms: int = 0) -> None:
        self._lock_timeout = f"{lock_timeout_ms}ms"
        self.workspace.now = self._memory.guess_time()
        await self.load(first)

    async def load(self, needs: Iterable[Need]) -> None:
        workspace, remembered = self.workspace, self._memory.rows
        for need in needs:
            if isinstance(need, Lookup):
                raise WrongGuess
            if need not in workspace.rows:
                row = remembered.get(need)
                workspace.load(need, row.data if row else None)
                self._guessed[type(need)].append(need)

    async def finish(self, writes: Bound | None) -> None:
        if writes is None:
            raise WrongGuess
        rows, guesses = self.workspace.rows, {}
        for row_type in sorted(self._guessed, key=TABLE_ORDER.__getitem__):
            table = TABLES[row_type]
            guesses[f"check_{table.name}"] = [
                (*table.key_values(key), rows[key].stored) for key in self._guessed[row_type]
            ]
        checks = bind(guesses)
        context = SCHEMA_VERSION, self.workspace.now, self._lock_timeout
        try:
            was_right = await self._connection.fetchval(
                checked_writes(checks.steps, writes.steps),
                *context,
                *checks.parameters,
                *writes.parameters,
            )
        except (asyncpg.LockNotAvailableError, asyncpg.UniqueViolationError):
            was_right = False
        self._memory.note_guess(was_right=was_right)
        if not was_right:
            raise WrongGuess


@lru_cache(MAX_CACHED_COMBINATIONS)
def checked_writes(checks: Steps, writes: Steps) -> str:
    """One statement that makes the writes if all the checks hold, and answers whether they did."""
    is_right = "(SELECT is_right FROM guess)"
    context, *texts = renumbered(
        [statement("check_context"), *texts_of(checks), *texts_of(writes, only_if=is_right)]
    )
    failures = [f"({context}) IS NOT TRUE"]
    failures += [f"EXISTS ({text})" for text in texts[: len(checks.names)]]
    # Unlike AND, CASE keeps its order.
    cases = " ".join(f"WHEN {it} THEN false" for it in failures)
    verdict = f"SELECT CASE {cases} ELSE ({statement('check_snapshot')}) END AS is_right"
    # PostgreSQL runs steps that nothing reads from last to first. In any other order, a race with a
    # locking transaction could cost a lock timeout, and no more.
    steps = zip(writes.names, texts[len(checks.names) :], strict=True)
    backwards = ", ".join(reversed([f"{name} AS ({text})" for name, text in steps]))
    return f"WITH guess AS MATERIALIZED ({verdict}), {backwards} SELECT is_right FROM guess"
