"""A channel's retained notifications.

The newest few live in the channel's state, and move to a row of their own a page at a time. So a
notify seldom writes a row for the ring, and never rewrites more than a page of it. A linked
channel's state is part of its run's, so its large entries move out at once.
"""

from msgspec.structs import replace

from ..jobs import PurgeRing, enqueue
from ..shapes import KIB
from ..stored import encode_state
from ..transaction import Transaction
from .state import Channel, Entry, PagesAbove, RingPage, RingPageKey

ENTRIES_PER_PAGE = 8
MAX_LINKED_PAGE_BYTES = KIB
# A ring whose setting was lowered shrinks by this much at each notify. Reads skip the rest.
MAX_DROPPED_AT_ONCE = 1000


def _first_index(page: RingPage) -> int:
    return page.number * ENTRIES_PER_PAGE + page.moved_count


def _total(channel: Channel) -> int:
    return _first_index(channel.newest) + len(channel.newest.entries)


def retained_count(channel: Channel, size: int) -> int:
    return min(_total(channel) - channel.dropped_count, size)


def _move_to_row(tx: Transaction, channel: Channel) -> None:
    page = channel.newest
    key = RingPageKey(tx.space, channel.incarnation, page.number)
    if page.moved_count and (moved := tx.look(key)):
        tx.put(key, replace(moved, entries=[*moved.entries, *page.entries]))
    else:
        tx.create(key, page)
    number, moved_count = divmod(_total(channel), ENTRIES_PER_PAGE)
    channel.newest = RingPage(number, channel.latest_counter, moved_count=moved_count)


def add(tx: Transaction, channel: Channel, entry: Entry, size: int, *, is_linked: bool) -> None:
    page = channel.newest
    if page.moved_count + len(page.entries) == ENTRIES_PER_PAGE:
        _move_to_row(tx, channel)
    channel.newest.entries.append(entry)
    if is_linked and len(encode_state(channel.newest)) > MAX_LINKED_PAGE_BYTES:
        _move_to_row(tx, channel)
    before = channel.dropped_count
    after = min(_total(channel) - retained_count(channel, size), before + MAX_DROPPED_AT_ONCE)
    for number in range(before // ENTRIES_PER_PAGE, after // ENTRIES_PER_PAGE):
        tx.put(RingPageKey(tx.space, channel.incarnation, number), None)
    channel.dropped_count = after


def latest(tx: Transaction, channel: Channel) -> Entry | None:
    page: RingPage | None = channel.newest
    if not channel.newest.entries and (total := _total(channel)):
        page = tx.look(RingPageKey(tx.space, channel.incarnation, (total - 1) // ENTRIES_PER_PAGE))
    return page.entries[-1] if page and page.entries else None


def read(
    tx: Transaction, channel: Channel, after_counter: int, limit: int, size: int
) -> tuple[list[Entry], bool]:
    """The first entries above a counter, and whether some that were above it have been dropped."""
    oldest = _total(channel) - retained_count(channel, size)
    from_number, newest = oldest // ENTRIES_PER_PAGE, channel.newest
    pages: list[RingPage] = []
    if newest.previous_counter > after_counter and from_number * ENTRIES_PER_PAGE < _first_index(
        newest
    ):
        wanted = limit // ENTRIES_PER_PAGE + 2
        pages += tx.ask(
            PagesAbove(tx.space, channel.incarnation, from_number, after_counter, wanted)
        )
    if not pages or _first_index(pages[-1]) + len(pages[-1].entries) == _first_index(newest):
        pages.append(newest)
    above = [
        (index, entry)
        for page in pages
        for index, entry in enumerate(page.entries, _first_index(page))
        if entry.counter > after_counter
    ]
    kept = [entry for index, entry in above if index >= oldest]
    return kept[:limit], pages[0].previous_counter > after_counter or len(kept) < len(above)


def discard(tx: Transaction, channel: Channel) -> None:
    if _first_index(channel.newest):
        enqueue(tx, channel.incarnation, PurgeRing(incarnation=channel.incarnation))
