"""Waking whoever waits for a row or a task queue to change.

Register, then read, then wait. A commit on this node wakes its watchers at once, and hands them the
batch, from which most can answer without the database. Other nodes get hints a few milliseconds
later. A hint may be lost, so all that is watched is also checked about once a second.
"""

import asyncio
import hashlib
from collections.abc import Callable, Hashable
from contextlib import suppress
from datetime import timedelta
from functools import lru_cache
from typing import Any, Self

from ..engine import operations
from ..engine.namespace import Namespace
from ..engine.transaction import Lockable, Missing, Operation, T, Workspace
from ..store.database import Database
from ..store.hints import MAX_HINT_BYTES, HintLine
from ..store.sessions import changed_versions
from .viewer import Viewer

RECHECK_INTERVAL_SECONDS = 1.0
# With more rows watched than this, the interval stretches, so that idle readers stay cheap.
MAX_RECHECKS_PER_SECOND = 3000
HINT_DELAY_SECONDS = 0.002
MAX_UNSENT_HINTS = 20_000
DIGEST_LENGTH = 16
MAX_CACHED_DIGESTS = 1024
_UNKNOWN_VERSION = -1

# Called with the batch that made the change, or with None if something may have changed elsewhere.
Listener = Callable[[Workspace | None], None]
Filter = Callable[[Workspace], bool]
Hangup = asyncio.Future[None]


