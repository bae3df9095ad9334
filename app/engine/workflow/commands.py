"""What a workflow task may ask for. Each command writes one event, in command order."""

from datetime import timedelta
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ..durations import Duration, PositiveDuration
from ..shapes import (
    MAX_PAGE_ITEMS,
    BoundedFailure,
    Count,
    Flag,
    Id,
    JsonObject,
    Name,
    Payload,
    PositiveCount,
    Shape,
)
from ..stream.calls import NewRecords
from ..stream.fields import (
    Closing,
    Lifecycle,
    ReadAddress,
    Start,
    StreamAddress,
    TopicFilter,
    at_most_one,
)
from .arguments import Arguments
from .options import (
    ActivityFields,
    Order,
    ParentClosePolicy,
    RetryPolicy,
    StartFields,
    Summary,
    TaskTimeout,
)
from .search_attributes import SearchAttributes


class ScheduleActivityTask(ActivityFields):
    type: Literal["ScheduleActivityTask"]
    activity_id: Id
    task_queue: Id | None = None
    """The default is the workflow's."""


class RequestCancelActivityTask(Shape):
    type: Literal["RequestCancelActivityTask"]
    activity_id: Id


class StartTimer(Shape):
    type: Literal["StartTimer"]
    timer_id: Id
    duration: Duration
    summary: Summary = None


class CancelTimer(Shape):
    type: Literal["CancelTimer"]
    timer_id: Id


class RecordMarker(Shape):
    type: Literal["RecordMarker"]
    marker_name: Id
    details: Payload = None


class StartChildWorkflowExecution(StartFields):
    type: Literal["StartChildWorkflowExecution"]
    workflow_id: Id
    task_queue: Id | None = None  # type: ignore[assignment]
    """The default is the parent's."""
    parent_close_policy: ParentClosePolicy = "terminate"


class OtherWorkflow(Shape):
    workflow_id: Id
    run_id: Id | None = None
    first_run_id: Id | None = None
    """Reach only the chain that began with this run, whichever of its runs is open."""


class SignalExternalWorkflowExecution(Arguments, OtherWorkflow):
    type: Literal["SignalExternalWorkflowExecution"]
    signal_name: Id


class RequestCancelExternalWorkflowExecution(OtherWorkflow):
    type: Literal["RequestCancelExternalWorkflowExecution"]


class CompleteUpdate(Shape):
    """The handler ran, and returned `result` or raised `failure`."""

    type: Literal["CompleteUpdate"]
    update_id: Id
    result: Payload = None
    failure: BoundedFailure | None = None


class RejectUpdate(Shape):
    type: Literal["RejectUpdate"]
    update_id: Id
    failure: BoundedFailure


class UpsertWorkflowSearchAttributes(Shape):
    type: Literal["UpsertWorkflowSearchAttributes"]
    search_attributes: SearchAttributes
    """A null removes its attribute."""


class UpsertMemo(Shape):
    type: Literal["UpsertMemo"]
    memo: JsonObject
    """A null removes its key."""


class CompleteWorkflowExecution(Shape):
    type: Literal["CompleteWorkflowExecution"]
    result: Payload = None


class FailWorkflowExecution(Shape):
    type: Literal["FailWorkflowExecution"]
    failure: BoundedFailure


class CancelWorkflowExecution(Shape):
    type: Literal["CancelWorkflowExecution"]
    details: Payload = None


class CarriedCursor(ReadAddress):
    incarnation: Id | None = None
    from_offset: Count


class ContinueAsNewWorkflowExecution(Order, Arguments):
    """A start field that is left out keeps its value."""

    type: Literal["ContinueAsNewWorkflowExecution"]
    cursors: Annotated[list[CarriedCursor], Field(max_length=MAX_PAGE_ITEMS)] | None = None
    """The subscriptions to carry on. The default is all, from where they stand."""
    workflow_type: Id | None = None
    task_queue: Id | None = None
    run_timeout: PositiveDuration | None = None
    task_timeout: TaskTimeout | None = None
    retry_policy: RetryPolicy | None = None
    start_delay: Duration | None = None
    memo: JsonObject | None = None
    search_attributes: SearchAttributes | None = None


class CreateStream(StreamAddress):
    """With `stream_id`, creates that stream or adopts an open one of clients."""

    type: Literal["CreateStream"]
    lifecycle: Lifecycle | None = None


class AppendStreamRecords(StreamAddress):
    type: Literal["AppendStreamRecords"]
    records: NewRecords


class CloseStream(StreamAddress, Closing):
    type: Literal["CloseStream"]


class SubscribeStream(ReadAddress, Start):
    type: Literal["SubscribeStream"]
    stream_name_or_id: Name | None = None
    """The chain's stream of that name, else the standalone one, else a new owned one."""

    @model_validator(mode="after")
    def _stands_alone(self) -> Self:
        for other in ("stream_name", "stream_id", "owner"):
            at_most_one(self, "stream_name_or_id", other)
        return self


class ReadFields(ReadAddress, TopicFilter):
    from_offset: Count | None = None
    start: Literal["earliest", "tail"] | None = None
    max_records: PositiveCount = MAX_PAGE_ITEMS
    wake_only: Flag = False
    """Deliver no records. Park until there is a match, the stream closes or `wait` runs out."""
    wait: PositiveDuration | None = None
    """The default is for ever."""
    create_wait: Duration = timedelta(0)
    """How long a `wake_only` read waits for a stream that does not exist yet."""

    @model_validator(mode="after")
    def _has_one_start(self) -> Self:
        at_most_one(self, "from_offset", "start")
        return self


class ReadStream(ReadFields):
    type: Literal["ReadStream"]


class SubscribeNotificationChannel(Shape):
    type: Literal["SubscribeNotificationChannel"]
    channel: Id


class UnsubscribeNotificationChannel(Shape):
    type: Literal["UnsubscribeNotificationChannel"]
    channel: Id


ClosingCommand = (
    CompleteWorkflowExecution
    | FailWorkflowExecution
    | CancelWorkflowExecution
    | ContinueAsNewWorkflowExecution
)
StreamCommand = CreateStream | AppendStreamRecords | CloseStream | SubscribeStream | ReadStream
Command = Annotated[
    ScheduleActivityTask
    | RequestCancelActivityTask
    | StartTimer
    | CancelTimer
    | RecordMarker
    | StartChildWorkflowExecution
    | SignalExternalWorkflowExecution
    | RequestCancelExternalWorkflowExecution
    | CompleteUpdate
    | RejectUpdate
    | UpsertWorkflowSearchAttributes
    | UpsertMemo
    | ClosingCommand
    | StreamCommand
    | SubscribeNotificationChannel
    | UnsubscribeNotificationChannel,
    Field(discriminator="type"),
]
