"""What the schedule calls take and give."""

from datetime import datetime, timedelta
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, StringConstraints, model_validator

from ..durations import Duration
from ..outcome import Status
from ..shapes import Count, Flag, Id, Name, Shape, example
from ..typed_times import RangeEnd, RangeStart
from ..workflow.options import StartFields
from .spec import ScheduleSpec

# Every firing is a little late, so a shorter window would skip times with nothing amiss.
SHORTEST_CATCH_UP_WINDOW = timedelta(seconds=10)

Overlap = Literal[
    "skip", "buffer_one", "buffer_all", "cancel_other", "terminate_other", "allow_all"
]
Cause = Literal["spec", "trigger", "backfill"]
SkipReason = Literal[
    "overlap", "catch_up_window", "paused", "already_fired", "buffer_full", "refused"
]

Note = Annotated[str, StringConstraints(max_length=2000)]
CatchUpWindow = Annotated[Duration, AfterValidator(lambda it: max(it, SHORTEST_CATCH_UP_WINDOW))]


class ScheduleAction(StartFields):
    """The workflow to start, with a start's options."""

    workflow_id: Name | None = None
    """A dash and the nominal time are added to it. The default is the schedule's id."""

    @model_validator(mode="after")
    def _has_no_times(self) -> Self:
        if self.cron_schedule:
            raise ValueError("a schedule's times go in spec.cron, not in cron_schedule")
        return self


class ScheduleSettings(Shape):
    spec: ScheduleSpec
    overlap: Overlap = "skip"
    """What happens to a time that comes while an earlier run is still open."""
    catch_up_window: CatchUpWindow = timedelta(days=365)
    """After downtime, missed times older than this are skipped. Less than 10 s acts as 10 s."""
    pause_on_failure: Flag = False
    """Pause when a run fails or times out, after any retries."""
    paused: Flag = False
    note: Note | None = None
    remaining_actions: Count | None = None
    """How many more runs the spec may start. Triggers and backfills are not counted."""


class ScheduleDefinition(ScheduleSettings):
    action: ScheduleAction


@example(
    spec={"cron": ["30 2 * * *"], "time_zone": "America/New_York"},
    action={"workflow_type": "Report", "task_queue": "reports"},
)
class CreateScheduleRequest(ScheduleDefinition):
    request_id: Id | None = None


@example(overlap="buffer_one")
class UpdateScheduleRequest(Shape):
    """Each field that is given replaces the old one whole."""

    spec: ScheduleSpec | None = None
    action: ScheduleAction | None = None
    overlap: Overlap | None = None
    catch_up_window: CatchUpWindow | None = None
    pause_on_failure: Flag | None = None
    paused: Flag | None = None
    note: Note | None = None
    """Null removes it."""
    remaining_actions: Count | None = None
    """Null removes the limit."""


class NoteRequest(Shape):
    note: Note | None = None


class TriggerRequest(Shape):
    overlap: Overlap | None = None
    """The default is the schedule's."""
    request_id: Id | None = None


class TriggerResponse(Shape):
    outcome: Literal["started", "waiting", "skipped"]
    """It waits or is skipped when an earlier run is open, as the overlap policy says."""
    nominal_time: datetime
    workflow_id: str
    run_id: str | None


@example(start_time="2024-03-01T00:00:00Z", end_time="2024-03-02T00:00:00Z")
class BackfillRequest(Shape):
    """Both ends are included. A time with no offset is in the schedule's zone."""

    start_time: RangeStart
    end_time: RangeEnd
    """Times that have not come yet are left to the schedule."""
    overlap: Overlap | None = None
    """The default is `buffer_all`, or `allow_all` if that is the schedule's."""
    request_id: Id | None = None


class BackfillResponse(Shape):
    count: int
    """The spec's times in the range, counted up to 1,000. Those that have fired are skipped."""


class ScheduledRun(Shape):
    nominal_time: datetime
    start_time: datetime
    workflow_id: str
    first_run_id: str
    cause: Cause
    status: Status
    """Of the whole chain."""


class SkippedTimes(Shape):
    reason: SkipReason
    first_time: datetime
    last_time: datetime
    count: int
    """A pause or an outage is counted up to 1,000. Beyond that, `last_time` is when it ended."""
    message: str | None
    """Why the start was refused."""


class PendingBackfill(Shape):
    next_time: datetime
    end_time: datetime
    overlap: Overlap


class ScheduleSummary(ScheduleSettings):
    schedule_id: str
    workflow_type: str
    task_queue: str
    create_time: datetime
    update_time: datetime
    next_times: list[datetime]
    """When the next runs start, jitter included. While it is paused, when they would."""
    recent_runs: list[ScheduledRun]
    """The last ten, the latest first."""
    run_count: int
    skipped_count: int
    waiting_count: int
    """Times that wait for an earlier run to close."""


class ScheduleDescription(ScheduleSummary):
    action: ScheduleAction
    running: list[ScheduledRun]
    """The latest hundred that are open, the latest first."""
    skipped: list[SkippedTimes]
    """The last twenty spans, the latest first."""
    backfills: list[PendingBackfill]


class ScheduleList(Shape):
    schedules: list[ScheduleSummary]
    next_page_token: str | None
