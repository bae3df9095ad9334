"""How much work is waiting in the whole database."""

from typing import NamedTuple

from .database import Database
from .statements import statement

MAX_COUNTED_ROWS = 100_000


class Waiting(NamedTuple):
    items: int = 0
    oldest_age_seconds: float = 0.0


async def measure(database: Database) -> dict[str, Waiting]:
    async with database.connection() as connection:
        rows = await connection.fetch(statement("measure_backlogs"), MAX_COUNTED_ROWS)
    nothing = dict.fromkeys(("job", "workflow_task", "activity_task"), Waiting())
    return nothing | {kind: Waiting(count, age_seconds) for kind, count, age_seconds in rows}
