"""What workers send and receive."""

from datetime import datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, Field, SkipValidation

from ..durations import Duration, Wait
from ..shapes import (
    BoundedFailure,
    Flag,
    Id,
    Name,
    Payload,
    PositiveCount,
    Shape,
    Sparse,
    Text,
    example,
)
from ..stream.calls import StreamSlice
from .arguments import Headers, Passed, PassedArgs
from .commands import Command
from .events import Event
from .options import ActivityTimeouts, Order, RetryPolicy

MAX_REPLIES_PER_BATCH = 200
MAX_FLAGS_PER_TASK = 32

HistoryMode = Literal["full", "new"]


@example(identity="worker-1", wait="30s")
class PollRequest(Shape):
    identity: Id | None = None
    max_tasks: PositiveCount = 1
    wait: Wait = timedelta(0)
    build_id: Name | None = None
    """The version of the worker's code. A run's first completed task pins it to that build."""
    request_id: Id | None = None
    """Repeating it returns the tasks that this poll was given and that are still running."""
    first_try: Flag = False
    """Promises that `request_id` has not been sent before, which saves looking for its tasks."""


@example(identity="worker-1", wait="30s")
class WorkflowPollRequest(PollRequest):
    history: HistoryMode = "full"
    """With `new`, a task carries only the events after `previous_started_event_id`."""


class Query(Passed):
    name: str


class WorkflowTask(Shape):
    """With `query` set, replay the completed tasks up to `started_event_id` and answer it."""

    task_token: str
    workflow_id: str
    run_id: str
    workflow_type: str
    attempt: int
    task_timeout: Duration
    previous_started_event_id: int
    """Where the last completed task started, or 0."""
    previous_started_time: datetime | None = None
    """That event's time. A cached run that saw another time is from before a restore."""
    started_event_id: int
    history_bytes: int = 0
    continue_as_new_suggested: bool
    query: Query | None
    events: list[Event]
    next_event_id: int | None
    """Set if the events stop short: page the rest in from the history call."""
    stream_slices: list[StreamSlice]


class ActivityTask(Order, ActivityTimeouts):
    """A standalone activity has no `workflow_id`."""

    task_token: str
    workflow_id: str | None
    run_id: str
    activity_id: str
    activity_type: str
    workflow_type: str | None = None
    task_queue: str = ""
    input: Any
    args: PassedArgs = None
    headers: Headers = None
    retry_policy: Sparse[RetryPolicy | None] = None
    attempt: int
    attempt_time: datetime | None = None
    """When this attempt was put on its task queue."""
    heartbeat_details: Any
    scheduled_time: datetime
    started_time: datetime


class WorkflowTasks(Shape):
    tasks: list[WorkflowTask]


class ActivityTasks(Shape):
    tasks: list[ActivityTask]


class TaskReply(Shape):
    task_token: Text


class TaskCommands(Shape):
    # The engine validates them, because a malformed command has to fail its task.
    commands: SkipValidation[list[Command]] = Field(default_factory=list)
    flags: Annotated[list[Name], Field(max_length=MAX_FLAGS_PER_TASK)] | None = None
    """Recorded on the WorkflowTaskCompleted event, for a replay to read."""


@example(
    task_token="task-token", commands=[{"type": "CompleteWorkflowExecution", "result": "done"}]
)
class CompleteWorkflowTask(TaskCommands, TaskReply):
    auto_upgrade: Flag = False
    """Do not pin the run: each task goes to the build that its queue sends new runs to."""


class FailWorkflowTask(TaskReply):
    failure: BoundedFailure
    cause: Literal["worker_failure", "nondeterminism", "payload_too_large"] = "worker_failure"


@example(task_token="task-token", result=42)
class AnswerQuery(TaskReply):
    result: Payload = None
    failure: BoundedFailure | None = None


class EarlyTask(TaskCommands):
    """The workflow task that an activity's result calls for, which the worker has run already."""

    identity: Id | None = None
    build_id: Name | None = None
    previous_started_event_id: PositiveCount
    """Where the task before it started. The worker has run that one too."""
    previous_started_time: AwareDatetime
    started_event_id: PositiveCount
    """The id that the worker expects its WorkflowTaskStarted event to get."""
    continue_as_new_suggested: Flag = False
    """What the worker expects that event to say."""


@example(task_token="task-token", result="Hello")
class CompleteActivityTask(TaskReply):
    result: Payload = None
    next_task: EarlyTask | None = None
    """Only for `tasks/complete`. It is stored if the run has no other news, or else ignored."""


class FailActivityTask(TaskReply):
    failure: BoundedFailure
    details: Payload = None
    """If given, the heartbeat details for the next attempt."""


class ActivityDetails(TaskReply):
    details: Payload = None
    """A heartbeat that leaves this out keeps the earlier details."""


class HeartbeatResponse(Shape):
    cancel_requested: bool


@example(activity_tasks=[{"task_token": "task-token", "result": "Hello"}])
class Replies(Shape):
    """Each entry is handled as its own call would be, and succeeds or fails by itself."""

    workflow_tasks: Annotated[
        list[CompleteWorkflowTask], Field(max_length=MAX_REPLIES_PER_BATCH)
    ] = Field(default_factory=list)
    activity_tasks: Annotated[
        list[CompleteActivityTask], Field(max_length=MAX_REPLIES_PER_BATCH)
    ] = Field(default_factory=list)
