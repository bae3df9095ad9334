"""A run's one outstanding workflow task.

    (none) -> scheduled -> started -> completed -> (none)
                  ^           |
                  +- failed or timed out, after a backoff

Events that land while a task is started belong to the next one.

A task that keeps failing must not fill the history. So after `MAX_RECORDED_FAILURES` in a row, a
failure writes no event, and the same started event is handed out again with a higher attempt.
"""

from datetime import timedelta
from zlib import crc32

from ..channel import inboxes
from ..measures import AttemptEnded, TaskStarted
from ..shapes import Failure
from ..stream import withdrawal
from ..tokens import Token, task_not_found
from ..transaction import Transaction
from ..unchecked import unchecked
from . import events, executions, history, pending, queueing, readers, receipts, stream_reads
from .options import MAX_TASK_DURATION
from .pending import QueuedTask
from .queue import Poller, Ticket
from .stash import stash, unstash_failure
from .state import Run
from .worker_calls import FailWorkflowTask

FIRST_BACKOFF = timedelta(seconds=1)
# Short, so that a run goes on soon after its worker is fixed.
LONGEST_BACKOFF = timedelta(seconds=8)
MAX_RECORDED_FAILURES = 10
MAX_STARTED_EVENT_AGE = timedelta(hours=1)
MAX_REMEMBERED_WORKERS = 32
# Failing tasks share one turn among the fairness keys, so any number cannot crowd out the rest.
_FAILING_FAIRNESS_KEY = "\0failing"
# These say nothing against the workflow's code, so they add nothing to the backoff.
_BLAMELESS_CAUSES = ("unhandled_command", "undelivered")


def schedule_if_needed(tx: Transaction, run: Run) -> None:
    if run.task is not None or run.first_task_time is not None:
        return
    has_news = run.waking_event_id > run.completed_started_id or inboxes.has_pending(run)
    if has_news or readers.is_behind(tx, run):
        schedule(tx, run)


def schedule(tx: Transaction, run: Run, attempt: int = 1) -> None:
    _record_scheduled(tx, run, attempt)
    offer(tx, run, is_new_work=True)


def _record_scheduled(tx: Transaction, run: Run, attempt: int) -> None:
    event = unchecked(events.WorkflowTaskScheduled)(
        task_queue=run.options.task_queue,
        attempt=attempt,
        notifications=inboxes.take_pending(tx, run),
    )
    history.record(tx, run, event)


def offer(tx: Transaction, run: Run, *, is_new_work: bool = False) -> None:
    """Puts the task on its queue, unless the run is paused."""
    assert run.task is not None
    run.task.due_time = None
    retract(tx, run)
    if run.chain.paused:
        return
    options, row = run.options, QueuedTask()
    fairness_key = _FAILING_FAIRNESS_KEY if run.task_failures > 1 else options.fairness_key
    ticket = queueing.new_ticket(
        tx, run, "workflow", options.task_queue, options.priority, fairness_key
    )
    queueing.offer(tx, row, ticket, options.limits and run.needed_limits, is_new_work=is_new_work)
    tx.put(pending.key(tx, run.run_id, QueuedTask), row)


def retract(tx: Transaction, run: Run) -> None:
    if (
        run.options.limits
        and run.needed_limits
        and (row := pending.find(tx, run.run_id, QueuedTask))
    ):
        queueing.retract(tx, row)
    pending.remove(tx, run.run_id, QueuedTask)


def is_waiting(run: Run) -> bool:
    """Whether a task is scheduled that will see whatever happens before it starts."""
    return run.task is not None and run.task.started_event_id is None and not run.task.due_time


def start(tx: Transaction, run: Run, ticket: Ticket, poller: Poller) -> None:
    tx.emit(TaskStarted(tx.space, "workflow", *run.type_and_queue, tx.now - ticket.queued_time))
    if ticket.limits:
        run.chain.held_limits = [limit.key for limit in ticket.limits]
    if ticket.poll_id is None:
        retract(tx, run)
    if run.routing != "fixed":
        run.build_id = poller.build_id
    task = run.task
    assert task is not None
    task.is_moved = False
    if task.started_event_id is None:
        _record_started(tx, run, poller)
    elif _needs_new_events(tx, run, poller):
        _record_repeated_failure(tx, run)
        _record_scheduled(tx, run, task.attempt)
        _record_started(tx, run, poller)
    else:
        task.started_time, task.deadline = tx.now, tx.now + run.options.task_timeout
    if run.task_failures and (worker := _worker_hash(poller)) not in run.failed_workers:
        run.failed_workers = [*run.failed_workers, worker][-MAX_REMEMBERED_WORKERS:]


def start_unqueued(tx: Transaction, run: Run, poller: Poller) -> None:
    """For a task that its worker has run already."""
    tx.emit(TaskStarted(tx.space, "workflow", *run.type_and_queue, timedelta(0)))
    _record_scheduled(tx, run, 1)
    _record_started(tx, run, poller)


