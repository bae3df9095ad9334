"""Quick stand-ins for the shapes that the server makes most often, from values that are checked.

Validating and serializing those with pydantic took a tenth of the server's time. A stand-in is a
msgspec struct that is derived from its shape: it has the same fields and the same JSON, and nothing
else of a model. So it has no methods, `isinstance` does not know it, and no model can hold it.
It may be inside another stand-in only if it has no duration and no field that can be left out.
"""

from collections.abc import Callable
from datetime import timedelta
from functools import cache
from typing import Any, ClassVar, TypeVar, cast, get_args

from msgspec import NODEFAULT, Struct, defstruct, field, structs
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from .durations import format_duration

ShapeT = TypeVar("ShapeT", bound=BaseModel)


class StandIn(Struct):
    shape: ClassVar[type[BaseModel]]
    omissions: ClassVar[list[tuple[str, Callable[[Any], bool]]]]
    durations: ClassVar[list[str]]


def unchecked(shape: type[ShapeT]) -> type[ShapeT]:
    """Call it in place of `shape`, for a value that is only read and passed to `encode`."""
    return cast(type[ShapeT], _stand_in(shape))


@cache
def _stand_in(shape: type[BaseModel]) -> type[Struct]:
    fields = shape.model_fields.items()
    return defstruct(
        shape.__name__,
        [(name, Any, _default(it)) for name, it in fields],
        bases=(StandIn,),
        kw_only=True,
        namespace={
            "shape": shape,
            "omissions": [(name, it.exclude_if) for name, it in fields if it.exclude_if],
            "durations": [name for name, it in fields if _is_duration(it.annotation)],
        },
    )


def _default(info: FieldInfo) -> object:
    if info.default_factory is not None:
        return field(default_factory=cast(Callable[[], object], info.default_factory))
    return NODEFAULT if info.is_required() else info.default


def _is_duration(annotation: object) -> bool:
    return annotation is timedelta or any(map(_is_duration, get_args(annotation)))


def json_fields(value: StandIn) -> dict[str, Any]:
    """As its shape would give them."""
    fields = structs.asdict(value)
    for name, is_omitted in value.omissions:
        if is_omitted(fields[name]):
            del fields[name]
    for name in value.durations:
        if (duration := fields.get(name)) is not None:
            fields[name] = format_duration(duration)
    return fields
