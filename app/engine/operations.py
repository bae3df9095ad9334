"""Running one operation against a workspace."""

from collections.abc import Callable

from .errors import Refusal
from .namespace import Namespace
from .transaction import Missing, Operation, T, Transaction, Workspace
from .workflow import alarms, chains, tasks
from .workflow.state import Execution, ExecutionKey, Run

# How often an operation may run, whatever its size. The tests fail on one that takes more.
MAX_ROUNDS = 12


def apply(
    workspace: Workspace,
    namespace: Namespace,
    operation: Operation[T],
    checkpoint: Callable[[], None] | None = None,
    refusal: Refusal | None = None,
) -> T:
    """Either the operation's work joins the batch, or it raises and has left no trace."""
    tx = Transaction(workspace, namespace, checkpoint, refusal)
    tx.ids = workspace.unspent_ids.pop(operation, [])
    try:
        answer = operation(tx)
        for key in tx.touched(ExecutionKey):
            if (execution := tx.rows[key]) is not None and execution.is_open:
                _settle(tx, execution)
        if refusal is not None and tx.has_given_up:
            raise refusal
        tx.keep()
    except BaseException as error:
        tx.undo()
        if tx.ids and isinstance(error, Missing):
            workspace.unspent_ids[operation] = tx.ids
        raise
    return answer


def view(
    workspace: Workspace,
    namespace: Namespace,
    operation: Operation[T],
    checkpoint: Callable[[], None] | None = None,
    refusal: Refusal | None = None,
) -> T:
    """For an operation that only looks: it must change no value and emit nothing."""
    return operation(Transaction(workspace, namespace, checkpoint, refusal))


def _settle(tx: Transaction, execution: Execution) -> None:
    """Every open execution with something to do has a task or a job that will do it.

    That is derived here from its state after each operation, so that no rule has to remember it.
    """
    if isinstance(execution, Run):
        limits = tx.namespace.history
        if (
            execution.next_event_id > limits.max_events
            or execution.history_bytes >= limits.max_bytes
        ):
            reason = (
                f"The history reached its limit of {limits.max_events} events or "
                f"{limits.max_bytes} bytes. Continue as new when that is suggested."
            )
            chains.terminate(tx, execution, reason)
            return
        tasks.schedule_if_needed(tx, execution)
    alarms.set_alarm(tx, execution)
