"""Reads a database URL as hosting services write it, into one URL for each host for the driver.

The driver sends every option that it does not know to PostgreSQL as a session setting, such as
`search_path`. So the options that are meant for other clients are taken out here.
"""

import logging
import os
import ssl
from dataclasses import dataclass
from functools import cache
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from ..engine.errors import Invalid

logger = logging.getLogger(__name__)

CONNECT_TIMEOUT_SECONDS = 3.0

# Options of libpq, Prisma, JDBC, pgx, node-postgres, SQLAlchemy and Supabase, in lower case.
_OTHER_CLIENTS_OPTIONS = frozenset(
    """
    channel_binding fallback_application_name gssdelegation gssencmode hostaddr keepalives
    keepalives_count keepalives_idle keepalives_interval load_balance_hosts max_protocol_version
    min_protocol_version require_auth requirepeer sslcertmode sslcompression sslcrldir
    sslkeylogfile sslsni tcp_user_timeout
    connection_limit pgbouncer pool_timeout schema socket_timeout sslaccept sslidentity
    applicationname channelbinding connecttimeout currentschema logintimeout preparethreshold
    sockettimeout sslfactory targetservertype tcpkeepalive
    default_query_exec_mode pool_max_conn_idle_time pool_max_conn_lifetime pool_max_conns
    pool_min_conns uselibpqcompat prepared_statement_cache_size statement_cache_size
    pool_mode supa workaround
    """.split()  # noqa: SIM905
)
# These ask for what the server does anyway, so they need no warning.
_ALREADY_SO = {
    "channel_binding": ("disable", "prefer"),
    "gssencmode": ("disable", "prefer"),
    "load_balance_hosts": ("disable",),
    "pgbouncer": ("true", "false"),
    "sslcompression": ("0",),
    "sslsni": ("1",),
}
_FILE_OPTIONS = ("sslrootcert", "sslcert", "sslkey", "sslcrl")


@dataclass(frozen=True, repr=False)
class DatabaseUrl:
    by_host: dict[str, str]
    timeout_seconds: float
    """How long each host is given to answer."""
    files: dict[str, str]
    """The paths of the TLS files, by the option that names each."""


def parse_database_url(url: str) -> DatabaseUrl:
    try:
        # Brackets are escaped because `urlsplit` refuses a list of IPv6 hosts.
        text = url.strip().removeprefix("jdbc:").replace("[", "%5B").replace("]", "%5D")
        parts = urlsplit(text)
        options = dict(parse_qsl(parts.query))
    except ValueError:
        parts = None
    # SQLAlchemy names its driver in the scheme, as in postgresql+asyncpg.
    if parts is None or parts.scheme.partition("+")[0] not in ("postgres", "postgresql"):
        raise Invalid("a database URL looks like postgresql://user:password@host:5432/database")
    timeout_seconds = _take_timeout(options)
    login, at, listed = parts.netloc.rpartition("@")
    hosts = listed.replace("%5B", "[").replace("%5D", "]").split(",") if listed else []
    hosts = hosts or _take_hosts(options)
    _drop_other_clients_options(options)
    _translate_tls_options(options)
    # The connector asks each host whether it is the primary. Only a service file can still hide
    # several hosts behind one URL, and then the driver has to choose.
    options["target_session_attrs"] = "read-write" if "service" in options else "any"
    by_host = {
        unquote(host) or "the default host": (
            f"postgresql://{login.replace('@', '%40')}{at}{host}{parts.path}"
            f"?{urlencode(_options_for(host, options))}"
        )
        for host in hosts
    }
    files = {name: path for name in _FILE_OPTIONS if (path := _option(options, name))}
    return DatabaseUrl(by_host, timeout_seconds, files)


def _option(options: dict[str, str], name: str) -> str | None:
    return options.get(name) or os.environ.get(f"PG{name.upper()}")


def _take_timeout(options: dict[str, str]) -> float:
    try:
        seconds = float(options.pop("connect_timeout", 0))
    except ValueError:
        raise Invalid("the database URL's connect_timeout must be a number of seconds") from None
    return seconds if seconds > 0 else CONNECT_TIMEOUT_SECONDS


def _take_hosts(options: dict[str, str]) -> list[str]:
    """The hosts that options or variables name, written as they would be after the `@`."""
    if "service" in options:
        return [""]
    names = options.pop("host", "") or options.pop("hostaddr", "") or os.environ.get("PGHOST")
    if not names:
        return [""]
    hosts, ports = names.split(","), (_option(options, "port") or "5432").split(",")
    options.pop("port", None)
    if len(ports) not in (1, len(hosts)):
        raise Invalid(f"the database URL has {len(hosts)} hosts and {len(ports)} ports")
    return [_address(host, ports[index % len(ports)]) for index, host in enumerate(hosts)]


def _address(host: str, port: str) -> str:
    if host.startswith("/"):
        return f"{quote(host, safe='')}:{port}"
    if host.count(":") > 1 and not host.startswith("["):
        host = f"[{host}]"
    has_port = ":" in host.rpartition("]")[2]
    return host if has_port else f"{host}:{port}"


def _drop_other_clients_options(options: dict[str, str]) -> None:
    for name in [name for name in options if name.lower() in _OTHER_CLIENTS_OPTIONS]:
        if options.pop(name).lower() not in _ALREADY_SO.get(name, ()):
            _warn_once(name)


@cache
def _warn_once(option: str) -> None:
    logger.warning("this option of the database URL is not enforced", extra={"option": option})


def _translate_tls_options(options: dict[str, str]) -> None:
    for name in ("ssl", "requiressl"):
        if value := options.pop(name, "").lower():
            modes = {"true": "require", "1": "require", "false": "disable", "0": "prefer"}
            options.setdefault("sslmode", modes.get(value, value))
    if options.get("sslmode") == "no-verify":
        options["sslmode"] = "require"
    if _option(options, "sslrootcert") == "system" and _option(options, "sslmode") != "disable":
        # Anyone can get a certificate from a public authority, so the host's name must be checked.
        paths = ssl.get_default_verify_paths()
        options.update(sslmode="verify-full", sslrootcert=paths.cafile or paths.openssl_cafile)


def _options_for(host: str, options: dict[str, str]) -> dict[str, str]:
    """A Unix socket has no TLS, whatever PGSSLMODE asks of other databases."""
    is_socket = unquote(host).startswith("/")
    return options | {"sslmode": "disable", "sslnegotiation": "postgres"} if is_socket else options
