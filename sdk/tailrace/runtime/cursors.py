"""What a run knows of its streams: records that its code has yet to take, and refused commands."""

from collections import deque
from dataclasses import dataclass, field
from typing import cast

from tailrace.errors import ApplicationError
from tailrace.wire import Event, StreamAddress, StreamPosition, StreamRecord, StreamSlice

# A stream's id or name, and its owner's workflow id or activity id.
StreamKey = tuple[str | None, str | None, str | None, str | None]


class StreamCommandError(ApplicationError):
    """A stream's state refused a workflow's command. Uncaught, it fails the workflow.

    Args:
        message: What went wrong, for people.
        reason: The kind of refusal, such as `stream_closed`.
    """

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message, type=reason, non_retryable=True)
        self.reason = reason


def refusal_of(event: Event) -> StreamCommandError:
    return StreamCommandError(event["message"], event["reason"])


def address_of(wire: StreamAddress) -> StreamAddress:
    names = ("stream_id", "stream_name", "owner")
    return cast(StreamAddress, {name: value for name in names if (value := wire.get(name))})


def key_of(wire: StreamAddress) -> StreamKey:
    owner = wire.get("owner") or {}
    return (
        wire.get("stream_id"),
        wire.get("stream_name"),
        owner.get("workflow_id"),
        owner.get("activity_id"),
    )


@dataclass(eq=False)
class Cursor:
    address: StreamAddress
    next_offset: int | None = None
    """Just past what the server has delivered. It is unknown until the subscription is recorded."""
    incarnation: str | None = None
    untaken: deque[StreamRecord] = field(default_factory=deque)
    has_ended: bool = False
    refusal: StreamCommandError | None = None

    @property
    def is_spent(self) -> bool:
        return self.has_ended and not self.untaken

    def carried(self) -> StreamPosition | None:
        """Where a successor should go on: at the first record that the code has not taken."""
        offset = self.untaken[0]["offset"] if self.untaken else self.next_offset
        if offset is None or self.is_spent or self.refusal:
            return None
        return {**self.address, "incarnation": self.incarnation, "from_offset": offset}


class Cursors:
    def __init__(self) -> None:
        self.by_key: dict[StreamKey, Cursor] = {}
        self.refusals: dict[StreamKey, StreamCommandError] = {}
        """Those that the code has not heard of yet."""

    def open(self, stream: StreamAddress) -> Cursor:
        cursor = self.by_key.get(key := key_of(stream))
        if cursor is None or cursor.is_spent:
            cursor = self.by_key[key] = Cursor(address_of(stream))
        return cursor

    def start(self, stream: StreamPosition, offset: int) -> None:
        """Notes a subscription. One that is already under way does not move."""
        cursor = self.open(stream)
        if cursor.next_offset is None or cursor.has_ended:
            cursor.next_offset, cursor.incarnation = offset, stream["incarnation"]
            cursor.has_ended, cursor.refusal = False, None

    def receive(self, stream_slice: StreamSlice) -> None:
        cursor = self.open(stream_slice)
        cursor.untaken.extend(stream_slice["records"])
        cursor.next_offset = stream_slice["to_offset"]
        cursor.incarnation = stream_slice["incarnation"]
        cursor.has_ended = stream_slice["done"]

    def end(self, key: StreamKey, refusal: StreamCommandError) -> None:
        self.refusals.setdefault(key, refusal)
        if cursor := self.by_key.get(key):
            cursor.has_ended, cursor.refusal = True, refusal

    def raise_refusal(self, key: StreamKey) -> None:
        if refusal := self.refusals.pop(key, None):
            raise refusal

    def raise_any_refusal(self) -> None:
        for refusal in self.refusals.values():
            raise refusal

    def carried(self) -> list[StreamPosition]:
        return [wire for cursor in self.by_key.values() if (wire := cursor.carried())]
