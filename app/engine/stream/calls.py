"""What the stream calls take and give."""

from datetime import datetime, timedelta
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from ..durations import Wait
from ..shapes import (
    MAX_PAGE_BYTES,
    MAX_PAGE_ITEMS,
    Count,
    Flag,
    Id,
    Name,
    PositiveCount,
    Shape,
    Text,
    example,
)
from .fields import (
    Closing,
    Lifecycle,
    Owner,
    Start,
    StreamAddress,
    StreamRange,
    TopicFilter,
)
from .records import CloseRecord, NewRecord, Record


@example(lifecycle={"max_items": 100_000})
class CreateStreamRequest(Shape):
    lifecycle: Lifecycle = Field(default_factory=Lifecycle)


class CreateStreamResponse(Shape):
    incarnation: str
    created: bool


class LocalActivity(Shape):
    id: Id
    attempt: PositiveCount = 1


class TaskCredentials(Shape):
    task_token: Text | None = None
    """An activity's token, or a workflow task's together with `local_activity`."""
    local_activity: LocalActivity | None = None


@example(records=[{"body": "Hello", "topic": "tokens"}])
class AppendRequest(TaskCredentials):
    records: list[NewRecord] = Field(default_factory=list)
    producer_id: Id | None = None
    attempt: Count | None = None
    """A client producer's attempt. A higher one fences the lower."""
    sequence: Count | None = None
    """Numbers one writer's requests, so that a repeat is recognised."""
    content_digests: Annotated[list[Name], Field(min_length=1, max_length=16)] | None = None
    """For records that are encrypted anew each time. A repeat is recognised by these instead of by
    its records: the first is stored, and any of them may match it."""
    expected_offset: Count | None = None
    keep_until_offset: Count | None = None
    """What earlier attempts wrote below this offset is not withdrawn."""


class AppendResponse(Shape):
    first_offset: int
    next_offset: int
    count: int
    deduplicated: bool = False
    cancel_requested: bool = False


class FinishWritingRequest(Shape):
    producer_id: Id


@example(result="done")
class CloseRequest(Closing, TaskCredentials):
    pass


class TruncateRequest(Shape):
    new_base_offset: Count


class TruncateResponse(Shape):
    base_offset: int


class ReadRequest(Start, TopicFilter):
    to_offset: Count | None = None
    skip_withdrawn: Flag = False
    max_records: PositiveCount = MAX_PAGE_ITEMS
    max_bytes: PositiveCount = MAX_PAGE_BYTES
    wait: Wait = timedelta(0)
    create_wait: Wait = timedelta(0)
    """How long to wait for a stream, or an owner, that does not exist yet."""
    incarnation: Id | None = None


class ReadResponse(Shape):
    records: list[Record]
    next_offset: int
    base_offset: int
    head_offset: int
    closed: bool
    done: bool
    """The page ends with the close."""
    incarnation: str


class ProducerDescription(Shape):
    producer_id: str | None
    attempt: int
    writer: int
    sequence: int | None
    finished: bool
    withdrawn_from: int | None
    last_append_time: datetime | None


class ConsumerDescription(Shape):
    workflow_id: str
    run_id: str
    floor: int


class StreamOwner(Owner):
    is_constant_in_states: ClassVar[bool] = True

    first_run_id: str


class StreamSummary(Shape):
    stream_id: str | None
    stream_name: str | None
    incarnation: str
    owner: StreamOwner | None
    status: Literal["open", "closed", "expired"]
    base_offset: int
    head_offset: int
    record_count: int
    """The data records that are kept, withdrawn ones included."""
    stored_bytes: int
    closed: bool
    create_time: datetime
    close_time: datetime | None
    expire_time: datetime | None
    lifecycle: Lifecycle


class StreamDescription(StreamSummary):
    close: CloseRecord | None
    producers: list[ProducerDescription]
    consumers: list[ConsumerDescription]


class StreamList(Shape):
    streams: list[StreamSummary]
    next_page_token: str | None


class StreamSlice(StreamRange):
    """The records of a range, for a workflow."""

    event_id: int | None
    """The event that recorded the range. It is null for what the task at hand is to consume."""
    records: list[Record]


@example(stream_id="orders")
class SubscribeRequest(StreamAddress, Start):
    pass


class SubscribeResponse(Shape):
    start_offset: int


class RegisterConsumerRequest(Start):
    consumer_workflow_id: Id
    consumer_run_id: Id | None = None


class RegisterConsumerResponse(Shape):
    start_offset: int
    known_head: int
    stream_absent: bool


class AdvanceConsumerRequest(Shape):
    stream_id: Id
    head_offset: Count = 0
    """A hint only: the run looks at the real head."""


class AdvanceConsumerResponse(Shape):
    consumer_closed: bool
    successor_run_id: str | None = None
    successor_start_offset: int | None = None


NewRecords = Annotated[list[NewRecord], Field(min_length=1)]
