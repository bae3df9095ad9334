"""Lists, a page at a time: of runs, standalone streams, schedules and batch operations.

These are the only statements that are completed at run time, and so planned for their values.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import asyncpg

from ..engine.batch.state import Target
from ..engine.filters.tree import EVERYTHING, AllOf, AnyOf, Column, Compare, Filter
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
    "execution_time": "execution_time",
    "duration": "(close_time - least(coalesce(execution_time, start_time), close_time))",
    # An open run's entry is not rewritten for each event, so its length is read from its state.
    "history_length": "coalesce(history_length, "
    "tailrace.open_history_length(namespace, execution_id))",
    "parent_id": "parent_workflow_id",
    "root_id": "root_workflow_id",
    "problem": "problem",
    "paused": "paused",
    "build_id": "build_id",
    "schedule_id": "schedule_id",
}
_BATCH_COLUMNS: Mapping[Column, str] = {"id": "batch_id", "start_time": "start_time"}
_NEWEST_FIRST = "time DESC, key DESC"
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
    now: datetime | None
    """The database's time, unless the page is empty."""


def _search(name: str, columns: Mapping[Column, str], test: Filter, *arguments: object) -> Search:
    conditions = Conditions(columns, arguments)
    return Search(statement(name).format(filter=conditions.of(test)), conditions.arguments)


def _after(position: Position | None, key: Column, test: Filter) -> Filter:
    if position is None or position.time is None:
        return test
    older = AnyOf((Compare("start_time", "<", position.time), Compare(key, "<", position.key)))
    return AllOf((Compare("start_time", "<=", position.time), older, test))


def _page_of(found: Search, order: str = _NEWEST_FIRST) -> Search:
    return Search(statement("page_of").format(found=found.sql, order=order), found.arguments)


def runs(
    namespace: str, kind: ExecutionKind, test: Filter, after: Position | None, size: int
) -> Search:
    test = _after(after, "run_id", test)
    return _page_of(_search("list_runs", _RUN_COLUMNS, test, namespace, size, MAX_PAGE_BYTES, kind))


def streams(namespace: str, test: Filter, after: Position | None, size: int) -> Search:
    test = _after(after, "id", test)
    return _page_of(_search("list_streams", _STREAM_COLUMNS, test, namespace, size, MAX_PAGE_BYTES))


def batches(namespace: str, after: Position | None, size: int) -> Search:
    test = _after(after, "id", EVERYTHING)
    return _page_of(_search("list_batches", _BATCH_COLUMNS, test, namespace, size, MAX_PAGE_BYTES))


def schedules(namespace: str, after_id: str, size: int) -> Search:
    arguments = namespace, size, MAX_PAGE_BYTES, after_id
    return _page_of(Search(statement("list_schedules"), arguments), "key")


async def read_page(database: Database, search: Search) -> Page:
    rows = await _fetch(database, search)
    shown = [row for row in rows if row["state"] is not None]
    end = Position(time=shown[-1][0], key=shown[-1][1]) if len(shown) < len(rows) else None
    return Page([row["state"] for row in shown], end, rows[0]["now"] if rows else None)


async def count_runs(database: Database, namespace: str, kind: ExecutionKind, test: Filter) -> int:
    rows = await _fetch(database, _search("count_runs", _RUN_COLUMNS, test, namespace, kind))
    return int(rows[0][0])


async def run_ids(
    database: Database, namespace: str, kind: ExecutionKind, test: Filter, limit: int
) -> list[str]:
    """The oldest first, all from one snapshot."""
    search = _search("matching_run_ids", _RUN_COLUMNS, test, namespace, kind, limit)
    found: list[str] = (await _fetch(database, search))[0][0]
    return found


async def targets(database: Database, namespace: str, ids: Sequence[str]) -> dict[str, Target]:
    """By run id. A run that has been deleted is left out."""
    async with database.connection() as connection:
        rows = await connection.fetch(statement("batch_targets"), namespace, ids)
    return {row[0]: Target(*row) for row in rows}


def attributes_in_use(namespace: str, names: Sequence[str]) -> Search:
    return Search(statement("attributes_in_use"), (namespace, names))


async def read_names(database: Database, search: Search) -> set[str]:
    return {row[0] for row in await _fetch(database, search)}


async def _fetch(database: Database, search: Search) -> list[asyncpg.Record]:
    async with database.connection() as connection:
        await connection.execute("BEGIN READ ONLY")
        await connection.execute(statement("plan_for_filter"))
        # Unnamed, so that filters never push the named statements out of the connection's cache.
        prepared = await connection.prepare(search.sql, name="")
        rows = await prepared.fetch(*search.arguments)
        await connection.execute("ROLLBACK")
    return rows
