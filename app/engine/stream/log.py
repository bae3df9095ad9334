"""A stream's records: adding them at the head, and those that a batch has yet to write.

A record is stored as the JSON that readers get, so that no read has to parse one.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct
from pydantic_core import to_json

from ..channel import of_streams
from ..jobs import WakeReaders, enqueue
from ..shapes import encode
from ..transaction import Effect, Transaction
from .fields import TopicFilter
from .records import CloseRecord, NewRecord, SupersededRecord
from .state import Stream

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

    @property
    def subject(self) -> str:
        return self.incarnation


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


@lru_cache(maxsize=1)
def _time_as_json(time: datetime) -> bytes:
    """All appends of a batch have the same time."""
    return to_json(time)


@lru_cache(maxsize=1024)
def _author_as_json(producer_id: str | None, attempt: int, writer: int) -> bytes:
    return b'"producer_id":%b,"attempt":%d,"writer":%d' % (to_json(producer_id), attempt, writer)


def write_data(
    tx: Transaction,
    stream: Stream,
    contents: Sequence[Content],
    producer_id: str | None,
    attempt: int,
    writer: int,
) -> None:
    time, by = _time_as_json(tx.now), _author_as_json(producer_id, attempt, writer)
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


def unwritten(tx: Transaction, stream: Stream) -> Sequence[RecordsWritten]:
    """What the batch has added to a stream, in order."""
    return tx.emitted(RecordsWritten, stream.incarnation)


def unwritten_from(tx: Transaction, stream: Stream, offset: int) -> Iterator[RecordsWritten]:
    """The same, less those that end before an offset."""
    added = unwritten(tx, stream)
    first = bisect_left(added, offset, key=lambda written: written.records[-1].offset)
    return map(added.__getitem__, range(first, len(added)))


def stored_head(tx: Transaction, stream: Stream) -> int:
    """Where the records that are in the database end."""
    added = unwritten(tx, stream)
    return added[0].records[0].offset if added else stream.head_offset
