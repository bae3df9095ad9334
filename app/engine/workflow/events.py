"""A run's history. Only events with a `workflow_task_completed_event_id` match commands."""

from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, TypeAdapter

from ..channel.notification import Notification
from ..durations import Duration
from ..outcome import EndStatus
from ..shapes import Failure, Shape, Sparse
from ..stream.fields import (
    Lifecycle,
    Owner,
    StreamCursor,
    StreamRange,
    StreamRef,
    TopicFilter,
)
from .arguments import Passed
from .commands import ReadFields
from .options import (
    ActivityFields,
    ParentClosePolicy,
    RunOptions,
    ScheduledBy,
    StartFields,
    Summary,
    TimeoutType,
)

Initiator = Literal["continue_as_new", "retry", "cron"]
TaskFailureCause = Literal[
    "worker_failure",
    "nondeterminism",
    "bad_command",
    "payload_too_large",
    "unhandled_command",
    "undelivered",
    "reset",
]


class BaseEvent(Shape):
    """The id and the time are set when the event is recorded."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    event_id: int = 0
    type: str = ""
    event_time: datetime = datetime.min.replace(tzinfo=UTC)


class CommandEvent(BaseEvent):
    workflow_task_completed_event_id: int | None = None


class Parent(Shape):
    workflow_id: str
    run_id: str
    initiated_event_id: int


class Root(Shape):
    """The run at the top of a tree of child workflows."""

    workflow_id: str
    run_id: str


class WorkflowExecutionStarted(Passed, RunOptions, BaseEvent):
    type: Literal["WorkflowExecutionStarted"] = "WorkflowExecutionStarted"
    workflow_id: str
    original_run_id: str
    """The run that wrote this event. A reset's copy keeps it, so it can seed randomness."""
    first_run_id: str
    memo: dict[str, Any] = Field(default_factory=dict)
    attempt: int = 1
    start_delay: Duration | None = None
    parent: Parent | None = None
    root: Sparse[Root | None] = None
    schedule: Sparse[ScheduledBy | None] = None
    initiator: Initiator | None = None
    continued_run_id: str | None = None
    continued_failure: Failure | None = None
    last_completion_result: Any = None
    cursors: list[StreamCursor] = Field(default_factory=list)


class WorkflowTaskScheduled(BaseEvent):
    type: Literal["WorkflowTaskScheduled"] = "WorkflowTaskScheduled"
    task_queue: str
    attempt: int
    notifications: list[Notification] = Field(default_factory=list)


class WorkflowTaskStarted(BaseEvent):
    type: Literal["WorkflowTaskStarted"] = "WorkflowTaskStarted"
    scheduled_event_id: int
    identity: str | None
    continue_as_new_suggested: bool
    build_id: Sparse[str | None] = None


class TaskEnd(BaseEvent):
    scheduled_event_id: int
    started_event_id: int


class WorkflowTaskCompleted(TaskEnd):
    type: Literal["WorkflowTaskCompleted"] = "WorkflowTaskCompleted"
    consumed_stream_ranges: list[StreamRange] = Field(default_factory=list)
    flags: Sparse[list[str] | None] = None
    """What the worker asked to have recorded, so that a replay behaves as this task did."""


class WorkflowTaskFailed(TaskEnd):
    type: Literal["WorkflowTaskFailed"] = "WorkflowTaskFailed"
    cause: TaskFailureCause
    failure: Failure
    base_run_id: str | None = None
    new_run_id: str | None = None
    """For a reset: the run that goes on from here."""


class WorkflowTaskTimedOut(TaskEnd):
    type: Literal["WorkflowTaskTimedOut"] = "WorkflowTaskTimedOut"


class ActivityTaskScheduled(ActivityFields, CommandEvent):
    type: Literal["ActivityTaskScheduled"] = "ActivityTaskScheduled"
    activity_id: str
    task_queue: str


