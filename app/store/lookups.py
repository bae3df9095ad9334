"""Answers to the engine's lookups."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from ..engine.channel.state import (
    CallbackKey,
    CallbacksOf,
    ChannelNames,
    PagesAbove,
    RingPage,
    SubscriberKey,
    SubscribersOf,
)
from ..engine.shapes import MAX_PAGE_BYTES, MAX_PAGE_ITEMS
from ..engine.stored import decode_state
from ..engine.stream.describe import NewestWriters, StreamsOfOwner
from ..engine.stream.log import MARKS_PER_PAGE, Mark, MarkPage, Matches, NewestStart
from ..engine.stream.pages import Encoded, RecordsAt
from ..engine.stream.state import (
    BytesOfChain,
    ClosedStreamsOf,
    ConsumerKey,
    ConsumersOf,
    Stream,
    StreamKey,
    Writer,
    WriterKey,
    WritersOfRun,
    WritersOnStream,
)
from ..engine.transaction import Lookup
from ..engine.workflow.events import Event, decode_event
from ..engine.workflow.history import StoredEvents
from ..engine.workflow.state import LastRun, LaterRuns
from .database import Connection
from .statements import statement

# A prefix filter looks at every record until a window has too few matches, and then at the index.
SCAN_WINDOW_RECORDS = 2000
MIN_MATCHES_PER_WINDOW = 10
MAX_OFFSETS_PER_SEARCH = 10_000

Answer = Callable[[Connection, Any], Awaitable[Any]]
AnswerT = TypeVar("AnswerT", bound=Answer)

JointAnswer = Callable[[Connection, list[Any]], Awaitable[Sequence[Any]]]
JointAnswerT = TypeVar("JointAnswerT", bound=JointAnswer)

ANSWERS: dict[type[Lookup[Any]], Answer] = {}
JOINT_ANSWERS: dict[type[Lookup[Any]], JointAnswer] = {}


def answers(kind: type[Lookup[Any]]) -> Callable[[AnswerT], AnswerT]:
    def register(answer: AnswerT) -> AnswerT:
        ANSWERS[kind] = answer
        return answer

    return register


def answers_together(kind: type[Lookup[Any]]) -> Callable[[JointAnswerT], JointAnswerT]:
    """For a function that takes all of a round's lookups of a kind, and answers them in order."""

    def register(answer: JointAnswerT) -> JointAnswerT:
        JOINT_ANSWERS[kind] = answer
        return answer

    return register


async def stored_events(connection: Connection, lookup: StoredEvents) -> list[bytes]:
    low, high = lookup.from_event_id, min(lookup.to_event_id, lookup.from_event_id + MAX_PAGE_ITEMS)
    rows = await connection.fetch(
        statement("read_history"), lookup.namespace, lookup.run_id, low, high, MAX_PAGE_BYTES
    )
    if not rows:
        return []
    lines = [line for _, events in rows for line in events.split(b"\n")]
    return lines[low - rows[0][0] : high - rows[0][0]] if rows[0][0] <= low else []


@answers(StoredEvents)
async def _decoded_events(
    connection: Connection, lookup: StoredEvents
) -> list[tuple[Event, bytes]]:
    """It reads a page at a time, so that other work runs in between."""
    found: list[tuple[Event, bytes]] = []
    while (position := lookup.from_event_id + len(found)) < lookup.to_event_id:
        rest = StoredEvents(lookup.namespace, lookup.run_id, position, lookup.to_event_id)
        lines = await stored_events(connection, rest)
        assert lines, "a history has no gaps"
        found += [(decode_event(line), line) for line in lines]
    return found


@answers(LastRun)
async def _last_run(connection: Connection, lookup: LastRun) -> Any:
    return await connection.fetchval(statement("last_run"), lookup.namespace, lookup.first_run_id)


@answers(LaterRuns)
async def _later_runs(connection: Connection, lookup: LaterRuns) -> list[str]:
    arguments = lookup.namespace, lookup.first_run_id, lookup.from_number, lookup.limit
    return [row[0] for row in await connection.fetch(statement("later_runs"), *arguments)]


async def _writer_keys(
    connection: Connection, name: str, namespace: str, *more: str
) -> list[WriterKey]:
    rows = await connection.fetch(statement(name), namespace, *more)
    return [WriterKey(namespace, row[0].hex, row[1], row[2]) for row in rows]


@answers(WritersOnStream)
async def _writers_on_stream(connection: Connection, search: WritersOnStream) -> list[WriterKey]:
    stream = search.namespace, search.incarnation
    if search.producer_id is None:
        return await _writer_keys(connection, "writers_of_clients", *stream)
    return await _writer_keys(connection, "writers_of_producer", *stream, search.producer_id)


@answers(WritersOfRun)
async def _writers_of_run(connection: Connection, search: WritersOfRun) -> list[WriterKey]:
    arguments = search.namespace, search.run_id, search.prefix
    return await _writer_keys(connection, "writers_of_run", *arguments)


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


