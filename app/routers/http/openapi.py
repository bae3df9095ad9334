"""The OpenAPI document, made from the same declarations that the gate and the parser obey."""

import inspect
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import core_schema

from app.engine.durations import format_duration
from app.engine.shapes import Name
from app.routers.http.errors import Problem
from app.routers.http.examples import example_of
from app.routers.http.routes import Route
from app.services.access import Access

Schema = dict[str, Any]

DESCRIPTION = """\
Durable workflows and streams over HTTP/JSON and server-sent events.

Fields are snake_case, and camelCase is read too. Durations are text like `1.5s` or `1h30m`, or a \
number of seconds. Percent-encode ids in paths, `/` included. Ignore fields, record kinds and \
event types that you do not know."""

_SCHEMAS = "#/components/schemas/"
_ERRORS = {
    400: ("Invalid", "The request is malformed. Nothing was stored."),
    401: ("Unauthenticated", "The token is missing, not valid or expired."),
    403: ("PermissionDenied", "The token, the Origin or the Host does not allow this call."),
    404: ("NotFound", "The namespace, or what the call names, does not exist."),
    409: ("Conflict", "It exists already, or its state does not allow this call."),
    410: ("Gone", "The records have expired or were removed."),
    413: ("TooLarge", "The request could never fit. `details.limit` names the limit."),
    429: ("Exhausted", "A quota or a limit is reached for now. See `Retry-After`."),
    501: ("SwitchedOff", "`stream.enabled` is off in this namespace."),
    503: ("Unavailable", "Try again after `Retry-After`, with the same ids."),
}
_SECURITY_SCHEMES = {
    "bearer": {
        "type": "http",
        "scheme": "bearer",
        "bearerFormat": "JWT",
        "description": "Needed once the server has --auth-secret or --auth-jwks-url.",
    },
    "readToken": {
        "type": "apiKey",
        "in": "query",
        "name": "access_token",
        "description": "A token from CreateReadToken.",
    },
}
_EVENTS = (
    "Server-sent events. The data of each unnamed event is one item. `event: end` means finished, "
    "and `event: problem` carries an error. After any other ending, reconnect with `Last-Event-ID`."
)
_RESUME = "The id of the last event received. It overrides the start in the URL."


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        # Client generators name their types after titles, and field names repeat.
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        # A union's tag has a default only for the server's own convenience.
        inner = field["schema"].get("schema", {})
        is_tag = inner.get("type") == "literal" and len(inner["expected"]) == 1
        return is_tag or super().field_is_required(field, total)

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> Schema:
        # Generated clients send defaults, and a null that is sent can differ from one left out.
        generated = super().default_schema(schema)
        if generated.get("default") is None:
            generated.pop("default", None)
        return generated

    def encode_default(self, dft: object) -> object:
        return format_duration(dft) if isinstance(dft, timedelta) else super().encode_default(dft)

    def nullable_schema(self, schema: core_schema.NullableSchema) -> Schema:
        inner = self.generate_inner(schema["schema"])
        if "anyOf" in inner:
            return inner | {"anyOf": [*inner["anyOf"], {"type": "null"}]}
        return super().nullable_schema(schema)

    def sort(self, value: Schema, parent_key: str | None = None) -> Schema:
        return value


class _Schemas:
    """The schemas of every type that the routes name, generated together so that names agree."""

    def __init__(self, routes: Sequence[Route]) -> None:
        shapes: list[Any] = [Problem, Name]
        for route in routes:
            shapes += filter(None, [route.body, route.query, route.reply])
            shapes += route.path_types.values()
        self._by_shape, top = TypeAdapter.json_schemas(
            [
                (key, "validation", TypeAdapter(it))
                for key, it in {id(it): it for it in shapes}.items()
            ],
            by_alias=False,
            ref_template=_SCHEMAS + "{model}",
            schema_generator=_Generator,
        )
        self.named: dict[str, Schema] = top["$defs"]

    def of(self, shape: object) -> Schema:
        return self._by_shape[id(shape), "validation"]

    def resolved(self, shape: object) -> Schema:
        return self.named[self.of(shape)["$ref"].removeprefix(_SCHEMAS)]

    def media(self, shape: object) -> Schema:
        return {"schema": self.of(shape), "example": example_of(self.of(shape), self.named)}

    def used_by(self, value: object) -> set[str]:
        found: set[str] = set()
        pending = set(_references(value))
        while pending:
            found.add(name := pending.pop())
            pending |= set(_references(self.named[name])) - found
        return found


