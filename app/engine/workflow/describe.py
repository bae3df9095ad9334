"""What describe and the lists say of an execution."""

from collections.abc import Sequence
from datetime import datetime
from itertools import accumulate
from typing import Any

from ..channel import inboxes
from ..channel.calls import RunChannel
from ..durations import Duration
from ..outcome import Status
from ..shapes import MAX_PAGE_BYTES, Failure, Shape
from ..stream import ownership
from ..stream.fields import StreamRef
from ..stream.state import STANDALONE, owned_incarnation
from ..transaction import Transaction
from . import activities, idle_readings, pending, stash, waiting
from .arguments import PassedArgs
from .events import Parent, Root
from .options import (
    DEFAULT_PRIORITY,
    ActivityTimeouts,
    Limit,
    ParentClosePolicy,
    RetryPolicy,
    RunOptions,
    ScheduledBy,
)
from .pending import Activity, Child, Counts, Phase, QueuedTask, Timer, Update
from .stash import unstash, unstash_failure
from .state import Execution, Problem, Run, StandaloneActivity
from .waiting import RunWait, TaskWait, Wait


class ExecutionSummary(Shape):
    run_id: str
    status: Status
    task_queue: str
    start_time: datetime
    close_time: datetime | None
    search_attributes: dict[str, Any]
    problem: Problem | None = None
    """Set from a failed attempt until one succeeds."""
    paused: bool = False
    summary: str | None = None


class WorkflowSummary(ExecutionSummary):
    workflow_id: str
    workflow_type: str
    first_run_id: str
    memo: dict[str, Any]
    parent: Parent | None
    root: Root | None = None
    schedule: ScheduledBy | None = None
    build_id: str | None = None
    """The build that it is pinned to, or until it is, the one that is running its task."""


class ActivitySummary(ExecutionSummary):
    activity_id: str
    activity_type: str


class PendingTask(Shape):
    state: Phase
    attempt: int
    next_attempt_time: datetime | None
    started_time: datetime | None
    last_failure: Failure | None
    waiting_for: TaskWait | None = None
    """Why it is not running: its `backoff`, a `resume`, a `limit`, a `build` that has no worker,
    or any `worker`."""
    blocked_by: str | None = None
    """The key of that limit."""
    build_id: str | None = None
    """The only build that may take it."""


class Ordered(Shape):
    priority: int = DEFAULT_PRIORITY
    fairness_key: str | None = None
    limits: list[Limit] = []


class PendingActivity(PendingTask, Ordered, ActivityTimeouts):
    activity_id: str
    activity_type: str
    task_queue: str
    scheduled_event_id: int
    scheduled_time: datetime
    identity: str | None
    heartbeat_time: datetime | None
    heartbeat_details: Any
    cancel_requested: bool
    summary: str | None = None


class PendingTimer(Shape):
    timer_id: str
    started_event_id: int
    fire_time: datetime
    summary: str | None = None


class PendingChild(Shape):
    workflow_id: str
    workflow_type: str
    run_id: str | None
    initiated_event_id: int
    parent_close_policy: ParentClosePolicy
    summary: str | None = None


class PendingCounts(Shape):
    """All that is pending, however many are listed."""

    activities: int = 0
    failing_activities: int = 0
    timers: int = 0
    children: int = 0
    updates: int = 0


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


class WorkflowDescription(Ordered, WorkflowSummary):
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
    last_failure: Failure | None = None
    """Why the run before this one failed, for a retry or a cron run."""
    auto_upgrade: bool = False
    waiting_for: RunWait | None = None
    """The first thing that an open run needs in order to go on."""
    blocked_by: str | None = None
    """The key of a limit that holds back the run, or one of its listed activities."""
    pending_counts: PendingCounts = PendingCounts()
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
    input: Any = None
    args: PassedArgs = None


_LEFT_OUT = Failure(message="The failure is left out, to keep this description small.")


def _listing(execution: Execution) -> dict[str, Any]:
    problem, paused, _ = execution.listed
    return {"problem": problem, "paused": paused}


def _order(source: RunOptions | Activity) -> dict[str, Any]:
    return {"priority": source.priority or DEFAULT_PRIORITY, "limits": source.limits or []}


def workflow_summary(run: Run, memo: dict[str, Any]) -> WorkflowSummary:
    fields = WorkflowSummary.fields_from(run) | WorkflowSummary.fields_from(run.options)
    fields |= _listing(run) | {"workflow_id": run.execution_id, "memo": memo}
    return WorkflowSummary(**fields)


def activity_summary(execution: StandaloneActivity) -> ActivitySummary:
    fields = ActivitySummary.fields_from(execution) | ActivitySummary.fields_from(
        execution.activity
    )
    return ActivitySummary(**(fields | _listing(execution)))


