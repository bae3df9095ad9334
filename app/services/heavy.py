"""Running one heavy operation, in a thread, so that the event loop goes on serving everyone else.

An operation is pure and has its workspace to itself, so a thread is safe. The thread stops at short
intervals until the loop has had a turn: left to compete for the interpreter's lock, the loop would
wait 5 ms after each system call.

An operation that passes the limits here can never fit. It is run once more with a refusal, which
it may catch to do something smaller: a workflow task's completion then fails its task.
"""

import asyncio
import logging
import math
import threading
import time
from collections.abc import Callable
from functools import partial

from ..engine.errors import Refusal, TooLarge
from ..engine.operations import MAX_ROUNDS
from ..engine.transaction import T
from ..store.sessions import Session
from .batches import Entry, Fate, OverBudget, Runner, attempt, log_too_many_rounds

logger = logging.getLogger(__name__)

MAX_HEAVY_SECONDS = 20.0
MAX_HEAVY_ROUNDS = 200
# What an operation that was refused may spend on doing something smaller.
MAX_FALLBACK_SECONDS = 5.0
SLICE_SECONDS = 0.005
MAX_PAUSE_SECONDS = 0.1
# PostgreSQL ends a transaction that says nothing for a few seconds.
KEEP_ALIVE_SECONDS = 0.5


def heavy_lane_count(pool_size: int) -> int:
    """With two, one namespace's heavy operation need not wait for another's."""
    return 2 if pool_size >= 8 else 1


async def in_thread(session: Session, work: Callable[[], T]) -> T:
    """Keeps the session's transaction open meanwhile."""
    working = asyncio.ensure_future(asyncio.to_thread(work))
    try:
        while not (await asyncio.wait([working], timeout=KEEP_ALIVE_SECONDS))[0]:
            await session.keep_alive()
        return working.result()
    finally:
        working.cancel()


class _Pacer:
    """The checkpoint of an operation that runs in a thread."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._resumed = threading.Event()
        self._slice_end = self._limit = 0.0
        self.max_seconds = MAX_HEAVY_SECONDS

    def attempt(self, entry: Entry, once: Callable[[], T]) -> T:
        start = time.thread_time()
        self._slice_end = start + SLICE_SECONDS
        self._limit = start + self.max_seconds - entry.seconds
        try:
            return once()
        finally:
            entry.seconds += time.thread_time() - start

    def checkpoint(self) -> None:
        now = time.thread_time()
        if now > self._limit:
            raise OverBudget
        if now > self._slice_end:
            self._resumed.clear()
            self._loop.call_soon_threadsafe(self._resumed.set)
            self._resumed.wait(MAX_PAUSE_SECONDS)
            self._slice_end = now + SLICE_SECONDS

    def stop(self) -> None:
        self._limit = self.max_seconds = -math.inf


async def run_heavy(session: Session, entry: Entry, run: Runner) -> None:
    """Gives the entry its fate, which is `DONE` or `BLOCKED`."""
    pacer = _Pacer()
    entry.seconds, entry.lookups = 0.0, ()
    try:
        if await _run_within(session, entry, run, pacer, MAX_HEAVY_ROUNDS, None):
            return
        is_slow = entry.seconds >= MAX_HEAVY_SECONDS
        limit = f"{MAX_HEAVY_SECONDS:g} s of work" if is_slow else f"{MAX_HEAVY_ROUNDS} rounds"
        logger.error("an operation is too large", extra=entry.log_fields() | {"limit": limit})
        refusal = TooLarge(
            f"This needs more than one operation's limit of {limit}: do it in smaller steps.",
            reason="operation_too_large",
            limit="operation",
        )
        pacer.max_seconds = entry.seconds + MAX_FALLBACK_SECONDS
        if not await _run_within(session, entry, run, pacer, MAX_ROUNDS, refusal):
            entry.error, entry.fate = refusal, Fate.DONE
    finally:
        pacer.stop()


async def _run_within(
    session: Session,
    entry: Entry,
    run: Runner,
    pacer: _Pacer,
    max_rounds: int,
    refusal: Refusal | None,
) -> bool:
    once = partial(attempt, session, entry, run, pacer.checkpoint, refusal)
    for rounds in range(1, max_rounds + 1):
        needs = await in_thread(session, partial(pacer.attempt, entry, once))
        if entry.fate is not Fate.UNFINISHED or entry.seconds > pacer.max_seconds:
            break
        if rounds == MAX_ROUNDS:
            log_too_many_rounds(entry, needs)
        await session.keep_alive()
        await session.load(dict.fromkeys(needs))
    return entry.fate in (Fate.DONE, Fate.BLOCKED)
