"""Values to payloads, with the check that the receiver will get what the sender gave.

The payload is read back with the receiver's hint, and compared with the value. Two differences are
as the hint asks, and pass: under `Any` a value arrives as plain JSON, and a value that is not of
the hinted type, such as a dict given for a dataclass, arrives as that type.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from datetime import datetime
from enum import Enum
from itertools import repeat
from typing import Any, Literal, get_args

from typing_extensions import is_typeddict

from tailrace.converter import hints
from tailrace.converter.hints import class_of
from tailrace.converter.reading import from_payload, reads_back_equal
from tailrace.converter.writing import COLLECTIONS, PLAIN_TYPES, encode, json_form, unsendable
from tailrace.errors import PayloadError

MAX_QUOTED_CHARACTERS = 80
_BUILT_IN_CONTAINERS = frozenset({dict, list, tuple})


class _Changed(Exception):
    """A part of the value would not arrive as it is."""

    def __init__(self, path: str, how: str) -> None:
        super().__init__(f"{path.removeprefix('.') or 'it'} {how}")


def to_payload(value: object, hint: Any = None) -> Any:
    """A copy of `value` made of JSON's own types. Raises `PayloadError` if it would arrive changed.

    Args:
        value: What to send.
        hint: The type that the receiver reads it as. With None or `Any`, each model and dataclass
            in `value` is checked against its own class.
    """
    is_untyped = hint is None or hint is Any
    if type(value) in PLAIN_TYPES and (is_untyped or type(value) is hint):
        if type(value) is str and not value.isascii():
            encode(value)
        return value
    payload = json_form(value, "null")
    data = encode(payload)
    try:
        if b"NaN" in data or b"Infinity" in data:
            _check_untyped(payload, "")
        if is_untyped:
            if not _is_equal(value, payload):
                _check_untyped(value, "")
        elif not reads_back_equal(data, hint, value):
            _compare(value, from_payload(payload, hint), hint, "")
    except _Changed as change:
        raise unsendable(change) from None
    except PayloadError as misfit:
        # A secret or a NaN explains more than the misfit that it led to.
        to_payload(value)
        raise PayloadError(f"This value could not be read by its receiver. {misfit}") from None
    except RecursionError:
        raise unsendable("it is nested too deeply") from None
    return payload


def to_result(value: object, hint: Any = None) -> Any:
    """As `to_payload`, for what a function returns.

    Args:
        value: What it returned.
        hint: Its return type. A value that does not fit at all is still sent, since a caller by
            name can read it, and a typed caller is told what does not fit.
    """
    try:
        return to_payload(value, hint)
    except PayloadError:
        payload = to_payload(value)
        if not any(_is_instance(value, member) for member in hints.alternatives(hint)):
            return payload
        if not _is_equal(value, payload):
            raise
        try:
            from_payload(payload, hint)
        except PayloadError:
            return payload
        raise


def _is_equal(sent: Any, received: Any) -> bool:
    try:
        return bool(sent == received)
    except (ValueError, TypeError, ArithmeticError):
        # Arrays and signalling NaNs refuse to be compared.
        return False


def _quoted(value: object) -> str:
    return f"{value!r:.{MAX_QUOTED_CHARACTERS}}"


def _check_leaf(value: object, path: str) -> None:
    if isinstance(value, float) and not math.isfinite(value):
        raise _Changed(path, f"is {value}, and JSON has no NaN or infinity: send it as a string")
    if hasattr(value, "get_secret_value"):
        raise _Changed(
            path,
            f"is a {type(value).__name__}, which is written as asterisks: send a reference to the "
            "secret, or its get_secret_value() through an encrypting codec",
        )


def _check_untyped(value: Any, path: str) -> None:
    """For a value whose receiver is unknown: it may read plain JSON, or the value's own classes."""
    cls = type(value)
    if cls in PLAIN_TYPES or (cls is float and math.isfinite(value)):
        return
    if cls not in _BUILT_IN_CONTAINERS and hints.has_fields(cls) and not hints.is_named_tuple(cls):
        _check_as_its_class(value, path)
    elif isinstance(value, Mapping):
        if any(type(key) is not str for key in value):
            _check_keys(value, path)
        for key, item in value.items():
            _check_untyped(item, f"{path}[{key!r}]")
    elif isinstance(value, COLLECTIONS):
        for index, item in enumerate(value):
            _check_untyped(item, f"{path}[{index}]")
    else:
        _check_leaf(value.value if isinstance(value, Enum) else value, path)


def _check_keys(value: Mapping[Any, Any], path: str) -> None:
    for key in value:
        _check_untyped(key, f"{path} has a key that")
    if len(json_form(dict.fromkeys(value), "null")) < len(value):
        raise _Changed(path, "has two keys that are the same as text")


def _check_as_its_class(value: Any, path: str) -> None:
    cls = type(value)
    try:
        received = from_payload(json_form(value, "null"), cls)
    except PayloadError:
        # A class that is only ever written, as for a browser. A typed receiver would be told.
        for name in _field_names(value):
            if not _is_excluded(cls, name):
                _check_untyped(getattr(value, name, None), f"{path}.{name}")
    else:
        if not _is_equal(value, received):
            _compare_fields(value, received, cls, path, is_typed=False)


