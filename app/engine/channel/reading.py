"""Polling, describing and listing channels. None of it creates one."""

from typing import Any, NamedTuple

from ..errors import NotFound
from ..stream import addressing
from ..transaction import Lockable, Transaction
from ..workflow.state import Run
from . import callbacks, notifying, places, ring
from .calls import (
    CallbackListener,
    ChannelDescription,
    ChannelSummary,
    WorkflowListener,
    within_page,
)
from .notification import Notification, RunAddress, kind_of
from .places import Address, Place
from .state import ChannelNames, FailingCounts


class Cursor(NamedTuple):
    address: Address
    after_counter: int
    incarnation: str | None
    has_begun: bool = False
    """It has found its channel, so an owner that has closed since is the end, and not an error."""


class Page(NamedTuple):
    notifications: list[Notification]
    gap: bool
    following: Cursor
    watched: Lockable[Any]
    """The row that changes when there is more."""
    has_more: bool = False
    has_ended: bool = False
    """Nothing will follow it."""


def read(tx: Transaction, cursor: Cursor, limit: int) -> Page:
    address = cursor.address
    place = places.find(tx, address) if cursor.has_begun else places.get(tx, address)
    watched = address.first_lock(tx.space)
    if place is None:
        return Page([], False, cursor, watched, has_ended=True)
    if isinstance(place.home, Run):
        address = address._replace(run_id=place.home.run_id)
    if place.stream is not None and addressing.is_stored(tx, place.stream):
        watched = place.stream.key(tx.space)
    # While there is no channel the reader keeps its incarnation, to tell the next one by.
    incarnation = place.incarnation or cursor.incarnation
    starts_over = cursor.incarnation not in (None, incarnation)
    after_counter = 0 if starts_over else cursor.after_counter
    found, gap = _above(tx, place, after_counter, limit)
    following = Cursor(address, found[-1].counter if found else after_counter, incarnation, True)
    has_more = place.channel is not None and place.channel.latest_counter > following.after_counter
    has_ended = place.stream is not None and place.stream.close is not None
    return Page(found, gap or starts_over, following, watched, has_more, has_ended)


def _above(
    tx: Transaction, place: Place, after_counter: int, limit: int
) -> tuple[list[Notification], bool]:
    if place.is_of_stream:
        latest = place.latest(tx)
        if latest is None or latest.counter <= after_counter:
            return [], False
        return [latest], latest.counter > after_counter + 1
    if place.channel is None or place.channel.latest_counter <= after_counter:
        return [], False
    entries, gap = ring.read(tx, place.channel, after_counter, limit, place.ring_size(tx))
    return within_page(map(place.notification, entries)), gap


def _summary(tx: Transaction, place: Place, failing_count: int) -> ChannelSummary:
    latest = place.latest(tx)
    retained_count = int(latest is not None)
    if place.channel is not None and not place.is_of_stream:
        retained_count = ring.retained_count(place.channel, place.ring_size(tx))
    return ChannelSummary(
        channel=place.name,
        latest=latest,
        listener_count=place.listener_count,
        retained_count=retained_count,
        failing_count=failing_count,
    )


def describe(tx: Transaction, address: Address) -> ChannelDescription:
    place = places.get(tx, address)
    channel, linked_to = place.channel, place.linked_to
    is_streams = place.stream is not None and tx.namespace.stream.notify_channel
    if channel is None and linked_to is None and not is_streams:
        raise NotFound(
            f"There is no channel {address.name!r}. A notify or a listener creates one, and one "
            "that is idle for channel.retention is deleted."
        )
    home = place.home
    runs = [RunAddress(home.execution_id, home.run_id)] if isinstance(home, Run) else []
    if channel is not None and channel.subscriber_count:
        runs += notifying.subscribers(tx, channel.incarnation)
    listeners: list[WorkflowListener | CallbackListener] = [
        WorkflowListener(**run._asdict()) for run in runs
    ]
    if channel is not None:
        listeners += [callbacks.describe(*it) for it in callbacks.of_channel(tx, channel).items()]
    failing_count = sum(it.kind == "callback" and it.last_error is not None for it in listeners)
    return ChannelDescription(
        **dict(_summary(tx, place, failing_count)),
        kind=kind_of(linked_to),
        linked_to=linked_to,
        incarnation=place.incarnation,
        listeners=listeners,
    )


def list_independent(tx: Transaction, after: str, limit: int) -> tuple[list[ChannelSummary], bool]:
    """The first channels after a name, and whether there are more."""
    names = tx.ask(ChannelNames(tx.space, after, limit + 1))
    keys = [places.row_key(tx.space, name) for name in names[:limit]]
    places.require_rows(tx, keys)
    found = [places.in_row(tx, key) for key in keys]
    posting = tuple(
        it.channel.incarnation for it in found if it.channel and it.channel.callback_count
    )
    failing = tx.ask(FailingCounts(tx.space, posting)) if posting else {}
    page = within_page(
        _summary(tx, it, failing.get(it.channel.incarnation, 0) if it.channel else 0)
        for it in found
    )
    return page, len(page) < len(names)
