"""Keeps payloads out of an execution's state, unless they are too small to matter."""

from typing import Any

from msgspec import field
from pydantic_core import to_json

from ..shapes import Failure
from ..stored import State
from ..transaction import Row, Transaction

MAX_INLINE_BYTES = 512


class Stashed(State, omit_defaults=True):
    """A value, or the name of the run's row that holds it."""

    value: Any = None
    row_name: str | None = field(default=None, name="slot")
    size: int | None = None


class StashKey(Row[Stashed], frozen=True):
    run_id: str
    slot: str
    """The row's name within its run. This is the column's released name."""
    shape = Stashed
    is_immutable = True


def stash(tx: Transaction, run_id: str, row_name: str, value: object) -> Stashed:
    if value is None:
        return Stashed()
    if isinstance(value, Failure):
        value = value.model_dump(mode="json")
    if (size := len(to_json(value))) <= MAX_INLINE_BYTES:
        return Stashed(value=value)
    tx.put(StashKey(tx.space, run_id, row_name), Stashed(value=value))
    return Stashed(row_name=row_name, size=size)


def size_of(*values: Stashed | None) -> int:
    """Their bytes, leaving out those that are too small to matter."""
    return sum(value.size or 0 for value in values if value)


def require(tx: Transaction, run_id: str, *values: Stashed | None) -> None:
    tx.require(*(StashKey(tx.space, run_id, it.row_name) for it in values if it and it.row_name))


def unstash(tx: Transaction, run_id: str, stashed: Stashed | None) -> Any:
    if stashed is not None and stashed.row_name is not None:
        stashed = tx.get(StashKey(tx.space, run_id, stashed.row_name))
    return None if stashed is None else stashed.value


def unstash_failure(tx: Transaction, run_id: str, stashed: Stashed | None) -> Failure | None:
    value = unstash(tx, run_id, stashed)
    return None if value is None else Failure.model_validate(value)


def discard(tx: Transaction, run_id: str, *values: Stashed | None) -> None:
    for stashed in values:
        if stashed is not None and stashed.row_name is not None:
            tx.put(StashKey(tx.space, run_id, stashed.row_name), None)
