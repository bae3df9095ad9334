"""Printing. All that comes from the server is escaped, so that it cannot drive a terminal."""

import json
import re
import sys
import unicodedata
from argparse import Namespace
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from typing import Any

from tailrace.client.descriptions import Description

COLUMN_GAP = "  "

# Control characters, line separators, and the marks that reorder what is shown.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_SHORT_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}
_FRACTION = re.compile(r"(?<=^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)\.\d+")


def escaped(text: str) -> str:
    """The escapes are JSON's, so a line of JSON keeps its meaning."""
    return _UNSAFE.sub(lambda it: _SHORT_ESCAPES.get(it[0]) or f"\\u{ord(it[0]):04x}", text)


def as_json(value: object) -> str:
    return escaped(json.dumps(value, ensure_ascii=False))


def as_text(value: object) -> str:
    return escaped(value) if isinstance(value, str) else as_json(value)


def print_lines(lines: Iterable[str]) -> None:
    # As UTF-8 whatever the locale, which could otherwise make a payload unprintable.
    sys.stdout.buffer.write("".join(f"{line}\n" for line in lines).encode(errors="replace"))
    sys.stdout.buffer.flush()


def _cell(name: str, value: object) -> str:
    if value is None:
        return "-"
    return _FRACTION.sub("", as_text(value)) if name.endswith("time") else as_text(value)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    spacing = (char for char in text if not unicodedata.combining(char))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, widths, strict=True)
        yield COLUMN_GAP.join(cell + " " * (width - _width(cell)) for cell, width in cells).rstrip()


def _flattened(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """A row for each leaf that says something, named by its path."""
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _flattened(child, f"{name}.{key}" if name else key)
    elif isinstance(value, list) and all(isinstance(item, dict) for item in value):
        for index, item in enumerate(value):
            yield from _flattened(item, f"{name}[{index}]")
    elif value is not None:
        yield escaped(name), _cell(name, value)


def print_object(given: Namespace, fields: Mapping[str, Any]) -> None:
    print_lines([as_json(fields)] if given.json else _aligned(list(_flattened(fields))))


async def print_list(
    given: Namespace, items: AsyncIterator[Description], columns: Sequence[str]
) -> None:
    """`columns` are fields of the items; a dot reaches into one."""
    rows = [[name.upper().replace(".", "_") for name in columns]]
    listed = 0
    async for item in items:
        if listed == given.limit > 0:
            print(f"tailrace: there are more than {listed}; --limit 0 lists all", file=sys.stderr)
            break
        listed += 1
        if given.json:
            print_lines([as_json(item.raw)])
        else:
            rows.append([_cell(name, _field(item.raw, name)) for name in columns])
    if not given.json:
        print_lines(_aligned(rows))


def _field(fields: Any, path: str) -> object:
    for name in path.split("."):
        fields = fields and fields.get(name)
    return fields


def describe_failure(error: BaseException) -> list[str]:
    """Its message, and then each cause that adds to the line before."""
    lines = [str(error)]
    cause: BaseException | None = error
    while cause is not None and (cause := cause.__cause__) is not None:
        if not lines[-1].endswith(f": {cause}"):
            lines.append(f"  caused by: {cause}")
    return lines
