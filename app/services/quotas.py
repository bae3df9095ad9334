"""Request rates, open long polls and memory, limited per namespace on this node."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from enum import Enum, auto

from ..engine.errors import Exhausted
from ..engine.namespace import Namespace
from .memory import MemoryBudget


class Quota(Enum):
    """What kind of load a route is. Under `frontend.namespaceRPS` the later ones give way."""

    REPLY = auto()
    """A worker's reply or heartbeat, which finishes work that is already paid for."""
    WRITE = auto()
    READ = auto()
    VISIBILITY = auto()
    """A list or a count: a read that is also under `frontend.visibilityRPS`."""
    POLL = auto()
    CONTROL = auto()
    """About the namespace itself. Never limited or forwarded, so a bad setting can be undone."""


# The share of a second's allowance that each class must leave for those above it.
_RESERVED_SHARE = {
    Quota.REPLY: 0.0,
    Quota.WRITE: 0.2,
    Quota.READ: 0.4,
    Quota.VISIBILITY: 0.4,
    Quota.POLL: 0.6,
}


@dataclass(slots=True)
class Bucket:
    """A token bucket that holds one second's worth. The rate may change between calls."""

    spent: float = 0.0
    time_seconds: float = field(default_factory=time.monotonic)

    def take(self, per_second: int, reserved_share: float = 0.0) -> bool:
        now = time.monotonic()
        refill = (now - self.time_seconds) * per_second
        self.spent = max(0.0, min(self.spent, per_second) - refill)
        self.time_seconds = now
        if self.spent > (per_second - 1) * (1 - reserved_share):
            return False
        self.spent += 1
        return True


class Quotas:
    """A limit of 0 is no limit."""

    def __init__(self) -> None:
        self._requests: defaultdict[str, Bucket] = defaultdict(Bucket)
        self._lists: defaultdict[str, Bucket] = defaultdict(Bucket)
        self._notifies: defaultdict[str, Bucket] = defaultdict(Bucket)
        self.open_long_polls: Counter[str] = Counter()
        self.memory = MemoryBudget()

    def admit(self, namespace: Namespace, quota: Quota) -> None:
        name, limits = namespace.name, namespace.frontend
        rate = limits.visibility_rps
        if quota is Quota.VISIBILITY and rate and not self._lists[name].take(rate):
            raise _over(name, "frontend.visibilityRPS", rate)
        rate = limits.namespace_rps
        if not rate or quota is Quota.CONTROL:
            return
        if not self._requests[name].take(rate, _RESERVED_SHARE[quota]):
            raise _over(name, "frontend.namespaceRPS", rate)

    def admit_notify(self, namespace: Namespace) -> None:
        rate = namespace.channel.notify_per_second
        if not self._notifies[namespace.name].take(rate):
            raise _over(namespace.name, "channel.notifyPerSecond", rate)

    @contextmanager
    def long_poll(self, namespace: Namespace) -> Iterator[None]:
        name, limit = namespace.name, namespace.frontend.max_concurrent_long_polls
        if limit and self.open_long_polls[name] >= limit:
            raise _over(name, "frontend.maxConcurrentLongPolls", limit)
        self.open_long_polls[name] += 1
        try:
            yield
        finally:
            self.open_long_polls[name] -= 1


def _over(namespace: str, setting: str, value: int) -> Exhausted:
    return Exhausted(
        f"The namespace {namespace!r} is at its {setting} of {value}: try again shortly, "
        "or raise the setting.",
        retry_after=timedelta(seconds=1),
        limit=setting,
    )
