"""The connection pool, and the one place where the driver's errors become ours.

At most `pool_size` connections are lent at once, and nobody waits for one longer than
`MAX_POOL_WAIT_SECONDS`. Shares that wait take turns. Lending and returning cost no round trip. A
connection comes back idle and outside any transaction, or not at all: it is rolled back if its
borrower left a transaction open, and closed if its borrower was cancelled.

A lost connection may mean a failover, so it closes the idle ones too and calls `on_lost`. After
`Unavailable`, a COMMIT under way may or may not have happened. After `Conflict` it did not.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from datetime import timedelta

import asyncpg

from ..engine.errors import Refusal, Unavailable
from .connector import DRIVER_ERRORS, Connection, Connector, Unreachable
from .schema import SchemaChanged, require_known
from .shares import FairSemaphore, Share, current_share
from .silence import SilenceDetector
from .statements import statement

__all__ = ["Conflict", "Connection", "Database", "NoConnection"]

logger = logging.getLogger(__name__)

MAX_POOL_WAIT_SECONDS = 5.0
MAX_READY_WAIT_SECONDS = 2.0
WATCH_INTERVAL_SECONDS = 1.0
# A loan this old makes us ask whether its connection still works.
SUSPECT_LOAN_SECONDS = 2.0
# Longer than the statement timeout, so only a connection that the network dropped gets this far.
MAX_LOAN_SECONDS = 45.0
RETRY_AFTER = timedelta(seconds=1)

# Prefixes of SQLSTATE codes. Conflict: serialization failure, deadlock, unique violation.
_CONFLICT_STATES = ("40001", "40P01", "23505")
# Lost: connection errors, shutdown, a read-only standby, a session ended for idling.
_LOST_STATES = ("08", "57P", "25006", "25P03")
# Busy: lock timeout, statement timeout, no disk or memory.
_BUSY_STATES = ("55P03", "57014", "53")


class Conflict(Exception):
    """The transaction lost a race and changed nothing. Run it again."""


class NoConnection(Unavailable):
    """Nothing was sent to the database."""


def _unavailable(why: str, kind: type[Unavailable] = Unavailable) -> Unavailable:
    return kind(f"the database {why}: try again", retry_after=RETRY_AFTER)


def _state(error: BaseException) -> str:
    return (error.sqlstate or "") if isinstance(error, asyncpg.PostgresError) else ""


class Database:
    def __init__(self, url: str, *, listen_url: str | None = None, pool_size: int = 10) -> None:
        self.listen_url = listen_url or url
        self._connector = Connector(url)
        self._permits = FairSemaphore(pool_size)
        self._idle: list[Connection] = []
        self._lent_since: dict[Connection, float] = {}
        self._lost_callbacks: list[Callable[[], None]] = []
        self._is_unreachable = False
        self._schema_problem: str | None = None

    def connection(self) -> AbstractAsyncContextManager[Connection]:
        """Lends a connection. Its borrower issues BEGIN and COMMIT with `execute`."""
        return _Loan(self)

    @asynccontextmanager
    async def upkeep(self, begin: str = "BEGIN") -> AsyncIterator[Connection]:
        """One transaction with no time limits, outside the pool, for migrations and audits."""
        connection = await self._connector.connect()
        try:
            await connection.execute(begin)
            await connection.execute(statement("lift_transaction_limits"))
            yield connection
            await connection.execute("COMMIT")
        except DRIVER_ERRORS as error:
            raise Unavailable(f"the database gave an error: {error}") from error
        finally:
            connection.terminate()

    def on_lost(self, callback: Callable[[], None]) -> None:
        """Calls back whenever a connection is lost, after which nothing cached can be trusted."""
        self._lost_callbacks.append(callback)

    @property
    def connections_in_use(self) -> int:
        return len(self._lent_since)

    def renew_loan(self, connection: Connection) -> None:
        """Its borrower has just had an answer, and needs it for longer."""
        self._lent_since[connection] = time.monotonic()

    async def is_ready(self) -> bool:
        return await self.problem() is None

    async def problem(self) -> str | None:
        """Why this node cannot use the database now, if it cannot."""
        try:
            async with asyncio.timeout(MAX_READY_WAIT_SECONDS), self.connection() as connection:
                ((is_writable, version),) = await connection.fetch(statement("readiness"))
                if is_writable:
                    require_known(version)
                    self._schema_problem = None
                    return None
                connection.terminate()
        except SchemaChanged as error:
            return error.message
        except (Unavailable, TimeoutError):
            pass
        return "The database cannot be reached."

    async def watch(self) -> None:
        """Frees borrowers from a primary or a network that hangs, and so closes no socket."""
        detector = SilenceDetector(self._connector)
        while True:
            await asyncio.sleep(WATCH_INTERVAL_SECONDS)
            now, loans = time.monotonic(), dict(self._lent_since)
            ages = {it: now - since for it, since in loans.items()}
            suspects = {it: age for it, age in ages.items() if age >= SUSPECT_LOAN_SECONDS}
            silent = await detector.find(suspects, SUSPECT_LOAN_SECONDS)
            for connection, age_seconds in suspects.items():
                is_dead = connection in silent or age_seconds > MAX_LOAN_SECONDS
                if is_dead and self._lent_since.get(connection) == loans[connection]:
                    fields = {"seconds": round(age_seconds)}
                    logger.warning("closing a database connection that is silent", extra=fields)
                    connection.terminate()

    def close(self) -> None:
        for connection in [*self._idle, *self._lent_since]:
            connection.terminate()
        self._idle.clear()

    async def _borrow(self, share: Share) -> Connection:
        if not self._permits.try_acquire(share):
            try:
                async with asyncio.timeout(MAX_POOL_WAIT_SECONDS):
                    await self._permits.acquire(share)
            except TimeoutError:
                raise _unavailable("has no connection free", NoConnection) from None
        try:
            if self._idle and self._idle[-1].is_closed():
                self._lose()
            connection = self._idle.pop() if self._idle else await self._connect()
        except BaseException:
            self._permits.release(share)
            raise
        self._lent_since[connection] = time.monotonic()
        return connection

    async def _connect(self) -> Connection:
        primary = self._connector.primary
        try:
            connection = await self._connector.connect()
        except Unreachable as error:
            if not self._is_unreachable:
                logger.error("cannot reach the database", extra={"cause": str(error)})
            self._is_unreachable = True
            raise _unavailable("cannot be reached", NoConnection) from error
        if self._connector.primary != primary:
            logger.info("following a new primary", extra={"host": self._connector.primary})
            for stale in self._lent_since:
                stale.terminate()
            self._lose()
        elif self._is_unreachable:
            logger.info("the database is back")
        self._is_unreachable = False
        return connection

    async def _take_back(
        self, connection: Connection, share: Share, error: BaseException | None
    ) -> None:
        if isinstance(error, SchemaChanged) and error.message != self._schema_problem:
            self._schema_problem = error.message
            logger.error("the database's schema has changed", extra={"cause": error.message})
        is_reusable = False
        try:
            if error is None or isinstance(error, Exception):
                is_reusable = await _settle(connection, error)
                if not is_reusable:
                    self._lose()
        finally:
            del self._lent_since[connection]
            if is_reusable:
                self._idle.append(connection)
            else:
                connection.terminate()
            self._permits.release(share)
        if isinstance(error, Exception) and not isinstance(error, Refusal):
            _raise_ours(error, is_lost=not is_reusable)

    def _lose(self) -> None:
        while self._idle:
            self._idle.pop().terminate()
        for callback in self._lost_callbacks:
            callback()


async def _settle(connection: Connection, error: Exception | None) -> bool:
    """Ends any open transaction, and says whether the connection is still good."""
    if connection.is_closed():
        return False
    if error is not None and (
        isinstance(error, OSError | asyncpg.InternalClientError)
        or _state(error).startswith(_LOST_STATES)
    ):
        return False
    if connection.is_in_transaction():
        try:
            await connection.execute("ROLLBACK")
        except DRIVER_ERRORS:
            return False
    return True


def _raise_ours(error: Exception, *, is_lost: bool) -> None:
    if is_lost:
        raise _unavailable("connection was lost") from error
    state = _state(error)
    if state.startswith(_CONFLICT_STATES):
        raise Conflict(type(error).__name__) from error
    if state.startswith(_BUSY_STATES):
        logger.warning("the database is busy", extra={"cause": type(error).__name__})
        raise _unavailable("is busy") from error


class _Loan:
    """Written out because a generator-based context manager costs several times as much."""

    __slots__ = ("_connection", "_database", "_share")

    def __init__(self, database: Database) -> None:
        self._database = database

    async def __aenter__(self) -> Connection:
        self._share = current_share.get()
        self._connection = await self._database._borrow(self._share)
        return self._connection

    async def __aexit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        await self._database._take_back(self._connection, self._share, error)
