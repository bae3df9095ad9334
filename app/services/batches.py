"""What the committer and the viewer share: a bounded queue, and running a batch in rounds."""

import asyncio
import math
import os
import time
from collections import deque
from collections.abc import Callable, Container, Iterable, Sequence
from datetime import timedelta
from typing import Any

from msgspec import Struct, field

from ..engine.errors import Unavailable
from ..engine.namespace import Namespace
from ..engine.shapes import MIB
from ..engine.transaction import Lockable, Missing, Need, Operation, Workspace
from ..store.sessions import Session

MAX_BATCH_OPERATIONS = 256
MAX_BATCH_BYTES = 16 * MIB
# Every round loads something new, so only a fault in a rule gets this far.
MAX_ROUNDS = 20_000

Runner = Callable[[Workspace, Namespace, Operation[Any]], Any]


def fresh_id() -> str:
    """A version 7 UUID. Ids that are made together sit together in an index."""
    digits = f"{time.time_ns() // 1_000_000:012x}{os.urandom(10).hex()}"
    return f"{digits[:8]}-{digits[8:12]}-7{digits[13:16]}-8{digits[17:20]}-{digits[20:]}"


class Entry(Struct, eq=False):
    """An operation on its way through a transaction."""

    namespace: Namespace
    operation: Operation[Any]
    first: Sequence[Need] = ()
    """What to load before it first runs. The locks that it turns out to need are added."""
    size: int = 0
    future: asyncio.Future[Any] = field(default_factory=asyncio.Future)
    answer: Any = None
    error: Exception | None = None

    def reply(self) -> None:
        if self.future.done():
            return
        if self.error is None:
            self.future.set_result(self.answer)
        else:
            self.future.set_exception(self.error)

    def fail(self, error: Exception) -> None:
        self.error = error
        self.reply()


class Backlog:
    """Overload is a quick refusal, never growing memory."""

    def __init__(self, max_operations: int, max_bytes: float) -> None:
        self._max_operations, self._max_bytes = max_operations, max_bytes
        self._entries: deque[Entry] = deque()
        self._bytes = 0
        self._filled = asyncio.Event()

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, entry: Entry) -> None:
        if len(self._entries) >= self._max_operations or self._bytes > self._max_bytes:
            message = "The server is overloaded: try again."
            entry.fail(Unavailable(message, reason="overloaded", retry_after=timedelta(seconds=1)))
            return
        self._entries.append(entry)
        self._bytes += entry.size
        self._filled.set()

    async def filled(self) -> None:
        while not self._entries:
            self._filled.clear()
            await self._filled.wait()

    def needs_any(self, rows: Container[Need]) -> bool:
        return any(entry.first and entry.first[0] in rows for entry in self._entries)

    async def take(self) -> list[Entry]:
        """Whatever is waiting, up to a batch's bounds. It never waits to fill one."""
        await self.filled()
        batch: list[Entry] = []
        size = 0
        while self._entries and len(batch) < MAX_BATCH_OPERATIONS and size < MAX_BATCH_BYTES:
            batch.append(entry := self._entries.popleft())
            size += entry.size
        self._bytes -= size
        return batch

    def fail_all(self, error: Exception) -> None:
        while self._entries:
            self._entries.popleft().fail(error)
        self._bytes = 0


def first_needs(entries: Iterable[Entry]) -> dict[Need, None]:
    return {need: None for entry in entries for need in entry.first}


async def run_rounds(
    session: Session, entries: Sequence[Entry], run: Runner, max_seconds: float = math.inf
) -> list[Entry]:
    """Gives each entry its answer or error, and returns those that have to wait for a later batch.

    They need a lock that is held, or the ones that did finish have used up `max_seconds`.
    """
    postponed: list[Entry] = []
    spent_seconds = 0.0
    for _ in range(MAX_ROUNDS):
        needs: dict[Need, None] = {}
        unfinished = []
        for entry in entries:
            if spent_seconds > max_seconds:
                postponed.append(entry)
                continue
            start_seconds = time.perf_counter()
            if (missing := _attempt(session.workspace, entry, run)) is None:
                spent_seconds += time.perf_counter() - start_seconds
            elif session.busy.isdisjoint(missing):
                needs.update(dict.fromkeys(missing))
                unfinished.append(entry)
            else:
                postponed.append(entry)
        if not unfinished:
            return postponed
        await session.load(needs)
        entries = unfinished
    raise RuntimeError("an operation keeps asking for more")


def _attempt(workspace: Workspace, entry: Entry, run: Runner) -> Sequence[Need] | None:
    """Returns what the operation missed, if it did not finish."""
    try:
        entry.answer, entry.error = run(workspace, entry.namespace, entry.operation), None
    except Missing as missing:
        if locks := [need for need in missing.needs if isinstance(need, Lockable)]:
            entry.first = [*entry.first, *locks]
        return missing.needs
    except Exception as error:
        entry.error = error
    return None
