"""Size limits, and dropping the oldest records to stay inside them. Only data records count."""

from datetime import timedelta

from msgspec import Struct

from ..errors import Exhausted, TooLarge
from ..jobs import PurgeRecords, enqueue
from ..transaction import Transaction
from ..workflow.state import Execution
from . import budget, floors, marks
from .log import NO_CONTENTS, Contents
from .marks import Goal, Mark
from .records import MAX_RECORDS_PER_APPEND
from .state import Stream

RETRY_WHEN_FULL = timedelta(seconds=1)
BUDGET = "stream.ownedStreamsMaxBytesPerWorkflow"
RECORD_COUNT = "The number of records"
RECORD_SIZE = "A record's size in bytes"
APPEND_SIZE = "The append's size in bytes"


class Cap(Struct, frozen=True):
    name: str
    maximum: int


def byte_cap(tx: Transaction, stream: Stream) -> Cap:
    own, stored = stream.lifecycle.max_bytes, tx.namespace.stream.max_stored_bytes
    return Cap("max_bytes", own) if own and own <= stored else Cap("stream.maxStoredBytes", stored)


def _never_fits(what: str, size: int, cap: Cap) -> TooLarge:
    return TooLarge(
        f"{what} is {size}, and the limit {cap.name} is {cap.maximum}: send less at a time.",
        reason="stream_too_large",
        limit=cap.name,
        maximum=cap.maximum,
    )


def _full(what: str, size: int, cap: Cap, why: str) -> TooLarge | Exhausted:
    if size > cap.maximum:
        return _never_fits(what, size, cap)
    return Exhausted(
        f"The stream is full at the limit {cap.name} of {cap.maximum}, and {why}.",
        reason="stream_too_large",
        retry_after=RETRY_WHEN_FULL,
        limit=cap.name,
        maximum=cap.maximum,
    )


def _excess(tx: Transaction, stream: Stream, more_items: int, more_bytes: int) -> Goal:
    """The counts that a stream's base has to reach for it to be inside its caps."""
    max_items = stream.lifecycle.max_items
    return Goal(
        stream.head_items + more_items - max_items if max_items else 0,
        stream.head_bytes + more_bytes - byte_cap(tx, stream).maximum,
    )


def check_request(tx: Transaction, contents: Contents) -> tuple[int, int]:
    """The limits that no stream's state could change. Returns the total size and the largest."""
    settings = tx.namespace.stream
    sizes = contents.sizes
    total, largest = sum(sizes), max(sizes)
    if (count := len(sizes)) > (maximum := MAX_RECORDS_PER_APPEND):
        raise _never_fits(RECORD_COUNT, count, Cap("maxRecordsPerAppend", maximum))
    if largest > (maximum := settings.max_message_bytes):
        raise _never_fits(RECORD_SIZE, largest, Cap("stream.maxMessageBytes", maximum))
    if total > (maximum := settings.max_batch_bytes):
        raise _never_fits(APPEND_SIZE, total, Cap("stream.maxBatchBytes", maximum))
    return total, largest


def check(tx: Transaction, stream: Stream, contents: Contents, owner: Execution | None) -> bool:
    """Refuse an append that does not fit, before anything is changed.

    Returns whether older records have to go for it, which `trim` then sees to.
    """
    count, (total, largest) = len(contents), check_request(tx, contents)
    if largest > (cap := byte_cap(tx, stream)).maximum:
        raise _never_fits(RECORD_SIZE, largest, cap)
    excess = _excess(tx, stream, count, total)
    if needs_trim := excess.items > stream.base_items or excess.bytes > stream.base_bytes:
        _check_droppable(tx, stream, excess, count, total)
    if owner is not None:
        _check_budget(tx, stream, owner, excess, total)
    return needs_trim


def _check_droppable(tx: Transaction, stream: Stream, excess: Goal, count: int, total: int) -> None:
    if stream.lifecycle.on_full == "refuse":
        limit, why = marks.base(stream), "its on_full is refuse: truncate it"
    elif floor := floors.lowest(tx, stream):
        limit = marks.at(tx, stream, floor.offset)
        why = f"the workflow {floor.workflow_id!r} needs its records until it continues as new"
    else:
        return
    if limit.bytes < excess.bytes:
        raise _full(APPEND_SIZE, total, byte_cap(tx, stream), why)
    if limit.items < excess.items:
        cap = Cap("max_items", stream.lifecycle.max_items or 0)
        raise _full(RECORD_COUNT, count, cap, why)


def _check_budget(
    tx: Transaction, stream: Stream, owner: Execution, excess: Goal, total: int
) -> None:
    room = budget.room_for(tx, owner, stream, total)
    if stream.stored_bytes + total <= room or byte_cap(tx, stream).maximum <= room:
        return
    if stream.head_bytes - marks.new_base(tx, stream, excess).bytes + total > room:
        cap = Cap(BUDGET, tx.namespace.stream.owned_streams_max_bytes_per_workflow)
        raise _full(APPEND_SIZE, total, cap, "its owner's streams share that")


def trim(tx: Transaction, stream: Stream, coming: Contents = NO_CONTENTS) -> None:
    """Drop the oldest records until the stream is inside its caps, with room for `coming`."""
    excess = _excess(tx, stream, len(coming), sum(coming.sizes))
    move_base(tx, stream, marks.new_base(tx, stream, excess))


def move_base(tx: Transaction, stream: Stream, mark: Mark) -> None:
    """The close is never dropped."""
    offset = min(mark.offset, stream.close.offset) if stream.close else mark.offset
    if offset <= stream.base_offset:
        return
    stream.base_offset, stream.base_items, stream.base_bytes = offset, mark.items, mark.bytes
    stream.undone_closes = [undone for undone in stream.undone_closes if undone >= offset]
    purge = PurgeRecords(incarnation=stream.incarnation, below_offset=offset)
    enqueue(tx, stream.incarnation, purge)
