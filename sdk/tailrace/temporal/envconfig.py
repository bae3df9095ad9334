"""A client's settings from Temporal's TOML file and its `TEMPORAL_*` variables.

`TAILRACE_URL`, where it is set, is the address.
"""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from platformdirs import user_config_path

from tailrace.temporal.service import TLSConfig

DataSource = Path | str | bytes
ClientConnectConfig = dict[str, Any]

_PROFILE_KEYS = {"address", "namespace", "api_key", "tls", "grpc_meta", "codec"}
_PEM_KEYS = {
    "server_root_ca_cert": "server_ca_cert",
    "client_cert": "client_cert",
    "client_private_key": "client_key",
}


def _bytes_of(source: DataSource | None) -> bytes | None:
    if isinstance(source, Path):
        return source.read_bytes()
    return source.encode() if isinstance(source, str) else source


@dataclass(frozen=True)
class ClientConfigTLS:
    """A profile's TLS settings. Text and bytes are PEM, and a path names a file of it."""

    disabled: bool | None = None
    server_name: str | None = None
    server_root_ca_cert: DataSource | None = None
    client_cert: DataSource | None = None
    client_private_key: DataSource | None = None

    def to_connect_tls_config(self) -> bool | TLSConfig:
        """The value of `Client.connect`'s `tls`."""
        pems = {name: _bytes_of(getattr(self, name)) for name in _PEM_KEYS}
        return False if self.disabled else TLSConfig(domain=self.server_name, **pems)  # type: ignore[arg-type]

    @classmethod
    def _of_table(cls, table: Mapping[str, Any]) -> Self:
        pems = {
            name: Path(path) if (path := table.get(f"{key}_path")) else table.get(f"{key}_data")
            for name, key in _PEM_KEYS.items()
        }
        return cls(table.get("disabled"), table.get("server_name"), **pems)


@dataclass(frozen=True)
class ClientConfigProfile:
    """One server's settings."""

    address: str | None = None
    namespace: str | None = None
    api_key: str | None = field(default=None, repr=False)
    tls: ClientConfigTLS | None = None
    grpc_meta: Mapping[str, str] = field(default_factory=dict)

    def to_client_connect_config(self) -> ClientConnectConfig:
        """The keyword arguments of `Client.connect` that it sets."""
        config = {
            "target_host": self.address or None,
            "namespace": self.namespace,
            "api_key": self.api_key,
            "tls": self.tls.to_connect_tls_config() if self.tls else bool(self.api_key) or None,
            "rpc_metadata": self.grpc_meta or None,
        }
        return {name: value for name, value in config.items() if value is not None}

    @classmethod
    def load(
        cls,
        profile: str | None = None,
        *,
        config_source: DataSource | None = None,
        disable_file: bool = False,
        disable_env: bool = False,
        config_file_strict: bool = False,
        override_env_vars: Mapping[str, str] | None = None,
    ) -> Self:
        """The file's `profile`, with the variables' values in place of its own."""
        variables = {} if disable_env else _variables(override_env_vars)
        tables = {} if disable_file else _tables(config_source, variables, config_file_strict)
        name = profile or variables.get("TEMPORAL_PROFILE")
        if name and name not in tables and not disable_file:
            raise RuntimeError(f"The profile {name!r} is not in the configuration file.")
        return cls._of_table(_overridden(tables.get(name or "default", {}), variables))

    @classmethod
    def _of_table(cls, table: Mapping[str, Any]) -> Self:
        tls = None if table.get("tls") is None else ClientConfigTLS._of_table(table["tls"])
        names = {name: table.get(name) for name in ("address", "namespace", "api_key")}
        return cls(**names, tls=tls, grpc_meta=table.get("grpc_meta", {}))


@dataclass
class ClientConfig:
    """All the profiles of a file."""

    profiles: Mapping[str, ClientConfigProfile]

    @classmethod
    def load(
        cls,
        *,
        config_source: DataSource | None = None,
        config_file_strict: bool = False,
        override_env_vars: Mapping[str, str] | None = None,
    ) -> Self:
        """Reads the file, and applies no variable to its profiles."""
        tables = _tables(config_source, _variables(override_env_vars), config_file_strict)
        return cls({name: ClientConfigProfile._of_table(it) for name, it in tables.items()})

    @staticmethod
    def load_client_connect_config(
        profile: str | None = None,
        *,
        config_file: str | None = None,
        disable_file: bool = False,
        disable_env: bool = False,
        config_file_strict: bool = False,
        override_env_vars: Mapping[str, str] | None = None,
    ) -> ClientConnectConfig:
        """The keyword arguments of `Client.connect` that `profile` and the variables set."""
        return ClientConfigProfile.load(
            profile,
            config_source=Path(config_file) if config_file else None,
            disable_file=disable_file,
            disable_env=disable_env,
            config_file_strict=config_file_strict,
            override_env_vars=override_env_vars,
        ).to_client_connect_config()


def _variables(given: Mapping[str, str] | None) -> Mapping[str, str]:
    return {name: it for name, it in (os.environ if given is None else given).items() if it}


def _tables(source: DataSource | None, variables: Mapping[str, str], is_strict: bool) -> Any:
    if source is None:
        usual = user_config_path("temporalio", appauthor=False, roaming=True) / "temporal.toml"
        source = Path(variables.get("TEMPORAL_CONFIG_FILE", usual))
    if isinstance(source, Path) and not source.exists():
        return {}
    try:
        tables = tomllib.loads((_bytes_of(source) or b"").decode("utf-8-sig")).get("profile", {})
    except ValueError as error:
        place = source if isinstance(source, Path) else "The configuration"
        raise RuntimeError(f"{place} is not TOML: {error}") from None
    for name, table in tables.items():
        if is_strict and (unknown := table.keys() - _PROFILE_KEYS):
            raise RuntimeError(f"The profile {name!r} has the unknown key {min(unknown)!r}.")
    return tables


def _overridden(table: Mapping[str, Any], variables: Mapping[str, str]) -> dict[str, Any]:
    def with_prefix(prefix: str) -> dict[str, Any]:
        given = (name for name in variables if name.startswith(prefix))
        return {name.removeprefix(prefix).lower(): variables[name] for name in given}

    changed, tls = dict(table), with_prefix("TEMPORAL_TLS_")
    for name in ("address", "namespace", "api_key"):
        changed[name] = variables.get(f"TEMPORAL_{name.upper()}", table.get(name))
    changed["address"] = variables.get("TAILRACE_URL", changed["address"])
    if switch := variables.get("TEMPORAL_TLS"):
        tls["disabled"] = switch.lower() in ("0", "false")
    if tls:
        changed["tls"] = {**table.get("tls", {}), **tls}
    meta = {name.replace("_", "-"): it for name, it in with_prefix("TEMPORAL_GRPC_META_").items()}
    return changed | {"grpc_meta": {**table.get("grpc_meta", {}), **meta}}
