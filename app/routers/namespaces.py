"""Creating, listing, describing and changing namespaces."""

from functools import partial
from typing import Any, Literal

from fastapi import APIRouter
from pydantic import ConfigDict, Field

from ..engine.durations import Duration, PositiveDuration
from ..engine.errors import Invalid
from ..engine.listing import PageRequest, Position
from ..engine.namespace import Namespace
from ..engine.settings import settings_of
from ..engine.shapes import Name, Shape
from ..services.access import EVERY_NAMESPACE
from .http import NAMESPACE, NAMESPACES, Access, Call, GatedRoute, Quota, needs

router = APIRouter(tags=["Namespaces"], route_class=GatedRoute)


class NamespaceChange(Shape):
    """What is left out stays as it is, and `null` restores a default."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"settings": {"stream.enabled": True}}]}
    )

    name: Name | None = None
    """If given, the namespace's present name."""
    retention: PositiveDuration | None = None
    """How long closed runs and streams are kept: 7 days by default."""
    settings: dict[str, Any] = Field(default_factory=dict)
    """Values by dotted name, such as `stream.enabled`."""
    active_cluster: Name | None = None
    """The cluster that serves this namespace. By default, the one that is called."""
    access: str | None = None
    """Ignored, so that a description can be sent back as a change."""

    def own_fields(self) -> dict[str, object]:
        given = self.model_fields_set & {"retention", "active_cluster"}
        return {name: getattr(self, name) for name in given}


class NewNamespace(NamespaceChange):
    """A namespace to create."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"name": "orders", "retention": "3d", "settings": {"stream.enabled": True}}
            ]
        }
    )

    name: Name


class NamespaceDescription(Shape):
    name: str
    retention: Duration
    active_cluster: str | None
    settings: dict[str, Any]
    """Every setting as it now applies, defaults included."""
    access: Literal["read", "write", "admin"]
    """What the caller may do in it."""


class NamespacePage(Shape):
    namespaces: list[NamespaceDescription]
    next_page_token: str | None


def _describe(call: Call, namespace: Namespace) -> NamespaceDescription:
    may = partial(call.principal.may, namespace=namespace.name)
    return NamespaceDescription(
        name=namespace.name,
        retention=namespace.retention,
        active_cluster=namespace.active_cluster,
        settings=settings_of(namespace),
        access="admin" if may(Access.ADMIN) else "write" if may(Access.WRITE) else "read",
    )


@router.post(
    NAMESPACES, operation_id="RegisterNamespace", openapi_extra=needs(Access.SYSTEM, Quota.CONTROL)
)
async def register_namespace(call: Call, body: NewNamespace) -> NamespaceDescription:
    """Create a namespace.

    Streams are off in a new namespace until its setting `stream.enabled` is true.
    """
    if body.name == EVERY_NAMESPACE:
        raise Invalid('In a permission "*" means every namespace: choose another name.')
    call.node.peers.check_known(body.active_cluster)
    return _describe(
        call, await call.node.namespaces.create(body.name, body.own_fields(), body.settings)
    )


@router.get(
    NAMESPACES, operation_id="ListNamespaces", openapi_extra=needs(Access.READ, Quota.CONTROL)
)
async def list_namespaces(call: Call, query: PageRequest) -> NamespacePage:
    """List the namespaces that the caller may read."""
    size, levels = query.size, call.principal.levels
    only = None if EVERY_NAMESPACE in levels else list(levels)
    found = await call.node.namespaces.page(query.after_key(), only, size + 1)
    token = Position(key=found[size - 1].name).token() if len(found) > size else None
    return NamespacePage(
        namespaces=[_describe(call, it) for it in found[:size]], next_page_token=token
    )


@router.get(
    NAMESPACE, operation_id="DescribeNamespace", openapi_extra=needs(Access.READ, Quota.CONTROL)
)
async def describe_namespace(call: Call) -> NamespaceDescription:
    """Describe a namespace and its settings."""
    return _describe(call, call.namespace)


@router.patch(
    NAMESPACE, operation_id="UpdateNamespace", openapi_extra=needs(Access.SYSTEM, Quota.CONTROL)
)
async def update_namespace(call: Call, body: NamespaceChange) -> NamespaceDescription:
    """Change a namespace's retention, settings or active cluster.

    The change applies at once on this node, and within two seconds on every other.
    """
    name = call.namespace.name
    if body.name not in (None, name):
        raise Invalid(f"A namespace cannot be renamed: leave the name out, or give {name!r}.")
    call.node.peers.check_known(body.active_cluster)
    return _describe(
        call, await call.node.namespaces.change(name, body.own_fields(), body.settings)
    )
