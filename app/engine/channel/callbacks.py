"""Callbacks: listeners that are posted to.

A callback that holds a notification has a `Post` job. One whose channel has ended stays until it
holds nothing.
"""

from datetime import timedelta
from typing import Literal, NamedTuple

from ..errors import AlreadyExists
from ..jobs import Post, dequeue, enqueue
from ..stream.state import STANDALONE, Stream
from ..transaction import Transaction
from ..workflow import executions
from . import fold, of_streams, places
from .calls import CallbackListener, Endpoint, RegisterRequest
from .notification import Notification, RunAddress
from .places import Address, Place
from .state import Callback, CallbackKey, CallbacksOf, Channel, ChannelKey

FIRST_BACKOFF = timedelta(seconds=1)
LONGEST_BACKOFF = timedelta(hours=1)
GIVE_UP_AFTER = timedelta(days=1)


class Attempt(NamedTuple):
    endpoint: Endpoint
    notification: Notification
    message_id: str
    """The same for each retry of one post, and for no other."""


class Answer(NamedTuple):
    outcome: Literal["delivered", "gone", "failed"]
    error: str | None = None
    retry_after: timedelta = timedelta(0)


def register(tx: Transaction, address: Address, request: RegisterRequest) -> str:
    place, listener_id = places.get(tx, address), request.request_id or tx.fresh_id()
    if place.channel is not None:
        earlier = tx.get(CallbackKey(tx.space, place.channel.incarnation, listener_id))
        if earlier is not None and dict(earlier.endpoint) == dict(request.callback):
            return listener_id
        if earlier is not None:
            raise AlreadyExists(
                f"The listener {listener_id!r} has another callback: unregister it first, or use "
                "another request_id."
            )
    places.check_room(tx, place)
    channel = places.create(tx, place)
    home = place.home
    callback = Callback(
        registration=tx.fresh_id(),
        endpoint=request.callback,
        channel=place.name,
        home=home.chain
        if isinstance(home, ChannelKey)
        else RunAddress(home.execution_id, home.run_id),
    )
    key = CallbackKey(tx.space, channel.incarnation, listener_id)
    tx.create(key, callback)
    channel.callback_count += 1
    places.note_use(tx, place)
    if latest := place.latest(tx):
        offer(tx, key, latest)
    return listener_id


def unregister(tx: Transaction, address: Address, listener_id: str) -> None:
    place = places.find(tx, address)
    if place is not None and place.channel is not None:
        _remove(tx, CallbackKey(tx.space, place.channel.incarnation, listener_id), place)


def _remove(tx: Transaction, key: CallbackKey, place: Place | None) -> None:
    if (callback := tx.get(key)) is None:
        return
    tx.put(key, None)
    if callback.held:
        dequeue(tx, "post", callback.registration)
    if place is not None and place.channel is not None:
        place.channel.callback_count -= 1
        places.note_use(tx, place)


def _place_of(tx: Transaction, callback: Callback) -> Place | None:
    if (home := callback.home) is None:
        return None
    if isinstance(home, str):
        return places.in_row(tx, ChannelKey(tx.space, home, callback.channel))
    run = executions.find_open_run(tx, home.workflow_id, home.run_id)
    return places.in_run(run, callback.channel) if run else None


def of_channel(tx: Transaction, channel: Channel) -> dict[CallbackKey, Callback]:
    return tx.find(CallbacksOf(tx.space, channel.incarnation)) if channel.callback_count else {}


def offer(tx: Transaction, key: CallbackKey, notification: Notification) -> None:
    if (callback := tx.get(key)) is None:
        return
    is_absorbed = fold.callback_absorbs(callback, notification.counter)
    if is_absorbed or len(callback.held) > 1:
        fold.tally(tx, "folded", notification)
    if is_absorbed:
        return
    if not callback.held:
        job = Post(
            incarnation=key.incarnation,
            listener_id=key.listener_id,
            registration=callback.registration,
        )
        enqueue(tx, callback.registration, job)
    callback.held = [*callback.held[:1], notification]


