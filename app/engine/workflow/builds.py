"""Which build of the workers a task queue sends new runs to."""

from typing import Annotated

from pydantic import Field

from ..shapes import Name, Shape
from ..stored import State
from ..transaction import Lockable, Lookup, Transaction
from .queue import RAMP_BUCKETS, QueueKind


class Ramp(Shape):
    build_id: Name
    percent: Annotated[int, Field(strict=True, ge=0, le=RAMP_BUCKETS)]
    """Its share of new runs, chosen by a hash of the workflow id."""


class BuildRouting(Shape):
    """Where new runs go. It replaces what was set, and with neither field they go to any worker."""

    current: Name | None = None
    ramp: Ramp | None = None

    def build_for(self, bucket: int) -> str | None:
        return self.ramp.build_id if self.ramp and bucket < self.ramp.percent else self.current

    def buckets_for(self, build_id: str | None) -> range:
        """The ramp buckets whose tasks a worker of this build may take."""
        edge = self.ramp.percent if self.ramp else 0
        is_ramping = self.ramp is not None and self.ramp.build_id == build_id
        takes_the_rest = self.current in (None, build_id)
        return range(0 if is_ramping else edge, RAMP_BUCKETS if takes_the_rest else edge)


class QueueBuilds(State):
    routing: BuildRouting


class BuildsKey(Lockable[QueueBuilds], frozen=True):
    task_queue: str
    shape = QueueBuilds


class ActiveBuilds(Lookup[set[tuple[QueueKind, str, str]]], frozen=True):
    """The kind, queue and build of each worker that has just polled one of these queues."""

    task_queues: frozenset[str]


def set_routing(tx: Transaction, key: BuildsKey, routing: BuildRouting) -> None:
    tx.get(key)
    tx.put(key, QueueBuilds(routing) if routing.current or routing.ramp else None)


def routing_of(tx: Transaction, key: BuildsKey) -> BuildRouting:
    builds = tx.peek(key)
    return builds.routing if builds else BuildRouting()
