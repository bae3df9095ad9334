"""A stream's own channel. Its latest notification is derived from the stream's row."""

from ..jobs import FanOut, enqueue
from ..stream.state import STANDALONE, Stream
from ..transaction import Transaction
from .notification import LinkedTo, Notification

PREFIX = "stream/"


def linked_to(stream: Stream) -> LinkedTo | None:
    """An owned stream belongs to a whole chain, which its first run names."""
    if stream.chain == STANDALONE or stream.owner is None or stream.owner.workflow_id is None:
        return None
    return LinkedTo(workflow_id=stream.owner.workflow_id, run_id=stream.chain)


def latest(tx: Transaction, stream: Stream) -> Notification | None:
    if not (stream.change_count and tx.namespace.stream.notify_channel):
        return None
    return Notification(
        channel=PREFIX + stream.name,
        counter=stream.change_count,
        position=f"{stream.incarnation}:{stream.head_offset}",
        metadata={"closed": stream.close is not None},
        linked_to=linked_to(stream),
    )


def announce(tx: Transaction, stream: Stream) -> None:
    """One job however many listen, and none if nobody does."""
    if stream.listened_channel and (notification := latest(tx, stream)):
        job = FanOut(incarnation=stream.listened_channel, notification=notification)
        enqueue(tx, job.subject, job)
