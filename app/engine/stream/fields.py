"""Groups of fields that the stream calls, commands and events share."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from ..durations import PositiveDuration
from ..outcome import Outcome
from ..shapes import (
    BoundedFailure,
    Count,
    Id,
    Name,
    Payload,
    PositiveCount,
    Shape,
)

DEFAULT_STREAM_NAME = "output"
MAX_TOPIC_FILTERS = 100


def at_most_one(shape: Shape, *names: str) -> None:
    given = [name for name in names if getattr(shape, name) is not None]
    if len(given) > 1:
        raise ValueError(f"give only one of {' and '.join(given)}")


class Lifecycle(Shape):
    is_constant_in_states: ClassVar[bool] = True

    retention: PositiveDuration | None = None
    """How long the stream stays after its close. Unset, it is the namespace's."""
    max_items: PositiveCount | None = None
    max_bytes: PositiveCount | None = None
    max_age: PositiveDuration | None = None
    on_full: Literal["drop_oldest", "refuse"] = "drop_oldest"


class Owner(Shape):
    """A workflow's run chain, or a standalone activity."""

    workflow_id: Id | None = None
    activity_id: Id | None = None

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if (self.workflow_id is None) == (self.activity_id is None):
            raise ValueError("give either workflow_id or activity_id")
        return self


class StreamAddress(Shape):
    """A stream as a workflow names it. With neither name nor id, it is the chain's `output`."""

    stream_name: Name | None = None
    stream_id: Id | None = None

    @model_validator(mode="after")
    def _names_one_stream(self) -> Self:
        at_most_one(self, "stream_name", "stream_id")
        return self


class ReadAddress(StreamAddress):
    owner: Owner | None = None
    """Whose `stream_name` it is. The default is the workflow's own chain."""

    @model_validator(mode="after")
    def _owner_goes_with_a_name(self) -> Self:
        at_most_one(self, "stream_id", "owner")
        return self


class StreamRef(Shape):
    """A stream named in full: by `stream_id`, or by `owner` and `stream_name`."""

    stream_name: str | None = None
    stream_id: str | None = None
    owner: Owner | None = None
    incarnation: str


class StreamRange(StreamRef):
    from_offset: int
    to_offset: int
    done: bool = False
    """The range ends with the close."""


class StreamCursor(StreamRef):
    from_offset: int


class Start(Shape):
    """Where reading begins. The default is `earliest`."""

    from_offset: Count | None = None
    start: Literal["earliest", "tail"] | None = None
    last_n: PositiveCount | None = None
    """Begin at the newest n data records that match and are not withdrawn."""

    @model_validator(mode="after")
    def _has_one_start(self) -> Self:
        at_most_one(self, "from_offset", "start", "last_n")
        return self


class TopicFilter(Shape):
    """Applies to `data` records only. A record passes if it matches any entry."""

    topic: Annotated[list[Name], Field(max_length=MAX_TOPIC_FILTERS)] = Field(default_factory=list)
    topic_prefix: Annotated[list[Name], Field(max_length=MAX_TOPIC_FILTERS)] = Field(
        default_factory=list
    )


class Closing(Shape):
    result: Payload = None
    failure: BoundedFailure | None = None
    status: Literal["completed", "failed", "canceled"] | None = None
    """The default is `failed` with a failure, else `completed`."""

    def outcome(self) -> Outcome:
        status = self.status or ("failed" if self.failure else "completed")
        return Outcome(status=status, result=self.result, failure=self.failure)
