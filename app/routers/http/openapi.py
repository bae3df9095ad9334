"""The OpenAPI document. FastAPI writes it, and this adds what the gate does for every route."""

import inspect
import warnings
from typing import Annotated, Any

from fastapi import Body, FastAPI, Path, Query
from fastapi.openapi.utils import get_openapi
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute, RouteContext, iter_route_contexts
from pydantic.warnings import UnsupportedFieldAttributeWarning

from ...engine.shapes import Name
from ...services.access import Access
from .endpoint import Endpoint
from .errors import Problem
from .examples import PROBLEMS, example_of
from .routes import GatedRoute
from .schemas import NULL, PREFIX, Schema, improve, improve_field, used_schemas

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


class _JsonEvents(JSONResponse):
    """Makes FastAPI give the schema of one event."""

    media_type = "text/event-stream"


def document(app: FastAPI) -> Schema:
    contexts = list(iter_route_contexts(app.routes))
    gated = [
        (it, it.original_route.declared)
        for it in contexts
        if isinstance(it.original_route, GatedRoute)
    ]
    others = [it for it in contexts if not isinstance(it.original_route, GatedRoute)]
    tags = dict.fromkeys(tag for context, _ in gated for tag in context.tags)
    # FastAPI silences this warning too, but not for a model that is built on first use.
    with warnings.catch_warnings(action="ignore", category=UnsupportedFieldAttributeWarning):
        written = get_openapi(
            title=app.title,
            version=app.version,
            description=app.description,
            routes=[*(_in_full(*it) for it in gated), *others],
            tags=[{"name": tag} for tag in tags],
            separate_input_output_schemas=False,
        )
    improve(
        written,
        requests=[shape for _, route in gated for shape in (route.body, route.query)],
        replies=[Problem, *(route.reply for _, route in gated)],
    )
    components = written["components"]
    named = components["schemas"]
    for context, route in gated:
        for method in context.methods or ():
            _complete(written["paths"][route.path][method.lower()], route, named)
    components["responses"] = {
        name: _error(status, text) for status, (name, text) in _ERRORS.items()
    }
    components["securitySchemes"] = _SECURITY_SCHEMES | components.get("securitySchemes", {})
    used = used_schemas([components["responses"], written["paths"]], named)
    components["schemas"] = {name: named[name] for name in sorted(used)}
    return written


def _in_full(context: RouteContext, route: Endpoint) -> APIRoute:
    """The route as FastAPI would see it, were it FastAPI that parsed its calls."""
    types: dict[str, Any] = {
        name: Annotated[route.path_types.get(name, Name), Path()] for name in route.path_names
    }
    if route.query is not None:
        types["query"] = Annotated[route.query, Query()]
    if route.body is not None:
        types["body"] = Annotated[route.body, Body()]
    parameters = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation)
        for name, annotation in types.items()
    ]

    def endpoint() -> None: ...

    vars(endpoint)["__signature__"] = inspect.Signature([*parameters, *route.other_parameters])
    summary, _, details = context.description.partition("\n")
    level = "system admin" if route.access is Access.SYSTEM else route.access.name.lower()
    return APIRoute(
        route.path,
        endpoint,
        methods=context.methods,
        operation_id=route.operation_id,
        tags=context.tags,
        dependencies=context.dependencies,
        summary=summary.removesuffix("."),
        description=f"{details.strip()}\n\nNeeds {level} access.".strip(),
        status_code=200,
        response_model=route.reply,
        response_class=_JsonEvents if route.sse else JSONResponse,
        response_description=_success(route),
        responses={400: {"model": Problem}},
        openapi_extra=context.openapi_extra,
    )


def _success(route: Endpoint) -> str:
    if not route.sse:
        return "Success."
    return _EVENTS if route.sends_problem_events else _FOREIGN_EVENTS


def _error(status: int, text: str) -> Schema:
    media = {"schema": {"$ref": PREFIX + Problem.__name__}, "example": PROBLEMS[status]}
    headers = {"headers": {"Retry-After": _RETRY_AFTER}} if status in (429, 503) else {}
    return {"description": text, **headers, "content": {"application/json": media}}


def _complete(operation: Schema, route: Endpoint, named: dict[str, Schema]) -> None:
    # The empty requirement is a server with no key.
    operation.setdefault("security", []).extend([{"bearer": []}, {}])
    parameters = operation.setdefault("parameters", [])
    for parameter in parameters:
        _improve_parameter(parameter, route, named)
    if route.sends_problem_events:
        parameters.append(_text_parameter("Last-Event-ID", "header", _RESUME))
        parameters.append(_text_parameter("last_event_id", "query", _RESUME))
    if route.takes_read_token:
        parameters.append(_text_parameter("access_token", "query", _READ_TOKEN))
    responses = operation["responses"] = {"200": operation["responses"]["200"]}
    for holder in (operation.get("requestBody"), responses["200"]):
        for media in holder["content"].values() if holder else ():
            improve_field(media["schema"])
            media["example"] = example_of(media["schema"], named)
    if route.sends_problem_events:
        responses["204"] = {"description": "A reconnect after the final item."}
    for status, (name, _) in _ERRORS.items():
        if status != 501 or route.needs_streams:
            responses[str(status)] = {"$ref": f"#/components/responses/{name}"}


def _text_parameter(name: str, place: str, description: str) -> Schema:
    return {"name": name, "in": place, "description": description, "schema": {"type": "string"}}


def _improve_parameter(parameter: Schema, route: Endpoint, named: dict[str, Schema]) -> None:
    name, schema = parameter["name"], parameter["schema"]
    field = route.query.model_fields.get(name) if route.query else None
    improve_field(schema, field and field.default)
    if description := schema.pop("description", None):
        parameter["description"] = description
    # A URL has no null: an optional parameter is left out.
    if choices := [it for it in schema.pop("anyOf", ()) if it != NULL]:
        schema |= choices[0] if len(choices) == 1 else {"anyOf": choices}
    if parameter["required"]:
        parameter["example"] = example_of(schema, named, name)
