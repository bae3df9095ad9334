"""One database transaction, as the engine's workspace."""

import math
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from operator import attrgetter
from typing import Any, Literal, NoReturn

import asyncpg

from ..engine.transaction import Lockable, Lookup, Need, Peek, Row, Search, Workspace
from . import (
    pending_lookups,  # noqa: F401 (it adds to the answers)
    schema,
    stream_lookups,  # noqa: F401 (and so does this)
)
from .combining import Bound, combined_reads, combined_writes
from .database import Connection, Database
from .lookups import ANSWERS, JOINT_ANSWERS
from .parameters import literal
from .statements import statement
from .tables import TABLE_ORDER, TABLES

# Roughly what loading costs, for budgets.
ROW_SECONDS = 20e-6
STATEMENT_SECONDS = 300e-6

Locking = Literal["none", "skip", "wait"]
_KeysByType = dict[type[Any], list[Row[Any]]]


class LockTimeout(Exception):
    """The transaction gave up waiting for another, and changed nothing."""

    def __init__(self, workspace: Workspace, *, was_writing: bool, is_table: bool) -> None:
        self.workspace, self.was_writing, self.is_table = workspace, was_writing, is_table


def load_seconds(needs: Collection[Need]) -> float:
    seconds = 0.0
    for need in needs:
        seconds += ROW_SECONDS * (need.weight if isinstance(need, Lookup) else 1)
        if type(need) in ANSWERS:
            seconds += STATEMENT_SECONDS
    return seconds


