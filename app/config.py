"""How a server is set up. Each field is a flag (`--port`) and a variable (`TAILRACE_PORT`)."""

import os
from collections.abc import Callable, Mapping
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, FilePath, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from .engine.channel.destinations import Pattern
from .engine.errors import Invalid

# RFC 7518 asks for an HS256 key as long as the hash.
MIN_SECRET_BYTES = 32


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.removesuffix(".").rpartition(".")[2].lower() == "localhost"


def _long_enough(secret: SecretStr) -> SecretStr:
    if len(secret.get_secret_value().encode()) < MIN_SECRET_BYTES:
        raise ValueError(f"must be {MIN_SECRET_BYTES} bytes or more: try `openssl rand -hex 32`")
    return secret


def _web_url(url: str) -> str:
    if not url.startswith(("http://", "https://")):
        raise ValueError("must start with https:// or http://")
    return url


def _destinations(patterns: list[str]) -> list[str]:
    for pattern in patterns:
        Pattern.parse(pattern)
    return patterns


def _split_commas(value: object) -> object:
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return value


def _split_pairs(value: object) -> object:
    items = _split_commas(value)
    if not isinstance(items, list):
        return items
    pairs = [item.partition("=") for item in items]
    if not all(name and url.startswith(("http://", "https://")) for name, _, url in pairs):
        raise ValueError("must be NAME=URL, such as west=https://west.example.com")
    return {name: url.rstrip("/") for name, _, url in pairs}


def _as_variable(value: object) -> str:
    match value:
        case None:
            return ""
        case SecretStr():
            return value.get_secret_value()
        case dict():
            return ",".join(f"{name}={url}" for name, url in value.items())
        case list():
            return ",".join(value)
    return str(value)


# A repeatable flag. In a variable, commas separate the items.
Repeated = Annotated[list[str], NoDecode, BeforeValidator(_split_commas)]
NamedUrls = Annotated[dict[str, str], NoDecode, BeforeValidator(_split_pairs)]


class Config(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TAILRACE_", env_ignore_empty=True, use_attribute_docstrings=True
    )

    host: str = "127.0.0.1"
    """The address to listen on."""
    port: int = Field(default=7280, ge=0, le=65535)
    """The port to listen on; 0 picks a free one."""
    workers: int = Field(default=1, ge=1, le=256)
    """How many server processes share the port."""
    demo: bool = False
    """Also run the demo worker, and print commands to try."""

    data_dir: Path = Field(default_factory=lambda: user_data_path("tailrace"))
    """Where the embedded PostgreSQL keeps its data, when there is no --database-url."""
    postgres_bin: Path | None = None
    """The folder of the PostgreSQL programs that the embedded database uses."""
    database_url: str | None = Field(default=None, repr=False)
    """Your own PostgreSQL. With several hosts, the server follows the primary."""
    listen_database_url: str | None = Field(default=None, repr=False)
    """A direct connection for LISTEN, when --database-url is a transaction pooler."""
    pool_size: int = Field(default=10, ge=2, le=1000)
    """The most pooled database connections that each process opens."""

    auth_secret: Annotated[SecretStr, AfterValidator(_long_enough)] | None = None
    """Require bearer tokens signed with this HS256 secret."""
    auth_jwks_url: Annotated[str, AfterValidator(_web_url)] | None = None
    """Require bearer tokens signed with a key from this JWKS document."""
    auth_audience: str | None = None
    """Accept only tokens with this `aud` claim."""
    auth_issuer: str | None = None
    """Accept only tokens with this `iss` claim."""
    auth_permissions_claim: Repeated = Field(default_factory=list)
    """The claim that lists permissions, such as realm_access.roles, if it is not `permissions`."""
    allow_anonymous: bool = False
    """Listen beyond loopback with no authentication."""
    cors_origin: Repeated = Field(default_factory=list)
    """A web origin that may call the API."""
    callback_allow: Annotated[Repeated, AfterValidator(_destinations)] = Field(default_factory=list)
    """A destination that channel callbacks may be posted to."""
    outbound_ca_file: FilePath | None = None
    """More certificate authorities to trust, for callbacks, the JWKS and peers."""
    outbound_cert_file: FilePath | None = None
    """A client certificate to present to callbacks, the JWKS and peers."""
    outbound_key_file: FilePath | None = None
    """That certificate's private key, if it is in a file of its own."""

    cluster_name: str | None = None
    """This cluster's name, when namespaces are spread over several."""
    peer: NamedUrls = Field(default_factory=dict)
    """Another cluster, as NAME=URL."""

    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """The least severe level that is logged."""
    log_format: Literal["auto", "json", "text"] = "auto"
    """How logs are written; auto is text on a terminal and JSON elsewhere."""
    metrics_names: bool = False
    """Label metrics by namespace, type and task queue. Anyone who can reach /metrics sees them."""
    sse_comment_seconds: float = Field(default=15, gt=0, le=60)
    """How often an event stream gets a comment. A reader stalled for twice this is dropped."""

    @property
    def requires_token(self) -> bool:
        return self.auth_secret is not None or self.auth_jwks_url is not None

    def as_environment(self) -> dict[str, str]:
        """The variables from which a child process reads this same configuration."""
        return {_variable(name): _as_variable(value) for name, value in self}


def read_config(given: Mapping[str, Any], spell: Callable[[str], str] = str) -> Config:
    """`given` outranks the variables. In an error, `spell` writes the name of a given setting."""
    settings = dict(given)
    if settings.get("data_dir"):
        if settings.get("database_url"):
            raise Invalid(f"give {spell('data_dir')} or {spell('database_url')}, not both")
        settings["database_url"] = None
    # Kubernetes sets this in every pod, to the address of a Service that is named `tailrace`.
    if os.environ.get(_variable("port"), "").startswith("tcp://"):
        settings.setdefault("port", Config.model_fields["port"].default)
    try:
        return Config(**settings)
    except ValidationError as error:
        problems = []
        for problem in error.errors():
            name = str(problem["loc"][0])
            text = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
            if problem["type"] == "path_not_file":
                text = f"names {problem['input']}, which is not a file"
            problems.append(f"{spell(name) if name in given else _variable(name)} {text}")
        raise Invalid("; ".join(problems)) from None


def _variable(name: str) -> str:
    return f"TAILRACE_{name.upper()}"
