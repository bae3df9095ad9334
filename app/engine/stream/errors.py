"""The refusals that several stream rules share."""

from ..errors import Exhausted, Gone, Invalid, NotFound, SwitchedOff, WrongState
from .state import Stream


def invalid(message: str) -> Invalid:
    return Invalid(message, reason="stream_invalid")


def not_found(name: str) -> NotFound:
    return NotFound(
        f"There is no stream {name!r}. Create it or start its owner, or read with create_wait.",
        reason="stream_not_found",
    )


def closed(stream: Stream) -> WrongState:
    return WrongState(
        f"The stream {stream.name!r} is closed and takes no more records.", reason="stream_closed"
    )


def fenced(why: str) -> WrongState:
    return WrongState(f"This producer may write no more: {why}.", reason="stream_fenced")


def not_owner(stream: Stream, who_may: str) -> WrongState:
    return WrongState(
        f"The stream {stream.name!r} belongs to {who_may}.", reason="stream_not_owner"
    )


def gone(name: str) -> Gone:
    return Gone(
        f"The stream {name!r} has expired or was deleted, and its records are gone.",
        reason="stream_expired",
    )


def exhausted(what: str, setting: str, maximum: int) -> Exhausted:
    return Exhausted(
        f"There are already {maximum} {what}, which is the limit {setting}.",
        reason="stream_exhausted",
        limit=setting,
        maximum=maximum,
    )


def disabled(namespace: str) -> SwitchedOff:
    return SwitchedOff(
        f"Streams are off in the namespace {namespace!r}: set stream.enabled to true.",
        reason="stream_disabled",
    )
