"""The route class of the API. Every call of such a route passes the gate.

With no dependencies, the index calls the gate directly. With some, FastAPI solves them
first, for an endpoint that stands in for the handler and hands their values on.
"""

import inspect
from collections.abc import Callable
from typing import Any, ClassVar

from fastapi import Request, Response
from fastapi.datastructures import DefaultPlaceholder
from fastapi.routing import APIRoute
from starlette.routing import Match
from starlette.types import Message, Receive, Scope, Send

from ...services.access import Access
from ...services.quotas import Quota
from . import gate
from .body import MAX_BODY_BYTES
from .endpoint import Endpoint, Handler
from .paths import API_PREFIX


class RouteError(Exception):
    """A route is declared wrongly, so the server does not start."""


class GatedRoute(APIRoute):
    needs_streams: ClassVar[bool] = False

    def __init__(self, path: str, endpoint: Handler, **options: Any) -> None:
        extra, model = options.get("openapi_extra") or {}, options.pop("response_model", None)
        if not (options.get("operation_id") and extra.keys() >= {"x-access", "x-quota"}):
            raise RouteError(f"{path} needs an operation_id, and openapi_extra=needs(...).")
        self.declared = Endpoint(
            path,
            options["operation_id"],
            Access[extra["x-access"].upper()],
            Quota[extra["x-quota"].upper()],
            self.needs_streams,
            endpoint,
            options.pop("max_body_size", None) or MAX_BODY_BYTES,
            None if isinstance(model, DefaultPlaceholder) else model,
        )
        if fault := _fault(self.declared):
            raise RouteError(f"{self.declared.operation_id} ({path}) {fault}.")
        # FastAPI sees the models only when it writes the document: building them slows the start.
        super().__init__(path, _stand_in(self.declared), response_model=None, **options)

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        """Only the index finds it. Here `a%2Fclose` would already read as `a/close`."""
        return Match.NONE, {}


class StreamRoute(GatedRoute):
    """A route that is refused while `stream.enabled` is off in its namespace."""

    needs_streams = True


def _fault(declared: Endpoint) -> str | None:
    if not declared.path.startswith(API_PREFIX):
        return f"must be under {API_PREFIX}"
    if not declared.handler.__doc__:
        return "needs a docstring, which is its summary"
    if not declared.response_model and (
        declared.sse or declared.hints.get("return", bytes) is bytes
    ):
        return "must name its response_model"
    if missing := {*declared.path_names} - {"namespace", *declared.hints}:
        return f"has a handler that does not take {', '.join(sorted(missing))}"
    return None


def _stand_in(declared: Endpoint) -> Callable[..., Any]:
    async def endpoint(_request: Request, _response: Response, **solved: object) -> Response:
        return _AfterDependencies(declared, _request, _response, solved)

    own = list(inspect.signature(endpoint).parameters.values())[:2]
    vars(endpoint)["__signature__"] = inspect.Signature([*own, *declared.other_parameters])
    endpoint.__name__, endpoint.__doc__ = declared.handler.__name__, declared.handler.__doc__
    return endpoint


class _AfterDependencies(Response):
    """Runs the gate. A dependency may have read the body, set headers, or added tasks."""

    def __init__(
        self, declared: Endpoint, request: Request, response: Response, solved: dict[str, object]
    ) -> None:
        super().__init__()
        self._declared, self._request, self._solved = declared, request, solved
        self.raw_headers = response.raw_headers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        chunks = self._request.stream()

        async def receive_again() -> Message:
            # Starlette ends a body with an empty chunk.
            if (chunk := await anext(chunks, None)) is None:
                return await receive()
            return {"type": "http.request", "body": chunk, "more_body": bool(chunk)}

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *self.raw_headers]
            await send(message)

        await gate.serve(self._declared, scope, receive_again, send_with_headers, self._solved)
        if self.background is not None:
            await self.background()
