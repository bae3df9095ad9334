"""Filtered lists of runs and of standalone streams, newest first.

These are the only statements that are completed at run time, and so planned for their values.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import asyncpg

from ..engine.filters.tree import AllOf, AnyOf, Column, Compare, Filter
from ..engine.jobs import ExecutionKind
from ..engine.listing import Position
from ..engine.shapes import MAX_PAGE_BYTES
from .conditions import Conditions
from .database import Database
from .statements import statement

_RUN_COLUMNS: Mapping[Column, str] = {
    "id": "execution_id",
    "run_id": "run_id",
    "type": "type",
    "task_queue": "task_queue",
    "status": "status",
    "start_time": "start_time",
    "close_time": "close_time",
}
_STREAM_COLUMNS: Mapping[Column, str] = {
    "id": "name",
    "status": "CASE WHEN expired THEN 'expired' WHEN close_time IS NULL THEN 'open' "
    "ELSE 'closed' END",
    "start_time": "create_time",
    "close_time": "close_time",
}


class Search(NamedTuple):
    sql: str
    arguments: Sequence[object]


class Page(NamedTuple):
    states: list[bytes]
    end: Position | None
    """Set if there is more."""


def _search(name: str, columns: Mapping[Column, str], test: Filter, *arguments: object) -> Search:
    conditions = Conditions(columns, arguments)
    return Search(statement(name).format(filter=conditions.of(test)), conditions.arguments)


def _after(position: Position | None, key: Column, test: Filter) -> Filter:
    if position is None or position.time is None:
        return test
    older = AnyOf((Compare("start_time", "<", position.time), Compare(key, "<", position.key)))
    return AllOf((Compare("start_time", "<=", position.time), older, test))


def runs(
    namespace: str, kind: ExecutionKind, test: Filter, after: Position | None, size: int
) -> Search:
    test = _after(after, "run_id", test)
    return _search("list_runs", _RUN_COLUMNS, test, namespace, size, MAX_PAGE_BYTES, kind)


def streams(namespace: str, test: Filter, after: Position | None, size: int) -> Search:
    test = _after(after, "id", test)
    return _search("list_streams", _STREAM_COLUMNS, test, namespace, size, MAX_PAGE_BYTES)


async def read_page(database: Database, search: Search) -> Page:
    rows = await _fetch(database, search)
    shown = [row for row in rows if row["state"] is not None]
    end = Position(time=shown[-1][0], key=shown[-1][1]) if len(shown) < len(rows) else None
    return Page([row["state"] for row in shown], end)


async def count_runs(database: Database, namespace: str, kind: ExecutionKind, test: Filter) -> int:
    rows = await _fetch(database, _search("count_runs", _RUN_COLUMNS, test, namespace, kind))
    return int(rows[0][0])


async def _fetch(database: Database, search: Search) -> list[asyncpg.Record]:
    async with database.connection() as connection:
        await connection.execute("BEGIN READ ONLY")
        await connection.execute(statement("plan_for_filter"))
        # Unnamed, so that filters never push the named statements out of the connection's cache.
        prepared = await connection.prepare(search.sql, name="")
        rows = await prepared.fetch(*search.arguments)
        await connection.execute("COMMIT")
    return rows
