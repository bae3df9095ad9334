"""An example for any schema: its own if it has one, else one made from its required fields."""

from collections.abc import Mapping
from typing import Any

Schema = Mapping[str, Any]

MAX_DEPTH = 8

# For the engine's models whose required fields alone would teach nothing, or be refused.
_BY_MODEL: dict[str, object] = {
    "StartRequest": {"workflow_type": "Chat", "task_queue": "chat", "input": "Hello"},
    "StartActivityRequest": {
        "activity_type": "answer",
        "task_queue": "chat",
        "input": "Hello",
        "start_to_close_timeout": "1m",
    },
    "SignalRequest": {"input": {"approved": True}},
    "AppendRequest": {"records": [{"body": "Hello", "topic": "tokens"}]},
    "CloseRequest": {"result": "done"},
    "CompleteWorkflowTask": {
        "task_token": "task-token",
        "commands": [{"type": "CompleteWorkflowExecution", "result": "done"}],
    },
}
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
}
_TEXT_BY_FORMAT = {
    "date-time": "2030-01-01T12:00:00Z",
    "uuid": "0b8f5c1e-6d2a-4c57-9f3b-7a41e2d9c680",
}


def example_of(schema: Schema, named: Mapping[str, Schema], name: str = "", depth: int = 0) -> Any:
    if given := schema.get("examples") or schema.get("enum"):
        return given[0]
    if "const" in schema:
        return schema["const"]
    if reference := schema.get("$ref"):
        model = reference.rpartition("/")[2]
        return _BY_MODEL.get(model) or example_of(named[model], named, name, depth)
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return example_of(choices[0], named, name, depth)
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
        case "integer" | "number":
            return schema.get("minimum", 0)
        case "boolean":
            return False
        case "null":
            return None
    return "any JSON value"
