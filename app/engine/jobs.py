"""Later work is a row, written in the transaction that calls for it.

A job may run late or more than once, so each checks that it still applies. Enqueueing a key that is
already queued replaces that job, and one that is running then runs again.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from app.engine.channel.notification import LinkedTo, Notification
from app.engine.shapes import State
from app.engine.transaction import Effect, Transaction

ExecutionKind = Literal["workflow", "activity"]


class Alarm(State):
    """An execution's earliest deadline: a timer, a timeout or the end of a backoff."""

    type: Literal["alarm"] = "alarm"
    kind: ExecutionKind
    execution_id: str
    run_id: str


class Deliver(State):
    """Carry out, in order, the commands of one task that reach other workflows."""

    type: Literal["deliver"] = "deliver"
    workflow_id: str
    run_id: str
    event_ids: list[int]


class TellParent(State):
    type: Literal["tell_parent"] = "tell_parent"
    run_id: str


class StopChild(State):
    type: Literal["stop_child"] = "stop_child"
    workflow_id: str
    first_run_id: str
    policy: Literal["terminate", "request_cancel"]


class WakeReaders(State):
    type: Literal["wake_readers"] = "wake_readers"
    incarnation: str


class PurgeRecords(State):
    """Delete the records below an offset, or with none, all that a stream has left."""

    type: Literal["purge_records"] = "purge_records"
    incarnation: str
    below_offset: int | None = None


class PurgeRun(State):
    type: Literal["purge_run"] = "purge_run"
    run_id: str


class FanOut(State):
    """Hand a notification to a channel's listeners."""

    type: Literal["fan_out"] = "fan_out"
    incarnation: str
    notification: Notification
    is_late: bool = False
    """Its counter was below the channel's latest."""
    only: LinkedTo | str | None = None
    """The one run, or callback's id, that an earlier fan-out could not reach."""

    @property
    def subject(self) -> str:
        """A newer notification replaces a queued one, which a late one must never do."""
        only = self.only.run_id if isinstance(self.only, LinkedTo) else self.only or ""
        return f"{self.incarnation}:{self.notification.counter if self.is_late else ''}:{only}"


class Post(State):
    """Post what a callback holds, until it holds nothing."""

    type: Literal["post"] = "post"
    incarnation: str
    listener_id: str
    registration: str


class PurgeRing(State):
    type: Literal["purge_ring"] = "purge_ring"
    incarnation: str


class Sweep(State):
    """The one standing job. It finds what has outlived its retention, in every namespace."""

    type: Literal["sweep"] = "sweep"


Job = Annotated[
    Alarm
    | Deliver
    | TellParent
    | StopChild
    | WakeReaders
    | PurgeRecords
    | PurgeRun
    | FanOut
    | Post
    | PurgeRing
    | Sweep,
    Field(discriminator="type"),
]


@dataclass(slots=True)
class JobChange(Effect):
    key: str
    job: Job | None
    due_time: datetime


def enqueue(tx: Transaction, subject: str, job: Job, due_time: datetime | None = None) -> None:
    tx.emit(JobChange(tx.space, f"{job.type}:{subject}", job, due_time or tx.now))


def dequeue(tx: Transaction, job_type: str, subject: str) -> None:
    """Only saves work: the job may run all the same."""
    tx.emit(JobChange(tx.space, f"{job_type}:{subject}", None, tx.now))
