"""What a task token says. It is signed on the way out and checked on the way in."""

from typing import Literal, NamedTuple

from .errors import NotFound
from .jobs import ExecutionKind


class Token(NamedTuple):
    task: Literal["workflow", "activity", "query"]
    kind: ExecutionKind
    execution_id: str
    run_id: str
    first_run_id: str
    event_id: int
    """A workflow task's started event, or an activity's scheduled event."""
    attempt: int
    turn: str = ""
    """A query's id. For a task, what tells apart two deliveries of one attempt."""


def task_not_found(**details: str) -> NotFound:
    return NotFound(
        "This task is over: it timed out, was answered, or its run closed. Drop it and poll again.",
        reason="task_not_found",
        retry_after=None,
        **details,
    )
