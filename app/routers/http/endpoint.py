"""What the gate knows of a route, read from its handler's signature, and the parsing of a call.

FastAPI's own parsing is not used. It needs a Content-Type, reports faults in another shape, and
costs about as much as the rest of an append.
"""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_type_hints
from urllib.parse import unquote_to_bytes

from pydantic import BaseModel

from ...engine.shapes import Empty
from ...engine.validation import validate, validate_json
from ...services.access import Access
from ...services.quotas import Quota
from .body import as_utf8
from .paths import unquote
from .query import Parameters, QueryReader
from .sse import EventStream

Handler = Callable[..., Awaitable[BaseModel | bytes | EventStream]]

_WAIT_FIELDS = ("wait", "create_wait")


def needs(access: Access, quota: Quota) -> dict[str, Any]:
    """A route's `openapi_extra`. The gate enforces what the document then states."""
    return {"x-access": access.name.lower(), "x-quota": quota.name.lower()}


@dataclass(frozen=True)
class Endpoint:
    path: str
    operation_id: str
    access: Access
    quota: Quota
    needs_streams: bool
    handler: Handler
    max_body_bytes: int
    response_model: object = None
    """The model of a reply that the handler encodes itself, or of an event stream's items."""

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    @cached_property
    def path_names(self) -> list[str]:
        return [segment[1:-1] for segment in self.path.split("/") if segment.startswith("{")]

    @cached_property
    def path_types(self) -> dict[str, object]:
        return {name: self.hints[name] for name in self.path_names if name != "namespace"}

    @cached_property
    def other_parameters(self) -> list[inspect.Parameter]:
        """Those that FastAPI fills, such as a `Depends`. None marks an id of another path."""
        return [
            parameter.replace(kind=parameter.KEYWORD_ONLY, annotation=self.hints[name])
            for name, parameter in inspect.signature(self.handler).parameters.items()
            if name not in ("call", "body", "query", *self.path_names)
            and parameter.default is not None
        ]

    @cached_property
    def body(self) -> type[BaseModel] | None:
        return self.hints.get("body")

    @cached_property
    def query(self) -> type[BaseModel] | None:
        return self.hints.get("query")

    @cached_property
    def sse(self) -> bool:
        returned = self.hints.get("return")
        return isinstance(returned, type) and issubclass(returned, EventStream)

    @cached_property
    def sends_problem_events(self) -> bool:
        return self.sse and self.hints["return"].reports_ending

    @cached_property
    def reply(self) -> object:
        return self.response_model or self.hints["return"]

    @cached_property
    def takes_read_token(self) -> bool:
        """Whether it only reads streams that the request names, in its path or as `source`."""
        names = {*self.path_names, *(self.query.model_fields if self.query else ())}
        names_streams = not names.isdisjoint({"stream_id", "stream_name", "source"})
        return self.needs_streams and self.access is Access.READ and names_streams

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

    def bind(self, path: "PathIds", parameters: Parameters, body: bytes) -> dict[str, Any]:
        """The handler's arguments, but for `call`."""
        arguments = path.validated.copy()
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


class PathIds:
    """The ids in one path. Each form is worked out once, at the step where it may be refused."""

    def __init__(self, endpoint: Endpoint, encoded: dict[str, bytes]) -> None:
        self._types = endpoint.path_types
        self._encoded = encoded
        self.texts = {
            name: unquote_to_bytes(raw).decode(errors="replace") for name, raw in encoded.items()
        }
        """For FastAPI's `path_params`, which cannot refuse."""

    @cached_property
    def decoded(self) -> dict[str, str]:
        return {name: unquote(raw) for name, raw in self._encoded.items()}

    @cached_property
    def validated(self) -> dict[str, Any]:
        return {
            name: validate(shape, self.decoded[name], subject=f"The {name} in the path")
            for name, shape in self._types.items()
        }