class ActivityTaskCancelRequested(CommandEvent):
    type: Literal["ActivityTaskCancelRequested"] = "ActivityTaskCancelRequested"
    activity_id: str
    scheduled_event_id: int | None
    """Null if the activity had already finished."""


class ActivityTaskStarted(BaseEvent):
    """The last attempt. It is written with the outcome, so that retries add no events."""

    type: Literal["ActivityTaskStarted"] = "ActivityTaskStarted"
    activity_id: str
    scheduled_event_id: int
    attempt: int
    identity: str | None
    started_time: datetime
    last_failure: Sparse[Failure | None] = None
    """Why the attempt before this one failed."""


class ActivityEnd(BaseEvent):
    activity_id: str = ""
    scheduled_event_id: int = 0
    started_event_id: int | None = None


class ActivityTaskCompleted(ActivityEnd):
    type: Literal["ActivityTaskCompleted"] = "ActivityTaskCompleted"
    result: Any = None


class ActivityTaskFailed(ActivityEnd):
    type: Literal["ActivityTaskFailed"] = "ActivityTaskFailed"
    failure: Failure


class ActivityTaskTimedOut(ActivityEnd):
    type: Literal["ActivityTaskTimedOut"] = "ActivityTaskTimedOut"
    timeout_type: TimeoutType
    failure: Failure


class ActivityTaskCanceled(ActivityEnd):
    type: Literal["ActivityTaskCanceled"] = "ActivityTaskCanceled"
    details: Any = None


class TimerStarted(CommandEvent):
    type: Literal["TimerStarted"] = "TimerStarted"
    timer_id: str
    duration: Duration
    summary: Summary = None


class TimerCanceled(CommandEvent):
    type: Literal["TimerCanceled"] = "TimerCanceled"
    timer_id: str
    started_event_id: int | None
    """Null if the timer had already fired."""


class TimerFired(BaseEvent):
    type: Literal["TimerFired"] = "TimerFired"
    timer_id: str
    started_event_id: int


class MarkerRecorded(CommandEvent):
    type: Literal["MarkerRecorded"] = "MarkerRecorded"
    marker_name: str
    details: Any = None


class UpsertWorkflowSearchAttributesEvent(CommandEvent):
    type: Literal["UpsertWorkflowSearchAttributes"] = "UpsertWorkflowSearchAttributes"
    search_attributes: dict[str, Any]


class MemoUpserted(CommandEvent):
    type: Literal["MemoUpserted"] = "MemoUpserted"
    memo: dict[str, Any]


class Message(Passed, BaseEvent):
    message_number: int = 0
    """Counts the chain's signals and updates. A message keeps it when it moves to another run."""


class WorkflowExecutionSignaled(Message):
    type: Literal["WorkflowExecutionSignaled"] = "WorkflowExecutionSignaled"
    signal_name: str


class WorkflowExecutionUpdateRequested(Message):
    type: Literal["WorkflowExecutionUpdateRequested"] = "WorkflowExecutionUpdateRequested"
    update_id: str
    update_name: str


class WorkflowExecutionUpdateCompleted(CommandEvent):
    type: Literal["WorkflowExecutionUpdateCompleted"] = "WorkflowExecutionUpdateCompleted"
    update_id: str
    result: Any = None
    failure: Failure | None = None


class WorkflowExecutionUpdateRejected(CommandEvent):
    type: Literal["WorkflowExecutionUpdateRejected"] = "WorkflowExecutionUpdateRejected"
    update_id: str
    failure: Failure


class WorkflowExecutionCancelRequested(BaseEvent):
    type: Literal["WorkflowExecutionCancelRequested"] = "WorkflowExecutionCancelRequested"
    reason: str | None = None


class StartChildWorkflowExecutionInitiated(StartFields, CommandEvent):
    type: Literal["StartChildWorkflowExecutionInitiated"] = "StartChildWorkflowExecutionInitiated"
    workflow_id: str
    parent_close_policy: ParentClosePolicy


