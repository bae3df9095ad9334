"""The errors that only a client raises."""

from tailrace.temporal._activity_context import ActivityCancellationDetails
from tailrace.temporal.client._descriptions import WorkflowExecutionStatus
from tailrace.temporal.exceptions import TemporalError


class WorkflowFailureError(TemporalError):
    """The workflow did not complete. `cause` says why."""

    def __init__(self, *, cause: BaseException) -> None:
        super().__init__("Workflow execution failed")
        self.__cause__ = cause


class ActivityFailureError(TemporalError):
    """The standalone activity did not complete. `cause` says why."""

    def __init__(self, *, cause: BaseException) -> None:
        super().__init__("Activity execution failed")
        self.__cause__ = cause


class WorkflowUpdateFailedError(TemporalError):
    """The update was rejected, or its handler failed. `cause` says why."""

    def __init__(self, cause: BaseException) -> None:
        super().__init__("Workflow update failed")
        self.__cause__ = cause


class WorkflowContinuedAsNewError(TemporalError):
    """The run has a successor, and the caller asked not to follow it."""

    def __init__(self, new_execution_run_id: str) -> None:
        super().__init__("Workflow continued as new")
        self.new_execution_run_id = new_execution_run_id


class WorkflowQueryRejectedError(TemporalError):
    """The run's `status` is one that the query's reject condition names."""

    def __init__(self, status: WorkflowExecutionStatus | None) -> None:
        super().__init__(f"Query rejected, status: {status}")
        self.status = status


class WorkflowQueryFailedError(TemporalError):
    """The query's handler raised, or there is none."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


class RPCTimeoutOrCancelledError(TemporalError):
    """The caller stopped waiting."""


class WorkflowUpdateRPCTimeoutOrCancelledError(RPCTimeoutOrCancelledError):
    """The caller stopped waiting for an update, which goes on."""

    def __init__(self) -> None:
        super().__init__("The wait for the update timed out or was cancelled.")


class AsyncActivityCancelledError(TemporalError):
    """A heartbeat's answer says that the activity was asked to cancel."""

    def __init__(self, details: ActivityCancellationDetails | None = None) -> None:
        super().__init__("Activity cancelled")
        self.details = details


class ScheduleAlreadyRunningError(TemporalError):
    """The schedule's id is taken."""

    def __init__(self) -> None:
        super().__init__("Schedule already running")
