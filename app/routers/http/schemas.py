"""The document's JSON schemas, shaped so that client generators make good types of them."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import core_schema

from ...engine.durations import Duration, format_duration
from ...engine.stream.records import Record
from ...engine.workflow.commands import Command
from ...engine.workflow.events import Event

Schema = dict[str, Any]

PREFIX = "#/components/schemas/"

# `Record` and `Event` would hide TypeScript's own types of those names.
_UNIONS: dict[str, Any] = {"StreamRecord": Record, "HistoryEvent": Event, "Command": Command}
# The only fields that a reply ever leaves out.
_SENT_AT_TIMES = {"FeedEvent": {"record", "error"}, "FollowedNotification": {"gap"}}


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


class Schemas:
    """Every type that the routes name, generated together so that names agree."""

    def __init__(self, requests: Iterable[object], replies: Iterable[object]) -> None:
        requests, replies = list(requests), list(replies)
        shapes: dict[int, Any] = {
            id(it): it for it in [*requests, *replies, *_UNIONS.values(), Duration]
        }
        by_key, top = TypeAdapter.json_schemas(
            [(key, "validation", TypeAdapter(it)) for key, it in shapes.items()],
            by_alias=False,
            ref_template=PREFIX + "{model}",
            schema_generator=_Generator,
        )
        self._by_id = {key: schema for (key, _), schema in by_key.items()}
        self.named: dict[str, Schema] = top["$defs"]
        self._name_unions()
        requested = self.used_by([self.of(it) for it in requests])
        for name in self.used_by([self.of(it) for it in replies]):
            # A later server may add fields to its replies, and a client made today must take them.
            if self.named[name].get("additionalProperties") is False:
                del self.named[name]["additionalProperties"]
            # A type that goes both ways, such as a failure, stays one that a client can send.
            if name not in requested and "properties" in self.named[name]:
                self._describe_as_sent(name)

    def of(self, shape: object) -> Schema:
        return self._by_id[id(shape)]

    def resolved(self, shape: object) -> Schema:
        return self.named[self.of(shape)["$ref"].removeprefix(PREFIX)]

    def used_by(self, value: object) -> set[str]:
        found: set[str] = set()
        pending = _references(value)
        while pending:
            found.add(name := pending.pop())
            pending |= _references(self.named[name]) - found
        return found

    def _name_unions(self) -> None:
        unions = {name: dict(self.of(shape)) for name, shape in _UNIONS.items()}
        for schema in _objects([self._by_id, self.named]):
            for name, union in unions.items():
                if schema.get("oneOf") == union["oneOf"]:
                    del schema["oneOf"], schema["discriminator"]
                    schema["$ref"] = PREFIX + name
        self.named |= {name: {"title": name} | union for name, union in unions.items()}

    def _describe_as_sent(self, name: str) -> None:
        """The server writes every field, if only as null, and durations as text."""
        fields = self.named[name]["properties"]
        if required := [it for it in fields if it not in _SENT_AT_TIMES.get(name, ())]:
            self.named[name]["required"] = required
        duration = self.of(Duration)
        for field in fields.values():
            field.pop("default", None)
            if field.get("examples") == duration["examples"]:
                if {"type": "null"} in field["anyOf"]:
                    field["anyOf"] = [{"type": "string"}, {"type": "null"}]
                else:
                    del field["anyOf"]
                    field["type"] = "string"


def _objects(value: object) -> Iterator[Schema]:
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _objects(child)


def _references(value: object) -> set[str]:
    return {it["$ref"].removeprefix(PREFIX) for it in _objects(value) if _is_reference(it)}


def _is_reference(schema: Schema) -> bool:
    return str(schema.get("$ref")).startswith(PREFIX)
