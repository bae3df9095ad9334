"""One outside reader's way through one stream: from the table when behind, else from the tail.

Only its position is kept for a reader. It waits on a `Wakeup`, which several readers may share.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from ..engine.errors import NotFound
from ..engine.namespace import Namespace
from ..engine.stream import reading
from ..engine.stream.addressing import Address
from ..engine.stream.fields import Start
from ..engine.stream.reading import Extent, Selection
from ..engine.transaction import Need
from .tails import Batch, Tail, Tails
from .watches import Hangup, deadline_after

# Sends a batch to a reader at once, or returns False.
Push = Callable[[Batch], bool]


class Wakeup:
    __slots__ = ("_hangup", "_waiter")

    def __init__(self, hangup: Hangup) -> None:
        self._hangup = hangup
        self._waiter: asyncio.Future[bool] | None = None

    @property
    def is_awaited(self) -> bool:
        return self._waiter is not None and not self._waiter.done()

    def send(self) -> None:
        if self._waiter is not None and not self._waiter.done():
            self._waiter.set_result(True)

    async def wait(self, deadline: float | None = None) -> bool:
        """Waits for the next `send`. False at the deadline, or the hangup."""
        loop = self._hangup.get_loop()
        if self._hangup.done() or (deadline is not None and deadline <= loop.time()):
            return False
        self._waiter = loop.create_future()
        timer = None if deadline is None else loop.call_at(deadline, self._give_up)
        self._hangup.add_done_callback(self._give_up)
        try:
            return await self._waiter
        finally:
            self._hangup.remove_done_callback(self._give_up)
            if timer is not None:
                timer.cancel()

    def _give_up(self, _: object = None) -> None:
        if self._waiter is not None and not self._waiter.done():
            self._waiter.set_result(False)


class StreamReader:
    """Call `read` whenever `has_news`. Inside `following`, a wake-up says that it turned true."""

    __slots__ = (
        "_address",
        "_create_deadline",
        "_create_timer",
        "_namespace",
        "_push",
        "_selection",
        "_start",
        "_tail",
        "_tails",
        "_takes_everything",
        "_wakeup",
        "extent",
        "has_news",
        "is_finished",
        "position",
    )

    def __init__(
        self,
        tails: Tails,
        namespace: Namespace,
        address: Address,
        start: Start | int,
        selection: Selection,
        create_wait: timedelta,
    ) -> None:
        """A number for `start` resumes a read: at the head of a closed stream it has finished."""
        self._tails, self._namespace, self._address = tails, namespace, address
        self._start = None if isinstance(start, int) else start
        self.position = start if isinstance(start, int) else 0
        self._selection = selection
        self._takes_everything = selection.topics.passes_all and not selection.skip_withdrawn
        self._create_deadline = deadline_after(create_wait) if create_wait else None
        self.extent: Extent | None = None
        """The stream as last seen. None until it has been found."""
        self.has_news = True
        self.is_finished = False
        self._wakeup: Wakeup | None = None
        self._push: Push | None = None
        self._tail: Tail | None = None
        self._create_timer: asyncio.TimerHandle | None = None

    @contextmanager
    def following(self, wakeup: Wakeup, push: Push | None = None) -> Iterator[None]:
        """While the wakeup is awaited, new records are offered to `push` before it is rung."""
        self._wakeup, self._push = wakeup, push
        try:
            self._watch()
            yield
        finally:
            self.stop()

    def stop(self) -> None:
        self._wakeup = None
        self._unwatch()

    def wake(self, _: object = None) -> None:
        self.has_news = True
        if self._wakeup is not None:
            self._wakeup.send()

    def offer(self, batch: Batch) -> bool:
        """A short cut past waking the reader's task, which costs more than sending does."""
        is_next = (
            self.position == batch.from_offset and batch.next_offset < self._selection.to_offset
        )
        if not (is_next and self._push and self._wakeup and self._wakeup.is_awaited):
            return False
        if not self._takes_everything or not self._push(batch):
            return False
        self.extent, self.position = batch.extent, batch.next_offset
        return True

    async def read(self) -> Batch | None:
        """What is there now, which may be nothing. None while the stream is yet to be created."""
        self.has_news = False
        batch = self._tail.batch_from(self.position, self._selection) if self._tail else None
        if batch is None and (batch := await self._from_table()) is None:
            return None
        self.extent, self.position = batch.extent, batch.next_offset
        if batch.ends_with_close or self.position >= self._selection.to_offset:
            self.is_finished = True
        self._watch()
        sizes = [len(it.data) for it in batch.items if it.kind == "data"]
        self._tails.metrics.count_records("read", self._namespace.name, len(sizes), sum(sizes))
        return batch

    async def _from_table(self) -> Batch | None:
        start, selection = self._start or Start(from_offset=self.position), self._selection
        needs: list[Need] = [self._address.first_lock(self._namespace.name)]
        if self.extent is not None:
            needs.append(self.extent.key)
        try:
            found = await self._tails.watches.viewer.view(
                self._namespace,
                partial(reading.read, address=self._address, start=start, selection=selection),
                *needs,
                size=0 if start.start == "tail" else selection.max_bytes,
            )
        except NotFound:
            if self._create_deadline is None:
                raise
            if start.from_offset is None:
                # All of a stream that is created from here on is new to this reader.
                self._start = Start()
            if self._create_deadline <= asyncio.get_running_loop().time():
                raise
            return None
        if self._start is None and found.from_offset < self.position:
            self.is_finished = True
            found = found._replace(records=[], from_offset=self.position, next_offset=self.position)
        self._start = None
        self._address = self._address._replace(incarnation=found.extent.incarnation)
        return Batch.of(found)

    def _watch(self) -> None:
        """Watch what this reader now depends on, and note whether there is more to read already."""
        if self._wakeup is None:
            return
        if self.extent is None:
            self._watch_for_creation()
            return
        if self.is_finished or self._tail is None or not self._tail.serves(self.position):
            self._unwatch()
        if self._tail is None and not (self.is_finished or self.extent.is_closed):
            self._tail = self._tails.tail_of(self._namespace, self._address, self.extent)
            self._tail.add(self)
        self.has_news = self._tail is None or self.position < self._tail.end_offset

    def _watch_for_creation(self) -> None:
        if self._create_timer is None and self._create_deadline is not None:
            self._tails.watches.listen(self._address.first_lock(self._namespace.name), self.wake)
            loop = asyncio.get_running_loop()
            self._create_timer = loop.call_at(self._create_deadline, self._stop_waiting)
            self.has_news = True

    def _stop_waiting(self) -> None:
        self._create_deadline = None
        self.wake()

    def _unwatch(self) -> None:
        if self._create_timer is not None:
            self._create_timer.cancel()
            self._create_timer = None
            self._tails.watches.unlisten(self._address.first_lock(self._namespace.name), self.wake)
        if self._tail is not None:
            self._tail.remove(self)
            self._tail = None
