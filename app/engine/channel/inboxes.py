"""A run as a listener: what it holds of each channel until a workflow task carries it."""

from collections.abc import Iterator

from ..transaction import Transaction
from ..workflow import stash
from ..workflow.state import Run
from . import fold
from .calls import RunChannel
from .notification import Notification
from .state import Inbox, RunChannels


def _in_order(channels: RunChannels) -> Iterator[Inbox]:
    yield from (channels.subscribed[name] for name in sorted(channels.subscribed))
    yield from (channels.linked[name].inbox for name in sorted(channels.linked))


def subscribed(run: Run, name: str) -> Inbox | None:
    return run.channels.subscribed.get(name) if run.channels else None


def absorbs(run: Run, inbox: Inbox, counter: int) -> bool:
    is_unstarted = run.task is not None and run.task.started_event_id is None
    return fold.workflow_absorbs(inbox, counter, has_unstarted_task=is_unstarted)


def offer(tx: Transaction, run: Run, inbox: Inbox, notification: Notification) -> None:
    is_absorbed = absorbs(run, inbox, notification.counter)
    if is_absorbed or inbox.pending:
        fold.tally(tx, "folded", notification)
    if not is_absorbed:
        _hold(tx, run, inbox, notification)
        run.count_transition(tx)


def _hold(tx: Transaction, run: Run, inbox: Inbox, notification: Notification) -> None:
    stash.discard(tx, run.run_id, inbox.content)
    inbox.pending, inbox.content = notification, None
    kind = "subscribed" if inbox is subscribed(run, notification.channel) else "linked"
    content = {"position": notification.position, "metadata": notification.metadata}
    stashed = stash.stash(tx, run.run_id, f"{kind}:{notification.channel}", content)
    if stashed.row_name is not None:
        inbox.pending = notification.model_copy(update={"position": None, "metadata": {}})
        inbox.content = stashed


def has_pending(run: Run) -> bool:
    return run.channels is not None and any(inbox.pending for inbox in _in_order(run.channels))


def take_pending(tx: Transaction, run: Run) -> list[Notification]:
    """For the task that is being scheduled."""
    if run.channels is None:
        return []
    taken, inboxes = [], list(_in_order(run.channels))
    stash.require(tx, run.run_id, *(inbox.content for inbox in inboxes))
    for inbox in inboxes:
        pending = inbox.pending
        if pending and inbox.content:
            pending = pending.model_copy(update=stash.unstash(tx, run.run_id, inbox.content))
            stash.discard(tx, run.run_id, inbox.content)
        inbox.pending = inbox.content = None
        inbox.scheduled_counter = pending.counter if pending else 0
        if pending:
            fold.tally(tx, "delivered", pending)
            taken.append(pending)
    return taken


def describe(run: Run) -> list[RunChannel]:
    if run.channels is None:
        return []
    return [
        RunChannel(
            channel=name,
            kind="independent",
            pending_counter=inbox.pending.counter if inbox.pending else None,
            latest_counter=None,
        )
        for name, inbox in sorted(run.channels.subscribed.items())
    ] + [
        RunChannel(
            channel=name,
            kind="linked",
            pending_counter=it.inbox.pending.counter if it.inbox.pending else None,
            latest_counter=it.channel.latest_counter or None,
        )
        for name, it in sorted(run.channels.linked.items())
    ]
