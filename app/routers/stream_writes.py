"""Creating streams, appending to them, and ending them."""

from collections.abc import Awaitable
from functools import lru_cache, partial
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from ..engine.shapes import Empty, Flag, Id, Name, Shape, Text, example
from ..engine.stream import addressing, append, lifecycle
from ..engine.stream.addressing import Address
from ..engine.stream.calls import (
    AppendRequest,
    AppendResponse,
    CloseRequest,
    CreateStreamRequest,
    CreateStreamResponse,
    FinishWritingRequest,
    TruncateRequest,
    TruncateResponse,
)
from ..engine.stream.records import CloseRecord
from ..engine.transaction import Transaction
from ..engine.unchecked import unchecked
from ..engine.workflow.calls import RunChoice
from .http import NAMESPACE, STREAM, Access, Call, Quota, Source, StreamRoute, needs, parse_source
from .http.items import ItemProblem, item_problem, outcomes
from .stream_addresses import ACTIVITY_STREAM, WORKFLOW_STREAM, address_of

MAX_APPENDS_PER_CALL = 200

router = APIRouter(tags=["Streams"], route_class=StreamRoute)

_parse_source = lru_cache(maxsize=1024)(parse_source)


class SourcedAppend(AppendRequest):
    source: Text
    """A stream's path below the namespace: `streams/a`, or `workflows/w/streams/output`."""


@example(appends=[{"source": "streams/orders", "records": [{"body": "Hello"}]}])
class Appends(Shape):
    appends: Annotated[list[SourcedAppend], Field(max_length=MAX_APPENDS_PER_CALL)] = []


class AppendResult(Shape):
    appended: AppendResponse | None = None
    error: ItemProblem | None = None


class AppendResults(Shape):
    results: list[AppendResult]


class DeleteOptions(Shape):
    force: Flag = False
    """Delete it even though workflows are reading it. Their replay will then fail."""


def _append(call: Call, address: Address, body: AppendRequest) -> Awaitable[AppendResponse]:
    return call.node.stream_writers.append(call.namespace, address, body, call.take_body_bytes())


def _result(outcome: AppendResponse | Exception) -> AppendResult:
    if isinstance(outcome, Exception):
        return unchecked(AppendResult)(error=item_problem(outcome))
    return unchecked(AppendResult)(appended=outcome)


async def _close(call: Call, address: Address, body: CloseRequest) -> bytes:
    return await call.node.stream_writers.close(
        call.namespace, address, body, call.take_body_bytes()
    )


@router.post(STREAM, operation_id="CreateStream", openapi_extra=needs(Access.WRITE, Quota.WRITE))
async def create_stream(
    call: Call, stream_id: Id, body: CreateStreamRequest
) -> CreateStreamResponse:
    """Create a standalone stream.

    Creating it again with the same lifecycle succeeds, with `created` false.
    """
    operation = partial(lifecycle.create, stream_id=stream_id, lifecycle=body.lifecycle)
    return await call.commit(operation, Address(stream_id).first_lock(call.namespace.name))


@router.post(
    f"{STREAM}/records", operation_id="AddMessages", openapi_extra=needs(Access.WRITE, Quota.WRITE)
)
async def add_messages(call: Call, stream_id: Id, body: AppendRequest) -> AppendResponse:
    """Append records to a standalone stream.

    An append is atomic. With `producer_id` and `sequence`, repeating it is safe.
    """
    return await _append(call, Address(stream_id), body)


@router.post(
    f"{ACTIVITY_STREAM}/records",
    operation_id="AddActivityMessages",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
@router.post(
    f"{WORKFLOW_STREAM}/records",
    operation_id="AddWorkflowMessages",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def add_owned_messages(
    call: Call,
    stream_name: Name,
    query: RunChoice,
    body: AppendRequest,
    workflow_id: Id | None = None,
    activity_id: Id | None = None,
) -> AppendResponse:
    """Append records to an owned stream, which the first append creates.

    With a `task_token`, a later attempt fences the earlier ones and withdraws what they wrote.
    """
    source = Source(None, workflow_id, activity_id, stream_name)
    return await _append(call, address_of(call, source, query.run_id), body)


@router.post(
    f"{NAMESPACE}/appends",
    operation_id="AddMessagesToStreams",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def add_to_many(call: Call, body: Appends) -> AppendResults:
    """Make many appends in one call.

    Each is handled as its own call would be, counts against the quota, and succeeds or fails by
    itself. They are in no order, so give one producer only one of them.
    """

    def submit(each: SourcedAppend) -> Awaitable[AppendResponse]:
        if each is not body.appends[0]:
            call.node.quotas.admit(call.namespace, Quota.WRITE)
        return _append(call, address_of(call, _parse_source(each.source)), each)

    results = [_result(it) for it in await outcomes(submit, body.appends)]
    return unchecked(AppendResults)(results=results)


@router.post(
    f"{STREAM}/finish-writing",
    operation_id="FinishWriting",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def finish_writing(call: Call, stream_id: Id, body: FinishWritingRequest) -> Empty:
    """Fence one producer, until it comes back with a higher attempt."""
    address = Address(stream_id)
    operation = partial(append.finish_writing, address=address, producer_id=body.producer_id)
    await call.commit(operation, address.first_lock(call.namespace.name))
    return Empty()


@router.post(
    f"{STREAM}/close",
    operation_id="CloseStream",
    response_model=CloseRecord,
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def close_stream(call: Call, stream_id: Id, body: CloseRequest) -> bytes:
    """Close a standalone stream.

    A second close changes nothing, and returns the first.
    """
    return await _close(call, Address(stream_id), body)


@router.post(
    f"{ACTIVITY_STREAM}/close",
    operation_id="CloseActivityStream",
    response_model=CloseRecord,
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
@router.post(
    f"{WORKFLOW_STREAM}/close",
    operation_id="CloseWorkflowStream",
    response_model=CloseRecord,
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def close_owned_stream(
    call: Call,
    stream_name: Name,
    query: RunChoice,
    body: CloseRequest,
    workflow_id: Id | None = None,
    activity_id: Id | None = None,
) -> bytes:
    """Close an owned stream.

    Only a standalone activity's running attempt may. A workflow closes its streams by a command.
    """
    source = Source(None, workflow_id, activity_id, stream_name)
    return await _close(call, address_of(call, source, query.run_id), body)


@router.post(
    f"{STREAM}/truncate",
    operation_id="TruncateStream",
    openapi_extra=needs(Access.ADMIN, Quota.WRITE),
)
async def truncate_stream(call: Call, stream_id: Id, body: TruncateRequest) -> TruncateResponse:
    """Drop a stream's records below an offset."""
    address = Address(stream_id)
    operation = partial(lifecycle.truncate, address=address, offset=body.new_base_offset)
    return TruncateResponse(
        base_offset=await call.commit(operation, address.first_lock(call.namespace.name))
    )


@router.delete(STREAM, operation_id="DeleteStream", openapi_extra=needs(Access.ADMIN, Quota.WRITE))
async def delete_stream(call: Call, stream_id: Id, query: DeleteOptions) -> Empty:
    """Delete a standalone stream and its records."""
    address = Address(stream_id)

    def delete(tx: Transaction) -> None:
        lifecycle.delete(tx, addressing.get(tx, address), force=query.force)

    await call.commit(delete, address.first_lock(call.namespace.name))
    return Empty()
