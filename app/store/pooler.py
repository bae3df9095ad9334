"""Connections through a pooler, which lends a different session to each transaction.

Nothing may be left on such a session, so each transaction sets what a direct one sets only once.
"""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeAlias

import asyncpg

from .statements import statement

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.Connection[asyncpg.Record]
else:
    Connection = asyncpg.Connection


class PoolerConnection(Connection):
    async def execute(self, query: str, *args: object, timeout: float | None = None) -> str:
        if query.startswith("BEGIN"):
            # The caller's own settings come last, so that they win.
            begin, _, settings = query.partition(";")
            isolation = "" if "ISOLATION" in begin else " ISOLATION LEVEL READ COMMITTED"
            query = f"BEGIN{isolation}{begin.removeprefix('BEGIN')}; "
            query += f"{statement('limit_transaction')};{settings}"
        return await super().execute(query, *args, timeout=timeout)


def is_pooled(connection: Connection) -> bool:
    """The driver's metaclass makes `isinstance` true of every connection, for any subclass."""
    return issubclass(type(connection), PoolerConnection)


def _in_a_transaction(method: Callable[..., Awaitable[Any]]) -> Any:
    async def run(connection: Connection, query: str, *args: object, **options: Any) -> Any:
        if connection.is_in_transaction() or query.startswith("BEGIN"):
            return await method(connection, query, *args, **options)
        timeout = options.get("timeout")
        await connection.execute("BEGIN", timeout=timeout)
        try:
            result = await method(connection, query, *args, **options)
        except asyncpg.PostgresError:
            if not connection.is_closed():
                await connection.execute("ROLLBACK", timeout=timeout)
            raise
        await connection.execute("COMMIT", timeout=timeout)
        return result

    return run


class IsolatingPoolerConnection(PoolerConnection):
    """For a database whose default isolation is stricter than read committed.

    A statement outside a transaction would run at that default, so each gets a transaction of its
    own, at the cost of two more round trips.
    """

    execute = _in_a_transaction(PoolerConnection.execute)
    fetch = _in_a_transaction(PoolerConnection.fetch)
    fetchrow = _in_a_transaction(PoolerConnection.fetchrow)
    fetchval = _in_a_transaction(PoolerConnection.fetchval)
