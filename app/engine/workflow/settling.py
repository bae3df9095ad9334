"""What follows every operation, derived from the state that it leaves.

Each open execution with something to do has a task or a job that will do it, lists show its
problem, and each limit counts its tickets. So no rule has to remember any of that.
"""

from collections.abc import Callable
from datetime import datetime

from ..transaction import Transaction
from . import alarms, chains, executions, idle_readings, limits, tasks
from .limits import LimitKey, PermitsFreed, TicketChanged
from .pending import PendingKey
from .state import Execution, ExecutionKey, Run

_SETTLED_ROWS = frozenset({ExecutionKey, PendingKey, LimitKey})
_LIMIT_EFFECTS = TicketChanged, PermitsFreed


# May start the tasks that an operation has queued. It gets the open execution that the operation
# has touched, or None if its tasks are not to be started yet.
TaskStarter = Callable[[Transaction, Execution | None], None]


def settle(tx: Transaction, start_tasks: TaskStarter | None = None) -> None:
    if not tx.has_touched(_SETTLED_ROWS):
        return
    rows = tx.rows
    touched = [it for key in tx.touched(ExecutionKey) if (it := rows[key]) and it.is_open]
    if start_tasks and touched:
        is_ready = len(touched) == 1 and _goes_on(tx, touched[0])
        start_tasks(tx, touched[0] if is_ready else None)
    due_times: dict[str, datetime] = {}
    for key in tx.touched(PendingKey):
        if (row := rows[key]) and (time := row.due_time):
            due_times[key.run_id] = min(time, due_times.get(key.run_id, time))
    if len(touched) == 1:
        _settle_execution(tx, touched[0], due_times.get(touched[0].run_id))
    elif touched:
        tx.each(touched, lambda it: _settle_execution(tx, it, due_times.get(it.run_id)))
    if tx.has_emitted(_LIMIT_EFFECTS):
        limits.account(tx, tx.own_effects(TicketChanged), tx.own_effects(PermitsFreed))
    for limit_key in tx.touched(LimitKey):
        if state := tx.look(limit_key):
            limits.settle(tx, limit_key, state)


def _goes_on(tx: Transaction, execution: Execution) -> bool:
    """Queues its workflow task. False if it is about to be terminated for its history's length."""
    if not isinstance(execution, Run):
        return True
    if not is_too_long(tx, execution):
        tasks.schedule_if_needed(tx, execution)
    return not is_too_long(tx, execution)


def is_too_long(tx: Transaction, run: Run) -> bool:
    bounds = tx.namespace.history
    return run.next_event_id > bounds.max_events or run.history_bytes >= bounds.max_bytes


def _settle_execution(tx: Transaction, execution: Execution, row_time: datetime | None) -> None:
    if isinstance(execution, Run):
        if is_too_long(tx, execution):
            bounds = tx.namespace.history
            reason = (
                f"The history reached its limit of {bounds.max_events} events or "
                f"{bounds.max_bytes} bytes. Continue as new when that is suggested."
            )
            chains.terminate(tx, execution, reason)
            return
        tasks.schedule_if_needed(tx, execution)
        idle_readings.move_to_rows(tx, execution)
    alarms.set_alarm(tx, execution, row_time)
    if execution.listed != execution.listing:
        executions.publish(tx, execution)
