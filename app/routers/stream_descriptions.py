"""Describing a stream, and listing those that an owner holds."""

from functools import partial

from fastapi import APIRouter

from ..engine.listing import PageRequest, Position
from ..engine.shapes import Id, Name
from ..engine.stream import describe
from ..engine.stream.addressing import Address
from ..engine.stream.calls import StreamDescription, StreamList
from ..engine.workflow.calls import RunChoice
from .executions import key_of
from .http import ACTIVITY, STREAM, WORKFLOW, Access, Call, Quota, Source, StreamRoute, needs
from .stream_addresses import ACTIVITY_STREAM, WORKFLOW_STREAM, address_of

router = APIRouter(tags=["Streams"], route_class=StreamRoute)


class OwnedListRequest(PageRequest, RunChoice):
    pass


async def _describe(call: Call, address: Address) -> StreamDescription:
    look = partial(describe.description, address=address)
    return await call.view(look, address.first_lock(call.namespace.name))


@router.get(STREAM, operation_id="DescribeStream", openapi_extra=needs(Access.READ, Quota.READ))
async def describe_stream(call: Call, stream_id: Id) -> StreamDescription:
    """Describe a standalone stream.

    It shows the latest 1,000 producers, and the 1,000 consumers with the lowest floors.
    """
    return await _describe(call, Address(stream_id))


@router.get(
    ACTIVITY_STREAM,
    operation_id="DescribeActivityStream",
    openapi_extra=needs(Access.READ, Quota.READ),
)
@router.get(
    WORKFLOW_STREAM,
    operation_id="DescribeWorkflowStream",
    openapi_extra=needs(Access.READ, Quota.READ),
)
async def describe_owned_stream(
    call: Call,
    stream_name: Name,
    query: RunChoice,
    workflow_id: Id | None = None,
    activity_id: Id | None = None,
) -> StreamDescription:
    """Describe an owned stream.

    A name that was never written is described as empty.
    """
    source = Source(None, workflow_id, activity_id, stream_name)
    return await _describe(call, address_of(call, source, query.run_id))


@router.get(
    f"{ACTIVITY}/streams",
    operation_id="ListActivityStreams",
    openapi_extra=needs(Access.READ, Quota.READ),
)
@router.get(
    f"{WORKFLOW}/streams",
    operation_id="ListWorkflowStreams",
    openapi_extra=needs(Access.READ, Quota.READ),
)
async def list_owned_streams(
    call: Call,
    query: OwnedListRequest,
    workflow_id: Id | None = None,
    activity_id: Id | None = None,
) -> StreamList:
    """List the streams that an owner holds, by name.

    Closed and expired streams are listed too. One that a workflow adopted has a `stream_id`.
    """
    key, size = key_of(call, workflow_id, activity_id), query.size
    position = query.position(has_time=False)
    after = (position.key, bool(position.is_named)) if position else ("", False)
    look = partial(describe.held_by, key=key, run_id=query.run_id, after=after, limit=size + 1)
    found = await call.view(look, key)
    token = None
    if len(found) > size:
        name, is_named = describe.place_of(found[size - 1])
        token = Position(key=name, is_named=is_named).token()
    return StreamList(streams=[describe.summary(it) for it in found[:size]], next_page_token=token)
