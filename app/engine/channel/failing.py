"""Listing the callbacks whose last post failed, across a namespace's channels."""

from ..shapes import Shape
from ..stream.state import STANDALONE
from ..transaction import Transaction
from ..workflow.state import Run, RunKey
from . import callbacks
from .calls import CallbackListener, within_page
from .notification import LinkedTo
from .state import Callback, CallbackKey, FailingCallbacks


class FailingCallback(CallbackListener):
    channel: str
    linked_to: LinkedTo | None
    """The run that has the channel. For an owned stream's channel, the first run of its chain."""
    has_ended: bool
    """Its channel has ended or has no address any more, so it cannot be described."""


class FailingCallbackList(Shape):
    callbacks: list[FailingCallback]
    next_page_token: str | None


def _owner_key(tx: Transaction, callback: Callback) -> RunKey | None:
    home = callback.home
    return RunKey(tx.space, home) if isinstance(home, str) and home != STANDALONE else None


def _described(tx: Transaction, key: CallbackKey, callback: Callback) -> FailingCallback:
    home, linked_to = callback.home, None
    if owner_key := _owner_key(tx, callback):
        if (entry := tx.look(owner_key)) and isinstance(run := entry.execution, Run):
            linked_to = LinkedTo(workflow_id=run.execution_id, run_id=run.run_id)
    elif home is not None and not isinstance(home, str):
        linked_to = LinkedTo(**home._asdict())
    return FailingCallback(
        **dict(callbacks.describe(key, callback)),
        channel=callback.channel,
        linked_to=linked_to,
        has_ended=linked_to is None and home != STANDALONE,
    )


def list_failing(
    tx: Transaction, after: str, limit: int
) -> tuple[list[FailingCallback], str | None]:
    """The first after a place, and the last one's place if there are more."""
    incarnation, _, listener_id = after.partition("/")
    found = tx.ask(FailingCallbacks(tx.space, incarnation, listener_id, limit + 1))
    tx.require(*filter(None, (_owner_key(tx, callback) for _, callback in found)))
    page = within_page(_described(tx, *it) for it in found[:limit])
    if len(page) == len(found):
        return page, None
    last, _ = found[len(page) - 1]
    return page, f"{last.incarnation}/{last.listener_id}"
