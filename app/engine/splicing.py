"""Encoding replies that hold stored JSON, without parsing it.

The reply's declared type still decides its fields and their order, so the two cannot drift apart.
"""

from collections.abc import Iterable
from functools import cache

from msgspec import Raw, json
from pydantic import BaseModel

from .shapes import encode

_encoder = json.Encoder(enc_hook=lambda model: Raw(encode(model)))
_top_level = json.Decoder(dict[str, Raw])


def raw_list(items: Iterable[bytes]) -> list[Raw]:
    return list(map(Raw, items))


def encode_as(shape: type[BaseModel], /, **fields: object) -> bytes:
    """The JSON of a `shape`. A value is plain JSON, a model, or stored JSON as `Raw`."""
    _check(shape, tuple(fields))
    return _encoder.encode(fields)


def extended(data: bytes, /, **fields: object) -> bytes:
    """A JSON object with these fields added or replaced."""
    return _encoder.encode(_top_level.decode(data) | fields)


@cache
def _check(shape: type[BaseModel], names: tuple[str, ...]) -> None:
    declared = shape.model_fields.items()
    expected = tuple(name for name, field in declared if name in names or field.is_required())
    if names != expected:
        raise TypeError(f"{shape.__name__} has the fields {expected}, not {names}")
