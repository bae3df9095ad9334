"""What an execution is waiting for: one row for each activity, timer, child, message and update.

The rows are guarded by their execution's lock. They are also the task queues, through their
tickets, and the index of deadlines, through their due times.
"""

from collections.abc import Hashable, Iterable
from datetime import datetime, timedelta
from typing import ClassVar, Literal, TypeVar

from msgspec import field

from ..stored import State, decoder
from ..transaction import Effect, Lookup, Row, Search, Transaction
from .options import ActivityTimeouts, Limit, ParentClosePolicy, RetryPolicy, TimeoutType
from .queue import Ticket
from .stash import Stashed

Kind = Literal["activity", "timer", "child", "message", "update", "task", "query"]
Phase = Literal["backing_off", "scheduled", "started"]

# Of each of activities, timers and children.
MAX_PENDING = 10_000
# Of each of updates, and signals and cancels to other workflows.
MAX_PENDING_MESSAGES = 2000


class Counts(State, omit_defaults=True):
    """How many rows a run has of each kind, so that limits are checked without reading them."""

    activities: int = 0
    timers: int = 0
    children: int = 0
    messages: int = 0
    updates: int = 0
    failing_activities: int = 0


class BasePending(State, kw_only=True, omit_defaults=True, tag_field="kind"):
    kind: ClassVar[Kind]
    ticket: Ticket | None = None

    @property
    def event_id(self) -> int:
        """The event that began it."""
        return 0

    @property
    def due_time(self) -> datetime | None:
        return None


class Activity(BasePending, kw_only=True, tag="activity"):
    """Named by its scheduled event's id, which is 0 for a standalone activity."""

    kind = "activity"
    activity_id: str
    activity_type: str
    task_queue: str
    scheduled_event_id: int
    scheduled_time: datetime
    input: Stashed
    args: Stashed | None = None
    headers: Stashed | None = None
    timeouts: ActivityTimeouts
    retry_policy: RetryPolicy | None = None
    priority: int | None = None
    fairness_key: str | None = None
    limits: list[Limit] = field(default_factory=list)
    summary: str | None = None
    phase: Phase = "scheduled"
    """While its execution is paused, a scheduled attempt has no ticket."""
    attempt: int = 1
    attempt_time: datetime
    """When this attempt was, or will be, put on its task queue."""
    started_time: datetime | None = None
    identity: str | None = None
    heartbeat_time: datetime | None = None
    heartbeat_details: Stashed | None = None
    last_failure: Stashed | None = None
    cancel_requested: bool = False
    taken_back: int = 0
    """How often it was started for a poller that had gone."""

    @property
    def event_id(self) -> int:
        return self.scheduled_event_id

    @property
    def turn(self) -> str:
        return f"{self.attempt}.{self.taken_back}"

    @property
    def due_time(self) -> datetime | None:
        deadline = self.next_deadline()
        return deadline[0] if deadline else None

    def next_deadline(self) -> tuple[datetime, TimeoutType | None] | None:
        """The next timeout, or with no timeout type, the end of the backoff."""
        timeouts = self.timeouts
        deadlines: list[tuple[datetime, TimeoutType | None]] = []
        if timeouts.schedule_to_close_timeout:
            deadline = self.scheduled_time + timeouts.schedule_to_close_timeout
            deadlines.append((deadline, "schedule_to_close"))
        if self.phase == "backing_off":
            deadlines.append((self.attempt_time, None))
        elif self.started_time is None:
            if timeouts.schedule_to_start_timeout and self.ticket:
                deadline = self.attempt_time + timeouts.schedule_to_start_timeout
                deadlines.append((deadline, "schedule_to_start"))
        else:
            if timeouts.start_to_close_timeout:
                deadline = self.started_time + timeouts.start_to_close_timeout
                deadlines.append((deadline, "start_to_close"))
            if timeouts.heartbeat_timeout:
                last_sign = self.heartbeat_time or self.started_time
                deadlines.append((last_sign + timeouts.heartbeat_timeout, "heartbeat"))
        return min(deadlines, key=lambda entry: entry[0]) if deadlines else None


class Timer(BasePending, kw_only=True, tag="timer"):
    """Named by its id."""

    kind = "timer"
    timer_id: str
    started_event_id: int
    duration: timedelta
    fire_time: datetime
    summary: str | None = None

    @property
    def event_id(self) -> int:
        return self.started_event_id

    @property
    def due_time(self) -> datetime:
        return self.fire_time


class Initiated(BasePending, kw_only=True):
    initiated_event_id: int

    @property
    def event_id(self) -> int:
        return self.initiated_event_id


class Child(Initiated, kw_only=True, tag="child"):
    """Named by its initiated event's id."""

    kind = "child"
    workflow_id: str
    workflow_type: str
    policy: ParentClosePolicy
    first_run_id: str | None = None
    started_event_id: int | None = None
    summary: str | None = None


