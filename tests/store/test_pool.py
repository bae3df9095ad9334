import asyncio
import math
import random
from contextlib import AsyncExitStack

import asyncpg
import pytest

from app.engine.errors import Invalid, NotFound, Unavailable
from app.store import database as pool_module
from app.store import silence
from app.store.database import Conflict, Database
from tests.support import eventually_async, free_port
from tests.support.pooler import pgbouncer
from tests.support.proxy import Relay

SESSIONS = """
    SELECT state FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'tailrace'
"""


async def ask(pool, query, *arguments):
    async with pool.connection() as connection:
        return await connection.fetchval(query, *arguments)


async def transact(pool, *queries):
    async with pool.connection() as connection:
        for query in ("BEGIN", *queries, "COMMIT"):
            await connection.execute(query)


@pytest.fixture
def pool(open_pool, database):
    database.execute("CREATE TABLE things (id int PRIMARY KEY); INSERT INTO things VALUES (1)")
    return open_pool(pool_size=5)


async def test_a_lost_race_is_a_conflict_and_the_connection_is_kept(pool):
    pid = await ask(pool, "SELECT pg_backend_pid()")
    with pytest.raises(Conflict):
        await transact(pool, "INSERT INTO things VALUES (2)", "INSERT INTO things VALUES (1)")
    assert await ask(pool, "SELECT count(*) FROM things") == 1
    assert await ask(pool, "SELECT pg_backend_pid()") == pid


async def test_other_database_errors_pass_through(pool):
    with pytest.raises(asyncpg.DivisionByZeroError):
        await ask(pool, "SELECT 1 / 0")


async def test_a_transaction_left_open_is_rolled_back(pool):
    async def give_up():
        async with pool.connection() as connection:
            await connection.execute("BEGIN; INSERT INTO things VALUES (2)")
            raise NotFound("on second thoughts")

    with pytest.raises(NotFound):
        await give_up()
    assert await ask(pool, "SELECT count(*) FROM things") == 1


async def test_a_lock_timeout_is_unavailable(pool, database):
    assert await ask(pool, "SHOW lock_timeout") == "3s"
    database.execute("BEGIN; LOCK things")
    with pytest.raises(Unavailable, match="busy"):
        await transact(pool, "SET LOCAL lock_timeout = 1", "SELECT FROM things")
    database.execute("ROLLBACK")


async def test_commits_are_durable_whatever_the_databases_default(open_pool, database):
    database.execute(f"ALTER DATABASE {database.name} SET synchronous_commit = off")
    assert await ask(open_pool(), "SHOW synchronous_commit") == "on"


async def test_a_lost_connection_is_unavailable_and_drops_caches(pool):
    drops = []
    pool.on_lost(lambda: drops.append(True))
    with pytest.raises(Unavailable, match="lost"):
        await ask(pool, "SELECT pg_terminate_backend(pg_backend_pid())")
    assert drops
    assert await ask(pool, "SELECT 1") == 1


async def test_a_database_that_turns_read_only_is_unavailable(pool, database):
    database.execute(f"ALTER DATABASE {database.name} SET default_transaction_read_only = on")
    assert not await pool.is_ready()
    database.execute(f"ALTER DATABASE {database.name} RESET default_transaction_read_only")
    assert await pool.is_ready()
    with pytest.raises(Unavailable):
        await transact(pool, "SET TRANSACTION READ ONLY", "INSERT INTO things VALUES (2)")


async def test_the_wait_for_a_connection_is_bounded(pool, monkeypatch):
    monkeypatch.setattr(pool_module, "MAX_POOL_WAIT_SECONDS", 0.05)
    async with AsyncExitStack() as held:
        for _ in range(5):
            await held.enter_async_context(pool.connection())
        with pytest.raises(Unavailable, match="no connection free"):
            await ask(pool, "SELECT 1")
    assert await ask(pool, "SELECT 1") == 1


async def test_cancelled_borrowers_leave_the_pool_whole(pool, database):
    chance = random.Random(1)
    tasks = [asyncio.create_task(transact(pool, "SELECT pg_sleep(0.002)")) for _ in range(500)]
    for task in tasks:
        asyncio.get_running_loop().call_later(chance.uniform(0, 0.4), task.cancel)
    outcomes = await asyncio.gather(*tasks, return_exceptions=True)

    assert {type(outcome) for outcome in outcomes} <= {type(None), asyncio.CancelledError}
    async with AsyncExitStack() as held:
        connections = [await held.enter_async_context(pool.connection()) for _ in range(5)]
        assert [await connection.fetchval("SELECT 1") for connection in connections] == [1] * 5
    await eventually_async(lambda: database.sql(SESSIONS) == [{"state": "idle"}] * 5)


