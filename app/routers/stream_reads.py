"""Reading a stream, a page at a time or as it is written."""

import asyncio
import re
import time
from collections.abc import AsyncIterator

from fastapi import APIRouter
from msgspec import Raw

from ..engine.errors import Unavailable
from ..engine.shapes import MAX_COUNT, MAX_PAGE_BYTES, MAX_PAGE_ITEMS, Id, Name
from ..engine.splicing import encode_as
from ..engine.stream import errors
from ..engine.stream.addressing import Address
from ..engine.stream.calls import ReadRequest, ReadResponse
from ..engine.stream.log import Topics
from ..engine.stream.reading import Selection
from ..engine.stream.records import Record
from ..engine.workflow.calls import RunChoice
from ..services.stream_readers import StreamReader, Wakeup
from ..services.tails import FETCH_BYTES, Batch
from ..services.watches import deadline_after
from .http import (
    STREAM,
    Access,
    Call,
    EventStream,
    Quota,
    Source,
    StreamRoute,
    frame,
    needs,
    position_frame,
)
from .stream_addresses import ACTIVITY_STREAM, WORKFLOW_STREAM, address_of

router = APIRouter(tags=["Streams"], route_class=StreamRoute)

# How often a reader is told that its filter has moved it on, so that trimming cannot overtake it.
POSITION_INTERVAL_SECONDS = 1.0

_EVENT_ID = re.compile(r"(-1|[0-9]{1,15})(?:-([0-9a-f]{32}))?")


class OwnedReadRequest(ReadRequest, RunChoice):
    pass


def _selection(query: ReadRequest, max_records: int, max_bytes: int) -> Selection:
    to_offset = MAX_COUNT if query.to_offset is None else query.to_offset
    if (query.from_offset or 0) > to_offset:
        raise errors.invalid(f"to_offset, {to_offset}, is below from_offset, {query.from_offset}.")
    return Selection(
        Topics.of(query),
        query.skip_withdrawn or query.last_n is not None,
        to_offset,
        min(max_records, MAX_PAGE_ITEMS),
        min(max_bytes, MAX_PAGE_BYTES),
    )


async def _wait_for_page(reader: StreamReader, wakeup: Wakeup, query: ReadRequest) -> Batch | None:
    """`wait` counts from when the stream is found."""
    batch, deadline = None, None if reader.extent is None else deadline_after(query.wait)
    with reader.following(wakeup):
        while reader.has_news or await wakeup.wait(deadline):
            if (batch := await reader.read()) is None:
                continue
            if batch.items or reader.is_finished or not query.wait:
                break
            deadline = deadline or deadline_after(query.wait)
            if deadline <= asyncio.get_running_loop().time():
                break
    return batch


async def _poll(call: Call, address: Address, query: ReadRequest) -> bytes:
    address = address._replace(incarnation=query.incarnation)
    selection = _selection(query, query.max_records, query.max_bytes)
    reader = StreamReader(
        call.node.tails, call.namespace, address, query, selection, query.create_wait
    )
    batch = await reader.read()
    if batch is None or (query.wait and not batch.items and not reader.is_finished):
        batch = await _wait_for_page(reader, Wakeup(call.hangup), query) or batch
    if batch is None:
        raise Unavailable("This server is shutting down: ask again.")
    extent = batch.extent
    return encode_as(
        ReadResponse,
        records=[Raw(item.data) for item in batch.items],
        next_offset=batch.next_offset,
        base_offset=extent.base_offset,
        head_offset=max(extent.head_offset, batch.next_offset),
        closed=extent.is_closed,
        done=batch.ends_with_close,
        incarnation=extent.incarnation,
    )


def _resume_from(last_event_id: str) -> tuple[int, str | None]:
    if (match := _EVENT_ID.fullmatch(last_event_id)) is None:
        raise errors.invalid("Last-Event-ID must be an id that this route sent, or an offset.")
    return int(match[1]) + 1, match[2]


def _frames(batch: Batch) -> bytes:
    incarnation, frames = batch.extent.incarnation, []
    for item in batch.items:
        if item.frame is None:
            item.frame = frame(item.data, f"{item.offset}-{incarnation}")
        frames.append(item.frame)
    batch.frames = b"".join(frames)
    return batch.frames


