"""Groups of fields that the workflow calls, commands and events share."""

from datetime import datetime, timedelta
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from ..durations import MAX_DURATION, Duration, PositiveDuration
from ..shapes import Count, Failure, Id, JsonObject, Name, PositiveCount, Shape, Sparse
from .arguments import Arguments
from .cron import CronSchedule
from .search_attributes import SearchAttributes

DEFAULT_TASK_TIMEOUT = timedelta(seconds=10)
MAX_TASK_DURATION = timedelta(minutes=30)
DEFAULT_PRIORITY = 3
LAST_PRIORITY = 5
MAX_LIMITS_PER_TASK = 4

IdReusePolicy = Literal["allow_duplicate", "allow_duplicate_failed_only", "reject_duplicate"]
IdConflictPolicy = Literal["fail", "use_existing", "terminate_existing"]
ParentClosePolicy = Literal["terminate", "request_cancel", "abandon"]
TimeoutType = Literal["schedule_to_start", "start_to_close", "schedule_to_close", "heartbeat"]
Priority = Annotated[int, Field(strict=True, ge=1, le=LAST_PRIORITY)]
Summary = Sparse[Annotated[str, StringConstraints(max_length=400)] | None]


class RetryPolicy(Shape):
    is_constant_in_states: ClassVar[bool] = True

    initial_interval: PositiveDuration = timedelta(seconds=1)
    backoff_coefficient: Annotated[float, Field(strict=True, ge=1, le=1000)] = 2.0
    maximum_interval: PositiveDuration | None = None
    """The default is 100 times `initial_interval`."""
    maximum_attempts: Count = 0
    """Zero means no limit."""
    non_retryable_error_types: Annotated[list[Id], Field(max_length=100)] = Field(
        default_factory=list
    )

    def backoff(self, attempt: int, failure: Failure) -> timedelta | None:
        """How long to wait after `attempt` failed, or None if it is not to be retried."""
        if failure.non_retryable or failure.type in self.non_retryable_error_types:
            return None
        if 0 < self.maximum_attempts <= attempt:
            return None
        if failure.next_retry_delay:
            return failure.next_retry_delay
        longest = self.maximum_interval or min(100 * self.initial_interval, MAX_DURATION)
        try:
            growth = self.backoff_coefficient ** (attempt - 1)
            return min(self.initial_interval * growth, longest)
        except OverflowError:
            return longest


def _within_task_limit(timeout: timedelta) -> timedelta:
    if timeout > MAX_TASK_DURATION:
        raise ValueError("a workflow task may take at most 30 minutes")
    return timeout


TaskTimeout = Annotated[PositiveDuration, AfterValidator(_within_task_limit)]


class LimitNumbers(Shape):
    concurrency: Sparse[PositiveCount | None] = None
    """How many may run at once."""
    rate: Sparse[PositiveCount | None] = None
    """How many may start within any `period`."""
    period: Sparse[PositiveDuration | None] = None

    @model_validator(mode="after")
    def _has_a_whole_rate(self) -> Self:
        if (self.rate is None) != (self.period is None):
            raise ValueError('give rate and period together, such as 500 and "1m"')
        return self


class Limit(LimitNumbers):
    """All work of the namespace that names the same key shares the limit."""

    key: Name

    @model_validator(mode="after")
    def _limits_something(self) -> Self:
        if not (self.concurrency or self.rate):
            raise ValueError("give concurrency, or rate and period, or both")
        return self


def _with_distinct_keys(limits: list[Limit]) -> list[Limit]:
    if len({limit.key for limit in limits}) < len(limits):
        raise ValueError("must name each key once: one limit may have a concurrency and a rate")
    return limits


Limits = Annotated[
    list[Limit], Field(max_length=MAX_LIMITS_PER_TASK), AfterValidator(_with_distinct_keys)
]


class Order(Shape):
    """When work gets its turn. Activities and children inherit what they leave out."""

    priority: Sparse[Priority | None] = None
    """From 1, which goes first, to 5. The default is 3."""
    fairness_key: Sparse[Name | None] = None
    """Within a priority, keys with waiting work take turns."""


class Admission(Order):
    limits: Sparse[Limits | None] = None
    """The work starts only when all of them have room. They are not inherited."""


class ScheduledBy(Shape):
    """The schedule that started a chain, and the time that it was started for."""

    schedule_id: str
    nominal_time: datetime


class RunOptions(Admission):
    """What one run of a chain hands on to the next."""

    is_constant_in_states: ClassVar[bool] = True

    workflow_type: Id
    task_queue: Id
    run_timeout: PositiveDuration | None = None
    task_timeout: TaskTimeout = DEFAULT_TASK_TIMEOUT
    execution_timeout: PositiveDuration | None = None
    """Covers the whole chain."""
    retry_policy: RetryPolicy | None = None
    cron_schedule: CronSchedule | None = None
    """Five cron fields, in UTC unless they follow `CRON_TZ=<zone> `."""
    search_attributes: SearchAttributes = Field(default_factory=dict)
    summary: Summary = None
    """A line for people, which the dashboard shows."""


class StartFields(Arguments, RunOptions):
    memo: JsonObject = Field(default_factory=dict)
    start_delay: Duration | None = None
    id_reuse_policy: IdReusePolicy = "allow_duplicate"

    @model_validator(mode="after")
    def _has_one_schedule(self) -> Self:
        if self.start_delay and self.cron_schedule:
            raise ValueError("give only one of start_delay and cron_schedule")
        return self


class ActivityTimeouts(Shape):
    is_constant_in_states: ClassVar[bool] = True

    start_to_close_timeout: PositiveDuration | None = None
    schedule_to_close_timeout: PositiveDuration | None = None
    schedule_to_start_timeout: PositiveDuration | None = None
    heartbeat_timeout: PositiveDuration | None = None


class ActivityFields(Admission, Arguments, ActivityTimeouts):
    activity_type: Id
    retry_policy: RetryPolicy | None = None
    summary: Summary = None
    """A line for people, which the dashboard shows."""

    @model_validator(mode="after")
    def _has_a_deadline(self) -> Self:
        if not (self.start_to_close_timeout or self.schedule_to_close_timeout):
            raise ValueError("give start_to_close_timeout or schedule_to_close_timeout")
        return self
