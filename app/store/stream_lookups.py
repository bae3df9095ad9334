"""Answers to the lookups of streams and channels.

One task may name thousands of streams, so most kinds answer all of a round's lookups together.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_json

from ..engine.channel.state import (
    Callback,
    CallbackKey,
    CallbacksOf,
    ChannelNames,
    FailingCallbacks,
    FailingCounts,
    PagesAbove,
    RingPage,
    SubscriberKey,
    SubscribersOf,
)
from ..engine.shapes import MAX_PAGE_BYTES
from ..engine.stored import decode_state
from ..engine.stream.describe import NewestWriters, StreamsOfOwner
from ..engine.stream.log import Encoded
from ..engine.stream.marks import Mark, Marks, MarksAround
from ..engine.stream.pages import RecordsAt
from ..engine.stream.searching import MAX_SCANNED_RECORDS, HasWritten, Matches, NewestStart
from ..engine.stream.state import (
    BytesOfChain,
    ClosedStreamsOf,
    ConsumerKey,
    ConsumersOf,
    IdleClients,
    Stream,
    StreamKey,
    Writer,
    WriterKey,
    WritersOfRun,
    WritersOfTask,
    WritersOnStream,
)
from ..engine.workflow.idle_readings import ReadingKey, ReadingsOfRun
from . import spans
from .database import Connection
from .lookups import answers, answers_together
from .repeating import fetch_each
from .statements import statement

# A prefix filter looks at every record until a window has too few matches, and then at the index.
SCAN_WINDOW_RECORDS = 2000
MIN_MATCHES_PER_WINDOW = 10
MAX_OFFSETS_PER_SEARCH = 10_000

# The types of parameters: a namespace with an incarnation, and with a range of offsets too.
_STREAM = ("text", "uuid")
_RANGE = (*_STREAM, "bigint", "bigint")


async def _writer_keys(
    connection: Connection, name: str, types: tuple[str, ...], arguments: Sequence[tuple[Any, ...]]
) -> list[list[WriterKey]]:
    found = await fetch_each(connection, name, types, arguments)
    return [
        [WriterKey(namespace, row[0].hex, row[1], row[2]) for row in rows]
        for (namespace, *_), rows in zip(arguments, found, strict=True)
    ]


@answers_together(WritersOnStream)
async def _writers_on_stream(
    connection: Connection, searches: list[WritersOnStream]
) -> list[list[WriterKey]]:
    arguments = [(it.namespace, it.incarnation, it.producer_id) for it in searches]
    return await _writer_keys(connection, "writers_of_producer", (*_STREAM, "text"), arguments)


@answers_together(WritersOfRun)
async def _writers_of_run(
    connection: Connection, searches: list[WritersOfRun]
) -> list[list[WriterKey]]:
    # Every task's producer id starts with a letter.
    arguments = [
        (it.namespace, it.run_id, it.producer_id or "", it.producer_id or "~") for it in searches
    ]
    return await _writer_keys(connection, "writers_of_run", ("text",) * 4, arguments)


@answers_together(WritersOfTask)
async def _writers_of_task(
    connection: Connection, searches: list[WritersOfTask]
) -> list[list[WriterKey]]:
    arguments = [(it.namespace, it.run_id, f"{it.started_event_id}.") for it in searches]
    return await _writer_keys(connection, "writers_of_task", ("text",) * 3, arguments)


@answers(IdleClients)
async def _idle_clients(connection: Connection, lookup: IdleClients) -> list[str]:
    arguments = lookup.namespace, lookup.incarnation, lookup.since
    return [row[0] for row in await connection.fetch(statement("idle_clients"), *arguments)]


@answers(NewestWriters)
async def _newest_writers(connection: Connection, lookup: NewestWriters) -> list[Writer]:
    arguments = lookup.namespace, lookup.incarnation, lookup.limit
    rows = await connection.fetch(statement("newest_writers"), *arguments)
    return [decode_state(Writer, row[0]) for row in rows]


@answers(StreamsOfOwner)
async def _streams_of_owner(connection: Connection, lookup: StreamsOfOwner) -> list[Stream]:
    arguments = lookup.namespace, lookup.first_run_id, *lookup.after, lookup.limit
    rows = await connection.fetch(statement("streams_of_owner"), *arguments)
    return [decode_state(Stream, row[0]) for row in rows]


@answers(ClosedStreamsOf)
async def _closed_streams_of(connection: Connection, search: ClosedStreamsOf) -> list[StreamKey]:
    arguments = search.namespace, search.first_run_id, search.since, search.limit
    rows = await connection.fetch(statement("closed_streams_of"), *arguments)
    return [StreamKey(search.namespace, *row) for row in rows]


@answers(BytesOfChain)
async def _bytes_of_chain(connection: Connection, lookup: BytesOfChain) -> dict[str, int]:
    arguments = lookup.namespace, lookup.first_run_id
    rows = await connection.fetch(statement("bytes_of_chain"), *arguments)
    return {incarnation.hex: size for incarnation, size in rows}


@answers(ReadingsOfRun)
async def _readings_of_run(connection: Connection, search: ReadingsOfRun) -> list[ReadingKey]:
    rows = await connection.fetch(statement("readings_of_run"), search.namespace, search.run_id)
    return [ReadingKey(search.namespace, search.run_id, row[0].hex) for row in rows]


_NAMES_OF_MEMBERS = {
    ConsumersOf: "consumers_of",
    SubscribersOf: "subscribers_of",
    CallbacksOf: "callbacks_of",
}


@answers_together(ConsumersOf)
@answers_together(SubscribersOf)
@answers_together(CallbacksOf)
async def _members(
    connection: Connection, searches: list[ConsumersOf | SubscribersOf | CallbacksOf]
) -> list[list[ConsumerKey | SubscriberKey | CallbackKey]]:
    arguments = [(it.namespace, it.incarnation) for it in searches]
    found = await fetch_each(connection, _NAMES_OF_MEMBERS[type(searches[0])], _STREAM, arguments)
    return [
        [search.row_type(search.namespace, search.incarnation, row[0]) for row in rows]
        for search, rows in zip(searches, found, strict=True)
    ]


def _range(lookup: Marks | MarksAround | HasWritten) -> tuple[str, str, int, int]:
    return lookup.namespace, lookup.incarnation, lookup.from_offset, lookup.to_offset


@answers_together(Marks)
async def _marks(connection: Connection, lookups: list[Marks]) -> list[list[Mark]]:
    found = await fetch_each(connection, "read_marks", _RANGE, list(map(_range, lookups)))
    return list(map(_marks_in, lookups, found))


def _marks_in(lookup: Marks | MarksAround, rows: Sequence[Any]) -> list[Mark]:
    return spans.marks_in(rows, lookup.from_offset, lookup.to_offset)


@answers_together(MarksAround)
async def _marks_around(connection: Connection, lookups: list[MarksAround]) -> list[list[Mark]]:
    types = (*_RANGE, "bigint", "bigint", "timestamptz")
    arguments = [(*_range(it), *it.goal) for it in lookups]
    found = await fetch_each(connection, "marks_around", types, arguments)
    pairs = []
    for lookup, rows in zip(lookups, found, strict=True):
        marks = _marks_in(lookup, rows)
        reached = bisect_left(marks, True, key=lookup.goal.is_reached)
        pairs.append(marks[max(reached - 1, 0) : reached + 1])
    return pairs


@answers_together(HasWritten)
async def _has_written(connection: Connection, lookups: list[HasWritten]) -> list[bool]:
    arguments = [(*_range(it), it.writer) for it in lookups]
    found = await fetch_each(connection, "record_of_writer", (*_RANGE, "integer"), arguments)
    return list(map(bool, found))


@answers(RecordsAt)
async def _records_at(connection: Connection, lookup: RecordsAt) -> list[Encoded]:
    stream, offsets = (lookup.namespace, lookup.incarnation), lookup.offsets
    # Only a part of the first row and of the last may be needed.
    max_bytes = lookup.max_bytes + 2 * spans.MAX_ROW_BYTES
    if offsets[-1] - offsets[0] + 1 == len(offsets):
        rows = await connection.fetch(
            statement("read_record_range"), *stream, offsets[0], offsets[-1] + 1, max_bytes
        )
    else:
        rows = await connection.fetch(statement("read_records_at"), *stream, offsets, max_bytes)
    return spans.records_in(rows, offsets, lookup.max_bytes)


@dataclass
class _Search:
    """A seek costs a probe for each topic, and a prefix may cover countless topics.

    So a prefix scans, a window at a time, for as long as that keeps finding matches.
    """

    lookup: Matches | NewestStart
    wanted: int
    last_argument: object
    found: list[int] = field(default_factory=list)
    """Going backwards, only the lowest so far."""

    def __post_init__(self) -> None:
        topics = self.lookup.topics
        self.is_forwards = isinstance(self.lookup, Matches)
        self.is_scanning = topics.passes_all or bool(topics.prefixes)
        self.offsets = range(self.lookup.from_offset, self.lookup.to_offset)

    @property
    def window(self) -> range:
        if not (self.is_scanning and self.lookup.topics.prefixes):
            return self.offsets
        length = SCAN_WINDOW_RECORDS
        return self.offsets[:length] if self.is_forwards else self.offsets[-length:]

    @property
    def arguments(self) -> tuple[object, ...]:
        lookup, window = self.lookup, self.window
        stream, count = (
            (lookup.namespace, lookup.incarnation),
            min(self.wanted, MAX_OFFSETS_PER_SEARCH),
        )
        return *stream, window.start, window.stop, *lookup.topics, count, self.last_argument

    def take(self, offsets: list[int]) -> None:
        window, is_cut_short = self.window, len(offsets) == MAX_OFFSETS_PER_SEARCH
        if self.is_forwards:
            self.found += offsets
            self.offsets = range(
                offsets[-1] + 1 if is_cut_short else window.stop, self.offsets.stop
            )
        else:
            self.found = offsets[-1:] or self.found
            self.offsets = range(self.offsets.start, offsets[-1] if is_cut_short else window.start)
        self.wanted -= len(offsets)
        is_short = self.lookup.to_offset - self.lookup.from_offset <= MAX_SCANNED_RECORDS
        self.is_scanning &= is_short or len(offsets) >= MIN_MATCHES_PER_WINDOW


async def _run(
    connection: Connection, searches: list[_Search], direction: str, last_type: str
) -> None:
    types = (*_RANGE, "text[]", "text[]", "bigint", last_type)
    while searches := [it for it in searches if it.offsets and it.wanted]:
        by_name: dict[str, list[_Search]] = defaultdict(list)
        for search in searches:
            by_name[f"{'scan' if search.is_scanning else 'seek'}_{direction}"].append(search)
        for name, alike in by_name.items():
            found = await fetch_each(connection, name, types, [it.arguments for it in alike])
            for search, rows in zip(alike, found, strict=True):
                search.take(rows[0][0])


@answers_together(Matches)
async def _matches(connection: Connection, lookups: list[Matches]) -> list[list[int]]:
    searches = [_Search(it, it.limit, it.skip_withdrawn) for it in lookups]
    await _run(connection, searches, "forwards", "boolean")
    return [search.found for search in searches]


@answers_together(NewestStart)
async def _newest_start(connection: Connection, lookups: list[NewestStart]) -> list[int | None]:
    searches = [_Search(it, it.count, to_json(dict(it.withdrawn)).decode()) for it in lookups]
    await _run(connection, searches, "backwards", "jsonb")
    return [search.found[0] if search.found else None for search in searches]


@answers(ChannelNames)
async def _channel_names(connection: Connection, lookup: ChannelNames) -> list[str]:
    arguments = lookup.namespace, lookup.after, lookup.limit
    return [row[0] for row in await connection.fetch(statement("channel_names"), *arguments)]


@answers(FailingCallbacks)
async def _failing_callbacks(
    connection: Connection, lookup: FailingCallbacks
) -> list[tuple[CallbackKey, Callback]]:
    arguments = lookup.namespace, lookup.after_incarnation, lookup.after_listener_id, lookup.limit
    rows = await connection.fetch(statement("failing_callbacks"), *arguments)
    return [
        (CallbackKey(lookup.namespace, row[0], row[1]), decode_state(Callback, row[2]))
        for row in rows
    ]


@answers(FailingCounts)
async def _failing_counts(connection: Connection, lookup: FailingCounts) -> dict[str, int]:
    arguments = lookup.namespace, list(lookup.incarnations)
    rows = await connection.fetch(statement("failing_counts"), *arguments)
    return {row[0]: row[1] for row in rows}


@answers(PagesAbove)
async def _pages_above(connection: Connection, lookup: PagesAbove) -> list[RingPage]:
    arguments = lookup.namespace, lookup.incarnation, lookup.from_number, lookup.counter
    rows = await connection.fetch(
        statement("ring_pages_above"), *arguments, lookup.limit, MAX_PAGE_BYTES
    )
    return [decode_state(RingPage, row[0]) for row in rows]
