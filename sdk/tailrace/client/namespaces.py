"""The calls on namespaces themselves. Creating and changing one takes a system admin."""

from collections.abc import AsyncIterator, Mapping
from typing import Any, TypedDict, Unpack

from tailrace.client.calls import listed
from tailrace.client.descriptions import NamespaceDescription, described
from tailrace.converter import Duration, wire_fields
from tailrace.transport import Transport, quote

_PATH = "/api/v1/namespaces"


class NamespaceFields(TypedDict, total=False):
    """What is left out stays as it is, and None restores a default, of a setting too."""

    retention: Duration | None
    """How long closed runs and streams are kept. The default is 7 days."""
    settings: Mapping[str, Any]
    """Values by dotted name, such as `stream.enabled`."""
    active_cluster: str | None
    """The cluster that serves it. The default is the one that is called."""


class Namespaces:
    """The server's namespaces, as `client.namespaces`."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    async def create(self, name: str, **fields: Unpack[NamespaceFields]) -> NamespaceDescription:
        """Create the namespace `name`, with the `fields` of `NamespaceFields`."""
        answer = await self._transport.post(_PATH, wire_fields(name=name, **fields))
        return described(answer, NamespaceDescription)

    async def describe(self, name: str) -> NamespaceDescription:
        """The namespace `name`, with every setting as it applies."""
        return described(await self._transport.get(f"{_PATH}/{quote(name)}"), NamespaceDescription)

    async def update(self, name: str, **fields: Unpack[NamespaceFields]) -> NamespaceDescription:
        """Change these `fields` of the namespace `name`: see `NamespaceFields`."""
        body = dict.fromkeys(fields) | wire_fields(**fields)
        answer = await self._transport.call("PATCH", f"{_PATH}/{quote(name)}", body)
        return described(answer, NamespaceDescription)

    def list(self) -> AsyncIterator[NamespaceDescription]:
        """The namespaces that the client's token may read."""
        return listed(self._transport, _PATH, "namespaces", NamespaceDescription, {})
