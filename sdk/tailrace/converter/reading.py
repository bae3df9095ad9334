"""Payloads to values. pydantic does the reading, helped where it cannot read what it wrote.

It needs help with a field that has an alias one way only or is left out of `__init__`, a computed
field, a key that is not text, and a `TypedDict`. In a hint, each such part is replaced by a
function of this module. A hint with none of them is pydantic's alone.
"""

import dataclasses
import sys
from base64 import urlsafe_b64decode
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime
from enum import Enum
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Annotated, Any, Literal, Never, NoReturn, get_args, get_origin
from uuid import UUID

from pydantic_core import ValidationError, from_json, to_json
from typing_extensions import is_typeddict

from tailrace.converter import hints
from tailrace.converter.hints import MAX_CACHED_TYPES, class_of, field_hints
from tailrace.converter.writing import BINARY_TAG, PLAIN_TYPES
from tailrace.errors import PayloadError

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_BINARY_MARK = f'{{"{BINARY_TAG}":'.encode()

# By identity: hints that are equal, such as `int | float` and `float | int`, may read differently.
# An entry keeps its hint alive, so that the id is not used again.
_adapters: dict[int, tuple[Any, "TypeAdapter[list[Any]]"]] = {}


def from_payload(payload: Any, hint: Any = None) -> Any:
    """`payload` as an instance of `hint`. Raises `PayloadError` if it does not fit.

    Args:
        payload: Plain JSON.
        hint: The type to read it as. With None or `Any`, the payload is returned as it is.
    """
    if hint is None or hint is Any or (type(payload) is hint and hint in PLAIN_TYPES):
        return payload
    try:
        return read(payload, hint)
    except ValidationError as error:
        # Release 0.1 did not check a TypedDict on Python 3.11, so histories hold such misfits.
        if sys.version_info < (3, 12) and (loose := _without_typed_dicts(hint)) is not hint:
            with suppress(ValidationError):
                return read(payload, loose)
        problems = "; ".join(
            f"{'.'.join(map(str, problem['loc'])) or 'the value'}: {problem['msg']}"
            for problem in error.errors()[:10]
        )
    except Exception as error:
        # The hint cannot be resolved, or a constructor or validator of the user's has raised.
        problems = f"{type(error).__name__}: {error}"
    raise PayloadError(f"The payload does not fit {hints.name_of(hint)} ({problems})")


def check_hint(hint: Any) -> None:
    """Raises `NameError` if a class in `hint` has a field whose own hint cannot be resolved."""
    if hint in (None, Any, NoReturn, Never) or (isinstance(hint, type) and hint in PLAIN_TYPES):
        return
    try:
        _adapter(hint).validate_json(b"[]")
    except Exception as error:
        # Any other fault is reported when a payload meets it, which may be never.
        if isinstance(error, NameError) or getattr(error, "code", "") == "class-not-fully-defined":
            raise NameError(f"a field of {hints.name_of(hint)} has an undefined type") from None


def reads_back_equal(data: bytes, hint: Any, value: object) -> bool:
    """A quick yes for most values, whose JSON is `data`. A no needs a closer look."""
    try:
        return bool(value == _adapter(hint).validator.validate_json(b"[%b]" % data)[0])
    except Exception:
        return False


def read(payload: Any, hint: Any) -> Any:
    adapter, data = _adapter(hint), to_json([payload])
    try:
        try:
            return adapter.validator.validate_json(data)[0]
        except ValidationError:
            if _BINARY_MARK not in data:
                raise
            return adapter.validate_python([_untagged(payload)], strict=False)[0]
    except ValidationError as error:
        raise _relocated(error, lambda place: place[1:]) from None


def _relocated(error: ValidationError, move: Callable[[Any], Any]) -> ValidationError:
    from pydantic_core import PydanticCustomError

    problems: Any = [
        {
            "type": PydanticCustomError("payload", "{text}", {"text": problem["msg"]}),
            "loc": move(problem["loc"]),
            "input": None,
        }
        for problem in error.errors()
    ]
    return ValidationError.from_exception_data(error.title, problems)


def _untagged(payload: Any) -> Any:
    if isinstance(payload, dict):
        if payload.keys() == {BINARY_TAG}:
            return urlsafe_b64decode(payload[BINARY_TAG])
        return {key: _untagged(item) for key, item in payload.items()}
    return list(map(_untagged, payload)) if isinstance(payload, list) else payload


