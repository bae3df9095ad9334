"""The FastAPI application: its routers, its middleware, and the shape of its errors."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response, params
from fastapi.exception_handlers import http_exception_handler
from fastapi.telemetry import TelemetryConfig
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Lifespan, Receive, Scope, Send

from ..config import Config
from ..engine.errors import Refusal
from ..services import vitals
from ..services.node import Node
from . import (
    activities,
    batches,
    channels,
    clock,
    dashboard,
    health,
    history,
    limits,
    lists,
    mending,
    namespaces,
    read_tokens,
    reference,
    schedules,
    starts,
    stream_chats,
    stream_descriptions,
    stream_feed,
    stream_reads,
    stream_writes,
    subscriptions,
    workers,
    workflows,
)
from .http.errors import Internal, WrongMethod, no_such_route
from .http.index import RouteIndex
from .http.openapi import DESCRIPTION, document
from .http.origins import origin_middleware
from .http.paths import API_PREFIX, raw_route_path
from .http.replies import Refusing, send_refusal
from .http.routes import GatedRoute, RouteError

# The API: in the order of the OpenAPI document.
API: list[APIRouter] = [
    workflows.router,
    starts.router,
    mending.workflow_router,
    history.router,
    activities.router,
    mending.activity_router,
    lists.router,
    schedules.router,
    batches.router,
    limits.router,
    workers.router,
    stream_writes.router,
    stream_reads.router,
    stream_feed.router,
    stream_chats.router,
    stream_descriptions.router,
    lists.stream_router,
    subscriptions.router,
    channels.router,
    read_tokens.router,
    namespaces.router,
    clock.router,
]

# What lies outside /api/ and needs no token.
PAGES: list[APIRouter] = [
    dashboard.router,
    health.router,
    reference.router,
]


class Application(FastAPI):
    node: Node | None = None
    """Set while the lifespan runs."""

    def __init__(
        self,
        config: Config,
        lifespan: Lifespan["Application"] | None = None,
        dependencies: Sequence[params.Depends] = (),
        routers: Sequence[APIRouter] = API,
        telemetry: TelemetryConfig | None = None,
    ) -> None:
        self._index = RouteIndex()
        super().__init__(
            title="Tailrace",
            description=DESCRIPTION,
            version=version("tailrace"),
            routes=[self._index],
            lifespan=lifespan,
            middleware=origin_middleware(config),
            telemetry=telemetry,
            docs_url=None,
            redoc_url=None,
            redirect_slashes=False,
            separate_input_output_schemas=False,
            exception_handlers=dict.fromkeys((405, Refusal, Exception), _error_response),
        )
        self.router.default = _no_route
        # These come before the dependencies, which a health check could not satisfy.
        for router in PAGES:
            self.include_router(router, include_in_schema=False)
        self.router.dependencies += dependencies
        for router in routers:
            self.include_router(router)
        _require_gates([*PAGES, *routers])

    @asynccontextmanager
    async def running(self, config: Config) -> AsyncIterator[Node]:
        """For the lifespan: runs a node on the migrated database that `config` names."""
        node = Node(config)
        async with node.running():
            sampling = asyncio.create_task(vitals.sample_forever(node))
            self.node = node
            try:
                yield node
            finally:
                self.node = None
                sampling.cancel()

    def build_middleware_stack(self) -> ASGIApp:
        """Starlette calls this before the first request, when every router has been included."""
        self._index.fill(self.routes)
        return super().build_middleware_stack()

    def openapi(self) -> dict[str, Any]:
        if self.openapi_schema is None:
            self.openapi_schema = document(self)
        return self.openapi_schema


def _require_gates(routers: Sequence[APIRouter]) -> None:
    for route in (route for router in routers for route in router.routes):
        path = getattr(route, "path", "")
        if path.startswith(API_PREFIX) and not isinstance(route, GatedRoute):
            raise RouteError(f"{path} has no access level or quota: make it a `GatedRoute`.")


async def _no_route(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "http":
        await send_refusal(scope, send, no_such_route(scope["method"], raw_route_path(scope)))
    else:
        await send({"type": "websocket.close"})


async def _error_response(request: Request, error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        return Refusing(error if isinstance(error, Refusal) else Internal())
    if allowed := (error.headers or {}).get("Allow"):
        return Refusing(WrongMethod(request.method, {*allowed.split(", ")} - {"HEAD"}))
    return await http_exception_handler(request, error)
