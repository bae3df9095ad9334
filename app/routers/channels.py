"""Notification channels. Each call has a route for the independent kind and one for the linked."""

from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from contextlib import aclosing
from functools import partial

from fastapi import APIRouter

from ..engine.channel import callbacks, failing, notifying, reading, retrying
from ..engine.channel.calls import (
    CallbackListener,
    ChannelDescription,
    FollowedNotification,
    ListChannelsResponse,
    NotifyRequest,
    NotifyResponse,
    PollChannelRequest,
    PollChannelResponse,
    PollLinkedChannelRequest,
    RegisterRequest,
    RegisterResponse,
)
from ..engine.channel.failing import FailingCallbackList
from ..engine.channel.places import Address, address_of
from ..engine.channel.reading import Cursor, Page
from ..engine.channel.retrying import RetryListenerResponse
from ..engine.errors import Invalid
from ..engine.listing import PageRequest, Position
from ..engine.shapes import MAX_COUNT, MAX_PAGE_ITEMS, Empty, Id, encode
from ..engine.workflow.calls import RunChoice
from ..services.watches import deadline_after
from .http import NAMESPACE, WORKFLOW, Access, Call, EventStream, GatedRoute, Quota, frame, needs

router = APIRouter(tags=["Channels"], route_class=GatedRoute)

CHANNEL = f"{NAMESPACE}/channels/{{channel}}"
LINKED = f"{WORKFLOW}/channels/{{channel}}"
LISTENER = "listeners/{listener_id}"


def _linked(call: Call, workflow_id: str, channel: str, run_id: str | None) -> Address:
    return address_of(call.namespace, channel, workflow_id, run_id)


async def _notify(call: Call, address: Address, body: NotifyRequest) -> NotifyResponse:
    call.node.quotas.admit_notify(call.namespace)
    operation = partial(notifying.notify, address=address, request=body)
    return await call.commit(operation, address.first_lock(call.namespace.name))


async def _register(call: Call, address: Address, body: RegisterRequest) -> RegisterResponse:
    await call.node.poster.check(body.callback.url)
    operation = partial(callbacks.register, address=address, request=body)
    listener_id = await call.commit(operation, address.first_lock(call.namespace.name))
    return RegisterResponse(listener_id=listener_id, warning=body.callback.warning())


async def _retry_now(call: Call, address: Address, listener_id: str) -> RetryListenerResponse:
    operation = partial(retrying.retry_now, address=address, listener_id=listener_id)
    return await call.commit(operation, address.first_lock(call.namespace.name))


async def _unregister(call: Call, address: Address, listener_id: str) -> Empty:
    operation = partial(callbacks.unregister, address=address, listener_id=listener_id)
    await call.commit(operation, address.first_lock(call.namespace.name))
    return Empty()


def _hide_urls_from_readers(call: Call, listeners: Iterable[CallbackListener]) -> None:
    if not call.principal.may(Access.WRITE, call.namespace.name):
        for listener in listeners:
            listener.hide_url()


async def _describe(call: Call, address: Address) -> ChannelDescription:
    look = partial(reading.describe, address=address)
    channel = await call.view(look, address.first_lock(call.namespace.name))
    _hide_urls_from_readers(call, (it for it in channel.listeners if it.kind == "callback"))
    return channel


async def _pages(
    call: Call, cursor: Cursor, limit: int, deadline: float | None
) -> AsyncGenerator[Page]:
    """A page now and one after each change, until the deadline or the hangup."""
    watched = cursor.address.first_lock(call.namespace.name)
    while True:
        with call.node.watches.watch(call.namespace, watched, call.hangup) as watch:
            while True:
                page = await watch.view(partial(reading.read, cursor=cursor, limit=limit))
                yield page
                cursor = page.following
                if page.watched != watched:
                    watched = page.watched
                    break
                if not page.has_more and not await watch.changed(deadline):
                    return


async def _poll(call: Call, address: Address, query: PollChannelRequest) -> PollChannelResponse:
    cursor = Cursor(address, query.after_counter, query.incarnation)
    limit = min(query.max_notifications, MAX_PAGE_ITEMS)
    async with aclosing(_pages(call, cursor, limit, deadline_after(query.wait))) as pages:
        page = await anext(pages)
        # Only an end that comes meanwhile cuts the wait short, or a loop of polls would spin.
        had_ended = page.has_ended
        while not (page.notifications or page.gap or page.has_ended != had_ended):
            if (later := await anext(pages, None)) is None:
                break
            page = later
    return PollChannelResponse(
        notifications=page.notifications, incarnation=page.following.incarnation, gap=page.gap
    )


