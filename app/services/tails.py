"""The newest records of each stream that has live readers on this node.

A record committed here goes into its tail with no query. One committed elsewhere is fetched once,
however many readers wait for it. A tail is only a short cut: a reader that is behind it, or whose
tail has ended, reads the table. So a tail may drop any record, and it ends at whatever it does not
care to handle: a close, a deletion, a failed query.
"""

import asyncio
import logging
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Protocol

from ..engine import operations
from ..engine.errors import Refusal
from ..engine.namespace import Namespace
from ..engine.shapes import KIB, MIB
from ..engine.stream import log, pages, reading
from ..engine.stream.addressing import Address
from ..engine.stream.log import RecordKind
from ..engine.stream.reading import Extent, Reading, Selection
from ..engine.transaction import Missing, Transaction, Workspace
from .watches import Watches
from .work_metrics import WorkMetrics

logger = logging.getLogger(__name__)

MAX_TAIL_BYTES = 8 * MIB
MAX_TOTAL_BYTES = 32 * MIB
FETCH_BYTES = 512 * KIB
# What readers take when it is offered does not count against the node's memory, so it is small.
MAX_OFFERED_BYTES = 4 * KIB
# What Python and an SSE frame add to a record's two copies.
ITEM_OVERHEAD_BYTES = 250

_offset = attrgetter("offset")


@dataclass(slots=True)
class Item:
    """A record on its way to readers. The first to send it leaves its frame for the others."""

    offset: int
    kind: RecordKind
    topic: str | None
    data: bytes
    frame: bytes | None = None


@dataclass(slots=True)
class Batch:
    extent: Extent
    from_offset: int
    items: list[Item]
    next_offset: int
    frames: bytes | None = None
    """Those of all its items, which the first follower to take an offer leaves for the others."""

    @classmethod
    def of(cls, found: Reading) -> "Batch":
        items = [Item(it.offset, it.kind, it.topic, it.data) for it in found.records]
        return cls(found.extent, found.from_offset, items, found.next_offset)

    @property
    def ends_with_close(self) -> bool:
        return bool(self.items) and self.items[-1].kind == "close"


class Follower(Protocol):
    position: int

    def wake(self) -> None: ...

    def offer(self, batch: Batch) -> bool:
        """Whether it has taken the batch, and so needs no waking."""


def _weight(items: Iterable[Item]) -> int:
    return sum(2 * len(item.data) + ITEM_OVERHEAD_BYTES for item in items)


