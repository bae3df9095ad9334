"""What each event does to its run's state.

Live runs and resets share this one fold, so a copied history gives the state that the original had.
It queues nothing and touches no other execution or stream.
"""

from collections.abc import Callable
from datetime import timedelta
from functools import cache, lru_cache
from typing import Any, TypeVar

from ..channel.state import Inbox, RunChannels
from ..stream.fields import StreamRef
from ..transaction import Transaction
from ..unchecked import StandIn
from . import events, pending
from .commands import ReadFields
from .options import ActivityFields, ActivityTimeouts
from .pending import Activity, Child, Message, Timer, Update
from .search_attributes import merged
from .stash import discard, stash, unstash
from .state import Cursor, Reading, Run, Task, Wake

Step = Callable[[Transaction, Run, Any], None]
StepT = TypeVar("StepT", bound=Step)

_steps: dict[type, Step] = {}
# Besides what commands write, only these call for no workflow task.
_QUIET = (
    events.WorkflowTaskScheduled,
    events.WorkflowTaskStarted,
    events.WorkflowTaskCompleted,
    events.WorkflowTaskFailed,
    events.WorkflowTaskTimedOut,
    events.RunEnd,
)


def evolve(tx: Transaction, run: Run, event: events.BaseEvent) -> None:
    shape = event.shape if isinstance(event, StandIn) else type(event)
    if step := _steps.get(shape):
        step(tx, run, event)
    if getattr(event, "workflow_task_completed_event_id", None):
        run.completed_end_id = event.event_id
        if shape is events.WorkflowStreamCommandFailed:
            run.waking_event_id = event.event_id
    elif not _is_quiet(shape):
        run.waking_event_id = event.event_id


@cache
def _is_quiet(shape: type) -> bool:
    return issubclass(shape, _QUIET)


def _on(*kinds: type[events.BaseEvent]) -> Callable[[StepT], StepT]:
    def register(step: StepT) -> StepT:
        _steps.update(dict.fromkeys(kinds, step))
        return step

    return register


def add_activity(
    tx: Transaction,
    run_id: str,
    fields: ActivityFields,
    activity_id: str,
    queue: str,
    event_id: int,
) -> Activity:
    activity = Activity(
        activity_id=activity_id,
        activity_type=fields.activity_type,
        task_queue=queue,
        scheduled_event_id=event_id,
        scheduled_time=tx.now,
        attempt_time=tx.now,
        input=stash(tx, run_id, f"{event_id}:input", fields.input),
        timeouts=_timeouts(
            fields.start_to_close_timeout,
            fields.schedule_to_close_timeout,
            fields.schedule_to_start_timeout,
            fields.heartbeat_timeout,
        ),
        retry_policy=fields.retry_policy,
        priority=fields.priority,
        fairness_key=fields.fairness_key,
        limits=fields.limits or [],
        summary=fields.summary,
    )
    if fields.args is not None:
        activity.args = stash(tx, run_id, f"{event_id}:args", fields.args)
    if fields.headers:
        activity.headers = stash(tx, run_id, f"{event_id}:headers", fields.headers)
    pending.add(tx, run_id, activity, event_id)
    return activity


@lru_cache(maxsize=256)
def _timeouts(*values: timedelta | None) -> ActivityTimeouts:
    """A fan-out's activities have the same timeouts, and nothing changes them."""
    return ActivityTimeouts(**dict(zip(ActivityTimeouts.model_fields, values, strict=True)))


def hold(run: Run, stream: StreamRef, offset: int) -> Reading:
    """Lower the run's floor on a stream to `offset`."""
    reading = run.readings.get(stream.incarnation)
    if reading is None:
        reference = StreamRef(**StreamRef.fields_from(stream))
        reading = run.readings[stream.incarnation] = Reading(stream=reference, floor=offset)
    reading.floor = min(reading.floor, offset)
    return reading


def _subscribe(run: Run, stream: StreamRef, offset: int) -> None:
    reading = hold(run, stream, offset)
    reading.cursor = reading.cursor or Cursor(start_offset=offset, offset=offset)


@_on(events.WorkflowExecutionStarted)
def _started(tx: Transaction, run: Run, event: events.WorkflowExecutionStarted) -> None:
    run.attempt, run.parent = event.attempt, event.parent
    run.root, run.schedule = event.root, event.schedule
    run.memo = stash(tx, run.run_id, "memo", event.memo) if event.memo else None
    if event.continued_failure:
        run.continued_failure = stash(tx, run.run_id, "failure", event.continued_failure)
    for cursor in event.cursors:
        _subscribe(run, cursor, cursor.from_offset)


