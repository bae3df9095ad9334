"""Encoding replies that hold stored JSON, without parsing it.

The reply's declared type still decides its fields and their order, so the two cannot drift apart.
"""

from collections.abc import Iterable
from functools import cache

from msgspec import Raw, json
from pydantic import BaseModel

from .shapes import encode_plain
from .unchecked import StandIn, json_fields

_top_level = json.Decoder(dict[str, Raw])


def raw_list(items: Iterable[bytes]) -> list[Raw]:
    return list(map(Raw, items))


def encode_as(shape: type[BaseModel], /, **fields: object) -> bytes:
    """The JSON of a `shape`. A value is plain JSON, a model, or stored JSON as `Raw`."""
    _check(shape, tuple(fields))
    return encode_plain(fields)


def encode_with(value: BaseModel, /, **fields: object) -> bytes:
    """The JSON of an `unchecked` value, with these fields replaced."""
    assert isinstance(value, StandIn)
    return encode_plain(json_fields(value) | fields)


def extended(data: bytes, /, **fields: object) -> bytes:
    """A JSON object with these fields added or replaced."""
    return encode_plain(_top_level.decode(data) | fields)


@cache
def _check(shape: type[BaseModel], names: tuple[str, ...]) -> None:
    declared = shape.model_fields.items()
    expected = tuple(name for name, field in declared if name in names or field.is_required())
    if names != expected:
        raise TypeError(f"{shape.__name__} has the fields {expected}, not {names}")
