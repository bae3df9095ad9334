"""What is stored of an execution: a workflow's run, or a standalone activity.

The state is small, since every change rewrites it. What grows lives in rows of its own.
"""

from datetime import datetime, timedelta
from typing import Any, ClassVar, Literal

from msgspec import field

from ..channel.state import RunChannels
from ..jobs import ExecutionKind
from ..outcome import Outcome, Status
from ..stored import State
from ..stream.fields import Owner, StreamRange, StreamRef
from ..transaction import Lockable, Lookup, Row, Transaction
from .commands import ReadFields
from .events import Parent, Root
from .options import (
    ActivityTimeouts,
    ParentClosePolicy,
    RetryPolicy,
    RunOptions,
    ScheduledBy,
)
from .stash import Stashed

# Of each of activities, timers, children, outgoing signals and updates.
MAX_PENDING = 2000


class Activity(State, kw_only=True):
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
    phase: Literal["backing_off", "scheduled", "started"] = "scheduled"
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
    def turn(self) -> str:
        return f"{self.attempt}.{self.taken_back}"


class Timer(State):
    started_event_id: int
    duration: timedelta
    fire_time: datetime


class Child(State):
    workflow_id: str
    workflow_type: str
    policy: ParentClosePolicy
    first_run_id: str | None = None
    started_event_id: int | None = None


class Task(State):
    """The one outstanding workflow task."""

    scheduled_event_id: int
    attempt: int
    due_time: datetime | None = None
    """Set while it backs off."""
    started_event_id: int | None = None
    started_time: datetime | None = None
    deadline: datetime | None = None
    continue_as_new_suggested: bool = False
    ranges: list[StreamRange] = field(default_factory=list)
    range_bytes: int = 0


class Cursor(State):
    start_offset: int
    offset: int
    ended: bool = False
    served_event_id: int = 0


class Reading(State):
    """A run's hold on one stream: the floor that its replay needs, and maybe a subscription."""

    stream: StreamRef
    floor: int
    floor_items: int = 0
    floor_bytes: int = 0
    has_consumed: bool = False
    cursor: Cursor | None = None


class Wake(State, kw_only=True):
    """A parked `wake_only` read."""

    read: ReadFields
    deadline: datetime | None = None
    parked_time: datetime
    incarnation: str | None = None
    offset: int = 0
    look_time: datetime | None = None
    """While the stream does not exist: when to look for it again."""


class Chain(State):
    """What each run hands to the next, whatever joins them."""

    run_count: int = 1
    message_count: int = 0
    deadline: datetime | None = None
    stream_count: int = 0
    """How many streams it has ever owned."""
    open_names: list[str] = field(default_factory=list)
    open_adopted_ids: list[str] = field(default_factory=list)


class BaseExecution(State, kw_only=True, tag_field="kind"):
    execution_id: str
    run_id: str
    first_run_id: str
    status: Status = "running"
    start_time: datetime
    close_time: datetime | None = None
    ended_chain: bool = False
    state_transition_count: int = 0
    alarm_time: datetime | None = None
    """When the execution's alarm job is due, which is never after its earliest deadline."""
    chain: Chain = field(default_factory=Chain)
    activities: dict[int, Activity] = field(default_factory=dict)

    @property
    def is_open(self) -> bool:
        return self.status == "running"

    def count_transition(self, tx: Transaction) -> None:
        if tx.first_time(("transition", self.run_id)):
            self.state_transition_count += 1


class Run(BaseExecution, kw_only=True, tag="workflow"):
    kind: ClassVar[ExecutionKind] = "workflow"
    options: RunOptions
    attempt: int = 1
    parent: Parent | None = None
    root: Root | None = None
    schedule: ScheduledBy | None = None
    memo: Stashed | None = None
    first_task_time: datetime | None = None
    """Set until the start delay is over."""
    deadline: datetime | None = None
    new_run_id: str | None = None
    retried: bool = False
    """A retry has withdrawn what this run wrote."""
    copied_from: list[str] = field(default_factory=list)
    """The runs whose history a reset copied into this one."""
    cancel_requested: bool = False

    next_event_id: int = 1
    history_bytes: int = 0
    waking_event_id: int = 0
    """The last event that workflow code has to see."""
    message_event_id: int = 0
    """The last signal or update."""
    first_message_number: int = 1

    task: Task | None = None
    task_failures: int = 0
    last_task_failure: Stashed | None = None
    completed_scheduled_id: int = 0
    completed_started_id: int = 0
    """Where the last completed task started."""
    completed_started_time: datetime | None = None
    completed_end_id: int = 0
    """The last event of that task's commands."""
    closing_until: datetime | None = None

    timers: dict[str, Timer] = field(default_factory=dict)
    children: dict[int, Child] = field(default_factory=dict)
    outgoing: list[int] = field(default_factory=list)
    """Signals and cancels on their way to other workflows, by initiating event."""
    updates: dict[str, int] = field(default_factory=dict)
    readings: dict[str, Reading] = field(default_factory=dict)
    wakes: dict[int, Wake] = field(default_factory=dict)
    consumed_bytes: int = 0
    channels: RunChannels | None = None

    @property
    def owner(self) -> Owner:
        return Owner(workflow_id=self.execution_id)


class StandaloneActivity(BaseExecution, kw_only=True, tag="activity"):
    kind: ClassVar[ExecutionKind] = "activity"
    search_attributes: dict[str, Any] = field(default_factory=dict)

    @property
    def activity(self) -> Activity:
        return self.activities[0]


Execution = Run | StandaloneActivity


class ExecutionKey(Lockable[Execution], frozen=True):
    """An id with its current run, open or closed."""

    kind: ExecutionKind
    execution_id: str
    shape = Execution


class RunEntry(State):
    """What lists show of a run. Once the run is closed, it holds the final state too."""

    execution: Execution
    memo: dict[str, Any] = field(default_factory=dict)
    outcome: Outcome | None = None
    """Set on a run that ended its chain. The closes of the chain's streams point here."""


class RunKey(Row[RunEntry], frozen=True):
    run_id: str
    shape = RunEntry


class LaterRuns(Lookup[list[str]], frozen=True):
    """The ids of a chain's runs from the nth on, in order, at most `limit`."""

    first_run_id: str
    from_number: int
    limit: int


class LastRun(Lookup[str | None], frozen=True):
    first_run_id: str
