"""A run's subscriptions to independent channels, and what its close does to all its channels.

The run's events say what it subscribes to. The rows written here let a channel find its runs.
"""

from collections.abc import Callable, Iterable
from functools import partial

from ..errors import Invalid
from ..transaction import Transaction
from ..workflow.state import Run
from . import callbacks, inboxes, places, ring
from .state import RunChannels, Subscriber, SubscriberKey


def _require(tx: Transaction, names: Iterable[str]) -> None:
    places.require_rows(tx, [places.row_key(tx.space, name) for name in names])


def join(tx: Transaction, run: Run, name: str) -> None:
    """Handing over the latest closes the gap between looking and subscribing."""
    assert run.channels is not None
    if len(run.channels.subscribed) > (most := tx.namespace.channel.max_subscriptions_per_workflow):
        raise Invalid(
            f"channel.maxSubscriptionsPerWorkflow allows a run at most {most} subscriptions.",
            limit="channel.maxSubscriptionsPerWorkflow",
        )
    place = places.in_row(tx, places.row_key(tx.space, name))
    places.check_room(tx, place)
    channel = places.create(tx, place)
    subscriber = Subscriber(workflow_id=run.execution_id)
    tx.create(SubscriberKey(tx.space, channel.incarnation, run.run_id), subscriber)
    channel.subscriber_count += 1
    places.note_use(tx, place)
    if latest := place.latest(tx):
        inboxes.offer(tx, run, run.channels.subscribed[name], latest)


def leave(tx: Transaction, run: Run, name: str) -> None:
    place = places.in_row(tx, places.row_key(tx.space, name))
    assert place.channel is not None
    tx.put(SubscriberKey(tx.space, place.channel.incarnation, run.run_id), None)
    place.channel.subscriber_count -= 1
    places.note_use(tx, place)


def join_all(tx: Transaction, run: Run) -> None:
    """For a run whose subscriptions came with a copied history."""
    if run.channels is not None:
        _require(tx, run.channels.subscribed)
        for name in run.channels.subscribed:
            join(tx, run, name)


def loads_for_end(tx: Transaction, channels: RunChannels) -> list[Callable[[], object]]:
    """Steps that load all that `end_all` needs, and change nothing."""
    return [
        partial(_require, tx, channels.subscribed),
        *(partial(callbacks.of_channel, tx, it.channel) for it in channels.linked.values()),
    ]


def end_all(tx: Transaction, run: Run) -> None:
    if run.channels is None:
        return
    _require(tx, run.channels.subscribed)
    for name in run.channels.subscribed:
        leave(tx, run, name)
    linked = [it.channel for it in run.channels.linked.values()]
    tx.each(linked, lambda channel: callbacks.release(tx, channel))
    for channel in linked:
        ring.discard(tx, channel)
    run.channels = None
