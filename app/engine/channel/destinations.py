"""Where callbacks may be posted: the patterns of `--callback-allow`.

A pattern is `scheme://host:port`, with `*` for one whole label of the host, or for the port. A host
that only a wildcard admits must also resolve to public addresses alone.
"""

import re
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import NamedTuple

_DEFAULT_PORTS = {"http": 80, "https": 443}
_LABEL = r"(?:\*|[a-z0-9_-]+)"
_PATTERN = re.compile(
    rf"(https?)://(?:({_LABEL}(?:\.{_LABEL})*)|\[([0-9a-f:.]+)\])(?::(\*|[0-9]{{1,5}}))?/?"
)
_NAT64 = IPv6Network("64:ff9b::/96")


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int

    @classmethod
    def of(cls, scheme: str, host: str, port: int | None) -> "Origin":
        return cls(scheme, host, _DEFAULT_PORTS.get(scheme, 0) if port is None else port)

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}"


class Pattern(NamedTuple):
    scheme: str
    labels: Sequence[str]
    port: int | None
    """None is any."""

    @classmethod
    def parse(cls, text: str) -> "Pattern":
        if (match := _PATTERN.fullmatch(text.lower())) is None:
            raise ValueError(
                "must be scheme://host:port, with * for one whole label or the port, "
                "such as https://*.example.com:443"
            )
        scheme, name, address, port = match.groups()
        number = None if port == "*" else int(port or _DEFAULT_PORTS[scheme])
        return cls(scheme, (name or address).split("."), number)

    @property
    def names_its_host(self) -> bool:
        return "*" not in self.labels

    def matches(self, origin: Origin) -> bool:
        labels = origin.host.lower().split(".")
        return (
            self.scheme == origin.scheme
            and self.port in (None, origin.port)
            and len(labels) == len(self.labels)
            and all(
                label and wanted in ("*", label)
                for wanted, label in zip(self.labels, labels, strict=True)
            )
        )


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        # These forms stand for an IPv4 address, which is what would be reached.
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    is_site_local = isinstance(address, IPv6Address) and address.is_site_local
    return address.is_global and not (address.is_multicast or address.is_reserved or is_site_local)
