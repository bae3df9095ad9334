"""Getting a server its database: the user's own, or else the embedded one."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..config import Config
from ..store import migrations
from ..store.connector import Unreachable
from ..store.database import Database
from ..store.embedded.keeper import embedded_database

logger = logging.getLogger(__name__)

# A database that starts together with the server needs a moment.
MAX_DATABASE_WAIT_SECONDS = 30.0
DATABASE_RETRY_SECONDS = 0.5
# Beside its pool, a node listens for hints and now and then probes the primary.
UNPOOLED_CONNECTIONS = 2
SPARE_CONNECTIONS = 20


@contextmanager
def migrated_database(config: Config) -> Iterator[str]:
    """Yields its URL. It blocks, and must not run inside an event loop."""
    with database_url(config) as url:
        _migrate_once_reachable(url)
        yield url


@contextmanager
def database_url(config: Config, *, may_join: bool = False) -> Iterator[str]:
    if config.database_url:
        yield config.database_url
        return
    connections = config.workers * (config.pool_size + UNPOOLED_CONNECTIONS) + SPARE_CONNECTIONS
    settings = {"max_connections": str(connections)}
    with embedded_database(
        config.data_dir, config.postgres_bin, settings, may_join=may_join
    ) as url:
        logger.info("using the embedded database", extra={"data_dir": config.data_dir})
        yield url


def _migrate_once_reachable(url: str) -> None:
    deadline = time.monotonic() + MAX_DATABASE_WAIT_SECONDS
    last_cause = None
    while True:
        try:
            for name in asyncio.run(migrations.migrate(Database(url))):
                logger.info("applied a migration", extra={"migration": name})
            return
        except Unreachable as error:
            if error.is_permanent or time.monotonic() > deadline:
                raise
            if str(error) != last_cause:
                last_cause = str(error)
                logger.warning("waiting for the database", extra={"cause": last_cause})
        time.sleep(DATABASE_RETRY_SECONDS)
