"""Query strings. They hold only text, so each value is first given its field's JSON type."""

import re
from typing import get_origin

from pydantic import BaseModel
from pydantic.alias_generators import to_camel

from ...engine.errors import Invalid
from ...engine.validation import alternatives, item_types
from .paths import unquote

MAX_PARAMETERS = 1000

Parameters = dict[str, list[str]]

_INTEGER = re.compile(r"-?[0-9]{1,20}")
_FLAGS = {"true": True, "1": True, "false": False, "0": False}


def split_query(query_string: bytes) -> Parameters:
    pairs = query_string.replace(b"+", b" ").split(b"&")
    if len(pairs) > MAX_PARAMETERS:
        raise Invalid(f"A URL may have at most {MAX_PARAMETERS} query parameters.")
    parameters: Parameters = {}
    for pair in filter(None, pairs):
        name, _, value = pair.partition(b"=")
        parameters.setdefault(unquote(name), []).append(unquote(value))
    return parameters


def take(parameters: Parameters, name: str, camel_name: str) -> str | None:
    """Remove a parameter that this layer reads itself. The last value counts."""
    values = parameters.pop(camel_name, []) + parameters.pop(name, [])
    return values[-1] if values else None


class QueryReader:
    def __init__(self, shape: type[BaseModel]) -> None:
        self._lists: set[str] = set()
        self._integers: set[str] = set()
        self._flags: set[str] = set()
        for name, field in shape.model_fields.items():
            spellings = (name, to_camel(name))
            types = alternatives(field.annotation)
            if any(get_origin(kind) in (list, tuple, set, frozenset) for kind in types):
                self._lists.update(spellings)
                types = item_types(types)
            if int in types:
                self._integers.update(spellings)
            if bool in types:
                self._flags.update(spellings)

    def typed(self, parameters: Parameters) -> dict[str, object]:
        fields: dict[str, object] = {}
        for name, texts in parameters.items():
            if name in self._lists:
                fields[name] = [self._value(name, text) for text in texts]
            elif len(texts) == 1:
                fields[name] = self._value(name, texts[0])
            else:
                raise Invalid(f"The parameter {name!r:.80} is given {len(texts)} times: give one.")
        return fields

    def _value(self, name: str, text: str) -> object:
        """Text that does not convert is left for validation to name."""
        if name in self._integers and _INTEGER.fullmatch(text):
            return int(text)
        if name in self._flags:
            return _FLAGS.get(text.lower(), text)
        return text
