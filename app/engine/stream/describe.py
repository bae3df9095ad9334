"""What a stream looks like from outside, and which streams an owner holds."""

from ..shapes import MAX_PAGE_ITEMS
from ..transaction import Lookup, Transaction
from ..workflow import executions
from ..workflow.state import ExecutionKey
from . import addressing, pages
from .addressing import Address
from .calls import (
    ConsumerDescription,
    ProducerDescription,
    StreamDescription,
    StreamSummary,
)
from .records import CloseRecord
from .state import STANDALONE, ConsumersOf, Stream, Writer


class NewestWriters(Lookup[list[Writer]], frozen=True):
    incarnation: str
    limit: int


class StreamsOfOwner(Lookup[list[Stream]], frozen=True):
    """A chain's streams, adopted ones too, in the order of `place_of`."""

    first_run_id: str
    after: tuple[str, bool]
    limit: int


def summary(stream: Stream) -> StreamSummary:
    is_standalone = stream.chain == STANDALONE
    return StreamSummary(
        **StreamSummary.fields_from(stream),
        stream_id=stream.name if is_standalone else None,
        stream_name=None if is_standalone else stream.name,
        status="expired" if stream.expired else "closed" if stream.close else "open",
        stored_bytes=stream.stored_bytes,
        record_count=stream.head_items - stream.base_items,
        closed=stream.close is not None,
        close_time=stream.close.time if stream.close else None,
    )


def description(tx: Transaction, address: Address) -> StreamDescription:
    stream = addressing.get(tx, address)
    close = pages.closed_with(tx, stream) if stream.close else None
    return StreamDescription(
        **dict(summary(stream)),
        close=CloseRecord.model_validate_json(close) if close else None,
        producers=_producers(tx, stream) if stream.writer_count else [],
        consumers=_consumers(tx, stream) if stream.consumer_count else [],
    )


def _producers(tx: Transaction, stream: Stream) -> list[ProducerDescription]:
    return [
        ProducerDescription(
            producer_id=writer.producer.producer_id,
            attempt=writer.attempt,
            writer=writer.number,
            sequence=writer.latest.sequence if writer.latest else None,
            finished=writer.finished,
            withdrawn_from=writer.withdrawn_from,
            last_append_time=None if writer.last_offset is None else writer.last_time,
        )
        for writer in reversed(tx.ask(NewestWriters(tx.space, stream.incarnation, MAX_PAGE_ITEMS)))
    ]


def _consumers(tx: Transaction, stream: Stream) -> list[ConsumerDescription]:
    consumers = [
        ConsumerDescription(workflow_id=it.workflow_id, run_id=key.run_id, floor=it.floor)
        for key, it in tx.find(ConsumersOf(tx.space, stream.incarnation)).items()
    ]
    return sorted(consumers, key=lambda it: (it.floor, it.workflow_id))[:MAX_PAGE_ITEMS]


def place_of(stream: Stream) -> tuple[str, bool]:
    """A chain may own a name and adopt the same id."""
    return stream.name, stream.chain != STANDALONE


def held_by(
    tx: Transaction, key: ExecutionKey, run_id: str | None, after: tuple[str, bool], limit: int
) -> list[Stream]:
    first_run_id = executions.get(tx, key, run_id).first_run_id
    return tx.ask(StreamsOfOwner(tx.space, first_run_id, after, limit))
