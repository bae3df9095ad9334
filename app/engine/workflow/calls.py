"""What the workflow and standalone activity calls take and give."""

from datetime import timedelta
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ..durations import MAX_DURATION, PositiveDuration, Wait
from ..outcome import Status
from ..shapes import (
    MAX_PAGE_ITEMS,
    Failure,
    Flag,
    Id,
    Name,
    Payload,
    PositiveCount,
    Shape,
    Text,
    example,
)
from ..stream.calls import StreamSlice
from .arguments import Args, Arguments, Headers
from .events import Event
from .options import (
    ActivityFields,
    IdConflictPolicy,
    IdReusePolicy,
    StartFields,
)
from .pending import MAX_PENDING
from .search_attributes import SearchAttributes

DEFAULT_ANSWER_WAIT = timedelta(seconds=10)


class RunChoice(Shape):
    run_id: Id | None = None
    """The default is the current run."""


class DescribeRequest(RunChoice):
    max_pending: PositiveCount = MAX_PENDING
    """List at most this many of each kind of pending thing. Failing activities come first."""


class WaitForRun(RunChoice):
    wait: Wait = timedelta(0)


class Repeatable(Shape):
    content_digests: Annotated[list[Name], Field(min_length=1, max_length=16)] | None = None
    """For payloads that are encrypted anew each time. A repeat is compared by these, and not by
    its content: the first is stored, and a repeat must have that one among its own."""


class StartPolicies(Repeatable):
    request_id: Id | None = None
    id_conflict_policy: IdConflictPolicy = "fail"
    wait: Wait | None = None
    """Wait this long for the outcome, and give it with the answer."""


@example(workflow_type="Chat", task_queue="chat", input="Hello")
class StartRequest(StartPolicies, StartFields):
    id_conflict_policy: Literal[IdConflictPolicy, "replace_waiting"] = "fail"  # type: ignore[assignment]
    """With `replace_waiting`, a run that still waits out its `start_delay` gets this input, and
    its delay starts again."""
    max_start_delay: PositiveDuration | None = None
    """The longest that `replace_waiting` may hold the run back, from its first start."""

    @model_validator(mode="after")
    def _can_debounce(self) -> Self:
        if self.id_conflict_policy == "replace_waiting" and self.start_delay is None:
            raise ValueError("give start_delay with the id_conflict_policy replace_waiting")
        if self.max_start_delay and (self.start_delay or MAX_DURATION) > self.max_start_delay:
            raise ValueError("max_start_delay needs a start_delay, and must not be shorter than it")
        return self


@example(workflow_type="Chat", task_queue="chat", signal_input="Hello")
class SignalWithStartRequest(StartRequest):
    id_conflict_policy: Literal["use_existing", "terminate_existing"] = "use_existing"
    signal_input: Payload = None
    signal_args: Args = None
    signal_headers: Headers = None


class UpdateWithStartRequest(StartRequest):
    id_conflict_policy: IdConflictPolicy = "use_existing"
    wait: Wait = DEFAULT_ANSWER_WAIT
    """How long to wait for the update's answer."""
    update_id: Id | None = None
    update_input: Payload = None
    update_args: Args = None
    update_headers: Headers = None


@example(activity_type="answer", task_queue="chat", input="Hello", start_to_close_timeout="1m")
class StartActivityRequest(StartPolicies, ActivityFields):
    task_queue: Id
    id_reuse_policy: IdReusePolicy = "allow_duplicate"
    search_attributes: SearchAttributes = Field(default_factory=dict)


class Result(Shape):
    """The outcome of the whole chain. While it goes on, `status` is `running`."""

    status: Status
    run_id: str
    result: Any = None
    failure: Failure | None = None


class StartResponse(Shape):
    run_id: str
    """The run that this request started or found."""
    first_run_id: str
    started: bool
    status: Status | None = None
    """With `wait`, this and what follows are as the result call gives them."""
    result: Any = None
    failure: Failure | None = None


class RunResponse(Shape):
    run_id: str


@example(input={"approved": True})
class SignalRequest(Repeatable, Arguments):
    request_id: Id | None = None


@example(reason="The customer left.")
class StopRequest(Shape):
    reason: Text | None = None
    request_id: Id | None = None


class ResetRequest(StopRequest):
    workflow_task_finish_event_id: PositiveCount
    """An event that started or ended the workflow task to run again."""
    expected_current_run_id: Id | None = None
    """A reset terminates the id's current run. With this, it is refused if another is current."""


class MendRequest(Shape):
    request_id: Id | None = None


class RetryNowRequest(MendRequest):
    activity_id: Id | None = None
    """The default is the workflow task and every activity."""


class RetryNowResponse(RunResponse):
    retried: int
    """How many backoffs were ended."""


class MoveBuildRequest(MendRequest):
    build_id: Name | None = None
    """The default is the build that the task queue sends new runs to."""


@example(input={"last": 10})
class QueryRequest(Arguments):
    wait: Wait = DEFAULT_ANSWER_WAIT


class QueryResponse(Shape):
    result: Any = None
    failure: Failure | None = None


@example(input="Hello", update_id="turn-1")
class UpdateRequest(Repeatable, QueryRequest):
    update_id: Id | None = None


UpdateStage = Literal["requested", "completed", "rejected"]


class UpdateResponse(QueryResponse):
    update_id: str
    run_id: str
    stage: UpdateStage


class UpdateWithStartResponse(UpdateResponse):
    first_run_id: str
    started: bool


class HistoryRequest(WaitForRun):
    from_event_id: PositiveCount = 1
    page_size: PositiveCount = MAX_PAGE_ITEMS
    include_records: Flag = False


class HistoryResponse(Shape):
    run_id: str
    events: list[Event]
    stream_slices: list[StreamSlice]
    next_event_id: int
    """Where the next page starts."""
    has_more: bool
    """The history had more events already."""
    done: bool
    """The run is closed, and this page holds its last event."""
