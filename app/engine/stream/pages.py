"""The one read. These only look, and see what is committed."""

from collections.abc import Sequence
from typing import NamedTuple

from ..shapes import encode
from ..transaction import Lookup, Transaction
from ..workflow import executions
from . import addressing, errors, log, ownership, searching
from .fields import StreamRange
from .log import Encoded, Topics
from .records import CloseRecord
from .state import Stream


class RecordsAt(Lookup[list[Encoded]], frozen=True):
    """As many of the records at these offsets as fit in `max_bytes`, and always the first."""

    incarnation: str
    offsets: tuple[int, ...]
    max_bytes: int


class Page(NamedTuple):
    records: list[Encoded]
    next_offset: int


def with_outcome(tx: Transaction, record: Encoded) -> Encoded:
    """Fill in the result or failure of a close at its owner's end."""
    if record.outcome_run_id is None:
        return record
    outcome = executions.outcome_of(tx, record.outcome_run_id)
    close = ownership.with_outcome(CloseRecord.model_validate_json(record.data), outcome)
    return record._replace(data=encode(close), outcome_run_id=None)


def _records_at(
    tx: Transaction, stream: Stream, offsets: Sequence[int], max_bytes: int
) -> list[Encoded]:
    if not offsets:
        return []
    if addressing.is_stored(tx, stream):
        records = tx.ask(RecordsAt(tx.space, stream.incarnation, tuple(offsets), max_bytes))
    else:
        assert stream.close is not None
        data = encode(ownership.owner_close_record(stream, stream.close))
        records = [Encoded(0, "close", None, data, stream.close.run_id)]
    if records[-1].outcome_run_id is None:
        return records
    records = [*records[:-1], with_outcome(tx, records[-1])]
    is_too_large = len(records) > 1 and sum(len(it.data) for it in records) > max_bytes
    return records[:-1] if is_too_large else records


def page(
    tx: Transaction,
    stream: Stream,
    offsets: range,
    topics: Topics,
    max_records: int,
    max_bytes: int,
    *,
    skip_withdrawn: bool = False,
) -> Page:
    """It runs on to a match or the end of `offsets`, and `next_offset` passes what it filtered."""
    addressing.check_offset(stream, offsets.start)
    offsets = range(offsets.start, max(offsets.start, min(offsets.stop, stream.head_offset)))
    found: Sequence[int] = offsets
    if addressing.is_stored(tx, stream):
        found = searching.matches(
            tx, stream, offsets, topics, max_records, skip_withdrawn=skip_withdrawn
        )
    records = _records_at(tx, stream, found, max_bytes)
    is_cut_short = len(records) < len(found) or len(found) == max_records
    return Page(records, records[-1].offset + 1 if is_cut_short else offsets.stop)


def closed_with(tx: Transaction, stream: Stream) -> bytes:
    """A closed stream's close record, even one that this batch has yet to write."""
    assert stream.close is not None
    for written in log.unwritten_from(tx, stream, stream.close.offset):
        if written.offset == stream.close.offset:
            return with_outcome(tx, written.records()[0]).data
    return _records_at(tx, stream, [stream.close.offset], 0)[0].data


def recorded(tx: Transaction, consumed: StreamRange, topics: Topics) -> list[Encoded]:
    """The records of a range that a workflow is given: the same each time, or none at all."""
    stream = addressing.still_there(tx, consumed, lock=True)
    if stream is None or consumed.from_offset < stream.base_offset:
        raise errors.gone(consumed.stream_id or consumed.stream_name or "")
    offsets = range(consumed.from_offset, consumed.to_offset)
    found = searching.matches(tx, stream, offsets, topics, len(offsets))
    # Only the close that ended the range is in it, even if a reset has undone that close since.
    if consumed.done and offsets[-1] not in found:
        found = [*found, offsets[-1]]
    return _records_at(tx, stream, found, 2**62)
