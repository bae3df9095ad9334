"""Taking back what a dead attempt wrote. A marker is written only if something is withdrawn."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from ..transaction import Transaction
from ..workflow.pending import Activity
from ..workflow.state import Execution, Run
from . import log, producers
from .epochs import Epoch, Supersession, TaskEpoch
from .records import SupersededCause, SupersededRecord, Withdrawn
from .state import Stream, StreamKey, Writer, WriterKey, WritersOfRun

# From which offset a writer's records go, or None if they stay.
Cut = Callable[[WriterKey, Writer], int | None]


def withdraw(
    tx: Transaction,
    stream: Stream,
    cuts: Iterable[tuple[Writer, int]],
    cause: SupersededCause,
    withdraw_run: str | None = None,
) -> None:
    withdrawn = []
    for writer, offset in cuts:
        if (from_offset := _standing_from(writer, offset)) is not None:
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


def _standing_from(writer: Writer, offset: int) -> int | None:
    if writer.first_offset is None or writer.last_offset is None:
        return None
    offset = max(offset, writer.first_offset)
    end = writer.last_offset + 1 if writer.withdrawn_from is None else writer.withdrawn_from
    return offset if offset < end else None


def withdraw_everywhere(
    tx: Transaction,
    writers: Mapping[WriterKey, Writer],
    cut: Cut,
    cause: SupersededCause,
    withdraw_run: str | None = None,
) -> None:
    """One marker on each open stream that any of the writers loses records on."""
    cuts: dict[tuple[StreamKey, str], list[tuple[Writer, int]]] = defaultdict(list)
    for key, writer in writers.items():
        offset = cut(key, writer)
        if offset is not None and _standing_from(writer, offset) is not None:
            stream_key = StreamKey(tx.space, writer.chain, writer.name)
            cuts[stream_key, key.incarnation].append((writer, offset))
    tx.require(*(stream_key for stream_key, _ in cuts))
    for (stream_key, incarnation), stream_cuts in cuts.items():
        stream = tx.get(stream_key)
        if stream is not None and stream.incarnation == incarnation and stream.close is None:
            withdraw(tx, stream, stream_cuts, cause, withdraw_run)


def _whole(*supersessions: Supersession) -> Cut:
    return lambda _, writer: (
        0 if any(it.withdraws(writer.producer) for it in supersessions) else None
    )


def activity_finished(tx: Transaction, execution: Execution, activity: Activity) -> None:
    """The last attempt that ran keeps its output. Where it wrote, it has withdrawn for itself."""
    last_attempt = activity.attempt if activity.phase == "started" else activity.attempt - 1
    if last_attempt <= 1:
        return
    producer = producers.activity_producer(execution, activity)
    found = tx.find(WritersOfRun(tx.space, execution.run_id, producer.producer_id))
    own = {key: it for key, it in found.items() if key.producer_id == producer.producer_id}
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
    writers = tx.find(WritersOfRun(tx.space, run.run_id, "la:"))
    withdraw_everywhere(tx, writers, _whole(supersession), "task_failed")


def writers_of(tx: Transaction, run_ids: Iterable[str]) -> dict[WriterKey, Writer]:
    searches = [WritersOfRun(tx.space, run_id) for run_id in run_ids]
    tx.require(*searches)
    tx.require(*(key for search in searches for key in tx.ask(search)))
    return {key: writer for search in searches for key, writer in tx.find(search).items()}


def run_retried(tx: Transaction, run: Run) -> None:
    run_ids = [*run.copied_from, run.run_id]
    producer = producers.workflow_author(run).producer
    cut = _whole(*(Supersession(producer, withdraw_run=run_id) for run_id in run_ids))
    withdraw_everywhere(tx, writers_of(tx, run_ids), cut, "run_retry", run.run_id)
