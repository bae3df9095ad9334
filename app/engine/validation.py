"""Validating what a client sent, with refusals that name the field, the fault and the cure."""

from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from functools import partial
from types import UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    overload,
)

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel, to_snake
from pydantic_core import ErrorDetails, SchemaValidator
from typing_extensions import is_typeddict

from .errors import Invalid, Refusal, TooLarge
from .shapes import MAX_PAYLOAD_BYTES, MAX_PAYLOAD_DEPTH, PAYLOAD_TOO_LARGE

MAX_FAULTS_SHOWN = 3
# pydantic lists all of its errors or none, and a hostile body holds a million.
MAX_FAULTS_READ = 10_000
MAX_QUOTED_CHARACTERS = 200

_COLLECTIONS = ("list", "tuple", "set", "frozenset", "dict")

ModelT = TypeVar("ModelT", bound=BaseModel)
Location = Sequence[str | int]

# Keyed by identity, since hashing an annotated union costs more than validating with it.
# An entry keeps its type alive, so an id is never used again.
_validators: dict[int, "_Validators"] = {}


class _Validators(NamedTuple):
    shape: object
    thorough: TypeAdapter[Any]
    quick: SchemaValidator
    """Stops at the first bad item of a list or a dictionary."""


def _validators_of(shape: Any) -> _Validators:
    found = _validators.get(id(shape))
    if found is None:
        adapter = TypeAdapter(shape)
        adapter.rebuild()
        # Otherwise pydantic would use each model's own validator, not the changed schema.
        options: dict[str, Any] = {"_use_prebuilt": False}
        quick = SchemaValidator(_failing_fast(adapter.core_schema), **options)
        found = _validators[id(shape)] = _Validators(shape, adapter, quick)
    return found


def _failing_fast(schema: Any) -> Any:
    if type(schema) in (list, tuple):
        return type(schema)(map(_failing_fast, schema))
    if type(schema) is not dict:
        return schema
    is_default = schema.get("type") == "default"
    copy = {
        key: value if is_default and key == "default" else _failing_fast(value)
        for key, value in schema.items()
    }
    return copy | {"fail_fast": True} if schema.get("type") in _COLLECTIONS else copy


def _all_faults(
    first: ValidationError, data: bytes, check: Callable[[], object]
) -> ValidationError:
    """A large input may hold a million faults, and pydantic would build every one."""
    if data.count(b",") <= MAX_FAULTS_READ:
        try:
            check()
        except ValidationError as error:
            return error
    return first


@overload
def validate(shape: type[ModelT], value: object, *, subject: str, noun: str = ...) -> ModelT: ...
@overload
def validate(shape: object, value: object, *, subject: str, noun: str = ...) -> Any: ...
def validate(shape: object, value: object, *, subject: str, noun: str = "field") -> Any:
    """Validate against a model or a type alias (one made once, at module level), or refuse."""
    validators = _validators_of(shape)
    try:
        return validators.quick.validate_python(value)
    except ValidationError as first:
        data = ascii(value).encode()
        error = _all_faults(first, data, partial(validators.thorough.validate_python, value))
        raise refusal_from(error, shape, subject=subject, noun=noun) from None


def validate_json(shape: type[ModelT], data: bytes) -> ModelT:
    validators = _validators_of(shape)
    try:
        model: ModelT = validators.quick.validate_json(data)
    except ValidationError as first:
        error = _all_faults(first, data, partial(validators.thorough.validate_json, data))
        raise refusal_from(error, shape, subject="The body") from None
    return model


def refusal_from(
    error: ValidationError, shape: object, *, subject: str, noun: str = "field"
) -> Refusal:
    """Explain why `subject` ("The body", "Command 2") is not a valid `shape`."""
    count = error.error_count()
    if count > MAX_FAULTS_READ:
        return Invalid(f"{subject} has {count} faults: compare it with the schema at /docs.")
    faults = error.errors(include_url=False)
    # A misspelt field is also a missing one, and the misspelling is the cause.
    faults.sort(key=lambda fault: fault["type"] != "extra_forbidden")
    explained = [_explain(fault, shape, noun) for fault in faults[:MAX_FAULTS_SHOWN]]
    if count > MAX_FAULTS_SHOWN:
        explained.append(f"and {count - MAX_FAULTS_SHOWN} more")
    message = f"{subject} is not valid: {'; '.join(explained)}."
    field = _follow(shape, faults[0]["loc"])[0]
    details: dict[str, Any] = {"field": field} if field else {}
    if all(fault["type"] == PAYLOAD_TOO_LARGE for fault in faults):
        return TooLarge(message, limit="payload", max_bytes=MAX_PAYLOAD_BYTES, **details)
    return Invalid(message, **details)


