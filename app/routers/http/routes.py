"""Declaring routes. A declaration is all that the gate, the parser and OpenAPI know of a route."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel

from ...engine.shapes import Empty
from ...engine.validation import validate, validate_json
from ...services.access import Access
from ...services.quotas import Quota
from .body import as_utf8
from .paths import API_PREFIX
from .query import Parameters, QueryReader
from .sse import EventStream

Handler = Callable[..., Awaitable[BaseModel | bytes | EventStream]]
HandlerT = TypeVar("HandlerT", bound=Handler)

_WAIT_FIELDS = ("wait", "create_wait")


class RouteError(Exception):
    """A route is declared wrongly, so the server does not start."""


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    operation_id: str
    access: Access
    quota: Quota
    stream: bool
    tag: str
    handler: Handler
    returns: object = None
    """The model of a reply that the handler encodes itself, or of an event stream's items."""

    def __post_init__(self) -> None:
        if fault := self._fault():
            raise RouteError(f"{self.operation_id} ({self.method} {self.path}) {fault}.")

    def _fault(self) -> str | None:
        if not self.path.startswith(API_PREFIX):
            return f"must be under {API_PREFIX}"
        if not self.handler.__doc__:
            return "needs a docstring, which is its summary"
        if self.hints.get("return", bytes) in (bytes, EventStream) and self.returns is None:
            return "must name the model of its reply"
        parameters = inspect.signature(self.handler).parameters
        required = {name for name, it in parameters.items() if it.default is it.empty}
        given = self.path_positions.keys() - {"namespace"}
        if odd := (required - given - {"call", "body", "query"}) | (given - self.hints.keys()):
            return f"and its handler disagree about {', '.join(sorted(odd))}"
        return None

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    @cached_property
    def path_positions(self) -> dict[str, int]:
        segments = enumerate(self.path.split("/"))
        return {segment[1:-1]: index for index, segment in segments if segment.startswith("{")}

    @cached_property
    def path_types(self) -> dict[str, object]:
        return {name: self.hints[name] for name in self.path_positions if name != "namespace"}

    @cached_property
    def body(self) -> type[BaseModel] | None:
        return self.hints.get("body")

    @cached_property
    def query(self) -> type[BaseModel] | None:
        return self.hints.get("query")

    @cached_property
    def sse(self) -> bool:
        return self.hints.get("return") is EventStream

    @cached_property
    def reply(self) -> object:
        return self.returns or self.hints["return"]

    @cached_property
    def takes_read_token(self) -> bool:
        """Whether it only reads streams that the request names, in its path or as `source`."""
        names = self.path_positions.keys() | (self.query.model_fields if self.query else ())
        names_streams = not names.isdisjoint({"stream_id", "stream_name", "source"})
        return self.stream and self.access is Access.READ and names_streams

    @cached_property
    def _query_reader(self) -> QueryReader:
        return QueryReader(self.query or Empty)

    @cached_property
    def _wait_fields(self) -> Sequence[tuple[str, str]]:
        return [
            (argument, name)
            for argument, shape in (("body", self.body), ("query", self.query))
            for name in _WAIT_FIELDS
            if shape is not None and name in shape.model_fields
        ]

    def bind(self, path: dict[str, str], parameters: Parameters, body: bytes) -> dict[str, Any]:
        """The handler's arguments, but for `call`."""
        arguments = {
            name: validate(shape, path[name], subject=f"The {name} in the path")
            for name, shape in self.path_types.items()
        }
        if self.query is not None or parameters:
            fields = self._query_reader.typed(parameters)
            query = validate(self.query or Empty, fields, subject="The query", noun="parameter")
            if self.query is not None:
                arguments["query"] = query
        if self.body is not None:
            arguments["body"] = validate_json(self.body, as_utf8(body))
        elif body:
            validate_json(Empty, as_utf8(body))
        return arguments

    def waits(self, arguments: dict[str, Any]) -> bool:
        """Whether this call may hold its connection open."""
        for argument, name in self._wait_fields:
            if getattr(arguments[argument], name):
                return True
        return self.sse


@dataclass(frozen=True)
class _Method:
    """The decorator factory for one HTTP method."""

    method: str
    routes: "Routes"

    def __call__(
        self,
        path: str,
        operation_id: str,
        access: Access,
        quota: Quota,
        *,
        stream: bool = False,
        returns: object = None,
    ) -> Callable[[HandlerT], HandlerT]:
        tag, gated = self.routes.tag, stream or self.routes.stream

        def declare(handler: HandlerT) -> HandlerT:
            self.routes.declared.append(
                Route(self.method, path, operation_id, access, quota, gated, tag, handler, returns)
            )
            return handler

        return declare


class Routes:
    """The routes of one module, under one OpenAPI tag."""

    def __init__(self, tag: str, *, stream: bool = False) -> None:
        self.tag = tag
        self.stream = stream
        self.declared: list[Route] = []
        self.get = _Method("GET", self)
        self.post = _Method("POST", self)
        self.patch = _Method("PATCH", self)
        self.delete = _Method("DELETE", self)

    def sse(self, twin_of: Handler, *, item: object) -> Callable[[HandlerT], HandlerT]:
        """Declare the SSE form of each route that `twin_of` serves."""

        def declare(handler: HandlerT) -> HandlerT:
            twins = [
                replace(
                    route,
                    path=f"{route.path}/sse",
                    operation_id=f"{route.operation_id}Sse",
                    quota=Quota.POLL,
                    handler=handler,
                    returns=item,
                )
                for route in self.declared
                if route.handler is twin_of
            ]
            if not twins:
                raise RouteError(f"{twin_of.__name__} serves no route under {self.tag}.")
            self.declared += twins
            return handler

        return declare
