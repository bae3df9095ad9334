"""Looking at limits, and overriding them."""

from datetime import datetime

from pydantic import AwareDatetime

from ..durations import Duration
from ..shapes import Shape
from ..transaction import Lookup, Transaction
from . import limits
from .limits import LimitKey, LimitState, Override
from .options import LimitNumbers


class OverrideLimitRequest(LimitNumbers):
    """What is left out stays as it is, and a null removes that part of the override."""

    paused_until: AwareDatetime | None = None
    """Nothing starts before this time. What is running goes on."""


class LimitDescription(Shape):
    key: str
    concurrency: int | None
    rate: int | None
    period: Duration | None
    """These three are the numbers in force."""
    overridden: bool
    paused_until: datetime | None
    running: int
    waiting: int
    recent_starts: int
    """How many starts count against the rate now."""
    full: bool
    """Nothing more may start now."""


class LimitList(Shape):
    limits: list[LimitDescription]
    next_page_token: str | None


class LimitsAfter(Lookup[list[tuple[str, LimitState]]], frozen=True):
    """The limits that are in use, in the order of their keys."""

    after: str
    limit: int


def description(key: str, state: LimitState, now: datetime) -> LimitDescription:
    return LimitDescription(
        key=key,
        **dict(state.numbers),
        overridden=state.override is not None and state.override.numbers != LimitNumbers(),
        paused_until=state.paused_until(now),
        running=state.running,
        waiting=state.waiting,
        recent_starts=sum(it.count for it in state.recent_starts(now)),
        full=not state.room(now),
    )


def describe(tx: Transaction, key: LimitKey) -> LimitDescription:
    return description(key.key, tx.look(key) or LimitState(LimitNumbers()), tx.now)


def override(tx: Transaction, key: LimitKey, request: OverrideLimitRequest) -> LimitDescription:
    state = limits.get_or_create(tx, key.key)
    old = state.override or Override(LimitNumbers())
    given = request.model_fields_set
    rated = request if given & {"rate", "period"} else old.numbers
    concurrency = request.concurrency if "concurrency" in given else old.numbers.concurrency
    state.override = Override(
        LimitNumbers(concurrency=concurrency, rate=rated.rate, period=rated.period),
        request.paused_until if "paused_until" in given else old.paused_until,
    )
    return description(key.key, state, tx.now)


def remove_override(tx: Transaction, key: LimitKey) -> LimitDescription:
    if state := tx.get(key):
        state.override = None
    return describe(tx, key)
