"""A stream's records: adding them at the head, and measuring them without reading them.

A record is stored as the JSON that readers get, so that no read has to parse one.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from msgspec import Struct
from pydantic_core import to_json

from ..channel import of_streams
from ..jobs import WakeReaders, enqueue
from ..shapes import encode
from ..transaction import Effect, Lookup, Transaction
from . import errors
from .fields import TopicFilter
from .records import CloseRecord, NewRecord, SupersededRecord
from .state import Stream

MARKS_PER_PAGE = 256

RecordKind = Literal["data", "superseded", "close"]


class Content(Struct, frozen=True, gc=False):
    """A new record, encoded. `size` is what it counts against every limit."""

    topic: str | None
    fields: bytes
    size: int


class StoredRecord(Struct, frozen=True, gc=False):
    offset: int
    kind: RecordKind
    topic: str | None
    writer: int
    items_before: int
    bytes_before: int
    data: bytes
    outcome_run_id: str | None = None
    """For the close at an owner's end: the run whose entry has the result or failure."""


class RecordsWritten(Effect):
    """Consecutive records of one kind and one writer."""

    incarnation: str
    time: datetime
    records: list[StoredRecord]


class Mark(NamedTuple):
    """How many data records and bytes come before an offset, and when it was written."""

    items: int
    bytes: int
    time: datetime


class MarkPage(Lookup[dict[int, Mark]], frozen=True):
    incarnation: str
    first_offset: int


class Topics(NamedTuple):
    """A topic filter. It passes every record that is not data."""

    exact: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()

    @classmethod
    def of(cls, fields: TopicFilter) -> "Topics":
        return cls(tuple(dict.fromkeys(fields.topic)), tuple(dict.fromkeys(fields.topic_prefix)))

    @property
    def passes_all(self) -> bool:
        return not (self.exact or self.prefixes)

    def passes(self, kind: RecordKind, topic: str | None) -> bool:
        if kind != "data" or self.passes_all:
            return True
        return topic is not None and (topic in self.exact or topic.startswith(self.prefixes))


class Matches(Lookup[list[int]], frozen=True):
    """The first `limit` offsets in `[from_offset, to_offset)` that pass a filter."""

    incarnation: str
    from_offset: int
    to_offset: int
    topics: Topics
    limit: int
    skip_withdrawn: bool


class NewestStart(Lookup[int | None], frozen=True):
    """The lowest offset of the newest `count` data records that match and are not withdrawn."""

    incarnation: str
    from_offset: int
    to_offset: int
    topics: Topics
    count: int


def content_of(record: NewRecord) -> Content:
    body = to_json(record.body)
    if record.topic is None and record.metadata is None:
        return Content(None, b'"body":%b,"topic":null,"metadata":null' % body, len(body))
    topic, metadata = to_json(record.topic), to_json(record.metadata)
    size = (
        len(body) + len((record.topic or "").encode()) + (len(metadata) if record.metadata else 0)
    )
    fields = b'"body":%b,"topic":%b,"metadata":%b' % (body, topic, metadata)
    return Content(record.topic, fields, size)


def write_data(
    tx: Transaction,
    stream: Stream,
    contents: Sequence[Content],
    producer_id: str | None,
    attempt: int,
    writer: int,
) -> None:
    time = to_json(tx.now)
    by = b'"producer_id":%b,"attempt":%d,"writer":%d' % (to_json(producer_id), attempt, writer)
    offset, items, size = stream.head_offset, stream.head_items, stream.head_bytes
    records = []
    for content in contents:
        data = b'{"offset":%d,"kind":"data","time":%b,%b,%b}' % (offset, time, content.fields, by)
        records.append(StoredRecord(offset, "data", content.topic, writer, items, size, data))
        offset, items, size = offset + 1, items + 1, size + content.size
    stream.head_items, stream.head_bytes = items, size
    if stream.age_time is None and stream.lifecycle.max_age:
        stream.age_time = tx.now + stream.lifecycle.max_age
    _write(tx, stream, records)


def write_marker(
    tx: Transaction,
    stream: Stream,
    record: SupersededRecord | CloseRecord,
    outcome_run_id: str | None = None,
) -> None:
    counts = stream.head_items, stream.head_bytes
    stored = StoredRecord(
        record.offset, record.kind, None, 0, *counts, encode(record), outcome_run_id
    )
    _write(tx, stream, [stored])


