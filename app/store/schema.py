"""Which schema this node knows. It reads and writes no other."""

from datetime import timedelta
from pathlib import Path

from ..engine.errors import Unavailable
from .statements import SQL_FOLDER

MIGRATIONS_FOLDER = SQL_FOLDER / "migrations"


class SchemaChanged(Unavailable):
    """The database was migrated, or restored from an older backup, while this node ran."""


def version_of(migration: Path) -> int:
    return int(migration.name.partition("_")[0])


SCHEMA_VERSION = max(map(version_of, MIGRATIONS_FOLDER.glob("*.sql")))


def require_known(version: int) -> None:
    """`version` must have been read in the transaction that relies on it.

    Reading it keeps a migration out until that transaction ends.
    """
    if version != SCHEMA_VERSION:
        remedy = "upgrade" if version > SCHEMA_VERSION else "restart"
        raise SchemaChanged(
            f"The database has schema version {version}, and this server uses {SCHEMA_VERSION}: "
            f"{remedy} this server.",
            retry_after=timedelta(seconds=1),
        )