def _references(value: object) -> Iterator[str]:
    if isinstance(value, str) and value.startswith(_SCHEMAS):
        yield value.removeprefix(_SCHEMAS)
    elif isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _references(child)


def document(title: str, version: str, routes: Sequence[Route]) -> Schema:
    schemas = _Schemas(routes)
    paths: dict[str, Schema] = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, schemas)
    problem = {"application/json": {"schema": schemas.of(Problem)}}
    errors = {name: {"description": text, "content": problem} for name, text in _ERRORS.values()}
    # A later server may add fields to its replies, and a client made today must take them.
    for name in schemas.used_by([errors, [schemas.of(route.reply) for route in routes]]):
        if schemas.named[name].get("additionalProperties") is False:
            del schemas.named[name]["additionalProperties"]
    return {
        "openapi": "3.1.0",
        "info": {"title": title, "version": version, "description": DESCRIPTION},
        "tags": [{"name": tag} for tag in dict.fromkeys(route.tag for route in routes)],
        "paths": paths,
        "components": {
            "schemas": {it: schemas.named[it] for it in sorted(schemas.used_by([errors, paths]))},
            "responses": errors,
            "securitySchemes": _SECURITY_SCHEMES,
        },
    }


def _operation(route: Route, schemas: _Schemas) -> Schema:
    summary, _, details = inspect.cleandoc(route.handler.__doc__ or "").partition("\n")
    level = "system admin" if route.access is Access.SYSTEM else route.access.name.lower()
    # The empty requirement is a server with no key.
    security: list[Schema] = [{"bearer": []}, {}]
    if route.takes_read_token:
        security.insert(1, {"readToken": []})
    operation: Schema = {
        "operationId": route.operation_id,
        "tags": [route.tag],
        "summary": summary.removesuffix("."),
        "description": f"{details.strip()}\n\nNeeds {level} access.".strip(),
        "x-access": route.access.name.lower(),
        "x-quota": route.quota.name.lower(),
        "security": security,
        "parameters": list(_parameters(route, schemas)),
    }
    if route.body is not None:
        content = {"application/json": schemas.media(route.body)}
        operation["requestBody"] = {"required": True, "content": content}
    operation["responses"] = _responses(route, schemas)
    return operation


def _parameters(route: Route, schemas: _Schemas) -> Iterator[Schema]:
    for name in route.path_positions:
        schema = schemas.of(route.path_types.get(name, Name))
        yield _parameter(name, "path", schema, schemas, required=True)
    if route.query is not None:
        model = schemas.resolved(route.query)
        for name, schema in model["properties"].items():
            required = name in model.get("required", ())
            yield _parameter(name, "query", schema, schemas, required=required)
    if route.sse:
        for name, place in (("Last-Event-ID", "header"), ("last_event_id", "query")):
            yield {"name": name, "in": place, "description": _RESUME, "schema": {"type": "string"}}


def _parameter(name: str, place: str, schema: Schema, schemas: _Schemas, required: bool) -> Schema:
    parameter: Schema = {"name": name, "in": place, "required": required}
    schema = dict(schema)
    if description := schema.pop("description", None):
        parameter["description"] = description
    # A URL has no null: an optional parameter is left out.
    if choices := [it for it in schema.pop("anyOf", ()) if it != {"type": "null"}]:
        schema |= choices[0] if len(choices) == 1 else {"anyOf": choices}
    parameter["schema"] = schema
    if required:
        parameter["example"] = example_of(schema, schemas.named, name)
    return parameter


def _responses(route: Route, schemas: _Schemas) -> Schema:
    reply = schemas.media(route.reply)
    responses: Schema = {"200": {"description": "Success.", "content": {"application/json": reply}}}
    if route.sse:
        responses["200"] = {"description": _EVENTS, "content": {"text/event-stream": reply}}
        responses["204"] = {"description": "A reconnect after the final item."}
    for status, (name, _) in _ERRORS.items():
        if status != 501 or route.stream:
            responses[str(status)] = {"$ref": f"#/components/responses/{name}"}
    return responses
