"""Every statement, by name.

Those in `sql/queries` each start at a line `-- name: its_name`. Those that read and write rows by
key are generated from the declarations in `tables`.
"""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries `sql/` inside the package; a checkout has it beside the package.
SQL_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"

_HEADING = re.compile(r"^-- name: (\w+)[ \t]*$", re.MULTILINE)
_LITERAL_OR_COMMENT = re.compile(r"('[^']*')|--.*")

# Release 0.1 does not check the schema while it runs. The database knows a 0.1 node by the lack of
# this comment in its statements, and refuses its writes.
TAG = "/* tailrace */ "


@cache
def statements() -> Mapping[str, str]:
    # Imported late: the tables load the whole engine, which a start does while PostgreSQL comes up.
    from .tables import TABLES

    found = {name: text for table in TABLES.values() for name, text in table.statements().items()}
    for path in sorted((SQL_FOLDER / "queries").glob("*.sql")):
        _, *parts = _HEADING.split(path.read_text(encoding="utf-8"))
        for name, text in zip(parts[::2], parts[1::2], strict=True):
            if name in found:
                raise ValueError(f"{path.name} names a second statement {name}")
            found[name] = _LITERAL_OR_COMMENT.sub(r"\1", text).strip().removesuffix(";")
    return found


@cache
def statement(name: str) -> str:
    return TAG + statements()[name]
