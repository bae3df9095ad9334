"""What the database's own state and defaults may be, with and without PgBouncer."""

import asyncio
from contextlib import closing, nullcontext

import asyncpg
import pytest

from app.store.connector import Connector, Unreachable
from app.store.database import Database as Pool
from tests.support import Database, eventually_async
from tests.support.pooler import pgbouncer

ISOLATION = "SELECT current_setting('transaction_isolation')"
WAITERS = "SELECT count(*) FROM pg_locks WHERE NOT granted"


async def test_a_promotion_and_a_fence_are_seen_through_a_pooler(start_postgres):
    primary = start_postgres()
    name = primary.create_database().name
    standby = start_postgres(copy_of=primary)
    with pgbouncer(Database(standby, name)) as url, closing(Pool(url)) as pool:
        with pytest.raises(Unreachable, match="read-only"):
            await Connector(url).connect()
        assert standby.admin.value("SELECT pg_promote()")
        assert await pool.is_ready()

        standby.admin.execute("ALTER SYSTEM SET default_transaction_read_only = on")
        standby.admin.execute("SELECT pg_reload_conf()")

        async def is_refused():
            return not await pool.is_ready()

        await eventually_async(is_refused)
        with pytest.raises(Unreachable, match="read-only"):
            await Connector(url).connect()


async def test_a_pooler_with_every_session_lent_is_full_and_not_gone(database):
    with pgbouncer(database) as url:
        connector = Connector(f"{url}?connect_timeout=1")
        holders = [await connector.connect() for _ in range(3)]
        for holder in holders:
            await holder.execute("BEGIN")
        with pytest.raises(Unreachable) as caught:
            await connector.connect()
        assert caught.value.is_full
        for holder in holders:
            holder.terminate()


@pytest.mark.parametrize("default", ["serializable", "repeatable read"])
@pytest.mark.parametrize("is_pooled", [False, True], ids=["direct", "pooled"])
async def test_sessions_set_their_own_isolation(database, default, is_pooled):
    database.execute("CREATE TABLE counter AS SELECT 0 AS value")
    database.execute(
        f"ALTER DATABASE {database.name} SET default_transaction_isolation = '{default}'"
    )
    with (
        pgbouncer(database) if is_pooled else nullcontext(database.url) as url,
        closing(Pool(url)) as pool,
    ):
        async with pool.connection() as connection:
            with pytest.raises(asyncpg.DivisionByZeroError):
                await connection.fetchrow("SELECT 1 / 0")
            assert await connection.fetchval(ISOLATION) == "read committed"
            for begin, level in {
                "BEGIN": "read committed",
                "BEGIN READ ONLY": "read committed",
                "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY": "repeatable read",
            }.items():
                await connection.execute(begin)
                assert await connection.fetchval(ISOLATION) == level
                await connection.execute("COMMIT")

            # At a stricter level, a statement that waited for this writer would fail.
            database.execute("BEGIN; UPDATE counter SET value = value + 1")
            waiting = asyncio.create_task(
                connection.execute("UPDATE counter SET value = value + $1", 10)
            )
            await eventually_async(lambda: asyncio.to_thread(database.value, WAITERS))
            database.execute("COMMIT")
            await waiting
            assert not connection.is_in_transaction()
    assert database.value("SELECT value FROM counter") == 11
