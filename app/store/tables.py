"""Which table holds each kind of row. `row_sql` makes their statements."""

from datetime import datetime
from operator import attrgetter
from typing import Any

from ..engine.batch.state import BatchKey, BatchPageKey
from ..engine.channel.state import CallbackKey, ChannelKey, RingPageKey, SubscriberKey
from ..engine.clock import ClockKey
from ..engine.schedule.state import FiredHourKey, ScheduleKey
from ..engine.stream.state import ConsumerKey, StreamKey, WriterKey
from ..engine.transaction import Row
from ..engine.workflow import tasks
from ..engine.workflow.builds import BuildsKey
from ..engine.workflow.idle_readings import ReadingKey
from ..engine.workflow.limits import LimitKey
from ..engine.workflow.pending import Activity, Pending, PendingKey, matters_at_close
from ..engine.workflow.queries import QueryKey
from ..engine.workflow.receipts import ReceiptKey
from ..engine.workflow.requests import RequestKey
from ..engine.workflow.stash import StashKey
from ..engine.workflow.state import Execution, ExecutionKey, Run, RunKey
from .row_sql import Column, Table
from .run_columns import RUN_COLUMNS


def _will_look_at_streams(run: Execution) -> bool:
    """A task looks at the readings in its run's header when it starts, so those need no wake-up."""
    return type(run) is Run and tasks.is_waiting(run) and not run.idle_reading_count


def _of_ticket(name: str, sql_type: str) -> Column:
    value = attrgetter(name)
    return Column(name, sql_type, lambda row: row.ticket and value(row.ticket))


def _waiting_since(row: Pending) -> datetime | None:
    return row.ticket.queued_time if row.ticket and not row.ticket.is_taken else None


# The lockable tables come first, in the one lock order. Within a table the order is by key.
_DECLARED = [
    Table(
        "executions",
        ExecutionKey,
        [Column("task_waiting", "boolean", _will_look_at_streams)],
    ),
    Table(
        "streams",
        StreamKey,
        [
            Column("incarnation", "uuid"),
            Column("owner_chain", "text", lambda it: it.owner.first_run_id if it.owner else None),
            Column("stored_bytes", "bigint"),
            Column("create_time", "timestamptz"),
            Column("close_time", "timestamptz", lambda it: it.close.time if it.close else None),
            Column("expired", "boolean"),
            Column("due_time", "timestamptz"),
        ],
    ),
    Table(
        "channels",
        ChannelKey,
        [
            Column(
                "idle_time", "timestamptz", lambda it: None if it.has_listeners else it.use_time
            ),
            Column("awaits_stream", "boolean"),
        ],
    ),
    Table("limits", LimitKey, [Column("blocked", "integer")]),
    Table("builds", BuildsKey),
    Table(
        "callbacks",
        CallbackKey,
        [Column("is_failing", "boolean", lambda it: it.last_error is not None or None)],
        has_version=False,
    ),
    Table("clocks", ClockKey, has_version=False),
    Table("queries", QueryKey, [Column("expire_time", "timestamptz")]),
    Table("schedules", ScheduleKey, has_version=False),
    Table("batches", BatchKey, [Column("start_time", "timestamptz")]),
    Table("runs", RunKey, RUN_COLUMNS),
    Table("stash", StashKey),
    Table("requests", RequestKey, [Column("run_id", "text")]),
    Table("receipts", ReceiptKey),
    Table(
        "pending",
        PendingKey,
        [
            Column("event_id", "integer"),
            Column(
                "activity_id", "text", lambda it: it.activity_id if type(it) is Activity else None
            ),
            Column("due_time", "timestamptz"),
            Column(
                "is_failing",
                "boolean",
                lambda it: (type(it) is Activity and it.attempt > 1) or None,
            ),
            Column("matters_at_close", "boolean", lambda it: matters_at_close(it) or None),
            _of_ticket("queue_kind", "text"),
            _of_ticket("task_queue", "text"),
            _of_ticket("blocked_by", "text"),
            _of_ticket("build_id", "text"),
            _of_ticket("priority", "smallint"),
            _of_ticket("fairness", "bigint"),
            Column("queued_time", "timestamptz", _waiting_since),
            _of_ticket("ramp_bucket", "smallint"),
            _of_ticket("poll_id", "text"),
        ],
        inserts_new_rows=False,
    ),
    Table(
        "writers",
        WriterKey,
        [
            Column("number", "integer"),
            Column("run_id", "text", attrgetter("producer.run_id")),
            Column("withdrawn_from", "bigint"),
            Column("is_spent", "boolean"),
        ],
    ),
    Table("readings", ReadingKey),
    Table("consumers", ConsumerKey, [Column("workflow_id", "text")]),
    Table(
        "ring_pages",
        RingPageKey,
        [Column("last_counter", "bigint", lambda page: page.entries[-1].counter)],
    ),
    Table("subscribers", SubscriberKey),
    Table("fired_hours", FiredHourKey),
    Table("batch_pages", BatchPageKey),
]

TABLES: dict[type[Row[Any]], Table] = {table.key: table for table in _DECLARED}
TABLE_ORDER = {row_type: place for place, row_type in enumerate(TABLES)}
