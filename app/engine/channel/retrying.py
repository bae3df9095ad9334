"""Retrying a failing callback now, once its endpoint has been fixed."""

from ..errors import NotFound
from ..jobs import Post, enqueue
from ..shapes import Shape
from ..transaction import Transaction
from . import callbacks, places
from .places import Address
from .state import CallbackKey


class RetryListenerResponse(Shape):
    retried: bool
    """False if the callback was not failing."""


def retry_now(tx: Transaction, address: Address, listener_id: str) -> RetryListenerResponse:
    """Ends its backoff. If the server had given up, the latest notification is posted again."""
    place = places.find(tx, address)
    channel = place.channel if place else None
    key = CallbackKey(tx.space, channel.incarnation, listener_id) if channel else None
    if place is None or key is None or (callback := tx.get(key)) is None:
        raise NotFound(f"The channel {address.name!r} has no callback {listener_id!r}.")
    if callback.last_error is None:
        return RetryListenerResponse(retried=False)
    if callback.held:
        callback.next_attempt_time = tx.now
        enqueue(
            tx, callback.registration, Post(key.incarnation, listener_id, callback.registration)
        )
    elif latest := place.latest(tx):
        callbacks.offer(tx, key, latest)
    return RetryListenerResponse(retried=bool(callback.held))