def _worker_hash(poller: Poller) -> int:
    return crc32(f"{poller.identity}\n{poller.build_id}".encode())


def _needs_new_events(tx: Transaction, run: Run, poller: Poller) -> bool:
    """A repeat that may well succeed should see the time of day, and what has happened since."""
    task, limits = run.task, tx.namespace.history
    assert task and task.started_event_id
    if 2 * run.next_event_id > limits.max_events or 2 * run.history_bytes > limits.max_bytes:
        return False
    return (
        run.waking_event_id > task.started_event_id
        or inboxes.has_pending(run)
        or _worker_hash(poller) not in run.failed_workers
        or task.event_time is None
        or tx.now - task.event_time >= MAX_STARTED_EVENT_AGE
    )


def _record_repeated_failure(tx: Transaction, run: Run) -> None:
    failure = unstash_failure(tx, run.run_id, run.last_task_failure)
    assert failure and run.task
    _record_failure(tx, run, run.task.unrecorded_cause, failure.shortened())


def _record_started(tx: Transaction, run: Run, poller: Poller) -> None:
    task, limits = run.task, tx.namespace.history
    assert task is not None
    suggested = (
        run.next_event_id >= limits.suggest_continue_as_new_events
        or run.history_bytes >= limits.suggest_continue_as_new_bytes
    )
    if run.readings or run.idle_reading_count:
        stream_reads.catch_up(tx, run)
        task.ranges, task.range_bytes = readers.plan_slices(tx, run)
        suggested = suggested or readers.should_let_go(tx, run, task.ranges, task.range_bytes)
    event = unchecked(events.WorkflowTaskStarted)(
        scheduled_event_id=task.scheduled_event_id,
        identity=poller.identity,
        continue_as_new_suggested=suggested,
        build_id=poller.build_id,
    )
    history.record(tx, run, event)


def heartbeat(tx: Transaction, token: Token) -> None:
    if (run := executions.running_task(tx, token)) is None:
        raise task_not_found()
    assert run.task and run.task.started_time
    latest = run.task.started_time + MAX_TASK_DURATION
    run.task.deadline = min(tx.now + run.options.task_timeout, latest)


def report_failure(tx: Transaction, token: Token, request: FailWorkflowTask) -> None:
    """Failures that write no event leave no receipt either, or those would pile up instead."""
    if run := executions.running_task(tx, token):
        if run.task_failures < MAX_RECORDED_FAILURES:
            receipts.give(tx, run, token, "fail")
        fail(tx, run, request.cause, request.failure)
        return
    run = executions.find_open_run(tx, token.execution_id, token.run_id)
    is_still_failing = run and run.task_failures > MAX_RECORDED_FAILURES
    if not (run and is_still_failing and token.event_id > run.completed_started_id):
        receipts.require(tx, token, "fail")


def time_out(tx: Transaction, run: Run) -> None:
    failure = Failure(message="The worker did not answer within the task timeout.", type="Timeout")
    fail(tx, run, None, failure)


def fail(
    tx: Transaction, run: Run, cause: events.TaskFailureCause | None, failure: Failure
) -> None:
    """With no cause, the task timed out."""
    task = run.task
    assert task is not None
    withdrawal.task_failed(tx, run)
    tx.emit(
        AttemptEnded(tx.space, "workflow", *run.type_and_queue, "failed" if cause else "timed_out")
    )
    run.last_task_failure = stash(tx, run.run_id, "task:failure", failure)
    if run.routing != "fixed":
        run.build_id = None
    if cause != "undelivered":
        is_closing = cause == "unhandled_command"
        run.closing_until = tx.now + run.options.task_timeout if is_closing else None
    is_blamed = cause not in _BLAMELESS_CAUSES
    run.task_failures += is_blamed
    if run.task_failures > MAX_RECORDED_FAILURES and cause != "unhandled_command":
        task.attempt, task.unrecorded_cause = task.attempt + 1, cause
        task.started_time = task.deadline = None
    else:
        _record_failure(tx, run, cause, failure)
        _record_scheduled(tx, run, task.attempt + 1)
    if is_blamed and run.task_failures > 1:
        _back_off(tx, run)
    else:
        offer(tx, run)


def _back_off(tx: Transaction, run: Run) -> None:
    assert run.task is not None
    backoff = min(FIRST_BACKOFF * 2 ** min(run.task_failures - 2, 16), LONGEST_BACKOFF)
    run.task.due_time = tx.now + backoff
    retract(tx, run)


def _record_failure(
    tx: Transaction, run: Run, cause: events.TaskFailureCause | None, failure: Failure
) -> None:
    task = run.task
    assert task and task.started_event_id
    ids = {"scheduled_event_id": task.scheduled_event_id, "started_event_id": task.started_event_id}
    if cause is None:
        history.record(tx, run, events.WorkflowTaskTimedOut(**ids))
    else:
        history.record(tx, run, events.WorkflowTaskFailed(**ids, cause=cause, failure=failure))
