"""Time passing. An execution has one alarm job, due no later than its earliest deadline.

A deadline that moves later, or goes, leaves the job as it is: it finds nothing to do, and is set
again. Most changes to an execution therefore write no job.
"""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial

from ..jobs import Alarm, enqueue
from ..shapes import MAX_PAGE_BYTES
from ..transaction import Transaction
from . import activities, chains, events, executions, history, pending, stash, stream_reads, tasks
from .pending import Activity, EarliestDue, Pending, Timer
from .state import Execution, ExecutionKey, Run

MAX_ROWS_PER_ALARM = 500

Deadline = tuple[datetime, Callable[[], object]]


def _deadlines_of_run(tx: Transaction, run: Run) -> Iterator[Deadline]:
    if run.chain.deadline:
        yield run.chain.deadline, partial(chains.time_out, tx, run, "execution")
    if run.deadline:
        yield run.deadline, partial(chains.time_out, tx, run, "run")
    if run.first_task_time:
        yield run.first_task_time, partial(tasks.schedule, tx, run)
    if run.task and run.task.due_time:
        yield run.task.due_time, partial(tasks.offer, tx, run)
    if run.task and run.task.deadline:
        yield run.task.deadline, partial(tasks.time_out, tx, run)
    for wake in run.wakes.values():
        if time := wake.look_time or wake.deadline:
            yield time, partial(stream_reads.catch_up, tx, run)


def ring(tx: Transaction, alarm: Alarm) -> None:
    """Act on the deadlines that have passed, in order. If they are many, it rings again."""
    key = ExecutionKey(tx.space, alarm.kind, alarm.execution_id)
    if (execution := executions.find_open(tx, key, alarm.run_id)) is None:
        return
    execution.alarm_time = None
    deadlines = list(_deadlines_of_run(tx, execution)) if isinstance(execution, Run) else []
    due, next_time = _due_rows(tx, execution)
    until = min(tx.now, next_time or tx.now)
    deadlines = [deadline for deadline in deadlines if deadline[0] <= until]
    deadlines += [(time, partial(_pass, tx, execution, row)) for time, row in due]
    deadlines.sort(key=lambda deadline: deadline[0])
    tx.each(deadlines, lambda deadline: execution.is_open and deadline[1]())
    if execution.is_open:
        set_alarm(tx, execution, next_time)


def _due_rows(
    tx: Transaction, execution: Execution
) -> tuple[list[tuple[datetime, Pending]], datetime | None]:
    """The rows to act on now, and when the next is due."""
    if not (execution.counts.activities or execution.counts.timers):
        return [], None
    stored = tx.ask(EarliestDue(tx.space, execution.run_id, MAX_ROWS_PER_ALARM + 1))
    keys = [key for key, time in stored[:MAX_ROWS_PER_ALARM] if time <= tx.now]
    tx.require(*keys)
    later = [time for _, time in stored[len(keys) :][:1]]
    rows = [
        (time, row.event_id, key, row)
        for key in dict.fromkeys([*keys, *pending.changed_rows(tx, execution.run_id)])
        if (row := tx.look(key)) and (time := row.due_time)
    ]
    due: list[tuple[datetime, Pending]] = []
    size = 0
    for time, _, key, row in sorted(rows, key=lambda entry: entry[:2]):
        is_full = len(due) == MAX_ROWS_PER_ALARM or size > MAX_PAGE_BYTES
        if is_full or time > min([tx.now, *later]):
            later.append(time)
            break
        tx.get(key)
        due.append((time, row))
        if isinstance(row, Activity):
            size += stash.size_of(row.heartbeat_details, row.last_failure)
    return due, min(later, default=None)


def _pass(tx: Transaction, execution: Execution, row: Pending) -> None:
    if isinstance(row, Activity):
        activities.pass_deadline(tx, execution, row)
        return
    assert isinstance(row, Timer) and isinstance(execution, Run)
    fired = events.TimerFired(timer_id=row.timer_id, started_event_id=row.started_event_id)
    history.record(tx, execution, fired)


def set_alarm(tx: Transaction, execution: Execution, row_time: datetime | None) -> None:
    """`row_time` is the earliest due time of the pending rows that the operation has touched."""
    earliest = execution.alarm_time
    if row_time and (earliest is None or row_time < earliest):
        earliest = row_time
    if isinstance(execution, Run):
        for time, _ in _deadlines_of_run(tx, execution):
            if earliest is None or time < earliest:
                earliest = time
    if earliest != execution.alarm_time:
        execution.alarm_time = earliest
        alarm = Alarm(
            kind=execution.kind, execution_id=execution.execution_id, run_id=execution.run_id
        )
        enqueue(tx, execution.run_id, alarm, earliest)
