"""Groups of fields that the workflow calls, commands and events share."""

from datetime import timedelta
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from ..durations import MAX_DURATION, Duration, PositiveDuration
from ..shapes import Count, Failure, Id, JsonObject, Payload, Shape
from .cron import CronSchedule
from .search_attributes import SearchAttributes

DEFAULT_TASK_TIMEOUT = timedelta(seconds=10)
MAX_TASK_DURATION = timedelta(minutes=30)

IdReusePolicy = Literal["allow_duplicate", "allow_duplicate_failed_only", "reject_duplicate"]
IdConflictPolicy = Literal["fail", "use_existing", "terminate_existing"]
ParentClosePolicy = Literal["terminate", "request_cancel", "abandon"]
TimeoutType = Literal["schedule_to_start", "start_to_close", "schedule_to_close", "heartbeat"]


class RetryPolicy(Shape):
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


class RunOptions(Shape):
    """What one run of a chain hands on to the next."""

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


class StartFields(RunOptions):
    input: Payload = None
    memo: JsonObject = Field(default_factory=dict)
    start_delay: Duration | None = None
    id_reuse_policy: IdReusePolicy = "allow_duplicate"

    @model_validator(mode="after")
    def _has_one_schedule(self) -> Self:
        if self.start_delay and self.cron_schedule:
            raise ValueError("give only one of start_delay and cron_schedule")
        return self


class ActivityTimeouts(Shape):
    start_to_close_timeout: PositiveDuration | None = None
    schedule_to_close_timeout: PositiveDuration | None = None
    schedule_to_start_timeout: PositiveDuration | None = None
    heartbeat_timeout: PositiveDuration | None = None


class ActivityFields(ActivityTimeouts):
    activity_type: Id
    input: Payload = None
    retry_policy: RetryPolicy | None = None

    @model_validator(mode="after")
    def _has_a_deadline(self) -> Self:
        if not (self.start_to_close_timeout or self.schedule_to_close_timeout):
            raise ValueError("give start_to_close_timeout or schedule_to_close_timeout")
        return self
