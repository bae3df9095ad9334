"""Brings the schema up to date from `sql/migrations`, whose files are numbered and forward only.

All that is pending applies in one transaction under one lock, so nodes may start together, and a
failed upgrade leaves the old schema whole. Nodes that are still running are kept out meanwhile, and
afterwards find a schema that they do not know.
"""

from pathlib import Path

import asyncpg

from ..engine.errors import WrongState
from .connector import Connection
from .database import Database
from .schema import MIGRATIONS_FOLDER, version_of
from .statements import TAG, statement

OLDEST_POSTGRES = 14
MAX_LOCK_ATTEMPTS = 20


async def migrate(database: Database, folder: Path = MIGRATIONS_FOLDER) -> list[str]:
    """Applies what is pending, and returns its names."""
    async with database.upkeep("BEGIN ISOLATION LEVEL READ COMMITTED") as connection:
        _require_supported(connection)
        await connection.execute(statement("lock_migrations"))
        try:
            await _prepare(connection)
            pending = await pending_migrations(connection, folder)
            if pending:
                await _lock_tables(connection)
            for path in pending:
                await connection.execute(TAG + path.read_text(encoding="utf-8"))
                await connection.execute(statement("record_migration"), version_of(path), path.stem)
        except asyncpg.PostgresError as error:
            raise WrongState(
                f"the schema could not be migrated, and is unchanged: {error}"
            ) from error
    return [path.stem for path in pending]


async def pending_migrations(
    connection: Connection, folder: Path = MIGRATIONS_FOLDER
) -> list[Path]:
    """Refuses a schema that a later release made."""
    known = _known_migrations(folder)
    newest = max(map(version_of, known), default=0)
    _, has_table = (await connection.fetch(statement("migration_objects")))[0]
    current = await connection.fetchval(statement("schema_version")) if has_table else 0
    if current > newest:
        raise WrongState(
            f"the database has schema version {current}, and this server knows only up to "
            f"{newest}: upgrade the server"
        )
    return [path for path in known if version_of(path) > current]


def _known_migrations(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.sql"), key=version_of)


async def _lock_tables(connection: Connection) -> None:
    """Waits for the transactions under way, so that none writes the old format afterwards."""
    tables = await connection.fetchval(statement("tables_in_lock_order"))
    await connection.execute("SAVEPOINT locking")
    for attempts_left in reversed(range(MAX_LOCK_ATTEMPTS)):
        try:
            await connection.execute(f"LOCK TABLE {tables}")
        except asyncpg.DeadlockDetectedError:
            if not attempts_left:
                raise
            await connection.execute("ROLLBACK TO locking")
        else:
            return


def _require_supported(connection: Connection) -> None:
    major = connection.get_server_version().major
    if major < OLDEST_POSTGRES:
        raise WrongState(f"PostgreSQL {OLDEST_POSTGRES} or later is needed, and this is {major}")
    encoding = connection.get_settings().server_encoding
    if encoding != "UTF8":
        raise WrongState(f"the database's encoding is {encoding}: create it with ENCODING 'UTF8'")


async def _prepare(connection: Connection) -> None:
    has_schema, has_table = (await connection.fetch(statement("migration_objects")))[0]
    if not has_schema:
        await connection.execute(statement("create_schema"))
    if not has_table:
        await connection.execute(statement("create_migrations_table"))
