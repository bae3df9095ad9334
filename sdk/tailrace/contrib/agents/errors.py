"""The errors of providers' client libraries, as retries and as words for a person."""

from tailrace.contrib.chat import ChatError, provider_error


def client_error(error: BaseException) -> ChatError | None:
    """None unless a client of the shape of `openai` or `anthropic` raised `error` or its cause."""
    cause: BaseException | None = error
    while cause is not None:
        if any(kind.__name__ == "APIError" for kind in type(cause).__mro__):
            status, code = getattr(cause, "status_code", None), getattr(cause, "code", None)
            headers = getattr(getattr(cause, "response", None), "headers", None)
            return provider_error(status, headers, code if isinstance(code, str) else None)
        cause = cause.__cause__
    return None
