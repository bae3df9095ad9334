"""Finding the offsets that pass a reader's filter, among stored and unwritten records alike."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ..transaction import Lookup, Transaction
from . import log
from .log import Topics
from .records import SupersededRecord
from .state import Stream

# For a lookup's weight: how many offsets the database finds in the time that a row takes to load.
OFFSETS_PER_ROW = 20
# In a range up to this long, a prefix filter looks at every record and never at the topic index.
MAX_SCANNED_RECORDS = 20_000


def _weight(topics: Topics, span: int, count: int) -> int:
    """By the index, a prefix costs a probe for each of its topics, and they may be countless."""
    is_unbounded = bool(topics.prefixes) and span > MAX_SCANNED_RECORDS
    found = span if is_unbounded else min(count, span)
    return 2 + len(topics.exact) + len(topics.prefixes) + found // OFFSETS_PER_ROW


class Matches(Lookup[list[int]], frozen=True):
    """The first `limit` offsets in `[from_offset, to_offset)` that pass a filter."""

    incarnation: str
    from_offset: int
    to_offset: int
    topics: Topics
    limit: int
    skip_withdrawn: bool

    @property
    def weight(self) -> int:
        return _weight(self.topics, self.to_offset - self.from_offset, self.limit)


class NewestStart(Lookup[int | None], frozen=True):
    """The lowest offset of the newest `count` data records that match and are not withdrawn."""

    incarnation: str
    from_offset: int
    to_offset: int
    topics: Topics
    count: int
    withdrawn: tuple[tuple[int, int], ...] = ()
    """Writers that the batch has withdrawn, each with the offset from which it has."""

    @property
    def weight(self) -> int:
        return _weight(self.topics, self.to_offset - self.from_offset, self.count)


class HasWritten(Lookup[bool], frozen=True):
    """Whether a writer has a stored record in `[from_offset, to_offset)`."""

    is_permanent = True

    incarnation: str
    writer: int
    from_offset: int
    to_offset: int


def matches(
    tx: Transaction,
    stream: Stream,
    offsets: range,
    topics: Topics,
    limit: int,
    *,
    skip_withdrawn: bool = False,
) -> Sequence[int]:
    """The first of `offsets` that a reader with this filter would be given."""
    undone = set(stream.undone_closes)
    wanted = limit + len(undone)
    found: Sequence[int] = offsets
    if skip_withdrawn or not topics.passes_all:
        low, high = offsets.start, min(offsets.stop, log.stored_head(tx, stream))
        # Where a prefix has many matches, its first part is enough, and that is a light lookup.
        middle = min(low + MAX_SCANNED_RECORDS, high) if topics.prefixes else high
        found = []
        for part in (low, middle), (middle, high):
            if part[0] < part[1] and (count := wanted - len(found)):
                lookup = Matches(tx.space, stream.incarnation, *part, topics, count, skip_withdrawn)
                found = [*found, *tx.ask(lookup)]
        if high < offsets.stop and len(found) < wanted:
            recent = _unwritten_matches(tx, stream, offsets, topics)
            found = [*found, *islice(recent, wanted - len(found))]
    if undone:
        found = [offset for offset in found[:wanted] if offset not in undone]
    return found[:limit]


def _unwritten_matches(
    tx: Transaction, stream: Stream, offsets: range, topics: Topics
) -> Iterator[int]:
    for written in log.unwritten_from(tx, stream, offsets.start):
        for offset, topic in enumerate(written.contents.topics, written.offset):
            if offset in offsets and topics.passes(written.kind, topic):
                yield offset


def newest_start(tx: Transaction, stream: Stream, topics: Topics, count: int) -> int:
    """Where the newest `count` data records that match and stand begin. With none, the head."""
    base, start = stream.base_offset, stream.head_offset
    if topics.passes_all and start - base == stream.head_items - stream.base_items:
        return max(base, start - count)
    withdrawn: dict[int, int] = {}
    for written in reversed(log.unwritten(tx, stream)):
        if written.kind == "superseded":
            # Of two markers for one writer, the later withdraws more.
            for cut in SupersededRecord.model_validate_json(written.data_at(0)).withdrawn:
                withdrawn.setdefault(cut.writer, cut.from_offset)
        for offset in reversed(written.offsets):
            if not count or offset < base:
                return start
            topic = written.contents.topics[offset - written.offset]
            stands = offset < withdrawn.get(written.writer, stream.head_offset)
            if written.kind == "data" and stands and topics.passes(written.kind, topic):
                start, count = offset, count - 1
    if count and base < (stored_head := log.stored_head(tx, stream)):
        cuts = tuple(withdrawn.items())
        found = tx.ask(
            NewestStart(tx.space, stream.incarnation, base, stored_head, topics, count, cuts)
        )
        return start if found is None else found
    return start


def has_written(tx: Transaction, stream: Stream, writer: int, offsets: range) -> bool:
    for written in log.unwritten_from(tx, stream, offsets.start):
        if written.offset >= offsets.stop:
            break
        if written.writer == writer:
            return True
    low, high = offsets.start, min(offsets.stop, log.stored_head(tx, stream))
    return low < high and tx.ask(HasWritten(tx.space, stream.incarnation, writer, low, high))
