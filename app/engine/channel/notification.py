"""What a channel carries."""

from typing import Literal, NamedTuple

from pydantic import Field

from ..shapes import JsonObject, Shape

Kind = Literal["independent", "linked"]


class LinkedTo(Shape):
    workflow_id: str
    run_id: str


class RunAddress(NamedTuple):
    """A run that listens to a channel, or has one."""

    workflow_id: str
    run_id: str


class Notification(Shape):
    """A hint that something has moved on. Only `counter` is ever compared."""

    channel: str
    counter: int
    position: str | None = None
    metadata: JsonObject = Field(default_factory=dict)
    linked_to: LinkedTo | None = None


def kind_of(linked_to: LinkedTo | None) -> Kind:
    return "independent" if linked_to is None else "linked"