@_on(events.WorkflowTaskScheduled)
def _task_scheduled(tx: Transaction, run: Run, event: events.WorkflowTaskScheduled) -> None:
    run.task = Task(scheduled_event_id=event.event_id, attempt=event.attempt)
    run.first_task_time = None


@_on(events.WorkflowTaskStarted)
def _task_started(tx: Transaction, run: Run, event: events.WorkflowTaskStarted) -> None:
    assert run.task
    run.task.started_event_id, run.task.started_time = event.event_id, event.event_time
    run.task.event_time = event.event_time
    run.task.deadline = event.event_time + run.options.task_timeout
    run.task.continue_as_new_suggested = event.continue_as_new_suggested


@_on(events.WorkflowTaskCompleted)
def _task_completed(tx: Transaction, run: Run, event: events.WorkflowTaskCompleted) -> None:
    assert run.task
    run.completed_started_time = run.task.event_time
    run.failed_workers = []
    run.task, run.task_failures, run.last_task_failure, run.closing_until = None, 0, None, None
    run.completed_scheduled_id = event.scheduled_event_id
    run.completed_started_id, run.completed_end_id = event.started_event_id, event.event_id
    for consumed in event.consumed_stream_ranges:
        reading = hold(run, consumed, consumed.from_offset)
        reading.has_consumed = True
        if reading.cursor:
            reading.cursor.offset, reading.cursor.ended = consumed.to_offset, consumed.done
            reading.cursor.served_event_id = event.event_id


@_on(events.WorkflowTaskFailed, events.WorkflowTaskTimedOut)
def _task_failed(tx: Transaction, run: Run, event: events.TaskEnd) -> None:
    run.task = None


@_on(events.ActivityTaskScheduled)
def _activity_scheduled(tx: Transaction, run: Run, event: events.ActivityTaskScheduled) -> None:
    add_activity(tx, run.run_id, event, event.activity_id, event.task_queue, event.event_id)
    run.counts.activities += 1


@_on(events.ActivityTaskCancelRequested)
def _activity_cancel(tx: Transaction, run: Run, event: events.ActivityTaskCancelRequested) -> None:
    if event.scheduled_event_id is not None:
        pending.get(tx, run.run_id, Activity, event.scheduled_event_id).cancel_requested = True


@_on(
    events.ActivityTaskCompleted,
    events.ActivityTaskFailed,
    events.ActivityTaskTimedOut,
    events.ActivityTaskCanceled,
)
def _activity_ended(tx: Transaction, run: Run, event: events.ActivityEnd) -> None:
    it = pending.get(tx, run.run_id, Activity, event.scheduled_event_id)
    discard(tx, run.run_id, it.input, it.args, it.headers, it.heartbeat_details, it.last_failure)
    pending.remove(tx, run.run_id, Activity, event.scheduled_event_id)
    run.counts.activities -= 1
    run.counts.failing_activities -= it.attempt > 1


@_on(events.TimerStarted)
def _timer_started(tx: Transaction, run: Run, event: events.TimerStarted) -> None:
    timer = Timer(
        timer_id=event.timer_id,
        started_event_id=event.event_id,
        duration=event.duration,
        fire_time=tx.now + event.duration,
        summary=event.summary,
    )
    pending.add(tx, run.run_id, timer, event.timer_id)
    run.counts.timers += 1


@_on(events.TimerFired, events.TimerCanceled)
def _timer_ended(
    tx: Transaction, run: Run, event: events.TimerFired | events.TimerCanceled
) -> None:
    if event.started_event_id is not None:
        pending.remove(tx, run.run_id, Timer, event.timer_id)
        run.counts.timers -= 1


@_on(events.UpsertWorkflowSearchAttributesEvent)
def _upserted(tx: Transaction, run: Run, event: events.UpsertWorkflowSearchAttributesEvent) -> None:
    attributes = merged(run.options.search_attributes, event.search_attributes)
    run.options = run.options.model_copy(update={"search_attributes": attributes})


@_on(events.MemoUpserted)
def _memo_upserted(tx: Transaction, run: Run, event: events.MemoUpserted) -> None:
    memo = merged(unstash(tx, run.run_id, run.memo) or {}, event.memo)
    run.memo = stash(tx, run.run_id, "memo", memo)


@_on(events.WorkflowExecutionSignaled, events.WorkflowExecutionUpdateRequested)
def _message(tx: Transaction, run: Run, event: events.Message) -> None:
    run.message_event_id = event.event_id
    if isinstance(event, events.WorkflowExecutionUpdateRequested):
        update = Update(initiated_event_id=event.event_id, update_id=event.update_id)
        pending.add(tx, run.run_id, update, event.update_id)
        run.counts.updates += 1


