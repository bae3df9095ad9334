"""Floors: nothing that an open run may have to replay is trimmed, truncated or expired."""

from ..errors import WrongState
from ..transaction import Transaction
from . import errors
from .state import Consumer, ConsumerKey, ConsumersOf, Stream, StreamKey


def check_room(tx: Transaction, stream: Stream) -> None:
    maximum = tx.namespace.stream.max_consumers_per_stream
    if stream.consumer_count >= maximum:
        raise errors.exhausted("runs reading this stream", "stream.maxConsumersPerStream", maximum)


def take(tx: Transaction, stream: Stream, workflow_id: str, run_id: str, offset: int) -> None:
    key = ConsumerKey(tx.space, stream.incarnation, run_id)
    if consumer := tx.get(key):
        consumer.floor = min(consumer.floor, offset)
        return
    tx.put(
        key, Consumer(chain=stream.chain, name=stream.name, workflow_id=workflow_id, floor=offset)
    )
    stream.consumer_count += 1


def drop(tx: Transaction, key: ConsumerKey) -> None:
    if (consumer := tx.get(key)) is None:
        return
    tx.put(key, None)
    stream = tx.get(StreamKey(tx.space, consumer.chain, consumer.name))
    if stream is not None and stream.incarnation == key.incarnation:
        stream.consumer_count -= 1


def lowest(tx: Transaction, stream: Stream) -> Consumer | None:
    if not stream.consumer_count:
        return None
    consumers = tx.find(ConsumersOf(tx.space, stream.incarnation))
    return min(consumers.values(), key=lambda consumer: consumer.floor, default=None)


def pinned(stream: Stream, consumer: Consumer) -> WrongState:
    return WrongState(
        f"The workflow {consumer.workflow_id!r} needs the stream {stream.name!r} from offset "
        f"{consumer.floor} on, until its run closes or continues as new.",
        reason="stream_pinned",
        workflow_id=consumer.workflow_id,
        floor=consumer.floor,
    )
