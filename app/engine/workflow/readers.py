"""Workflows as readers: cursors, the slices of a task, and the floors that replay needs.

A run looks at a stream's head without locking it. That loses no wake-up, since an append leaves a
job that has every reader look again, and a run takes its floor under the stream's lock.
"""

from collections.abc import Iterable, Iterator
from functools import partial

from ..errors import Invalid
from ..shapes import MIB
from ..stream import addressing, errors, floors, marks, ownership
from ..stream.fields import (
    DEFAULT_STREAM_NAME,
    Start,
    StreamCursor,
    StreamRange,
    StreamRef,
)
from ..stream.log import Topics
from ..stream.marks import Mark
from ..stream.state import STANDALONE, ConsumerKey, Stream, StreamKey, key_of
from ..transaction import Transaction
from . import events, history, idle_readings
from .commands import CarriedCursor
from .state import Cursor, Reading, Run

SUGGEST_AFTER_CONSUMED_BYTES = 32 * MIB
# Closing a run locks every stream that it has a floor on.
MAX_STREAMS_READ_PER_RUN = 1000

# A stream's id, or its owner's workflow id or activity id and its name.
_Name = str | tuple[str | None, str | None, str]


def live_cursors(run: Run) -> Iterator[tuple[Reading, Cursor]]:
    return ((it, it.cursor) for it in run.readings.values() if it.cursor and not it.cursor.ended)


def check_can_read(tx: Transaction, run: Run, stream: Stream) -> None:
    ownership.check_storable(tx, stream)
    idle_readings.recall(tx, run, stream.incarnation)
    if stream.incarnation not in run.readings:
        floors.check_room(tx, stream)
        if idle_readings.count(run) >= MAX_STREAMS_READ_PER_RUN:
            raise errors.exhausted(
                "streams read by this run", "maxStreamsReadPerRun", MAX_STREAMS_READ_PER_RUN
            )


def check_can_wait(tx: Transaction, run: Run) -> None:
    maximum = tx.namespace.stream.max_subscriptions_per_workflow
    if sum(1 for _ in live_cursors(run)) + len(run.wakes) >= maximum:
        raise errors.exhausted(
            "subscriptions and parked reads", "stream.maxSubscriptionsPerWorkflow", maximum
        )


def subscribe(
    tx: Transaction, run: Run, stream: Stream, start: Start, completed_event_id: int | None
) -> int:
    """Subscribing again never moves the cursor. A client that does so writes nothing."""
    idle_readings.recall(tx, run, stream.incarnation)
    reading = run.readings.get(stream.incarnation)
    if reading and reading.cursor:
        offset = reading.cursor.start_offset
        if completed_event_id is None:
            return offset
    else:
        own_namesake = StreamKey(tx.space, run.first_run_id, stream.name)
        if stream.chain == STANDALONE and run.chain.stream_count and tx.peek(own_namesake):
            raise ownership.name_clash(stream.name)
        check_can_wait(tx, run)
        check_can_read(tx, run, stream)
        offset = addressing.start_offset(tx, stream, start, Topics())
    event = events.WorkflowStreamSubscribed(
        **dict(stream.reference()),
        start_offset=offset,
        workflow_task_completed_event_id=completed_event_id,
    )
    history.record(tx, run, event)
    take_floor(tx, run, stream)
    return offset


def take_floor(tx: Transaction, run: Run, stream: Stream) -> None:
    """Register with a stream the floor that the run's state has on it."""
    reading = run.readings[stream.incarnation]
    ownership.store(tx, stream)
    floors.take(tx, stream, run.execution_id, run.run_id, reading.floor)
    _, reading.floor_items, reading.floor_bytes, _ = marks.at(tx, stream, reading.floor)


def require_streams(tx: Transaction, run: Run) -> None:
    """For a step that concerns every stream that a run has read."""
    if not (run.readings or run.idle_reading_count):
        return
    idle_readings.recall_all(tx, run)
    tx.require(*(key_of(tx.space, reading.stream) for reading in run.readings.values()))
    tx.require(*(ConsumerKey(tx.space, incarnation, run.run_id) for incarnation in run.readings))


def take_floors(tx: Transaction, run: Run) -> None:
    """For a new run. `end_lost_cursors` will tell it of any stream that is gone."""
    if not run.readings:
        return
    require_streams(tx, run)
    streams = [addressing.still_there(tx, it.stream, lock=True) for it in run.readings.values()]
    tx.each(filter(None, streams), lambda stream: take_floor(tx, run, stream))


def drop_floors(tx: Transaction, run: Run) -> None:
    require_streams(tx, run)
    for incarnation in run.readings:
        floors.drop(tx, ConsumerKey(tx.space, incarnation, run.run_id))
    run.wakes = {}


def cursors_now(run: Run) -> list[StreamCursor]:
    return [
        StreamCursor(**dict(reading.stream), from_offset=cursor.offset)
        for reading, cursor in live_cursors(run)
    ]


def cursors_at_start(tx: Transaction, run: Run) -> list[StreamCursor]:
    return [
        StreamCursor(**dict(reading.stream), from_offset=reading.cursor.start_offset)
        for reading in idle_readings.with_idle(tx, run)
        if reading.cursor
    ]


