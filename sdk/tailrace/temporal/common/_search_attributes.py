"""Typed search attributes. The server declares no types, so the key that is asked for gives one."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar, get_origin

SearchAttributeValue = str | int | float | bool | datetime | Sequence[str]
SearchAttributeValues = list[str] | list[int] | list[float] | list[bool] | list[datetime]
SearchAttributes = Mapping[str, SearchAttributeValues]
SearchAttributeValueType = TypeVar("SearchAttributeValueType")
SearchAttributeIndexedValueType = IntEnum(
    "SearchAttributeIndexedValueType", "TEXT KEYWORD INT DOUBLE BOOL DATETIME KEYWORD_LIST"
)
_Type = SearchAttributeIndexedValueType


@dataclass(frozen=True)
class SearchAttributeKey(Generic[SearchAttributeValueType]):
    """An attribute's name and type. Make one with a `for_` method."""

    name: str
    indexed_value_type: SearchAttributeIndexedValueType
    value_type: Any

    @property
    def origin_value_type(self) -> Any:
        """The class of its values."""
        return get_origin(self.value_type) or self.value_type

    def value_set(
        self, value: SearchAttributeValueType
    ) -> "SearchAttributeUpdate[SearchAttributeValueType]":
        """The change that sets it to `value`."""
        return SearchAttributeUpdate(self, value)

    def value_unset(self) -> "SearchAttributeUpdate[SearchAttributeValueType]":
        """The change that removes it."""
        return SearchAttributeUpdate(self, None)

    @staticmethod
    def for_text(name: str) -> "SearchAttributeKey[str]":
        """It is compared whole, as a keyword is."""
        return SearchAttributeKey(name, _Type.TEXT, str)

    @staticmethod
    def for_keyword(name: str) -> "SearchAttributeKey[str]":
        return SearchAttributeKey(name, _Type.KEYWORD, str)

    @staticmethod
    def for_int(name: str) -> "SearchAttributeKey[int]":
        return SearchAttributeKey(name, _Type.INT, int)

    @staticmethod
    def for_float(name: str) -> "SearchAttributeKey[float]":
        return SearchAttributeKey(name, _Type.DOUBLE, float)

    @staticmethod
    def for_bool(name: str) -> "SearchAttributeKey[bool]":
        return SearchAttributeKey(name, _Type.BOOL, bool)

    @staticmethod
    def for_datetime(name: str) -> "SearchAttributeKey[datetime]":
        return SearchAttributeKey(name, _Type.DATETIME, datetime)

    @staticmethod
    def for_keyword_list(name: str) -> "SearchAttributeKey[Sequence[str]]":
        return SearchAttributeKey(name, _Type.KEYWORD_LIST, Sequence[str])

    def _read(self, value: Any) -> Any:
        if isinstance(value, str) and self.indexed_value_type is _Type.DATETIME:
            return datetime.fromisoformat(value)
        if isinstance(value, str) and self.indexed_value_type is _Type.KEYWORD_LIST:
            return [value]
        return value


class SearchAttributePair(NamedTuple, Generic[SearchAttributeValueType]):
    """An attribute that is set."""

    key: SearchAttributeKey[SearchAttributeValueType]
    value: SearchAttributeValueType


@dataclass(frozen=True)
class SearchAttributeUpdate(Generic[SearchAttributeValueType]):
    """A change to an attribute. A `value` of None removes it."""

    key: SearchAttributeKey[SearchAttributeValueType]
    value: SearchAttributeValueType | None


@dataclass(frozen=True)
class TypedSearchAttributes(Collection[SearchAttributePair[Any]]):
    """Attributes in the order of their names. A key finds one by its name alone."""

    search_attributes: Sequence[SearchAttributePair[Any]]

    empty: ClassVar["TypedSearchAttributes"]

    def __post_init__(self) -> None:
        pairs = sorted(self.search_attributes, key=lambda pair: pair.key.name)
        object.__setattr__(self, "search_attributes", pairs)

    def __len__(self) -> int:
        return len(self.search_attributes)

    def __iter__(self) -> Iterator[SearchAttributePair[Any]]:
        return iter(self.search_attributes)

    def __contains__(self, key: object) -> bool:
        return isinstance(key, SearchAttributeKey) and self.get(key) is not None

    def __getitem__(self, key: SearchAttributeKey[Any]) -> Any:
        if (value := self.get(key)) is None:
            raise KeyError(key.name)
        return value

    def get(self, key: SearchAttributeKey[Any], default: Any = None) -> Any:
        """The value of `key`, or `default`."""
        return next((key._read(it.value) for it in self if it.key.name == key.name), default)

    def updated(self, *search_attributes: SearchAttributePair[Any]) -> "TypedSearchAttributes":
        """A copy in which `search_attributes` are set."""
        by_name = {pair.key.name: pair for pair in (*self, *search_attributes)}
        return TypedSearchAttributes(list(by_name.values()))


TypedSearchAttributes.empty = TypedSearchAttributes([])
