"""Several named statements as one, so that a batch costs one round trip.

Each such statement takes its rows from one `unnest`, with an array for each column. Setting that up
costs PostgreSQL more than writing a row does. So where every statement has just one row, the arrays
are replaced by that row's values.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from .parameters import Columns, literals
from .statements import statement

MAX_CACHED_COMBINATIONS = 256

_PARAMETER = re.compile(r"\$(\d+)")
_ARRAY = re.compile(r"\$(\d+)::(?:text::)?(\w+)\[\]")
_ROW_SOURCE = re.compile(r"FROM unnest\(([^()]*)\)")


class Steps(NamedTuple):
    """Named statements, in order."""

    names: tuple[str, ...]
    has_single_rows: bool = False


class Bound(NamedTuple):
    steps: Steps
    parameters: Sequence[object]


def bind(rows_by_name: Mapping[str, Sequence[Columns]]) -> Bound:
    """Each statement has at least one row."""
    names = tuple(rows_by_name)
    if sum(map(len, rows_by_name.values())) == len(names):
        return Bound(Steps(names, True), [*chain(*chain(*rows_by_name.values()))])
    parameters: list[object] = []
    for name, rows in rows_by_name.items():
        parameters += literals(rows, _binary_places(name))
    return Bound(Steps(names), parameters)


@cache
def _binary_places(name: str) -> Sequence[int]:
    arrays = _ARRAY.findall(statement(name))
    return sorted(int(number) - 1 for number, kind in arrays if kind == "bytea")


@lru_cache(MAX_CACHED_COMBINATIONS)
def combined_writes(steps: Steps) -> str:
    """One statement that makes the writes in order, and takes all their parameters.

    None sees what another wrote, so no two may touch the same row.
    """
    texts = zip(steps.names, renumbered(texts_of(steps)), strict=True)
    writes = [f"{name} AS ({text} RETURNING true)" for name, text in texts]
    # PostgreSQL would run steps that nothing reads in an order of its own.
    counts = [f"(SELECT count(*) FROM {name})" for name in steps.names]
    return f"WITH {', '.join(writes)} SELECT {', '.join(counts)}"


@lru_cache(MAX_CACHED_COMBINATIONS)
def combined_reads(*names: str, with_clock: bool = False) -> str:
    """Named queries of one column each as one statement, whose one row has an array for each.

    The columns of the statement `clock` may follow.
    """
    arrays = [f"ARRAY({text})" for text in renumbered(map(statement, names))]
    clock = f", clock.* FROM ({statement('clock')}) clock" if with_clock else ""
    return f"SELECT {', '.join(arrays)}{clock}"


def texts_of(steps: Steps, only_if: str | None = None) -> Iterator[str]:
    """With `only_if`, a statement has no rows unless that condition holds."""
    gate = f"(SELECT WHERE {only_if}) gate, " if only_if else ""
    for name in steps.names:
        before, arrays, after = _ROW_SOURCE.split(statement(name))
        values = _ARRAY.sub(r"$\1::\2", arrays)
        source = f"(VALUES ({values}))" if steps.has_single_rows else f"unnest({arrays})"
        yield f"{before}FROM {gate}{source}{after}"


def renumbered(texts: Iterable[str]) -> Iterator[str]:
    """Each statement, with its parameters numbered on from those of the one before."""
    taken = 0
    for text in texts:
        parts = _PARAMETER.split(text)
        numbers = [taken + int(number) for number in parts[1::2]]
        parts[1::2] = [f"${number}" for number in numbers]
        taken = max(numbers)
        yield "".join(parts)
