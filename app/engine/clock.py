"""The clock of a namespace that skips time, for tests.

Such a namespace's time is the database's plus all that it has skipped. Every operation there locks
the clock's row, so none can straddle a jump. Jobs stay in the database's time, and a jump brings
them forward. No other namespace reads the row.
"""

from datetime import datetime, timedelta
from typing import Self

from pydantic import AwareDatetime, ConfigDict, model_validator

from .durations import MAX_WAIT, Duration, Wait
from .errors import WrongState
from .namespace import Namespace
from .shapes import Flag, Shape
from .stored import State
from .transaction import Lockable, Transaction

# Keeps every deadline within the years that a time can have.
MAX_SKIPPED = timedelta(days=365_000)


class Clock(State):
    skipped: timedelta = timedelta(0)
    auto_skip: bool = True


class ClockKey(Lockable[Clock], frozen=True):
    shape = Clock


class ClockDescription(Shape):
    now: datetime
    """The namespace's time."""
    skipped_seconds: float
    """How far that is ahead of the database's."""
    auto_skip: bool


class ClockChange(Shape):
    auto_skip: Flag
    """Whether the clock jumps by itself while a call waits for a result."""


class AdvanceClockRequest(Shape):
    model_config = ConfigDict(json_schema_extra={"examples": [{"duration": "30d"}]})

    duration: Duration | None = None
    """How far to move it."""
    to_time: AwareDatetime | None = None
    """Or where to move it to, which is safe to repeat. A time that has passed moves nothing."""
    force: Flag = False
    """Jump there in one step, even if tasks are waiting or running. Their timeouts may pass."""
    wait: Wait = MAX_WAIT
    """How long the call may take."""

    @model_validator(mode="after")
    def _has_one_goal(self) -> Self:
        if (self.duration is None) == (self.to_time is None):
            raise ValueError("give one of duration and to_time")
        return self


class AdvanceClockResponse(ClockDescription):
    reached: bool
    """False if `wait` ran out first, because some task did not finish."""


def require_skipping(namespace: Namespace) -> None:
    if not namespace.testing.time_skipping:
        raise WrongState(
            f"The namespace {namespace.name!r} keeps real time. For tests, create one with the "
            "setting testing.timeSkipping.",
            reason="time_skipping_off",
        )


def set_time(tx: Transaction, *, may_write: bool) -> None:
    """Gives the transaction its namespace's time. The first write makes the row to lock."""
    clock = tx.look(key := ClockKey(tx.space))
    if clock is not None:
        tx.skipped = clock.skipped
        tx.now += clock.skipped
    elif may_write:
        tx.put(key, Clock())


def describe(tx: Transaction) -> ClockDescription:
    clock = tx.look(ClockKey(tx.space)) or Clock()
    seconds = clock.skipped.total_seconds()
    return ClockDescription(now=tx.now, skipped_seconds=seconds, auto_skip=clock.auto_skip)


def change(tx: Transaction, request: ClockChange) -> ClockDescription:
    tx.put(
        ClockKey(tx.space), Clock(skipped=tx.skipped or timedelta(0), auto_skip=request.auto_skip)
    )
    return describe(tx)
