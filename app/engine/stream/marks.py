"""Measuring a stream's records without reading them.

What is stored gives the count and size of the data records before each record. So the size of a
range is a subtraction, and the place where a size is reached is a binary search.
"""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from ..transaction import Lookup, Transaction
from . import errors, log
from .state import Stream

MARKS_PER_PAGE = 256
MAX_MARKS_PER_PAGE = 16_384
MAX_PAGES_PER_OPERATION = 2


class Mark(NamedTuple):
    """How many data records and bytes come before an offset, and when it was written."""

    offset: int
    items: int
    bytes: int
    time: datetime | None = None
    """None at the head, and wherever it was not looked up."""


class Goal(NamedTuple):
    """What a search looks for. Every mark after one that reaches it does so too."""

    items: int = 0
    bytes: int = 0
    after_time: datetime | None = None

    def is_reached(self, mark: Mark) -> bool:
        if self.after_time and mark.time and mark.time <= self.after_time:
            return False
        return mark.items >= self.items and mark.bytes >= self.bytes


class Marks(Lookup[list[Mark]], frozen=True):
    """Those of the stored records in `[from_offset, to_offset)`, in order."""

    is_permanent = True

    incarnation: str
    from_offset: int
    to_offset: int


class MarksAround(Lookup[list[Mark]], frozen=True):
    """In `[from_offset, to_offset)`: the last mark short of a goal, and the first to reach it."""

    is_permanent = True

    incarnation: str
    from_offset: int
    to_offset: int
    goal: Goal

    @property
    def weight(self) -> int:
        return 5


def base(stream: Stream) -> Mark:
    return Mark(stream.base_offset, stream.base_items, stream.base_bytes)


def at(tx: Transaction, stream: Stream, offset: int) -> Mark:
    if offset == stream.head_offset:
        return Mark(offset, stream.head_items, stream.head_bytes)
    if written := next(log.unwritten_from(tx, stream, offset), None):
        index = offset - written.offset
        if index >= 0:
            items, size = written.items_before + index, written.bytes_before[index]
            return Mark(offset, items, size, written.time)
    if offset == stream.base_offset:
        return base(stream)
    if not (found := tx.ask(Marks(tx.space, stream.incarnation, offset, offset + 1))):
        raise errors.gone(stream.name)
    return found[0]


def at_both(tx: Transaction, stream: Stream, low: int, high: int) -> tuple[Mark, Mark]:
    first, second = tx.each((low, high), partial(at, tx, stream))
    return first, second


def _around(tx: Transaction, stream: Stream, low: int, end: Mark, goal: Goal) -> Sequence[Mark]:
    """From `low` to `end`, which reaches the goal: the first mark to do so, after any before it."""
    stored_end = max(low, min(end.offset, log.stored_head(tx, stream)))
    edge = end if stored_end == end.offset else at(tx, stream, stored_end)
    if not goal.is_reached(edge):
        offsets = range(stored_end, end.offset)
        index = bisect_left(offsets, True, key=lambda it: goal.is_reached(at(tx, stream, it)))
        return at_both(tx, stream, stored_end + index - 1, stored_end + index)
    if low == stored_end:
        return [edge]
    found = tx.ask(MarksAround(tx.space, stream.incarnation, low, stored_end, goal))
    return found if found and goal.is_reached(found[-1]) else [*found, edge]


def first_written_after(tx: Transaction, stream: Stream, time: datetime) -> Mark:
    head = at(tx, stream, stream.head_offset)
    return _around(tx, stream, stream.base_offset, head, Goal(after_time=time))[-1]


def new_base(tx: Transaction, stream: Stream, goal: Goal) -> Mark:
    """The first mark from the base on that reaches a count and a size, or else the head."""
    if goal.is_reached(base(stream)):
        return base(stream)
    if not goal.is_reached(head := at(tx, stream, stream.head_offset)):
        return head
    # Searching from 0 keeps the lookup the same while earlier commands of a task move the base.
    return _near_base(tx, stream, goal) or _around(tx, stream, 0, head, goal)[-1]


def _near_base(tx: Transaction, stream: Stream, goal: Goal) -> Mark | None:
    """A page serves many of the appends that a batch makes to a full stream.

    Each of them waits for the one before, so the more they have added, the larger the page.
    """
    stored_head, size = log.stored_head(tx, stream), MARKS_PER_PAGE
    if len(log.unwritten(tx, stream)) > 1:
        while size < min(2 * (stream.head_offset - stored_head), MAX_MARKS_PER_PAGE):
            size *= 8
    is_far = goal.items > stream.base_items + MAX_PAGES_PER_OPERATION * size
    if is_far or not goal.is_reached(at(tx, stream, stored_head)):
        return None
    pages: set[Marks] = tx.memo.setdefault(Marks, set())
    first = stream.base_offset - stream.base_offset % size
    for low in range(first, stored_head, size):
        lookup = Marks(tx.space, stream.incarnation, low, min(low + size, stored_head))
        if lookup not in pages and len(pages) == MAX_PAGES_PER_OPERATION:
            break
        pages.add(lookup)
        if (page := tx.ask(lookup)) and goal.is_reached(page[-1]):
            return page[bisect_left(page, True, key=goal.is_reached)]
    return None


def end_within(tx: Transaction, stream: Stream, low: Mark, high: Mark, max_bytes: int) -> Mark:
    """How far a range from `low` may go towards `high`. It always takes one record."""
    too_far = Goal(bytes=low.bytes + max_bytes + 1)
    if high.offset <= low.offset + 1 or not too_far.is_reached(high):
        return high
    return _around(tx, stream, low.offset + 1, high, too_far)[0]
