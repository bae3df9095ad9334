"""Remembers which reply ended each task, so that a worker can safely repeat it.

The latest receipts are in the execution's header, so a short run writes no row for them.
"""

from ..stored import State
from ..tokens import Token, task_not_found
from ..transaction import Row, Transaction
from . import executions
from .state import Execution, Reply

MAX_RECEIPTS_IN_HEADER = 6


class Receipt(State):
    reply: Reply


class ReceiptKey(Row[Receipt], frozen=True):
    run_id: str
    event_id: int
    attempt: int
    shape = Receipt
    is_immutable = True


def give(tx: Transaction, execution: Execution, token: Token, reply: Reply) -> None:
    if len(execution.receipts) == MAX_RECEIPTS_IN_HEADER:
        for event_id, attempt, earlier in execution.receipts:
            tx.create(ReceiptKey(tx.space, token.run_id, event_id, attempt), Receipt(earlier))
        execution.receipts = []
    execution.receipts.append((token.event_id, token.attempt, reply))


def require(tx: Transaction, token: Token, reply: Reply) -> None:
    """For a task that is over: only the reply that ended it may be repeated."""
    execution = executions.find(tx, executions.token_key(tx.space, token), token.run_id)
    if execution and (token.event_id, token.attempt, reply) in execution.receipts:
        return
    if tx.get(ReceiptKey(tx.space, token.run_id, token.event_id, token.attempt)) != Receipt(reply):
        raise task_not_found()
