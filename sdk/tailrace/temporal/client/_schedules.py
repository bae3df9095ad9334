"""What a schedule is made of, and what describing one gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import IntEnum
from typing import Any

from tailrace.definitions import workflow_definition
from tailrace.temporal import common
from tailrace.temporal._options import EMPTY, UNSET, arguments
from tailrace.temporal._values import Headers

ScheduleOverlapPolicy = IntEnum(
    "ScheduleOverlapPolicy", "SKIP BUFFER_ONE BUFFER_ALL CANCEL_OTHER TERMINATE_OTHER ALLOW_ALL"
)


@dataclass(frozen=True)
class ScheduleRange:
    """Every `step` from `start` to `end`, both included."""

    start: int
    end: int = 0
    step: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "end", max(self.start, self.end))
        object.__setattr__(self, "step", self.step or 1)


@dataclass
class ScheduleCalendarSpec:
    """The times that match in every field. Restrict the day of the month or of the week."""

    second: Sequence[ScheduleRange] = (ScheduleRange(0),)
    minute: Sequence[ScheduleRange] = (ScheduleRange(0),)
    hour: Sequence[ScheduleRange] = (ScheduleRange(0),)
    day_of_month: Sequence[ScheduleRange] = (ScheduleRange(1, 31),)
    month: Sequence[ScheduleRange] = (ScheduleRange(1, 12),)
    year: Sequence[ScheduleRange] = ()
    day_of_week: Sequence[ScheduleRange] = (ScheduleRange(0, 6),)
    comment: str | None = None


@dataclass
class ScheduleIntervalSpec:
    """A fixed interval, counted from 1970 and moved later by `offset`."""

    every: timedelta
    offset: timedelta | None = None


@dataclass
class ScheduleSpec:
    """When a schedule fires."""

    calendars: Sequence[ScheduleCalendarSpec] = field(default_factory=list)
    intervals: Sequence[ScheduleIntervalSpec] = field(default_factory=list)
    cron_expressions: Sequence[str] = field(default_factory=list)
    skip: Sequence[ScheduleCalendarSpec] = field(default_factory=list)
    start_at: datetime | None = None
    end_at: datetime | None = None
    jitter: timedelta | None = None
    time_zone_name: str | None = None


class ScheduleAction:
    """What a schedule does."""


@dataclass(init=False)
class ScheduleActionStartWorkflow(ScheduleAction):
    """Starts a workflow. As describe gives it, its `args` and `memo` hold payloads."""

    workflow: str
    args: Sequence[Any]
    id: str
    task_queue: str
    execution_timeout: timedelta | None
    run_timeout: timedelta | None
    task_timeout: timedelta | None
    retry_policy: common.RetryPolicy | None
    memo: Mapping[str, Any] | None
    typed_search_attributes: common.TypedSearchAttributes
    untyped_search_attributes: common.SearchAttributes
    static_summary: str | None
    static_details: str | None
    headers: Headers | None
    priority: common.Priority

    def __init__(
        self,
        workflow: Any,
        arg: Any = UNSET,
        *,
        args: Sequence[Any] = (),
        id: str | None = None,
        task_queue: str | None = None,
        execution_timeout: timedelta | None = None,
        run_timeout: timedelta | None = None,
        task_timeout: timedelta | None = None,
        retry_policy: common.RetryPolicy | None = None,
        memo: Mapping[str, Any] | None = None,
        typed_search_attributes: common.TypedSearchAttributes = common.TypedSearchAttributes.empty,
        untyped_search_attributes: common.SearchAttributes = EMPTY,
        static_summary: str | None = None,
        static_details: str | None = None,
        headers: Headers | None = None,
        priority: common.Priority = common.Priority.default,
    ) -> None:
        if not (id and task_queue):
            raise ValueError("A schedule's action needs an id and a task_queue.")
        workflow, args = workflow_definition(workflow).name, arguments(arg, args)
        vars(self).update(
            {name: it for name, it in locals().items() if name not in ("self", "arg")}
        )


@dataclass
class ScheduleBackfill:
    """Past times to fire, both ends included."""

    start_at: datetime
    end_at: datetime
    overlap: ScheduleOverlapPolicy | None = None


@dataclass
class SchedulePolicy:
    """What happens to times that overlap a run or were missed, and after a failure."""

    overlap: ScheduleOverlapPolicy = ScheduleOverlapPolicy.SKIP
    catchup_window: timedelta | None = None
    pause_on_failure: bool = False


@dataclass
class ScheduleState:
    """Whether it is paused, and how many more times it may fire."""

    note: str | None = None
    paused: bool = False
    limited_actions: bool = False
    remaining_actions: int = 0


@dataclass
class Schedule:
    """An action, and when to take it."""

    action: ScheduleAction
    spec: ScheduleSpec
    policy: SchedulePolicy = field(default_factory=SchedulePolicy)
    state: ScheduleState = field(default_factory=ScheduleState)


class ScheduleActionExecution:
    """What an action started."""


@dataclass
class ScheduleActionExecutionStartWorkflow(ScheduleActionExecution):
    workflow_id: str
    first_execution_run_id: str


@dataclass
class ScheduleActionResult:
    scheduled_at: datetime
    started_at: datetime
    action: ScheduleActionExecution


@dataclass
class ScheduleListInfo:
    recent_actions: Sequence[ScheduleActionResult]
    next_action_times: Sequence[datetime]


@dataclass(kw_only=True)
class ScheduleInfo(ScheduleListInfo):
    """The two counts of skipped times cover the last twenty spans of them."""

    num_actions: int
    num_actions_missed_catchup_window: int
    num_actions_skipped_overlap: int
    running_actions: Sequence[ScheduleActionExecution]
    created_at: datetime
    last_updated_at: datetime | None


@dataclass
class ScheduleDescription:
    id: str
    schedule: Schedule
    info: ScheduleInfo
    raw_description: Mapping[str, Any] = field(repr=False)


@dataclass
class ScheduleUpdateInput:
    """What an updater is given."""

    description: ScheduleDescription


@dataclass
class ScheduleUpdate:
    """What an updater gives back."""

    schedule: Schedule
    search_attributes: common.TypedSearchAttributes | None = None


class ScheduleListAction:
    """An action, as the list shows it."""


@dataclass
class ScheduleListActionStartWorkflow(ScheduleListAction):
    workflow: str


@dataclass
class ScheduleListState:
    note: str | None
    paused: bool


@dataclass
class ScheduleListSchedule:
    action: ScheduleListAction
    spec: ScheduleSpec
    state: ScheduleListState


@dataclass
class ScheduleListDescription:
    id: str
    schedule: ScheduleListSchedule
    info: ScheduleListInfo
    raw_entry: Mapping[str, Any] = field(repr=False)
