"""Floors: nothing that an open run may have to replay is trimmed, truncated or expired."""

from ..errors import WrongState
from ..transaction import Transaction
from . import errors
from .state import Consumer, ConsumerKey, ConsumersOf, Floor, Stream, StreamKey


def check_room(tx: Transaction, stream: Stream) -> None:
    maximum = tx.namespace.stream.max_consumers_per_stream
    if stream.consumer_count >= maximum:
        raise errors.exhausted("runs reading this stream", "stream.maxConsumersPerStream", maximum)


def take(tx: Transaction, stream: Stream, workflow_id: str, run_id: str, offset: int) -> None:
    key = ConsumerKey(tx.space, stream.incarnation, run_id)
    consumer = tx.get(key)
    if not stream.consumer_count or (stream.lowest_floor and offset < stream.lowest_floor.offset):
        stream.lowest_floor = Floor(workflow_id, offset)
    if consumer:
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
        if stream.lowest_floor and stream.lowest_floor.workflow_id == consumer.workflow_id:
            stream.lowest_floor = None


def lowest(tx: Transaction, stream: Stream) -> Floor | None:
    if stream.consumer_count and stream.lowest_floor is None:
        consumers = tx.find(ConsumersOf(tx.space, stream.incarnation))
        # Runs tend to close in the order of their ids, so of equal floors the last is kept longest.
        if key := max(consumers, key=lambda it: (-consumers[it].floor, it.run_id), default=None):
            stream.lowest_floor = Floor(consumers[key].workflow_id, consumers[key].floor)
    return stream.lowest_floor


def pinned(stream: Stream, floor: Floor) -> WrongState:
    return WrongState(
        f"The workflow {floor.workflow_id!r} needs the stream {stream.name!r} from offset "
        f"{floor.offset} on, until its run closes or continues as new.",
        reason="stream_pinned",
        workflow_id=floor.workflow_id,
        floor=floor.offset,
    )
