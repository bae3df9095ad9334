"""The error object, and the one mapping from refusals to HTTP statuses."""

import math
from collections.abc import Iterable
from typing import Any

from pydantic_core import to_json

from ...engine import errors
from ...engine.errors import Refusal
from ...engine.shapes import Shape

Headers = list[tuple[bytes, bytes]]

DEFAULT_RETRY_SECONDS = 1


class Problem(Shape):
    """The body of every error, and the data of an SSE `problem` event."""

    code: str
    """The gRPC status name, such as `failed_precondition`."""
    reason: str
    """A stable word to branch on, such as `stream_closed`."""
    message: str
    """What went wrong and what to do, for people."""
    details: dict[str, Any]


class WrongMethod(Refusal):
    code = "unimplemented"

    def __init__(self, method: str, allowed: Iterable[str]) -> None:
        self.allowed = ", ".join(sorted(allowed))
        super().__init__(f"This path does not take {method}: use {self.allowed}.")


class Internal(Refusal):
    code = "internal"

    def __init__(self) -> None:
        super().__init__("The server failed on this call. Its log has the cause.")


_STATUSES: dict[type, int] = {
    errors.Invalid: 400,
    errors.Unauthenticated: 401,
    errors.PermissionDenied: 403,
    errors.NotFound: 404,
    WrongMethod: 405,
    errors.AlreadyExists: 409,
    errors.WrongState: 409,
    errors.Gone: 410,
    errors.TooLarge: 413,
    errors.Exhausted: 429,
    errors.SwitchedOff: 501,
    errors.Unavailable: 503,
    Refusal: 500,
}


def status_of(refusal: Refusal) -> int:
    return next(_STATUSES[kind] for kind in type(refusal).__mro__ if kind in _STATUSES)


def is_transient(refusal: Refusal) -> bool:
    """Whether the same call may succeed later."""
    return isinstance(refusal, errors.Exhausted | errors.Unavailable)


def retry_seconds(refusal: Refusal) -> int:
    if refusal.retry_after is None:
        return DEFAULT_RETRY_SECONDS
    return max(1, math.ceil(refusal.retry_after.total_seconds()))


def problem_of(refusal: Refusal) -> Problem:
    return Problem(
        code=refusal.code, reason=refusal.reason, message=refusal.message, details=refusal.details
    )


def encode_problem(refusal: Refusal) -> bytes:
    return to_json(problem_of(refusal), fallback=str)


def headers_of(refusal: Refusal) -> Headers:
    if isinstance(refusal, WrongMethod):
        return [(b"allow", refusal.allowed.encode())]
    if isinstance(refusal, errors.Unauthenticated):
        return [(b"www-authenticate", b"Bearer")]
    if refusal.retry_after is not None or isinstance(refusal, errors.Unavailable):
        return [(b"retry-after", b"%d" % retry_seconds(refusal))]
    return []


def no_such_route(method: str, raw_path: bytes) -> Refusal:
    shown = raw_path[:200].decode("ascii", "backslashreplace")
    return errors.NotFound(
        f"There is no route {method} {shown}. /docs lists them; write a / in an id as %2F."
    )
