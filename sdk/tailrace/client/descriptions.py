"""What the describe and list calls give: the main fields typed, and the whole answer in `raw`."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar

from tailrace.client import wire
from tailrace.converter import from_payload
from tailrace.records import LinkedTo, Notification
from tailrace.wire import Failure

Json = dict[str, Any]


@dataclass(kw_only=True)
class Description:
    """An answer of the server's. `raw` has all of it, as JSON."""

    raw: Json = field(default_factory=dict, repr=False, compare=False)


DescriptionT = TypeVar("DescriptionT", bound=Description)


def described(answer: Json, shape: type[DescriptionT]) -> DescriptionT:
    description: DescriptionT = from_payload(answer, shape)
    description.raw = answer
    return description


@dataclass(kw_only=True)
class ExecutionSummary(Description):
    """A run. `status` is `running`, or how it ended."""

    run_id: str
    task_queue: str
    status: str
    start_time: datetime
    close_time: datetime | None
    search_attributes: Json
    problem: str | None = None
    """`workflow_task_failing` or `activity_failing`, from a failed attempt until one succeeds."""
    paused: bool = False


@dataclass(kw_only=True)
class WorkflowSummary(ExecutionSummary):
    """A workflow's run, as a list gives it. `first_run_id` names its chain of runs."""

    workflow_id: str
    workflow_type: str
    first_run_id: str
    memo: Json
    parent: wire.Parent | None
    build_id: str | None = None


@dataclass(kw_only=True)
class WorkflowDescription(WorkflowSummary):
    """A workflow's run, with all that it is waiting for. `new_run_id` is its successor."""

    attempt: int
    history_length: int
    state_transition_count: int
    new_run_id: str | None
    cancel_requested: bool
    pending_workflow_task: wire.PendingTask | None
    pending_activities: list[wire.PendingActivity]
    pending_timers: list[wire.PendingTimer]
    pending_children: list[wire.PendingChild]
    waiting_for: str | None = None
    """What an open run needs next, such as a `worker`, a `limit`, a `build` or a `signal`."""
    blocked_by: str | None = None
    """The key of a limit that holds it back."""


@dataclass(kw_only=True)
class ActivitySummary(ExecutionSummary):
    """A standalone activity, as a list gives it."""

    activity_id: str
    activity_type: str


@dataclass(kw_only=True)
class ActivityDescription(ActivitySummary):
    """A standalone activity, with its present `attempt` and what the earlier ones left."""

    attempt: int
    cancel_requested: bool
    heartbeat_details: Any
    last_failure: Failure | None
    waiting_for: str | None = None
    blocked_by: str | None = None


@dataclass(kw_only=True)
class StreamSummary(Description):
    """A stream. It holds the records from `base_offset` up to, but not including, `head_offset`."""

    stream_id: str | None
    stream_name: str | None
    incarnation: str
    owner: wire.StreamOwner | None
    status: str
    base_offset: int
    head_offset: int
    stored_bytes: int
    closed: bool
    create_time: datetime
    close_time: datetime | None
    expire_time: datetime | None
    lifecycle: wire.StreamLifecycle


@dataclass(kw_only=True)
class StreamDescription(StreamSummary):
    """A stream, with how it closed, who writes to it and which runs read it."""

    close: wire.StreamClose | None
    producers: list[wire.Producer]
    consumers: list[wire.Consumer]


@dataclass(kw_only=True)
class ChannelSummary(Description):
    """A channel, with its `latest` notification."""

    channel: str
    latest: Notification | None
    listener_count: int
    retained_count: int


@dataclass(kw_only=True)
class ChannelDescription(ChannelSummary):
    """A channel, `independent` or `linked` in `kind`, with its listeners."""

    kind: str
    linked_to: LinkedTo | None
    listeners: list[wire.Listener]


@dataclass(kw_only=True)
class NamespaceDescription(Description):
    """A namespace, with every one of its `settings` as it applies."""

    name: str
    retention: str
    active_cluster: str | None
    settings: Json


@dataclass(kw_only=True)
class BuildDescription:
    """A build on a task queue. Once it is `drained`, its workers can be stopped."""

    build_id: str
    workers: int
    open_runs: int
    drained: bool


@dataclass(kw_only=True)
class TaskQueueDescription(Description):
    """A task queue, with the workers that have polled it lately. New runs go to `current`."""

    pollers: list[wire.Poller]
    task_queue: str = ""
    backlog_count: int = 0
    current: str | None = None
    ramp: wire.Ramp | None = None
    builds: list[BuildDescription] = field(default_factory=list)


@dataclass(kw_only=True)
class ReadToken(Description):
    """A `token` that reads some streams, and nothing else, until `expire_time`."""

    token: str = field(repr=False)
    expire_time: datetime
