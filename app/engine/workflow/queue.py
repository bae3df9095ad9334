"""Task queues. A row stands for a task that waits for a worker, or that a named poll was given."""

from datetime import datetime
from typing import Literal, NamedTuple

from ..jobs import ExecutionKind
from ..stored import State
from ..transaction import Row, Transaction
from .state import Execution

QueueKind = Literal["workflow", "activity"]

WORKFLOW_TASK_SLOT = "workflow"


class Queue(NamedTuple):
    namespace: str
    kind: QueueKind
    name: str


class Poller(NamedTuple):
    identity: str | None
    request_id: str | None


class QueuedTask(State):
    queue_kind: QueueKind
    task_queue: str
    kind: ExecutionKind
    execution_id: str
    queued_time: datetime
    payload_bytes: int = 0
    poll_id: str | None = None


class TaskKey(Row[QueuedTask], frozen=True):
    """`slot` is the workflow task's, an activity's scheduled event id, or a query's id."""

    run_id: str
    slot: str
    shape = QueuedTask


def offer(
    tx: Transaction,
    execution: Execution,
    slot: str,
    queue_kind: QueueKind,
    task_queue: str,
    *,
    poll_id: str | None = None,
    payload_bytes: int = 0,
) -> None:
    task = QueuedTask(
        queue_kind=queue_kind,
        task_queue=task_queue,
        kind=execution.kind,
        execution_id=execution.execution_id,
        queued_time=tx.now,
        payload_bytes=payload_bytes,
        poll_id=poll_id,
    )
    tx.put(TaskKey(tx.space, execution.run_id, slot), task)


def take(
    tx: Transaction,
    execution: Execution,
    slot: str,
    queue_kind: QueueKind,
    task_queue: str,
    poller: Poller,
) -> None:
    """The row stays under the poll's request id, so that a repeat of the poll finds the task."""
    if poller.request_id is None:
        retract(tx, execution.run_id, slot)
    else:
        offer(tx, execution, slot, queue_kind, task_queue, poll_id=poller.request_id)


def retract(tx: Transaction, run_id: str, slot: str) -> None:
    tx.put(TaskKey(tx.space, run_id, slot), None)
