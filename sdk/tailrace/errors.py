"""The one error tree.

An `ApiError` is a call that the server refused or never answered. A `FailureError` is user work
that ended badly; it crosses the wire as a failure, with its type, details, stack and causes.
"""

import asyncio
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any, ClassVar

from pydantic_core import from_json, to_json

from tailrace.durations import LONGEST_SECONDS, Duration, to_seconds
from tailrace.wire import Failure

# These keep any failure within the server's limits on a payload, so that it can be reported.
MAX_CAUSES = 20
MAX_TEXT_CHARACTERS = 16_000
MAX_FAILURE_BYTES = 2_000_000
MAX_SHORTENED_TEXT_CHARACTERS = 2_000
MAX_DETAILS_DEPTH = 75
MIN_RETRY_DELAY_SECONDS = 0.001


class TailraceError(Exception):
    """The root of everything that the SDK raises."""


class PayloadError(TailraceError, ValueError):
    """A value cannot become JSON, or JSON does not fit the type that was asked for."""


class PayloadTooLargeError(PayloadError):
    """No retry can fix this, so uncaught it fails a workflow, and not only its task."""


class ApiError(TailraceError):
    """The server refused a call.

    Args:
        message: What went wrong, for people.
        status: The HTTP status.
        code: The broad kind of refusal, such as `not_found`.
        reason: The exact kind, such as `stream_closed`. Branch on this.
        details: Facts that go with the reason.
        retry_after_seconds: How long the server asked the caller to wait.
    """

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
        """The run that has the id."""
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
    """Work that ended badly. Raised from workflow code, it fails the workflow, not the task.

    Args:
        message: What went wrong. An exception gives its text, and becomes the cause.
        details: Any value, which crosses the wire as JSON.
    """

    wire_type: ClassVar[str | None] = None

    # A subclass that never calls `__init__` gets these.
    message = ""
    details: Any = None
    type: str | None = None
    non_retryable = False
    stack_trace: str | None = None
    """Where it was first raised, if that was in another process."""

    def __init__(self, message: object, details: Any = None) -> None:
        self.message = _text_of(message)
        super().__init__(self.message)
        self.details = details
        self.type = self.wire_type or self.__class__.__name__
        if isinstance(message, BaseException):
            self.__cause__ = message

    @property
    def cause(self) -> BaseException | None:
        """The next error down."""
        return self.__cause__

    def _detail(self, name: str) -> Any:
        return self.details.get(name) if isinstance(self.details, dict) else None


class ApplicationError(FailureError):
    """An error of the user's code. Any other exception arrives as one, `type` naming its class.

    Args:
        message: What went wrong. An exception gives its text, and becomes the cause.
        details: Any value, which crosses the wire as JSON.
        type: The name that callers and `non_retryable_error_types` know it by. The default is
            the name of the class.
        non_retryable: Ends the retries of the activity or the workflow that raises it.
        next_retry_delay: How long to wait before the next attempt, in place of the retry
            policy's interval.
    """

    wire_type = "ApplicationError"
    next_retry_delay: Duration | None = None

    def __init__(
        self,
        message: object,
        details: Any = None,
        *,
        type: str | None = None,  # noqa: A002
        non_retryable: bool = False,
        next_retry_delay: Duration | None = None,
    ) -> None:
        super().__init__(message, details)
        self.type = type or self.__class__.__name__
        self.non_retryable = non_retryable
        self.next_retry_delay = next_retry_delay

    def __str__(self) -> str:
        text = _text_of(self.message or super().__str__())
        return text if self.type in (None, self.__class__.__name__) else f"{self.type}: {text}"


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

    @property
    def heartbeat_details(self) -> Any:
        """What the activity last gave to `heartbeat`."""
        return self._detail("heartbeat_details")


class ActivityError(FailureError):
    """The activity `activity_id`, of `activity_type`, did not complete. `cause` says why."""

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
    """The child `workflow_id`, of `workflow_type`, did not complete. `cause` says why."""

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
        """Whether it was rejected before its handler ran."""
        return bool(self._detail("rejected"))


_BY_WIRE_TYPE = {kind.wire_type: kind for kind in FailureError.__subclasses__()}
_BY_STATUS = {"canceled": CancelledError, "terminated": TerminatedError, "timed_out": TimeoutError}


def _text_of(value: object, spell: Callable[[object], str] = str) -> str:
    try:
        return spell(value)
    except Exception:
        return f"<unprintable {type(value).__name__}>"


def _sendable(text: str, limit: int) -> str:
    return text[:limit].encode(errors="backslashreplace").decode()


def _is_too_deep(payload: Any) -> bool:
    level = [payload]
    for _ in range(MAX_DETAILS_DEPTH):
        containers = [it.values() if isinstance(it, dict) else it for it in level]
        level = [it for each in containers for it in each if isinstance(it, dict | list)]
    return bool(level)


