"""Concurrency and rate limits, by key. They are exact, since every start locks its keys' rows.

A task takes all of its limits when it starts, or none. Until then its ticket is one of:

- *ready*: polls see it. A key lets only as many be ready as it has room for.
- *blocked* by one key: polls do not see it, so a backlog costs them nothing. When that key has
  room, `admit` makes the next ones ready, in turn by fairness key.

Room is given to each *line* separately: the tasks of one queue, build and priority. So a queue with
no worker holds up no other, and an urgent task is never behind ready ones that are not. Where lines
race for the same room, the loser's start finds the limit full, and its ticket is blocked again.

A blocked ticket that finds another of its keys full moves to that key. If the rest of its line need
that key too, they stay where they are until it has moved on. Otherwise a whole backlog would go to
and fro between two keys for every few starts.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Literal

from msgspec import field

from ..jobs import Admit, dequeue, enqueue
from ..stored import State
from ..transaction import Effect, Lockable, Lookup, Transaction
from .options import Limit, LimitNumbers
from .pending import PendingKey
from .queue import MAX_TASKS_PER_POLL, QueueKind, Ticket
from .state import ExecutionKey

MAX_READY_PER_LINE = MAX_TASKS_PER_POLL
MAX_LINES_PER_ADMISSION = 10
# Starts are counted in this many groups to a period. A group stays until its last start leaves the
# window, so the rate is never passed, and at most one part in this many of it goes unused.
GROUPS_PER_PERIOD = 100
# An admission that found nothing to do saw rows that its own batch had changed.
RETRY_ADMISSION_AFTER = timedelta(milliseconds=20)
MAX_CLOCK_STEP = timedelta(seconds=1)


class Starts(State, array_like=True):
    first_time: datetime
    last_time: datetime
    count: int


class Line(State, omit_defaults=True):
    queue_kind: QueueKind
    task_queue: str
    build_id: str
    priority: int
    ready: int = 0
    blocked: int = 0
    """Those that this key blocks. Tickets that another key blocks count in neither."""
    fairness: int = 0
    """The last one that was made ready. The turn of the next follows it."""
    misses: int = 0
    """How many the last admission passed on to another key, so that the next looks further."""
    shared_keys: list[str] = field(default_factory=list)
    """Keys that all of its blocked tickets have."""
    stopped_by: str = ""
    """One of those that was found full. Admissions wait until a ticket leaves that key."""


class Override(State):
    numbers: LimitNumbers
    paused_until: datetime | None = None


class LimitState(State, omit_defaults=True):
    declared: LimitNumbers
    """The latest concurrency, and the latest rate, that new work has given."""
    override: Override | None = None
    running: int = 0
    waiting: int = 0
    starts: list[Starts] = field(default_factory=list)
    lines: dict[str, Line] = field(default_factory=dict)
    wake_time: datetime | None = None
    """When its job is due."""
    stalled_time: datetime | None = None
    """When an admission last had room and found no ticket."""

    @property
    def numbers(self) -> LimitNumbers:
        return _overlaid(self.declared, self.override.numbers) if self.override else self.declared

    @property
    def blocked(self) -> int:
        return sum(line.blocked for line in self.lines.values())

    def paused_until(self, now: datetime) -> datetime | None:
        until = self.override.paused_until if self.override else None
        return until if until and until > now else None

    def recent_starts(self, now: datetime) -> list[Starts]:
        period = self.numbers.period
        return [it for it in self.starts if it.last_time + period >= now] if period else []

    def room(self, now: datetime) -> int:
        """How many more may start now, counted up to the most that a line has ready."""
        numbers, room = self.numbers, MAX_READY_PER_LINE
        if numbers.concurrency:
            room = min(room, numbers.concurrency - self.running)
        if numbers.rate:
            room = min(room, numbers.rate - sum(it.count for it in self.recent_starts(now)))
        return 0 if self.paused_until(now) else max(room, 0)


class LimitKey(Lockable[LimitState], frozen=True):
    key: str
    shape = LimitState


class NextBlocked(Lookup[list[tuple[PendingKey, Ticket]]], frozen=True):
    """A line's next blocked tickets. Only the holder of the key's lock can change them."""

    is_permanent = True

    key: str
    queue_kind: QueueKind
    task_queue: str
    build_id: str
    priority: int
    after_fairness: int
    limit: int


class TicketChanged(Effect):
    """`account` applies these after the rule has run, so all their keys are locked in one round."""

    change: Literal["queued", "requeued", "left"]
    ticket: Ticket


class PermitsFreed(Effect):
    """A task holds one permit of each of its limits, which counts towards their concurrency."""

    keys: list[str]


def _overlaid(base: LimitNumbers, top: LimitNumbers) -> LimitNumbers:
    rated = top if top.rate else base
    concurrency = top.concurrency or base.concurrency
    if (concurrency, rated.rate, rated.period) == (base.concurrency, base.rate, base.period):
        return base
    return LimitNumbers(concurrency=concurrency, rate=rated.rate, period=rated.period)


def keys_of(namespace: str, limits: Iterable[Limit]) -> list[LimitKey]:
    return [LimitKey(namespace, limit.key) for limit in limits]


def get_or_create(tx: Transaction, key: str) -> LimitState:
    row = LimitKey(tx.space, key)
    if (state := tx.get(row)) is None:
        tx.put(row, state := LimitState(declared=LimitNumbers()))
    return state


def _line_name(ticket: Ticket) -> str:
    return f"{ticket.priority}\n{ticket.queue_kind}\n{ticket.task_queue}\n{ticket.build_id}"


def _line(state: LimitState, ticket: Ticket) -> Line:
    if (line := state.lines.get(name := _line_name(ticket))) is None:
        line = state.lines[name] = Line(
            ticket.queue_kind, ticket.task_queue, ticket.build_id, ticket.priority
        )
    return line


def _count(tx: Transaction, ticket: Ticket, step: int) -> None:
    """Adds a waiting ticket to its keys' counts, or with -1 takes it off."""
    for limit in ticket.limits:
        state = get_or_create(tx, limit.key)
        state.waiting += step
        if not ticket.blocked_by:
            _line(state, ticket).ready += step
        elif ticket.blocked_by == limit.key:
            _count_blocked(_line(state, ticket), ticket, step)
        elif step < 0 and (line := state.lines.get(_line_name(ticket))):
            line.stopped_by = "" if line.stopped_by == ticket.blocked_by else line.stopped_by


