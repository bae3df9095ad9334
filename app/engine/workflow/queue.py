"""Task queues. A queue is the pending rows whose ticket names it."""

from datetime import datetime
from typing import Literal, NamedTuple

from msgspec import field

from ..jobs import ExecutionKind
from ..stored import State
from .options import DEFAULT_PRIORITY, Limit

QueueKind = Literal["workflow", "activity"]

RAMP_BUCKETS = 100
MAX_TASKS_PER_POLL = 100


class Queue(NamedTuple):
    namespace: str
    kind: QueueKind
    name: str


class Poller(NamedTuple):
    identity: str | None
    request_id: str | None
    build_id: str | None = None


class Ticket(State, kw_only=True, omit_defaults=True):
    """A task's place on its queue, and once it is taken, the poll that has it."""

    queue_kind: QueueKind
    task_queue: str
    kind: ExecutionKind
    execution_id: str
    queued_time: datetime
    payload_bytes: int = 0
    priority: int = DEFAULT_PRIORITY
    fairness: int = 0
    """A hash of the fairness key. Keys take turns in the order of their hashes."""
    build_id: str = ""
    """The build that it is pinned to, if any."""
    ramp_bucket: int | None = None
    """Set if it goes to the queue's current or ramping build. The bucket decides which."""
    limits: list[Limit] = field(default_factory=list)
    blocked_by: str = ""
    """The key of the limit that it waits behind, out of the sight of polls."""
    is_taken: bool = False
    poll_id: str | None = None

    @property
    def is_ready(self) -> bool:
        return not (self.is_taken or self.blocked_by)

    def suits(self, build_id: str | None, buckets: range) -> bool:
        """Whether a worker of this build, which serves these ramp buckets, may take it."""
        if self.build_id:
            return self.build_id == build_id
        return self.ramp_bucket is None or self.ramp_bucket in buckets
