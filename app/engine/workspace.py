"""What the operations of one batch share."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import datetime
from itertools import chain
from typing import Any

from msgspec import Struct

from .needs import E, Lookup, Row, Search, V

# What `BatchRow.stored` is for a row that was written without being read.
UNREAD = b"?"


class BatchRow(Struct):
    """One row: as the database has it, and as the batch's last good operation left it."""

    stored: bytes | None
    data: bytes | None
    decoded: Any = None

    def value(self, key: Row[V]) -> V | None:
        if self.decoded is None and self.data is not None:
            self.decoded = key.decode(self.data)
        value: V | None = self.decoded
        return value


class KeyLog:
    """Keys in the order in which they were noted, grouped for each kind of search on demand."""

    __slots__ = ("_groups", "by_type")

    def __init__(self) -> None:
        self.by_type: dict[type[Any], list[Row[Any]]] = defaultdict(list)
        self._groups: dict[type[Any], tuple[int, dict[Hashable, dict[Row[Any], None]]]] = {}

    def candidates(
        self, search: Search[Any, Any], value_of: Callable[[Row[Any]], Any]
    ) -> Iterable[Row[Any]]:
        keys = self.by_type.get(search.row_type, [])
        grouped_count, groups = self._groups.get(type(search)) or (0, {})
        for key in keys[grouped_count:]:
            if (value := value_of(key)) is not None:
                for group in search.groups_of(key, value):
                    groups.setdefault((key.namespace, group), {})[key] = None
        self._groups[type(search)] = len(keys), groups
        return groups.get((search.namespace, search.group), ())


class Workspace:
    """What one database transaction has loaded, and what its operations have done."""

    now: datetime

    def __init__(
        self, fresh_id: Callable[[], str], earlier: dict[Row[Any], BatchRow] | None = None
    ) -> None:
        """`earlier` has rows of batches that are over, whose decoded values may be taken."""
        self.fresh_id = fresh_id
        self._earlier = {} if earlier is None else earlier
        self.rows: dict[Row[Any], BatchRow] = {}
        self.answers: dict[Lookup[Any], Any] = {}
        self.written = KeyLog()
        self.effects: dict[Hashable, list[Any]] = defaultdict(list)
        """By kind, and again by kind, namespace and subject."""
        self.unspent_ids: dict[object, list[str]] = {}
        """By operation: the fresh ids that it had drawn when it stopped for a missing row."""

    def load(self, key: Row[Any], data: bytes | None) -> None:
        row = self.rows[key] = BatchRow(data, data)
        if (old := self._earlier.pop(key, None)) is not None and old.data == data:
            row.decoded, old.decoded = old.decoded, None

    def value(self, key: Row[V]) -> V | None:
        return self.rows[key].value(key)

    def changes(self, row_type: type[Row[Any]] = Row) -> list[tuple[Any, BatchRow]]:
        """Of this type or its subtypes. To put back what was found is no change."""
        by_type, rows = self.written.by_type, self.rows
        keys = by_type.get(row_type) or chain(
            *[by_type[it] for it in by_type if issubclass(it, row_type)]
        )
        return [(key, row) for key in dict.fromkeys(keys) if (row := rows[key]).data != row.stored]

    def emitted(self, kind: type[E]) -> Sequence[E]:
        return self.effects.get(kind, ())