def _resume_from(address: Address, last_event_id: str) -> Cursor:
    counter, _, incarnation = last_event_id.partition("-")
    is_counter = counter.isascii() and counter.isdigit() and len(counter) <= len(str(MAX_COUNT))
    if not (is_counter and incarnation.isprintable()):
        raise Invalid("Last-Event-ID must be an id that this route sent, or a counter.")
    return Cursor(address, int(counter), incarnation or None)


def _frames(page: Page, gap: bool) -> list[bytes]:
    items = page.notifications.copy()
    if gap:
        items[0] = FollowedNotification(**dict(items[0]), gap=True)
    return [frame(encode(it), f"{it.counter}-{page.following.incarnation}") for it in items]


async def _follow(call: Call, address: Address, query: PollChannelRequest) -> EventStream:
    cursor = Cursor(address, query.after_counter, query.incarnation)
    if call.last_event_id is not None:
        cursor = _resume_from(address, call.last_event_id)
    look = partial(reading.read, cursor=cursor, limit=1)
    first = await call.view(look, address.first_lock(call.namespace.name))
    if first.has_ended and not first.notifications and call.last_event_id is not None:
        return EventStream.finished()
    start = first.following._replace(
        after_counter=cursor.after_counter,
        incarnation=cursor.incarnation or first.following.incarnation,
    )

    async def batches() -> AsyncIterator[list[bytes]]:
        gap = False
        async with aclosing(_pages(call, start, MAX_PAGE_ITEMS, None)) as pages:
            async for page in pages:
                gap = gap or page.gap
                if page.notifications:
                    yield _frames(page, gap)
                    gap = False
                if page.has_ended:
                    return

    return EventStream(batches())