def describe_workflow(tx: Transaction, run: Run, max_pending: int) -> WorkflowDescription:
    stash.require(tx, run.run_id, run.memo, run.last_task_failure, run.continued_failure)
    has_rows = run.task is not None or run.counts != Counts()
    rows = pending.listed(tx, run.run_id, run.counts, max_pending) if has_rows else []
    task = _pending_task(tx, run, next((it for it in rows if isinstance(it, QueuedTask)), None))
    listed = _pending_activities(tx, run, [it for it in rows if isinstance(it, Activity)])
    tasks = [task, *listed] if task else listed
    summary = workflow_summary(run, unstash(tx, run.run_id, run.memo) or {})
    fields = WorkflowDescription.fields_from(run) | WorkflowDescription.fields_from(run.options)
    fields |= dict(summary) | _order(run.options) | {"channels": inboxes.describe(run)}
    return WorkflowDescription(
        **fields,
        history_length=run.next_event_id - 1,
        last_failure=unstash_failure(tx, run.run_id, run.continued_failure),
        auto_upgrade=run.routing == "auto_upgrade",
        waiting_for=waiting.of_run(run, [it.waiting_for for it in tasks]),
        blocked_by=next((it.blocked_by for it in tasks if it.blocked_by), None),
        pending_counts=PendingCounts(**PendingCounts.fields_from(run.counts)),
        pending_workflow_task=task,
        pending_activities=listed,
        pending_timers=[
            PendingTimer(**PendingTimer.fields_from(it)) for it in rows if isinstance(it, Timer)
        ],
        pending_children=[
            PendingChild(
                **PendingChild.fields_from(it),
                run_id=it.first_run_id,
                parent_close_policy=it.policy,
            )
            for it in rows
            if isinstance(it, Child)
        ],
        pending_updates=[it.update_id for it in rows if isinstance(it, Update)],
        parked_reads=list(run.wakes),
        streams=_open_streams(tx, run),
        cursors=[
            Subscription(**dict(it.stream), **Subscription.fields_from(it.cursor), floor=it.floor)
            for it in idle_readings.with_idle(tx, run)
            if it.cursor
        ],
    )


def describe_activity(tx: Transaction, execution: StandaloneActivity) -> ActivityDescription:
    activity = activities.of_standalone(tx, execution)
    stash.require(tx, execution.run_id, activity.input, activity.args)
    (described,) = _pending_activities(tx, execution, [activity])
    return ActivityDescription(
        **(dict(described) | dict(activity_summary(execution))),
        state_transition_count=execution.state_transition_count,
        retry_policy=activity.retry_policy,
        streams=_open_streams(tx, execution),
        input=unstash(tx, execution.run_id, activity.input),
        args=unstash(tx, execution.run_id, activity.args),
    )


def _pending_task(tx: Transaction, run: Run, row: QueuedTask | None) -> PendingTask | None:
    if (task := run.task) is None:
        return None
    state: Phase = (
        "started" if task.started_time else "backing_off" if task.due_time else "scheduled"
    )
    (wait,) = waiting.of_tasks(tx, run, [(state, row.ticket if row else None)])
    return PendingTask(
        **wait._asdict(),
        state=state,
        attempt=task.attempt,
        next_attempt_time=task.due_time,
        started_time=task.started_time,
        last_failure=unstash_failure(tx, run.run_id, run.last_task_failure),
    )


def _pending_activities(
    tx: Transaction, execution: Execution, listed: Sequence[Activity]
) -> list[PendingActivity]:
    """Large failures and heartbeat details are given for as many as fit in a page."""
    sizes = accumulate(stash.size_of(it.last_failure, it.heartbeat_details) for it in listed)
    whole = max(1, sum(size <= MAX_PAGE_BYTES for size in sizes))
    kept = [value for it in listed[:whole] for value in (it.last_failure, it.heartbeat_details)]
    stash.require(tx, execution.run_id, *kept)
    waits = waiting.of_tasks(tx, execution, [(it.phase, it.ticket) for it in listed])
    return [
        _pending_activity(tx, execution.run_id, activity, wait, is_whole=index < whole)
        for index, (activity, wait) in enumerate(zip(listed, waits, strict=True))
    ]


def _pending_activity(
    tx: Transaction, run_id: str, activity: Activity, wait: Wait, *, is_whole: bool
) -> PendingActivity:
    fields = PendingActivity.fields_from(activity) | activity.timeouts.__dict__ | _order(activity)
    failure, details = activity.last_failure, activity.heartbeat_details
    has_failure = is_whole or not stash.size_of(failure)
    fields["last_failure"] = unstash_failure(tx, run_id, failure) if has_failure else _LEFT_OUT
    has_details = is_whole or not stash.size_of(details)
    fields["heartbeat_details"] = unstash(tx, run_id, details) if has_details else None
    return PendingActivity(
        **fields,
        **wait._asdict(),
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
