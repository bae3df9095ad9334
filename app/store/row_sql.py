"""The statements that read and write rows by key, generated from a table's declaration.

Each takes one array for each column, so one statement serves a whole batch. A key is looked up in a
subquery, never by a join, so a plan that was made on an empty table stays quick as the table grows.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import structs

from ..engine.transaction import Lockable, Row
from .parameters import literals

# A key's other fields are text, but for `incarnation`, which is a UUID.
_KEY_TYPES = {int: "bigint", bytes: "bytea"}


class Column(NamedTuple):
    """A column that repeats part of the state, so that SQL can search by it."""

    name: str
    type: str
    value: Callable[[Any], object] | None = None
    """Given the row's state. By default it is the state's attribute of the same name."""


@dataclass(frozen=True)
class Table:
    """Its columns are the fields of `key`, then `columns`, then `state`.

    A table whose key is `Lockable` also has `version`, unless `has_version` is false.
    """

    name: str
    key: type[Row[Any]]
    columns: Sequence[Column] = ()
    has_version: bool = True
    """The version is the transaction that last wrote the row. Other nodes watch it."""
    inserts_new_rows: bool = True
    """If false, a new row is put like any other. Batches then need fewer statements planned."""

    @cached_property
    def is_lockable(self) -> bool:
        return issubclass(self.key, Lockable)

    @cached_property
    def key_values(self) -> Callable[[Any], tuple[Any, ...]]:
        values = attrgetter(*self.key.__struct_fields__)
        return values if len(self.key.__struct_fields__) > 1 else lambda key: (values(key),)

    @cached_property
    def column_values(self) -> Sequence[Callable[[Any], object]]:
        return [column.value or attrgetter(column.name) for column in self.columns]

    @cached_property
    def _binary_places(self) -> Sequence[int]:
        return [place for place, it in enumerate(self._key_columns) if it.type == "bytea"]

    def key_arrays(self, keys: Iterable[Row[Any]]) -> list[object]:
        return literals(map(self.key_values, keys), self._binary_places)

    def statements(self) -> dict[str, str]:
        found = {"read": self._read(), "put": self._put(), "delete": self._delete()}
        found |= {"insert": self._insert(), "check": self._check()}
        if self.is_lockable:
            found |= {"lock": self._lock(" SKIP LOCKED"), "wait_for": self._lock("")}
        if self._is_versioned:
            found["changed"] = self._changed()
        return {f"{verb}_{self.name}": text for verb, text in found.items()}

    @property
    def _is_versioned(self) -> bool:
        return self.is_lockable and self.has_version

    @cached_property
    def _key_columns(self) -> list[Column]:
        return [
            Column(it.name, "uuid" if it.name == "incarnation" else _KEY_TYPES.get(it.type, "text"))
            for it in structs.fields(self.key)
        ]

    @property
    def _value_columns(self) -> list[Column]:
        version = [Column("version", "bigint")] if self._is_versioned else []
        return [*self.columns, Column("state", "bytea"), *version]

    def _keys(self, *more: Column) -> str:
        columns = [*self._key_columns, *more]
        return f"{_unnest(columns)} AS k ({_names(columns)})"

    def _keys_in_order(self, *more: Column) -> str:
        columns = [*self._key_columns, *more]
        return f"{_unnest(columns)} WITH ORDINALITY AS k ({_names(columns)}, ordinal)"

    def _row(self, what: str) -> str:
        """The row whose key is `k`."""
        ours, given = _names(self._key_columns, "t."), _names(self._key_columns, "k.")
        return f"SELECT {what} FROM tailrace.{self.name} t WHERE ({ours}) = ({given})"

    def _read(self) -> str:
        """One row for each key, in order, with null for an absent one."""
        return f"SELECT ({self._row('state')}) FROM {self._keys_in_order()} ORDER BY ordinal"

    def _lock(self, option: str) -> str:
        """Locks the rows in the order given. `busy` marks one that another transaction holds."""
        return f"""
            SELECT locked.state, locked.state IS NULL AND EXISTS ({self._row("")} OFFSET 0) AS busy,
                tailrace.now(), (SELECT max(version) FROM tailrace.migrations)
            FROM {self._keys_in_order()}
            LEFT JOIN LATERAL ({self._row("state")} FOR UPDATE{option}) locked ON true
            ORDER BY ordinal"""

    def _check(self) -> str:
        """The rows whose state is not the one given, which is null for an absent row.

        It locks each row that can be locked.
        """
        state = f"({self._row('state')})"
        if self.is_lockable:
            # A row that is held reads as empty, which no state is.
            held = self._row("''::bytea")
            state = f"coalesce(({self._row('state')} FOR UPDATE SKIP LOCKED), ({held}))"
        return f"""
            SELECT FROM {self._keys(Column("guess", "bytea"))}
            WHERE {state} IS DISTINCT FROM k.guess"""

    def _changed(self) -> str:
        """The rows whose version is not the one given. An absent row has version 0."""
        return f"""
            SELECT ordinal, coalesce(t.version, 0)
            FROM {self._keys_in_order(Column("version", "bigint"))}
            LEFT JOIN LATERAL ({self._row("version")} OFFSET 0) t ON true
            WHERE coalesce(t.version, 0) <> k.version"""

    def _insert(self) -> str:
        """A row that another transaction created first fails the statement."""
        columns = [*self._key_columns, *self._value_columns]
        given = columns[:-1] if self._is_versioned else columns
        version = ", pg_current_xact_id()::text::bigint" if self._is_versioned else ""
        return f"""
            INSERT INTO tailrace.{self.name} ({_names(columns)})
            SELECT *{version} FROM {_unnest(given)} AS new"""

    def _put(self) -> str:
        """The caller holds the lock that guards each row."""
        updates = ", ".join(f"{it.name} = excluded.{it.name}" for it in self._value_columns)
        return f"{self._insert()} ON CONFLICT ({_names(self._key_columns)}) DO UPDATE SET {updates}"

    def _delete(self) -> str:
        """The caller holds the lock that guards each row. One that is not there is no error."""
        return f"""
            DELETE FROM tailrace.{self.name}
            WHERE ctid = ANY (ARRAY(SELECT ({self._row("ctid")}) FROM {self._keys()}))"""


def _names(columns: Iterable[Column], prefix: str = "") -> str:
    return ", ".join(prefix + column.name for column in columns)


def _unnest(columns: Iterable[Column]) -> str:
    casts = ("bytea[]" if it.type == "bytea" else f"text::{it.type}[]" for it in columns)
    arrays = (f"${number}::{cast}" for number, cast in enumerate(casts, 1))
    return f"unnest({', '.join(arrays)})"
