"""An activity's attempts, the same inside a workflow and standing alone.

    scheduled -> started -> finished
        ^           |
        +- backing_off

Every reply is fenced by attempt. Retries add no events.
"""

from datetime import datetime
from typing import Any

from ..errors import WrongState
from ..outcome import Outcome
from ..shapes import Failure
from ..stream import ownership, withdrawal
from ..tokens import Token, task_not_found
from ..transaction import Transaction
from . import events, executions, history, queue, requests
from .options import RetryPolicy, TimeoutType
from .queue import Poller
from .stash import stash, unstash, unstash_failure
from .state import Activity, Execution, Run
from .worker_calls import ActivityDetails, ActivityTask, FailActivityTask

DEFAULT_RETRY_POLICY = RetryPolicy()


def offer(tx: Transaction, execution: Execution, activity: Activity) -> None:
    activity.phase, activity.started_time, activity.heartbeat_time = "scheduled", None, None
    activity.attempt_time = tx.now
    execution.count_transition(tx)
    details = activity.heartbeat_details
    size = (activity.input.size or 0) + (details.size or 0 if details else 0)
    slot = str(activity.scheduled_event_id)
    queue.offer(tx, execution, slot, "activity", activity.task_queue, payload_bytes=size)


def start(tx: Transaction, execution: Execution, activity: Activity, poller: Poller) -> None:
    activity.phase, activity.started_time, activity.identity = "started", tx.now, poller.identity
    execution.count_transition(tx)
    slot = str(activity.scheduled_event_id)
    queue.take(tx, execution, slot, "activity", activity.task_queue, poller)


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
    return ActivityTask(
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
        attempt_time=activity.attempt_time,
        attempt=activity.attempt,
        heartbeat_details=unstash(tx, execution.run_id, activity.heartbeat_details),
        scheduled_time=activity.scheduled_time,
        started_time=activity.started_time,
    )


def _replying(
    tx: Transaction, token: Token, reply: requests.Reply
) -> tuple[Execution, Activity] | None:
    """None if this very reply was stored before."""
    if found := executions.running_activity(tx, token):
        requests.give_receipt(tx, token, reply)
    else:
        requests.require_receipt(tx, token, reply)
    return found


def complete(tx: Transaction, token: Token, result: Any) -> None:
    if found := _replying(tx, token, "complete"):
        finish(tx, *found, events.ActivityTaskCompleted(result=result))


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
        raise task_not_found()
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
        slot = f"{activity.scheduled_event_id}:heartbeat"
        activity.heartbeat_details = stash(tx, execution.run_id, slot, request.details)


def cancel_if_idle(tx: Transaction, execution: Execution, activity: Activity) -> None:
    """A started attempt learns of a cancel from its heartbeat. Any other is canceled at once."""
    if activity.cancel_requested and activity.phase != "started":
        finish(tx, execution, activity, events.ActivityTaskCanceled())


def _retry(tx: Transaction, execution: Execution, activity: Activity, failure: Failure) -> bool:
    backoff = (activity.retry_policy or DEFAULT_RETRY_POLICY).backoff(activity.attempt, failure)
    if backoff is None or activity.cancel_requested:
        return False
    overall = activity.timeouts.schedule_to_close_timeout
    if overall and tx.now + backoff >= activity.scheduled_time + overall:
        return False
    slot = f"{activity.scheduled_event_id}:failure"
    activity.last_failure = stash(tx, execution.run_id, slot, failure)
    activity.phase, activity.attempt_time = "backing_off", tx.now + backoff
    activity.attempt, activity.started_time = activity.attempt + 1, None
    execution.count_transition(tx)
    queue.retract(tx, execution.run_id, str(activity.scheduled_event_id))
    return True


def next_deadline(activity: Activity) -> tuple[datetime, TimeoutType | None] | None:
    """The next timeout, or with no timeout type, the end of the backoff."""
    timeouts = activity.timeouts
    deadlines: list[tuple[datetime, TimeoutType | None]] = []
    if timeouts.schedule_to_close_timeout:
        deadline = activity.scheduled_time + timeouts.schedule_to_close_timeout
        deadlines.append((deadline, "schedule_to_close"))
    if activity.phase == "backing_off":
        deadlines.append((activity.attempt_time, None))
    elif activity.started_time is None:
        if timeouts.schedule_to_start_timeout:
            deadline = activity.attempt_time + timeouts.schedule_to_start_timeout
            deadlines.append((deadline, "schedule_to_start"))
    else:
        if timeouts.start_to_close_timeout:
            deadline = activity.started_time + timeouts.start_to_close_timeout
            deadlines.append((deadline, "start_to_close"))
        if timeouts.heartbeat_timeout:
            last_sign = activity.heartbeat_time or activity.started_time
            deadlines.append((last_sign + timeouts.heartbeat_timeout, "heartbeat"))
    return min(deadlines, key=lambda entry: entry[0], default=None)


def pass_deadline(
    tx: Transaction, execution: Execution, activity: Activity, timeout_type: TimeoutType | None
) -> None:
    if timeout_type is None:
        offer(tx, execution, activity)
        return
    failure = Failure(
        message=f"The activity passed its {timeout_type} timeout.",
        type="Timeout",
        details={"timeout_type": timeout_type},
    )
    if timeout_type in ("start_to_close", "heartbeat") and _retry(tx, execution, activity, failure):
        return
    failure.cause = unstash_failure(tx, execution.run_id, activity.last_failure)
    event = events.ActivityTaskTimedOut(timeout_type=timeout_type, failure=failure)
    finish(tx, execution, activity, event)


def finish(
    tx: Transaction, execution: Execution, activity: Activity, end: events.ActivityEnd
) -> None:
    if not isinstance(execution, Run):
        close_standalone(tx, execution, activity, _outcome(end))
        return
    abandon(tx, execution, activity)
    end.activity_id, end.scheduled_event_id = activity.activity_id, activity.scheduled_event_id
    if activity.phase == "started" and activity.started_time:
        started = events.ActivityTaskStarted(
            activity_id=activity.activity_id,
            scheduled_event_id=activity.scheduled_event_id,
            attempt=activity.attempt,
            identity=activity.identity,
            started_time=activity.started_time,
        )
        end.started_event_id = history.record(tx, execution, started).event_id
    history.record(tx, execution, end)


def abandon(tx: Transaction, execution: Execution, activity: Activity) -> None:
    """No attempt will run any more."""
    queue.retract(tx, execution.run_id, str(activity.scheduled_event_id))
    withdrawal.activity_finished(tx, execution, activity)


def close_standalone(
    tx: Transaction, execution: Execution, activity: Activity, outcome: Outcome
) -> None:
    abandon(tx, execution, activity)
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