def cursors_chosen(tx: Transaction, run: Run, chosen: list[CarriedCursor]) -> list[StreamCursor]:
    require_streams(tx, run)
    by_name: dict[_Name, dict[str | None, Reading]] = {}
    for incarnation, known in run.readings.items():
        # A choice that gives no incarnation means the latest stream of that name.
        by_name.setdefault(_name(run, known.stream), {}).update({incarnation: known, None: known})
    carried: dict[str, StreamCursor] = {}
    for choice in chosen:
        name = choice.stream_id or choice.stream_name or DEFAULT_STREAM_NAME
        reading = by_name.get(_name(run, choice), {}).get(choice.incarnation)
        if reading is None:
            raise Invalid(f"cursors names {name!r}, which this run has not read")
        if choice.from_offset < reading.floor:
            raise Invalid(f"the cursor on {name!r} is below this run's floor, {reading.floor}")
        offset = choice.from_offset
        if stream := addressing.still_there(tx, reading.stream, lock=True):
            offset = addressing.start_offset(tx, stream, Start(from_offset=offset), Topics())
        carried[reading.stream.incarnation] = StreamCursor(
            **dict(reading.stream), from_offset=offset
        )
    return list(carried.values())


def _name(run: Run, stream: CarriedCursor | StreamRef) -> _Name:
    if stream.stream_id is not None:
        return stream.stream_id
    owner = stream.owner or run.owner
    return owner.workflow_id, owner.activity_id, stream.stream_name or DEFAULT_STREAM_NAME


def _peek(tx: Transaction, readings: Iterable[Reading]) -> list[tuple[Reading, Stream | None]]:
    """Each reading with its stream, unless that is gone."""
    return tx.each(readings, lambda it: (it, addressing.still_there(tx, it.stream, lock=False)))


def _behind(tx: Transaction, run: Run) -> list[tuple[Reading, Cursor, Stream | None]]:
    """The cursors that have records to consume, or whose stream is gone."""
    return [
        (reading, cursor, stream)
        for reading, stream in _peek(tx, [reading for reading, _ in live_cursors(run)])
        if (cursor := reading.cursor) and (stream is None or cursor.offset < stream.head_offset)
    ]


def is_behind(tx: Transaction, run: Run) -> bool:
    return bool(run.readings and _behind(tx, run))


def end_lost_cursors(tx: Transaction, run: Run, incarnation: str | None = None) -> None:
    """All whose stream is gone, or only the one on a given stream."""
    chosen = [it for it, _ in live_cursors(run) if incarnation in (None, it.stream.incarnation)]
    for reading, stream in _peek(tx, chosen):
        if stream is None:
            history.record(tx, run, lost(reading.stream, "SubscribeStream"))


def lost(stream: StreamRef, command: str) -> events.WorkflowStreamCommandFailed:
    refusal = errors.gone(stream.stream_id or stream.stream_name or "")
    return events.WorkflowStreamCommandFailed(
        **dict(stream), command=command, reason=refusal.reason, message=refusal.message
    )


def plan_slices(tx: Transaction, run: Run) -> tuple[list[StreamRange], int]:
    """The ranges for a task, and their bytes. The cursor that has waited longest goes first."""
    settings = tx.namespace.stream
    behind = [(cursor, stream) for _, cursor, stream in _behind(tx, run) if stream]
    behind.sort(key=lambda pair: pair[0].served_event_id)

    def measure(pair: tuple[Cursor, Stream]) -> tuple[Stream, Mark, Mark]:
        low, stream = pair[0].offset, pair[1]
        high = min(low + settings.max_consume_items_per_task, stream.head_offset)
        return stream, *marks.at_both(tx, stream, low, high)

    # Each gets an equal share of what those before it have left.
    shares, room = [], settings.max_consume_bytes_per_task
    for index, (stream, low, high) in enumerate(tx.each(behind, measure)):
        share = min(high.bytes - low.bytes, room // (len(behind) - index))
        shares.append((stream, low, high, share))
        room -= share
    ends = tx.each(shares, lambda share: marks.end_within(tx, *share))
    ranges: list[StreamRange] = []
    total = 0
    for (stream, low, _, _), end in zip(shares, ends, strict=True):
        size = end.bytes - low.bytes
        if total + size <= settings.max_consume_bytes_per_task or not ranges:
            ranges.append(range_of(stream, low.offset, end.offset))
            total += size
    return ranges, total


def range_of(stream: Stream, low: int, high: int) -> StreamRange:
    done = stream.close is not None and low <= stream.close.offset < high
    return StreamRange(**dict(stream.reference()), from_offset=low, to_offset=high, done=done)


def should_let_go(tx: Transaction, run: Run, ranges: list[StreamRange], range_bytes: int) -> bool:
    """Whether the run, counting the task at hand, holds enough that it should continue as new."""
    has_consumed_much = run.consumed_bytes + range_bytes >= SUGGEST_AFTER_CONSUMED_BYTES
    if has_consumed_much or run.has_idle_floor_in_the_way:
        return True
    if any(tx.each(run.readings.values(), partial(idle_readings.is_in_the_way, tx))):
        return True
    consuming = _peek(tx, [run.readings[consumed.incarnation] for consumed in ranges])
    return any(stream and idle_readings.holds_half(tx, it, stream) for it, stream in consuming)
