"""All that a batch has done, as named writes and their parameters."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from msgspec import structs

from ..engine.jobs import JobChange
from ..engine.shapes import KIB
from ..engine.stored import encode_state
from ..engine.stream.log import RecordsWritten
from ..engine.transaction import BatchRow, Row, Workspace
from ..engine.workflow.history import EventWritten, FirstEventReplaced
from ..engine.workflow.pending import PendingDropped
from . import spans
from .combining import Bound, bind
from .parameters import Columns
from .tables import TABLE_ORDER, TABLES

# A history row is read whole, so it is kept to a size at which that wastes little.
HISTORY_ROW_BYTES = 64 * KIB

# A statement's name and its rows.
Write = tuple[str, Sequence[Columns]]


def writes(workspace: Workspace) -> Bound | None:
    found = dict(
        chain(_rows(workspace), _history(workspace), _records(workspace), _jobs(workspace))
    )
    return bind(found) if found else None


def _rows(workspace: Workspace) -> Iterator[Write]:
    for row_type in sorted(workspace.written.by_type, key=TABLE_ORDER.__getitem__):
        yield from _rows_of_type(row_type, workspace.changes(row_type))
    if dropped := workspace.emitted(PendingDropped):
        yield "drop_pending", [(it.namespace, it.run_id) for it in dropped]


def _rows_of_type(
    row_type: type[Row[Any]], changes: list[tuple[Row[Any], BatchRow]]
) -> Iterator[Write]:
    table = TABLES[row_type]
    key_values, column_values = table.key_values, table.column_values
    created: list[Columns] = []
    others: list[Columns] = []
    deleted: list[Columns] = []
    for key, row in changes:
        if row.data is None:
            deleted.append(key_values(key))
        else:
            rows = created if row.stored is None else others
            value = row.value(key)
            rows.append((*key_values(key), *[of(value) for of in column_values], row.data))
    # Two transactions that create the same rows then meet at the first, not halfway.
    created.sort()
    for verb, rows in ("insert", created), ("put", others), ("delete", deleted):
        if rows:
            yield f"{verb}_{table.name}", rows


def _history(workspace: Workspace) -> Iterator[Write]:
    rows: list[list[EventWritten]] = []
    open_rows: dict[str, tuple[list[EventWritten], int]] = {}
    replaced = {(it.namespace, it.run_id): it.data for it in workspace.emitted(FirstEventReplaced)}
    for written in workspace.emitted(EventWritten):
        data = None if written.is_final else replaced.pop((written.namespace, written.run_id), None)
        event = structs.replace(written, data=data) if data else written
        row, size = open_rows.get(event.run_id, ([], HISTORY_ROW_BYTES))
        if size + len(event.data) > HISTORY_ROW_BYTES:
            row, size = [], 0
            rows.append(row)
        row.append(event)
        open_rows[event.run_id] = row, size + len(event.data)
    if rows:
        yield "write_history", [*map(_history_row, rows)]
    if replaced:
        yield "replace_first_events", [(*run, data) for run, data in replaced.items()]


def _history_row(events: list[EventWritten]) -> Columns:
    first, data = events[0], b"\n".join([event.data for event in events])
    return first.namespace, first.run_id, first.event_id, events[-1].event_id, data


def _records(workspace: Workspace) -> Iterator[Write]:
    if written := workspace.emitted(RecordsWritten):
        yield "write_records", spans.rows_of(written)


def _jobs(workspace: Workspace) -> Iterator[Write]:
    latest = {(it.namespace, it.key): it for it in workspace.emitted(JobChange)}
    changes = sorted(latest.items())
    now = workspace.now
    if new := [(*key, it.due_time, encode_state(it.job), now) for key, it in changes if it.job]:
        yield "enqueue_jobs", new
    if gone := [key for key, it in changes if it.job is None]:
        yield "dequeue_jobs", gone
