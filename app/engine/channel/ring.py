"""A channel's retained notifications.

The newest few live in the channel's state, and move to a row of their own a page at a time. So a
notify seldom writes a row for the ring, and never rewrites more than a page of it.
"""

from ..jobs import PurgeRing, enqueue
from ..transaction import Transaction
from .state import Channel, Entry, PagesAbove, RingPage, RingPageKey

ENTRIES_PER_PAGE = 8
# A ring whose setting was lowered shrinks by this much at each notify. Reads skip the rest.
MAX_DROPPED_AT_ONCE = 1000


def _total(channel: Channel) -> int:
    return channel.newest.number * ENTRIES_PER_PAGE + len(channel.newest.entries)


def retained_count(channel: Channel, size: int) -> int:
    return min(_total(channel) - channel.dropped_count, size)


def add(tx: Transaction, channel: Channel, entry: Entry, size: int) -> None:
    if len((full := channel.newest).entries) == ENTRIES_PER_PAGE:
        tx.create(RingPageKey(tx.space, channel.incarnation, full.number), full)
        channel.newest = RingPage(number=full.number + 1, previous_counter=channel.latest_counter)
    channel.newest.entries.append(entry)
    before = channel.dropped_count
    after = min(_total(channel) - retained_count(channel, size), before + MAX_DROPPED_AT_ONCE)
    for number in range(before // ENTRIES_PER_PAGE, after // ENTRIES_PER_PAGE):
        tx.put(RingPageKey(tx.space, channel.incarnation, number), None)
    channel.dropped_count = after


def read(
    tx: Transaction, channel: Channel, after_counter: int, limit: int, size: int
) -> tuple[list[Entry], bool]:
    """The first entries above a counter, and whether some that were above it have been dropped."""
    oldest = _total(channel) - retained_count(channel, size)
    from_number, newest = oldest // ENTRIES_PER_PAGE, channel.newest
    pages: list[RingPage] = []
    if newest.previous_counter > after_counter and from_number < newest.number:
        wanted = limit // ENTRIES_PER_PAGE + 2
        pages += tx.ask(
            PagesAbove(tx.space, channel.incarnation, from_number, after_counter, wanted)
        )
    if not pages or pages[-1].number + 1 == newest.number:
        pages.append(newest)
    above = [
        (index, entry)
        for page in pages
        for index, entry in enumerate(page.entries, page.number * ENTRIES_PER_PAGE)
        if entry.counter > after_counter
    ]
    kept = [entry for index, entry in above if index >= oldest]
    return kept[:limit], pages[0].previous_counter > after_counter or len(kept) < len(above)


def discard(tx: Transaction, channel: Channel) -> None:
    if channel.newest.number:
        enqueue(tx, channel.incarnation, PurgeRing(incarnation=channel.incarnation))
