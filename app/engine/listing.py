"""What the lists take and give, and where a page of one ends."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from datetime import UTC, datetime

from pydantic import AwareDatetime

from .durations import Duration
from .errors import Invalid
from .shapes import MAX_PAGE_ITEMS, Id, PositiveCount, Shape, Text
from .workflow.builds import Ramp
from .workflow.describe import ActivitySummary, WorkflowSummary
from .workflow.queue import QueueKind

DEFAULT_PAGE_SIZE = 100


class Position(Shape):
    """The last item of a page. The next page has what sorts after it."""

    time: AwareDatetime | None = None
    key: Id
    is_named: bool | None = None
    """In an owner's list, a stream's name sorts after an adopted stream with that id."""

    def token(self) -> str:
        data = self.model_dump_json(exclude_none=True).encode()
        return urlsafe_b64encode(data).rstrip(b"=").decode()


class PageRequest(Shape):
    page_size: PositiveCount = DEFAULT_PAGE_SIZE
    """More than 1,000 acts as 1,000."""
    next_page_token: Text | None = None

    @property
    def size(self) -> int:
        return min(self.page_size, MAX_PAGE_ITEMS)

    def position(self, *, has_time: bool, reason: str | None = None) -> Position | None:
        if not self.next_page_token:
            return None
        with suppress(ValueError, OverflowError):
            found = Position.model_validate_json(urlsafe_b64decode(self.next_page_token + "=="))
            found.time = found.time and found.time.astimezone(UTC)
            if has_time == (found.time is not None):
                return found
        raise Invalid(
            "This next_page_token is not from this list: start without one.", reason=reason
        )

    def after_key(self) -> str:
        """For a list that is sorted by key alone."""
        position = self.position(has_time=False)
        return position.key if position else ""


class CountRequest(Shape):
    query: Text = ""
    """A filter: comparisons of fields with values, joined by AND, OR and NOT."""


class ListRequest(CountRequest, PageRequest):
    pass


class WorkflowList(Shape):
    executions: list[WorkflowSummary]
    next_page_token: str | None


class ActivityList(Shape):
    executions: list[ActivitySummary]
    next_page_token: str | None


class WorkflowCount(Shape):
    count: int


class Backlog(Shape):
    kind: QueueKind
    count: int
    """Counted up to 100,000."""
    age: Duration
    """How long the oldest task has waited."""


class RecentPoller(Shape):
    kind: QueueKind
    identity: str | None
    last_poll_time: datetime
    active: bool
    """It was polling within the last 15 seconds. A worker with no free slot is not."""
    build_id: str | None = None


class BuildDescription(Shape):
    build_id: str
    workers: int
    """How many of its workers are polling."""
    open_runs: int
    """The runs that are pinned to it, counted up to 100,000."""
    drained: bool
    """It has no open run and is sent no new one, so its workers can be stopped."""


class TaskQueueDescription(Shape):
    task_queue: str
    backlog_count: int
    backlog_age: Duration | None
    backlogs: list[Backlog]
    """One for each kind of task that is waiting."""
    pollers: list[RecentPoller]
    """Those of the last five minutes on any node, the latest first."""
    current: str | None = None
    """The build that new runs go to, but for those of the ramp."""
    ramp: Ramp | None = None
    builds: list[BuildDescription] = []
    """Those that have open runs or recent pollers, or that new runs go to."""


class TaskQueueList(Shape):
    task_queues: list[TaskQueueDescription]
    next_page_token: str | None
