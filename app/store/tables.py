"""Which table holds each kind of row.

A table's key columns are the fields of its key class, in order. Its statements take one array a
column: `read_*`, `put_*` and `delete_*` for all, and `lock_*`, `changed_*` and `insert_*` for those
that can be locked.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from pydantic_core import to_json

from ..engine.channel.state import CallbackKey, Channel, ChannelKey, RingPageKey, SubscriberKey
from ..engine.stream.state import ConsumerKey, Stream, StreamKey, WriterKey
from ..engine.transaction import Row
from ..engine.workflow import tasks
from ..engine.workflow.queries import QueryKey
from ..engine.workflow.queue import TaskKey
from ..engine.workflow.requests import ReceiptKey, RequestKey
from ..engine.workflow.stash import StashKey
from ..engine.workflow.state import Execution, ExecutionKey, Run, RunEntry, RunKey

Columns = tuple[object, ...]


@dataclass(frozen=True)
class Table:
    name: str
    columns: Callable[[Any], Columns] = lambda _: ()
    """Those between the key and the state."""


def _execution_columns(execution: Execution) -> Columns:
    return (isinstance(execution, Run) and tasks.is_waiting(execution),)


def _run_columns(entry: RunEntry) -> Columns:
    run = entry.execution
    if isinstance(run, Run):
        described = run.options.workflow_type, run.options.task_queue
        attributes = run.options.search_attributes
    else:
        described = run.activity.activity_type, run.activity.task_queue
        attributes = run.search_attributes
    return (
        run.kind,
        run.execution_id,
        run.first_run_id,
        run.chain.run_count,
        *described,
        run.status,
        run.start_time,
        run.close_time,
        run.ended_chain,
        to_json(attributes).decode() if attributes else None,
    )


def _stream_columns(stream: Stream) -> Columns:
    return (
        stream.incarnation,
        stream.owner.first_run_id if stream.owner else None,
        stream.stored_bytes,
        stream.create_time,
        stream.close.time if stream.close else None,
        stream.expired,
        stream.due_time,
    )


def _channel_columns(channel: Channel) -> Columns:
    return None if channel.has_listeners else channel.use_time, channel.awaits_stream


# The lockable tables come first, in the one lock order. Within a table the order is by key.
TABLES: dict[type[Row[Any]], Table] = {
    ExecutionKey: Table("executions", _execution_columns),
    StreamKey: Table("streams", _stream_columns),
    ChannelKey: Table("channels", _channel_columns),
    CallbackKey: Table("callbacks"),
    QueryKey: Table("queries", lambda query: (query.expire_time,)),
    RunKey: Table("runs", _run_columns),
    StashKey: Table("stash"),
    RequestKey: Table("requests", lambda request: (request.run_id,)),
    ReceiptKey: Table("receipts"),
    TaskKey: Table("tasks", attrgetter("queue_kind", "task_queue", "queued_time", "poll_id")),
    WriterKey: Table("writers", attrgetter("number", "producer.run_id", "withdrawn_from")),
    ConsumerKey: Table("consumers", lambda consumer: (consumer.workflow_id,)),
    RingPageKey: Table("ring_pages", lambda page: (page.entries[-1].counter,)),
    SubscriberKey: Table("subscribers"),
}


KEY_COLUMNS: dict[type[Row[Any]], Callable[[Any], tuple[Any, ...]]] = {
    row_type: attrgetter(*row_type.__struct_fields__) for row_type in TABLES
}


def arrays(rows: Iterable[Columns]) -> list[Columns]:
    """Rows as a statement's parameters: one array for each column.

    The driver's cost is by element, and an empty array reads as nulls, so that stands for them.
    """
    return [
        () if column[0] is None and column.count(None) == len(column) else column
        for column in zip(*rows, strict=True)
    ]
