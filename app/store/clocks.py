"""Looking at a namespace that skips time, and making its clock jump."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

from ..engine.clock import Clock
from ..engine.stored import decoder, encode_state
from ..engine.workflow.state import ExecutionKey
from .database import Connection, Database
from .schema import require_known
from .statements import statement


class Outlook(NamedTuple):
    clock: Clock
    now: datetime
    """The namespace's time."""
    until_next_job: timedelta | None
    is_busy: bool
    """Something in the namespace is waiting for more than time."""
    is_awaited_open: bool


Plan = Callable[[Outlook], timedelta | None]
"""How far to jump, if at all."""


async def _outlook(connection: Connection, namespace: str, awaited: ExecutionKey | None) -> Outlook:
    named = (awaited.kind, awaited.execution_id) if awaited else (None, None)
    rows = await connection.fetch(statement("clock_outlook"), namespace, *named)
    ((state, now, next_time, is_busy, is_open),) = rows
    clock = decoder(Clock).decode(state) if state else Clock()
    return Outlook(clock, now + clock.skipped, next_time and next_time - now, is_busy, is_open)


async def jump(
    database: Database, namespace: str, plan: Plan, awaited: ExecutionKey | None = None
) -> tuple[Outlook, bool]:
    """What it saw, and whether it jumped. It takes the lock only once a jump looks likely."""
    async with database.connection() as connection:
        if not plan(outlook := await _outlook(connection, namespace, awaited)):
            return outlook, False
        await connection.execute("BEGIN")
        require_known(await connection.fetchval(statement("schema_version")))
        await connection.execute(statement("hold_clock"), namespace)
        if step := plan(outlook := await _outlook(connection, namespace, awaited)):
            outlook.clock.skipped += step
            # In microseconds, since an interval's days follow the session's daylight saving.
            arguments = encode_state(outlook.clock), step // timedelta(microseconds=1)
            await connection.execute(statement("skip_time"), namespace, *arguments)
        await connection.execute("COMMIT")
    return outlook, bool(step)
