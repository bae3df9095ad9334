"""The OpenAPI document, made from the same declarations that the gate and the parser obey."""

import inspect
from collections.abc import Iterator, Sequence

from ...engine.shapes import Name
from ...services.access import Access
from .endpoint import Endpoint
from .errors import Problem
from .examples import PROBLEMS, example_of
from .routes import GatedRoute
from .schemas import Schema, Schemas

DESCRIPTION = """\
Durable workflows and streams over HTTP/JSON and server-sent events.

Fields are snake_case, and camelCase is read too. Durations are text like `1.5s` or `1h30m`, or a \
number of seconds. Percent-encode ids in paths, `/` included. Ignore fields, record kinds and \
event types that you do not know."""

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
}
# Not a security scheme: a generated client would put its bearer token in the URL too.
_READ_TOKEN = "A token from CreateReadToken, for a client that cannot send `Authorization`."
_RETRY_AFTER = {
    "description": "Seconds to wait, where waiting helps.",
    "schema": {"type": "integer"},
}
_EVENTS = (
    "Server-sent events. The data of each unnamed event is one item. `event: end` means finished, "
    "and `event: problem` carries an error. After any other ending, reconnect with `Last-Event-ID`."
)
_FOREIGN_EVENTS = "Server-sent events. If the connection breaks, read again from the start."
_RESUME = "The id of the last event received. It overrides the start in the URL."


def document(title: str, version: str, gated: Sequence[GatedRoute]) -> Schema:
    routes = [it.declared for it in gated]
    requests: list[object] = [Name]
    for route in routes:
        requests += filter(None, [route.body, route.query, *route.path_types.values()])
    schemas = Schemas(requests, replies=[Problem, *(route.reply for route in routes)])
    paths: dict[str, Schema] = {}
    for it in gated:
        for method in it.methods or ():
            operation = _operation(it.declared, schemas) | {"tags": it.tags}
            paths.setdefault(it.path, {})[method.lower()] = operation
    errors = {name: _error(status, text, schemas) for status, (name, text) in _ERRORS.items()}
    return {
        "openapi": "3.1.0",
        "info": {"title": title, "version": version, "description": DESCRIPTION},
        "tags": [{"name": tag} for tag in dict.fromkeys(it.tags[0] for it in gated)],
        "paths": paths,
        "components": {
            "schemas": {it: schemas.named[it] for it in sorted(schemas.used_by([errors, paths]))},
            "responses": errors,
            "securitySchemes": _SECURITY_SCHEMES,
        },
    }


def _error(status: int, text: str, schemas: Schemas) -> Schema:
    media = {"schema": schemas.of(Problem), "example": PROBLEMS[status]}
    headers = {"headers": {"Retry-After": _RETRY_AFTER}} if status in (429, 503) else {}
    return {"description": text, **headers, "content": {"application/json": media}}


def _media(shape: object, schemas: Schemas) -> Schema:
    return {"schema": schemas.of(shape), "example": example_of(schemas.of(shape), schemas.named)}


def _operation(route: Endpoint, schemas: Schemas) -> Schema:
    summary, _, details = inspect.cleandoc(route.handler.__doc__ or "").partition("\n")
    level = "system admin" if route.access is Access.SYSTEM else route.access.name.lower()
    operation: Schema = {
        "operationId": route.operation_id,
        "summary": summary.removesuffix("."),
        "description": f"{details.strip()}\n\nNeeds {level} access.".strip(),
        "x-access": route.access.name.lower(),
        "x-quota": route.quota.name.lower(),
        # The empty requirement is a server with no key.
        "security": [{"bearer": []}, {}],
        "parameters": list(_parameters(route, schemas)),
    }
    if route.body is not None:
        content = {"application/json": _media(route.body, schemas)}
        operation["requestBody"] = {"required": True, "content": content}
    operation["responses"] = _responses(route, schemas)
    return operation


def _parameters(route: Endpoint, schemas: Schemas) -> Iterator[Schema]:
    for name in route.path_names:
        schema = schemas.of(route.path_types.get(name, Name))
        yield _parameter(name, "path", schema, schemas, required=True)
    if route.query is not None:
        model = schemas.resolved(route.query)
        for name, schema in model["properties"].items():
            required = name in model.get("required", ())
            yield _parameter(name, "query", schema, schemas, required=required)
    if route.sends_problem_events:
        yield _text_parameter("Last-Event-ID", "header", _RESUME)
        yield _text_parameter("last_event_id", "query", _RESUME)
    if route.takes_read_token:
        yield _text_parameter("access_token", "query", _READ_TOKEN)


def _text_parameter(name: str, place: str, description: str) -> Schema:
    return {"name": name, "in": place, "description": description, "schema": {"type": "string"}}


def _parameter(name: str, place: str, schema: Schema, schemas: Schemas, required: bool) -> Schema:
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


def _responses(route: Endpoint, schemas: Schemas) -> Schema:
    reply = _media(route.reply, schemas)
    responses: Schema = {"200": {"description": "Success.", "content": {"application/json": reply}}}
    if route.sse:
        description = _EVENTS if route.sends_problem_events else _FOREIGN_EVENTS
        responses["200"] = {"description": description, "content": {"text/event-stream": reply}}
    if route.sends_problem_events:
        responses["204"] = {"description": "A reconnect after the final item."}
    for status, (name, _) in _ERRORS.items():
        if status != 501 or route.needs_streams:
            responses[str(status)] = {"$ref": f"#/components/responses/{name}"}
    return responses
