"""The connection to a server, and the error of a call that it refused."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from enum import IntEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar, Self

from yarl import URL

import tailrace.client
from tailrace.errors import ApiError
from tailrace.temporal._options import EMPTY
from tailrace.temporal._unsupported import ExplainsMissing, missing_names, refuse
from tailrace.temporal.exceptions import TemporalError
from tailrace.temporal.runtime import Runtime

__getattr__ = missing_names(__name__)

RPCStatusCode = IntEnum(
    "RPCStatusCode",
    "OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS "
    "PERMISSION_DENIED RESOURCE_EXHAUSTED FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED "
    "INTERNAL UNAVAILABLE DATA_LOSS UNAUTHENTICATED",
    start=0,
)
_STATUS_BY_REASON = {
    "workflow_closed": RPCStatusCode.NOT_FOUND,
    "activity_closed": RPCStatusCode.NOT_FOUND,
    "query_unanswered": RPCStatusCode.DEADLINE_EXCEEDED,
}


class RPCError(TemporalError):
    """A call was refused or not answered. Its cause is the SDK's `ApiError`."""

    def __init__(self, message: str, status: RPCStatusCode, raw_grpc_status: bytes) -> None:
        super().__init__(message)
        self.message, self.status, self.raw_grpc_status = message, status, raw_grpc_status


@asynccontextmanager
async def _call(timeout: timedelta | None = None) -> AsyncIterator[None]:
    """Bounds the requests in its block, and raises their errors as `RPCError`."""
    try:
        async with asyncio.timeout(timeout.total_seconds() if timeout else None):
            yield
    except ApiError as error:
        status = RPCStatusCode.__members__.get(error.code.upper(), RPCStatusCode.UNKNOWN)
        raise RPCError(error.message, _STATUS_BY_REASON.get(error.reason, status), b"") from error
    except TimeoutError as error:
        raise RPCError("The call timed out.", RPCStatusCode.DEADLINE_EXCEEDED, b"") from error


@dataclass
class TLSConfig:
    """Certificates and a key, as PEM."""

    server_root_ca_cert: bytes | None = None
    domain: str | None = None
    client_cert: bytes | None = None
    client_private_key: bytes | None = None
    verification_server_name: str | None = None

    def _context(self, host: str | None) -> ssl.SSLContext:
        refuse(
            "the certificate is checked against the address's own host",
            domain=self.domain not in (None, host),
            verification_server_name=self.verification_server_name not in (None, host),
        )
        authority = self.server_root_ca_cert
        context = ssl.create_default_context(cadata=authority.decode() if authority else None)
        if self.client_cert or self.client_private_key:
            # OpenSSL reads a key only from a file.
            with TemporaryDirectory() as folder:
                path = Path(folder, "client.pem")
                path.write_bytes(
                    b"\n".join([self.client_cert or b"", self.client_private_key or b""])
                )
                context.load_cert_chain(path, password="")
        return context


@dataclass
class RetryConfig:
    """Only `max_elapsed_time_millis` is used: how long a call goes on trying."""

    initial_interval_millis: int = 100
    randomization_factor: float = 0.2
    multiplier: float = 1.5
    max_interval_millis: int = 5000
    max_elapsed_time_millis: int | None = 10_000
    max_retries: int = 10


@dataclass(frozen=True)
class KeepAliveConfig:
    """It tunes gRPC, and changes nothing here."""

    interval_millis: int = 30_000
    timeout_millis: int = 15_000

    default: ClassVar["KeepAliveConfig"]


KeepAliveConfig.default = KeepAliveConfig()


@dataclass(frozen=True)
class HttpConnectProxyConfig:
    """An HTTP proxy, as `host:port`, with a user's name and password."""

    target_host: str
    basic_auth: tuple[str, str] | None = None


@dataclass
class ConnectConfig:
    """Where a server is, and how to reach it. `target_host` is `host:port` or a URL."""

    target_host: str
    api_key: str | None = field(default=None, repr=False)
    tls: bool | TLSConfig | None = None
    retry_config: RetryConfig | None = None
    keep_alive_config: KeepAliveConfig | None = None
    rpc_metadata: Mapping[str, Any] = field(default_factory=dict, repr=False)
    identity: str = ""
    lazy: bool = False
    runtime: Runtime | None = None
    http_connect_proxy_config: HttpConnectProxyConfig | None = None
    dns_load_balancing_config: object = None
    grpc_compression: object = None
    payload_limits: object = None
    connect_timeout: timedelta | None = None


class ServiceClient(ExplainsMissing):
    """A server's address and credentials, from which clients are made."""

    def __init__(self, config: ConnectConfig) -> None:
        self.config = config
        self._waits_for_results = True
        """A test environment turns this off, since its clock skips while a request waits."""
        self._url = config.target_host.strip()
        if "://" not in self._url:
            is_secure = bool(config.api_key if config.tls is None else config.tls)
            self._url = f"{'https' if is_secure else 'http'}://{self._url}"
        self._options: dict[str, Any] = {"token": self._token}
        if isinstance(config.tls, TLSConfig):
            self._options["ssl"] = config.tls._context(URL(self._url).host)
        if config.retry_config:
            millis = config.retry_config.max_elapsed_time_millis
            self._options["retry_timeout"] = float("inf") if millis is None else millis / 1000
        if proxy := config.http_connect_proxy_config:
            user, password = proxy.basic_auth or (None, None)
            url = URL(f"http://{proxy.target_host}").with_user(user).with_password(password)
            self._options["proxy"] = str(url)

    @classmethod
    async def connect(cls, config: ConnectConfig) -> Self:
        """Raises `RuntimeError` if no Tailrace server answers, unless `config` is lazy."""
        service = cls(config)
        if not config.lazy:
            try:
                await service.check_health(timeout=config.connect_timeout)
            except RPCError as error:
                raise RuntimeError(
                    f"Failed client connect: {error.message} "
                    "(A Tailrace server listens on port 7280 by default.)"
                ) from error
        return service

    async def check_health(
        self,
        *,
        service: str = "",
        retry: bool = False,
        metadata: Mapping[str, Any] = EMPTY,
        timeout: timedelta | None = None,
    ) -> bool:
        """True if the server is ready, and otherwise an `RPCError`."""
        async with self._new_client() as client, _call(timeout):
            await client.transport.call("GET", "/readyz", retry_seconds=None if retry else 0)
        return True

    def update_api_key(self, api_key: str | None) -> None:
        """Later calls send it as their bearer token."""
        self.config.api_key = api_key

    def update_rpc_metadata(self, metadata: Mapping[str, Any]) -> None:
        """Of these, only a bearer token in `authorization` is sent."""
        self.config.rpc_metadata = metadata

    def _token(self) -> str:
        given = {name.lower(): value for name, value in self.config.rpc_metadata.items()}
        header = str(given.get("authorization", "")).removeprefix("Bearer ")
        return header or self.config.api_key or ""

    def _new_client(self, **options: Any) -> tailrace.client.Client:
        return tailrace.client.Client(self._url, **self._options, **options)
