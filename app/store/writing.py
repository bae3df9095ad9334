"""All that a batch has done, as named writes and their parameters."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from operator import call
from typing import Any

from ..engine.jobs import JobChange
from ..engine.shapes import KIB
from ..engine.stored import encode_state
from ..engine.stream.log import RecordsWritten
from ..engine.transaction import BatchRow, Row, Workspace
from ..engine.workflow import history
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
    found = dict(_rows(workspace))
    effects = workspace.effects
    if EventWritten in effects or FirstEventReplaced in effects:
        found.update(_history(workspace))
    if written := workspace.emitted(RecordsWritten):
        found["write_records"] = spans.rows_of(written)
    if JobChange in effects:
        found.update(_jobs(workspace))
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
            rows = created if row.stored is None and table.inserts_new_rows else others
            values = map(call, column_values, repeat(row.value(key)))
            rows.append((*key_values(key), *values, row.data))
    # Two transactions that create the same rows then meet at the first, not halfway.
    created.sort()
    for verb, rows in ("insert", created), ("put", others), ("delete", deleted):
        if rows:
            yield f"{verb}_{table.name}", rows


def _history(workspace: Workspace) -> Iterator[Write]:
    replaced = {(it.namespace, it.run_id): it.data for it in workspace.emitted(FirstEventReplaced)}
    rows: list[Columns] = []
    for first, lines in history.written_by_run(workspace):
        run = first.namespace, first.run_id
        if not first.is_final:
            lines[0] = replaced.pop(run, first.data)
        event_id = first.event_id
        for part in [lines] if sum(map(len, lines)) <= HISTORY_ROW_BYTES else _in_parts(lines):
            rows.append((*run, event_id, event_id + len(part) - 1, b"\n".join(part)))
            event_id += len(part)
    if rows:
        yield "write_history", rows
    if replaced:
        yield "replace_first_events", [(*run, data) for run, data in replaced.items()]


def _in_parts(lines: list[bytes]) -> list[list[bytes]]:
    parts: list[list[bytes]] = []
    size = HISTORY_ROW_BYTES
    for line in lines:
        if size + len(line) > HISTORY_ROW_BYTES:
            parts.append([])
            size = 0
        parts[-1].append(line)
        size += len(line)
    return parts


def _jobs(workspace: Workspace) -> Iterator[Write]:
    latest = {(it.namespace, it.key): it for it in workspace.emitted(JobChange)}
    changes = sorted(latest.items())
    now = workspace.now
    if new := [(*key, it.due_time, encode_state(it.job), now) for key, it in changes if it.job]:
        yield "enqueue_jobs", new
    if gone := [key for key, it in changes if it.job is None]:
        yield "dequeue_jobs", gone