def _count_blocked(line: Line, ticket: Ticket, step: int) -> None:
    if step > 0:
        keys = [limit.key for limit in ticket.limits if limit.key != ticket.blocked_by]
        line.shared_keys = [it for it in keys if not line.blocked or it in line.shared_keys]
        if line.stopped_by not in line.shared_keys:
            line.stopped_by = ""
    line.blocked += step


def _place(tx: Transaction, ticket: Ticket, *, has_waited: bool) -> None:
    """Makes a ticket ready or blocked. A new one also queues behind those that are blocked."""
    states = {limit.key: get_or_create(tx, limit.key) for limit in ticket.limits}
    lines = {key: _line(state, ticket) for key, state in states.items()}
    full = [
        key
        for key, line in lines.items()
        if (line.blocked and not has_waited) or line.ready >= states[key].room(tx.now)
    ]
    # The tightest key is the likeliest to go on blocking it, which saves moving it later.
    ticket.blocked_by = min(full, key=lambda key: _size(states[key]), default="")
    _count(tx, ticket, 1)
    if not full:
        for line in lines.values():
            line.fairness = ticket.fairness


def _size(state: LimitState) -> int:
    numbers = state.numbers
    return numbers.concurrency or numbers.rate or 0


def acquire(tx: Transaction, ticket: Ticket) -> bool:
    """Takes a permit and a start of each of a ready ticket's limits, or else blocks the ticket."""
    tx.require(*keys_of(tx.space, ticket.limits))
    _count(tx, ticket, -1)
    states = [get_or_create(tx, limit.key) for limit in ticket.limits]
    if not all(state.room(tx.now) for state in states):
        _place(tx, ticket, has_waited=True)
        return False
    name = _line_name(ticket)
    for state in states:
        state.running += 1
        # Lines are admitted in order, so this one goes to the back.
        state.lines[name] = state.lines.pop(name)
        if period := state.numbers.period:
            state.starts = starts = state.recent_starts(tx.now)
            if starts and tx.now - starts[-1].first_time < period / GROUPS_PER_PERIOD:
                starts[-1].last_time = max(starts[-1].last_time, tx.now)
                starts[-1].count += 1
            else:
                starts.append(Starts(tx.now, tx.now, 1))
    return True