def _adapter(hint: Any) -> "TypeAdapter[list[Any]]":
    if entry := _adapters.get(id(hint)):
        return entry[1]
    try:
        hash(hint)
    except TypeError:
        adapter = _new_adapter(_helped(hint))
    else:
        adapter = _adapter_as_written(hint, repr(hint))
    if len(_adapters) >= MAX_CACHED_TYPES:
        _adapters.clear()
    _adapters[id(hint)] = (hint, adapter)
    return adapter


@lru_cache(MAX_CACHED_TYPES)
def _adapter_as_written(hint: Any, spelling: str) -> "TypeAdapter[list[Any]]":
    """For hints that are made anew at each call, such as `result_type=list[int]`."""
    return _new_adapter(_helped(hint))


def _new_adapter(hint: Any) -> "TypeAdapter[list[Any]]":
    from pydantic import ConfigDict, TypeAdapter

    # Inside a list, because an adapter takes no config for a dataclass or a model itself.
    config = ConfigDict(val_json_bytes="base64", arbitrary_types_allowed=True)
    return TypeAdapter(list[hint], config=config)


def _without_typed_dicts(hint: Any) -> Any:
    return dict if is_typeddict(hint) else hints.with_parts(hint, _without_typed_dicts)


def _read_by(function: Callable[[Any], Any]) -> Any:
    from pydantic import PlainValidator

    return Annotated[Any, PlainValidator(function)]


def _helped(hint: Any) -> Any:
    """A hint with which pydantic reads all that `hint` describes."""
    if not _needs_help(hint, []):
        return hint
    cls = class_of(hint)
    if hints.is_model(cls):
        return _read_by(partial(_read_model, hint))
    if hints.has_fields(cls):
        return _read_by(partial(_read_fields, hint))
    if (defined := hints.definition_of(hint)) is not hint:
        return _read_by(lambda payload: read(payload, defined))
    if _has_special_keys(hint):
        key, *value = get_args(hint)
        return cls[_read_by(partial(_read_key, key)), *map(_helped, value)]
    if _is_tagged_union(hint):
        # pydantic cannot look for the tag in a member that a function reads.
        return _helped(get_args(hint)[0])
    return hints.with_parts(hint, _helped)


def _is_tagged_union(hint: Any) -> bool:
    return any(getattr(each, "discriminator", None) for each in getattr(hint, "__metadata__", ()))


def _needs_help(hint: Any, seen: list[Any]) -> bool:
    if hint in seen:
        return False
    seen.append(hint)
    cls = class_of(hint)
    if is_typeddict(cls) or _has_special_keys(hint) or _has_special_fields(cls):
        return True
    parts = [*hints.parts_of(hint), hints.definition_of(hint)]
    if hints.has_fields(cls):
        # pydantic has more ways to resolve a name, and says so itself if they fail too.
        with suppress(NameError):
            parts += field_hints(hint).values()
    return any(_needs_help(part, seen) for part in parts)


def _has_special_keys(hint: Any) -> bool:
    cls = class_of(hint)
    if not (isinstance(cls, type) and issubclass(cls, Mapping) and get_args(hint)):
        return False
    members = hints.alternatives(get_args(hint)[0])
    return len(members) > 1 or not _is_read_from_text(members[0])


def _is_read_from_text(hint: Any) -> bool:
    if get_origin(hint) is Literal:
        return all(type(each) is str for each in get_args(hint))
    if isinstance(hint, type) and issubclass(hint, Enum):
        return all(type(each.value) is str for each in hint)
    return hint in (str, int, bytes, Any, UUID, date, datetime)


def _has_special_fields(cls: Any) -> bool:
    if hints.has_fields(cls) and _late_fields(cls):
        return True
    return hints.is_model(cls) and bool(_computed_keys(cls) or _renamed_keys(cls))


def _late_fields(cls: Any) -> list[str]:
    """The fields that a dataclass's `__init__` does not take."""
    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    return [field.name for field in fields if not field.init]


@lru_cache(MAX_CACHED_TYPES)
def _computed_keys(model: Any) -> set[str]:
    """Those that the model would not ignore."""
    config = getattr(model, "model_config", None) or getattr(model, "__pydantic_config__", {})
    if config.get("extra") in (None, "ignore"):
        return set()
    computed = model.__pydantic_decorators__.computed_fields
    return {each.info.alias or name for name, each in computed.items()}


