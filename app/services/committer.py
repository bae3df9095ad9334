"""The one way to write: group commit.

An operation's caller hears nothing, not even a refusal, until its batch has committed. A batch that
loses a race is run again. One that meets any other error is run again one operation at a time, so
that a bad operation fails alone. One whose commit may or may not have happened is never run again:
its callers get `Unavailable`.

A batch first tries to commit in one round trip, on remembered rows: see `store.optimistic`.

Whatever would hold up a batch leaves it for another lane, so that it delays only itself:

- The *quick* lane takes every new operation, and skips rows that are held.
- The *waiting* lane takes those whose rows were held. It waits briefly, in the lock order, then
  commits the operations whose rows have come free, and queues the others again.
- The *solo* lane takes those whose write had to wait, as for a row that a frozen node has inserted
  and not committed. It tries them one at a time, to tell the blocked from their neighbours.
- The *heavy* lanes take those that cost too much for a batch, one of a share at a time.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from ..engine import operations
from ..engine.errors import Unavailable
from ..engine.namespace import Namespace
from ..engine.shapes import MIB
from ..engine.transaction import Lockable, Need, Operation, T, Workspace
from ..engine.workflow.settling import TaskStarter
from ..store.database import Conflict, Connection, Database, NoConnection
from ..store.optimistic import Memory, OptimisticSession, WrongGuess
from ..store.pooler import is_pooled
from ..store.sessions import Locking, LockTimeout, Session
from ..store.writing import writes
from . import metrics
from .backlog import Backlog
from .batches import Answered, Entry, Fate, RowHeld, first_needs, fresh_id, run_batch
from .commit_health import CommitHealth
from .heavy import in_thread, run_heavy

logger = logging.getLogger(__name__)

# Of one share, in each lane.
MAX_QUEUED_OPERATIONS = 10_000
MAX_QUEUED_BYTES = 128 * MIB
MAX_BATCH_BYTES = 4 * MIB
MAX_CONFLICTS = 5
# Longer than PostgreSQL lets a frozen node keep its locks.
MAX_BLOCKED_SECONDS = 10.0
RETRY_DELAY_SECONDS = 0.1
# One operation can spoil a whole batch's guess. After that, only batches of this size are guessed,
# and the size grows by one with each batch. So little work is ever done twice.
FIRST_GUESSED_OPERATIONS = 16


class Hooks(NamedTuple):
    task_starter: Callable[[Sequence[Entry], list[Entry]], TaskStarter] | None = None
    """Given a batch, and the list of its added entries."""
    before_commit: Sequence[Callable[[Workspace], list[Entry]]] = ()
    """Each may add operations to a batch, which get None for an answer if they miss it."""
    after_commit: Sequence[Callable[[Workspace], None]] = ()
    """These come before the replies, so that readers and workers hear of a commit first."""
    after_replies: Sequence[Callable[[Workspace], None]] = ()


class _Lane(NamedTuple):
    backlog: Backlog
    lock_timeout_ms: int


def _call_each(hooks: Sequence[Callable[[Workspace], None]], workspace: Workspace) -> None:
    for hook in hooks:
        try:
            hook(workspace)
        except Exception:
            logger.exception("a commit could not be announced")


class Committer:
    def __init__(self, database: Database) -> None:
        self.hooks = Hooks()
        self.health = CommitHealth()
        self._database = database
        bounds = MAX_QUEUED_OPERATIONS, MAX_QUEUED_BYTES
        self._quick = _Lane(Backlog(*bounds), 100)
        # Held rows take turns, so that a crowd behind one does not delay those behind another.
        self._waiting = _Lane(Backlog(*bounds, attrgetter("share", "blocked_on")), 100)
        self._solo = _Lane(Backlog(*bounds), 10)
        self._heavy = _Lane(Backlog(*bounds), 500)
        self._memory = Memory()
        self._max_guessed = FIRST_GUESSED_OPERATIONS

    @property
    def queued(self) -> int:
        return sum(len(it.backlog) for it in (self._quick, self._waiting, self._solo, self._heavy))

    def commit(
        self, namespace: Namespace, operation: Operation[T], *first: Need, size: int = 0
    ) -> asyncio.Future[T]:
        """`first` names rows that the operation will need, which only saves it a round."""
        entry = Entry(namespace, operation, first, size)
        self.submit(entry)
        return entry.future

    def submit(self, entry: Entry) -> None:
        (self._heavy if entry.size > MAX_BATCH_BYTES else self._quick).backlog.add(entry)

    async def run_quick_lane(self) -> None:
        """One batch at a time. Two at once would be smaller, and cost more than they save."""
        while True:
            batch = await self._quick.backlog.take(MAX_BATCH_BYTES)
            if not await self._commit_on_a_guess(batch):
                await self._commit(batch, self._quick, "skip")
            # Its replies go before the next batch.
            await asyncio.sleep(0)

    async def run_waiting_lane(self) -> None:
        while True:
            batch = await self._waiting.backlog.take(MAX_BATCH_BYTES)
            await self._commit(batch, self._waiting, "wait")

    async def run_solo_lane(self) -> None:
        while True:
            batch = await self._solo.backlog.take(MAX_BATCH_BYTES, max_count=1)
            await self._commit(batch, self._solo, "skip")

    async def run_heavy_lane(self) -> None:
        while True:
            entry = await self._heavy.backlog.claim()
            try:
                await self._commit([entry], self._heavy, "wait")
            finally:
                self._heavy.backlog.release(entry)

    async def _commit_on_a_guess(self, batch: Sequence[Entry]) -> bool:
        """Returns false if that did nothing. Whatever went wrong is then met again under locks."""
        self._max_guessed += 1
        if len(batch) >= self._max_guessed or not self._memory.should_guess():
            return False
        try:
            await self._transact(batch, self._quick, None)
        except Unavailable as error:
            self._fail_unavailable(batch, self._quick, error)
        except Exception:
            self._max_guessed = FIRST_GUESSED_OPERATIONS
            return False
        return True

    def _session(
        self, connection: Connection, workspace: Workspace, locking: Locking | None
    ) -> Session:
        if locking is not None:
            return Session(self._database, connection, workspace, locking)
        if is_pooled(connection):
            # There, only a transaction block gets the settings that make a commit durable.
            raise WrongGuess
        return OptimisticSession(self._database, connection, workspace, self._memory)

    async def _commit(self, batch: Sequence[Entry], lane: _Lane, locking: Locking) -> None:
        """Answers each entry, or queues it again."""
        failure: Exception
        for _ in range(MAX_CONFLICTS):
            try:
                return await self._transact(batch, lane, locking)
            except Conflict:
                message = "Too many calls are changing the same thing: try again."
                failure = Unavailable(message, retry_after=timedelta(seconds=1))
            except LockTimeout as timeout:
                if locking == "wait" and not timeout.was_writing:
                    return await self._commit(batch, lane, "skip")
                return self._separate(batch, lane, timeout)
            except Unavailable as error:
                return self._fail_unavailable(batch, lane, error)
            except Exception as error:
                failure = error
                break
        if len(batch) == 1:
            return batch[0].fail(failure)
        for entry in batch:
            await self._commit([entry], lane, locking)
        return None

    def _fail_unavailable(self, batch: Sequence[Entry], lane: _Lane, error: Unavailable) -> None:
        cause = f" ({type(error.__cause__).__name__})" if error.__cause__ else ""
        self.health.note_failure(error.message + cause)
        for entry in batch:
            entry.fail(error)
        if isinstance(error, NoConnection):
            # Those behind would each wait out the same fault, one batch after another.
            lane.backlog.fail_all(error)

    def _separate(self, batch: Sequence[Entry], lane: _Lane, timeout: LockTimeout) -> None:
        """Moves aside the entries that may have made the batch wait. The others run again."""
        if timeout.is_table:
            self.health.note_failure("another transaction has locked a whole table")
        if not timeout.was_writing:
            for entry in batch:
                self._retry(entry, self._heavy if lane is self._heavy else self._waiting)
            return
        created = {key for key, row in timeout.workspace.changes(Lockable) if row.stored is None}
        suspects = {entry for entry in batch if not created.isdisjoint(entry.first)} or set(batch)
        lane.backlog.put_back([entry for entry in batch if entry not in suspects])
        for entry in filter(suspects.__contains__, batch):
            if lane in (self._solo, self._heavy):
                self._retry(entry, lane, RETRY_DELAY_SECONDS)
            else:
                self._solo.backlog.add(entry)

    def _retry(self, entry: Entry, lane: _Lane, delay_seconds: float = 0) -> None:
        """For an entry that another transaction is in the way of."""
        now = time.monotonic()
        entry.blocked_since = entry.blocked_since or now
        if not entry.may_wait or now - entry.blocked_since > MAX_BLOCKED_SECONDS:
            entry.fail(RowHeld())
        elif delay_seconds:
            asyncio.get_running_loop().call_later(delay_seconds, lane.backlog.add, entry)
        elif not entry.future.done():
            lane.backlog.add(entry)

    async def _transact(self, batch: Sequence[Entry], lane: _Lane, locking: Locking | None) -> None:
        """With no `locking`, it runs on a guess."""
        is_heavy = lane is self._heavy
        workspace = Workspace(fresh_id, None if is_heavy else self._memory.rows)
        extras: list[Entry] = []
        start = time.monotonic()
        under_way = {} if is_heavy else self.health.under_way
        try:
            under_way[workspace] = start, "the database to lock and load its rows"
            async with self._database.connection() as connection:
                session = self._session(connection, workspace, locking)
                await session.begin(first_needs(batch), lane.lock_timeout_ms)
                if is_heavy:
                    await run_heavy(session, batch[0], operations.apply)
                else:
                    await self._run_light(session, batch, extras)
                if locking is None and any(it.error or it.fate is not Fate.DONE for it in batch):
                    # Most likely, a row that was taken for absent is there.
                    raise WrongGuess
                for add in self.hooks.before_commit:
                    if added := add(workspace):
                        extras += added
                        await run_batch(session, added, operations.apply)
                under_way[workspace] = start, "the database to write and commit"
                if is_heavy:
                    pending = await in_thread(session, lambda: writes(workspace))
                else:
                    pending = writes(workspace)
                await session.finish(pending)
        except BaseException as error:
            for entry in extras:
                # They may have committed too, so they must not be told that they missed the batch.
                entry.answer, entry.error = None, error if isinstance(error, Unavailable) else None
                entry.reply()
            raise
        finally:
            del under_way[workspace]
        if has_news := bool(pending or any(workspace.effects.values())):
            _call_each(self.hooks.after_commit, workspace)
        for entry in extras:
            entry.reply()
        done_count = self._hand_on(batch, lane)
        call_soon = asyncio.get_running_loop().call_soon
        call_soon(self._wrap_up, session, has_news)
        if pending:
            self.health.note_commit()
            call_soon(metrics.observe_commit, done_count, time.monotonic() - start)

    async def _run_light(
        self, session: Session, batch: Sequence[Entry], extras: list[Entry]
    ) -> None:
        starter = self.hooks.task_starter
        run = partial(operations.apply, start_tasks=starter(batch, extras) if starter else None)
        await run_batch(session, batch, run)
        for answered in session.workspace.emitted(Answered):
            answered.entry.answer = answered.answer

    def _wrap_up(self, session: Session, has_news: bool) -> None:
        """What can wait until the replies have gone. It still comes before the next batch."""
        self._memory.keep(session.workspace)
        if session.clock_read_at is not None:
            self._memory.note_time(session.workspace.now, session.clock_read_at)
        if has_news:
            _call_each(self.hooks.after_replies, session.workspace)

    def _hand_on(self, batch: Sequence[Entry], lane: _Lane) -> int:
        """Returns how many entries were answered."""
        others = []
        for entry in batch:
            if entry.fate is Fate.DONE:
                entry.reply()
            else:
                others.append(entry)
        if others:
            lane.backlog.put_back([entry for entry in others if entry.fate is Fate.DEFERRED])
        for entry in others:
            if entry.fate is Fate.HEAVY:
                self._heavy.backlog.add(entry)
            elif entry.fate is Fate.BLOCKED:
                self._retry(entry, self._heavy if lane is self._heavy else self._waiting)
        return len(batch) - len(others)