class SignalExternalWorkflowExecutionInitiated(Passed, CommandEvent):
    type: Literal["SignalExternalWorkflowExecutionInitiated"] = (
        "SignalExternalWorkflowExecutionInitiated"
    )
    workflow_id: str
    run_id: str | None
    first_run_id: Sparse[str | None] = None
    signal_name: str


class RequestCancelExternalWorkflowExecutionInitiated(CommandEvent):
    type: Literal["RequestCancelExternalWorkflowExecutionInitiated"] = (
        "RequestCancelExternalWorkflowExecutionInitiated"
    )
    workflow_id: str
    run_id: str | None
    first_run_id: Sparse[str | None] = None


class ExternalEvent(BaseEvent):
    """News of another workflow, matched to its command by `initiated_event_id`."""

    initiated_event_id: int
    workflow_id: str
    run_id: str | None = None


class ChildWorkflowExecutionStarted(ExternalEvent):
    type: Literal["ChildWorkflowExecutionStarted"] = "ChildWorkflowExecutionStarted"


class ExternalDelivered(ExternalEvent):
    type: Literal["ExternalWorkflowExecutionSignaled", "ExternalWorkflowExecutionCancelRequested"]


class ExternalFailed(ExternalEvent):
    type: Literal[
        "StartChildWorkflowExecutionFailed",
        "SignalExternalWorkflowExecutionFailed",
        "RequestCancelExternalWorkflowExecutionFailed",
    ]
    cause: str
    """The reason that the same call over HTTP would have given."""
    failure: Failure


ChildEndType = Literal[
    "ChildWorkflowExecutionCompleted",
    "ChildWorkflowExecutionFailed",
    "ChildWorkflowExecutionCanceled",
    "ChildWorkflowExecutionTerminated",
    "ChildWorkflowExecutionTimedOut",
]


class ChildWorkflowExecutionEnded(ExternalEvent):
    """The end of the child's whole chain."""

    type: ChildEndType
    started_event_id: int
    result: Any = None
    failure: Failure | None = None


class RunEnd(CommandEvent):
    new_run_id: str | None = None
    """The successor, if the chain goes on."""


class WorkflowExecutionCompleted(RunEnd):
    type: Literal["WorkflowExecutionCompleted"] = "WorkflowExecutionCompleted"
    result: Any = None


class WorkflowExecutionFailed(RunEnd):
    type: Literal["WorkflowExecutionFailed"] = "WorkflowExecutionFailed"
    failure: Failure


class WorkflowExecutionCanceled(RunEnd):
    type: Literal["WorkflowExecutionCanceled"] = "WorkflowExecutionCanceled"
    details: Any = None


class WorkflowExecutionTerminated(RunEnd):
    type: Literal["WorkflowExecutionTerminated"] = "WorkflowExecutionTerminated"
    reason: str | None = None


class WorkflowExecutionTimedOut(RunEnd):
    type: Literal["WorkflowExecutionTimedOut"] = "WorkflowExecutionTimedOut"
    timeout_type: Literal["run", "execution"]


class WorkflowExecutionContinuedAsNew(Passed, RunEnd):
    type: Literal["WorkflowExecutionContinuedAsNew"] = "WorkflowExecutionContinuedAsNew"
    workflow_type: str
    task_queue: str


class WorkflowStreamCreated(StreamRef, CommandEvent):
    type: Literal["WorkflowStreamCreated"] = "WorkflowStreamCreated"
    lifecycle: Lifecycle


class WorkflowStreamRecordsAppended(StreamRef, CommandEvent):
    type: Literal["WorkflowStreamRecordsAppended"] = "WorkflowStreamRecordsAppended"
    from_offset: int
    to_offset: int


class WorkflowStreamClosed(StreamRef, CommandEvent):
    type: Literal["WorkflowStreamClosed"] = "WorkflowStreamClosed"
    offset: int
    status: EndStatus