@router.post(
    f"{CHANNEL}/notify",
    operation_id="NotifyChannel",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def notify(call: Call, channel: Id, body: NotifyRequest) -> NotifyResponse:
    """Notify a channel.

    Its listeners are handed the notification soon after the answer. Notifications may be merged or
    repeated, and each listener is in the end handed the highest counter.
    """
    return await _notify(call, Address(channel), body)


@router.post(
    f"{CHANNEL}/listeners",
    operation_id="RegisterChannelListener",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def register(call: Call, channel: Id, body: RegisterRequest) -> RegisterResponse:
    """Have a channel's notifications posted to a URL.

    The latest, if there is one, is posted at once.
    """
    return await _register(call, Address(channel), body)


@router.delete(
    f"{CHANNEL}/{LISTENER}",
    operation_id="UnregisterChannelListener",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def unregister(call: Call, channel: Id, listener_id: Id) -> Empty:
    """Remove a callback, if it is there."""
    return await _unregister(call, Address(channel), listener_id)


@router.post(
    f"{CHANNEL}/{LISTENER}/retry-now",
    operation_id="RetryChannelListenerNow",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def retry_now(call: Call, channel: Id, listener_id: Id) -> RetryListenerResponse:
    """Post to a failing callback now, even if the server had given up on it."""
    return await _retry_now(call, Address(channel), listener_id)


@router.get(
    f"{CHANNEL}/notifications",
    operation_id="PollChannel",
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def poll(call: Call, channel: Id, query: PollChannelRequest) -> PollChannelResponse:
    """Read a channel's retained notifications above a counter."""
    return await _poll(call, Address(channel), query)


@router.get(
    f"{CHANNEL}/notifications/sse",
    operation_id="PollChannelSse",
    response_model=FollowedNotification,
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def follow(call: Call, channel: Id, query: PollChannelRequest) -> EventStream:
    """Follow a channel.

    An SSE id is `<counter>-<incarnation>`. Only a stream's channel ends, with its close.
    """
    return await _follow(call, Address(channel), query)


@router.get(CHANNEL, operation_id="DescribeChannel", openapi_extra=needs(Access.READ, Quota.READ))
async def describe(call: Call, channel: Id) -> ChannelDescription:
    """Describe a channel and its listeners."""
    return await _describe(call, Address(channel))


@router.get(
    f"{NAMESPACE}/channels",
    operation_id="ListChannels",
    openapi_extra=needs(Access.READ, Quota.VISIBILITY),
)
async def list_channels(call: Call, query: PageRequest) -> ListChannelsResponse:
    """List the independent channels, by name.

    A stream's channel is listed only while it has listeners.
    """
    look = partial(reading.list_independent, after=query.after_key(), limit=query.size)
    page, has_more = await call.view(look)
    token = Position(key=page[-1].channel).token() if has_more else None
    return ListChannelsResponse(channels=page, next_page_token=token)


@router.get(
    f"{NAMESPACE}/failing-callbacks",
    operation_id="ListFailingCallbacks",
    openapi_extra=needs(Access.READ, Quota.VISIBILITY),
)
async def list_failing_callbacks(call: Call, query: PageRequest) -> FailingCallbackList:
    """List the callbacks whose last post failed, of channels of every kind."""
    look = partial(failing.list_failing, after=query.after_key(), limit=query.size)
    page, end = await call.view(look)
    _hide_urls_from_readers(call, page)
    token = Position(key=end).token() if end else None
    return FailingCallbackList(callbacks=page, next_page_token=token)


@router.post(
    f"{LINKED}/notify",
    operation_id="NotifyLinkedChannel",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def notify_linked(
    call: Call, workflow_id: Id, channel: Id, query: RunChoice, body: NotifyRequest
) -> NotifyResponse:
    """Notify a run's channel.

    The run needs no subscription, and has the notification by the time of the answer.
    """
    return await _notify(call, _linked(call, workflow_id, channel, query.run_id), body)


@router.post(
    f"{LINKED}/listeners",
    operation_id="RegisterLinkedChannelListener",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def register_linked(
    call: Call, workflow_id: Id, channel: Id, query: RunChoice, body: RegisterRequest
) -> RegisterResponse:
    """Have the notifications of a run's channel posted to a URL.

    A post that is held when the run closes is still made.
    """
    return await _register(call, _linked(call, workflow_id, channel, query.run_id), body)


@router.delete(
    f"{LINKED}/{LISTENER}",
    operation_id="UnregisterLinkedChannelListener",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def unregister_linked(
    call: Call, workflow_id: Id, channel: Id, listener_id: Id, query: RunChoice
) -> Empty:
    """Remove a callback from a run's channel, if it is there."""
    return await _unregister(call, _linked(call, workflow_id, channel, query.run_id), listener_id)


@router.post(
    f"{LINKED}/{LISTENER}/retry-now",
    operation_id="RetryLinkedChannelListenerNow",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def retry_linked_now(
    call: Call, workflow_id: Id, channel: Id, listener_id: Id, query: RunChoice
) -> RetryListenerResponse:
    """Post to a failing callback of a run's channel now."""
    return await _retry_now(call, _linked(call, workflow_id, channel, query.run_id), listener_id)


@router.get(
    f"{LINKED}/notifications",
    operation_id="PollLinkedChannel",
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def poll_linked(
    call: Call, workflow_id: Id, channel: Id, query: PollLinkedChannelRequest
) -> PollChannelResponse:
    """Read the retained notifications of a run's channel above a counter.

    A poll that is waiting when the run closes is answered at once.
    """
    return await _poll(call, _linked(call, workflow_id, channel, query.run_id), query)


@router.get(
    f"{LINKED}/notifications/sse",
    operation_id="PollLinkedChannelSse",
    response_model=FollowedNotification,
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def follow_linked(
    call: Call, workflow_id: Id, channel: Id, query: PollLinkedChannelRequest
) -> EventStream:
    """Follow a run's channel until the run closes."""
    return await _follow(call, _linked(call, workflow_id, channel, query.run_id), query)


@router.get(
    LINKED, operation_id="DescribeLinkedChannel", openapi_extra=needs(Access.READ, Quota.READ)
)
async def describe_linked(
    call: Call, workflow_id: Id, channel: Id, query: RunChoice
) -> ChannelDescription:
    """Describe a run's channel and its listeners."""
    return await _describe(call, _linked(call, workflow_id, channel, query.run_id))
