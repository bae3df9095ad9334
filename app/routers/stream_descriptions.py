"""Describing a stream, and listing those that an owner holds."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import partial

from app.engine.listing import PageRequest
from app.engine.shapes import Id, Name
from app.engine.stream import describe, errors
from app.engine.stream.addressing import Address
from app.engine.stream.calls import StreamDescription, StreamList
from app.engine.workflow.calls import RunChoice
from app.routers.executions import key_of
from app.routers.http import ACTIVITY, STREAM, WORKFLOW, Access, Call, Quota, Routes, Source
from app.routers.stream_addresses import ACTIVITY_STREAM, WORKFLOW_STREAM, address_of

routes = Routes("Streams", stream=True)


class OwnedListRequest(PageRequest, RunChoice):
    pass


async def _describe(call: Call, address: Address) -> StreamDescription:
    look = partial(describe.description, address=address)
    return await call.view(look, address.first_lock(call.namespace.name))


def _page_token(name: str, is_named: bool) -> str:
    return urlsafe_b64encode(f"{is_named:d}{name}".encode()).rstrip(b"=").decode()


def _place_in(page_token: str) -> tuple[str, bool]:
    try:
        text = urlsafe_b64decode(page_token + "==").decode()
    except ValueError:
        text = ""
    if text[:1] not in ("0", "1") or "\0" in text:
        raise errors.invalid("This next_page_token is not from this list: start without one.")
    return text[1:], text[0] == "1"


@routes.get(STREAM, "DescribeStream", Access.READ, Quota.READ)
async def describe_stream(call: Call, stream_id: Id) -> StreamDescription:
    """Describe a standalone stream.

    It shows the latest 1,000 producers, and the 1,000 consumers with the lowest floors.
    """
    return await _describe(call, Address(stream_id))


@routes.get(ACTIVITY_STREAM, "DescribeActivityStream", Access.READ, Quota.READ)
@routes.get(WORKFLOW_STREAM, "DescribeWorkflowStream", Access.READ, Quota.READ)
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


@routes.get(f"{ACTIVITY}/streams", "ListActivityStreams", Access.READ, Quota.READ)
@routes.get(f"{WORKFLOW}/streams", "ListWorkflowStreams", Access.READ, Quota.READ)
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
    after = _place_in(query.next_page_token) if query.next_page_token else ("", False)
    look = partial(describe.held_by, key=key, run_id=query.run_id, after=after, limit=size + 1)
    found = await call.view(look, key)
    return StreamList(
        streams=[describe.summary(stream) for stream in found[:size]],
        next_page_token=_page_token(*describe.place_of(found[-2])) if len(found) > size else None,
    )
