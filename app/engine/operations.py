"""Running one operation against a workspace."""

from collections.abc import Callable

from . import clock
from .errors import Refusal
from .namespace import Namespace
from .transaction import Missing, Operation, T, Transaction, Workspace
from .workflow.settling import TaskStarter, settle

# How often an operation may run, whatever its size. The tests fail on one that takes more.
MAX_ROUNDS = 12


def apply(
    workspace: Workspace,
    namespace: Namespace,
    operation: Operation[T],
    checkpoint: Callable[[], None] | None = None,
    refusal: Refusal | None = None,
    start_tasks: TaskStarter | None = None,
) -> T:
    """Either the operation's work joins the batch, or it raises and has left no trace."""
    tx = Transaction(workspace, namespace, checkpoint, refusal)
    tx.ids = workspace.unspent_ids.pop(operation, [])
    try:
        if namespace.testing.time_skipping:
            clock.set_time(tx, may_write=True)
        answer = operation(tx)
        settle(tx, start_tasks)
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
    tx = Transaction(workspace, namespace, checkpoint, refusal)
    if namespace.testing.time_skipping:
        clock.set_time(tx, may_write=False)
    return operation(tx)
