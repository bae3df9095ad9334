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
    """A new field needs a default, so that old rows open. With `omit_defaults`, none may change."""


MAX_REMEMBERED_SHAPES = 2048
MAX_REMEMBERED_SHAPE_BYTES = 512
# By identity. An entry holds its shape, so no other can get that id meanwhile.
_encoded_constants: dict[int, tuple[Shape, Raw]] = {}


def _encode_shape(shape: Shape) -> Raw:
    if known := _encoded_constants.get(id(shape)):
        return known[1]
    raw = Raw(shape.__pydantic_serializer__.to_json(shape, exclude_none=True))
    if shape.is_constant_in_states and len(raw) <= MAX_REMEMBERED_SHAPE_BYTES:
        if len(_encoded_constants) >= MAX_REMEMBERED_SHAPES:
            _encoded_constants.clear()
        _encoded_constants[id(shape)] = shape, raw
    return raw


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
