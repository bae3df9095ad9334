"""Changes to the JSON schemas that FastAPI writes, so that client generators make good types."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from functools import cache
from typing import Any, get_args

from pydantic import BaseModel, TypeAdapter

from ...engine.durations import Duration, format_duration
from ...engine.stream.records import NewRecord, Record
from ...engine.workflow.commands import Command
from ...engine.workflow.events import Event

Schema = dict[str, Any]
Models = dict[str, type[BaseModel]]

PREFIX = "#/components/schemas/"
NULL = {"type": "null"}

# `Record` and `Event` would hide TypeScript's own types of those names.
_UNIONS: dict[str, Any] = {"StreamRecord": Record, "HistoryEvent": Event, "Command": Command}
# Beside those with `exclude_if`, the only fields that a reply ever leaves out.
_SENT_AT_TIMES = {"FeedEvent": {"record", "error"}, "FollowedNotification": {"gap"}}
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")


def improve(document: Schema, requests: Iterable[object], replies: Iterable[object]) -> None:
    """`requests` and `replies` are the API's types. Other routes' schemas are left as they are."""
    named = document["components"]["schemas"]
    requested, replied = _models_in(requests), _models_in(replies)
    for name, model in (requested | replied).items():
        if name in named:
            _improve_model(named[name], model)
    # The one type that is not a model.
    for field in named.get(NewRecord.__name__, {}).get("properties", {}).values():
        improve_field(field)
    for name in replied.keys() & named.keys():
        # A later server may add fields to its replies, and a client made today must take them.
        if named[name].get("additionalProperties") is False:
            del named[name]["additionalProperties"]
        # A type that goes both ways, such as a failure, stays one that a client can send.
        if name not in requested:
            _describe_as_sent(named[name], replied[name])
    _name_unions(document)


def improve_field(schema: Schema, default: object = None) -> None:
    # Client generators name their types after titles, and field names repeat.
    schema.pop("title", None)
    if isinstance(default, timedelta):
        schema["default"] = format_duration(default)
    match schema.get("anyOf"):
        case [{"anyOf": choices} as inner, {"type": "null"}]:
            schema |= inner | schema | {"anyOf": [*choices, NULL]}
    for each in _objects(schema):
        # FastAPI writes every bound as a float.
        each |= {key: int(each[key]) for key in _BOUNDS if _is_whole(each.get(key))}


def used_schemas(value: object, named: dict[str, Schema]) -> set[str]:
    found: set[str] = set()
    pending = _references(value)
    while pending:
        found.add(name := pending.pop())
        pending |= _references(named[name]) - found
    return found


def _is_whole(value: object) -> bool:
    return isinstance(value, float) and value.is_integer()


def _models_in(types: Iterable[object]) -> Models:
    found: Models = {}
    pending = list(types)
    while pending:
        kind = pending.pop()
        if not (isinstance(kind, type) and issubclass(kind, BaseModel)):
            pending += get_args(kind)
        elif kind.__name__ not in found:
            found[kind.__name__] = kind
            pending += [field.annotation for field in kind.model_fields.values()]
    return found


def _improve_model(schema: Schema, model: type[BaseModel]) -> None:
    fields, required = schema.get("properties", {}), schema.get("required", ())
    for name, field in fields.items():
        improve_field(field, model.model_fields[name].default)
    # A union's tag has a default only for the server's own convenience.
    if names := [name for name, field in fields.items() if name in required or "const" in field]:
        schema["required"] = names


def _describe_as_sent(schema: Schema, model: type[BaseModel]) -> None:
    """The server writes a field even if it is null, and durations as text."""
    fields = schema.get("properties", {})
    optional = {name for name, field in model.model_fields.items() if field.exclude_if}
    optional |= _SENT_AT_TIMES.get(model.__name__, set())
    if required := [name for name in fields if name not in optional]:
        schema["required"] = required
    for field in fields.values():
        field.pop("default", None)
        if field.get("examples") == _schema_of(Duration)["examples"]:
            if NULL in field["anyOf"]:
                field["anyOf"] = [{"type": "string"}, NULL]
            else:
                del field["anyOf"]
                field["type"] = "string"


@cache
def _schema_of(shape: Any) -> Schema:
    schema = TypeAdapter(shape).json_schema(ref_template=PREFIX + "{model}")
    return {key: value for key, value in schema.items() if key != "$defs"}


def _name_unions(document: Schema) -> None:
    unions = {name: _schema_of(shape) for name, shape in _UNIONS.items()}
    for schema in _objects(document):
        for name, union in unions.items():
            if schema.get("oneOf") == union["oneOf"]:
                del schema["oneOf"], schema["discriminator"]
                schema["$ref"] = PREFIX + name
    document["components"]["schemas"] |= {name: {"title": name} | it for name, it in unions.items()}


def _objects(value: object) -> Iterator[Schema]:
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _objects(child)


def _references(value: object) -> set[str]:
    found = (str(it.get("$ref")) for it in _objects(value))
    return {it.removeprefix(PREFIX) for it in found if it.startswith(PREFIX)}
