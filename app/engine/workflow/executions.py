"""Finding a run, and keeping its entry in the lists up to date."""

from ..errors import NotFound, WrongState
from ..jobs import dequeue
from ..measures import RunClosed
from ..outcome import Outcome, Status
from ..tokens import Token
from ..transaction import Need, Transaction
from ..unchecked import unchecked
from . import pending
from .calls import Result
from .pending import Activity, PendingKey
from .stash import unstash
from .state import (
    Execution,
    ExecutionKey,
    LastRun,
    Run,
    RunEntry,
    RunKey,
)


def workflow_key(namespace: str, workflow_id: str) -> ExecutionKey:
    return ExecutionKey(namespace, "workflow", workflow_id)


def token_key(namespace: str, token: Token) -> ExecutionKey:
    return ExecutionKey(namespace, token.kind, token.execution_id)


def token_rows(namespace: str, token: Token) -> list[Need]:
    """What an operation on the token's task reads first."""
    rows: list[Need] = [token_key(namespace, token)]
    if token.task == "activity":
        rows.append(PendingKey(namespace, token.run_id, Activity.kind, str(token.event_id)))
    return rows


def find(tx: Transaction, key: ExecutionKey, run_id: str | None = None) -> Execution | None:
    current = tx.get(key)
    if run_id is None or (current is not None and current.run_id == run_id):
        return current
    entry = tx.get(RunKey(tx.space, run_id))
    if entry is None:
        return None
    found = entry.execution
    return found if (found.kind, found.execution_id) == (key.kind, key.execution_id) else None


def not_found(key: ExecutionKey, run_id: str | None = None) -> NotFound:
    run = f" with the run {run_id!r}" if run_id else ""
    return NotFound(f"There is no {key.kind} {key.execution_id!r}{run}. It may have been deleted.")


def get(tx: Transaction, key: ExecutionKey, run_id: str | None = None) -> Execution:
    if (execution := find(tx, key, run_id)) is None:
        raise not_found(key, run_id)
    return execution


def get_open(tx: Transaction, key: ExecutionKey, run_id: str | None = None) -> Execution:
    execution = get(tx, key, run_id)
    if not execution.is_open:
        raise WrongState(
            f"The {key.kind} {key.execution_id!r} is closed: its status is {execution.status}.",
            reason=f"{key.kind}_closed",
            run_id=execution.run_id,
            status=execution.status,
        )
    return execution


def as_run(execution: Execution) -> Run:
    assert isinstance(execution, Run)
    return execution


def find_open(tx: Transaction, key: ExecutionKey, run_id: str) -> Execution | None:
    current = tx.get(key)
    return current if current and current.run_id == run_id and current.is_open else None


def find_open_run(tx: Transaction, workflow_id: str, run_id: str) -> Run | None:
    execution = find_open(tx, workflow_key(tx.space, workflow_id), run_id)
    return None if execution is None else as_run(execution)


def running_activity(tx: Transaction, token: Token) -> tuple[Execution, Activity] | None:
    """None unless the token's attempt is the one that is running."""
    if found := look_at_activity(tx, token):
        tx.put(token_key(tx.space, token), found[0])
        tx.put(pending.key(tx, token.run_id, Activity, token.event_id), found[1])
    return found


def look_at_activity(tx: Transaction, token: Token) -> tuple[Execution, Activity] | None:
    """As `running_activity`, but the two are only to be looked at."""
    execution = tx.look(token_key(tx.space, token))
    if execution is None or execution.run_id != token.run_id or not execution.is_open:
        return None
    activity = tx.look(pending.key(tx, token.run_id, Activity, token.event_id))
    if type(activity) is Activity and activity.phase == "started" and activity.turn == token.turn:
        return execution, activity
    return None


def running_task(tx: Transaction, token: Token) -> Run | None:
    run = find_open_run(tx, token.execution_id, token.run_id)
    if run is None or (task := run.task) is None or task.deadline is None:
        return None
    running = task.started_event_id, task.attempt, task.turn
    return run if running == (token.event_id, token.attempt, token.turn) else None


def last_of_chain(tx: Transaction, key: ExecutionKey, first_run_id: str) -> Execution | None:
    current = tx.get(key)
    if current is not None and current.first_run_id == first_run_id:
        return current
    # A chain that ended in this very batch is not in the database's answer yet.
    run_id = tx.ask(LastRun(tx.space, first_run_id)) or first_run_id
    last = find(tx, key, run_id)
    while isinstance(last, Run) and last.new_run_id:
        if (successor := find(tx, key, last.new_run_id)) is None:
            break
        last = successor
    return last if last and last.first_run_id == first_run_id else None


def outcome_of(tx: Transaction, run_id: str) -> Outcome | None:
    entry = tx.get(RunKey(tx.space, run_id))
    return entry.outcome if entry else None


def chain_result(tx: Transaction, key: ExecutionKey, first_run_id: str) -> Result:
    last = last_of_chain(tx, key, first_run_id)
    if last is not None and last.is_open:
        return unchecked(Result)(status="running", run_id=last.run_id)
    if last is None or (outcome := outcome_of(tx, last.run_id)) is None:
        raise not_found(key)
    return unchecked(Result)(
        status=outcome.status, run_id=last.run_id, result=outcome.result, failure=outcome.failure
    )


def publish(
    tx: Transaction, execution: Execution, outcome: Outcome | None = None, *, is_new: bool = False
) -> None:
    memo = unstash(tx, execution.run_id, execution.memo) if isinstance(execution, Run) else None
    execution.listed = execution.listing
    entry = RunEntry(execution=execution, memo=memo or {}, outcome=outcome)
    (tx.create if is_new else tx.put)(RunKey(tx.space, execution.run_id), entry)


def mark_closed(
    tx: Transaction, execution: Execution, status: Status, outcome: Outcome | None
) -> None:
    """`outcome` is given when the chain ends here."""
    execution.status, execution.close_time = status, tx.now
    execution.ended_chain = outcome is not None
    execution.count_transition(tx)
    tx.emit(RunClosed(tx.space, execution.kind, *execution.type_and_queue, status))
    if execution.alarm_time is not None:
        execution.alarm_time = None
        dequeue(tx, "alarm", execution.run_id)
    publish(tx, execution, outcome)
