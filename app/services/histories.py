"""Pages of a run's events, with the stream records that they name. No lock is held to read one.

Events never change, so the latest of each run that this node has written are kept in memory. That
is all that most workflow tasks need.
"""

import asyncio
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import Literal, NamedTuple

from msgspec import Raw, Struct

from ..engine.errors import Gone, NotFound
from ..engine.namespace import Namespace
from ..engine.shapes import KIB, MAX_PAGE_BYTES, MIB, encode
from ..engine.splicing import extended
from ..engine.stream import pages
from ..engine.stream.fields import StreamRange
from ..engine.stream.log import Topics
from ..engine.transaction import Workspace
from ..engine.workflow import events
from ..engine.workflow.history import StoredEvents, written_by_run
from ..store.database import Database
from ..store.lookups import stored_events
from .viewer import Viewer

MAX_CACHED_BYTES = 8 * MIB
MAX_CACHED_BYTES_PER_RUN = 16 * KIB
EVENTS_WITH_SLICES_AT_ONCE = 8

# Which events bring their records: none, ReadStream pages, or also what tasks consumed.
Slices = Literal["none", "pages", "all"]


class HistoryPage(NamedTuple):
    events: list[bytes]
    slices: list[bytes]


class _Recent(Struct):
    lines: list[bytes]
    end: int
    """The id of the event after them."""
    size: int


class Histories:
    def __init__(self, database: Database, viewer: Viewer) -> None:
        self._database, self._viewer = database, viewer
        self._recent: OrderedDict[str, _Recent] = OrderedDict()
        self._cached_bytes = 0
        database.on_lost(self._forget_all)

    async def page(
        self,
        namespace: Namespace,
        run_id: str,
        event_ids: range,
        slices: Slices,
        max_bytes: int = MAX_PAGE_BYTES,
        *,
        stop_at_gone: bool = False,
    ) -> HistoryPage:
        """The first of `event_ids`. Where records are gone it refuses, or stops short of them."""
        lines = await self._events(namespace.name, run_id, event_ids)
        wanted = [
            (index, found) for index, line in enumerate(lines) if (found := _ranges(line, slices))
        ]
        if not wanted and sum(map(len, lines)) <= max_bytes:
            return HistoryPage(lines, [])
        page, size = HistoryPage([], []), 0
        fetched: dict[int, list[bytes] | BaseException] = {}
        for index, line in enumerate(lines):
            if wanted and wanted[0][0] == index:
                now, wanted = (
                    wanted[:EVENTS_WITH_SLICES_AT_ONCE],
                    wanted[EVENTS_WITH_SLICES_AT_ONCE:],
                )
                reads = (self.slices(namespace, *found, event_ids[at]) for at, found in now)
                results = await asyncio.gather(*reads, return_exceptions=True)
                fetched = {at: result for (at, _), result in zip(now, results, strict=True)}
            own = fetched.get(index, [])
            if isinstance(own, Gone) and stop_at_gone:
                break
            if isinstance(own, BaseException):
                raise own
            size += len(line) + sum(map(len, own))
            if size > max_bytes and page.events:
                break
            page.events.append(line)
            page.slices.extend(own)
        return page

    async def slices(
        self,
        namespace: Namespace,
        ranges: Sequence[StreamRange],
        topics: Topics,
        event_id: int | None,
    ) -> list[bytes]:
        size = namespace.stream.max_consume_bytes_per_task // max(len(ranges), 1)
        reads = [
            self._viewer.view(
                namespace, partial(pages.recorded, consumed=it, topics=topics), size=size
            )
            for it in ranges
        ]
        return [
            extended(encode(consumed), event_id=event_id, records=[Raw(it.data) for it in records])
            for consumed, records in zip(ranges, await asyncio.gather(*reads), strict=True)
        ]

    async def _events(self, namespace: str, run_id: str, event_ids: range) -> list[bytes]:
        if not event_ids:
            return []
        if recent := self._recent.get(run_id):
            first = recent.end - len(recent.lines)
            if first <= event_ids.start and event_ids.stop <= recent.end:
                return recent.lines[event_ids.start - first : event_ids.stop - first]
        lookup = StoredEvents(namespace, run_id, event_ids.start, event_ids.stop)
        async with self._database.connection() as connection:
            lines = await stored_events(connection, lookup)
        if not lines:
            raise NotFound(f"The run {run_id!r} has been deleted.")
        return lines

    def remember(self, workspace: Workspace) -> None:
        for first, lines in written_by_run(workspace):
            self._add(
                first.run_id, lines if first.is_final else lines[1:], first.event_id + len(lines)
            )
        while self._cached_bytes > MAX_CACHED_BYTES:
            self._cached_bytes -= self._recent.popitem(last=False)[1].size

    def _add(self, run_id: str, lines: list[bytes], end: int) -> None:
        if earlier := self._recent.pop(run_id, None):
            self._cached_bytes -= earlier.size
            if earlier.end == end - len(lines):
                lines = earlier.lines + lines
        if (size := sum(map(len, lines))) > MAX_CACHED_BYTES_PER_RUN:
            sizes = [0, *accumulate(map(len, reversed(lines)))]
            count = bisect_right(sizes, MAX_CACHED_BYTES_PER_RUN) - 1
            lines, size = lines[len(lines) - count :], sizes[count]
        if lines:
            self._recent[run_id] = _Recent(lines, end, size)
            self._cached_bytes += size

    def _forget_all(self) -> None:
        self._recent.clear()
        self._cached_bytes = 0


def _ranges(line: bytes, slices: Slices) -> tuple[list[StreamRange], Topics] | None:
    """Only an event that may have any is parsed."""
    if slices == "none" or b'"to_offset":' not in line:
        return None
    match event := events.decode_event(line):
        case events.WorkflowTaskCompleted() if slices == "all":
            return event.consumed_stream_ranges, Topics()
        case events.WorkflowStreamReadCompleted() if not event.wake_only:
            return [StreamRange(**StreamRange.fields_from(event))], Topics.of(event)
    return None
