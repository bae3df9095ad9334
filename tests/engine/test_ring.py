"""A channel's ring gives the same entries, wherever they are kept."""

import pytest

from app.engine.channel import ring
from app.engine.channel.state import Channel, ChannelKey, Entry, PagesAbove, RingPageKey
from tests.support.engine import Engine

KEY = ChannelKey("default", "", "c")


@pytest.mark.parametrize("size", [1, 3, 20])
@pytest.mark.parametrize("lengths", [[1], [1000], [1, 1, 1000, 1, 300]], ids=str)
def test_large_linked_entries_leave_the_state_and_read_as_any(size, lengths):
    def pages_above(lookup):
        pages = sorted(engine.all(RingPageKey).values(), key=lambda page: page.number)
        wanted = [it for it in pages if it.number >= lookup.from_number]
        return [it for it in wanted if it.entries[-1].counter > lookup.counter][: lookup.limit]

    def add(entry):
        engine.run(lambda tx: ring.add(tx, tx.get(KEY), entry, size, is_linked=True))

    def read(after, limit):
        return engine.view(lambda tx: ring.read(tx, tx.look(KEY), after, limit, size))

    engine, entries = Engine(), []
    engine.answer(PagesAbove, pages_above)
    engine.run(lambda tx: tx.put(KEY, Channel(incarnation="i")), KEY)
    for counter in range(1, 40):
        entries.append(Entry(counter, "x" * lengths[counter % len(lengths)]))
        add(entries[-1])
        assert len(engine.rows[KEY]) < 1250
        assert engine.view(lambda tx: ring.latest(tx, tx.look(KEY))) == entries[-1]
        for after in range(0, counter, 3):
            kept = entries[after:][-size:]
            for limit in (2, 100):
                assert read(after, limit) == (kept[:limit], kept[0].counter > after + 1)
