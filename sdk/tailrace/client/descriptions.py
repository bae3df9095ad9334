"""What the describe and list calls give: the main fields typed, and the whole answer in `raw`."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar

from tailrace.converter import from_payload
from tailrace.records import LinkedTo, Notification

Json = dict[str, Any]


@dataclass(kw_only=True)
class Description:
    raw: Json = field(default_factory=dict, repr=False, compare=False)


DescriptionT = TypeVar("DescriptionT", bound=Description)


def described(wire: Json, shape: type[DescriptionT]) -> DescriptionT:
    description: DescriptionT = from_payload(wire, shape)
    description.raw = wire
    return description


@dataclass(kw_only=True)
class ExecutionSummary(Description):
    run_id: str
    task_queue: str
    status: str
    start_time: datetime
    close_time: datetime | None
    search_attributes: Json


@dataclass(kw_only=True)
class WorkflowSummary(ExecutionSummary):
    workflow_id: str
    workflow_type: str
    first_run_id: str
    memo: Json
    parent: Json | None


@dataclass(kw_only=True)
class WorkflowDescription(WorkflowSummary):
    attempt: int
    history_length: int
    state_transition_count: int
    new_run_id: str | None
    cancel_requested: bool
    pending_workflow_task: Json | None
    pending_activities: list[Json]
    pending_timers: list[Json]
    pending_children: list[Json]


@dataclass(kw_only=True)
class ActivitySummary(ExecutionSummary):
    activity_id: str
    activity_type: str


@dataclass(kw_only=True)
class ActivityDescription(ActivitySummary):
    attempt: int
    cancel_requested: bool
    heartbeat_details: Any
    last_failure: Json | None


@dataclass(kw_only=True)
class StreamSummary(Description):
    stream_id: str | None
    stream_name: str | None
    incarnation: str
    owner: Json | None
    status: str
    base_offset: int
    head_offset: int
    stored_bytes: int
    closed: bool
    create_time: datetime
    close_time: datetime | None
    expire_time: datetime | None
    lifecycle: Json


@dataclass(kw_only=True)
class StreamDescription(StreamSummary):
    close: Json | None
    producers: list[Json]
    consumers: list[Json]


@dataclass(kw_only=True)
class ChannelSummary(Description):
    channel: str
    latest: Notification | None
    listener_count: int
    retained_count: int


@dataclass(kw_only=True)
class ChannelDescription(ChannelSummary):
    kind: str
    linked_to: LinkedTo | None
    listeners: list[Json]


@dataclass(kw_only=True)
class NamespaceDescription(Description):
    name: str
    retention: str
    active_cluster: str | None
    settings: Json


@dataclass(kw_only=True)
class TaskQueueDescription(Description):
    pollers: list[Json]


@dataclass(kw_only=True)
class ReadToken(Description):
    token: str = field(repr=False)
    expire_time: datetime
