"""The JSON that a worker exchanges with the server, as types. `openapi.yaml` explains each field.

These are plain dicts at run time: building models would cost more than all the rest of a task.
The kinds of event, and of command, share one type each, and `type` says which fields are there.
"""

from typing import Any, Required, TypedDict

WireDuration = float | str


class Failure(TypedDict, total=False):
    message: Required[str]
    type: str | None
    application: bool
    details: Any
    non_retryable: bool
    next_retry_delay: WireDuration
    stack_trace: str | None
    cause: "Failure | None"


class Arguments(TypedDict, total=False):
    """A call has `input` or `args`, or neither."""

    input: Any
    args: list[Any] | None
    headers: dict[str, Any] | None


class Owner(TypedDict, total=False):
    workflow_id: str | None
    activity_id: str | None


class StreamAddress(TypedDict, total=False):
    stream_id: str | None
    stream_name: str | None
    owner: Owner | None


class StreamPosition(StreamAddress, total=False):
    incarnation: str | None
    from_offset: int


class StreamRecord(TypedDict, total=False):
    kind: str
    offset: int
    body: Any
    topic: str | None
    metadata: dict[str, Any] | None


class StreamSlice(StreamPosition, total=False):
    event_id: int | None
    to_offset: int
    done: bool
    records: list[StreamRecord]


class Notification(TypedDict, total=False):
    channel: str
    counter: int
    linked_to: dict[str, str] | None


class RunReference(TypedDict):
    workflow_id: str
    run_id: str


class ScheduledBy(TypedDict):
    schedule_id: str
    nominal_time: str


class MarkerDetails(TypedDict, total=False):
    id: str
    result: Any
    # Of a patch.
    deprecated: bool
    # Of a refused payload.
    message: str
    is_too_large: bool
    # Of a local activity.
    activity_type: str
    attempt: int
    failure: Failure
    last_failure: Failure
    retry_in_seconds: float
    late_seconds: float
    streams: list[str]


class _Options(TypedDict, total=False):
    """What commands, their events and tasks have in common."""

    activity_id: str
    activity_type: str
    task_queue: str
    retry_policy: dict[str, Any] | None
    priority: int | None
    fairness_key: str | None


class _CommandFields(Arguments, StreamPosition, _Options, total=False):
    type: Required[str]
    workflow_id: str
    workflow_type: str
    run_id: str | None
    first_run_id: str
    timer_id: str
    duration: WireDuration
    summary: str
    marker_name: str
    details: Any
    signal_name: str
    update_id: str
    result: Any
    failure: Failure | None
    memo: dict[str, Any]
    search_attributes: dict[str, Any]
    channel: str
    records: list[StreamRecord]
    cursors: list[StreamPosition] | None


class Command(_CommandFields, total=False):
    stream_name_or_id: str
    status: str | None


class Event(_CommandFields, total=False):
    event_id: Required[int]
    event_time: Required[str]
    workflow_task_completed_event_id: int | None
    scheduled_event_id: int
    started_event_id: int
    initiated_event_id: int
    cause: str
    reason: str
    # Of WorkflowExecutionStarted.
    original_run_id: str
    continued_run_id: str | None
    continued_failure: Failure | None
    last_completion_result: Any
    attempt: int
    parent: RunReference | None
    root: RunReference | None
    schedule: ScheduledBy | None
    cron_schedule: str | None
    start_delay: WireDuration | None
    execution_timeout: WireDuration | None
    run_timeout: WireDuration | None
    task_timeout: WireDuration
    # Of a workflow task's events.
    notifications: list[Notification]
    continue_as_new_suggested: bool
    consumed_stream_ranges: list[StreamPosition]
    flags: list[str]
    new_run_id: str
    # Of activities and updates.
    timeout_type: str
    update_name: str
    # Of streams.
    command: str
    message: str
    start_offset: int
    to_offset: int
    done: bool
    timed_out: bool


class Query(Arguments):
    name: str


class Task(TypedDict):
    task_token: str
    run_id: str
    attempt: int


class WorkflowTask(Task, total=False):
    workflow_id: str
    task_timeout: WireDuration
    previous_started_event_id: int
    previous_started_time: str | None
    started_event_id: int
    query: Query | None
    events: list[Event]
    stream_slices: list[StreamSlice]


class ActivityTask(Task, Arguments, _Options, total=False):
    workflow_id: str | None
    workflow_type: str | None
    heartbeat_details: Any
    start_to_close_timeout: WireDuration | None
    schedule_to_close_timeout: WireDuration | None
    schedule_to_start_timeout: WireDuration | None
    heartbeat_timeout: WireDuration | None
    scheduled_time: str | None
    attempt_time: str | None
    started_time: str | None


class LocalAttempt(TypedDict):
    id: str
    attempt: int


class EarlyTask(TypedDict, total=False):
    """A workflow task that was run before the activity's result that calls for it was stored."""

    identity: str
    build_id: str
    previous_started_event_id: int
    previous_started_time: str
    started_event_id: int
    continue_as_new_suggested: bool
    commands: list[Command]
    flags: list[str]


class Reply(TypedDict, total=False):
    """What a worker says about a task. `task_token` and `local_activity` name the speaker."""

    task_token: Required[str]
    local_activity: LocalAttempt
    commands: list[Command]
    flags: list[str]
    auto_upgrade: bool
    result: Any
    next_task: EarlyTask
    failure: Failure
    details: Any
    cause: str
