"""A stream's records: adding them at the head, and those that a batch has yet to write.

A record is kept as JSON, in parts that only have to be joined, so that no read has to parse one.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import accumulate
from typing import Literal, NamedTuple

from msgspec import Struct, json
from pydantic_core import to_json

from ..channel import of_streams
from ..jobs import WakeReaders, enqueue
from ..shapes import encode
from ..transaction import Effect, Transaction
from .fields import TopicFilter
from .records import CloseRecord, NewRecord, SupersededRecord
from .state import Stream

RecordKind = Literal["data", "superseded", "close"]

_LABELS = b',"topic":%b,"metadata":%b'
_encode = json.Encoder().encode


class Contents(Struct, frozen=True, gc=False):
    """The records of one append, encoded. `sizes` are what they count against every limit.

    A record's JSON from its body to its metadata is its own part, and then the shared one.
    """

    topics: list[str | None]
    sizes: list[int]
    own: list[bytes]
    shared: bytes = b""

    def __len__(self) -> int:
        return len(self.own)

    def as_lines(self) -> bytes:
        """Stored fingerprints are of exactly these bytes."""
        lines = (self.shared + b'\n"body":').join(self.own)
        return b'"body":%b%b' % (lines, self.shared) if self.own else b""


NO_CONTENTS = Contents([], [], [])


class Envelope(NamedTuple):
    """The JSON that the records of one append share, before and after each one's own part."""

    time: bytes
    ending: bytes

    def around(self, offset: int, own: bytes) -> bytes:
        time, ending = self
        return b'{"offset":%d,"kind":"data","time":%b,"body":%b%b}' % (offset, time, own, ending)


class Encoded(NamedTuple):
    """A record as readers get it."""

    offset: int
    kind: RecordKind
    topic: str | None
    data: bytes
    outcome_run_id: str | None = None


class RecordsWritten(Effect):
    """The records of one append from `offset` on, or one marker."""

    incarnation: str
    time: datetime
    kind: RecordKind
    writer: int
    offset: int
    items_before: int
    bytes_before: list[int]
    """For each record, and then for the offset after the last."""
    contents: Contents
    envelope: Envelope | None
    """A marker has none: its own part is the whole record."""
    outcome_run_id: str | None = None
    """For the close at an owner's end: the run whose entry has the result or failure."""

    @property
    def subject(self) -> str:
        return self.incarnation

    @property
    def offsets(self) -> range:
        return range(self.offset, self.offset + len(self.contents.own))

    @property
    def json_bytes(self) -> int:
        """The length of all its data records as readers get them."""
        if self.envelope is None:
            return 0
        own, offsets = self.contents.own, self.offsets
        size = sum(map(len, own)) + len(own) * len(self.envelope.around(self.offset, b""))
        # From each power of ten on, an offset has one more digit.
        power = 10 ** len(str(self.offset))
        while power < offsets.stop:
            size, power = size + offsets.stop - power, power * 10
        return size

    def data_at(self, index: int) -> bytes:
        own = self.contents.own[index]
        return self.envelope.around(self.offset + index, own) if self.envelope else own

    def records(self) -> list[Encoded]:
        return [
            Encoded(self.offset + index, self.kind, topic, self.data_at(index), self.outcome_run_id)
            for index, topic in enumerate(self.contents.topics)
        ]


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


def contents_of(records: Sequence[NewRecord]) -> Contents:
    topics, sizes, own = [], [], []
    has_metadata = False
    for record in records:
        body = record["body"]
        # msgspec is quicker, but only text is sure to come out as in the stored fingerprints.
        data = _encode(body) if type(body) is str else to_json(body)
        own.append(data)
        topics.append(topic := record["topic"])
        sizes.append(len(data) + len(topic.encode()) if topic else len(data))
        if record["metadata"] is not None:
            has_metadata = True
    if not has_metadata and len(set(topics)) == 1:
        return Contents(topics, sizes, own, _LABELS % (_encode(topics[0]), b"null"))
    for index, record in enumerate(records):
        metadata = b"null" if record["metadata"] is None else to_json(record["metadata"])
        own[index] += _LABELS % (_encode(record["topic"]), metadata)
        if record["metadata"]:
            sizes[index] += len(metadata)
    return Contents(topics, sizes, own)


@lru_cache(maxsize=1)
def _time_as_json(time: datetime) -> bytes:
    """All appends of a batch have the same time."""
    return to_json(time)


@lru_cache(maxsize=1024)
def _author_as_json(producer_id: str | None, attempt: int, writer: int) -> bytes:
    return b',"producer_id":%b,"attempt":%d,"writer":%d' % (to_json(producer_id), attempt, writer)


def write_data(
    tx: Transaction,
    stream: Stream,
    contents: Contents,
    producer_id: str | None,
    attempt: int,
    writer: int,
) -> None:
    ending = contents.shared + _author_as_json(producer_id, attempt, writer)
    envelope = Envelope(_time_as_json(tx.now), ending)
    sizes = list(accumulate(contents.sizes, initial=stream.head_bytes))
    place = stream.head_offset, stream.head_items, sizes
    written = RecordsWritten(
        tx.space, stream.incarnation, tx.now, "data", writer, *place, contents, envelope
    )
    stream.head_items += len(contents.sizes)
    stream.head_bytes = sizes[-1]
    if stream.age_time is None and stream.lifecycle.max_age:
        stream.age_time = tx.now + stream.lifecycle.max_age
    _write(tx, stream, written)


def write_marker(
    tx: Transaction,
    stream: Stream,
    record: SupersededRecord | CloseRecord,
    outcome_run_id: str | None = None,
) -> None:
    place = record.offset, stream.head_items, [stream.head_bytes] * 2
    contents = Contents([None], [0], [encode(record)])
    written = RecordsWritten(
        tx.space, stream.incarnation, tx.now, record.kind, 0, *place, contents, None, outcome_run_id
    )
    _write(tx, stream, written)


def _write(tx: Transaction, stream: Stream, written: RecordsWritten) -> None:
    stream.head_offset += len(written.contents.own)
    stream.change_count += 1
    tx.emit(written)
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
    first = bisect_left(added, offset, key=lambda written: written.offsets[-1])
    return map(added.__getitem__, range(first, len(added)))


def stored_head(tx: Transaction, stream: Stream) -> int:
    """Where the records that are in the database end."""
    added = unwritten(tx, stream)
    return added[0].offset if added else stream.head_offset
