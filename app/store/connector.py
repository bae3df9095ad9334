"""Opens connections to whichever of a URL's hosts is the primary, through a pooler or not."""

import ssl
from typing import TYPE_CHECKING, TypeAlias
from urllib.parse import parse_qsl, urlencode, urlsplit

import asyncpg
import asyncpg.protocol.protocol
from asyncpg.connect_utils import SessionAttribute

from ..engine.errors import Invalid
from .statements import statement

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.Connection[asyncpg.Record]
else:
    Connection = asyncpg.Connection

CONNECT_TIMEOUT_SECONDS = 3.0
CACHED_STATEMENTS = 256

DRIVER_ERRORS = (
    OSError,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)
_LASTING_ERRORS = (asyncpg.InvalidAuthorizationSpecificationError, asyncpg.InvalidCatalogNameError)


def speed_up_arrays() -> None:
    """From now on, in this process, an array parameter has to be a list or a tuple.

    asyncpg asks of every element whether it is an `abc.Iterable`, which takes several times as
    long as encoding it. It has no setting for that, so the name that it tests against is replaced.
    """
    vars(asyncpg.protocol.protocol)["IterableABC"] = (list, tuple)


class Unreachable(Exception):
    """No host took the connection. The message is for operators: it names hosts, never secrets."""

    def __init__(self, failures: dict[str, Exception]) -> None:
        super().__init__("; ".join(f"{host}: {_why(error)}" for host, error in failures.items()))
        # A wrong login or database name, which no waiting will mend.
        self.is_lasting = all(isinstance(error, _LASTING_ERRORS) for error in failures.values())
        self.is_full = any(
            isinstance(error, asyncpg.TooManyConnectionsError) for error in failures.values()
        )


def _why(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "no answer"
    if isinstance(error, asyncpg.TargetServerAttributeNotMatched):
        return "it is read-only, not the primary"
    return str(error)


class _PoolerConnection(Connection):
    """A pooler lends a different session to each transaction, so each one sets its own limits."""

    async def execute(self, query: str, *args: object, timeout: float | None = None) -> str:
        if query.startswith("BEGIN"):
            query = f"{query}; {statement('limit_transaction')}"
        return await super().execute(query, *args, timeout=timeout)


def _split_hosts(url: str) -> tuple[dict[str, str], float]:
    """One URL for each host, and the time that each is given."""
    try:
        parts = urlsplit(url.replace("[", "%5B").replace("]", "%5D"))
        options = dict(parse_qsl(parts.query))
        timeout_seconds = float(options.pop("connect_timeout", 0)) or CONNECT_TIMEOUT_SECONDS
    except ValueError:
        parts = None
    if parts is None or parts.scheme not in ("postgres", "postgresql"):
        raise Invalid("a database URL looks like postgresql://user:password@host:5432/database")
    login, at, hosts = parts.netloc.rpartition("@")
    login = login.replace("@", "%40")
    urls = {
        host or options.get("host", "the default host"): (
            f"postgresql://{login}{at}{host}{parts.path}?{urlencode(options)}"
        )
        for host in hosts.replace("%5B", "[").replace("%5D", "]").split(",")
    }
    return urls, timeout_seconds


class Connector:
    def __init__(self, url: str, application_name: str = "tailrace") -> None:
        speed_up_arrays()
        self._urls, self._timeout_seconds = _split_hosts(url)
        self._application_name = application_name
        self._poolers: set[str] = set()
        self.primary = next(iter(self._urls))

    async def connect(self) -> Connection:
        """Tries the last known primary first. Each host has its own timeout, as one may hang."""
        failures: dict[str, Exception] = {}
        for host in sorted(self._urls, key=lambda host: host != self.primary):
            try:
                connection = await self._connect_to(host)
            except ssl.SSLError as error:
                failures[host] = error
            except ValueError:
                # The driver's message may quote a piece of the password.
                raise Invalid(
                    "the database URL has a bad port or option; "
                    "percent-encode any / ? # or @ in its password"
                ) from None
            except DRIVER_ERRORS as error:
                failures[host] = error
            else:
                self.primary = host
                return connection
        raise Unreachable(failures)

    async def _connect_to(self, host: str) -> Connection:
        is_pooler = host in self._poolers
        connection: Connection = await asyncpg.connect(
            self._urls[host],
            timeout=self._timeout_seconds,
            target_session_attrs=SessionAttribute.read_write,
            server_settings={"application_name": self._application_name},
            connection_class=_PoolerConnection if is_pooler else Connection,
            statement_cache_size=0 if is_pooler else CACHED_STATEMENTS,
            max_cached_statement_lifetime=0,
            max_cacheable_statement_size=0,
        )
        try:
            if is_pooler or await self._limit_if_direct(connection):
                return connection
        except BaseException:
            connection.terminate()
            raise
        connection.terminate()
        self._poolers.add(host)
        return await self._connect_to(host)

    async def _limit_if_direct(self, connection: Connection) -> bool:
        timeout = self._timeout_seconds
        # An unnamed statement, since a named one would be left on a pooler's shared session.
        ask_pid = await connection.prepare(statement("backend_pid"), name="", timeout=timeout)
        if await ask_pid.fetchval(timeout=timeout) != connection.get_server_pid():
            return False
        await connection.execute(statement("limit_session"), timeout=timeout)
        return True
