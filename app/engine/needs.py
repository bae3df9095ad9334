"""What an operation can ask for, which is rows and lookups, and what it can emit."""

from collections.abc import Hashable, Iterable
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from .stored import State, decoder

V = TypeVar("V", bound=State)
T = TypeVar("T")
K = TypeVar("K", bound="Row[Any]")
E = TypeVar("E", bound="Effect")


class Row(Struct, Generic[V], frozen=True, cache_hash=True):
    """The key of a row that holds one value of the type `shape`."""

    namespace: str
    shape: ClassVar[object]
    is_hot: ClassVar[bool] = False
    """Whether a row that was just used is likely to be used again."""
    is_immutable: ClassVar[bool] = False
    """Its value is never changed in place, only replaced with `put`, so reading it costs less."""

    def decode(self, data: bytes) -> V:
        value: V = decoder(self.shape).decode(data)
        return value


class Lockable(Row[V], frozen=True):
    """A row that is locked when it is loaded, and that can be watched for changes."""

    is_hot = True


class Lookup(Struct, Generic[T], frozen=True):
    """A question for the database. The answer leaves out what the batch has not written yet."""

    namespace: str
    is_permanent: ClassVar[bool] = False
    """Its answer can never change, so it is kept when further rows are locked."""

    @property
    def weight(self) -> int:
        """About how many rows the database has to look at to answer it."""
        return 1


class Search(Lookup[list[K]], Generic[K, V], frozen=True):
    """A lookup of keys, which `Transaction.find` completes with the batch's own rows.

    A search that an operation makes many times defines `group` and `groups_of`. It then looks only
    at the batch's rows that are in its group, and not at all rows of the type.
    """

    row_type: ClassVar[type[Any]]

    def matches(self, key: K, value: V) -> bool:
        raise AssertionError("every search says what it matches")

    @property
    def group(self) -> Hashable:
        """Every row that matches is in this group."""
        return None

    @classmethod
    def groups_of(cls, key: K, value: V) -> Iterable[Hashable]:
        """A row's groups must not change when its value is changed in place."""
        return (None,)


class Peek(Lookup[V | None], frozen=True):
    """A row as it was last committed, read with no lock."""

    key: Row[V]


class Effect(Struct):
    """Something to write besides rows."""

    namespace: str

    @property
    def subject(self) -> Hashable:
        """What it belongs to, such as a run's id, for `Transaction.emitted` to find it by."""
        return None


Need = Row[Any] | Lookup[Any]


class Missing(BaseException):
    """Not an `Exception`, so that no rule can take it for a failure."""

    def __init__(self, *needs: Need) -> None:
        self.needs = needs
