"""A run's one outstanding workflow task.

    (none) -> scheduled -> started -> completed -> (none)
                  ^           |
                  +- failed or timed out, after a backoff

Events that land while a task is started belong to the next one.
"""

from datetime import timedelta

from ..channel import inboxes
from ..shapes import Failure
from ..stream import withdrawal
from ..tokens import Token, task_not_found
from ..transaction import Transaction
from . import events, executions, history, queue, readers, requests, stream_reads
from .options import MAX_TASK_DURATION
from .queue import WORKFLOW_TASK_SLOT, Poller
from .stash import stash
from .state import Run
from .worker_calls import FailWorkflowTask

FIRST_BACKOFF = timedelta(seconds=1)
LONGEST_BACKOFF = timedelta(minutes=5)
# These say nothing against the workflow's code, so they add nothing to the backoff.
_BLAMELESS_CAUSES = ("unhandled_command", "undelivered")


def schedule_if_needed(tx: Transaction, run: Run) -> None:
    if run.task is not None or run.first_task_time is not None:
        return
    has_news = run.waking_event_id > run.completed_started_id or inboxes.has_pending(run)
    if has_news or readers.is_behind(tx, run):
        schedule(tx, run)


def schedule(tx: Transaction, run: Run, attempt: int = 1, backoff: timedelta | None = None) -> None:
    event = events.WorkflowTaskScheduled(
        task_queue=run.options.task_queue,
        attempt=attempt,
        notifications=inboxes.take_pending(tx, run),
    )
    history.record(tx, run, event)
    assert run.task is not None
    if backoff:
        run.task.due_time = tx.now + backoff
        queue.retract(tx, run.run_id, WORKFLOW_TASK_SLOT)
    else:
        offer(tx, run)


def offer(tx: Transaction, run: Run) -> None:
    assert run.task is not None
    run.task.due_time = None
    queue.offer(tx, run, WORKFLOW_TASK_SLOT, "workflow", run.options.task_queue)


def is_waiting(run: Run) -> bool:
    return run.task is not None and run.task.started_event_id is None and not run.task.due_time


def start(tx: Transaction, run: Run, poller: Poller) -> None:
    task, limits = run.task, tx.namespace.history
    assert task is not None
    suggested = (
        run.next_event_id >= limits.suggest_continue_as_new_events
        or run.history_bytes >= limits.suggest_continue_as_new_bytes
    )
    if run.readings:
        stream_reads.catch_up(tx, run)
        task.ranges, task.range_bytes = readers.plan_slices(tx, run)
        suggested = suggested or readers.should_let_go(tx, run, task.ranges, task.range_bytes)
    event = events.WorkflowTaskStarted(
        scheduled_event_id=task.scheduled_event_id,
        identity=poller.identity,
        continue_as_new_suggested=suggested,
    )
    history.record(tx, run, event)
    queue.take(tx, run, WORKFLOW_TASK_SLOT, "workflow", run.options.task_queue, poller)


def heartbeat(tx: Transaction, token: Token) -> None:
    if (run := executions.running_task(tx, token)) is None:
        raise task_not_found()
    assert run.task and run.task.started_time
    latest = run.task.started_time + MAX_TASK_DURATION
    run.task.deadline = min(tx.now + run.options.task_timeout, latest)


def report_failure(tx: Transaction, token: Token, request: FailWorkflowTask) -> None:
    if run := executions.running_task(tx, token):
        requests.give_receipt(tx, token, "fail")
        fail(tx, run, request.cause, request.failure)
    else:
        requests.require_receipt(tx, token, "fail")


def time_out(tx: Transaction, run: Run) -> None:
    failure = Failure(message="The worker did not answer within the task timeout.", type="Timeout")
    fail(tx, run, None, failure)


def fail(
    tx: Transaction, run: Run, cause: events.TaskFailureCause | None, failure: Failure
) -> None:
    """With no cause, the task timed out."""
    task = run.task
    assert task and task.started_event_id
    withdrawal.task_failed(tx, run)
    ids = {"scheduled_event_id": task.scheduled_event_id, "started_event_id": task.started_event_id}
    if cause is None:
        history.record(tx, run, events.WorkflowTaskTimedOut(**ids))
    else:
        history.record(tx, run, events.WorkflowTaskFailed(**ids, cause=cause, failure=failure))
    run.last_task_failure = stash(tx, run.run_id, "task:failure", failure)
    if cause != "undelivered":
        is_closing = cause == "unhandled_command"
        run.closing_until = tx.now + run.options.task_timeout if is_closing else None
    backoff = None
    if cause not in _BLAMELESS_CAUSES:
        run.task_failures += 1
        if run.task_failures > 1:
            backoff = min(FIRST_BACKOFF * 2 ** min(run.task_failures - 2, 16), LONGEST_BACKOFF)
    schedule(tx, run, task.attempt + 1, backoff)
