"""What a reader from outside is given. It keeps its own position, and writes nothing."""

from typing import NamedTuple

from ..shapes import MAX_COUNT, MAX_PAGE_BYTES, MAX_PAGE_ITEMS
from ..transaction import Transaction
from . import addressing, pages
from .addressing import Address
from .fields import Start
from .log import Encoded, Topics
from .state import Stream, StreamKey


class Selection(NamedTuple):
    """Which records a reader wants, and how many at a time."""

    topics: Topics = Topics()
    skip_withdrawn: bool = False
    to_offset: int = MAX_COUNT
    max_records: int = MAX_PAGE_ITEMS
    max_bytes: int = MAX_PAGE_BYTES


class Extent(NamedTuple):
    """A stream at one moment, as far as reading it goes."""

    key: StreamKey
    incarnation: str
    base_offset: int
    head_offset: int
    is_closed: bool
    is_stored: bool


class Reading(NamedTuple):
    extent: Extent
    from_offset: int
    records: list[Encoded]
    next_offset: int


def extent_of(tx: Transaction, stream: Stream) -> Extent:
    return Extent(
        stream.key(tx.space),
        stream.incarnation,
        stream.base_offset,
        stream.head_offset,
        stream.close is not None,
        addressing.is_stored(tx, stream),
    )


def read(tx: Transaction, address: Address, start: Start, selection: Selection) -> Reading:
    stream = addressing.get(tx, address)
    return _from(
        tx, stream, addressing.start_offset(tx, stream, start, selection.topics), selection
    )


def read_newest(tx: Transaction, address: Address, offset: int, max_bytes: int) -> Reading:
    """The records from `offset` on, passing over those that are gone or far behind the head."""
    stream = addressing.get(tx, address)
    offset = max(offset, stream.base_offset, stream.head_offset - MAX_PAGE_ITEMS)
    return _from(tx, stream, offset, Selection(max_bytes=max_bytes))


def _from(tx: Transaction, stream: Stream, offset: int, selection: Selection) -> Reading:
    page = pages.page(
        tx,
        stream,
        range(offset, selection.to_offset),
        selection.topics,
        selection.max_records,
        selection.max_bytes,
        skip_withdrawn=selection.skip_withdrawn,
    )
    return Reading(extent_of(tx, stream), offset, *page)
