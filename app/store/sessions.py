"""One database transaction, as the engine's workspace."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain
from operator import attrgetter
from typing import Any, Literal

from ..engine.transaction import Lockable, Lookup, Need, Peek, Row, Workspace
from .database import Connection
from .lookups import ANSWERS
from .statements import combined, statement
from .tables import TABLES, arrays
from .writing import writes

Locking = Literal["none", "skip", "wait"]


class Session:
    """Waiting for a lock is safe only in the lock order, and so only in the first load.

    Later loads skip a row that is held, and put its key in `busy`. Sessions therefore cannot
    deadlock on the rows that they load.
    """

    def __init__(self, connection: Connection, workspace: Workspace, locking: Locking) -> None:
        self.workspace = workspace
        self.busy: set[Need] = set()
        self._connection = connection
        self._locking = locking

    async def begin(self, first: Collection[Need]) -> None:
        is_view = self._locking == "none"
        await self._connection.execute(
            "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
            if is_view
            else "BEGIN ISOLATION LEVEL READ COMMITTED"
        )
        await self.load(first)
        if is_view or not any(isinstance(need, Lockable) for need in first):
            self.workspace.now = await self._connection.fetchval(statement("clock"))
        if self._locking == "wait":
            self._locking = "skip"

    async def load(self, needs: Iterable[Need]) -> None:
        rows: dict[type[Any], list[Row[Any]]] = defaultdict(list)
        peeks: dict[type[Any], list[Row[Any]]] = defaultdict(list)
        lookups: list[Lookup[Any]] = []
        for need in needs:
            if isinstance(need, Peek):
                peeks[type(need.key)].append(need.key)
            elif isinstance(need, Lookup):
                lookups.append(need)
            elif need not in self.workspace.slots:
                rows[type(need)].append(need)
        for row_type in TABLES:
            if keys := rows.get(row_type):
                await self._load_rows(keys)
        answers = self.workspace.answers
        for keys in peeks.values():
            for key, data in zip(keys, await self._read(keys), strict=True):
                answers[Peek(key.namespace, key)] = None if data is None else key.decode(data)
        for lookup in lookups:
            answers[lookup] = await ANSWERS[type(lookup)](self._connection, lookup)

    async def write(self) -> bool:
        """Returns whether there was anything to write."""
        if pending := writes(self.workspace):
            await self._connection.execute(combined(*pending), *chain(*pending.values()))
        return bool(pending)

    async def end(self, *, commit: bool) -> None:
        await self._connection.execute("COMMIT" if commit else "ROLLBACK")

    async def _read(self, keys: list[Row[Any]]) -> list[bytes | None]:
        table = TABLES[type(keys[0])]
        parameters = arrays(map(table.key_values, keys))
        rows = await self._connection.fetch(statement(f"read_{table.name}"), *parameters)
        return [row[0] for row in rows]

    async def _load_rows(self, keys: list[Row[Any]]) -> None:
        workspace = self.workspace
        if self._locking == "none" or not isinstance(keys[0], Lockable):
            for key, data in zip(keys, await self._read(keys), strict=True):
                workspace.load(key, data)
            return
        table = TABLES[type(keys[0])]
        keys.sort(key=table.key_values)
        verb = "lock" if self._locking == "skip" else "wait_for"
        rows = await self._connection.fetch(
            statement(f"{verb}_{table.name}"), *arrays(map(table.key_values, keys))
        )
        for key, (data, is_busy, _) in zip(keys, rows, strict=True):
            if is_busy:
                self.busy.add(key)
            else:
                workspace.load(key, data)
        # The time is read after the locks, so that it never runs backwards for one row. And what
        # was looked up before them may have been changed since by whoever held them.
        workspace.now = rows[-1][2]
        workspace.answers = {
            it: answer for it, answer in workspace.answers.items() if it.is_lasting
        }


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
        columns = [list(map(attrgetter(name), keys)) for name in row_type.__struct_fields__]
        query = statement(f"changed_{TABLES[row_type].name}")
        rows = await connection.fetch(query, *columns, versions)
        changed |= {keys[ordinal - 1]: version for ordinal, version in rows}
    return changed
