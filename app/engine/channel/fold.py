"""The fold rules, which both kinds of channel share. Each is decided on its own for a counter.

    the channel   takes it into its ring if it is above the latest
    a workflow    holds it as pending, unless that or a task that has not started has one as high
    a callback    holds it as pending, unless that or the post in flight is as high

A task that has started absorbs nothing, since it may have looked too early. Neither does a post
that has been answered.
"""

from typing import Literal

from ..transaction import Effect, Transaction
from .notification import Kind, Notification, kind_of
from .state import Callback, Channel, Inbox

Fate = Literal["accepted", "folded", "delivered"]


def advances(channel: Channel, counter: int) -> bool:
    return counter > channel.latest_counter


def workflow_absorbs(inbox: Inbox, counter: int, *, has_unstarted_task: bool) -> bool:
    pending = inbox.pending.counter if inbox.pending else 0
    return counter <= max(pending, inbox.scheduled_counter if has_unstarted_task else 0)


def callback_absorbs(callback: Callback, counter: int) -> bool:
    return any(counter <= held.counter for held in callback.held)


class Tally(Effect):
    """For the metrics, which count only what commits."""

    fate: Fate
    kind: Kind
    count: int


def tally(tx: Transaction, fate: Fate, notification: Notification, count: int = 1) -> None:
    tx.emit(Tally(tx.space, fate, kind_of(notification.linked_to), count))
