"""Deleting runs. A run's rows go in the background, and a chain's streams go with its last run."""

from datetime import UTC, datetime

from ..jobs import PurgeRun, enqueue
from ..stream import lifecycle
from ..stream.state import ClosedStreamsOf
from ..transaction import Transaction
from . import executions, external, messages
from .state import Execution, ExecutionKey, Run, RunKey

STREAMS_PER_STEP = 500
_ALWAYS = datetime(1970, 1, 1, tzinfo=UTC)


def delete(tx: Transaction, key: ExecutionKey, run_id: str) -> bool:
    """Returns False if the chain has more streams than one step deletes: call again."""
    execution = executions.find(tx, key, run_id)
    if execution is None:
        return True
    if execution.is_open:
        messages.force_stop(tx, execution, "It was deleted.")
    return _remove(tx, key, execution, is_forced=True)


def expire(tx: Transaction, key: ExecutionKey, run_id: str) -> None:
    execution = executions.find(tx, key, run_id)
    if (
        execution
        and execution.close_time
        and execution.close_time + tx.namespace.retention <= tx.now
    ):
        _remove(tx, key, execution, is_forced=False)


def _remove(tx: Transaction, key: ExecutionKey, execution: Execution, *, is_forced: bool) -> bool:
    last = executions.last_of_chain(tx, key, execution.first_run_id)
    if last is not None and last.run_id == execution.run_id:
        search = ClosedStreamsOf(tx.space, execution.first_run_id, _ALWAYS, STREAMS_PER_STEP)
        streams = list(tx.find(search).values())
        if not is_forced and not all(stream.expired for stream in streams):
            return False
        tx.each(streams, lambda stream: lifecycle.delete(tx, stream, force=False))
        if len(tx.ask(search)) == STREAMS_PER_STEP:
            return False
    if tx.get(key) is execution:
        tx.put(key, None)
    if isinstance(execution, Run) and execution.parent is not None:
        # Its parent could not be told once the outcome is gone.
        external.tell_parent(tx, execution.run_id)
    tx.put(RunKey(tx.space, execution.run_id), None)
    enqueue(tx, execution.run_id, PurgeRun(run_id=execution.run_id))
    return True
