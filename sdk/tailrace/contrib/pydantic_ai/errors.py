"""pydantic-ai's errors as an activity's failures, and as themselves again in the workflow."""

from typing import Any

from pydantic_ai import exceptions
from pydantic_ai.durable_exec import is_non_retryable
from pydantic_ai.exceptions import ModelAPIError, ModelHTTPError

from tailrace.contrib.chat import ChatError, provider_error
from tailrace.contrib.chat.failures import MAX_RETRY_AFTER_SECONDS, REFUSED
from tailrace.errors import ActivityError, ApplicationError

# What each category means, as a status and a code, whatever the provider sent. Subclasses first.
_CATEGORIES: dict[Any, tuple[int, str | None]] = {
    exceptions.ModelContextWindowExceededError: (413, None),
    exceptions.ModelAuthenticationError: (401, None),
    exceptions.ModelNotFoundError: (404, None),
    exceptions.ModelSchemaTooComplexError: (400, None),
    exceptions.ModelRequestRejectedError: (400, None),
    exceptions.ModelQuotaExceededError: (429, "insufficient_quota"),
    exceptions.ModelRateLimitError: (429, None),
    exceptions.ModelOverloadedError: (529, None),
    exceptions.ModelUnavailableError: (503, None),
    exceptions.ModelServerError: (500, None),
}
_KINDS: dict[str, Any] = {
    kind.__name__: kind
    for kind in (*_CATEGORIES, exceptions.ModelTimeoutError, exceptions.ModelConnectionError)
}


def failure_of(error: BaseException) -> ApplicationError | None:
    """What an activity raises in place of `error`. None leaves it to the retry policy."""
    if isinstance(error, exceptions.FallbackExceptionGroup):
        failures = [failure_of(it) for it in error.exceptions]
        return min(failures, key=lambda it: it is not None and it.non_retryable)
    if isinstance(error, ModelAPIError):
        return _provider_failure(error)
    if isinstance(error, exceptions.ContentFilterError):
        return ChatError(REFUSED)
    if is_non_retryable(error):
        return ApplicationError(str(error), type=type(error).__name__, non_retryable=True)
    return None


def _provider_failure(error: ModelAPIError) -> ChatError:
    sent_status = error.status_code if isinstance(error, ModelHTTPError) else None
    meanings = (it for kind, it in _CATEGORIES.items() if isinstance(error, kind))
    status, code = next(meanings, (sent_status, None))
    failure = provider_error(status, code=code or error.provider_error_code)
    if error.retry_after and not failure.non_retryable:
        failure.next_retry_delay = min(error.retry_after, MAX_RETRY_AFTER_SECONDS)
    failure.details = {
        "model_name": error.model_name,
        "kind": next((name for name, kind in _KINDS.items() if isinstance(error, kind)), None),
        "status": sent_status,
        "message": error.message,
        "body": error.body,
    }
    return failure


def model_error_of(error: ActivityError) -> ModelAPIError | None:
    """The model's error behind `error`, which `ModelFallback` and users' hooks look for."""
    details = getattr(error.cause, "details", None)
    if not (isinstance(details, dict) and details.keys() >= {"model_name", "kind", "status"}):
        return None
    kind, name, body = _KINDS.get(details["kind"]), details["model_name"], details["body"]
    if details["status"] is None:
        return (kind or ModelAPIError)(name, details["message"], body=body)
    if kind is None or kind is exceptions.ModelConnectionError:
        return ModelHTTPError(details["status"], name, body)
    return ModelHTTPError.for_category(
        kind, status_code=details["status"], model_name=name, body=body
    )