@answers(ConsumersOf)
async def _consumers_of(connection: Connection, search: ConsumersOf) -> list[ConsumerKey]:
    rows = await connection.fetch(statement("consumers_of"), search.namespace, search.incarnation)
    return [ConsumerKey(search.namespace, search.incarnation, row[0]) for row in rows]


@answers(ClosedStreamsOf)
async def _closed_streams_of(connection: Connection, search: ClosedStreamsOf) -> list[StreamKey]:
    arguments = search.namespace, search.first_run_id, search.since, search.limit
    rows = await connection.fetch(statement("closed_streams_of"), *arguments)
    return [StreamKey(search.namespace, *row) for row in rows]


@answers(BytesOfChain)
async def _bytes_of_chain(connection: Connection, lookup: BytesOfChain) -> dict[str, int]:
    rows = await connection.fetch(
        statement("bytes_of_chain"), lookup.namespace, lookup.first_run_id
    )
    return {incarnation.hex: size for incarnation, size in rows}


@answers(MarkPage)
async def _mark_page(connection: Connection, lookup: MarkPage) -> dict[int, Mark]:
    offsets = lookup.first_offset, lookup.first_offset + MARKS_PER_PAGE
    rows = await connection.fetch(
        statement("read_marks"), lookup.namespace, lookup.incarnation, *offsets
    )
    return {offset: Mark(items, size, time) for offset, items, size, time in rows}


@answers(RecordsAt)
async def _records_at(connection: Connection, lookup: RecordsAt) -> list[Encoded]:
    stream, offsets = (lookup.namespace, lookup.incarnation), lookup.offsets
    if offsets[-1] - offsets[0] + 1 == len(offsets):
        rows = await connection.fetch(
            statement("read_record_range"), *stream, offsets[0], offsets[-1] + 1, lookup.max_bytes
        )
    else:
        rows = await connection.fetch(
            statement("read_records_at"), *stream, offsets, lookup.max_bytes
        )
    return [Encoded._make(row) for row in rows]


async def _search(
    connection: Connection, lookup: Matches | NewestStart, offsets: range, count: int
) -> list[int]:
    """A seek costs a probe for each topic, and a prefix may cover countless topics.

    So a prefix scans, a window at a time, for as long as that keeps finding matches.
    """
    is_forwards = isinstance(lookup, Matches)
    direction = "forwards" if is_forwards else "backwards"
    more = [lookup.skip_withdrawn] if isinstance(lookup, Matches) else []
    is_scanning = lookup.topics.passes_all or bool(lookup.topics.prefixes)
    found: list[int] = []
    while offsets and len(found) < count:
        length = SCAN_WINDOW_RECORDS if is_scanning and lookup.topics.prefixes else len(offsets)
        part = offsets[:length] if is_forwards else offsets[-length:]
        offsets = offsets[length:] if is_forwards else offsets[:-length]
        arguments = lookup.namespace, lookup.incarnation, part.start, part.stop, *lookup.topics
        name = f"{'scan' if is_scanning else 'seek'}_{direction}"
        rows = await connection.fetch(statement(name), *arguments, count - len(found), *more)
        found += [row[0] for row in rows]
        is_scanning = len(rows) >= MIN_MATCHES_PER_WINDOW
    return found


@answers(Matches)
async def _matches(connection: Connection, lookup: Matches) -> list[int]:
    offsets = range(lookup.from_offset, lookup.to_offset)
    return await _search(connection, lookup, offsets, lookup.limit)


@answers(NewestStart)
async def _newest_start(connection: Connection, lookup: NewestStart) -> int | None:
    low, high = lookup.from_offset, lookup.to_offset
    start, wanted = None, lookup.count
    while wanted:
        count = min(wanted, MAX_OFFSETS_PER_SEARCH)
        if found := await _search(connection, lookup, range(low, high), count):
            start = high = found[-1]
        wanted = wanted - count if len(found) == count else 0
    return start


@answers(ChannelNames)
async def _channel_names(connection: Connection, lookup: ChannelNames) -> list[str]:
    arguments = lookup.namespace, lookup.after, lookup.limit
    return [row[0] for row in await connection.fetch(statement("channel_names"), *arguments)]


@answers(PagesAbove)
async def _pages_above(connection: Connection, lookup: PagesAbove) -> list[RingPage]:
    arguments = lookup.namespace, lookup.incarnation, lookup.from_number, lookup.counter
    rows = await connection.fetch(
        statement("ring_pages_above"), *arguments, lookup.limit, MAX_PAGE_BYTES
    )
    return [decode_state(RingPage, row[0]) for row in rows]


@answers(SubscribersOf)
async def _subscribers_of(connection: Connection, search: SubscribersOf) -> list[SubscriberKey]:
    rows = await connection.fetch(statement("subscribers_of"), search.namespace, search.incarnation)
    return [SubscriberKey(search.namespace, search.incarnation, row[0]) for row in rows]


@answers(CallbacksOf)
async def _callbacks_of(connection: Connection, search: CallbacksOf) -> list[CallbackKey]:
    rows = await connection.fetch(statement("callbacks_of"), search.namespace, search.incarnation)
    return [CallbackKey(search.namespace, search.incarnation, row[0]) for row in rows]
