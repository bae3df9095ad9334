"""An example for any schema: its own if it has one, else one made from its required fields."""

from collections.abc import Mapping
from typing import Any

Schema = Mapping[str, Any]

MAX_DEPTH = 8

_TEXT_BY_NAME = {
    "namespace": "default",
    "workflow_id": "chat-1",
    "workflow_type": "Chat",
    "activity_id": "answer-1",
    "activity_type": "answer",
    "task_queue": "chat",
    "stream_id": "orders",
    "stream_name": "output",
    "source": "streams/orders",
    "channel": "news",
    "topic": "tokens",
}
_TEXT_BY_FORMAT = {
    "date-time": "2030-01-01T12:00:00Z",
    "uuid": "0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680",
}


def _problem(code: str, message: str, reason: str | None = None) -> dict[str, object]:
    return {"code": code, "reason": reason or code, "message": message, "details": {}}


PROBLEMS = {
    400: _problem("invalid_argument", "The field workflow_type is required."),
    401: _problem("unauthenticated", "The token has expired.", "token_expired"),
    403: _problem("permission_denied", "This call needs write access to the namespace."),
    404: _problem("not_found", 'There is no stream "orders".', "stream_not_found"),
    409: _problem("failed_precondition", 'The stream "orders" is closed.', "stream_closed"),
    410: _problem("out_of_range", "These records are no longer kept.", "stream_expired"),
    413: _problem("resource_exhausted", "The record is too large.", "stream_too_large"),
    429: _problem("resource_exhausted", "The namespace is over its rate limit."),
    501: _problem("unimplemented", "Streams are off in this namespace.", "stream_disabled"),
    503: _problem("unavailable", "This server is shutting down: connect again."),
}


def example_of(schema: Schema, named: Mapping[str, Schema], name: str = "", depth: int = 0) -> Any:
    if given := schema.get("examples") or schema.get("enum"):
        return given[0]
    if "const" in schema:
        return schema["const"]
    if reference := schema.get("$ref"):
        model = reference.rpartition("/")[2]
        return example_of(named[model], named, name, depth)
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        is_null = {"type": "null"} in choices and name not in _TEXT_BY_NAME
        return None if is_null else example_of(choices[0], named, name, depth)
    if schema.get("type") == "object":
        return {
            field: example_of(child, named, field, depth + 1)
            for field, child in schema.get("properties", {}).items()
            if field in schema.get("required", ())
        }
    if schema.get("type") == "array":
        items = schema.get("items", {})
        return [example_of(items, named, name, depth + 1)] if depth < MAX_DEPTH else []
    return _scalar(schema, name)


def _scalar(schema: Schema, name: str) -> object:
    match schema.get("type"):
        case "string" if schema.get("format") in _TEXT_BY_FORMAT:
            return _TEXT_BY_FORMAT[schema["format"]]
        case "string" if name.endswith("run_id"):
            return _TEXT_BY_FORMAT["uuid"]
        case "string":
            return _TEXT_BY_NAME.get(name, name.replace("_", "-") or "text")
        case "integer" if name.endswith(("event_id", "attempt", "counter", "writer")):
            return 1
        case "integer" | "number":
            return schema.get("minimum", 0)
        case "boolean":
            return False
        case "null":
            return None
    return "any JSON value"
