"""What is stored of a batch operation."""

from datetime import datetime
from typing import NamedTuple

from msgspec import field

from ..stored import State
from ..transaction import Lockable, Row
from .calls import BatchFailure, BatchStatus, StartBatchRequest

MAX_RUNS = 200_000
RUNS_PER_PAGE = 500
MAX_KEPT_FAILURES = 20


class Batch(State, kw_only=True):
    batch_id: str
    incarnation: str
    request: StartBatchRequest
    status: BatchStatus = "running"
    start_time: datetime
    close_time: datetime | None = None
    count: int
    taken_count: int = 0
    """How many runs have been taken from the pages."""
    in_hand: list[str] = field(default_factory=list)
    """The ids of the runs that have been taken, and not yet acted on."""
    step_time: datetime
    pause_seconds: float = 0
    """How long after `step_time` the next step may come."""
    done: int = 0
    failed: int = 0
    skipped: int = 0
    failures: list[BatchFailure] = field(default_factory=list)


class BatchKey(Lockable[Batch], frozen=True):
    batch_id: str
    shape = Batch


class BatchPage(State):
    run_ids: list[str]


class BatchPageKey(Row[BatchPage], frozen=True):
    """Some of the runs that matched when the batch started. The batch guards it."""

    incarnation: str
    number: int
    shape = BatchPage
    is_immutable = True


class Target(NamedTuple):
    run_id: str
    execution_id: str
    first_run_id: str
