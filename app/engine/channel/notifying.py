"""A notify, and handing it to the listeners.

A linked channel's are handed it in the notify's own transaction. An independent channel's are
handed it by a job, each in a transaction that locks only that listener.
"""

from msgspec.structs import replace
from pydantic_core import to_json

from ..errors import Invalid, WrongState
from ..jobs import FanOut, enqueue
from ..shapes import MAX_COUNT
from ..transaction import Transaction
from ..workflow import executions
from ..workflow.state import Run
from . import callbacks, fold, inboxes, of_streams, places, ring
from .calls import NotifyRequest, NotifyResponse
from .notification import Notification, RunAddress
from .places import Address
from .state import CallbacksOf, Channel, Entry, SubscribersOf

# A callback is named by its id.
Listener = RunAddress | str

# One listener that lacks a repeat settles the matter, so a few are looked at before the rest.
FIRST_LOOK_RUNS = 20


def notify(tx: Transaction, address: Address, request: NotifyRequest) -> NotifyResponse:
    _check(tx, address.name, request)
    place = places.get(tx, address)
    channel = places.create(tx, place)
    counter = request.counter or channel.latest_counter + 1
    if counter > MAX_COUNT:
        raise WrongState(f"The channel's counter is at its highest, {MAX_COUNT}: use a new name.")
    entry = Entry(counter=counter, position=request.position, metadata=request.metadata or None)
    notification, advanced = place.notification(entry), fold.advances(channel, counter)
    fold.tally(tx, "accepted", notification)
    if advanced:
        ring.add(tx, channel, entry, place.ring_size(tx), is_linked=isinstance(place.home, Run))
        places.note_use(tx, place)
    if isinstance(run := place.home, Run):
        assert run.channels is not None
        inboxes.offer(tx, run, run.channels.linked[place.name].inbox, notification)
        for key in callbacks.of_channel(tx, channel):
            callbacks.offer(tx, key, notification)
    elif not advanced and _is_held_by_all(tx, channel, notification):
        fold.tally(tx, "folded", notification, place.listener_count)
    elif channel.has_listeners:
        is_late = counter < channel.latest_counter
        job = FanOut(incarnation=channel.incarnation, notification=notification, is_late=is_late)
        enqueue(tx, job.subject, job)
    return NotifyResponse(
        listener_count=place.listener_count,
        advanced=advanced,
        latest_counter=channel.latest_counter,
    )


def _check(tx: Transaction, name: str, request: NotifyRequest) -> None:
    if name.startswith(of_streams.PREFIX):
        raise Invalid(
            f"Only the server notifies a name that starts with {of_streams.PREFIX!r}: append to "
            "the stream, or choose another name."
        )
    maximum = tx.namespace.channel.max_metadata_bytes
    if request.metadata and (size := len(to_json(request.metadata))) > maximum:
        raise Invalid(
            f"The metadata is {size} bytes, and channel.maxMetadataBytes is {maximum}: say where "
            "to look instead of what is there.",
            limit="channel.maxMetadataBytes",
            field="metadata",
        )


def _is_held_by_all(tx: Transaction, channel: Channel, notification: Notification) -> bool:
    """The runs need no lock: a task that has not started by now looks after the notify was sent."""
    counter = notification.counter
    held = callbacks.of_channel(tx, channel).values()
    if not all(fold.callback_absorbs(callback, counter) for callback in held):
        return False
    found = subscribers(tx, channel.incarnation) if channel.subscriber_count else []
    keys = [executions.workflow_key(tx.space, it.workflow_id) for it in found]
    for some in (keys[:FIRST_LOOK_RUNS], keys[FIRST_LOOK_RUNS:]):
        tx.require_peeks(*some)
        for run in map(tx.peek, some):
            if not isinstance(run, Run):
                return False
            inbox = inboxes.subscribed(run, notification.channel)
            if inbox is None or not inboxes.absorbs(run, inbox, counter):
                return False
    return True


def subscribers(tx: Transaction, incarnation: str) -> list[RunAddress]:
    found = tx.find(SubscribersOf(tx.space, incarnation))
    return [RunAddress(it.workflow_id, key.run_id) for key, it in found.items()]


def listeners(tx: Transaction, incarnation: str) -> list[Listener]:
    search = CallbacksOf(tx.space, incarnation)
    tx.require(search, SubscribersOf(tx.space, incarnation))
    return [*subscribers(tx, incarnation), *(key.listener_id for key in tx.ask(search))]


def hand_to_run(tx: Transaction, subscriber: RunAddress, notification: Notification) -> None:
    run = executions.find_open_run(tx, subscriber.workflow_id, subscriber.run_id)
    if run and (inbox := inboxes.subscribed(run, notification.channel)):
        inboxes.offer(tx, run, inbox, notification)


def retry_alone(tx: Transaction, job: FanOut, missed: list[Listener]) -> None:
    for listener in missed:
        retry = replace(job, only=listener)
        enqueue(tx, retry.subject, retry)
