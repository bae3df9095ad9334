"""Putting a task on its queue, and taking it off. Nothing else makes or drops a ticket."""

import hashlib
from zlib import crc32

from ..transaction import Transaction
from . import limits
from .limits import PermitsFreed, TicketChanged
from .options import DEFAULT_PRIORITY, Limit
from .pending import Activity, Pending
from .queue import RAMP_BUCKETS, Poller, QueueKind, Ticket
from .state import Execution, Run


def fairness_of(fairness_key: str) -> int:
    """In the order of the keys themselves, ever later keys would keep an early one waiting."""
    return int.from_bytes(hashlib.blake2b(fairness_key.encode(), digest_size=7).digest())


def new_ticket(
    tx: Transaction,
    execution: Execution,
    queue_kind: QueueKind,
    task_queue: str,
    priority: int | None,
    fairness_key: str | None,
) -> Ticket:
    ticket = Ticket(
        queue_kind=queue_kind,
        task_queue=task_queue,
        kind=execution.kind,
        execution_id=execution.execution_id,
        queued_time=tx.now,
        priority=priority or DEFAULT_PRIORITY,
        fairness=0 if fairness_key is None else fairness_of(fairness_key),
    )
    if (
        type(execution) is Run
        and execution.routing == "fixed"
        and task_queue == execution.options.task_queue
    ):
        ticket.build_id = execution.build_id or ""
    else:
        ticket.ramp_bucket = crc32(execution.execution_id.encode()) % RAMP_BUCKETS
    return ticket


def offer(
    tx: Transaction, row: Pending, ticket: Ticket, needs: list[Limit] | None, *, is_new_work: bool
) -> None:
    if row.ticket is not None:
        retract(tx, row)
    row.ticket = ticket
    if needs:
        ticket.limits = needs
        tx.emit(TicketChanged(tx.space, "queued" if is_new_work else "requeued", ticket))


def take(tx: Transaction, ticket: Ticket, poller: Poller) -> bool:
    """False if a limit is full. The poll's id stays, for a repeat of the poll to find the task."""
    if ticket.limits and not limits.acquire(tx, ticket):
        return False
    ticket.is_taken, ticket.poll_id = True, poller.request_id
    return True


def retract(tx: Transaction, row: Pending) -> None:
    """An activity's attempt gives its permits back. A workflow's stay with its chain."""
    ticket, row.ticket = row.ticket, None
    if ticket is None or not ticket.limits:
        return
    if not ticket.is_taken:
        tx.emit(TicketChanged(tx.space, "left", ticket))
    elif isinstance(row, Activity):
        tx.emit(PermitsFreed(tx.space, [limit.key for limit in ticket.limits]))
