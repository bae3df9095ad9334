"""Checks stored data against its invariants. Each row of an `audit_` statement is a violation."""

from dataclasses import dataclass

from ..engine.errors import WrongState
from .database import Connection, Database
from .migrations import pending_migrations
from .statements import statements

PREFIX = "audit_"
MAX_VIOLATIONS_PER_CHECK = 100


@dataclass(frozen=True)
class Violation:
    check: str
    row: str

    def __str__(self) -> str:
        return f"{self.check}: {self.row}"


def checks() -> dict[str, str]:
    return {
        name.removeprefix(PREFIX): text
        for name, text in statements().items()
        if name.startswith(PREFIX)
    }


async def find_violations(connection: Connection, namespace: str | None) -> list[Violation]:
    """Looks at one namespace, or at all. Safe beside running servers: a check is one snapshot."""
    return [
        Violation(name, " ".join(f"{column}={value!r}" for column, value in row.items()))
        for name, text in checks().items()
        for row in await connection.fetch(
            f"SELECT * FROM ({text}) AS violation LIMIT {MAX_VIOLATIONS_PER_CHECK}", namespace
        )
    ]


async def audit(database: Database, namespace: str | None = None) -> list[Violation]:
    async with database.upkeep("BEGIN READ ONLY") as connection:
        if await pending_migrations(connection):
            raise WrongState("the schema is missing or out of date: run `tailrace-server migrate`")
        return await find_violations(connection, namespace)