def _write(tx: Transaction, stream: Stream, records: list[StoredRecord]) -> None:
    stream.head_offset += len(records)
    stream.change_count += 1
    tx.emit(RecordsWritten(tx.space, stream.incarnation, tx.now, records))
    wake_readers(tx, stream)
    of_streams.announce(tx, stream)


def wake_readers(tx: Transaction, stream: Stream) -> None:
    """One job, however many workflows read the stream."""
    if stream.consumer_count:
        enqueue(tx, stream.incarnation, WakeReaders(incarnation=stream.incarnation))


def unwritten(tx: Transaction, stream: Stream) -> Iterator[RecordsWritten]:
    return (it for it in tx.emitted(RecordsWritten) if it.incarnation == stream.incarnation)


def _stored_head(tx: Transaction, stream: Stream) -> int:
    first = next(unwritten(tx, stream), None)
    return first.records[0].offset if first else stream.head_offset


def mark(tx: Transaction, stream: Stream, offset: int) -> Mark:
    if offset == stream.head_offset:
        return Mark(stream.head_items, stream.head_bytes, tx.now)
    for written in unwritten(tx, stream):
        if 0 <= (index := offset - written.records[0].offset) < len(written.records):
            record = written.records[index]
            return Mark(record.items_before, record.bytes_before, written.time)
    page = tx.ask(MarkPage(tx.space, stream.incarnation, offset - offset % MARKS_PER_PAGE))
    if offset not in page:
        raise errors.gone(stream.name)
    return page[offset]


def first_where(
    tx: Transaction, stream: Stream, low: int, high: int, holds: Callable[[Mark], bool]
) -> int:
    """The first offset in `[low, high)` whose mark `holds`, or `high`. It gallops from `low`."""

    def holds_at(offset: int) -> bool:
        return holds(mark(tx, stream, offset))

    step = 1
    while low + step < high and not holds_at(low + step - 1):
        low, step = low + step, step * 2
    return low + bisect_left(range(low, min(low + step, high)), True, key=holds_at)


def end_within(tx: Transaction, stream: Stream, low: int, high: int, max_bytes: int) -> int:
    """How far a range from `low` may go towards `high`. It always takes one record."""
    if high <= low + 1 or stream.stored_bytes <= max_bytes:
        return high
    limit = mark(tx, stream, low).bytes + max_bytes
    if mark(tx, stream, high).bytes <= limit:
        return high
    return max(low + 1, first_where(tx, stream, low + 1, high, lambda at: at.bytes > limit) - 1)


def matches(
    tx: Transaction,
    stream: Stream,
    offsets: range,
    topics: Topics,
    limit: int,
    *,
    skip_withdrawn: bool = False,
) -> list[int]:
    """The first of `offsets` that a reader with this filter would be given."""
    wanted = limit + len(stream.undone_closes)
    if topics.passes_all and not skip_withdrawn:
        found = list(offsets[:wanted])
    else:
        low, high = offsets.start, min(offsets.stop, _stored_head(tx, stream))
        lookup = Matches(tx.space, stream.incarnation, low, high, topics, wanted, skip_withdrawn)
        found = [*tx.ask(lookup)] if low < high else []
        found += [
            record.offset
            for written in unwritten(tx, stream)
            for record in written.records
            if record.offset in offsets and topics.passes(record.kind, record.topic)
        ]
    return [offset for offset in found if offset not in stream.undone_closes][:limit]


def newest_start(tx: Transaction, stream: Stream, topics: Topics, count: int) -> int:
    """Where the newest `count` data records that match begin. With none, the head."""
    recent = [
        record.offset
        for written in unwritten(tx, stream)
        for record in written.records
        if record.kind == "data" and topics.passes(record.kind, record.topic)
    ][-count:]
    base, stored_head = stream.base_offset, _stored_head(tx, stream)
    if len(recent) < count and base < stored_head:
        rest = count - len(recent)
        start = tx.ask(NewestStart(tx.space, stream.incarnation, base, stored_head, topics, rest))
        if start is not None:
            return start
    return max(base, recent[0]) if recent else stream.head_offset
