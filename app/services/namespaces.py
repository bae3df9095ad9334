"""Namespaces, served from memory.

A change applies at once on the node that made it. Every other node sees it at its next refresh,
which is one query however many namespaces it has in use. A name that is not in memory is always
looked up, so a new namespace works everywhere at once.
"""

import asyncio
from collections.abc import Mapping, Sequence

from ..engine.errors import AlreadyExists, Invalid, NotFound
from ..engine.namespace import Namespace
from ..engine.settings import with_changes
from ..engine.shapes import Name
from ..engine.validation import validate
from ..store.database import Database
from ..store.namespaces import NamespaceStore, StoredNamespace

REFRESH_INTERVAL_SECONDS = 0.5


class Namespaces:
    def __init__(self, database: Database) -> None:
        self._store = NamespaceStore(database)
        self._known: dict[str, StoredNamespace] = {}
        database.on_lost(self._known.clear)

    def cached(self, name: str) -> Namespace | None:
        known = self._known.get(name)
        return known.namespace if known else None

    async def get(self, name: str) -> Namespace:
        if known := self._known.get(name):
            return known.namespace
        if namespace := await self.find(name):
            return namespace
        raise NotFound(f"There is no namespace {name!r}: create it with POST /api/v1/namespaces.")

    async def find(self, name: str) -> Namespace | None:
        if known := self._known.get(name):
            return known.namespace
        stored = await self._store.find(validate(Name, name, subject="The namespace in the path"))
        return None if stored is None else self._remember(stored)

    async def page(self, after: str, only: Sequence[str] | None, count: int) -> list[Namespace]:
        return [stored.namespace for stored in await self._store.page(after, only, count)]

    async def create(
        self, name: str, fields: Mapping[str, object], settings: Mapping[str, object]
    ) -> Namespace:
        stored = await self._store.create(with_changes(Namespace(name=name), fields, settings))
        if stored is None:
            raise AlreadyExists(f"The namespace {name!r} exists: change it with PATCH.")
        return self._remember(stored)

    async def change(
        self, name: str, fields: Mapping[str, object], settings: Mapping[str, object]
    ) -> Namespace:
        def edit(old: Namespace) -> Namespace:
            new = with_changes(old, fields, settings)
            # On, it would fire every timer of real work. Off, it would put the clock back.
            if new.testing.time_skipping != old.testing.time_skipping:
                raise Invalid("testing.timeSkipping is fixed when a namespace is created.")
            return new

        stored = await self._store.change(name, edit)
        self._remember(stored)
        return stored.namespace

    async def refresh_forever(self) -> None:
        while True:
            await asyncio.sleep(REFRESH_INTERVAL_SECONDS)
            if versions := {name: known.version for name, known in self._known.items()}:
                for stored in await self._store.changed(versions):
                    self._remember(stored)

    def _remember(self, stored: StoredNamespace) -> Namespace:
        """A slow read must not replace what a later change has put here."""
        name = stored.namespace.name
        known = self._known.get(name)
        if known is None or known.version < stored.version:
            known = self._known[name] = stored
        return known.namespace
