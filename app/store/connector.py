"""Opens connections to whichever of a URL's hosts is the primary, through a pooler or not."""

import os
import ssl

import asyncpg

from ..engine.errors import Invalid
from .database_url import parse_database_url
from .pooler import Connection, IsolatingPoolerConnection, PoolerConnection, is_pooled
from .statements import statement

__all__ = ["DRIVER_ERRORS", "Connection", "Connector", "Unreachable"]

CACHED_STATEMENTS = 256

DRIVER_ERRORS = (
    OSError,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)


class _ReadOnly(Exception):
    pass


class _PoolerBusy(Exception):
    pass


class _Misconfigured(Exception):
    pass


_PERMANENT_ERRORS = (
    _Misconfigured,
    ssl.SSLCertVerificationError,
    asyncpg.InvalidAuthorizationSpecificationError,
    asyncpg.InvalidCatalogNameError,
    asyncpg.InsufficientPrivilegeError,
    # A setting in the URL that PostgreSQL does not know, or does not accept.
    asyncpg.UndefinedObjectError,
    asyncpg.InvalidParameterValueError,
    asyncpg.CantChangeRuntimeParamError,
    asyncpg.PostgresSyntaxError,
)
# PgBouncer gives all its refusals one code, and the driver has no class for a host without TLS.
_PERMANENT_MESSAGES = (
    "unsupported startup parameter",
    "no such database",
    "bouncer config error",
    "authentication failed",
    "rejected SSL upgrade",
)


class Unreachable(Exception):
    """No host took the connection. The message is for operators: it names hosts, never secrets."""

    def __init__(self, failures: dict[str, Exception]) -> None:
        super().__init__("; ".join(f"{host}: {_why(error)}" for host, error in failures.items()))
        # A wrong login, name, option or certificate, which waiting will not fix.
        self.is_permanent = all(map(_is_permanent, failures.values()))
        self.is_full = any(
            isinstance(error, asyncpg.TooManyConnectionsError | _PoolerBusy)
            for error in failures.values()
        )


def _is_permanent(error: Exception) -> bool:
    return isinstance(error, _PERMANENT_ERRORS) or any(
        text in str(error) for text in _PERMANENT_MESSAGES
    )


def _why(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "no answer"
    if isinstance(error, _ReadOnly | asyncpg.TargetServerAttributeNotMatched):
        return "it is read-only, not the primary"
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message}): check sslrootcert"
    return str(error)


class Connector:
    def __init__(self, url: str, application_name: str = "tailrace") -> None:
        self._url = parse_database_url(url)
        self._application_name = application_name
        # What each host needed last time. It is checked on every new connection.
        self._classes: dict[str, type[Connection]] = dict.fromkeys(self._url.by_host, Connection)
        self.primary = next(iter(self._url.by_host))

    async def connect(self) -> Connection:
        """Tries the last known primary first. Each host has its own timeout, as one may hang."""
        failures: dict[str, Exception] = {}
        for host in sorted(self._url.by_host, key=lambda host: host != self.primary):
            try:
                connection = await self._connect_to(host)
            except (_ReadOnly, _PoolerBusy, _Misconfigured, *DRIVER_ERRORS) as error:
                failures[host] = error
            else:
                self.primary = host
                return connection
        raise Unreachable(failures)

    async def _connect_to(self, host: str) -> Connection:
        connection = await self._log_in(host)
        try:
            needed = await self._class_needed(connection)
            if type(connection) is needed:
                if needed is Connection:
                    timeout = self._url.timeout_seconds
                    await connection.execute(statement("limit_session"), timeout=timeout)
                return connection
        except BaseException:
            connection.terminate()
            raise
        connection.terminate()
        self._classes[host] = needed
        return await self._connect_to(host)

    async def _log_in(self, host: str) -> Connection:
        connection_class = self._classes[host]
        try:
            return await asyncpg.connect(
                self._url.by_host[host],
                timeout=self._url.timeout_seconds,
                server_settings={"application_name": self._application_name},
                connection_class=connection_class,
                statement_cache_size=CACHED_STATEMENTS if connection_class is Connection else 0,
                max_cached_statement_lifetime=0,
                max_cacheable_statement_size=0,
            )
        except asyncpg.ClientConfigurationError as error:
            raise _Misconfigured(str(error).partition("\n")[0]) from None
        except (ssl.SSLError, FileNotFoundError, PermissionError, IsADirectoryError) as error:
            self._check_files(error)
            raise
        except ValueError:
            # The driver's message may quote a piece of the password.
            raise Invalid(
                "the database URL has a bad port or option; "
                "percent-encode any / ? # or @ in its password"
            ) from None

    def _check_files(self, error: OSError) -> None:
        """OpenSSL does not say which file it could not load."""
        files = self._url.files
        for option, path in files.items():
            if not (os.access(path, os.R_OK) and os.path.isfile(path)):  # noqa: PTH113
                raise _Misconfigured(f"{option} names {path}, which cannot be read")
        if isinstance(error, ssl.SSLError) and ("PEM" in str(error) or error.library == "X509"):
            raise _Misconfigured(f"{' or '.join(files)} is not a usable PEM file: {error}")

    async def _class_needed(self, connection: Connection) -> type[Connection]:
        """Asks the database itself: what a pooler reports at login may predate a failover."""
        timeout = self._url.timeout_seconds
        try:
            # An unnamed statement, since a named one would be left on a pooler's shared session.
            ask = await connection.prepare(statement("describe_session"), name="", timeout=timeout)
            [(pid, is_writable, isolation)] = await ask.fetch(timeout=timeout)
        except TimeoutError:
            if is_pooled(connection):
                raise _PoolerBusy("the pooler has no session to lend") from None
            raise
        if not is_writable:
            raise _ReadOnly
        if pid == connection.get_server_pid():
            return Connection
        return PoolerConnection if isolation == "read committed" else IsolatingPoolerConnection
