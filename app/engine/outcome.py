"""How an execution or a stream ended."""

from typing import Any, Literal

from .shapes import Failure
from .stored import State

EndStatus = Literal["completed", "failed", "canceled", "terminated", "timed_out"]
Status = Literal[
    "running", "completed", "failed", "canceled", "terminated", "timed_out", "continued_as_new"
]


class Outcome(State):
    status: EndStatus
    result: Any = None
    failure: Failure | None = None

    @classmethod
    def canceled(cls, details: object) -> "Outcome":
        failure = Failure(message="It was canceled.", type="Canceled", details=details)
        return cls(status="canceled", failure=failure)

    @classmethod
    def terminated(cls, reason: str | None) -> "Outcome":
        failure = Failure(message=reason or "It was terminated.", type="Terminated")
        return cls(status="terminated", failure=failure)
