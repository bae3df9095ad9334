"""The ReadStream command: pages that are answered at once, and wakes that park."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from operator import call

from ..errors import NotFound, Refusal
from ..stream import addressing, errors, marks, searching
from ..stream.addressing import Address
from ..stream.fields import (
    DEFAULT_STREAM_NAME,
    ReadAddress,
    Start,
    StreamAddress,
    StreamRange,
    TopicFilter,
)
from ..stream.log import Topics
from ..stream.state import Stream
from ..transaction import Transaction
from . import events, executions, history, readers
from .commands import ReadFields
from .evolve import hold
from .state import Reading, Run, Wake

# A stream that does not exist has no row to wait on, so a wake looks for it now and then.
SHORTEST_LOOK_INTERVAL = timedelta(milliseconds=250)
LONGEST_LOOK_INTERVAL = timedelta(seconds=10)
# To note how far a parked read has searched writes its run, so that is done only this often.
MAX_RECORDS_SEARCHED_AGAIN = 1000


def address_of(tx: Transaction, run: Run, named: StreamAddress) -> Address:
    if named.stream_id is not None:
        return Address(named.stream_id)
    name = named.stream_name or DEFAULT_STREAM_NAME
    if isinstance(named, ReadAddress) and named.owner is not None:
        return Address(name, addressing.owner_key(tx.space, named.owner))
    return Address(name, executions.workflow_key(tx.space, run.execution_id))


def begin(
    tx: Transaction, run: Run, read: ReadFields, completed_event_id: int
) -> events.WorkflowStreamReadCompleted | None:
    """Record the start. A page's answer is returned, to follow the task's other commands."""
    event = events.WorkflowStreamReadStarted(
        **ReadFields.fields_from(read), workflow_task_completed_event_id=completed_event_id
    )
    if read.wake_only:
        readers.check_can_wait(tx, run)
    try:
        stream = addressing.get(tx, address_of(tx, run, read))
    except NotFound:
        if not (read.wake_only and read.create_wait):
            raise
        history.record(tx, run, event)
        return None
    readers.check_can_read(tx, run, stream)
    offset = addressing.start_offset(tx, stream, Start(**Start.fields_from(read)), Topics())
    event = event.model_copy(update={**dict(stream.reference()), "start_offset": offset})
    history.record(tx, run, event)
    if read.wake_only:
        readers.take_floor(tx, run, stream)
        return None
    # So that the floor and the page are loaded in the same rounds.
    steps: list[Callable[[], events.WorkflowStreamReadCompleted | None]] = [
        partial(readers.take_floor, tx, run, stream),
        partial(_page, tx, run, stream, event),
    ]
    return tx.each(steps, call)[1]


def _page(
    tx: Transaction, run: Run, stream: Stream, read: events.WorkflowStreamReadStarted
) -> events.WorkflowStreamReadCompleted:
    settings, low, high = tx.namespace.stream, read.start_offset or 0, stream.head_offset
    limit = min(read.max_records, settings.max_consume_items_per_task)
    if found := searching.matches(tx, stream, range(low, high), Topics.of(read), limit):
        first, last = marks.at_both(tx, stream, found[0], found[-1] + 1)
        end = marks.end_within(tx, stream, first, last, settings.max_consume_bytes_per_task)
        run.consumed_bytes += end.bytes - first.bytes
        if len(found) == limit or end.offset < last.offset:
            high = end.offset
    return _completed(readers.range_of(stream, low, high), read, read.event_id)


def _completed(
    found: StreamRange, read: ReadFields, started_event_id: int
) -> events.WorkflowStreamReadCompleted:
    return events.WorkflowStreamReadCompleted(
        **dict(found),
        **TopicFilter.fields_from(read),
        started_event_id=started_event_id,
        wake_only=read.wake_only,
    )


def catch_up(tx: Transaction, run: Run, incarnation: str | None = None) -> None:
    """Have a run look at its streams as they now are, or at only one of them."""
    if run.readings:
        readers.end_lost_cursors(tx, run, incarnation)
    parked = [it for it, wake in run.wakes.items() if incarnation in (None, wake.incarnation)]
    tx.each(parked, partial(_look, tx, run))


def has_news(tx: Transaction, run: Run, reading: Reading) -> bool:
    """Whether `catch_up` on one stream would lead to anything. It changes nothing."""
    cursor = reading.cursor if reading.cursor and not reading.cursor.ended else None
    parked = [it for it in run.wakes.values() if it.incarnation == reading.stream.incarnation]
    if not (cursor or parked):
        return False
    if (stream := addressing.still_there(tx, reading.stream, lock=False)) is None:
        return True
    # A run that has a task looks at its cursors when that ends.
    if cursor and cursor.offset < stream.head_offset and run.task is None:
        return True
    if any(stream.head_offset - it.offset > MAX_RECORDS_SEARCHED_AGAIN for it in parked):
        return True
    return any(tx.each(parked, partial(_first_match, tx, stream)))


def _first_match(tx: Transaction, stream: Stream, wake: Wake) -> Sequence[int]:
    unseen = range(wake.offset, stream.head_offset)
    return searching.matches(tx, stream, unseen, Topics.of(wake.read), 1)


def _look(tx: Transaction, run: Run, event_id: int) -> None:
    wake = run.wakes[event_id]
    if wake.incarnation is None:
        _look_for_stream(tx, run, event_id, wake)
    if wake.incarnation is not None:
        _look_for_match(tx, run, event_id, wake, wake.incarnation)


def _look_for_match(tx: Transaction, run: Run, event_id: int, wake: Wake, incarnation: str) -> None:
    reference = run.readings[incarnation].stream
    stream = addressing.still_there(tx, reference, lock=False)
    if stream is None:
        failed = readers.lost(reference, "ReadStream")
        failed.started_event_id = event_id
        history.record(tx, run, failed)
        return
    found = _first_match(tx, stream, wake)
    if found or (wake.deadline is not None and wake.deadline <= tx.now):
        offset = found[0] if found else stream.head_offset
        event = _completed(readers.range_of(stream, offset, offset), wake.read, event_id)
        event.timed_out = not found
        event.done = stream.close is not None and stream.close.offset == offset
        history.record(tx, run, event)
    else:
        wake.offset = stream.head_offset


def _look_for_stream(tx: Transaction, run: Run, event_id: int, wake: Wake) -> None:
    if wake.look_time is not None and wake.look_time > tx.now:
        return
    address = address_of(tx, run, wake.read)
    give_up_time = wake.parked_time + wake.read.create_wait
    give_up_time = min(give_up_time, wake.deadline or give_up_time)
    try:
        if addressing.find(tx, address) is None and tx.now < give_up_time:
            interval = (tx.now - wake.parked_time) / 4
            interval = min(max(interval, SHORTEST_LOOK_INTERVAL), LONGEST_LOOK_INTERVAL)
            wake.look_time = min(tx.now + interval, give_up_time)
            return
        stream = addressing.get(tx, address)
        readers.check_can_read(tx, run, stream)
        # All that is in the stream came after the read began, so its tail then was its start.
        start = Start(from_offset=wake.read.from_offset)
        wake.offset = addressing.start_offset(tx, stream, start, Topics())
    except Refusal as refusal:
        if tx.has_given_up:
            raise
        failed = refused("ReadStream", wake.read, refusal)
        failed.started_event_id = event_id
        history.record(tx, run, failed)
        return
    wake.incarnation, wake.look_time = stream.incarnation, None
    hold(run, stream.reference(), wake.offset)
    readers.take_floor(tx, run, stream)


def refused(
    command: str, named: StreamAddress, refusal: Refusal
) -> events.WorkflowStreamCommandFailed:
    return events.WorkflowStreamCommandFailed(
        command=command,
        reason=refusal.reason,
        message=refusal.message,
        stream_id=named.stream_id,
        stream_name=None if named.stream_id else named.stream_name or DEFAULT_STREAM_NAME,
        owner=named.owner if isinstance(named, ReadAddress) else None,
    )


def check_enabled(tx: Transaction) -> None:
    if not tx.namespace.stream.enabled:
        raise errors.disabled(tx.space)
