"""How an execution or a stream ended."""

from typing import Any, Literal

from app.engine.shapes import Failure, State

EndStatus = Literal["completed", "failed", "canceled", "terminated", "timed_out"]
Status = Literal[
    "running", "completed", "failed", "canceled", "terminated", "timed_out", "continued_as_new"
]


class Outcome(State):
    status: EndStatus
    result: Any = None
    failure: Failure | None = None