class Tail:
    """It holds every record in `[start_offset, end_offset)`, but for closes that were undone."""

    __slots__ = (
        "_address",
        "_fetching",
        "_followers",
        "_is_stale",
        "_items",
        "_last_withdrawal",
        "_namespace",
        "_tails",
        "end_offset",
        "extent",
        "has_ended",
        "start_offset",
    )

    def __init__(
        self, tails: "Tails", namespace: Namespace, address: Address, extent: Extent
    ) -> None:
        self._tails, self._namespace, self._address = tails, namespace, address
        self.extent = extent
        self.start_offset = self.end_offset = extent.head_offset
        self.has_ended = False
        self._items: list[Item] = []
        self._last_withdrawal = -1
        self._followers: dict[Follower, None] = {}
        self._is_stale = False
        self._fetching: asyncio.Task[None] | None = None
        tails.watches.listen(extent.key, self._on_stream_change)
        if self._waits_on_owner:
            tails.watches.listen(address.owner, self._on_owner_change)
        # The stream may have changed between the reading of `extent` and now.
        self._fetch_soon()

    def add(self, follower: Follower) -> None:
        self._followers[follower] = None

    def remove(self, follower: Follower) -> None:
        del self._followers[follower]
        if not self._followers:
            self._end()
            self.drop_before(self.end_offset)

    def serves(self, offset: int) -> bool:
        """One that has ended is still of use for the way to its close."""
        return not self.has_ended or (self.extent.is_closed and offset < self.end_offset)

    def batch_from(self, offset: int, selection: Selection) -> Batch | None:
        """None where only the table can answer."""
        if offset < max(self.start_offset, self.extent.base_offset):
            return None
        if not self.serves(offset):
            return None
        if selection.skip_withdrawn and offset < self._last_withdrawal:
            return None
        next_offset = max(offset, min(self.end_offset, selection.to_offset))
        items: list[Item] = []
        size = 0
        for index in range(bisect_left(self._items, offset, key=_offset), len(self._items)):
            item = self._items[index]
            if item.offset >= next_offset:
                break
            if selection.topics.passes(item.kind, item.topic):
                size += len(item.data)
                if items and (size > selection.max_bytes or len(items) == selection.max_records):
                    next_offset = item.offset
                    break
                items.append(item)
        return Batch(self.extent, offset, items, next_offset)

    def drop_before(self, offset: int) -> None:
        count = bisect_left(self._items, offset, key=_offset)
        self._tails.account(self, -_weight(self._items[:count]))
        del self._items[:count]
        self.start_offset = max(self.start_offset, offset)

    def _take_commit(self, workspace: Workspace) -> None:
        try:
            found = operations.view(workspace, self._namespace, self._committed)
        except Missing:
            found = None
        if found is None or found.from_offset > self.end_offset:
            self._fetch_soon()
        else:
            self._extend(Batch.of(found))

    def _committed(self, tx: Transaction) -> Reading | None:
        stream = tx.get(self.extent.key)
        if stream is None or stream.expired or stream.incarnation != self.extent.incarnation:
            return None
        records = [
            pages.with_outcome(tx, record)
            for written in log.unwritten(tx, stream)
            if written.offset not in stream.undone_closes
            for record in written.records()
        ]
        extent = reading.extent_of(tx, stream)
        return Reading(extent, log.stored_head(tx, stream), records, stream.head_offset)

    def _extend(self, batch: Batch) -> None:
        """Commits and fetches may overlap, and arrive out of order."""
        old, new = self.extent, batch.extent
        if new.is_stored and self._waits_on_owner:
            self._tails.watches.unlisten(self._address.owner, self._on_owner_change)
            self.extent = old._replace(is_stored=True)
        if (new.head_offset, new.base_offset) >= (old.head_offset, old.base_offset):
            self.extent = new._replace(is_stored=self.extent.is_stored)
        if batch.next_offset > self.end_offset:
            self._append(batch)
        if batch.ends_with_close and batch.next_offset == self.extent.head_offset:
            self._end()
        elif self.end_offset < self.extent.head_offset:
            self._fetch_soon()
        if batch.items and batch.next_offset == self.end_offset and not self.has_ended:
            self._offer(Batch(self.extent, batch.from_offset, batch.items, batch.next_offset))
        elif self.extent != old or batch.items:
            self._wake_followers()

    def _offer(self, batch: Batch) -> None:
        is_large = sum(len(it.data) for it in batch.items) > MAX_OFFERED_BYTES
        if is_large or batch.from_offset < self.extent.base_offset or batch.ends_with_close:
            self._wake_followers()
            return
        taken = 0
        for follower in self._followers:
            if follower.offer(batch):
                taken += 1
            else:
                follower.wake()
        sizes = [len(it.data) for it in batch.items if it.kind == "data"]
        self._tails.metrics.count_records(
            "read", self._namespace.name, taken * len(sizes), taken * sum(sizes)
        )

    def _append(self, batch: Batch) -> None:
        if batch.from_offset > self.end_offset:
            self.drop_before(batch.from_offset)
        elif self._items:
            self.drop_before(min(self.end_offset, *(it.position for it in self._followers)))
        items = [item for item in batch.items if item.offset >= self.end_offset]
        for item in items:
            if item.kind == "superseded":
                self._last_withdrawal = item.offset
        self._items += items
        self.end_offset = batch.next_offset
        while self._tails.account(self, _weight(items)) > MAX_TAIL_BYTES:
            items = []
            self.drop_before(self._items[len(self._items) // 4].offset + 1)
        self._tails.make_room()

    @property
    def _waits_on_owner(self) -> bool:
        """A name that was never written has no row, and closes when its owner ends."""
        return not self.extent.is_stored

    def _on_stream_change(self, workspace: Workspace | None) -> None:
        if workspace is None:
            self._fetch_soon()
        else:
            self._take_commit(workspace)

    def _on_owner_change(self, workspace: Workspace | None) -> None:
        key = self._address.owner
        assert key is not None
        owner = workspace and workspace.value(key)
        if not (owner and owner.is_open and owner.first_run_id == self.extent.key.chain):
            self._fetch_soon()

    def _fetch_soon(self) -> None:
        self._is_stale = True
        if self._fetching is None:
            self._fetching = asyncio.create_task(self._fetch())

    async def _fetch(self) -> None:
        try:
            while self._is_stale and not self.has_ended:
                self._is_stale = False
                found = await self._tails.watches.viewer.view(
                    self._namespace,
                    partial(
                        reading.read_newest,
                        address=self._address,
                        offset=self.end_offset,
                        max_bytes=FETCH_BYTES,
                    ),
                    self._address.first_lock(self._namespace.name),
                    self.extent.key,
                    size=FETCH_BYTES,
                )
                if not self.has_ended:
                    self._extend(Batch.of(found))
        except Exception as error:
            if not isinstance(error, Refusal):
                logger.exception("a stream's tail could not be read")
            self._end()
            self._wake_followers()
        finally:
            self._fetching = None

    def _wake_followers(self) -> None:
        for follower in self._followers:
            follower.wake()

    def _end(self) -> None:
        if self.has_ended:
            return
        self.has_ended = True
        self._tails.forget(self)
        self._tails.watches.unlisten(self.extent.key, self._on_stream_change)
        if self._waits_on_owner:
            self._tails.watches.unlisten(self._address.owner, self._on_owner_change)


class Tails:
    def __init__(self, watches: Watches, metrics: WorkMetrics) -> None:
        self.watches, self.metrics = watches, metrics
        self._tails: dict[tuple[str, str], Tail] = {}
        # In the order in which they last changed.
        self._weights: dict[Tail, int] = {}
        self._total_bytes = 0

    def tail_of(self, namespace: Namespace, address: Address, extent: Extent) -> Tail:
        """`address` names its incarnation. The tail ends when its last follower is removed."""
        name = namespace.name, extent.incarnation
        if name not in self._tails:
            self._tails[name] = Tail(self, namespace, address, extent)
        return self._tails[name]

    def forget(self, tail: Tail) -> None:
        del self._tails[tail.extent.key.namespace, tail.extent.incarnation]

    def account(self, tail: Tail, added_bytes: int) -> int:
        """Returns what the tail now holds."""
        self._total_bytes += added_bytes
        if weight := self._weights.pop(tail, 0) + added_bytes:
            self._weights[tail] = weight
        return weight

    def make_room(self) -> None:
        while self._total_bytes > MAX_TOTAL_BYTES:
            quietest = next(iter(self._weights))
            quietest.drop_before(quietest.end_offset)
