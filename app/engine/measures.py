"""What the rules report to the metrics. Nothing here is stored, and it counts only on commit."""

from datetime import timedelta
from typing import Literal

from .outcome import Status
from .transaction import Effect

TaskKind = Literal["workflow", "activity"]
AttemptOutcome = Literal["completed", "failed", "timed_out", "canceled"]


class WorkMeasure(Effect):
    kind: TaskKind
    type: str
    """The workflow's or the activity's type."""
    task_queue: str


class RunClosed(WorkMeasure):
    """A workflow's run, or a standalone activity, has closed."""

    status: Status


class AttemptEnded(WorkMeasure):
    """One attempt at a workflow task or an activity is over, whether or not another follows."""

    outcome: AttemptOutcome


class TaskStarted(WorkMeasure):
    queue_time: timedelta
    """How long the task waited for a worker."""