def release(tx: Transaction, channel: Channel) -> None:
    """For a channel that is ending."""
    for key, callback in of_channel(tx, channel).items():
        callback.home = None
        if not callback.held:
            tx.put(key, None)


def stream_deleted(tx: Transaction, stream: Stream) -> None:
    """A standalone stream's listeners wait for the next of its id. An owned one has no next."""
    key = ChannelKey(tx.space, stream.chain, of_streams.PREFIX + stream.name)
    channel = tx.get(key)
    assert channel is not None
    if stream.chain == STANDALONE:
        channel.awaits_stream = True
        return
    # The job that fans the close out may not have run yet, and would find no listener.
    if last := of_streams.latest(tx, stream):
        for callback_key, callback in of_channel(tx, channel).items():
            if (callback.delivered_counter or 0) < last.counter:
                offer(tx, callback_key, last)
    release(tx, channel)
    tx.put(key, None)


def key_of(namespace: str, job: Post) -> CallbackKey:
    return CallbackKey(namespace, job.incarnation, job.listener_id)


def _posting(tx: Transaction, job: Post) -> Callback | None:
    callback = tx.get(key_of(tx.space, job))
    return callback if callback and callback.registration == job.registration else None


def next_attempt(tx: Transaction, job: Post) -> Attempt | None:
    callback = _posting(tx, job)
    if callback is None or not callback.held:
        return None
    notification = callback.held[-1 if callback.attempts else 0]
    message_id = f"msg_{callback.registration}_{callback.finished_count}_{notification.counter}"
    return Attempt(callback.endpoint, notification, message_id)


def record_answer(tx: Transaction, job: Post, posted: int, answer: Answer) -> timedelta | None:
    """`posted` is the counter that was sent. Returns how soon to post again, if at all."""
    key, callback = key_of(tx.space, job), _posting(tx, job)
    if callback is None:
        return None
    if answer.outcome == "gone":
        _remove(tx, key, _place_of(tx, callback))
        return None
    held = [it for it in callback.held if it.counter >= posted]
    if not held or held[0].counter != posted:
        # Another node took the job over, and has recorded this post already.
        return timedelta(0) if callback.held else None
    if len(held) < len(callback.held):
        fold.tally(tx, "folded", callback.held[0])
        callback.held, callback.failing_since = held, None
    if answer.outcome == "delivered":
        fold.tally(tx, "delivered", held[0])
        callback.delivered_counter, callback.last_error = posted, None
    else:
        callback.last_error, callback.failing_since = answer.error, callback.failing_since or tx.now
        if tx.now - callback.failing_since < GIVE_UP_AFTER:
            return _back_off(tx, callback, answer.retry_after)
    callback.held, callback.finished_count = held[1:], callback.finished_count + 1
    callback.attempts, callback.failing_since, callback.next_attempt_time = 0, None, None
    if callback.home is None and not callback.held:
        tx.put(key, None)
    return timedelta(0) if callback.held else None


def _back_off(tx: Transaction, callback: Callback, retry_after: timedelta) -> timedelta:
    backoff: timedelta = min(FIRST_BACKOFF * 2 ** min(callback.attempts, 16), LONGEST_BACKOFF)
    delay = max(backoff, min(retry_after, GIVE_UP_AFTER))
    callback.attempts += 1
    callback.next_attempt_time = tx.now + delay
    return delay


def describe(key: CallbackKey, callback: Callback) -> CallbackListener:
    in_flight, pending, *_ = *(it.counter for it in callback.held), None, None
    return CallbackListener(
        **CallbackListener.fields_from(callback),
        listener_id=key.listener_id,
        url=callback.endpoint.url,
        header_names=list(callback.endpoint.headers),
        signed=callback.endpoint.secret is not None,
        in_flight_counter=in_flight,
        pending_counter=pending,
    )
