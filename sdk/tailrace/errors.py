"""The one error tree.

An `ApiError` is a call that the server refused or never answered. A `FailureError` is user work
that ended badly; it crosses the wire as a failure, with its type, details, stack and causes.
"""

import asyncio
import traceback
from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic_core import from_json, to_json

# These keep any failure far below the payload limit, so that it can always be reported.
MAX_CAUSES = 20
MAX_TEXT_CHARACTERS = 16_000

Failure = dict[str, Any]


class TailraceError(Exception):
    """The root of everything that the SDK raises."""


class PayloadError(TailraceError, ValueError):
    """A value cannot become JSON, or JSON does not fit the type that was asked for."""


class ApiError(TailraceError):
    """The server refused a call. Branch on `reason`, such as `stream_closed`."""

    def __init__(
        self,
        message: str,
        *,
        status: int,
        code: str,
        reason: str,
        details: Mapping[str, Any] | None = None,
        retry_after_seconds: float | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.status = status
        self.code = code
        self.reason = reason
        self.details = dict(details or {})
        self.retry_after_seconds = retry_after_seconds


class NotFoundError(ApiError):
    """What the call names does not exist."""


class WorkflowAlreadyStartedError(ApiError):
    """The workflow id is taken, and the start's policies do not allow another run."""

    @property
    def run_id(self) -> str | None:
        return self.details.get("run_id")


class UnreachableError(ApiError):
    """No answer came. A write may or may not have happened."""

    def __init__(self, message: str) -> None:
        super().__init__(message, status=503, code="unavailable", reason="unreachable")


def api_error(
    status: int, problem: Mapping[str, Any], retry_after_seconds: float | None = None
) -> ApiError:
    """The exception for one of the server's error objects."""
    kind = NotFoundError if status == 404 else ApiError
    if problem["reason"] == "workflow_already_started":
        kind = WorkflowAlreadyStartedError
    return kind(
        problem["message"],
        status=status,
        code=problem["code"],
        reason=problem["reason"],
        details=problem.get("details"),
        retry_after_seconds=retry_after_seconds,
    )


class FailureError(TailraceError):
    """Work that ended badly. Raised from workflow code, it fails the workflow, not the task."""

    wire_type: ClassVar[str]

    def __init__(self, message: str, details: Any = None) -> None:
        super().__init__(message)
        self.message = message
        self.details = details
        self.type: str | None = self.wire_type
        self.non_retryable = False
        self.stack_trace: str | None = None
        """Where it was first raised, if that was in another process."""

    @property
    def cause(self) -> BaseException | None:
        return self.__cause__

    def _detail(self, name: str) -> Any:
        return self.details.get(name) if isinstance(self.details, dict) else None


class ApplicationError(FailureError):
    """An error of the user's code. Any other exception arrives as one, `type` naming its class."""

    wire_type = "ApplicationError"

    def __init__(
        self,
        message: str,
        details: Any = None,
        *,
        type: str | None = None,  # noqa: A002
        non_retryable: bool = False,
    ) -> None:
        super().__init__(message, details)
        self.type = type or self.__class__.__name__
        self.non_retryable = non_retryable

    def __str__(self) -> str:
        is_named = self.type not in (None, self.__class__.__name__)
        return f"{self.type}: {self.message}" if is_named else self.message


class CancelledError(FailureError):
    """The work was cancelled."""

    wire_type = "Canceled"

    def __init__(self, message: str = "Cancelled", details: Any = None) -> None:
        super().__init__(message, details)


class TerminatedError(FailureError):
    """The work was terminated. The message is the reason given."""

    wire_type = "Terminated"


class TimeoutError(FailureError):  # noqa: A001
    """The work passed one of its timeouts."""

    wire_type = "Timeout"

    @property
    def timeout_type(self) -> str | None:
        """Such as `start_to_close` or `heartbeat`."""
        name: str | None = self._detail("timeout_type")
        return name


class ActivityError(FailureError):
    """An activity did not complete. `cause` says why."""

    wire_type = "ActivityError"

    def __init__(self, message: str, *, activity_type: str = "", activity_id: str = "") -> None:
        super().__init__(message, {"activity_type": activity_type, "activity_id": activity_id})

    @property
    def activity_type(self) -> str:
        return self._detail("activity_type") or ""

    @property
    def activity_id(self) -> str:
        return self._detail("activity_id") or ""


class ChildWorkflowError(FailureError):
    """A child workflow did not complete. `cause` says why."""

    wire_type = "ChildWorkflowError"

    def __init__(
        self, message: str, *, workflow_type: str = "", workflow_id: str = "", run_id: str = ""
    ) -> None:
        names = {"workflow_type": workflow_type, "workflow_id": workflow_id, "run_id": run_id}
        super().__init__(message, names)

    @property
    def workflow_type(self) -> str:
        return self._detail("workflow_type") or ""

    @property
    def workflow_id(self) -> str:
        return self._detail("workflow_id") or ""

    @property
    def run_id(self) -> str:
        return self._detail("run_id") or ""


class WorkflowFailureError(FailureError):
    """The workflow whose result was asked for did not complete. `cause` says why."""

    wire_type = "WorkflowFailureError"


class QueryFailedError(FailureError):
    """The query's handler raised, or there is none. `cause` says why."""

    wire_type = "QueryFailedError"


class UpdateFailedError(FailureError):
    """The update was rejected, or its handler failed. `cause` says why."""

    wire_type = "UpdateFailedError"

    @property
    def rejected(self) -> bool:
        return bool(self._detail("rejected"))


_BY_WIRE_TYPE = {kind.wire_type: kind for kind in FailureError.__subclasses__()}
_BY_STATUS = {"canceled": CancelledError, "terminated": TerminatedError, "timed_out": TimeoutError}


def _sendable(text: str) -> str:
    return text[:MAX_TEXT_CHARACTERS].encode(errors="backslashreplace").decode()


def _details_payload(details: object) -> Any:
    try:
        return from_json(
            to_json(details, bytes_mode="base64", inf_nan_mode="strings", fallback=repr)
        )
    except ValueError:
        return _sendable(repr(details))


def _cause_of(error: BaseException) -> BaseException | None:
    return error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def to_failure(error: BaseException, max_causes: int = MAX_CAUSES) -> Failure:
    """Any exception as a failure. One that came from a failure keeps its first stack."""
    stack = "".join(traceback.format_tb(error.__traceback__))[-MAX_TEXT_CHARACTERS:]
    failure: Failure = {"message": _sendable(str(error)), "type": type(error).__name__}
    if isinstance(error, FailureError):
        stack = error.stack_trace or stack
        failure["message"] = _sendable(str(error.message))
        failure["type"] = error.type
        failure["details"] = _details_payload(error.details)
        failure["non_retryable"] = error.non_retryable
    elif isinstance(error, asyncio.CancelledError):
        failure = {"message": failure["message"] or "Cancelled", "type": CancelledError.wire_type}
    if stack:
        failure["stack_trace"] = _sendable(stack)
    if max_causes and (cause := _cause_of(error)) is not None:
        failure["cause"] = to_failure(cause, max_causes - 1)
    return failure


def from_failure(
    failure: Mapping[str, Any], kind: type[FailureError] | None = None
) -> FailureError:
    """A failure as an exception, with its causes chained. `kind` overrides the failure's type."""
    kind = kind or _BY_WIRE_TYPE.get(failure.get("type") or "", ApplicationError)
    error = kind(failure["message"])
    error.details = failure.get("details")
    error.non_retryable = bool(failure.get("non_retryable"))
    if kind is ApplicationError:
        error.type = failure.get("type")
    if stack := failure.get("stack_trace"):
        error.stack_trace = stack
        error.add_note(f"First raised at:\n{stack.rstrip()}")
    if cause := failure.get("cause"):
        error.__cause__ = from_failure(cause)
    return error


def from_outcome(status: str, failure: Mapping[str, Any] | None) -> FailureError:
    """Why work ended with a `status` other than `completed`."""
    fallback = {"message": status.replace("_", " ").capitalize()}
    return from_failure(failure or fallback, _BY_STATUS.get(status))
