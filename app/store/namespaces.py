"""Namespaces as rows, and the secret that signs this database's tokens."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import NamedTuple

from asyncpg import Record

from ..engine.namespace import Namespace
from .database import Connection, Database
from .schema import require_known
from .statements import statement

MAX_CACHED_DEFINITIONS = 4096


class StoredNamespace(NamedTuple):
    version: int
    namespace: Namespace


def _stored(row: Record) -> StoredNamespace:
    return StoredNamespace(row["version"], _decode(row["definition"]))


@lru_cache(MAX_CACHED_DEFINITIONS)
def _decode(definition: bytes) -> Namespace:
    """The sweep reads every namespace each second."""
    return Namespace.model_validate_json(definition)


def _definition(namespace: Namespace) -> bytes:
    return namespace.model_dump_json(exclude_unset=True).encode()


class NamespaceStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, name: str) -> StoredNamespace | None:
        return next(iter(await self._fetch("find_namespace", name)), None)

    async def changed(self, versions: Mapping[str, int]) -> list[StoredNamespace]:
        return await self._fetch("changed_namespaces", list(versions), list(versions.values()))

    async def page(
        self, after: str, only: Sequence[str] | None, count: int
    ) -> list[StoredNamespace]:
        return await self._fetch("list_namespaces", after, only, count)

    async def create(self, namespace: Namespace) -> StoredNamespace | None:
        """Returns None if the name is taken."""
        async with self._writing() as connection:
            arguments = namespace.name, _definition(namespace)
            rows = await connection.fetch(statement("create_namespace"), *arguments)
        return _stored(rows[0]) if rows else None

    async def change(self, name: str, edit: Callable[[Namespace], Namespace]) -> StoredNamespace:
        async with self._writing() as connection:
            (row,) = await connection.fetch(statement("lock_namespace"), name)
            definition = _definition(edit(_stored(row).namespace))
            (row,) = await connection.fetch(statement("replace_namespace"), name, definition)
        return _stored(row)

    @asynccontextmanager
    async def _writing(self) -> AsyncIterator[Connection]:
        async with self._database.connection() as connection:
            await connection.execute("BEGIN")
            require_known(await connection.fetchval(statement("schema_version")))
            yield connection
            await connection.execute("COMMIT")

    async def _fetch(self, name: str, *arguments: object) -> list[StoredNamespace]:
        async with self._database.connection() as connection:
            rows = await connection.fetch(statement(name), *arguments)
        return [_stored(row) for row in rows]


async def load_signing_secret(database: Database) -> bytes:
    async with database.connection() as connection:
        secret: bytes = await connection.fetchval(statement("signing_secret"))
    return secret
