"""The building blocks of everything that crosses the wire."""

import re
from collections.abc import Callable
from functools import cache
from operator import not_
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, TypeVar

from msgspec import DecodeError, Raw, Struct, json, structs
from pydantic import (
    AfterValidator,
    AliasChoices,
    AliasGenerator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StringConstraints,
)
from pydantic.alias_generators import to_camel
from pydantic_core import PydanticCustomError, PydanticSerializationError, to_json

from .durations import PositiveDuration
from .unchecked import StandIn, json_fields

KIB = 1024
MIB = 1024 * KIB

MAX_ID_BYTES = 1000
MAX_NAME_BYTES = 255
MAX_PAYLOAD_BYTES = 2 * MIB
MAX_PAYLOAD_DEPTH = 100
MAX_PAGE_ITEMS = 1000
MAX_PAGE_BYTES = 4 * MIB
SHORT_TEXT_CHARACTERS = 200
# The largest integer that JavaScript reads exactly.
MAX_COUNT = 2**53 - 1

# pydantic reads a negative integer of this many digits, but a state that held one would not open.
UNSTORABLE_DIGITS = 4300
_LONG_NEGATIVE = re.compile(rb"-[0-9]{%d}" % UNSTORABLE_DIGITS)

# The pydantic error type that means 413, not 400.
PAYLOAD_TOO_LARGE = "payload_too_large"


def _spellings(name: str) -> str | AliasChoices:
    return AliasChoices(name, to_camel(name)) if "_" in name else name


if TYPE_CHECKING:
    _Model = BaseModel
else:

    class _ShapeType(type(BaseModel)):
        """No shape is a virtual subclass, so `isinstance` can skip the slow test for those."""

        __instancecheck__ = type.__instancecheck__

    class _Model(BaseModel, metaclass=_ShapeType):
        pass


class Shape(_Model):
    """What clients send or receive. Names are snake_case, and camelCase is read too."""

    model_config = ConfigDict(
        extra="forbid",
        alias_generator=AliasGenerator(validation_alias=_spellings),
        use_attribute_docstrings=True,
        defer_build=True,
    )

    is_constant_in_states: ClassVar[bool] = False
    """A state replaces it and never changes it in place, so it is encoded only once."""

    @classmethod
    def fields_from(cls, source: "Shape | Struct") -> dict[str, Any]:
        """The values that `source` has for this shape's fields, to make another shape with."""
        values = structs.asdict(source) if isinstance(source, Struct) else source.__dict__
        return {name: values[name] for name in _shared_names(cls, type(source))}


@cache
def _shared_names(shape: type[Shape], other: type[Shape] | type[Struct]) -> tuple[str, ...]:
    theirs = other.__struct_fields__ if issubclass(other, Struct) else other.model_fields
    return tuple(name for name in shape.model_fields if name in theirs)


_ShapeT = TypeVar("_ShapeT", bound=Shape)


def example(**fields: object) -> Callable[[type[_ShapeT]], type[_ShapeT]]:
    """Gives a shape its example in the OpenAPI document. A subclass does not inherit it."""

    def decorate(shape: type[_ShapeT]) -> type[_ShapeT]:
        def add(schema: dict[str, Any], described: type[Any]) -> None:
            if described is shape:
                schema["examples"] = [fields]

        shape.model_config["json_schema_extra"] = add
        return shape

    return decorate


def encode(value: BaseModel | StandIn) -> bytes:
    """One line of JSON."""
    if isinstance(value, StandIn):
        return encode_plain(json_fields(value))
    return value.__pydantic_serializer__.to_json(value)


def _spliced(value: BaseModel) -> Raw:
    return Raw(encode(value))


# For JSON's own types, times, models, and stored JSON as `Raw`.
encode_plain = json.Encoder(enc_hook=_spliced).encode


def _nests_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_PAYLOAD_DEPTH + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return False
        level = [
            child
            for container in containers
            for child in (container.values() if isinstance(container, dict) else container)
        ]
    return True


