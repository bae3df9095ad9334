"""An activity's attempts, the same inside a workflow and standing alone.

    scheduled -> started -> finished
        ^           |
        +- backing_off

Every reply is fenced by attempt. Retries add no events.
"""

from collections.abc import Iterable
from typing import Any

from ..errors import WrongState
from ..measures import AttemptEnded, AttemptOutcome, TaskStarted
from ..outcome import Outcome
from ..shapes import Failure
from ..stream import ownership, withdrawal
from ..tokens import Token, task_not_found
from ..transaction import Transaction
from ..unchecked import unchecked
from . import events, executions, history, pending, queueing, receipts, stash
from .options import RetryPolicy
from .pending import Activity
from .queue import Poller
from .stash import unstash, unstash_failure
from .state import Execution, Reply, Run, StandaloneActivity
from .worker_calls import ActivityDetails, ActivityTask, FailActivityTask

DEFAULT_RETRY_POLICY = RetryPolicy()
_OUTCOMES: dict[Reply, AttemptOutcome] = {
    "complete": "completed",
    "fail": "failed",
    "cancel": "canceled",
}


def offer(tx: Transaction, execution: Execution, activity: Activity) -> None:
    """Puts an attempt on its queue, unless the execution is paused."""
    activity.phase, activity.started_time, activity.heartbeat_time = "scheduled", None, None
    activity.attempt_time = tx.now
    execution.count_transition(tx)
    if execution.chain.paused:
        queueing.retract(tx, activity)
        return
    ticket = queueing.new_ticket(
        tx, execution, "activity", activity.task_queue, activity.priority, activity.fairness_key
    )
    ticket.payload_bytes = stash.size_of(*_carried(activity))
    is_new_work = activity.attempt == 1 and activity.scheduled_time == tx.now
    queueing.offer(tx, activity, ticket, activity.limits, is_new_work=is_new_work)


def _carried(activity: Activity) -> tuple[stash.Stashed | None, ...]:
    return activity.input, activity.args, activity.headers, activity.heartbeat_details


def start(tx: Transaction, execution: Execution, activity: Activity, poller: Poller) -> None:
    activity.phase, activity.started_time, activity.identity = "started", tx.now, poller.identity
    execution.count_transition(tx)
    waited = tx.now - activity.attempt_time
    tx.emit(TaskStarted(tx.space, "activity", activity.activity_type, activity.task_queue, waited))


def _count_attempt(tx: Transaction, activity: Activity, outcome: AttemptOutcome) -> None:
    tx.emit(
        AttemptEnded(tx.space, "activity", activity.activity_type, activity.task_queue, outcome)
    )


def token_for(execution: Execution, activity: Activity) -> Token:
    return Token(
        "activity",
        execution.kind,
        execution.execution_id,
        execution.run_id,
        execution.first_run_id,
        activity.scheduled_event_id,
        activity.attempt,
        activity.turn,
    )


def task_for(tx: Transaction, execution: Execution, activity: Activity) -> ActivityTask:
    assert activity.started_time is not None
    stash.require(tx, execution.run_id, *_carried(activity))
    return unchecked(ActivityTask)(
        **ActivityTask.fields_from(activity.timeouts),
        task_token="",
        workflow_id=execution.execution_id if isinstance(execution, Run) else None,
        run_id=execution.run_id,
        activity_id=activity.activity_id,
        activity_type=activity.activity_type,
        input=unstash(tx, execution.run_id, activity.input),
        args=unstash(tx, execution.run_id, activity.args),
        headers=unstash(tx, execution.run_id, activity.headers),
        workflow_type=execution.options.workflow_type if isinstance(execution, Run) else None,
        task_queue=activity.task_queue,
        retry_policy=activity.retry_policy,
        priority=activity.priority,
        fairness_key=activity.fairness_key,
        attempt_time=activity.attempt_time,
        attempt=activity.attempt,
        heartbeat_details=unstash(tx, execution.run_id, activity.heartbeat_details),
        scheduled_time=activity.scheduled_time,
        started_time=activity.started_time,
    )


def _replying(tx: Transaction, token: Token, reply: Reply) -> tuple[Execution, Activity] | None:
    """None if this very reply was stored before."""
    if found := executions.running_activity(tx, token):
        receipts.give(tx, found[0], token, reply)
        _count_attempt(tx, found[1], _OUTCOMES[reply])
    else:
        receipts.require(tx, token, reply)
    return found


def complete(tx: Transaction, token: Token, result: Any) -> None:
    if found := _replying(tx, token, "complete"):
        shape = events.ActivityTaskCompleted
        finish(tx, *found, (unchecked(shape) if type(found[0]) is Run else shape)(result=result))


def fail(tx: Transaction, token: Token, request: FailActivityTask) -> None:
    if found := _replying(tx, token, "fail"):
        _keep_details(tx, *found, request)
        if not _retry(tx, *found, request.failure):
            finish(tx, *found, events.ActivityTaskFailed(failure=request.failure))


def confirm_cancel(tx: Transaction, token: Token, details: Any) -> None:
    if found := _replying(tx, token, "cancel"):
        if not found[1].cancel_requested:
            raise WrongState("Nobody asked to cancel this activity: complete it or fail it.")
        finish(tx, *found, events.ActivityTaskCanceled(details=details))