def account(
    tx: Transaction, changes: Sequence[TicketChanged], freed: Sequence[PermitsFreed]
) -> None:
    keys = {limit.key for it in changes for limit in it.ticket.limits}
    keys.update(key for it in freed for key in it.keys)
    tx.require(*(LimitKey(tx.space, key) for key in keys))
    for permits in freed:
        for key in permits.keys:
            get_or_create(tx, key).running -= 1
    for it in changes:
        if it.change == "left":
            _count(tx, it.ticket, -1)
            continue
        for limit in it.ticket.limits:
            state = get_or_create(tx, limit.key)
            if it.change == "queued":
                state.declared = _overlaid(state.declared, limit)
            else:
                # Retried or resumed work must not undo the numbers that newer code has given.
                given = LimitNumbers(**LimitNumbers.fields_from(limit))
                state.declared = _overlaid(given, state.declared)
        _place(tx, it.ticket, has_waited=False)


def _lines_with_room(state: LimitState, now: datetime) -> list[tuple[Line, int]]:
    room = state.room(now)
    return [
        (line, room - line.ready)
        for line in state.lines.values()
        if line.blocked and line.ready < room and not line.stopped_by
    ]


def admit(tx: Transaction, key: LimitKey) -> None:
    """Makes ready as many blocked tickets as the key has room for."""
    if (state := tx.get(key)) is None:
        return
    lines = sorted(_lines_with_room(state, tx.now), key=lambda entry: entry[0].priority)
    # The database still has the tickets that this batch has taken away.
    just_left = sum(
        it.change == "left" and it.ticket.blocked_by == key.key
        for it in tx.emitted(TicketChanged)[-MAX_READY_PER_LINE:]
    )
    lookups = [
        NextBlocked(
            tx.space,
            key.key,
            line.queue_kind,
            line.task_queue,
            line.build_id,
            line.priority,
            line.fairness,
            min(room + 2 * line.misses + just_left, MAX_READY_PER_LINE),
        )
        for line, room in lines[:MAX_LINES_PER_ADMISSION]
    ]
    tx.require(*lookups)
    found = [entry for lookup in lookups for entry in tx.ask(lookup)]
    tx.require(
        *(ExecutionKey(tx.space, ticket.kind, ticket.execution_id) for _, ticket in found),
        *(other for _, ticket in found for other in keys_of(tx.space, ticket.limits)),
        *(row_key for row_key, _ in found),
    )
    is_stale = bool(lookups)
    for line, _ in lines:
        line.misses = 0
    for row_key, seen in found:
        line = _line(state, seen)
        if line.stopped_by or line.ready >= state.room(tx.now):
            continue
        row = tx.get(row_key)
        if row and (ticket := row.ticket) and ticket.blocked_by == key.key:
            _count(tx, ticket, -1)
            _place(tx, ticket, has_waited=True)
            if ticket.blocked_by in line.shared_keys:
                line.stopped_by = ticket.blocked_by
                # Or lines could wait for each other in a ring.
                _line(get_or_create(tx, ticket.blocked_by), ticket).stopped_by = ""
            elif ticket.blocked_by:
                line.misses += 1
            is_stale = False
    state.wake_time = None
    dequeue(tx, "admit", key.key)
    if is_stale:
        state.stalled_time = tx.now


def settle(tx: Transaction, key: LimitKey, state: LimitState) -> None:
    """A key with blocked work has a job for when it next has room. An idle key has no row."""
    state.lines = {name: it for name, it in state.lines.items() if it.ready or it.blocked}
    for group in state.starts:
        if group.last_time > tx.now + MAX_CLOCK_STEP:
            # The clock has been put back, and must not hold up the work for as long again.
            group.first_time = group.last_time = tx.now
    starts, period = state.recent_starts(tx.now), state.numbers.period
    if state.override and state.override.numbers == LimitNumbers():
        state.override = state.override if state.paused_until(tx.now) else None
    times = [state.paused_until(tx.now)]
    if _lines_with_room(state, tx.now):
        times.append(tx.now + RETRY_ADMISSION_AFTER if state.stalled_time == tx.now else tx.now)
    elif starts and period:
        # A window includes both of its ends.
        last_time = starts[0 if state.blocked else -1].last_time
        times.append(last_time + period + timedelta.resolution)
    if (due_time := min(filter(None, times), default=None)) is None:
        if not (state.running or state.waiting or state.override):
            tx.put(key, None)
    elif state.wake_time is None or due_time < state.wake_time:
        state.wake_time = due_time
        enqueue(tx, key.key, Admit(key=key.key), due_time)


def blocker(tx: Transaction, ticket: Ticket) -> str | None:
    """For describe: a key of a waiting ticket that has no room now."""
    full = [
        key.key
        for key in keys_of(tx.space, ticket.limits)
        if (state := tx.peek(key)) and not state.room(tx.now)
    ]
    return ticket.blocked_by if ticket.blocked_by in full else next(iter(full), None)
