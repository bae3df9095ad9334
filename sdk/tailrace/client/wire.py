"""The JSON objects that the client hands on as they are, as types. They are plain dicts.

Times are RFC 3339 text. A later server may add keys: `openapi.yaml` explains every one.
"""

from typing import Any, Literal, NotRequired, TypedDict

from tailrace.wire import Event, Failure, StreamSlice


class Outcome(TypedDict):
    """How a run chain or a standalone activity ended, or that it is still `running`."""

    status: str
    run_id: str
    result: Any
    failure: Failure | None


class Started(TypedDict):
    """The run that a start made, or found if `started` is false."""

    run_id: str
    first_run_id: str
    started: bool


class UpdateState(TypedDict):
    """An update, with its answer once its `stage` is past `requested`."""

    update_id: str
    run_id: str
    stage: Literal["requested", "completed", "rejected"]
    result: Any
    failure: Failure | None
    started: NotRequired[bool]


class History(TypedDict):
    """A run's events and the stream records that it read: all that a `Replayer` needs."""

    workflow_id: str
    run_id: str
    events: list[Event]
    stream_slices: list[StreamSlice]


class Parent(TypedDict):
    """The run that started a child."""

    workflow_id: str
    run_id: str
    initiated_event_id: int


class PendingTask(TypedDict):
    """A workflow task that is `backing_off`, `scheduled` or `started`."""

    state: str
    attempt: int
    next_attempt_time: str | None
    started_time: str | None
    last_failure: Failure | None
    waiting_for: NotRequired[str | None]
    blocked_by: NotRequired[str | None]
    build_id: NotRequired[str | None]


class PendingActivity(PendingTask):
    """An activity that has not ended."""

    activity_id: str
    activity_type: str
    task_queue: str
    scheduled_event_id: int
    scheduled_time: str
    identity: str | None
    heartbeat_time: str | None
    heartbeat_details: Any
    cancel_requested: bool


class PendingTimer(TypedDict):
    """A timer that has not fired."""

    timer_id: str
    started_event_id: int
    fire_time: str


class PendingChild(TypedDict):
    """A child that has not ended. It has no `run_id` until it starts."""

    workflow_id: str
    workflow_type: str
    run_id: str | None
    initiated_event_id: int
    parent_close_policy: str


class StreamOwner(TypedDict, total=False):
    """The workflow or the standalone activity that a stream ends with."""

    workflow_id: str | None
    activity_id: str | None


class StreamLifecycle(TypedDict):
    """A stream's `Lifecycle` as the server applies it."""

    retention: str | None
    max_items: int | None
    max_bytes: int | None
    max_age: str | None
    on_full: str


class StreamClose(TypedDict):
    """A stream's last record."""

    offset: int
    time: str
    status: str
    result: Any
    failure: Failure | None


class Producer(TypedDict):
    """One attempt of a stream's writer, and the last `sequence` that it sent."""

    producer_id: str
    attempt: int
    writer: int
    sequence: int | None
    finished: bool


class Consumer(TypedDict):
    """A run that needs a stream's records from `floor` on."""

    workflow_id: str
    run_id: str
    floor: int


class Listener(TypedDict, total=False):
    """A workflow or a callback that a channel notifies."""

    kind: Literal["workflow", "callback"]
    workflow_id: str
    run_id: str
    listener_id: str
    url: str
    attempts: int
    last_error: str | None


class Ramp(TypedDict):
    """A build that gets this share of a task queue's new runs."""

    build_id: str
    percent: int


class Poller(TypedDict, total=False):
    """A worker that has polled a task queue lately."""

    kind: Literal["workflow", "activity"]
    identity: str | None
    last_poll_time: str
    active: bool
    build_id: str | None
