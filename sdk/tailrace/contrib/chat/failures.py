"""A model provider's errors, as retries and as words for a person."""

import math
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz

from tailrace.contrib.ui.translation import PLAIN_ERROR_TYPE
from tailrace.converter import Duration
from tailrace.errors import ApplicationError

MAX_RETRY_AFTER_SECONDS = 3600.0

REFUSED = "The model declined to answer this."
BROKE_OFF = "The model's answer broke off. Please try again."
UNEXPLAINED = "Something went wrong, and the answer could not be finished. Please try again."
_BUSY = "The model is busy right now. Please try again in a moment."
_UNAVAILABLE = "The model is unavailable right now. Please try again in a moment."
_NO_ACCESS = "This application has no access to its model. Please tell whoever runs it."
_TOO_LONG = "This conversation is too long for the model. Please start a new one."
_REJECTED = "The model could not take this request."

_PERMANENT_CODES = {
    "insufficient_quota": _NO_ACCESS,
    "context_length_exceeded": _TOO_LONG,
    "content_filter": REFUSED,
    "content_policy_violation": REFUSED,
}
_PERMANENT_STATUSES = {**dict.fromkeys((401, 402, 403, 404), _NO_ACCESS), 413: _TOO_LONG}


class ChatError(ApplicationError):
    """A failure whose message is shown to the person in the chat. No other's is."""

    def __init__(
        self, message: str, *, retry: bool = False, retry_after: Duration | None = None
    ) -> None:
        """Raise it `from` the real error, which operators then find in the history.

        Args:
            message: What the person reads if the answer fails.
            retry: Whether an activity that raises it runs again, as its retry policy allows.
            retry_after: How long to wait for that, in place of the policy's interval.
        """
        super().__init__(
            message, type=PLAIN_ERROR_TYPE, non_retryable=not retry, next_retry_delay=retry_after
        )


def provider_error(
    status: int | None, headers: Mapping[str, str] | None = None, code: str | None = None
) -> ChatError:
    """The error to raise in an activity whose call to a model failed.

    Args:
        status: The HTTP status. None if there was no answer, or if it broke off.
        headers: The answer's headers. `Retry-After` sets the time of the next attempt.
        code: The `error.code` of the answer's body, which can say that waiting will not help.
    """
    if code in _PERMANENT_CODES:
        return ChatError(_PERMANENT_CODES[code])
    if status is None or status < 300:
        return ChatError(BROKE_OFF, retry=True)
    if status in (408, 409, 429) or status >= 500:
        message = _BUSY if status in (429, 529) else _UNAVAILABLE
        return ChatError(message, retry=True, retry_after=_retry_after_seconds(headers or {}))
    return ChatError(_PERMANENT_STATUSES.get(status, _REJECTED))


def _retry_after_seconds(headers: Mapping[str, str]) -> float | None:
    by_name = {name.lower(): value for name, value in headers.items()}
    text = by_name.get("retry-after", "")
    try:
        if "retry-after-ms" in by_name:
            seconds = float(by_name["retry-after-ms"]) / 1000
        else:
            seconds = mktime_tz(date) - time.time() if (date := parsedate_tz(text)) else float(text)
    except (ValueError, OverflowError):
        return None
    return min(seconds, MAX_RETRY_AFTER_SECONDS) if 0 < seconds < math.inf else None


def plain_message(error: BaseException) -> str:
    """The message of the `ChatError` behind `error`, or else words that reveal nothing."""
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, ApplicationError) and cause.type == PLAIN_ERROR_TYPE:
            return cause.message
        cause = cause.exceptions[0] if isinstance(cause, BaseExceptionGroup) else cause.__cause__
    return UNEXPLAINED