def _resume_at(batch: Batch, offset: int) -> bytes:
    return position_frame(f"{offset - 1}-{batch.extent.incarnation}")


async def _events(call: Call, reader: StreamReader, opening: bytes) -> AsyncIterator[bytes]:
    yield opening
    del opening
    wakeup, due_seconds = Wakeup(call.hangup), 0.0
    with reader.following(wakeup, lambda batch: call.push(batch.frames or _frames(batch))):
        while not reader.is_finished and (reader.has_news or await wakeup.wait()):
            batch = await reader.read()
            if batch and batch.items:
                yield _frames(batch)
            elif batch and batch.next_offset > batch.from_offset and time.monotonic() > due_seconds:
                due_seconds = time.monotonic() + POSITION_INTERVAL_SECONDS
                yield _resume_at(batch, batch.next_offset)
            # An idle reader must not keep its last page alive.
            del batch


async def _follow(call: Call, address: Address, query: ReadRequest) -> EventStream:
    offset, incarnation = _resume_from(call.last_event_id) if call.last_event_id else (None, None)
    reader = StreamReader(
        call.node.tails,
        call.namespace,
        address._replace(incarnation=incarnation or query.incarnation),
        query if offset is None else offset,
        _selection(query, MAX_PAGE_ITEMS, FETCH_BYTES),
        query.create_wait,
    )
    batch = await reader.read()
    if offset is not None and batch and reader.is_finished and not batch.items:
        return EventStream.finished()
    opening = _frames(batch) if batch else b""
    if offset is None and (query.start == "tail" or query.last_n is not None):
        # The same URL would start somewhere else after a reconnect.
        opening = (_resume_at(batch, batch.from_offset) if batch else position_frame(-1)) + opening
    return EventStream(_events(call, reader, opening))


@router.get(
    f"{STREAM}/records",
    operation_id="PollMessages",
    response_model=ReadResponse,
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def poll_messages(call: Call, stream_id: Id, query: ReadRequest) -> bytes:
    """Read a page of a standalone stream.

    With `wait`, it waits for a record that passes the filter. Go on from `next_offset`.
    """
    return await _poll(call, Address(stream_id), query)


@router.get(
    f"{STREAM}/records/sse",
    operation_id="PollMessagesSse",
    response_model=Record,
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def follow_messages(call: Call, stream_id: Id, query: ReadRequest) -> EventStream:
    """Follow a standalone stream to its close, or to `to_offset`.

    A record's SSE id is `<offset>-<incarnation>`.
    """
    return await _follow(call, Address(stream_id), query)


@router.get(
    f"{ACTIVITY_STREAM}/records",
    operation_id="PollActivityMessages",
    response_model=ReadResponse,
    openapi_extra=needs(Access.READ, Quota.POLL),
)
@router.get(
    f"{WORKFLOW_STREAM}/records",
    operation_id="PollWorkflowMessages",
    response_model=ReadResponse,
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def poll_owned_messages(
    call: Call,
    stream_name: Name,
    query: OwnedReadRequest,
    workflow_id: Id | None = None,
    activity_id: Id | None = None,
) -> bytes:
    """Read a page of an owned stream.

    A name that was never written reads as empty, and closes when its owner ends.
    """
    source = Source(None, workflow_id, activity_id, stream_name)
    return await _poll(call, address_of(call, source, query.run_id), query)


@router.get(
    f"{ACTIVITY_STREAM}/records/sse",
    operation_id="PollActivityMessagesSse",
    response_model=Record,
    openapi_extra=needs(Access.READ, Quota.POLL),
)
@router.get(
    f"{WORKFLOW_STREAM}/records/sse",
    operation_id="PollWorkflowMessagesSse",
    response_model=Record,
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def follow_owned_messages(
    call: Call,
    stream_name: Name,
    query: OwnedReadRequest,
    workflow_id: Id | None = None,
    activity_id: Id | None = None,
) -> EventStream:
    """Follow an owned stream to its close, or to `to_offset`.

    It goes on through retries, continue-as-new and resets. A record's SSE id is
    `<offset>-<incarnation>`, so a reconnect stays with its stream if the owner's id is used again.
    """
    source = Source(None, workflow_id, activity_id, stream_name)
    return await _follow(call, address_of(call, source, query.run_id), query)
