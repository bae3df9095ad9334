"""Later work is a row, written in the transaction that calls for it.

A job may run late or more than once, so each checks that it still applies. Enqueueing a key that is
already queued replaces that job, and one that is running then runs again.
"""

from datetime import datetime
from typing import Literal

from .channel.notification import Notification, RunAddress
from .outcome import EndStatus
from .stored import State
from .transaction import Effect, Transaction

ExecutionKind = Literal["workflow", "activity"]


class BaseJob(State, tag_field="type"):
    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class Alarm(BaseJob, tag="alarm"):
    """An execution's earliest deadline: a timer, a timeout or the end of a backoff."""

    kind: ExecutionKind
    execution_id: str
    run_id: str


class Admit(BaseJob, tag="admit"):
    """Let through the tasks that a limit has room for, or delete it if it is idle."""

    key: str


class Deliver(BaseJob, tag="deliver"):
    """Carry out, in order, the commands of one task that reach other workflows."""

    workflow_id: str
    run_id: str
    event_ids: list[int]


class TellParent(BaseJob, tag="tell_parent"):
    run_id: str


class StopChild(BaseJob, tag="stop_child"):
    workflow_id: str
    first_run_id: str
    policy: Literal["terminate", "request_cancel"]


class WakeReaders(BaseJob, tag="wake_readers"):
    incarnation: str


class PurgeRecords(BaseJob, tag="purge_records"):
    """Delete the records below an offset, or with none, all that a stream has left."""

    incarnation: str
    below_offset: int | None = None


class PurgeRun(BaseJob, tag="purge_run"):
    run_id: str


class FanOut(BaseJob, tag="fan_out"):
    """Hand a notification to a channel's listeners."""

    incarnation: str
    notification: Notification
    is_late: bool = False
    """Its counter was below the channel's latest."""
    only: RunAddress | str | None = None
    """The one run, or callback's id, that an earlier fan-out could not reach."""

    @property
    def subject(self) -> str:
        """A newer notification replaces a queued one, which a late one must never do."""
        only = self.only.run_id if isinstance(self.only, RunAddress) else self.only or ""
        return f"{self.incarnation}:{self.notification.counter if self.is_late else ''}:{only}"


class Post(BaseJob, tag="post"):
    """Post what a callback holds, until it holds nothing."""

    incarnation: str
    listener_id: str
    registration: str


class PurgeRing(BaseJob, tag="purge_ring"):
    incarnation: str


class FireSchedule(BaseJob, tag="fire_schedule"):
    """Start what a schedule has due."""

    schedule_id: str


class TellSchedule(BaseJob, tag="tell_schedule"):
    """A chain that a schedule started has ended."""

    schedule_id: str
    first_run_id: str
    status: EndStatus
    close_time: datetime


class PurgeSchedule(BaseJob, tag="purge_schedule"):
    incarnation: str


class AdvanceBatch(BaseJob, tag="advance_batch"):
    """Act on a batch's next runs. Once it has ended, delete it when its retention is over."""

    batch_id: str


class Sweep(BaseJob, tag="sweep"):
    """The one standing job. It finds what has outlived its retention, in every namespace."""


Job = (
    Alarm
    | Admit
    | Deliver
    | TellParent
    | StopChild
    | WakeReaders
    | PurgeRecords
    | PurgeRun
    | FanOut
    | Post
    | PurgeRing
    | FireSchedule
    | TellSchedule
    | PurgeSchedule
    | AdvanceBatch
    | Sweep
)


class JobChange(Effect):
    key: str
    job: Job | None
    due_time: datetime


def enqueue(tx: Transaction, subject: str, job: Job, due_time: datetime | None = None) -> None:
    due_time = due_time or tx.now
    if tx.skipped:
        due_time -= tx.skipped
    tx.emit(JobChange(tx.space, f"{job.type}:{subject}", job, due_time))


def dequeue(tx: Transaction, job_type: str, subject: str) -> None:
    """Only saves work: the job may run all the same."""
    tx.emit(JobChange(tx.space, f"{job_type}:{subject}", None, tx.now))
