"""Taking back what a dead attempt wrote. A marker is written only if something is withdrawn."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from ..transaction import Transaction
from ..workflow.pending import Activity
from ..workflow.state import Execution, Run
from . import log, producers, searching
from .epochs import Epoch, Supersession, TaskEpoch
from .records import SupersededCause, SupersededRecord, Withdrawn
from .state import Stream, StreamKey, Writer, WriterKey, WritersOfRun, WritersOfTask

# From which offset a writer's records go, or None if they stay.
Cut = Callable[[WriterKey, Writer], int | None]
_Cuts = tuple[Stream, list[tuple[Writer, int]]]


def withdraw(
    tx: Transaction,
    stream: Stream,
    cuts: Iterable[tuple[Writer, int]],
    cause: SupersededCause,
    withdraw_run: str | None = None,
) -> None:
    withdrawn = []
    for writer, from_offset in filter(None, tx.each(cuts, lambda it: _loss(tx, stream, *it))):
        writer.withdrawn_from = from_offset
        withdrawn.append(Withdrawn(writer=writer.number, from_offset=from_offset))
    if withdrawn:
        marker = SupersededRecord(
            offset=stream.head_offset,
            kind="superseded",
            time=tx.now,
            cause=cause,
            withdrawn=sorted(withdrawn, key=lambda entry: entry.writer),
            withdraw_run=withdraw_run,
        )
        log.write_marker(tx, stream, marker)


def _loss(
    tx: Transaction, stream: Stream, writer: Writer, offset: int
) -> tuple[Writer, int] | None:
    """None unless the writer has a record that still stands at or after `offset`."""
    if (low := _standing_from(writer, offset)) is None:
        return None
    if writer.withdrawn_from is None or low == writer.first_offset or low < stream.base_offset:
        return writer, low
    # Between this cut and the earlier one, there may be only other writers' records.
    between = range(low, writer.withdrawn_from)
    return (writer, low) if searching.has_written(tx, stream, writer.number, between) else None


def _standing_from(writer: Writer, offset: int) -> int | None:
    if writer.first_offset is None or writer.last_offset is None:
        return None
    offset = max(offset, writer.first_offset)
    end = writer.last_offset + 1 if writer.withdrawn_from is None else writer.withdrawn_from
    return offset if offset < end else None


def _by_stream(tx: Transaction, writers: Mapping[WriterKey, Writer], cut: Cut) -> list[_Cuts]:
    """Each open stream that any of the writers may lose records on, locked, with its cuts."""
    cuts: dict[tuple[StreamKey, str], list[tuple[Writer, int]]] = defaultdict(list)
    for key, writer in writers.items():
        offset = cut(key, writer)
        if offset is not None and _standing_from(writer, offset) is not None:
            stream_key = StreamKey(tx.space, writer.chain, writer.name)
            cuts[stream_key, key.incarnation].append((writer, offset))
    tx.require(*(stream_key for stream_key, _ in cuts))
    return [
        (stream, stream_cuts)
        for (stream_key, incarnation), stream_cuts in cuts.items()
        if (stream := tx.get(stream_key)) and stream.incarnation == incarnation and not stream.close
    ]


def withdraw_everywhere(
    tx: Transaction,
    writers: Mapping[WriterKey, Writer],
    cut: Cut,
    cause: SupersededCause,
    withdraw_run: str | None = None,
) -> None:
    """One marker on each open stream that any of the writers loses records on."""
    tx.each(_by_stream(tx, writers, cut), lambda it: withdraw(tx, *it, cause, withdraw_run))


def _whole(supersession: Supersession) -> Cut:
    return lambda _, writer: 0 if supersession.withdraws(writer.producer) else None


def activity_finished(tx: Transaction, execution: Execution, activity: Activity) -> None:
    """The last attempt that ran keeps its output. Where it wrote, it has withdrawn for itself.

    For many activities, call it inside `tx.each`: that takes two more rounds in all.
    """
    last_attempt = activity.attempt if activity.phase == "started" else activity.attempt - 1
    if last_attempt <= 1:
        return
    producer = producers.activity_producer(execution, activity)
    own = tx.find(WritersOfRun(tx.space, execution.run_id, producer.producer_id))
    written = {key.incarnation for key, writer in own.items() if writer.attempt == last_attempt}
    earlier = {key: writer for key, writer in own.items() if key.incarnation not in written}
    withdraw_everywhere(tx, earlier, _whole(Supersession(producer)), "activity_retry")


def task_failed(tx: Transaction, run: Run) -> None:
    task = producers.task_epoch(run)
    supersession = Supersession(
        producers.workflow_author(run).producer._replace(epoch=Epoch(task)),
        failed_tasks=(task.started_event_id,),
        previous_completed_task=TaskEpoch(run.completed_started_id),
    )
    writers = tx.find(WritersOfTask(tx.space, run.run_id, task.started_event_id))
    withdraw_everywhere(tx, writers, _whole(supersession), "task_failed")


def writers_of(tx: Transaction, run_ids: Iterable[str]) -> dict[WriterKey, Writer]:
    found = tx.each([WritersOfRun(tx.space, run_id) for run_id in run_ids], tx.find)
    return {key: writer for writers in found for key, writer in writers.items()}


def run_retried(tx: Transaction, run: Run) -> None:
    writers = writers_of(tx, [*run.copied_from, run.run_id])
    withdraw_everywhere(tx, writers, lambda *_: 0, "run_retry", run.run_id)
