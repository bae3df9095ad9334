"""What the calls of batch operations take and give."""

from datetime import datetime, timedelta
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ..durations import Wait
from ..jobs import ExecutionKind
from ..shapes import Flag, Id, Name, Shape, Text, example
from ..workflow.arguments import Arguments

Action = Literal[
    "cancel", "terminate", "signal", "delete", "pause", "resume", "retry_now", "reset", "move_build"
]
BatchStatus = Literal["running", "completed", "stopped"]

_WORKFLOWS_ONLY = ("signal", "reset", "move_build")
_ACTION_OF_FIELD = {
    "signal_name": "signal",
    "input": "signal",
    "args": "signal",
    "headers": "signal",
    "reset_to": "reset",
    "build_id": "move_build",
}


class BatchSettings(Shape):
    action: Action
    query: Text
    """A filter. Only `delete` and `reset` apply to closed runs: the others leave them out."""
    kind: ExecutionKind = "workflow"
    """With `activity`, the filter and the action are for standalone activities."""
    reason: Annotated[str, Field(max_length=2000)] | None = None
    max_per_second: Annotated[float, Field(strict=True, ge=0.001, le=1_000_000)] | None = None
    """The default is as fast as leaves other callers undisturbed."""
    signal_name: Id | None = None
    reset_to: Literal["first_workflow_task", "last_workflow_task"] | None = None
    """The task that a reset runs again: the run's first, or the last that completed."""
    build_id: Name | None = None
    """For `move_build`. The default is the build that each task queue sends new runs to."""

    @property
    def needs_open_runs(self) -> bool:
        return self.action not in ("delete", "reset")


@example(action="retry_now", query="TailraceProblem IS NOT NULL")
class StartBatchRequest(Arguments, BatchSettings):
    dry_run: Flag = False
    """Only count the runs."""
    request_id: Id | None = None

    @model_validator(mode="after")
    def _fits_its_action(self) -> Self:
        if not self.query.strip():
            raise ValueError("the query is empty: to mean every run, write RunId IS NOT NULL")
        for name, action in _ACTION_OF_FIELD.items():
            if self.action != action and getattr(self, name) not in (None, {}):
                raise ValueError(f"{name} is only for the action {action}")
        if self.kind == "activity" and self.action in _WORKFLOWS_ONLY:
            raise ValueError(f"the action {self.action} is only for workflows")
        if self.action == "signal" and self.signal_name is None:
            raise ValueError("give the signal_name to send")
        if self.action == "reset" and self.reset_to is None:
            raise ValueError("give reset_to: first_workflow_task or last_workflow_task")
        return self


class StartBatchResponse(Shape):
    count: int
    """How many runs the batch is for."""


class DescribeBatchRequest(Shape):
    wait: Wait = timedelta(0)
    """Wait this long for the batch to end."""


class BatchFailure(Shape):
    id: str
    """The workflow's or the activity's."""
    run_id: str
    reason: str
    message: str


class BatchDescription(BatchSettings):
    batch_id: str
    status: BatchStatus
    count: int
    done: int
    failed: int
    skipped: int
    """Runs that had ended or been deleted before their turn."""
    failures: list[BatchFailure]
    """The first twenty."""
    start_time: datetime
    close_time: datetime | None


class BatchList(Shape):
    batches: list[BatchDescription]
    next_page_token: str | None
