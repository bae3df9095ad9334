"""What is stored of an execution: a workflow's run, or a standalone activity.

This is its header, which every change rewrites, so it is small. What it waits for is in `pending`.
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
from .events import Parent, Root, TaskFailureCause
from .options import Limit, RunOptions, ScheduledBy
from .pending import Activity, Counts
from .stash import Stashed

Reply = Literal["complete", "fail", "cancel"]
Problem = Literal["workflow_task_failing", "activity_failing"]


class Task(State, omit_defaults=True):
    """The one outstanding workflow task."""

    scheduled_event_id: int
    attempt: int
    due_time: datetime | None = None
    """Set while it backs off."""
    started_event_id: int | None = None
    event_time: datetime | None = None
    """The time of its started event, which a repeated attempt shares with the one before."""
    started_time: datetime | None = None
    deadline: datetime | None = None
    """Set while a worker has it."""
    unrecorded_cause: TaskFailureCause | None = None
    """Why the last attempt failed, if that wrote no event. A timeout has none."""
    is_moved: bool = False
    """Its run was moved to another build while a worker had it."""
    continue_as_new_suggested: bool = False
    ranges: list[StreamRange] = field(default_factory=list)
    range_bytes: int = 0

    @property
    def turn(self) -> str:
        """Tells its token from that of the same event id before a restore. 0.1 gave none."""
        if self.event_time is None or self.started_time is None:
            return ""
        return str(round(self.started_time.timestamp() * 1_000_000))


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
    number: int | None = None
    """Its place among the run's readings. It is given one when any of them moves to a row."""


class Wake(State, kw_only=True):
    """A parked `wake_only` read."""

    read: ReadFields
    deadline: datetime | None = None
    parked_time: datetime
    incarnation: str | None = None
    offset: int = 0
    look_time: datetime | None = None
    """While the stream does not exist: when to look for it again."""


class Chain(State, omit_defaults=True):
    """What each run hands to the next, whatever joins them."""

    run_count: int = 1
    message_count: int = 0
    deadline: datetime | None = None
    stream_count: int = 0
    """How many streams it has ever owned."""
    stored_bytes_bound: int | None = None
    """What its streams hold in all is at most this. None if that has to be worked out."""
    open_names: list[str] = field(default_factory=list)
    open_adopted_ids: list[str] = field(default_factory=list)
    paused: bool = False
    held_limits: list[str] = field(default_factory=list)
    """The keys of the limits that it holds a permit of, from its first task to its end."""


class BaseExecution(State, kw_only=True, omit_defaults=True, tag_field="kind"):
    execution_id: str
    run_id: str
    first_run_id: str
    status: Status
    start_time: datetime
    close_time: datetime | None = None
    ended_chain: bool = False
    state_transition_count: int = 0
    alarm_time: datetime | None = None
    """When the execution's alarm job is due, which is never after its earliest deadline."""
    chain: Chain = field(default_factory=Chain)
    receipts: list[tuple[int, int, Reply]] = field(default_factory=list)
    """The event id, attempt and reply of the tasks that ended last."""
    start_request: tuple[bytes, str] | None = None
    """The digest and fingerprint of the request that started it: see `requests`."""
    counts: Counts = field(default_factory=Counts)
    build_id: str | None = None
    """The build that it is pinned to, or until it is, the one that is running its task."""
    listed: tuple[Problem | None, bool, str | None] = (None, False, None)
    """The `listing` that its entry in the lists has."""

    @property
    def is_open(self) -> bool:
        return self.status == "running"

    @property
    def problem(self) -> Problem | None:
        return "activity_failing" if self.counts.failing_activities and self.is_open else None

    @property
    def listing(self) -> tuple[Problem | None, bool, str | None]:
        return self.problem, self.chain.paused and self.is_open, self.build_id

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
    execution_time: datetime | None = None
    """When the start delay ends, or with none, the start time. 0.1 did not keep it."""
    deadline: datetime | None = None
    new_run_id: str | None = None
    retried: bool = False
    """A retry has withdrawn what this run wrote."""
    copied_from: list[str] = field(default_factory=list)
    """The runs whose history a reset copied into this one."""
    cancel_requested: bool = False
    continued_failure: Stashed | None = None
    """Why the run before it failed."""
    max_start_delay: timedelta | None = None
    routing: Literal["new", "auto_upgrade", "fixed"] = "fixed"
    """A fixed run's tasks go to `build_id`, or with none to any worker. Others follow the queue.

    A new run becomes one of the other two when a task of it completes.
    """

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
    failed_workers: list[int] = field(default_factory=list)
    """Hashes of the latest workers that were given the task while it kept failing."""
    completed_scheduled_id: int = 0
    completed_started_id: int = 0
    """Where the last completed task started."""
    completed_started_time: datetime | None = None
    completed_end_id: int = 0
    """The last event of that task's commands."""
    closing_until: datetime | None = None

    readings: dict[str, Reading] = field(default_factory=dict)
    idle_reading_count: int = 0
    """How many more are in rows of their own: see `idle_readings`."""
    has_idle_floor_in_the_way: bool = False
    wakes: dict[int, Wake] = field(default_factory=dict)
    consumed_bytes: int = 0
    channels: RunChannels | None = None

    @property
    def owner(self) -> Owner:
        return Owner(workflow_id=self.execution_id)

    @property
    def type_and_queue(self) -> tuple[str, str]:
        return self.options.workflow_type, self.options.task_queue

    @property
    def problem(self) -> Problem | None:
        return "workflow_task_failing" if self.task_failures and self.is_open else super().problem

    @property
    def needed_limits(self) -> list[Limit]:
        """The limits that its next task has to wait for."""
        return [] if self.chain.held_limits else self.options.limits or []


class StandaloneActivity(BaseExecution, kw_only=True, tag="activity"):
    kind: ClassVar[ExecutionKind] = "activity"
    search_attributes: dict[str, Any] = field(default_factory=dict)
    activities: dict[int, Activity]
    """One entry, under 0: a copy of its pending row, made when it starts and when it closes."""

    @property
    def activity(self) -> Activity:
        return self.activities[0]

    @property
    def type_and_queue(self) -> tuple[str, str]:
        return self.activity.activity_type, self.activity.task_queue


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
