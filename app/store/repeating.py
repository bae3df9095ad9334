"""Running one named query for many sets of arguments, in one statement."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from pydantic_core import to_json

from .database import Connection
from .statements import statement

# So that no one statement, or the decoding of its answer, takes long.
MAX_REPEATS_PER_STATEMENT = 500


async def fetch_each(
    connection: Connection, name: str, types: tuple[str, ...], arguments: Sequence[Sequence[Any]]
) -> list[Sequence[Any]]:
    """The query's rows for each set of arguments. `types` are those of its parameters."""
    if len(arguments) == 1:
        return [await connection.fetch(statement(name), *arguments[0])]
    found: list[Sequence[Any]] = []
    for start in range(0, len(arguments), MAX_REPEATS_PER_STATEMENT):
        columns = zip(*arguments[start : start + MAX_REPEATS_PER_STATEMENT], strict=True)
        arrays = [
            [to_json(it).decode() for it in column] if kind == "text[]" else column
            for kind, column in zip(types, columns, strict=True)
        ]
        found += [row[0] for row in await connection.fetch(repeated(name, types), *arrays)]
    return found


@cache
def repeated(name: str, types: tuple[str, ...]) -> str:
    """It takes an array for each parameter. PostgreSQL has no arrays of lists, so those are JSON.

    The query stays a subquery of its own, and so is planned as it would be alone.
    """
    arrays, names, values = [], [], []
    for number, kind in enumerate(types, 1):
        given = f"given_{number}"
        arrays.append(f"${number}::{'jsonb' if kind == 'text[]' else kind}[]")
        names.append(given)
        value = f"ARRAY(SELECT jsonb_array_elements_text({given}))" if kind == "text[]" else given
        values.append(f"{value} AS {given}")
    query = re.sub(r"\$(\d+)", r"asked.given_\1", statement(name))
    return f"""
        SELECT ARRAY(SELECT found FROM ({query}) found) FROM (
            SELECT {", ".join(values)}
            FROM unnest({", ".join(arrays)}) WITH ORDINALITY AS u ({", ".join(names)}, ordinal)
            ORDER BY ordinal OFFSET 0
        ) asked"""
