"""Real PostgreSQL clusters and their databases, behind blocking calls."""

import asyncio
import itertools
import shutil
import threading
from datetime import timedelta
from functools import cache

import asyncpg

from app.store import database as pool
from app.store.audit import find_violations
from app.store.embedded.cluster import Cluster
from app.store.migrations import migrate

# Stopping PostgreSQL, however hard, loses nothing without fsync: only losing the machine would.
SETTINGS = {"fsync": "off", "shared_buffers": "64MB", "max_connections": "200", "jit": "off"}
TEMPLATE = "migrated"


@cache
def _loop():
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _wait_for(coroutine):
    """On a loop of its own, so that async tests can make blocking calls too."""
    return asyncio.run_coroutine_threadsafe(coroutine, _loop()).result()


class Database:
    def __init__(self, postgres, name):
        self.postgres = postgres
        self.name = name
        self.url = postgres.cluster.url(name)
        self._connection = None
        self._turn = asyncio.Lock()
        self._clock_offset = timedelta()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.disconnect()
        self.postgres.admin.execute(f"DROP DATABASE {self.name} WITH (FORCE)")

    @property
    def is_reachable(self):
        return self.postgres.cluster.is_running

    def sql(self, query, *arguments):
        """The rows of one statement, as dicts."""
        return [dict(row) for row in self._call(lambda it: it.fetch(query, *arguments))]

    def value(self, query, *arguments):
        return self._call(lambda it: it.fetchval(query, *arguments))

    def execute(self, script):
        self._call(lambda it: it.execute(script))

    def audit(self, namespace=None):
        return self._call(lambda it: find_violations(it, namespace))

    def advance_clock(self, by: timedelta):
        """Moves the clock that every node of this database reads. It goes on ticking."""
        self._clock_offset += by
        self.execute(
            "CREATE OR REPLACE FUNCTION tailrace.now() RETURNS timestamptz LANGUAGE sql AS $$ "
            f"SELECT clock_timestamp() + interval '{self._clock_offset.total_seconds():f} s' $$"
        )

    def disconnect(self):
        if self._connection is not None:
            self._call(lambda it: it.close(), reconnect=False)

    def _call(self, use, reconnect=True):
        async def call():
            async with self._turn:
                if reconnect and (self._connection is None or self._connection.is_closed()):
                    self._connection = await asyncpg.connect(self.url)
                return await use(self._connection)

        return _wait_for(call())


class Postgres:
    """`stop(hard=True)` is a crash. After `start()`, every database has the URL that it had."""

    def __init__(self, folder, settings=None, copy_of=None):
        """`copy_of` makes this a standby of a cluster, which is restarted to be copied."""
        self._folder = folder
        settings = SETTINGS | (settings or {})
        if copy_of is not None:
            copy_of.stop()
            shutil.copytree(copy_of.cluster.data, folder / "postgres")
            (folder / "postgres" / "standby.signal").touch()
            copy_of.start()
            settings["primary_conninfo"] = copy_of.admin.url
        self.cluster = Cluster(folder, settings=settings)
        self.admin = Database(self, "postgres")
        self._numbers = itertools.count()
        self._has_template = False

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop(hard=True)
        shutil.rmtree(self._folder, ignore_errors=True)

    def start(self):
        self.cluster.start()

    def stop(self, hard=False):
        self.cluster.stop(hard=hard)

    def create_database(self, migrated=True):
        if migrated and not self._has_template:
            self.admin.execute(f"CREATE DATABASE {TEMPLATE}")
            _wait_for(migrate(pool.Database(self.cluster.url(TEMPLATE))))
            self._has_template = True
        name = f"test_{next(self._numbers)}"
        self.admin.execute(
            f"CREATE DATABASE {name} TEMPLATE {TEMPLATE if migrated else 'template0'}"
        )
        return Database(self, name)