async def test_dead_and_silent_hosts_are_passed_over(open_pool, database):
    with Relay(database) as silent, Relay(database) as good:
        silent.silence(new_connections_too=True)
        hosts = f"127.0.0.1:{free_port()},{silent.address},{good.address}"
        assert await ask(open_pool(good.url.replace(good.address, hosts)), "SELECT 1") == 1


async def test_a_borrower_is_freed_from_a_primary_that_hangs(open_pool, database, in_background):
    with Relay(database) as first, Relay(database) as second:
        pool = open_pool(first.url.replace(first.address, f"{first.address},{second.address}"))
        in_background(pool.watch())
        assert await ask(pool, "SELECT 1") == 1
        first.silence(new_connections_too=True)
        with pytest.raises(Unavailable):
            await ask(pool, "SELECT 1")
        assert await ask(pool, "SELECT 1") == 1


@pytest.fixture
def quick_watch(monkeypatch):
    monkeypatch.setattr(pool_module, "WATCH_INTERVAL_SECONDS", 0.02)
    monkeypatch.setattr(pool_module, "SUSPECT_LOAN_SECONDS", 0.2)
    monkeypatch.setattr(pool_module, "MAX_LOAN_SECONDS", math.inf)
    monkeypatch.setattr(silence, "MIN_POOLED_SECONDS", math.inf)


@pytest.mark.usefixtures("quick_watch")
async def test_a_borrower_is_freed_from_a_connection_that_alone_went_silent(
    open_pool, database, in_background
):
    with Relay(database) as relay:
        pool = open_pool(relay.url)
        assert await ask(pool, "SELECT 1") == 1
        relay.silence()
        in_background(pool.watch())
        with pytest.raises(Unavailable, match="lost"):
            await ask(pool, "SELECT 1")
        assert await ask(pool, "SELECT 1") == 1


@pytest.mark.usefixtures("quick_watch")
async def test_behind_a_pooler_a_slow_query_is_kept_and_a_silent_connection_is_closed(
    open_pool, database, in_background, monkeypatch
):
    monkeypatch.setattr(silence, "MIN_POOLED_SECONDS", 0.5)
    with pgbouncer(database) as url:
        pool = open_pool(url)
        in_background(pool.watch())
        assert await ask(pool, "SELECT 1 FROM pg_sleep(1)") == 1
        async with pool.connection() as unused:
            await eventually_async(unused.is_closed)


async def test_a_slow_query_on_a_healthy_primary_is_left_alone(pool, in_background, monkeypatch):
    monkeypatch.setattr(pool_module, "WATCH_INTERVAL_SECONDS", 0.02)
    monkeypatch.setattr(pool_module, "SUSPECT_LOAN_SECONDS", 0.02)
    in_background(pool.watch())
    assert await ask(pool, "SELECT 1 FROM pg_sleep(0.3)") == 1


async def test_behind_a_pooler_statements_work_and_limits_hold(open_pool, database):
    with pgbouncer(database) as url:
        pool = open_pool(url)
        query = "SELECT cardinality($1::bigint[]) + cardinality($2::bytea[])"
        sizes = await asyncio.gather(*(ask(pool, query, [1] * n, [b"x"]) for n in range(200)))
        assert sizes == list(range(1, 201))
        async with pool.connection() as connection:
            await connection.execute("BEGIN")
            assert await connection.fetchval("SHOW lock_timeout") == "3s"
        async with pool.connection() as connection:
            await connection.execute("BEGIN; SET LOCAL lock_timeout = 7")
            assert await connection.fetchval("SHOW lock_timeout") == "7ms"
        assert await ask(pool, "SHOW lock_timeout") == "0"


@pytest.mark.parametrize("url", ["mysql://user:hunter2@127.0.0.1/db", "hunter2"])
def test_a_url_of_another_kind_is_refused_without_being_quoted(url):
    with pytest.raises(Invalid, match="postgresql://") as caught:
        Database(url)
    assert "hunter2" not in caught.value.message