def _encode_checked(value: object) -> bytes:
    try:
        data = to_json(value)
    except PydanticSerializationError as error:
        raise ValueError("must be JSON, with no lone surrogate and no endless nesting") from error
    if isinstance(value, str):
        return data
    # The byte scans are only cheap ways to rule the exact checks out.
    if data.count(b"[") + data.count(b"{") > MAX_PAYLOAD_DEPTH and _nests_too_deep(
        value.model_dump() if isinstance(value, BaseModel) else value
    ):
        raise ValueError(f"is nested more than {MAX_PAYLOAD_DEPTH} levels deep")
    if (b"Infinity" in data or b"NaN" in data) and data != to_json(value, inf_nan_mode="null"):
        raise ValueError("holds NaN or a number too large for a double: send it as a string")
    if len(data) > UNSTORABLE_DIGITS and _LONG_NEGATIVE.search(data):
        try:
            json.decode(data)
        except DecodeError:
            raise ValueError("holds an integer of too many digits: send it as a string") from None
    return data


def _is_plainly_fine(value: object) -> bool:
    """Most payloads are, and need not be encoded to be checked."""
    if type(value) is str:
        return value.isascii() and len(value) < 64 * KIB
    return value is None or (type(value) is int and value > -MAX_COUNT) or value == {}


def _json(value: object) -> object:
    if not (value.isascii() if type(value) is str else _is_plainly_fine(value)):
        _encode_checked(value)
    return value


def within_payload_limit(value: object) -> object:
    if _is_plainly_fine(value):
        return value
    size = len(_encode_checked(value))
    if size > MAX_PAYLOAD_BYTES:
        raise PydanticCustomError(
            PAYLOAD_TOO_LARGE,
            "is {size} bytes, and a payload may be at most {limit}",
            {"size": size, "limit": MAX_PAYLOAD_BYTES},
        )
    return value


def _identifier(max_bytes: int) -> AfterValidator:
    def check(text: str) -> str:
        if not 1 <= len(text.encode()) <= max_bytes:
            raise ValueError(f"must be 1 to {max_bytes} bytes of UTF-8")
        if not text.isprintable() and any(c < " " or "\x7f" <= c <= "\x9f" for c in text):
            raise ValueError("must not hold control characters")
        if text in (".", ".."):
            raise ValueError('must not be "." or ".."')
        return text

    return AfterValidator(check)


# Any one JSON value. `Json` leaves the size to a limit of its own, such as a stream's.
Json = Annotated[Any, AfterValidator(_json)]
Payload = Annotated[Any, AfterValidator(within_payload_limit)]
JsonObject = Annotated[dict[str, Any], AfterValidator(within_payload_limit)]

Id = Annotated[str, StringConstraints(min_length=1), _identifier(MAX_ID_BYTES)]
Name = Annotated[str, StringConstraints(min_length=1), _identifier(MAX_NAME_BYTES)]
Text = Annotated[str, StringConstraints(max_length=64 * KIB)]

_ValueT = TypeVar("_ValueT")
# A field that is left out of the JSON while it is null, false or empty.
Sparse = Annotated[_ValueT, Field(exclude_if=not_)]

Flag = StrictBool
Count = Annotated[int, Field(strict=True, ge=0, le=MAX_COUNT)]
PositiveCount = Annotated[int, Field(strict=True, ge=1, le=MAX_COUNT)]


class Empty(Shape):
    """A success with nothing to say."""


@example(message="The card was declined.", type="PaymentError")
class Failure(Shape):
    """Why something failed."""

    message: str
    type: str | None = None
    details: Json = None
    non_retryable: Flag = False
    stack_trace: str | None = None
    cause: "Failure | None" = None
    application: Sparse[Flag] = False
    """Whether `type` is a name from the user's code, even if it is "Timeout" or "Canceled"."""
    next_retry_delay: Sparse[PositiveDuration | None] = None
    """Wait this long before the next attempt, in place of the retry policy's interval."""

    def shortened(self) -> "Failure":
        """Enough to tell what it was, where many whole ones would fill a history."""
        return Failure(
            message=self.message[:SHORT_TEXT_CHARACTERS],
            type=self.type and self.type[:SHORT_TEXT_CHARACTERS],
            application=self.application,
        )


BoundedFailure = Annotated[Failure, AfterValidator(within_payload_limit)]
