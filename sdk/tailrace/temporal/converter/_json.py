"""Values to JSON and back. The SDK's converter does the work, around a program's own hooks."""

import dataclasses
import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from tailrace.converter import from_payload, to_payload
from tailrace.converter.hints import is_model
from tailrace.errors import PayloadError
from tailrace.temporal._unsupported import PROTOBUF, UnsupportedError


class AdvancedJSONEncoder(json.JSONEncoder):
    """Also writes dataclasses, iterables, and whatever else the SDK can send."""

    def default(self, o: Any) -> Any:
        """One level of `o` as JSON's own types, so that a subclass sees what is inside."""
        if dataclasses.is_dataclass(o) and not isinstance(o, type):
            return {each.name: getattr(o, each.name) for each in dataclasses.fields(o)}
        if isinstance(o, Mapping):
            return dict(o)
        if isinstance(o, Iterable) and not (isinstance(o, bytes | bytearray) or is_model(type(o))):
            return list(o)
        if any(base.__module__ == "google.protobuf.message" for base in type(o).__mro__):
            raise UnsupportedError(f"Sending the message {type(o).__name__}", PROTOBUF)
        try:
            return to_payload(o)
        except PayloadError as error:
            raise TypeError(str(error)) from None


class JSONTypeConverterUnhandled:
    """The class of `JSONTypeConverter.Unhandled`."""


class JSONTypeConverter(ABC):
    """Reads the types that a program's own encoder wrote."""

    Unhandled = JSONTypeConverterUnhandled()

    @abstractmethod
    def to_typed_value(self, hint: Any, value: Any) -> Any:
        """`value` as an instance of `hint`, or `Unhandled` to leave it to others."""


def value_to_type(
    hint: Any, value: Any, custom_converters: Sequence[JSONTypeConverter] = ()
) -> Any:
    """The JSON `value` as an instance of `hint`, or else a `TypeError`."""
    for converter in custom_converters:
        if (typed := converter.to_typed_value(hint, value)) is not JSONTypeConverter.Unhandled:
            return typed
    if custom_converters:
        typed = _by_parts(hint, value, custom_converters)
        if typed is not JSONTypeConverter.Unhandled:
            return typed
    try:
        return from_payload(value, hint)
    except PayloadError as error:
        raise TypeError(str(error)) from None


def _by_parts(hint: Any, value: Any, converters: Sequence[JSONTypeConverter]) -> Any:
    """Reads a container part by part, so that `converters` see the hint of each."""

    def read(hint: Any, value: Any) -> Any:
        return value_to_type(hint, value, converters)

    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        for part in parts:
            with suppress(TypeError, ValueError):
                return read(part, value)
    elif isinstance(value, dict) and isinstance(hint, type) and dataclasses.is_dataclass(hint):
        hints = get_type_hints(hint)
        names = [it.name for it in dataclasses.fields(hint) if it.init and it.name in value]
        return hint(**{name: read(hints[name], value[name]) for name in names})
    elif isinstance(origin, type) and parts:
        if isinstance(value, dict) and issubclass(origin, Mapping):
            return {read(parts[0], key): read(parts[1], item) for key, item in value.items()}
        if isinstance(value, list) and origin is tuple and parts[-1] is not ...:
            return tuple(read(part, item) for part, item in zip(parts, value, strict=True))
        if isinstance(value, list) and issubclass(origin, Iterable):
            make = origin if origin in (tuple, set, frozenset) else list
            return make(read(parts[0], item) for item in value)
    return JSONTypeConverter.Unhandled