@_on(events.WorkflowExecutionUpdateCompleted, events.WorkflowExecutionUpdateRejected)
def _update_ended(
    tx: Transaction,
    run: Run,
    event: events.WorkflowExecutionUpdateCompleted | events.WorkflowExecutionUpdateRejected,
) -> None:
    pending.remove(tx, run.run_id, Update, event.update_id)
    run.counts.updates -= 1


@_on(events.WorkflowExecutionCancelRequested)
def _cancel_requested(tx: Transaction, run: Run, event: events.BaseEvent) -> None:
    run.cancel_requested = True


@_on(events.StartChildWorkflowExecutionInitiated)
def _child_initiated(
    tx: Transaction, run: Run, event: events.StartChildWorkflowExecutionInitiated
) -> None:
    child = Child(
        initiated_event_id=event.event_id,
        workflow_id=event.workflow_id,
        workflow_type=event.workflow_type,
        policy=event.parent_close_policy,
        summary=event.summary,
    )
    pending.add(tx, run.run_id, child, event.event_id)
    run.counts.children += 1


@_on(events.ChildWorkflowExecutionStarted)
def _child_started(tx: Transaction, run: Run, event: events.ExternalEvent) -> None:
    child = pending.get(tx, run.run_id, Child, event.initiated_event_id)
    child.first_run_id, child.started_event_id = event.run_id, event.event_id


@_on(
    events.SignalExternalWorkflowExecutionInitiated,
    events.RequestCancelExternalWorkflowExecutionInitiated,
)
def _outgoing(tx: Transaction, run: Run, event: events.BaseEvent) -> None:
    pending.add(tx, run.run_id, Message(initiated_event_id=event.event_id), event.event_id)
    run.counts.messages += 1


@_on(events.ChildWorkflowExecutionEnded, events.ExternalDelivered, events.ExternalFailed)
def _external_ended(tx: Transaction, run: Run, event: events.ExternalEvent) -> None:
    has_ended = isinstance(event, events.ChildWorkflowExecutionEnded)
    if has_ended or event.type == "StartChildWorkflowExecutionFailed":
        pending.remove(tx, run.run_id, Child, event.initiated_event_id)
        run.counts.children -= 1
    else:
        pending.remove(tx, run.run_id, Message, event.initiated_event_id)
        run.counts.messages -= 1


@_on(events.WorkflowStreamSubscribed)
def _subscribed(tx: Transaction, run: Run, event: events.WorkflowStreamSubscribed) -> None:
    _subscribe(run, event, event.start_offset)


@_on(events.WorkflowStreamReadStarted)
def _read_started(tx: Transaction, run: Run, event: events.WorkflowStreamReadStarted) -> None:
    if event.wake_only:
        run.wakes[event.event_id] = Wake(
            read=ReadFields(**ReadFields.fields_from(event)),
            deadline=tx.now + event.wait if event.wait else None,
            parked_time=tx.now,
            incarnation=event.incarnation,
            offset=event.start_offset or 0,
            look_time=None if event.incarnation else tx.now,
        )
    if event.incarnation is not None and event.start_offset is not None:
        hold(run, StreamRef(**StreamRef.fields_from(event)), event.start_offset)


@_on(events.WorkflowStreamReadCompleted)
def _read_completed(tx: Transaction, run: Run, event: events.WorkflowStreamReadCompleted) -> None:
    run.wakes.pop(event.started_event_id, None)
    if event.to_offset > event.from_offset:
        hold(run, event, event.from_offset).has_consumed = True


@_on(events.WorkflowStreamCommandFailed)
def _stream_failed(tx: Transaction, run: Run, event: events.WorkflowStreamCommandFailed) -> None:
    if event.started_event_id is not None:
        del run.wakes[event.started_event_id]
    elif event.workflow_task_completed_event_id is None and event.incarnation is not None:
        run.readings[event.incarnation].cursor = None


@_on(events.NotificationChannelSubscribed)
def _joined(tx: Transaction, run: Run, event: events.NotificationChannelSubscribed) -> None:
    run.channels = run.channels or RunChannels()
    run.channels.subscribed.setdefault(event.channel, Inbox())


@_on(events.NotificationChannelUnsubscribed)
def _left(tx: Transaction, run: Run, event: events.NotificationChannelUnsubscribed) -> None:
    if run.channels is not None:
        run.channels.subscribed.pop(event.channel, None)
