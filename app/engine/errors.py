"""The one error tree. `code` is a gRPC status name; `reason` is the word that clients branch on."""

from datetime import timedelta
from typing import ClassVar


class Refusal(Exception):
    """A call that was not carried out. Its message says what to do instead."""

    code: ClassVar[str]

    def __init__(
        self,
        message: str,
        *,
        reason: str | None = None,
        retry_after: timedelta | None = None,
        **details: object,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.reason = reason or self.code
        self.retry_after = retry_after
        self.details = details


class Invalid(Refusal):
    code = "invalid_argument"


class Unauthenticated(Refusal):
    code = "unauthenticated"


class PermissionDenied(Refusal):
    code = "permission_denied"


class NotFound(Refusal):
    code = "not_found"


class AlreadyExists(Refusal):
    code = "already_exists"


class WrongState(Refusal):
    code = "failed_precondition"


class Gone(Refusal):
    code = "out_of_range"


class TooLarge(Refusal):
    """The request could never fit."""

    code = "resource_exhausted"


class Exhausted(Refusal):
    """The request does not fit for now."""

    code = "resource_exhausted"


class SwitchedOff(Refusal):
    code = "unimplemented"


class Unavailable(Refusal):
    """Try again. A write may or may not have happened, so repeat it with the same id."""

    code = "unavailable"
