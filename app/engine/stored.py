"""What the server stores for itself.

These are msgspec structs, not pydantic models: the rules make, read and encode them all the time,
and no client's input has to be checked by them. A state may hold shapes, which keep their own JSON:
each must be of the very class that its field names, since a subclass's fields would not be read.
"""

from functools import cache
from typing import Any, TypeVar

from msgspec import Raw, Struct, json

from .shapes import Shape

S = TypeVar("S", bound="State")


class State(Struct):
    """A new field needs a default, so that old rows open."""


def _encode_shape(shape: Shape) -> Raw:
    return Raw(shape.__pydantic_serializer__.to_json(shape, exclude_none=True))


def _decode_shape(kind: type[Shape], value: object) -> object:
    return kind.__pydantic_validator__.validate_python(value)


encode_state = json.Encoder(enc_hook=_encode_shape).encode


@cache
def decoder(kind: object) -> json.Decoder[Any]:
    """`kind` is a state's class, or a union of tagged ones."""
    return json.Decoder(kind, dec_hook=_decode_shape)


def decode_state(kind: type[S], data: bytes) -> S:
    state: S = decoder(kind).decode(data)
    return state
