"""The named statements in `sql/queries`. Each starts at a line `-- name: its_name`."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries `sql/` inside the package; a checkout has it beside the package.
SQL_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"

_HEADING = re.compile(r"^-- name: (\w+)[ \t]*$", re.MULTILINE)
_LITERAL_OR_COMMENT = re.compile(r"('[^']*')|--.*")


@cache
def statements() -> Mapping[str, str]:
    found: dict[str, str] = {}
    for path in sorted((SQL_FOLDER / "queries").glob("*.sql")):
        _, *parts = _HEADING.split(path.read_text(encoding="utf-8"))
        for name, text in zip(parts[::2], parts[1::2], strict=True):
            if name in found:
                raise ValueError(f"{path.name} names a second statement {name}")
            found[name] = _LITERAL_OR_COMMENT.sub(r"\1", text).strip().removesuffix(";")
    return found


def statement(name: str) -> str:
    return statements()[name]
