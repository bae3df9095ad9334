"""What describe and the lists say of an execution."""

from datetime import datetime
from typing import Any, Literal

from ..channel import inboxes
from ..channel.calls import RunChannel
from ..durations import Duration
from ..outcome import Status
from ..shapes import Failure, Shape
from ..stream import ownership
from ..stream.fields import StreamRef
from ..stream.state import STANDALONE, owned_incarnation
from ..transaction import Transaction
from .events import Parent
from .options import ActivityTimeouts, ParentClosePolicy, RetryPolicy
from .stash import unstash, unstash_failure
from .state import Activity, Execution, Run, StandaloneActivity


class ExecutionSummary(Shape):
    run_id: str
    status: Status
    task_queue: str
    start_time: datetime
    close_time: datetime | None
    search_attributes: dict[str, Any]


class WorkflowSummary(ExecutionSummary):
    workflow_id: str
    workflow_type: str
    first_run_id: str
    memo: dict[str, Any]
    parent: Parent | None


class ActivitySummary(ExecutionSummary):
    activity_id: str
    activity_type: str


class PendingTask(Shape):
    state: Literal["backing_off", "scheduled", "started"]
    attempt: int
    next_attempt_time: datetime | None
    started_time: datetime | None
    last_failure: Failure | None


class PendingActivity(PendingTask, ActivityTimeouts):
    activity_id: str
    activity_type: str
    task_queue: str
    scheduled_event_id: int
    scheduled_time: datetime
    identity: str | None
    heartbeat_time: datetime | None
    heartbeat_details: Any
    cancel_requested: bool


class PendingTimer(Shape):
    timer_id: str
    started_event_id: int
    fire_time: datetime


class PendingChild(Shape):
    workflow_id: str
    workflow_type: str
    run_id: str | None
    initiated_event_id: int
    parent_close_policy: ParentClosePolicy


class OpenStream(Shape):
    stream_name: str | None
    stream_id: str | None
    incarnation: str | None


class Subscription(StreamRef):
    start_offset: int
    offset: int
    """The next offset to consume."""
    floor: int
    ended: bool


class WorkflowDescription(WorkflowSummary):
    state_transition_count: int
    attempt: int
    history_length: int
    history_bytes: int
    new_run_id: str | None
    cancel_requested: bool
    task_timeout: Duration
    run_timeout: Duration | None
    execution_timeout: Duration | None
    retry_policy: RetryPolicy | None
    cron_schedule: str | None
    first_task_time: datetime | None
    """Set while a start delay, a retry's backoff or a cron schedule holds the run back."""
    pending_workflow_task: PendingTask | None
    pending_activities: list[PendingActivity]
    pending_timers: list[PendingTimer]
    pending_children: list[PendingChild]
    pending_updates: list[str]
    parked_reads: list[int]
    """The ids of their WorkflowStreamReadStarted events."""
    streams: list[OpenStream]
    """The open streams that the chain owns."""
    cursors: list[Subscription]
    channels: list[RunChannel]
    """The channels that it subscribes to, and then its linked ones."""


class ActivityDescription(ActivitySummary, PendingActivity):
    state_transition_count: int
    retry_policy: RetryPolicy | None
    streams: list[OpenStream]


def workflow_summary(run: Run, memo: dict[str, Any]) -> WorkflowSummary:
    fields = WorkflowSummary.fields_from(run) | WorkflowSummary.fields_from(run.options)
    return WorkflowSummary(**(fields | {"workflow_id": run.execution_id, "memo": memo}))


def activity_summary(execution: StandaloneActivity) -> ActivitySummary:
    return ActivitySummary(
        **ActivitySummary.fields_from(execution), **ActivitySummary.fields_from(execution.activity)
    )


def describe_workflow(tx: Transaction, run: Run) -> WorkflowDescription:
    summary = workflow_summary(run, unstash(tx, run.run_id, run.memo) or {})
    fields = WorkflowDescription.fields_from(run) | WorkflowDescription.fields_from(run.options)
    return WorkflowDescription(
        **(fields | dict(summary) | {"channels": inboxes.describe(run)}),
        history_length=run.next_event_id - 1,
        pending_workflow_task=_pending_task(tx, run),
        pending_activities=[_pending_activity(tx, run, it) for it in run.activities.values()],
        pending_timers=[
            PendingTimer(timer_id=timer_id, **PendingTimer.fields_from(timer))
            for timer_id, timer in run.timers.items()
        ],
        pending_children=[
            PendingChild(
                **PendingChild.fields_from(child),
                run_id=child.first_run_id,
                initiated_event_id=event_id,
                parent_close_policy=child.policy,
            )
            for event_id, child in run.children.items()
        ],
        pending_updates=list(run.updates),
        parked_reads=list(run.wakes),
        streams=_open_streams(tx, run),
        cursors=[
            Subscription(**dict(it.stream), **Subscription.fields_from(it.cursor), floor=it.floor)
            for it in run.readings.values()
            if it.cursor
        ],
    )


def describe_activity(tx: Transaction, execution: StandaloneActivity) -> ActivityDescription:
    pending = _pending_activity(tx, execution, execution.activity)
    return ActivityDescription(
        **(dict(pending) | dict(activity_summary(execution))),
        state_transition_count=execution.state_transition_count,
        retry_policy=execution.activity.retry_policy,
        streams=_open_streams(tx, execution),
    )


def _pending_task(tx: Transaction, run: Run) -> PendingTask | None:
    if (task := run.task) is None:
        return None
    return PendingTask(
        state="started" if task.started_time else "backing_off" if task.due_time else "scheduled",
        attempt=task.attempt,
        next_attempt_time=task.due_time,
        started_time=task.started_time,
        last_failure=unstash_failure(tx, run.run_id, run.last_task_failure),
    )


def _pending_activity(tx: Transaction, execution: Execution, activity: Activity) -> PendingActivity:
    fields = PendingActivity.fields_from(activity) | dict(activity.timeouts)
    fields["last_failure"] = unstash_failure(tx, execution.run_id, activity.last_failure)
    fields["heartbeat_details"] = unstash(tx, execution.run_id, activity.heartbeat_details)
    return PendingActivity(
        **fields,
        state=activity.phase,
        next_attempt_time=activity.attempt_time if activity.phase == "backing_off" else None,
    )


def _open_streams(tx: Transaction, execution: Execution) -> list[OpenStream]:
    return [
        OpenStream(stream_name=None, stream_id=key.name, incarnation=None)
        if key.chain == STANDALONE
        else OpenStream(
            stream_name=key.name, stream_id=None, incarnation=owned_incarnation(key.chain, key.name)
        )
        for key in ownership.open_stream_keys(tx, execution)
    ]
