"""Keeps payloads out of an execution's state, unless they are too small to matter."""

from typing import Any

from pydantic_core import to_json

from ..shapes import Failure
from ..stored import State
from ..transaction import Row, Transaction

MAX_INLINE_BYTES = 512


class Stashed(State):
    """A value, or the slot of the run's row that holds it."""

    value: Any = None
    slot: str | None = None
    size: int | None = None


class StashKey(Row[Stashed], frozen=True):
    run_id: str
    slot: str
    shape = Stashed


def stash(tx: Transaction, run_id: str, slot: str, value: object) -> Stashed:
    if isinstance(value, Failure):
        value = value.model_dump(mode="json")
    if (size := len(to_json(value))) <= MAX_INLINE_BYTES:
        return Stashed(value=value)
    tx.put(StashKey(tx.space, run_id, slot), Stashed(value=value))
    return Stashed(slot=slot, size=size)


def unstash(tx: Transaction, run_id: str, stashed: Stashed | None) -> Any:
    if stashed is not None and stashed.slot is not None:
        stashed = tx.get(StashKey(tx.space, run_id, stashed.slot))
    return None if stashed is None else stashed.value


def unstash_failure(tx: Transaction, run_id: str, stashed: Stashed | None) -> Failure | None:
    value = unstash(tx, run_id, stashed)
    return None if value is None else Failure.model_validate(value)


def discard(tx: Transaction, run_id: str, *values: Stashed | None) -> None:
    for stashed in values:
        if stashed is not None and stashed.slot is not None:
            tx.put(StashKey(tx.space, run_id, stashed.slot), None)
