"""Running a batch of operations in rounds, for the committer and the viewer.

Rules run on the event loop and under their locks, so a batch has a budget. Every run of an
operation is charged to it, and so is what the operation has loaded. An operation that costs too
much by itself is stopped, and left to a heavy lane.
"""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import timedelta
from enum import Enum, auto
from functools import partial
from itertools import count
from typing import Any

from msgspec import Struct, field

from ..engine.errors import Refusal, Unavailable
from ..engine.namespace import Namespace
from ..engine.operations import MAX_ROUNDS
from ..engine.transaction import Effect, Lockable, Lookup, Missing, Need, Operation, Workspace
from ..store.sessions import Session, load_seconds
from ..store.shares import current_share

logger = logging.getLogger(__name__)

MAX_BATCH_SECONDS = 0.1
MAX_OPERATION_SECONDS = 0.05
# How many rows a search finds is not known until it has been answered.
MAX_FOUND_ROWS = 5000
TOO_MANY_ROUNDS = "an operation took more rounds than any should"

Checkpoint = Callable[[], None]
Runner = Callable[[Workspace, Namespace, Operation[Any], Checkpoint, Refusal | None], Any]


class RowHeld(Unavailable):
    """The operation has done nothing, since another transaction holds a row that it needs."""

    def __init__(self) -> None:
        message = "Another transaction is holding what this call needs: try again."
        super().__init__(message, retry_after=timedelta(seconds=1))


class OverBudget(BaseException):
    """Raised at a checkpoint, to unwind an operation."""


class Fate(Enum):
    """What became of an entry in a batch."""

    UNFINISHED = auto()
    DONE = auto()
    """It has its answer, or its error."""
    BLOCKED = auto()
    """Another transaction holds a row that it needs."""
    DEFERRED = auto()
    """Its share had used up its part of the batch's budget."""
    HEAVY = auto()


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
    may_wait: bool = True
    """If false, it fails with `RowHeld` instead of waiting for another transaction."""
    future: asyncio.Future[Any] = field(default_factory=asyncio.Future)
    on_reply: Callable[[], None] | None = None
    """Called as soon as the future is done, a turn of the event loop before its callbacks."""
    answer: Any = None
    error: Exception | None = None
    fate: Fate = Fate.UNFINISHED
    seconds: float = 0.0
    """What it has been charged in this transaction."""
    lookups: Sequence[Need] = ()
    """Those that it has asked for in this transaction."""
    blocked_on: Need | None = None
    blocked_since: float | None = None
    share: tuple[str, bool] = ("", False)

    def __post_init__(self) -> None:
        self.share = self.namespace.name, current_share.get().is_background

    def reply(self) -> None:
        if self.future.done():
            return
        if self.error is None:
            self.future.set_result(self.answer)
        else:
            self.future.set_exception(self.error)
        if on_reply := self.on_reply:
            self.on_reply = None
            on_reply()

    def fail(self, error: Exception) -> None:
        self.error = error
        self.reply()

    def log_fields(self) -> dict[str, str]:
        function = self.operation
        while isinstance(function, partial):
            function = function.func
        name = getattr(function, "__qualname__", type(function).__name__)
        return {"operation": f"{function.__module__}.{name}", "namespace": self.namespace.name}


class Answered(Effect):
    """An entry's work was done inside another operation. Undoing that one takes this back too."""

    entry: Entry
    answer: Any


def first_needs(entries: Iterable[Entry]) -> dict[Need, None]:
    return {need: None for entry in entries for need in entry.first}


def attempt(
    session: Session,
    entry: Entry,
    run: Runner,
    checkpoint: Checkpoint,
    refusal: Refusal | None = None,
) -> Sequence[Need]:
    """Runs the operation once, and sets its fate. If that is `UNFINISHED`, returns what to load."""
    try:
        entry.answer = run(session.workspace, entry.namespace, entry.operation, checkpoint, refusal)
        entry.error, entry.fate = None, Fate.DONE
    except Missing as missing:
        return _note_needs(session, entry, missing.needs)
    except OverBudget:
        entry.fate = Fate.HEAVY
    except Exception as error:
        entry.error, entry.fate = error, Fate.DONE
    return ()


def _note_needs(session: Session, entry: Entry, needs: Sequence[Need]) -> Sequence[Need]:
    if locks := [need for need in needs if isinstance(need, Lockable)]:
        entry.first = list(dict.fromkeys([*entry.first, *locks]))
        if held := session.busy.intersection(locks):
            entry.fate, entry.blocked_on = Fate.BLOCKED, held.pop()
            return ()
    if session.oversized and not session.oversized.isdisjoint(needs):
        entry.fate = Fate.HEAVY
        return ()
    entry.fate = Fate.UNFINISHED
    entry.seconds += load_seconds(needs)
    # A new lock voids earlier answers. Asking again along with it saves a round for each.
    earlier = entry.lookups
    if lookups := [need for need in needs if isinstance(need, Lookup)]:
        entry.lookups = [*earlier, *lookups]
    return [*needs, *earlier] if earlier else needs


def log_too_many_rounds(entry: Entry, needs: Sequence[Need]) -> None:
    logger.warning(TOO_MANY_ROUNDS, extra=entry.log_fields() | {"needs": type(needs[0]).__name__})


class _Meter:
    """Stops an operation that has used too much processor time.

    Asking for that time is a system call, so only an operation that reaches a checkpoint does.
    """

    entry: Entry
    last_time: float | None = None

    def checkpoint(self) -> None:
        now = time.thread_time()
        self.entry.seconds += now - (self.last_time or now)
        self.last_time = now
        if self.entry.seconds > MAX_OPERATION_SECONDS:
            raise OverBudget


def _is_over_budget(spent: dict[Hashable, float], share: Hashable) -> bool:
    return spent[share] > MAX_BATCH_SECONDS / len(spent)


async def run_batch(session: Session, entries: Sequence[Entry], run: Runner) -> None:
    """Gives each entry its fate. At least one of each share gets further than `DEFERRED`."""
    spent: dict[Hashable, float] = {}
    for entry in entries:
        spent[entry.share] = entry.seconds = 0.0
        entry.lookups = ()
    session.max_found_rows = MAX_FOUND_ROWS
    total_seconds, meter = 0.0, _Meter()
    checkpoint = meter.checkpoint
    settled: set[Hashable] = set()
    for rounds in count(1):
        needs: list[Need] = []
        unfinished: list[Entry] = []
        going_on: set[Hashable] = set()
        clock = time.perf_counter()
        for entry in entries:
            share = entry.share
            if (
                total_seconds > MAX_BATCH_SECONDS
                and _is_over_budget(spent, share)
                and (share in settled or share in going_on)
            ):
                entry.fate = Fate.DEFERRED
                continue
            meter.entry, meter.last_time = entry, None
            missing = attempt(session, entry, run, checkpoint)
            start, clock = clock, time.perf_counter()
            seconds = clock - start
            if missing and entry.seconds <= MAX_OPERATION_SECONDS:
                seconds += load_seconds(missing)
            total_seconds += seconds
            spent[share] += seconds
            if not missing:
                settled.add(share)
            elif rounds < MAX_ROUNDS and entry.seconds <= MAX_OPERATION_SECONDS:
                needs += missing
                unfinished.append(entry)
                going_on.add(share)
            else:
                if rounds == MAX_ROUNDS:
                    log_too_many_rounds(entry, missing)
                entry.fate = Fate.HEAVY
                settled.add(share)
        if not unfinished:
            return
        await session.load(dict.fromkeys(needs))
        entries = unfinished
