"""The rows of the table `records`. Each is a *span*: consecutive records of one append and topic.

A record that is alone is stored whole, as the JSON that readers get. So are all of release 0.1's.
Any other row has `sizes`, and its data is lines: the two parts of the envelope that its records
share, and then each record's own part. Only the purge changes a row, by cutting off its front.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any

from msgspec import json

from ..engine.stream.log import Contents, Encoded, Envelope, RecordsWritten
from ..engine.stream.marks import Mark
from .parameters import Columns, literal

# With its envelope and other columns, a span then fits in one of PostgreSQL's pages.
MAX_SPAN_BYTES = 7000
# A record adds a newline and a size to its own part.
RECORD_OVERHEAD_BYTES = 5
# No span of several records has more data, even with the longest producer id.
MAX_ROW_BYTES = 10_000


def rows_of(appends: Iterable[RecordsWritten]) -> list[Columns]:
    """In the order of the parameters of `write_records`."""
    rows: list[Columns] = []
    for it in appends:
        contents = it.contents
        shared = it.namespace, it.incarnation, it.time, it.kind, it.writer, it.outcome_run_id
        for start, stop in _spans(contents):
            if stop - start == 1:
                sizes, data = None, it.data_at(start)
            else:
                assert it.envelope is not None
                sizes = literal(contents.sizes[start:stop])
                data = b"\n".join([*it.envelope, *contents.own[start:stop]])
            place = it.offset + stop - 1, stop - start, it.items_before + start
            rows.append(
                (*shared, *place, it.bytes_before[start], contents.topics[start], sizes, data)
            )
    return rows


def _spans(contents: Contents) -> list[tuple[int, int]]:
    spans, topics = [], contents.topics
    start = size = 0
    for index, own in enumerate(contents.own):
        size += len(own) + RECORD_OVERHEAD_BYTES
        if (size > MAX_SPAN_BYTES and index > start) or topics[index] != topics[start]:
            spans.append((start, index))
            start, size = index, len(own) + RECORD_OVERHEAD_BYTES
    return [*spans, (start, len(topics))]


def marks_in(rows: Iterable[Any], low: int, high: int) -> list[Mark]:
    """Those from `low` up to `high`, of rows as `read_marks` gives them."""
    marks = []
    for first, items, size, time, sizes in rows:
        if sizes is None:
            if low <= first < high:
                marks.append(Mark(first, items, size, time))
        else:
            before = list(accumulate(json.decode(sizes), initial=size))
            places = range(max(low - first, 0), min(high - first, len(before) - 1))
            marks += [Mark(first + it, items + it, before[it], time) for it in places]
    return marks


def records_in(rows: Iterable[Any], offsets: Sequence[int], max_bytes: int) -> list[Encoded]:
    """As many of the records at `offsets` as fit in `max_bytes`, and always the first."""
    records: list[Encoded] = []
    for record in _records(rows, offsets):
        max_bytes -= len(record.data)
        if max_bytes < 0 and records:
            break
        records.append(record)
    return records


def _records(rows: Iterable[Any], offsets: Sequence[int]) -> Iterator[Encoded]:
    for first, kind, topic, data, outcome_run_id, is_whole in rows:
        if is_whole:
            yield Encoded(first, kind, topic, data, outcome_run_id)
            continue
        time, ending, *own = data.split(b"\n")
        around = Envelope(time, ending).around
        start, stop = bisect_left(offsets, first), bisect_left(offsets, first + len(own))
        for offset in offsets[start:stop]:
            yield Encoded(offset, kind, topic, around(offset, own[offset - first]))
