"""Rows as a statement's parameters: one array for each column.

An empty array reads as nulls, so it stands for a column that has nothing else.
"""

import re
from collections.abc import Iterable, Sequence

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


def literals(rows: Iterable[Columns], binary: Sequence[int] = ()) -> list[object]:
    """For parameters such as `$1::text::bigint[]`, but `$1::bytea[]` at the places in `binary`.

    The driver takes longer over each element of an array than the rules take to make it, so the
    statements that every write uses get their arrays as text.
    """
    columns = list(zip(*rows, strict=True))
    places = [place for place in binary if place < len(columns)]
    natives = [columns.pop(place) for place in reversed(places)]
    # All the columns are encoded in one call, unless some text in them would confuse that.
    text = _encode(columns).decode()
    parameters: list[object] = [*("{" + text[2:-2] + "}").replace("],[", "}\n{").split("\n")]
    if len(parameters) != len(columns) or ("\\" in text and _MAY_ESCAPE_CONTROL.search(text)):
        parameters = [literal(column) for column in columns]
    for place in places:
        parameters.insert(place, natives.pop())
    return parameters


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
