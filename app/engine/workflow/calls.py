"""What the workflow and standalone activity calls take and give."""

from datetime import timedelta
from typing import Any, Literal

from pydantic import Field

from ..durations import Wait
from ..outcome import Status
from ..shapes import (
    MAX_PAGE_ITEMS,
    Failure,
    Flag,
    Id,
    Payload,
    PositiveCount,
    Shape,
    Text,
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
from .search_attributes import SearchAttributes

DEFAULT_ANSWER_WAIT = timedelta(seconds=10)


class RunChoice(Shape):
    run_id: Id | None = None
    """The default is the current run."""


class WaitForRun(RunChoice):
    wait: Wait = timedelta(0)


class StartPolicies(Shape):
    request_id: Id | None = None
    id_conflict_policy: IdConflictPolicy = "fail"
    wait: Wait | None = None
    """Wait this long for the outcome, and give it with the answer."""


class StartRequest(StartPolicies, StartFields):
    pass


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


class SignalRequest(Arguments):
    request_id: Id | None = None


class StopRequest(Shape):
    reason: Text | None = None
    request_id: Id | None = None


class ResetRequest(StopRequest):
    workflow_task_finish_event_id: PositiveCount
    """An event that started or ended the workflow task to run again."""


class QueryRequest(Arguments):
    wait: Wait = DEFAULT_ANSWER_WAIT


class QueryResponse(Shape):
    result: Any = None
    failure: Failure | None = None


class UpdateRequest(QueryRequest):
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
    done: bool
    """The run is closed, and this page holds its last event."""