def nearest(name: str, known: Iterable[str]) -> str | None:
    matches = get_close_matches(name[:MAX_QUOTED_CHARACTERS], list(known), n=1, cutoff=0)
    return matches[0] if matches else None


def _explain(fault: ErrorDetails, shape: object, noun: str) -> str:
    field = _follow(shape, fault["loc"])[0]
    match fault["type"]:
        case "extra_forbidden":
            parents = _follow(shape, fault["loc"][:-1])[1]
            return _unknown(noun, field, str(fault["loc"][-1]), _models(parents))
        case "missing":
            return f'the {noun} "{field}" is required'
        case "json_invalid":
            return _not_json(fault["ctx"]["error"], fault["input"])
        case "union_tag_invalid":
            tag = _printable(fault["ctx"]["tag"])
            known = fault["ctx"]["expected_tags"].replace("'", "").split(", ")
            problem = f'has the unknown type "{tag}" (the nearest is "{nearest(tag, known)}")'
        case "union_tag_not_found":
            problem = 'needs a "type"'
        case "int_type":
            problem = "should be a valid integer, with no quotes and no decimal point"
        case "model_type" | "model_attributes_type" | "dict_type":
            problem = "must be a JSON object"
        case _:
            problem = _printable(fault["msg"].removeprefix("Value error, "), 1000)
            for opening in ("Input ", "String ", "List "):
                problem = problem.removeprefix(opening)
            if not problem.startswith(("should ", "must ", "is ", "holds ")):
                return f'"{field}": {problem}' if field else problem
    return f'"{field}" {problem}' if field else f"it {problem}"


def _unknown(noun: str, field: str, name: str, models: list[type]) -> str:
    known = [known for model in models for known in _fields(model)]
    for candidate in known:
        if name == to_camel(candidate):
            return f'"{field}" is given twice, also as "{candidate}"'
    if suggestion := nearest(to_snake(name[:MAX_QUOTED_CHARACTERS]), known):
        return f'unknown {noun} "{field}" (the nearest is "{suggestion}")'
    return f'unknown {noun} "{field}" (this call takes none)'


def _not_json(cause: str, data: bytes) -> str:
    if "recursion limit" in cause:
        return f"it is nested more than {MAX_PAYLOAD_DEPTH} levels deep"
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return f"byte {error.start} is not UTF-8, so save it as UTF-8"
    if "hex escape" in cause:
        return f"a \\u escape is cut short or is a lone surrogate ({cause})"
    return f"it is not JSON ({cause})"


def _printable(text: str, max_characters: int = MAX_QUOTED_CHARACTERS) -> str:
    return text[:max_characters].encode(errors="backslashreplace").decode()


def alternatives(annotation: object) -> list[object]:
    """The plain types behind annotations and unions."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return alternatives(arguments[0])
    if origin in (Union, UnionType):
        return [kind for argument in arguments for kind in alternatives(argument)]
    return [annotation]


def item_types(containers: Iterable[object]) -> list[object]:
    """What lists of these types hold, and the values of such dictionaries."""
    return [kind for it in containers if get_args(it) for kind in alternatives(get_args(it)[-1])]


def _models(types: Iterable[object]) -> list[type]:
    classes = [kind for kind in types if isinstance(kind, type)]
    return [kind for kind in classes if issubclass(kind, BaseModel) or is_typeddict(kind)]


def _fields(model: type) -> dict[str, object]:
    """Each field's annotation."""
    if issubclass(model, BaseModel):
        return {name: field.annotation for name, field in model.model_fields.items()}
    return get_type_hints(model)


def _labels(model: type) -> set[object]:
    """What pydantic may call this member of a union in a location: its name or its tag."""
    literals = [it for it in _fields(model).values() if get_origin(it) is Literal]
    return {model.__name__, *(tag for literal in literals for tag in get_args(literal))}


def _follow(shape: object, location: Location) -> tuple[str, list[object]]:
    """Walk a pydantic location: its path as the client wrote it, and the types found there."""
    path, types = "", alternatives(shape)
    for step in location:
        models = _models(types)
        if len(models) > 1 and (chosen := [it for it in models if step in _labels(it)]):
            types = [*chosen]
            continue
        path += f"[{step}]" if isinstance(step, int) else f".{step}"
        types = item_types(types) + [
            kind
            for model in models
            for name, annotation in _fields(model).items()
            if step in (name, to_camel(name))
            for kind in alternatives(annotation)
        ]
    return _printable(path.removeprefix(".")), types
