"""Time passing. An execution has one alarm job, due no later than its earliest deadline.

A deadline that moves later, or goes, leaves the job as it is: it finds nothing to do, and is set
again. Most changes to an execution therefore write no job.
"""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial

from ..jobs import Alarm, enqueue
from ..transaction import Transaction
from . import activities, chains, events, executions, history, stream_reads, tasks
from .state import Execution, ExecutionKey, Run

Deadline = tuple[datetime, Callable[[], object]]


def _deadlines(tx: Transaction, execution: Execution) -> Iterator[Deadline]:
    for activity in execution.activities.values():
        if found := activities.next_deadline(activity):
            yield found[0], partial(activities.pass_deadline, tx, execution, activity, found[1])
    if not isinstance(run := execution, Run):
        return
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
    for timer_id, timer in run.timers.items():
        yield timer.fire_time, partial(_fire, tx, run, timer_id, timer.started_event_id)
    for wake in run.wakes.values():
        if time := wake.look_time or wake.deadline:
            yield time, partial(stream_reads.catch_up, tx, run)


def _fire(tx: Transaction, run: Run, timer_id: str, started_event_id: int) -> None:
    history.record(tx, run, events.TimerFired(timer_id=timer_id, started_event_id=started_event_id))


def ring(tx: Transaction, alarm: Alarm) -> None:
    """Act on every deadline that has passed, in the order in which they passed."""
    key = ExecutionKey(tx.space, alarm.kind, alarm.execution_id)
    if (execution := executions.find_open(tx, key, alarm.run_id)) is None:
        return
    execution.alarm_time = None
    passed = [deadline for deadline in _deadlines(tx, execution) if deadline[0] <= tx.now]
    for _, act in sorted(passed, key=lambda deadline: deadline[0]):
        if execution.is_open:
            act()


def set_alarm(tx: Transaction, execution: Execution) -> None:
    earliest = execution.alarm_time
    for time, _ in _deadlines(tx, execution):
        if earliest is None or time < earliest:
            earliest = time
    if earliest != execution.alarm_time:
        execution.alarm_time = earliest
        alarm = Alarm(
            kind=execution.kind, execution_id=execution.execution_id, run_id=execution.run_id
        )
        enqueue(tx, execution.run_id, alarm, earliest)