def _details_payload(details: object, limit: int) -> Any:
    if details is None:
        return None
    with suppress(Exception):
        data = to_json(details, bytes_mode="base64", inf_nan_mode="strings", fallback=repr)
        payload = from_json(data)
        fits = limit == MAX_TEXT_CHARACTERS or len(data) <= limit
        if fits and not _is_too_deep([payload]):
            return payload
    return _sendable(_text_of(details, repr), limit)


def _retry_delay_seconds(error: BaseException) -> float | None:
    """A delay that cannot be understood leaves the retry policy's interval in place."""
    if not isinstance(error, ApplicationError) or error.next_retry_delay is None:
        return None
    with suppress(ValueError):
        seconds = to_seconds(error.next_retry_delay)
        return min(max(seconds, MIN_RETRY_DELAY_SECONDS), LONGEST_SECONDS)
    return None


def leaves_of(error: BaseException) -> list[BaseException]:
    """The errors that a group holds, at any depth. Any other error is its own leaf."""
    leaves, unopened = [], [error]
    while unopened:
        if isinstance(each := unopened.pop(), BaseExceptionGroup):
            unopened += reversed(each.exceptions)
        else:
            leaves.append(each)
    return leaves


def is_cancellation(error: BaseException) -> bool:
    """Whether `error` says only that work was cancelled."""
    return all(
        isinstance(leaf, asyncio.CancelledError | CancelledError)
        or isinstance(leaf.__cause__, CancelledError)
        for leaf in leaves_of(error)
    )


def _group_failure(group: BaseException, max_causes: int, limit: int) -> Failure:
    """The leaf that matters most stands for the group, and its message names the others."""

    def rank(leaf: BaseException) -> tuple[bool, bool]:
        return not (isinstance(leaf, FailureError) and leaf.non_retryable), is_cancellation(leaf)

    first, *others = sorted(leaves_of(group), key=rank)
    failure = _failure(first, max_causes, limit)
    if others:
        listed = "; ".join(f"{type(it).__name__}: {_text_of(it)}" for it in others[:MAX_CAUSES])
        message = f"{failure['message']} (and {len(others)} more: {listed})"
        failure["message"] = _sendable(message, limit)
    return failure


def _failure(error: BaseException, max_causes: int, limit: int) -> Failure:
    if isinstance(error, BaseExceptionGroup):
        return _group_failure(error, max_causes, limit)
    message, name = _text_of(error), type(error).__name__
    stack = "".join(traceback.format_tb(error.__traceback__))
    failure: Failure = {"message": ""}
    is_named_by_user = True
    if isinstance(error, FailureError):
        stack = _text_of(error.stack_trace or stack)
        message = _text_of(error.message) if "message" in vars(error) else message
        name = _text_of(getattr(error.type, "__name__", error.type) or name)
        is_named_by_user = error.wire_type in (None, ApplicationError.wire_type)
        failure["details"] = _details_payload(error.details, limit)
        failure["non_retryable"] = bool(error.non_retryable)
    elif isinstance(error, PayloadTooLargeError):
        name, failure["non_retryable"] = "PayloadError", True
    elif isinstance(error, asyncio.CancelledError):
        message, name, is_named_by_user = message or "Cancelled", "Canceled", False
    failure["message"], failure["type"] = _sendable(message, limit), _sendable(name, limit)
    if is_named_by_user and _BY_WIRE_TYPE.get(name, ApplicationError) is not ApplicationError:
        failure["application"] = True
    if delay_seconds := _retry_delay_seconds(error):
        failure["next_retry_delay"] = delay_seconds
    if stack:
        failure["stack_trace"] = _sendable(stack[-limit:], limit)
    cause = error.__cause__
    if cause is None and not error.__suppress_context__:
        cause = error.__context__
    if max_causes and cause is not None:
        failure["cause"] = _failure(cause, max_causes - 1, limit)
    return failure


def to_failure(error: BaseException, max_causes: int = MAX_CAUSES) -> Failure:
    """Any exception as a failure that the server can store. It never raises.

    One that came from a failure keeps its first stack. If the whole is too large, long texts and
    details are cut short.
    """
    try:
        failure = _failure(error, max_causes, MAX_TEXT_CHARACTERS)
        if len(to_json(failure)) > MAX_FAILURE_BYTES:
            failure = _failure(error, max_causes, MAX_SHORTENED_TEXT_CHARACTERS)
    except Exception:
        # A property of the user's own class has raised.
        message = _sendable(_text_of(error), MAX_TEXT_CHARACTERS)
        return {"message": message, "type": type(error).__name__, "application": True}
    return failure


def from_failure(
    failure: Mapping[str, Any], kind: type[FailureError] | None = None
) -> FailureError:
    """A failure as an exception, with its causes chained. `kind` overrides the failure's type."""
    if kind is None:
        name = "" if failure.get("application") else failure.get("type") or ""
        kind = _BY_WIRE_TYPE.get(name, ApplicationError)
    error = kind(failure["message"])
    error.details = failure.get("details")
    error.non_retryable = bool(failure.get("non_retryable"))
    if isinstance(error, ApplicationError):
        error.type = failure.get("type")
        if delay := failure.get("next_retry_delay"):
            error.next_retry_delay = timedelta(seconds=to_seconds(delay))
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
