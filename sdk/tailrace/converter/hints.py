"""Looking inside type hints, in the same way on every supported Python."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import lru_cache
from types import UnionType
from typing import (
    Annotated,
    Any,
    Final,
    Literal,
    NewType,
    NotRequired,
    Required,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from typing_extensions import ReadOnly, is_typeddict

MAX_CACHED_TYPES = 1024

_QUALIFIERS = (Required, NotRequired, ReadOnly, Final)


def is_model(cls: object) -> bool:
    """Whether pydantic made this class: a model, or one of its own dataclasses."""
    return isinstance(cls, type) and hasattr(cls, "__pydantic_fields__")


def is_named_tuple(cls: object) -> bool:
    return isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")


def has_fields(cls: object) -> bool:
    return isinstance(cls, type) and (
        dataclasses.is_dataclass(cls) or is_model(cls) or is_typeddict(cls) or is_named_tuple(cls)
    )


def class_of(hint: Any) -> Any:
    """`list` for `list[int]`, and `int` for `int`."""
    return get_origin(hint) or hint


def name_of(hint: Any) -> str:
    return hint.__name__ if isinstance(hint, type) else str(hint)


def is_alias(hint: Any) -> bool:
    """Whether it was made by a `type` statement, or by `TypeAliasType`."""
    return type(class_of(hint)).__name__ == "TypeAliasType"


def definition_of(hint: Any) -> Any:
    """What an alias, a `NewType` or a type variable stands for. Any other hint is itself."""
    if is_alias(hint):
        alias = class_of(hint)
        return _substituted(alias.__value__, alias.__type_params__, get_args(hint))
    if isinstance(hint, NewType):
        return hint.__supertype__
    if isinstance(hint, TypeVar):
        return hint.__bound__ or Any
    return hint


def alternatives(hint: Any) -> list[Any]:
    """The members of a union, or the hint alone, with no annotations or aliases around them."""
    origin = get_origin(hint)
    if origin is Annotated:
        return alternatives(get_args(hint)[0])
    if origin in (Union, UnionType):
        return [each for member in get_args(hint) for each in alternatives(member)]
    defined = definition_of(hint)
    return [hint] if defined is hint else alternatives(defined)


def parts_of(hint: Any) -> Sequence[Any]:
    """The hints directly inside `hint`. The values of a `Literal` or `Annotated` are not hints."""
    origin = get_origin(hint)
    if origin is Literal:
        return ()
    return get_args(hint)[:1] if origin is Annotated else get_args(hint)


def with_parts(hint: Any, change: Callable[[Any], Any]) -> Any:
    """`hint` with `change` applied to each of its parts."""
    parts = parts_of(hint)
    changed = tuple(map(change, parts))
    if all(new is old for new, old in zip(changed, parts, strict=True)):
        return hint
    origin: Any = Union if get_origin(hint) is UnionType else get_origin(hint)
    return origin[changed + get_args(hint)[len(parts) :]]


def field_hints(hint: Any) -> dict[str, Any]:
    """The hints of a class's fields, with the type arguments of a generic one filled in."""
    cls = class_of(hint)
    hints = _declared_hints(cls)
    if not (arguments := get_args(hint)):
        return hints
    return {name: _substituted(it, cls.__parameters__, arguments) for name, it in hints.items()}


@lru_cache(MAX_CACHED_TYPES)
def _declared_hints(cls: Any) -> dict[str, Any]:
    if is_model(cls):
        return {name: field.annotation for name, field in cls.__pydantic_fields__.items()}
    hints = get_type_hints(cls, localns={cls.__name__: cls}, include_extras=True)
    if dataclasses.is_dataclass(cls):
        hints = {field.name: hints[field.name] for field in dataclasses.fields(cls)}
    elif is_named_tuple(cls):
        hints = {name: hints.get(name, Any) for name in cls._fields}
    return {name: _unqualified(hint) for name, hint in hints.items()}


def _unqualified(hint: Any) -> Any:
    return _unqualified(get_args(hint)[0]) if get_origin(hint) in _QUALIFIERS else hint


def _substituted(hint: Any, variables: Sequence[Any], arguments: Sequence[Any]) -> Any:
    if isinstance(hint, TypeVar):
        return dict(zip(variables, arguments, strict=False)).get(hint, hint)
    return with_parts(hint, lambda part: _substituted(part, variables, arguments))
