"""What is stored of a schedule. Every list in it has a bound."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import field

from ..outcome import Status
from ..stored import State
from ..transaction import Lockable, Row
from .calls import Cause, Overlap, ScheduleDefinition, SkipReason

MAX_WAITING = 1000
MAX_TRACKED_RUNS = 100
MAX_RECENT_RUNS = 10
MAX_SKIPPED_SPANS = 20
MAX_BACKFILLS = 100
MAX_REMEMBERED_REQUESTS = 100


class Firing(State):
    """A time that has come, and whose run has not started."""

    nominal_time: datetime
    overlap: Overlap
    cause: Cause


class Started(State):
    nominal_time: datetime
    start_time: datetime
    workflow_id: str
    first_run_id: str
    cause: Cause
    status: Status = "running"
    cancel_requested: bool = False


class Skipped(State):
    reason: SkipReason
    first_time: datetime
    last_time: datetime
    count: int
    run_count: int
    """The schedule's at the time. A span grows only until another run starts."""
    message: str | None = None


class Backfill(State):
    next_time: datetime
    end_time: datetime
    overlap: Overlap


class Schedule(State, kw_only=True):
    namespace: str
    schedule_id: str
    incarnation: str
    definition: ScheduleDefinition
    request_id: str | None
    fingerprint: str
    """Of the request that created it."""
    create_time: datetime
    update_time: datetime
    resume_time: datetime
    """A run that failed before this does not pause it again."""
    seen_time: datetime
    """The clock when its job was last set."""
    next_time: datetime | None
    """The first nominal time that has been neither fired, skipped nor made to wait."""
    waiting: list[Firing] = field(default_factory=list)
    backfills: list[Backfill] = field(default_factory=list)
    running: list[Started] = field(default_factory=list)
    recent_runs: list[Started] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    run_count: int = 0
    skipped_count: int = 0
    last_trigger_time: datetime | None = None
    requests: dict[str, datetime] = field(default_factory=dict)
    """The latest request ids, each with its trigger's nominal time or its backfill's end."""

    def starts_from(self, first: datetime) -> Iterator[tuple[datetime, datetime]]:
        return self.definition.spec.starts_from(first, f"{self.namespace} {self.schedule_id}")

    def workflow_id(self, nominal_time: datetime) -> str:
        prefix = self.definition.action.workflow_id or self.schedule_id
        return f"{prefix}-{nominal_time.replace(tzinfo=None).isoformat()}Z"


class ScheduleKey(Lockable[Schedule], frozen=True):
    schedule_id: str
    shape = Schedule


class FiredHour(State):
    seconds: list[int] = field(default_factory=list)


class FiredHourKey(Row[FiredHour], frozen=True):
    """The nominal times of one hour that have fired, kept for as long as their schedule."""

    incarnation: str
    hour: int
    """Since 1970."""
    shape = FiredHour
