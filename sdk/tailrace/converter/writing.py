"""The JSON form of a value, which is pydantic's, and the server's limits on it.

Bytes are base64, except inside a pydantic model. There they are UTF-8 text, as the model itself
writes them, or `{"$base64": "..."}` if they are not UTF-8.
"""

import dataclasses
import math
from base64 import urlsafe_b64encode
from collections import deque
from typing import Any, Literal

from pydantic_core import to_json, to_jsonable_python

from tailrace.converter.hints import is_model
from tailrace.errors import PayloadError

# The server's limits on a payload.
MAX_PAYLOAD_BYTES = 2 * 1024 * 1024
MAX_PAYLOAD_DEPTH = 100

BINARY_TAG = "$base64"
PLAIN_TYPES = frozenset({str, int, bool, type(None)})
COLLECTIONS = (list, tuple, set, frozenset, deque)


def unsendable(cause: object) -> PayloadError:
    return PayloadError(f"This value cannot be sent as JSON: {cause}")


def to_payload_unchecked(value: object) -> Any:
    """A copy of `value` made of JSON's own types, which may not read back equal."""
    return value if type(value) in PLAIN_TYPES else json_form(value, "constants")


def json_form(value: object, inf_nan_mode: Literal["constants", "null"]) -> Any:
    try:
        try:
            return to_jsonable_python(value, bytes_mode="base64", inf_nan_mode=inf_nan_mode)
        except UnicodeDecodeError:
            return to_jsonable_python(_tagged(value), bytes_mode="base64")
    except Exception as error:
        # A model's own serialisers and computed fields may raise anything.
        raise unsendable(error) from None


def _tagged(value: Any, *, in_model: bool = False) -> Any:
    """`value` with the models that hold binary data replaced by their fields."""
    if is_model(type(value)):
        try:
            return to_jsonable_python(value)
        except UnicodeDecodeError:
            dump = value.__pydantic_serializer__.to_python(value, by_alias=True)
            return _tagged(dump, in_model=True)
    if in_model and isinstance(value, bytes | bytearray):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return {BINARY_TAG: urlsafe_b64encode(value).decode()}
    if dataclasses.is_dataclass(value):
        value = {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {
            key.decode() if in_model and isinstance(key, bytes) else key: (
                _tagged(item, in_model=in_model)
            )
            for key, item in value.items()
        }
    if isinstance(value, COLLECTIONS):
        return [_tagged(item, in_model=in_model) for item in value]
    return value


def encode(value: object) -> bytes:
    """`value` as one line of JSON."""
    try:
        return to_json(value, bytes_mode="base64")
    except (ValueError, TypeError) as error:
        raise unsendable(error) from None


def storable_size(payload: Any, max_bytes: float = MAX_PAYLOAD_BYTES) -> int:
    """The size of `payload` in bytes. Raises `PayloadError` if the server would refuse it.

    Args:
        payload: Plain JSON, as `to_payload` gives.
        max_bytes: The limit on its size. A client's codecs change it: see
            `Client.max_payload_bytes`.
    """
    size_bytes = len(encode(payload))
    if size_bytes > max_bytes:
        raise PayloadError(f"It is {size_bytes} bytes, and may be at most {max_bytes:.0f}.")
    level = [payload]
    for _ in range(MAX_PAYLOAD_DEPTH + 1):
        if any(isinstance(item, float) and not math.isfinite(item) for item in level):
            raise PayloadError("It holds NaN or an infinity.")
        if not (containers := [item for item in level if isinstance(item, dict | list)]):
            return size_bytes
        level = [
            item
            for each in containers
            for item in (each.values() if isinstance(each, dict) else each)
        ]
    raise PayloadError(f"It is nested more than {MAX_PAYLOAD_DEPTH} levels deep.")
