import asyncio

import pytest

from app.engine.errors import WrongState
from app.store.database import Database
from app.store.migrations import MIGRATIONS_FOLDER, migrate
from app.store.statements import statements
from tests.support.pooler import pgbouncer

ALL = sorted(path.stem for path in MIGRATIONS_FOLDER.glob("*.sql"))


@pytest.fixture
def empty(postgres):
    with postgres.create_database(migrated=False) as database:
        yield database


def test_migrations_are_numbered_without_gaps():
    assert [int(name.partition("_")[0]) for name in ALL] == list(range(1, len(ALL) + 1))


def test_statements_lose_their_comments():
    assert statements()["create_schema"] == "CREATE SCHEMA tailrace"


async def test_nodes_that_start_together_migrate_once(empty):
    applied = await asyncio.gather(*(migrate(Database(empty.url)) for _ in range(4)))
    assert sorted(applied) == [[], [], [], ALL]


async def test_they_do_so_through_a_pooler_too(empty):
    with pgbouncer(empty) as url:
        applied = await asyncio.gather(*(migrate(Database(url)) for _ in range(3)))
    assert sorted(applied) == [[], [], ALL]


async def test_a_role_that_owns_only_the_schema_can_migrate(empty):
    role = f"plain_{empty.name}"
    empty.execute(f"CREATE ROLE {role} LOGIN; CREATE SCHEMA tailrace AUTHORIZATION {role}")
    assert await migrate(Database(empty.url.replace("//tailrace@", f"//{role}@"))) == ALL


async def test_only_pending_migrations_apply_and_a_failure_undoes_them_all(empty, tmp_path):
    (tmp_path / "0001_first.sql").write_text("CREATE TABLE tailrace.first ()")
    assert await migrate(Database(empty.url), tmp_path) == ["0001_first"]
    (tmp_path / "0002_second.sql").write_text("CREATE TABLE tailrace.second ()")
    (tmp_path / "0003_third.sql").write_text("SELECT 1 / 0")

    with pytest.raises(WrongState, match="unchanged: division by zero"):
        await migrate(Database(empty.url), tmp_path)
    assert empty.value("SELECT to_regclass('tailrace.second')") is None

    (tmp_path / "0003_third.sql").write_text("SELECT 1")
    assert await migrate(Database(empty.url), tmp_path) == ["0002_second", "0003_third"]


async def test_a_newer_schema_is_refused(database):
    database.execute("INSERT INTO tailrace.migrations (version, name) VALUES (9999, 'future')")
    with pytest.raises(WrongState, match=r"version 9999.*upgrade the server"):
        await migrate(Database(database.url))


async def test_a_database_that_cannot_hold_every_id_is_refused(postgres):
    postgres.admin.execute("CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1'")
    with pytest.raises(WrongState, match="LATIN1"):
        await migrate(Database(postgres.cluster.url("latin")))
