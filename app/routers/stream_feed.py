"""Several streams on one connection, since a browser allows only six to an origin.

An event's id holds the position of every source, so any node can resume from it. It is a checksum
of the sources, and then one place for each, all joined by dots. A place is empty until the source
has been found, then its incarnation in base64 and its next offset, and `~` once it has ended. With
100 sources that is under 4 KB.
"""

import asyncio
import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack
from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter
from msgspec import Raw
from pydantic import Field
from pydantic_core import to_json

from ..engine.durations import Wait
from ..engine.errors import Refusal
from ..engine.shapes import KIB, Shape, Text
from ..engine.splicing import encode_as
from ..engine.stream import errors
from ..engine.stream.fields import Start
from ..engine.stream.reading import Selection
from ..engine.stream.records import Record
from ..services.stream_readers import StreamReader, Wakeup
from ..services.tails import Batch
from .http import (
    NAMESPACE,
    Access,
    Call,
    EventStream,
    Quota,
    StreamRoute,
    frame,
    needs,
    parse_source,
)
from .http.errors import Problem, encode_problem, is_transient
from .stream_addresses import address_of

router = APIRouter(tags=["Streams"], route_class=StreamRoute)

MAX_SOURCES = 100
# A source's turn is short, so that one with a long backlog does not hold up the others.
TURN = Selection(max_records=200, max_bytes=128 * KIB)
SOURCES_READ_TOGETHER = 16

_ENDED = "~"
_PLACE = re.compile(r"|~|[-\w]{22}[0-9]{1,15}", re.ASCII)
_INCARNATION_LENGTH = 22


class FeedRequest(Shape):
    source: Annotated[
        list[Text], Field(min_length=1, max_length=MAX_SOURCES, examples=[["streams/orders"]])
    ]
    """A stream's path below the namespace, such as `streams/ID` or `workflows/ID/streams/NAME`."""
    create_wait: Wait = timedelta(0)
    """How long to wait for a stream, or an owner, that does not exist yet."""


class FeedEvent(Shape):
    """A record of one source, or the error that ended that source."""

    source: str
    record: Record | None = None
    error: Problem | None = None


def _checksum(paths: Sequence[str]) -> str:
    return f"{zlib.crc32(to_json(paths)):08x}"


def _places_in(last_event_id: str, paths: Sequence[str]) -> list[str]:
    checksum, *places = last_event_id.split(".")
    is_ours = checksum == _checksum(paths) and len(places) == len(paths)
    if not (is_ours and all(map(_PLACE.fullmatch, places))):
        raise errors.invalid(
            "Last-Event-ID must be an id that a feed of the same sources sent, in the same order."
        )
    return places


def _reader(call: Call, path: str, place: str, create_wait: timedelta) -> StreamReader:
    address = address_of(call, parse_source(path))
    start: Start | int = Start()
    if place:
        incarnation = urlsafe_b64decode(place[:_INCARNATION_LENGTH] + "==").hex()
        address, start = address._replace(incarnation=incarnation), int(place[_INCARNATION_LENGTH:])
    return StreamReader(call.node.tails, call.namespace, address, start, TURN, create_wait)


async def _read(reader: StreamReader) -> Batch | Refusal | None:
    try:
        return await reader.read()
    except Refusal as refusal:
        return refusal


class _Feed:
    def __init__(self, call: Call, query: FeedRequest) -> None:
        self._paths = paths = list(dict.fromkeys(query.source))
        self._checksum = _checksum(paths)
        resumed = call.last_event_id
        self._places = _places_in(resumed, paths) if resumed else [""] * len(paths)
        self._wakeup = Wakeup(call.hangup)
        self.readers = {
            number: _reader(call, paths[number], place, query.create_wait)
            for number, place in enumerate(self._places)
            if place != _ENDED
        }

    async def events(self) -> AsyncIterator[list[bytes]]:
        with ExitStack() as stack:
            for reader in self.readers.values():
                stack.enter_context(reader.following(self._wakeup))
            while self.readers:
                ready = [number for number, reader in self.readers.items() if reader.has_news]
                if not ready and not await self._wakeup.wait():
                    return
                for first in range(0, len(ready), SOURCES_READ_TOGETHER):
                    async for frames in self._turns(ready[first : first + SOURCES_READ_TOGETHER]):
                        yield frames
                        # An idle feed must not keep its last page alive.
                        del frames

    async def _turns(self, numbers: Sequence[int]) -> AsyncIterator[list[bytes]]:
        reads = [_read(self.readers[number]) for number in numbers]
        found = [await reads[0]] if len(reads) == 1 else await asyncio.gather(*reads)
        for number, outcome in zip(numbers, found, strict=True):
            if isinstance(outcome, Batch):
                yield self._records(number, outcome)
            elif outcome is not None:
                yield [self._error(number, outcome)]

    def _records(self, number: int, batch: Batch) -> list[bytes]:
        incarnation = urlsafe_b64encode(bytes.fromhex(batch.extent.incarnation)).decode()
        incarnation, frames = incarnation[:_INCARNATION_LENGTH], []
        self._places[number] = f"{incarnation}{batch.from_offset}"
        for item in batch.items:
            place = _ENDED if item.kind == "close" else f"{incarnation}{item.offset + 1}"
            frames.append(self._frame(number, place, record=Raw(item.data)))
        if self.readers[number].is_finished:
            self._places[number] = _ENDED
            del self.readers[number]
        return frames

    def _error(self, number: int, refusal: Refusal) -> bytes:
        if is_transient(refusal):
            raise refusal
        self.readers.pop(number).stop()
        return self._frame(number, _ENDED, error=Raw(encode_problem(refusal)))

    def _frame(self, number: int, place: str, **content: Raw) -> bytes:
        self._places[number] = place
        data = encode_as(FeedEvent, source=self._paths[number], **content)
        return frame(data, f"{self._checksum}.{'.'.join(self._places)}")


@router.get(
    f"{NAMESPACE}/feed/sse",
    operation_id="PollFeedSse",
    response_model=FeedEvent,
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def follow_feed(call: Call, query: FeedRequest) -> EventStream:
    """Follow up to 100 streams on one connection, each from its earliest record.

    A source ends with its close or its error, and the feed when all have ended. An event's SSE id
    resumes all the sources.
    """
    feed = _Feed(call, query)
    return EventStream(feed.events()) if feed.readers else EventStream.finished()
