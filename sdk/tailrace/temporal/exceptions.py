"""Temporal's errors. They are a tree of their own, converted where they meet the SDK's."""

import asyncio
from collections.abc import Sequence
from datetime import timedelta
from enum import IntEnum
from typing import Any

from tailrace.temporal._unsupported import missing_names
from tailrace.temporal.api.failure.v1 import Failure

__getattr__ = missing_names(__name__)

ApplicationErrorCategory = IntEnum("ApplicationErrorCategory", "UNSPECIFIED BENIGN", start=0)
TimeoutType = IntEnum("TimeoutType", "START_TO_CLOSE SCHEDULE_TO_START SCHEDULE_TO_CLOSE HEARTBEAT")


class RetryState(IntEnum):
    """Why work was not tried again."""

    IN_PROGRESS = 1
    NON_RETRYABLE_FAILURE = 2
    TIMEOUT = 3
    MAXIMUM_ATTEMPTS_REACHED = 4
    RETRY_POLICY_NOT_SET = 5
    INTERNAL_SERVER_ERROR = 6
    CANCEL_REQUESTED = 7


class TemporalError(Exception):
    """The root of these errors."""

    @property
    def cause(self) -> BaseException | None:
        """The next error down."""
        return self.__cause__


class FailureError(TemporalError):
    """Work that ended badly. Raised from workflow code, it fails the workflow, not the task."""

    def __init__(
        self,
        message: str,
        *,
        failure: Failure | None = None,
        exc_args: tuple[Any, ...] | None = None,
    ) -> None:
        super().__init__(*((message,) if exc_args is None else exc_args))
        self.message = message
        self.failure = failure


class WorkflowAlreadyStartedError(FailureError):
    """The workflow id is taken."""

    def __init__(
        self,
        workflow_id: str,
        workflow_type: str,
        *,
        run_id: str | None = None,
        first_run_id: str | None = None,
    ) -> None:
        super().__init__("Workflow execution already started")
        self.workflow_id, self.workflow_type = workflow_id, workflow_type
        self.run_id, self.first_run_id = run_id, first_run_id


class ActivityAlreadyStartedError(FailureError):
    """The standalone activity's id is taken."""

    def __init__(self, activity_id: str, activity_type: str, *, run_id: str | None = None) -> None:
        super().__init__("Activity execution already started")
        self.activity_id, self.activity_type, self.run_id = activity_id, activity_type, run_id


class ApplicationError(FailureError):
    """An error of the user's code. Any other exception arrives as one, `type` naming its class."""

    def __init__(
        self,
        message: str,
        *details: Any,
        type: str | None = None,
        non_retryable: bool = False,
        next_retry_delay: timedelta | None = None,
        category: ApplicationErrorCategory = ApplicationErrorCategory.UNSPECIFIED,
    ) -> None:
        super().__init__(message, exc_args=(f"{type}: {message}" if type else message,))
        self.details: Sequence[Any] = details
        self.type, self.non_retryable = type, non_retryable
        self.next_retry_delay, self.category = next_retry_delay, category


class CancelledError(FailureError):
    """The work was cancelled."""

    def __init__(self, message: str = "Cancelled", *details: Any) -> None:
        super().__init__(message)
        self.details: Sequence[Any] = details


class TerminatedError(FailureError):
    """The work was terminated. The message is the reason given."""

    def __init__(self, message: str, *details: Any) -> None:
        super().__init__(message)
        self.details: Sequence[Any] = details


class TimeoutError(FailureError):
    """The work passed the timeout `type`."""

    def __init__(
        self, message: str, *, type: TimeoutType | None, last_heartbeat_details: Sequence[Any]
    ) -> None:
        super().__init__(message)
        self.type, self.last_heartbeat_details = type, last_heartbeat_details


class ServerError(FailureError):
    """A failure that the server made."""

    def __init__(self, message: str, *, non_retryable: bool = False) -> None:
        super().__init__(message)
        self.non_retryable = non_retryable


class ActivityError(FailureError):
    """An activity did not complete. `cause` says why."""

    def __init__(
        self,
        message: str,
        *,
        scheduled_event_id: int,
        started_event_id: int,
        identity: str,
        activity_type: str,
        activity_id: str,
        retry_state: RetryState | None,
    ) -> None:
        super().__init__(message)
        self.scheduled_event_id, self.started_event_id = scheduled_event_id, started_event_id
        self.activity_type, self.activity_id = activity_type, activity_id
        self.identity, self.retry_state = identity, retry_state


class ChildWorkflowError(FailureError):
    """A child workflow did not complete. `cause` says why."""

    def __init__(
        self,
        message: str,
        *,
        namespace: str,
        workflow_id: str,
        run_id: str,
        workflow_type: str,
        initiated_event_id: int,
        started_event_id: int,
        retry_state: RetryState | None,
    ) -> None:
        super().__init__(message)
        self.namespace, self.workflow_id, self.run_id = namespace, workflow_id, run_id
        self.initiated_event_id, self.started_event_id = initiated_event_id, started_event_id
        self.workflow_type, self.retry_state = workflow_type, retry_state


def is_cancelled_exception(exception: BaseException) -> bool:
    """Whether `exception` says that work was cancelled, itself or as an activity or a child."""
    if isinstance(exception, ActivityError | ChildWorkflowError):
        return isinstance(exception.cause, CancelledError)
    return isinstance(exception, asyncio.CancelledError | CancelledError)
