"""The queue in front of a lane. Overload is a quick refusal, never growing memory.

Entries queue by share, and the shares take turns. A share may hold as much as is still free, so one
flood fills half of the queue, two fill a third each, and a bystander always finds room.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from datetime import timedelta
from operator import attrgetter

from ..engine.errors import Unavailable
from ..engine.shapes import MIB
from .batches import Entry

MAX_BATCH_OPERATIONS = 256
# What a share may hold even when the queue is full.
RESERVED_OPERATIONS = 64
RESERVED_BYTES = MIB


class _Queue(deque[Entry]):
    size = 0


class Backlog:
    def __init__(
        self,
        max_share_operations: int,
        max_share_bytes: float,
        share_of: Callable[[Entry], Hashable] = attrgetter("share"),
    ) -> None:
        self._max_operations, self._max_bytes = 2 * max_share_operations, 2 * max_share_bytes
        self._share_of = share_of
        self._queues: dict[Hashable, _Queue] = {}
        """Those that have entries, in the order of their turns."""
        self._claimed: set[Hashable] = set()
        self._count = self._bytes = 0
        self._changed = asyncio.Event()

    def __len__(self) -> int:
        return self._count

    def add(self, entry: Entry) -> None:
        queue = self._queue_of(entry)
        if (
            len(queue) >= RESERVED_OPERATIONS and len(queue) >= self._max_operations - self._count
        ) or (queue.size > RESERVED_BYTES and queue.size > self._max_bytes - self._bytes):
            message = "The server has too many calls of this namespace waiting: try again."
            entry.fail(Unavailable(message, reason="overloaded", retry_after=timedelta(seconds=1)))
        else:
            queue.append(entry)
            self._count_in(queue, entry)

    def put_back(self, entries: Sequence[Entry]) -> None:
        """Entries that were taken return to the front of their shares."""
        for entry in reversed(entries):
            queue = self._queue_of(entry)
            queue.appendleft(entry)
            self._count_in(queue, entry)

    async def _filled(self) -> None:
        while self._queues.keys() <= self._claimed:
            self._changed.clear()
            await self._changed.wait()

    async def take(self, max_bytes: int, max_count: int = MAX_BATCH_OPERATIONS) -> list[Entry]:
        """Whatever is waiting, up to a batch's bounds. It never waits to fill one."""
        await self._filled()
        if len(self._queues) == 1 and self._count <= max_count and self._bytes <= max_bytes:
            self._count = self._bytes = 0
            return list(self._queues.popitem()[1])
        batch: list[Entry] = []
        bytes_before = self._bytes
        while self._queues and len(batch) < max_count and bytes_before - self._bytes < max_bytes:
            batch.append(self._pop(next(iter(self._queues))))
        return batch

    async def claim(self) -> Entry:
        """One entry. Its share gets no other turn until `release`."""
        await self._filled()
        share = next(share for share in self._queues if share not in self._claimed)
        self._claimed.add(share)
        return self._pop(share)

    def release(self, entry: Entry) -> None:
        self._claimed.remove(self._share_of(entry))
        self._changed.set()

    def fail_all(self, error: Exception) -> None:
        while self._queues:
            self._pop(next(iter(self._queues))).fail(error)

    def _queue_of(self, entry: Entry) -> _Queue:
        share = self._share_of(entry)
        if (queue := self._queues.get(share)) is None:
            queue = self._queues[share] = _Queue()
        return queue

    def _count_in(self, queue: _Queue, entry: Entry) -> None:
        queue.size += entry.size
        self._count += 1
        self._bytes += entry.size
        if len(queue) == 1:
            self._changed.set()

    def _pop(self, share: Hashable) -> Entry:
        queue = self._queues.pop(share)
        entry = queue.popleft()
        if queue:
            self._queues[share] = queue
        queue.size -= entry.size
        self._count -= 1
        self._bytes -= entry.size
        return entry
