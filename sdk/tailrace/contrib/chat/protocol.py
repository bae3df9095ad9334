"""How `chat_router` and a `ChatWorkflow` talk: through two of the workflow's streams.

The router appends requests to `inbox`. The workflow answers on `output`, where each request's
chunks lie between two marks. An answer takes one request, and one more after each approval.
"""

import uuid
from dataclasses import dataclass, field
from typing import Any, Literal

INBOX = "inbox"
MARKS_TOPIC = "turn"
MARK_TYPE = "data-turn"

NOT_OPEN = "That request is no longer open."

Status = Literal["running", "waiting", "completed", "failed", "canceled"]


@dataclass(frozen=True)
class Decision:
    """What a person said to a tool call."""

    approved: bool
    reason: str | None = None


@dataclass(frozen=True)
class Request:
    """A message to answer, decisions on an answer's approvals, or only some answers to stop."""

    id: str
    answer_id: str | None = None
    """For a message, it is the request's own id."""
    key: str | None = None
    """The client's name for this request, by which a repeat is known."""
    message: dict[str, Any] | None = None
    replaces: bool = False
    """The conversation goes back to the earlier message that has this one's id."""
    data: dict[str, Any] = field(default_factory=dict)
    decisions: dict[str, Decision] = field(default_factory=dict)
    stops: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Mark:
    """With the status `running` it begins a request's output, and with any other it ends that."""

    request_id: str
    answer_id: str | None
    """None for decisions that came too late, which change no answer."""
    status: Status
    event_id: int = 0
    """Activities that were scheduled before this event belong to earlier answers."""
    approval_ids: list[str] = field(default_factory=list)
    error: str = ""


def new_request_id() -> str:
    return uuid.uuid4().hex