class Session:
    """Waiting for a lock is safe only in the lock order, and so only in the first load.

    Later loads skip a row that is held, and put its key in `busy`. Sessions therefore cannot
    deadlock on the rows that they load. Each checks the schema's version when it reads the clock.
    """

    def __init__(
        self, database: Database, connection: Connection, workspace: Workspace, locking: Locking
    ) -> None:
        self.workspace = workspace
        self.busy: set[Need] = set()
        self.max_found_rows: float = math.inf
        """How many rows a namespace's searches may load in a round. Others go in `oversized`."""
        self.oversized: set[Need] = set()
        self.clock_read_at: float | None = None
        """The monotonic time at which the database's time arrived."""
        self._database, self._connection = database, connection
        self._locking = locking

    async def begin(self, first: Collection[Need], lock_timeout_ms: int = 0) -> None:
        """A session that writes raises `LockTimeout` whenever it has waited that long."""
        is_view = self._locking == "none"
        await self._connection.execute(
            "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
            if is_view
            else f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = {lock_timeout_ms}"
        )
        try:
            await self.load(first)
            if self.clock_read_at is None:
                await self._read_clock()
        except (asyncpg.UndefinedTableError, asyncpg.UndefinedColumnError):
            # A migration may have dropped what the first statement names.
            await self._connection.execute("ROLLBACK")
            await self._read_clock()
            raise
        if self._locking == "wait":
            self._locking = "skip"

    async def keep_alive(self) -> None:
        """For a transaction that is busy for seconds, and must not be taken for a frozen one."""
        await self._connection.execute(statement("clock"))
        self._database.renew_loan(self._connection)

    async def load(self, needs: Iterable[Need]) -> None:
        try:
            await self._load(needs)
        except asyncpg.LockNotAvailableError as error:
            self._time_out(error, was_writing=False)

    async def finish(self, writes: Bound | None) -> None:
        """Makes the writes and commits, or with none, rolls back."""
        if writes:
            try:
                await self._connection.execute(combined_writes(writes.steps), *writes.parameters)
            except asyncpg.LockNotAvailableError as error:
                self._time_out(error, was_writing=True)
        await self._connection.execute("COMMIT" if writes else "ROLLBACK")

    def _time_out(self, error: asyncpg.LockNotAvailableError, *, was_writing: bool) -> NoReturn:
        if self._locking == "none":
            raise error
        # PostgreSQL gives a context when what it waited for was a row.
        is_table = self._locking == "skip" and "context" not in error.as_dict()
        raise LockTimeout(self.workspace, was_writing=was_writing, is_table=is_table) from None

    async def _read_clock(self) -> None:
        try:
            ((self.workspace.now, version),) = await self._connection.fetch(statement("clock"))
        except asyncpg.LockNotAvailableError as error:
            self._time_out(error, was_writing=False)
        self.clock_read_at = time.monotonic()
        schema.require_known(version)

    async def _load(self, needs: Iterable[Need]) -> None:
        """Locks first, then answers lookups, then reads every other row in one statement."""
        workspace = self.workspace
        to_lock: _KeysByType = defaultdict(list)
        to_read: dict[Row[Any], None] = {}
        to_peek: list[Row[Any]] = []
        lookups: dict[type[Any], list[Lookup[Any]]] = defaultdict(list)
        for need in needs:
            if isinstance(need, Lookup):
                if isinstance(need, Peek):
                    to_peek.append(need.key)
                else:
                    lookups[type(need)].append(need)
            elif need in workspace.rows:
                continue
            elif isinstance(need, Lockable) and self._locking != "none":
                to_lock[type(need)].append(need)
            else:
                to_read[need] = None
        if to_lock:
            await self._lock(to_lock)
        found_counts: dict[str, int] = {}
        for kind, of_kind in lookups.items():
            answers = await self._answer(kind, of_kind)
            if issubclass(kind, Search) and not issubclass(kind.row_type, Lockable):
                to_read.update(dict.fromkeys(self._found_rows(answers, found_counts)))
        if to_peek:
            to_peek = [key for key in to_peek if Peek(key.namespace, key) not in workspace.answers]
        if to_read or to_peek:
            await self._read(to_read, to_peek)

    async def _lock(self, keys_by_type: _KeysByType) -> None:
        workspace, verb = self.workspace, "lock" if self._locking == "skip" else "wait_for"
        for row_type in sorted(keys_by_type, key=TABLE_ORDER.__getitem__):
            table, keys = TABLES[row_type], keys_by_type[row_type]
            keys.sort(key=table.key_values)
            rows = await self._connection.fetch(
                statement(f"{verb}_{table.name}"), *table.key_arrays(keys)
            )
            for key, (data, is_busy, _, _) in zip(keys, rows, strict=True):
                if is_busy:
                    self.busy.add(key)
                else:
                    workspace.load(key, data)
            # The time is read after the locks, so that it never runs backwards for one row.
            _, _, workspace.now, version = rows[-1]
            self.clock_read_at = time.monotonic()
            schema.require_known(version)
        if workspace.answers:
            # What was looked up before the locks may have been changed by whoever held them.
            namespaces = {key.namespace for keys in keys_by_type.values() for key in keys}
            workspace.answers = {
                lookup: answer
                for lookup, answer in workspace.answers.items()
                if lookup.is_permanent or lookup.namespace not in namespaces
            }

    async def _answer(self, kind: type[Any], lookups: list[Lookup[Any]]) -> dict[Lookup[Any], Any]:
        """Returns the new answers."""
        lookups = [lookup for lookup in lookups if lookup not in self.workspace.answers]
        if lookups and kind in JOINT_ANSWERS:
            found = await JOINT_ANSWERS[kind](self._connection, lookups)
        else:
            found = [await ANSWERS[kind](self._connection, lookup) for lookup in lookups]
        answers = dict(zip(lookups, found, strict=True))
        self.workspace.answers.update(answers)
        return answers

    def _found_rows(
        self, answers: dict[Lookup[Any], list[Row[Any]]], counts: dict[str, int]
    ) -> Iterator[Row[Any]]:
        for search, keys in answers.items():
            count = counts.get(search.namespace, 0) + len(keys)
            if count > self.max_found_rows:
                self.oversized.add(search)
                del self.workspace.answers[search]
            else:
                counts[search.namespace] = count
                yield from (key for key in keys if key not in self.workspace.rows)

    async def _read(self, to_read: Collection[Row[Any]], to_peek: list[Row[Any]]) -> None:
        by_type: _KeysByType = defaultdict(list)
        for key in chain(to_read, to_peek):
            by_type[type(key)].append(key)
        tables = [TABLES[it] for it in sorted(by_type, key=TABLE_ORDER.__getitem__)]
        # A view's first read brings the time with it, which saves a round trip.
        with_clock = self._locking == "none" and self.clock_read_at is None
        (columns,) = await self._connection.fetch(
            combined_reads(*[f"read_{table.name}" for table in tables], with_clock=with_clock),
            *[it for table in tables for it in table.key_arrays(by_type[table.key])],
        )
        if with_clock:
            self.workspace.now, version = columns[-2:]
            self.clock_read_at = time.monotonic()
            schema.require_known(version)
        found: dict[Row[Any], bytes | None] = {}
        for table, column in zip(tables, columns[: len(tables)], strict=True):
            found.update(zip(by_type[table.key], column, strict=True))
        for key in to_read:
            self.workspace.load(key, found[key])
        for key in to_peek:
            data = found[key]
            self.workspace.answers[Peek(key.namespace, key)] = data and key.decode(data)


async def changed_versions(
    connection: Connection, known: dict[Lockable[Any], int]
) -> dict[Lockable[Any], int]:
    """The rows whose version is not the known one, in one query for each table."""
    # This runs every second over all that idle readers watch, so it hashes no key and makes no row.
    groups: dict[type[Any], tuple[list[Lockable[Any]], list[int]]] = defaultdict(lambda: ([], []))
    for key, version in known.items():
        keys, versions = groups[type(key)]
        keys.append(key)
        versions.append(version)
    changed: dict[Lockable[Any], int] = {}
    for row_type, (keys, versions) in groups.items():
        columns = [literal(list(map(attrgetter(it), keys))) for it in row_type.__struct_fields__]
        query = statement(f"changed_{TABLES[row_type].name}")
        rows = await connection.fetch(query, *columns, literal(versions))
        changed |= {keys[ordinal - 1]: version for ordinal, version in rows}
    return changed
