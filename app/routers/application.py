"""The ASGI application: API calls go to the gate, and everything else to FastAPI's own router."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.types import Lifespan, Receive, Scope, Send

from ..engine.errors import Refusal
from ..services.node import Node
from . import (
    activities,
    channels,
    dashboard,
    health,
    history,
    lists,
    namespaces,
    read_tokens,
    reference,
    stream_descriptions,
    stream_feed,
    stream_reads,
    stream_writes,
    subscriptions,
    workers,
    workflows,
)
from .http.errors import (
    Internal,
    WrongMethod,
    encode_problem,
    headers_of,
    no_such_route,
    status_of,
)
from .http.gate import Gate
from .http.openapi import document
from .http.origins import Origins, preflight_headers, with_cors_headers
from .http.paths import API_PREFIX
from .http.replies import send_no_content, send_refusal
from .http.routes import Route, RouteError, Routes

# The API: each module's `routes`, in the order of the OpenAPI document.
API: list[Routes] = [
    workflows.routes,
    history.routes,
    activities.routes,
    lists.routes,
    workers.routes,
    stream_writes.routes,
    stream_reads.routes,
    stream_feed.routes,
    stream_descriptions.routes,
    lists.stream_routes,
    subscriptions.routes,
    channels.routes,
    read_tokens.routes,
    namespaces.routes,
]

# Plain FastAPI routers for what lies outside /api/ and needs no token. `app.state.node` is set.
PAGES: list[APIRouter] = [
    dashboard.router,
    health.router,
    reference.router,
]

_API_PREFIX = API_PREFIX.encode()


class Application(FastAPI):
    def __init__(
        self,
        node: Node,
        lifespan: Lifespan["Application"] | None,
        api: Sequence[Routes],
        pages: Sequence[APIRouter],
    ) -> None:
        super().__init__(
            title="Tailrace",
            version=version("tailrace"),
            lifespan=lifespan,
            docs_url=None,
            redoc_url=None,
            redirect_slashes=False,
            separate_input_output_schemas=False,
            exception_handlers=dict.fromkeys((HTTPException, Refusal, Exception), _page_error),
        )
        self.state.node = node
        self.api_routes: list[Route] = [route for routes in api for route in routes.declared]
        self._gate = Gate(node, self.api_routes)
        self._origins = Origins(node.config)
        for router in pages:
            _require_outside_api(router)
            self.include_router(router, include_in_schema=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await super().__call__(scope, receive, send)
            return
        headers = dict(scope["headers"])
        try:
            other_site = self._origins.check(headers)
        except Refusal as refusal:
            await send_refusal(send, refusal)
            return
        if other_site:
            send = with_cors_headers(send, other_site)
        if other_site and scope["method"] == "OPTIONS":
            await send_no_content(send, preflight_headers(headers))
        elif scope["raw_path"].startswith(_API_PREFIX):
            await self._gate.serve(scope, headers, receive, send)
        else:
            await super().__call__(scope, receive, send)

    def openapi(self) -> dict[str, Any]:
        if self.openapi_schema is None:
            self.openapi_schema = document(self.title, self.version, self.api_routes)
        return self.openapi_schema


def build_app(node: Node, lifespan: Lifespan[Application] | None = None) -> Application:
    """Serve it with `app.routers.http.protocol.Connection` as uvicorn's `http`."""
    return Application(node, lifespan, API, PAGES)


def _require_outside_api(router: APIRouter) -> None:
    for route in router.routes:
        if (path := getattr(route, "path", "")).startswith(API_PREFIX):
            raise RouteError(f"{path} has no access level or quota: declare it with `Routes`.")


async def _page_error(request: Request, error: Exception) -> Response:
    refusal: Refusal = Internal()
    if isinstance(error, Refusal):
        refusal = error
    elif isinstance(error, HTTPException) and error.status_code == 405:
        refusal = WrongMethod(request.method, ["GET"])
    elif isinstance(error, HTTPException):
        refusal = no_such_route(request.method, request.scope["raw_path"])
    headers = {name.decode(): value.decode() for name, value in headers_of(refusal)}
    return Response(encode_problem(refusal), status_of(refusal), headers, "application/json")
