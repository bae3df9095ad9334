"""A batch operation from its start to its end.

Its runs are those that matched in one snapshot, stored in pages. A step takes a few *in hand*. The
action on a run commits together with that run's leaving the hand, so it happens exactly once.
"""

import math
from datetime import timedelta
from typing import NamedTuple

from ..errors import AlreadyExists, NotFound, Refusal, Unavailable
from ..jobs import AdvanceBatch, ExecutionKind, enqueue
from ..shapes import MIB, encode
from ..transaction import Transaction
from ..workflow.requests import fingerprint
from . import actions
from .calls import (
    BatchDescription,
    BatchFailure,
    BatchStatus,
    StartBatchRequest,
    StartBatchResponse,
)
from .state import (
    MAX_KEPT_FAILURES,
    RUNS_PER_PAGE,
    Batch,
    BatchKey,
    BatchPage,
    BatchPageKey,
    Target,
)

# No client's write ever waits behind more than one step.
RUNS_PER_STEP = 50
RESETS_PER_STEP = 5
SENT_BYTES_PER_STEP = MIB
PACED_STEPS_PER_SECOND = 10


class Step(NamedTuple):
    kind: ExecutionKind
    incarnation: str
    run_ids: list[str]


def description(batch: Batch) -> BatchDescription:
    fields = BatchDescription.fields_from(batch.request) | BatchDescription.fields_from(batch)
    return BatchDescription(**fields)


def _get(tx: Transaction, key: BatchKey) -> Batch:
    if (batch := tx.get(key)) is None:
        raise NotFound(f"There is no batch {key.batch_id!r}. Its retention may be over.")
    return batch


def describe(tx: Transaction, key: BatchKey) -> BatchDescription:
    return description(_get(tx, key))


def earlier(
    tx: Transaction, key: BatchKey, request: StartBatchRequest
) -> StartBatchResponse | None:
    """The answer for a request that is a repeat."""
    if (batch := tx.get(key)) is None:
        return None
    first = batch.request
    if request.request_id is None or (first.request_id, fingerprint((first,))) != (
        request.request_id,
        fingerprint((request,)),
    ):
        message = f"The batch {key.batch_id!r} exists: use another id."
        raise AlreadyExists(message, reason="batch_exists")
    return StartBatchResponse(count=batch.count)


def start(
    tx: Transaction, key: BatchKey, request: StartBatchRequest, run_ids: list[str]
) -> StartBatchResponse:
    if answer := earlier(tx, key, request):
        return answer
    batch = Batch(
        batch_id=key.batch_id,
        incarnation=tx.fresh_id(),
        request=request,
        start_time=tx.now,
        step_time=tx.now,
        count=len(run_ids),
    )
    tx.put(key, batch)
    for number, at in enumerate(range(0, len(run_ids), RUNS_PER_PAGE)):
        page = BatchPage(run_ids[at : at + RUNS_PER_PAGE])
        tx.create(BatchPageKey(tx.space, batch.incarnation, number), page)
    enqueue(tx, key.batch_id, AdvanceBatch(key.batch_id))
    _end_if_finished(tx, batch)
    return StartBatchResponse(count=batch.count)


def stop(tx: Transaction, key: BatchKey) -> BatchDescription:
    """Once this has committed, no further run is acted on."""
    batch = _get(tx, key)
    if batch.status == "running":
        _end(tx, batch, "stopped")
    return description(batch)


def _end_if_finished(tx: Transaction, batch: Batch) -> None:
    if batch.taken_count == batch.count and not batch.in_hand:
        _end(tx, batch, "completed")


def _end(tx: Transaction, batch: Batch, status: BatchStatus) -> None:
    batch.status, batch.close_time, batch.in_hand = status, tx.now, []
    for number in range(batch.taken_count // RUNS_PER_PAGE, math.ceil(batch.count / RUNS_PER_PAGE)):
        tx.put(BatchPageKey(tx.space, batch.incarnation, number), None)


def next_step(tx: Transaction, key: BatchKey) -> Step | None:
    """With nothing to act on now, it sets the job for when there will be."""
    if (batch := tx.get(key)) is None:
        return None
    if not batch.in_hand:
        # The clock may have been put back since.
        batch.step_time, close_time = min(batch.step_time, tx.now), batch.close_time
        step_time = batch.step_time + timedelta(seconds=batch.pause_seconds)
        due_time = close_time + tx.namespace.retention if close_time else step_time
        if tx.now < due_time:
            enqueue(tx, key.batch_id, AdvanceBatch(key.batch_id), due_time)
            return None
        if close_time:
            tx.put(key, None)
            return None
        _take_runs(tx, batch)
    return Step(batch.request.kind, batch.incarnation, list(batch.in_hand))


def _take_runs(tx: Transaction, batch: Batch) -> None:
    request = batch.request
    size = RESETS_PER_STEP if request.action == "reset" else RUNS_PER_STEP
    size = min(size, SENT_BYTES_PER_STEP // len(encode(request)))
    if request.max_per_second:
        size = min(size, int(request.max_per_second / PACED_STEPS_PER_SECOND))
    number, at = divmod(batch.taken_count, RUNS_PER_PAGE)
    key = BatchPageKey(tx.space, batch.incarnation, number)
    page = tx.look(key)
    assert page is not None
    batch.in_hand = page.run_ids[at : at + max(size, 1)]
    batch.taken_count += len(batch.in_hand)
    if batch.taken_count % RUNS_PER_PAGE == 0:
        tx.put(key, None)
    if request.max_per_second:
        batch.step_time, batch.pause_seconds = tx.now, len(batch.in_hand) / request.max_per_second


def _holding(tx: Transaction, key: BatchKey, step: Step, run_id: str) -> Batch | None:
    batch = tx.get(key)
    return (
        batch
        if batch and batch.incarnation == step.incarnation and run_id in batch.in_hand
        else None
    )


def act(tx: Transaction, key: BatchKey, step: Step, run_id: str, target: Target | None) -> None:
    """There is no `target` if the run has been deleted."""
    if (batch := _holding(tx, key, step, run_id)) is None:
        return
    try:
        progress = actions.apply(tx, batch.request, target) if target else "skipped"
    except Unavailable:
        raise
    except Refusal as refusal:
        assert target is not None
        tx.undo()
        give_up(tx, key, step, target, refusal)
        return
    if progress != "unfinished":
        batch.done += progress == "done"
        batch.skipped += progress == "skipped"
        _let_go(tx, batch, run_id)


def give_up(
    tx: Transaction, key: BatchKey, step: Step, target: Target, refusal: Refusal | None
) -> None:
    """There is no `refusal` if the server itself failed."""
    if (batch := _holding(tx, key, step, target.run_id)) is None:
        return
    batch.failed += 1
    if len(batch.failures) < MAX_KEPT_FAILURES:
        batch.failures.append(
            BatchFailure(
                id=target.execution_id,
                run_id=target.run_id,
                reason=refusal.reason if refusal else "internal",
                message=refusal.message if refusal else "The server's log has the cause.",
            )
        )
    _let_go(tx, batch, target.run_id)


def _let_go(tx: Transaction, batch: Batch, run_id: str) -> None:
    batch.in_hand.remove(run_id)
    _end_if_finished(tx, batch)