class Message(Initiated, kw_only=True, tag="message"):
    """A signal or a cancel on its way to another workflow, named by its initiated event's id."""

    kind = "message"


class Update(Initiated, kw_only=True, tag="update"):
    """An update that has no answer yet, named by its id."""

    kind = "update"
    update_id: str


class QueuedTask(BasePending, kw_only=True, tag="task"):
    """The ticket of the run's one workflow task. Its name is empty."""

    kind = "task"


class QueuedQuery(BasePending, kw_only=True, tag="query"):
    """The ticket of a query, named by its id. A closed run may have these too."""

    kind = "query"


Pending = Activity | Timer | Child | Message | Update | QueuedTask | QueuedQuery
PendingT = TypeVar("PendingT", bound=Pending)


class PendingKey(Row[Pending], frozen=True):
    run_id: str
    kind: str
    name: str
    shape = Pending
    is_hot = True


def key(tx: Transaction, run_id: str, kind: type[BasePending], name: str | int = "") -> PendingKey:
    return PendingKey(tx.space, run_id, kind.kind, str(name))


def find(
    tx: Transaction, run_id: str, kind: type[PendingT], name: str | int = ""
) -> PendingT | None:
    row = tx.get(key(tx, run_id, kind, name))
    return row if isinstance(row, kind) else None


def get(tx: Transaction, run_id: str, kind: type[PendingT], name: str | int) -> PendingT:
    row = find(tx, run_id, kind, name)
    assert row is not None
    return row


def add(tx: Transaction, run_id: str, row: Pending, name: str | int) -> None:
    tx.create(key(tx, run_id, type(row), name), row)


def remove(tx: Transaction, run_id: str, kind: type[Pending], name: str | int = "") -> None:
    tx.put(key(tx, run_id, kind, name), None)


def matters_at_close(row: Pending) -> bool:
    """Whether closing its run takes more than deleting the row."""
    if isinstance(row, Activity):
        return row.attempt > 1 or bool(row.limits)
    return isinstance(row, Child | Update)


class RunSearch(Search[PendingKey, Pending], frozen=True):
    """Ask it only with the run's lock, so that nothing else can change its answer."""

    row_type = PendingKey
    is_permanent = True
    run_id: str

    @property
    def group(self) -> Hashable:
        return self.run_id

    @classmethod
    def groups_of(cls, key: PendingKey, value: Pending) -> Iterable[Hashable]:
        return (key.run_id,)


class ChangedRows(RunSearch, frozen=True):
    """The run's rows that this batch has changed."""

    def matches(self, key: PendingKey, value: Pending) -> bool:
        return key.run_id == self.run_id


class MatteringAtClose(RunSearch, frozen=True):
    def matches(self, key: PendingKey, value: Pending) -> bool:
        return key.run_id == self.run_id and matters_at_close(value)


class ActivitiesOf(RunSearch, frozen=True):
    """The run's activities, or only those with these ids."""

    activity_ids: frozenset[str] | None = None

    def matches(self, key: PendingKey, value: Pending) -> bool:
        return (
            key.run_id == self.run_id
            and isinstance(value, Activity)
            and (self.activity_ids is None or value.activity_id in self.activity_ids)
        )


def activities_of(
    tx: Transaction, run_id: str, activity_ids: frozenset[str] | None = None
) -> list[Activity]:
    found = tx.find(ActivitiesOf(tx.space, run_id, activity_ids)).values()
    return [row for row in found if isinstance(row, Activity)]


def changed_rows(tx: Transaction, run_id: str) -> dict[PendingKey, Pending]:
    return tx.find_changed(ChangedRows(tx.space, run_id))


class EarliestDue(Lookup[list[tuple[PendingKey, datetime]]], frozen=True):
    """The run's `limit` rows that fall due first, in that order."""

    is_permanent = True

    run_id: str
    limit: int


class Listed(Lookup[list[bytes]], frozen=True):
    """For describe: the states of at most `limit` rows of each kind, failing activities first."""

    run_id: str
    limit: int
    expected_rows: int

    @property
    def weight(self) -> int:
        return self.expected_rows


def listed(tx: Transaction, run_id: str, counts: Counts, limit: int) -> list[Pending]:
    """In the order in which they began."""
    kinds = counts.activities, counts.timers, counts.children, counts.updates
    states = tx.ask(Listed(tx.space, run_id, limit, 1 + sum(min(it, limit) for it in kinds)))
    return sorted(map(decoder(Pending).decode, states), key=lambda row: row.event_id)


class PendingDropped(Effect):
    """Deletes all of a closed run's rows but its queries, without reading them."""

    run_id: str