@lru_cache(MAX_CACHED_TYPES)
def _renamed_keys(model: Any) -> dict[str, str]:
    """The fields that are written under one key and read from another: names by written key."""
    return {
        written: name
        for name, field in model.__pydantic_fields__.items()
        if (written := field.serialization_alias or name) != (field.validation_alias or name)
    }


def _read_field(payload: Any, hint: Any, name: str) -> Any:
    try:
        return read(payload, hint)
    except ValidationError as error:
        raise _relocated(error, lambda place: (name, *place)) from None


def _read_fields(hint: Any, payload: Any) -> Any:
    """A dataclass, a named tuple or a `TypedDict`."""
    cls, fields = class_of(hint), field_hints(hint)
    if hints.is_named_tuple(cls) and isinstance(payload, list) and len(payload) <= len(fields):
        payload = dict(zip(fields, payload, strict=False))
    if not isinstance(payload, dict):
        raise ValueError(f"should be an object with the fields of {cls.__name__}")
    early = fields.keys() - set(_late_fields(cls))
    values = {key: _read_field(it, fields[key], key) for key, it in payload.items() if key in early}
    if is_typeddict(cls):
        if missing := cls.__required_keys__ - values.keys() - _optional_keys(cls):
            raise ValueError(f"lacks {', '.join(sorted(missing))}")
        return payload | values
    try:
        return _with_late_fields(cls(**values), hint, payload)
    except TypeError as error:
        raise ValueError(str(error)) from None


def _optional_keys(cls: Any) -> set[str]:
    """A `TypedDict` overlooks `NotRequired` in hints that were written as strings."""
    return {name for name, hint in cls.__annotations__.items() if "NotRequired[" in str(hint)}


def _with_late_fields(instance: Any, hint: Any, payload: dict[str, Any]) -> Any:
    """One that does not fit keeps the value that the class gave it, as it did in release 0.1."""
    for name in _late_fields(class_of(hint)):
        if name in payload:
            with suppress(ValidationError):
                object.__setattr__(instance, name, read(payload[name], field_hints(hint)[name]))
    return instance


def _read_model(hint: Any, payload: Any) -> Any:
    cls, helped = class_of(hint), _helped_fields(hint)
    late = {}
    if "root" in helped and getattr(cls, "__pydantic_root_model__", False):
        payload = _read_ahead(payload, helped["root"])
    elif isinstance(payload, dict):
        renamed, computed = _renamed_keys(cls), _computed_keys(cls)
        payload = {renamed.get(key, key): it for key, it in payload.items() if key not in computed}
        late = {name: payload.pop(name) for name in _late_fields(cls) if name in payload}
        for name, field_hint in helped.items():
            key = name if name in payload else cls.__pydantic_fields__[name].serialization_alias
            if key in payload:
                payload[key] = _read_ahead(payload[key], field_hint)
    model = _model_adapter(hint).validate_python(_untagged(payload), strict=False, by_name=True)
    return _with_late_fields(model, hint, late)


@lru_cache(MAX_CACHED_TYPES)
def _helped_fields(model: Any) -> dict[str, Any]:
    return {name: hint for name, hint in field_hints(model).items() if _needs_help(hint, [])}


def _read_ahead(payload: Any, hint: Any) -> Any:
    """A model's field, before the model sees it. A misfit is left to the model's validators."""
    try:
        return read(payload, hint)
    except ValidationError:
        return payload


@lru_cache(MAX_CACHED_TYPES)
def _model_adapter(hint: Any) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(hint)


def _read_key(hint: Any, text: str) -> Any:
    for reading in _key_readings(hint, text):
        with suppress(ValidationError):
            return read(reading, hint)
    raise ValueError(f"the key {text!r} does not fit {hints.name_of(hint)}")


def _key_readings(hint: Any, text: str) -> Iterator[Any]:
    """What may have been written as the key `text`. A tuple's items are joined by commas."""
    yield text
    if text == "None":
        yield None
    with suppress(ValueError):
        yield from_json(text)
    items = text.split(",") if text else []
    for member in hints.alternatives(hint):
        if hints.is_named_tuple(class_of(member)):
            parts = list(field_hints(member).values())
        elif class_of(member) is tuple:
            parts = list(get_args(member)) or [str, ...]
        else:
            continue
        parts = parts[:1] * len(items) if ... in parts else parts
        with suppress(ValueError):
            yield [_read_key(part, item) for part, item in zip(parts, items, strict=True)]