@lru_cache(MAX_CACHED_DIGESTS, typed=True)
def _digest(subject: Hashable) -> str:
    return hashlib.blake2b(repr(subject).encode(), digest_size=DIGEST_LENGTH // 2).hexdigest()


class Watches:
    def __init__(self, database: Database, viewer: Viewer) -> None:
        self.viewer = viewer
        self._database = database
        self._line = HintLine(database, self._receive, self._recheck_soon)
        self._listeners: dict[Hashable, dict[Listener, None]] = {}
        self._subjects: dict[str, Hashable] = {}
        self._versions: dict[Lockable[Any], int] = {}
        self._unsent: set[Hashable] = set()
        self._has_unsent = asyncio.Event()
        self._should_recheck = asyncio.Event()

    @property
    def hears_hints(self) -> bool:
        return self._line.is_listening

    def watch(self, namespace: Namespace, key: Lockable[Any], hangup: Hangup) -> "Watch":
        return Watch(self, namespace, key, hangup)

    def listen(self, subject: Hashable, listener: Listener) -> None:
        """A subject is a lockable row's key, or any value that `hint` is called with."""
        if subject not in self._listeners:
            self._listeners[subject] = {}
            self._subjects[_digest(subject)] = subject
            if isinstance(subject, Lockable):
                self._versions[subject] = _UNKNOWN_VERSION
        self._listeners[subject][listener] = None

    def unlisten(self, subject: Hashable, listener: Listener) -> None:
        del self._listeners[subject][listener]
        if not self._listeners[subject]:
            del self._listeners[subject]
            self._subjects.pop(_digest(subject), None)
            if isinstance(subject, Lockable):
                del self._versions[subject]

    def announce(self, workspace: Workspace) -> None:
        for key, _ in workspace.changes(Lockable):
            self._wake(key, workspace)
            self.hint(key)

    def hint(self, subject: Hashable) -> None:
        """Tell the other nodes."""
        if not self._line.is_alone and len(self._unsent) < MAX_UNSENT_HINTS:
            self._unsent.add(subject)
            self._has_unsent.set()

    async def listen_forever(self) -> None:
        await self._line.run()

    async def send_hints_forever(self) -> None:
        length = MAX_HINT_BYTES - MAX_HINT_BYTES % DIGEST_LENGTH
        while True:
            await self._has_unsent.wait()
            self._has_unsent.clear()
            text, self._unsent = "".join(map(_digest, self._unsent)), set()
            await self._line.send([text[at : at + length] for at in range(0, len(text), length)])
            await asyncio.sleep(HINT_DELAY_SECONDS)

    async def recheck_forever(self) -> None:
        while True:
            paced_seconds = len(self._versions) / MAX_RECHECKS_PER_SECOND
            with suppress(TimeoutError):
                async with asyncio.timeout(max(RECHECK_INTERVAL_SECONDS, paced_seconds)):
                    await self._should_recheck.wait()
            self._should_recheck.clear()
            if not self._versions:
                continue
            async with self._database.connection() as connection:
                changed = await changed_versions(connection, self._versions)
            for key, version in changed.items():
                if key in self._versions:
                    self._versions[key] = version
                    self._wake(key, None)

    def _recheck_soon(self) -> None:
        self._should_recheck.set()

    def _receive(self, text: str) -> None:
        for at in range(0, len(text), DIGEST_LENGTH):
            if (subject := self._subjects.get(text[at : at + DIGEST_LENGTH])) is not None:
                self._wake(subject, None)

    def _wake(self, subject: Hashable, workspace: Workspace | None) -> None:
        for listener in tuple(self._listeners.get(subject, ())):
            listener(workspace)


class Watch:
    """One caller's watch on one row, as a context manager. It holds no database connection."""

    def __init__(
        self, watches: Watches, namespace: Namespace, key: Lockable[Any], hangup: Hangup
    ) -> None:
        self._watches, self._namespace, self._key, self._hangup = watches, namespace, key, hangup
        self._has_changed = False
        self._workspace: Workspace | None = None
        self._waiter: asyncio.Future[None] | None = None
        self._is_news: Filter | None = None

    def __enter__(self) -> Self:
        self._watches.listen(self._key, self._on_change)
        self._hangup.add_done_callback(self._release)
        return self

    def __exit__(self, *_: object) -> None:
        self._watches.unlisten(self._key, self._on_change)
        self._hangup.remove_done_callback(self._release)

    async def view(self, operation: Operation[T]) -> T:
        workspace, self._workspace, self._has_changed = self._workspace, None, False
        if workspace is not None:
            with suppress(Missing):
                return operations.view(workspace, self._namespace, operation)
        del workspace
        return await self._watches.viewer.view(self._namespace, operation, self._key)

    async def changed(self, deadline: float | None = None, is_news: Filter | None = None) -> bool:
        """Waits for a change since the last view. False at the deadline, or the hangup."""
        loop = asyncio.get_running_loop()
        if deadline is not None and deadline <= loop.time():
            return False
        if not self._has_changed and not self._hangup.done():
            self._waiter, self._is_news = loop.create_future(), is_news
            timer = None if deadline is None else loop.call_at(deadline, self._release)
            try:
                await self._waiter
            finally:
                self._is_news = None
                if timer is not None:
                    timer.cancel()
        return self._has_changed and not self._hangup.done()

    async def until(
        self,
        operation: Operation[T],
        is_done: Callable[[T], object],
        deadline: float | None,
        may_be_done: Filter | None = None,
    ) -> T:
        """The first view that is done, or else the last.

        `may_be_done` is a cheap way to tell that a batch has left the last view as it was.
        """
        if may_be_done and self._workspace and not may_be_done(self._workspace):
            self._workspace, self._has_changed = None, False
            await self.changed(deadline, may_be_done)
        value = await self.view(operation)

        def is_news(workspace: Workspace) -> bool:
            """Most changes leave it waiting, and to see that here costs less than to wake it."""
            nonlocal value
            if may_be_done is not None and not may_be_done(workspace):
                return False
            try:
                value = operations.view(workspace, self._namespace, operation)
            except (Missing, Exception):
                return True
            return bool(is_done(value))

        while not is_done(value) and await self.changed(deadline, is_news):
            if not is_done(value):
                value = await self.view(operation)
        return value

    def _on_change(self, workspace: Workspace | None) -> None:
        if workspace and self._is_news and not (self._has_changed or self._is_news(workspace)):
            return
        # A change from elsewhere may be newer than a batch of ours that is announced after it.
        is_unsure = self._has_changed and self._workspace is None
        self._workspace, self._has_changed = None if is_unsure else workspace, True
        self._release()

    def _release(self, _: object = None) -> None:
        if self._waiter is not None and not self._waiter.done():
            self._waiter.set_result(None)


def deadline_after(wait: timedelta) -> float:
    return asyncio.get_running_loop().time() + wait.total_seconds()