def _field_names(value: Any) -> Iterable[str]:
    if hints.is_model(type(value)):
        return [*value.__pydantic_fields__, *(getattr(value, "__pydantic_extra__", None) or ())]
    names: Iterable[str] = getattr(value, "_fields", None) or value.__dataclass_fields__
    return names


def _is_excluded(cls: Any, name: str) -> bool:
    field = getattr(cls, "__pydantic_fields__", {}).get(name)
    return bool(field and field.exclude)


def _is_instance(value: object, hint: Any) -> bool:
    cls = class_of(hint)
    if cls is Literal:
        return any(_is_equal(value, each) for each in get_args(hint))
    if is_typeddict(cls):
        cls = dict
    elif hints.is_model(cls):
        cls = getattr(cls, "__pydantic_generic_metadata__", {}).get("origin") or cls
    try:
        return isinstance(value, cls)
    except TypeError:
        return False


def _compare(sent: Any, received: Any, hint: Any, path: str) -> None:
    """Raises `_Changed` at the first part of `sent` that `received` does not match."""
    if _is_equal(sent, received):
        return
    _check_leaf(sent, path)
    members = hints.alternatives(hint)
    fitting = [each for each in members if _is_instance(sent, each)]
    if Any in members or object in members or not fitting:
        _check_untyped(sent, path)
        return
    # Under a member that its contents are not of, any change passes. So each must be tried.
    for member in fitting:
        _compare_as(sent, received, member, path)


def _compare_as(sent: Any, received: Any, hint: Any, path: str) -> None:
    cls, parts = class_of(hint), get_args(hint)
    if isinstance(sent, Mapping) and isinstance(received, Mapping):
        _compare_mappings(sent, received, hint, path)
    elif hints.has_fields(cls) and _is_same_class(sent, received):
        _compare_fields(sent, received, hint, path)
    elif hints.has_fields(cls):
        raise _Changed(path, f"is a {type(sent).__name__}, and would arrive as {_quoted(received)}")
    elif isinstance(sent, COLLECTIONS) and _is_instance(received, hint):
        _compare_items(sent, list(received), parts if cls is tuple else parts[:1], path)
    elif not (isinstance(sent, Iterator) or _is_same_time(sent, received)):
        raise _Changed(path, f"is {_quoted(sent)}, and would arrive as {_quoted(received)}")


def _is_same_class(sent: object, received: object) -> bool:
    """`Box(...)` of a generic model counts as the `Box[int]` that it is read as."""
    generic = getattr(received, "__pydantic_generic_metadata__", {}).get("origin")
    return type(sent) in (type(received), generic)


def _is_same_time(sent: object, received: object) -> bool:
    """A time in the hour that a clock change repeats is equal to none in another zone."""
    return (
        isinstance(sent, datetime)
        and isinstance(received, datetime)
        and sent.isoformat() == received.isoformat()
    )


def _compare_fields(
    sent: Any, received: Any, hint: Any, path: str, *, is_typed: bool = True
) -> None:
    try:
        fields = hints.field_hints(hint)
    except NameError:
        fields = {}
    for name in _field_names(sent):
        if is_typed or not _is_excluded(hint, name):
            given, arrived = getattr(sent, name, None), getattr(received, name, None)
            _compare(given, arrived, fields.get(name, Any), f"{path}.{name}")
    private = getattr(sent, "__pydantic_private__", None) if is_typed else None
    for name, value in (private or {}).items():
        # Such things as locks are equal only to themselves.
        is_data = value is None or any("__eq__" in vars(it) for it in type(value).__mro__[:-1])
        if is_data and not _is_equal(value, getattr(received, name, None)):
            raise _Changed(f"{path}.{name}", "is private, so its value would be lost")


def _compare_mappings(
    sent: Mapping[Any, Any], received: Mapping[Any, Any], hint: Any, path: str
) -> None:
    if len(sent) != len(received):
        raise _Changed(path, "has two keys that would arrive as one")
    fields = hints.field_hints(hint) if is_typeddict(class_of(hint)) else None
    key_hint, item_hint, *_ = (*(get_args(hint) if fields is None else ()), Any, Any)
    for (key, item), (new_key, new_item) in zip(sent.items(), received.items(), strict=True):
        _compare(key, new_key, key_hint, f"{path} has a key that")
        _compare(item, new_item, (fields or {}).get(key, item_hint), f"{path}[{key!r}]")


def _compare_items(
    sent: Collection[Any], received: list[Any], parts: tuple[Any, ...], path: str
) -> None:
    if len(sent) != len(received):
        raise _Changed(path, "has two items that would arrive as one")
    if isinstance(sent, Set):
        sent, received = _by_payload(sent), _by_payload(received)
    item_hints = parts if len(parts) > 1 and ... not in parts else repeat((*parts, Any)[0])
    for index, (item, new_item, hint) in enumerate(zip(sent, received, item_hints, strict=False)):
        _compare(item, new_item, hint, f"{path}[{index}]")


def _by_payload(items: Iterable[Any]) -> list[Any]:
    """A set has no order of its own to pair its items by."""
    return sorted(items, key=lambda item: encode(json_form(item, "null")))