class WorkflowStreamSubscribed(StreamRef, CommandEvent):
    """Without a `workflow_task_completed_event_id`, a client made the subscription."""

    type: Literal["WorkflowStreamSubscribed"] = "WorkflowStreamSubscribed"
    start_offset: int


class WorkflowStreamReadStarted(ReadFields, CommandEvent):
    type: Literal["WorkflowStreamReadStarted"] = "WorkflowStreamReadStarted"
    incarnation: str | None = None
    start_offset: int | None = None
    """This and `incarnation` are null if the stream does not exist yet."""


class WorkflowStreamReadCompleted(StreamRange, TopicFilter, BaseEvent):
    """A page's records come as the slice that has this event's id.

    A wake has none: its range is empty, and lies where reading should go on.
    """

    type: Literal["WorkflowStreamReadCompleted"] = "WorkflowStreamReadCompleted"
    started_event_id: int
    wake_only: bool
    timed_out: bool = False


class WorkflowStreamCommandFailed(CommandEvent):
    """Stands in for a refused command's event.

    Without a `workflow_task_completed_event_id` it ends the parked read `started_event_id`,
    or else the subscription to the stream.
    """

    type: Literal["WorkflowStreamCommandFailed"] = "WorkflowStreamCommandFailed"
    command: str
    reason: str
    message: str
    stream_name: str | None = None
    stream_id: str | None = None
    owner: Owner | None = None
    incarnation: str | None = None
    started_event_id: int | None = None


class NotificationChannelSubscribed(CommandEvent):
    type: Literal["NotificationChannelSubscribed"] = "NotificationChannelSubscribed"
    channel: str


class NotificationChannelUnsubscribed(CommandEvent):
    type: Literal["NotificationChannelUnsubscribed"] = "NotificationChannelUnsubscribed"
    channel: str


Event = Annotated[
    WorkflowExecutionStarted
    | WorkflowTaskScheduled
    | WorkflowTaskStarted
    | WorkflowTaskCompleted
    | WorkflowTaskFailed
    | WorkflowTaskTimedOut
    | ActivityTaskScheduled
    | ActivityTaskCancelRequested
    | ActivityTaskStarted
    | ActivityTaskCompleted
    | ActivityTaskFailed
    | ActivityTaskTimedOut
    | ActivityTaskCanceled
    | TimerStarted
    | TimerCanceled
    | TimerFired
    | MarkerRecorded
    | UpsertWorkflowSearchAttributesEvent
    | MemoUpserted
    | WorkflowExecutionSignaled
    | WorkflowExecutionUpdateRequested
    | WorkflowExecutionUpdateCompleted
    | WorkflowExecutionUpdateRejected
    | WorkflowExecutionCancelRequested
    | StartChildWorkflowExecutionInitiated
    | SignalExternalWorkflowExecutionInitiated
    | RequestCancelExternalWorkflowExecutionInitiated
    | ChildWorkflowExecutionStarted
    | ChildWorkflowExecutionEnded
    | ExternalDelivered
    | ExternalFailed
    | WorkflowExecutionCompleted
    | WorkflowExecutionFailed
    | WorkflowExecutionCanceled
    | WorkflowExecutionTerminated
    | WorkflowExecutionTimedOut
    | WorkflowExecutionContinuedAsNew
    | WorkflowStreamCreated
    | WorkflowStreamRecordsAppended
    | WorkflowStreamClosed
    | WorkflowStreamSubscribed
    | WorkflowStreamReadStarted
    | WorkflowStreamReadCompleted
    | WorkflowStreamCommandFailed
    | NotificationChannelSubscribed
    | NotificationChannelUnsubscribed,
    Field(discriminator="type"),
]


@cache
def _adapter() -> TypeAdapter[Event]:
    return TypeAdapter(Event)


def decode_event(data: bytes) -> Event:
    return _adapter().validate_json(data)
