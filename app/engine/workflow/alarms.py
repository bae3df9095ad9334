"""Time passing. An execution has one alarm job, due no later than its earliest deadline.

A deadline that moves later, or goes, leaves the job as it is: it finds nothing to do, and is set
again. Most changes to an execution therefore write no job.
"""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial

from app.engine.jobs import Alarm, enqueue
from app.engine.transaction import Transaction
from app.engine.workflow import activities, chains, events, executions, history, stream_reads, tasks
from app.engine.workflow.state import Execution, ExecutionKey, Run

Deadline = tuple[datetime, Callable[[], object]]


def _deadlines(tx: Transaction, execution: Execution) -> Iterator[Deadline]:
    for activity in execution.activities.values():
        if found := activities.next_deadline(activity):
            yield found[0], partial(activities.pass_deadline, tx, execution, activity, found[1])
    if isinstance(execution, Run):
        yield from ((time, act) for time, act in _run_deadlines(tx, execution) if time)


def _run_deadlines(
    tx: Transaction, run: Run
) -> Iterator[tuple[datetime | None, Callable[[], object]]]:
    yield run.chain.deadline, lambda: chains.time_out(tx, run, "execution")
    yield run.deadline, lambda: chains.time_out(tx, run, "run")
    yield run.first_task_time, lambda: tasks.schedule(tx, run)
    if run.task is not None:
        yield run.task.due_time, lambda: tasks.offer(tx, run)
        yield run.task.deadline, lambda: tasks.time_out(tx, run)
    for timer_id, timer in run.timers.items():
        yield timer.fire_time, partial(_fire, tx, run, timer_id, timer.started_event_id)
    for wake in run.wakes.values():
        yield wake.look_time or wake.deadline, lambda: stream_reads.catch_up(tx, run)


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
    earliest = min((time for time, _ in _deadlines(tx, execution)), default=None)
    if earliest and (execution.alarm_time is None or earliest < execution.alarm_time):
        execution.alarm_time = earliest
        alarm = Alarm(
            kind=execution.kind, execution_id=execution.execution_id, run_id=execution.run_id
        )
        enqueue(tx, execution.run_id, alarm, earliest)
