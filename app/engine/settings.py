"""A namespace's settings by their dotted names, such as `stream.maxBatchBytes`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import ValidationError
from pydantic.alias_generators import to_camel

from .errors import Invalid
from .namespace import Namespace
from .shapes import Shape
from .validation import nearest


class _Setting(NamedTuple):
    group: str
    field: str

    @property
    def key(self) -> str:
        return f"{self.group}.{to_camel(self.field).replace('Rps', 'RPS')}"


_SETTINGS = [
    _Setting(group, field)
    for group, info in Namespace.model_fields.items()
    if isinstance(info.annotation, type) and issubclass(info.annotation, Shape)
    for field in info.annotation.model_fields
]
_BY_KEY = {setting.key: setting for setting in _SETTINGS}
_BY_SNAKE_KEY = {f"{setting.group}.{setting.field}": setting for setting in _SETTINGS}


def settings_of(namespace: Namespace) -> dict[str, Any]:
    """Every setting as it now applies, defaults included."""
    groups = namespace.model_dump(mode="json")
    return {key: groups[group][field] for key, (group, field) in _BY_KEY.items()}


def with_changes(
    namespace: Namespace, fields: Mapping[str, object], settings: Mapping[str, object]
) -> Namespace:
    """Apply changes to the namespace's own fields and to its settings. None restores a default."""
    definition = namespace.model_dump(exclude_unset=True)
    for name, value in fields.items():
        _put(definition, name, value)
    for key, value in settings.items():
        setting = _BY_KEY.get(key) or _BY_SNAKE_KEY.get(key)
        if setting is None:
            raise Invalid(
                f'Unknown setting "{key:.200}" (the nearest is "{nearest(key, _BY_KEY)}").'
            )
        _put(definition.setdefault(setting.group, {}), setting.field, value)
    try:
        return Namespace.model_validate(definition)
    except ValidationError as error:
        fault = error.errors()[0]
        key = _Setting(*map(str, fault["loc"])).key
        problem = fault["msg"].removeprefix("Value error, ")
        raise Invalid(f'The setting "{key}" is not valid: {problem}.', field=key) from None


def _put(values: dict[str, Any], name: str, value: object) -> None:
    if value is None:
        values.pop(name, None)
    else:
        values[name] = value