def heartbeat(tx: Transaction, token: Token, request: ActivityDetails) -> bool:
    """Returns whether the activity has been asked to cancel."""
    if (found := executions.running_activity(tx, token)) is None:
        key = executions.token_key(tx.space, token)
        is_open = executions.find_open(tx, key, token.run_id) is not None
        raise task_not_found(cause="timed_out" if is_open else "run_closed")
    execution, activity = found
    activity.heartbeat_time = tx.now
    execution.count_transition(tx)
    _keep_details(tx, execution, activity, request)
    return activity.cancel_requested


def _keep_details(
    tx: Transaction,
    execution: Execution,
    activity: Activity,
    request: ActivityDetails | FailActivityTask,
) -> None:
    if "details" in request.model_fields_set:
        name = f"{activity.scheduled_event_id}:heartbeat"
        activity.heartbeat_details = stash.stash(tx, execution.run_id, name, request.details)


def cancel_idle(tx: Transaction, execution: Execution, activities: Iterable[Activity]) -> None:
    """A started attempt learns of a cancel from its heartbeat. Any other is canceled at once."""
    idle = [it for it in activities if it.cancel_requested and it.phase != "started"]
    tx.each(idle, lambda activity: finish(tx, execution, activity, events.ActivityTaskCanceled()))


def _retry(tx: Transaction, execution: Execution, activity: Activity, failure: Failure) -> bool:
    backoff = (activity.retry_policy or DEFAULT_RETRY_POLICY).backoff(activity.attempt, failure)
    if backoff is None or activity.cancel_requested:
        return False
    overall = activity.timeouts.schedule_to_close_timeout
    if overall and tx.now + backoff >= activity.scheduled_time + overall:
        return False
    name = f"{activity.scheduled_event_id}:failure"
    activity.last_failure = stash.stash(tx, execution.run_id, name, failure)
    activity.phase, activity.attempt_time = "backing_off", tx.now + backoff
    execution.counts.failing_activities += activity.attempt == 1
    activity.attempt, activity.started_time = activity.attempt + 1, None
    execution.count_transition(tx)
    queueing.retract(tx, activity)
    return True


def pass_deadline(tx: Transaction, execution: Execution, activity: Activity) -> None:
    deadline = activity.next_deadline()
    assert deadline is not None
    if (timeout_type := deadline[1]) is None:
        offer(tx, execution, activity)
        return
    _count_attempt(tx, activity, "timed_out")
    failure = Failure(
        message=f"The activity passed its {timeout_type} timeout.",
        type="Timeout",
        details={"timeout_type": timeout_type},
    )
    if timeout_type in ("start_to_close", "heartbeat") and _retry(tx, execution, activity, failure):
        return
    stash.require(tx, execution.run_id, activity.last_failure, activity.heartbeat_details)
    failure.cause = unstash_failure(tx, execution.run_id, activity.last_failure)
    if (details := unstash(tx, execution.run_id, activity.heartbeat_details)) is not None:
        failure.details["heartbeat_details"] = details
    event = events.ActivityTaskTimedOut(timeout_type=timeout_type, failure=failure)
    finish(tx, execution, activity, event)


def finish(
    tx: Transaction, execution: Execution, activity: Activity, end: events.ActivityEnd
) -> None:
    if not isinstance(execution, Run):
        close_standalone(tx, execution, _outcome(end))
        return
    queueing.retract(tx, activity)
    withdrawal.activity_finished(tx, execution, activity)
    end.activity_id, end.scheduled_event_id = activity.activity_id, activity.scheduled_event_id
    if activity.phase == "started" and activity.started_time:
        started = unchecked(events.ActivityTaskStarted)(
            activity_id=activity.activity_id,
            scheduled_event_id=activity.scheduled_event_id,
            attempt=activity.attempt,
            identity=activity.identity,
            started_time=activity.started_time,
            last_failure=_last_failure(tx, execution, activity),
        )
        end.started_event_id = history.record(tx, execution, started).event_id
    history.record(tx, execution, end)


def _last_failure(tx: Transaction, run: Run, activity: Activity) -> Failure | None:
    """It is only for people, so it is kept whole only while the history has plenty of room."""
    failure = unstash_failure(tx, run.run_id, activity.last_failure)
    has_room = 4 * run.history_bytes < tx.namespace.history.max_bytes
    return failure if failure is None or has_room else failure.shortened()


def of_standalone(tx: Transaction, execution: StandaloneActivity) -> Activity:
    if execution.is_open:
        return pending.get(tx, execution.run_id, Activity, 0)
    return execution.activity


def close_standalone(tx: Transaction, execution: StandaloneActivity, outcome: Outcome) -> None:
    activity = execution.activities[0] = of_standalone(tx, execution)
    queueing.retract(tx, activity)
    withdrawal.activity_finished(tx, execution, activity)
    pending.remove(tx, execution.run_id, Activity, 0)
    ownership.close_all(tx, execution, outcome)
    executions.mark_closed(tx, execution, outcome.status, outcome)


def _outcome(end: events.ActivityEnd) -> Outcome:
    match end:
        case events.ActivityTaskCompleted():
            return Outcome(status="completed", result=end.result)
        case events.ActivityTaskFailed():
            return Outcome(status="failed", failure=end.failure)
        case events.ActivityTaskTimedOut():
            return Outcome(status="timed_out", failure=end.failure)
    assert isinstance(end, events.ActivityTaskCanceled)
    return Outcome.canceled(end.details)
