"""What a reset does to streams.

The new run takes the floors of the history that it copied. What the abandoned branch closed is open
again, and what it wrote is withdrawn.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from operator import call

from ..errors import Exhausted, Gone
from ..stream import addressing, marks, ownership, producers, withdrawal
from ..stream.fields import StreamRange
from ..stream.state import (
    ClosedStreamsOf,
    ConsumerKey,
    Stream,
    StreamKey,
    Writer,
    WriterKey,
    key_of,
)
from ..transaction import Transaction
from . import events, idle_readings, readers
from .events import Event
from .state import Run

MAX_REOPENED_STREAMS = 10_000


@dataclass
class Fork:
    """`kept` are the events of `base` that are copied. The rest of it and `later_runs` are not."""

    base: Run
    kept: list[Event]
    later_runs: list[Run]

    @property
    def point(self) -> events.WorkflowTaskStarted:
        last = self.kept[-1]
        assert isinstance(last, events.WorkflowTaskStarted)
        return last

    @property
    def run_ids(self) -> list[str]:
        """Every run that may have written what is kept or abandoned."""
        return [*self.base.copied_from, *(run.run_id for run in (self.base, *self.later_runs))]


def prefetch(tx: Transaction, fork: Fork, new_run_id: str) -> None:
    """Loads most of what `take_over` needs, before the long step of copying the history."""

    def streams_read() -> None:
        readings = [it.stream for it in idle_readings.with_idle(tx, fork.base)]
        tx.require(
            *(key_of(tx.space, stream) for stream in readings),
            *(ConsumerKey(tx.space, stream.incarnation, new_run_id) for stream in readings),
        )

    def streams_written() -> None:
        writers = withdrawal.writers_of(tx, fork.run_ids).values()
        tx.require(*{StreamKey(tx.space, writer.chain, writer.name) for writer in writers})

    steps: list[Callable[[], object]] = [streams_read, streams_written, partial(_closed, tx, fork)]
    tx.each(steps, call)


def take_over(tx: Transaction, run: Run, fork: Fork) -> None:
    _check_replayable(tx, run)
    _reopen(tx, run, fork)
    steps = [
        partial(readers.take_floors, tx, run),
        partial(_count_consumed_bytes, tx, run, fork.kept),
        partial(_withdraw, tx, run, fork),
    ]
    tx.each(steps, call)


def _check_replayable(tx: Transaction, run: Run) -> None:
    readers.require_streams(tx, run)
    for reading in run.readings.values():
        stream = addressing.still_there(tx, reading.stream, lock=True)
        if stream.base_offset > reading.floor if stream else reading.has_consumed:
            name = reading.stream.stream_id or reading.stream.stream_name
            raise Gone(
                f"The run had read {name!r} from offset {reading.floor} by then, and that is gone.",
                reason="stream_expired",
            )


def _closed(tx: Transaction, fork: Fork) -> list[Stream]:
    """The chain's streams that closed at or after the point."""
    since, limit = fork.point.event_time, MAX_REOPENED_STREAMS
    search = ClosedStreamsOf(tx.space, fork.base.first_run_id, since, limit + 1)
    if len(tx.ask(search)) > limit:
        raise Exhausted(
            f"A reset may reopen at most {limit} streams: choose a later point.",
            limit="maxReopenedStreams",
            maximum=limit,
        )
    return list(tx.find(search).values())


def _reopen(tx: Transaction, run: Run, fork: Fork) -> None:
    """Times cannot tell who closed a stream: one commit may end a run and start the next's task."""
    run_ids = set(fork.run_ids)
    kept = {
        (it.incarnation, it.offset) for it in fork.kept if type(it) is events.WorkflowStreamClosed
    }
    for stream in _closed(tx, fork):
        assert stream.close is not None
        is_of_branch = (stream.close.run_id or stream.close.producer_run_id) in run_ids
        is_kept = (stream.incarnation, stream.close.offset) in kept
        if is_of_branch and not (is_kept or stream.expired):
            ownership.reopen(run, stream)


def _count_consumed_bytes(tx: Transaction, run: Run, kept: Sequence[Event]) -> None:
    """Events hold no sizes, so this counts from each floor to the furthest record consumed."""
    ranges: list[StreamRange] = []
    for event in kept:
        if type(event) is events.WorkflowTaskCompleted:
            ranges += event.consumed_stream_ranges
        elif type(event) is events.WorkflowStreamReadCompleted:
            ranges.append(event)
    ranges.sort(key=lambda consumed: consumed.to_offset)
    ends = {it.incarnation: it.to_offset for it in ranges if it.to_offset > it.from_offset}

    def size(incarnation: str) -> int:
        reading = run.readings[incarnation]
        if (stream := addressing.still_there(tx, reading.stream, lock=True)) is None:
            return 0
        low, high = marks.at_both(tx, stream, reading.floor, ends[incarnation])
        return high.bytes - low.bytes

    run.consumed_bytes = sum(tx.each(ends, size))


def _withdraw(tx: Transaction, run: Run, fork: Fork) -> None:
    copied_from = set(run.copied_from)
    kept_appends = {
        event.incarnation: event.to_offset
        for event in fork.kept
        if type(event) is events.WorkflowStreamRecordsAppended
    }
    finished = {it.scheduled_event_id for it in fork.kept if isinstance(it, events.ActivityEnd)}

    def cut(key: WriterKey, writer: Writer) -> int | None:
        producer = writer.producer
        if producer.run_id not in copied_from:
            return 0
        if producer.kind == "workflow":
            return kept_appends.get(key.incarnation, 0)
        if producer.kind == "activity":
            return None if producers.scheduled_event_id_of(producer) in finished else 0
        assert producer.epoch is not None
        return None if producer.epoch.task.started_event_id < fork.point.event_id else 0

    writers = withdrawal.writers_of(tx, fork.run_ids)
    withdrawal.withdraw_everywhere(tx, writers, cut, "reset")
    for writer in writers.values():
        writer.is_inherited = not writer.is_spent
