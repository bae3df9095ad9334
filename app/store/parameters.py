"""Rows as a statement's parameters: one array for each column.

An empty array reads as nulls, so it stands for a column that has nothing else.
"""

import re
from collections.abc import Container, Iterable, Sequence

from msgspec import json

Columns = tuple[object, ...]

# JSON and PostgreSQL's arrays quote text alike, but for control characters.
_MAY_ESCAPE_CONTROL = re.compile(r"\\[bfnrtu]")
_encode = json.Encoder().encode


def arrays(rows: Iterable[Columns]) -> list[Columns]:
    """For parameters such as `$1::bigint[]`."""
    return [
        () if column[0] is None and column.count(None) == len(column) else column
        for column in zip(*rows, strict=True)
    ]


def literals(rows: Iterable[Columns], binary: Container[int] = ()) -> list[object]:
    """For parameters such as `$1::text::bigint[]`, but `$1::bytea[]` at the places in `binary`.

    The driver takes longer over each element of an array than the rules take to make it, so the
    statements that every write uses get their arrays as text.
    """
    return [
        column if place in binary else literal(column)
        for place, column in enumerate(zip(*rows, strict=True))
    ]


def literal(values: Sequence[object]) -> str:
    """An array of text, numbers, booleans or times, with None for null."""
    text = _encode(values).decode()
    if "\\" in text and _MAY_ESCAPE_CONTROL.search(text):
        return "{" + ",".join(map(_quoted, values)) + "}"
    return "{" + text[1:-1] + "}"


def _quoted(value: object) -> str:
    if value is None:
        return "null"
    return '"' + str(value).replace("\\", "\\\\").replace('"', '\\"') + '"'
