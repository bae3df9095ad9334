"""A filter as a SQL condition. Only this file's own words reach the text; the rest is bound."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta

from pydantic_core import to_json

from ..engine.filters.tree import (
    AllOf,
    AnyOf,
    Attribute,
    Column,
    Compare,
    Filter,
    IsNull,
    Not,
    OneOf,
    StartsWith,
    Value,
)

_Test = OneOf | Compare | StartsWith | IsNull
_TYPES = {
    str: "text",
    datetime: "timestamptz",
    timedelta: "interval",
    int: "bigint",
    bool: "boolean",
}
# A run can wait in several queues at once. Every list of runs has its namespace as $1.
_WAITING = (
    "(run_id IN (SELECT waiting.run_id FROM tailrace.pending waiting "
    "WHERE waiting.namespace = $1 AND waiting.queued_time IS NOT NULL AND {}))"
)


def _joined(word: str, parts: Iterable[str], otherwise: str) -> str:
    return f"({f' {word} '.join(parts) or otherwise})"


def _pattern(prefix: str) -> str:
    return re.sub(r"[\\%_]", r"\\\g<0>", prefix) + "%"


class Conditions:
    """`arguments` starts as the statement's own, and gains those of each condition."""

    def __init__(self, columns: Mapping[Column, str], arguments: Iterable[object]) -> None:
        self._columns = columns
        self.arguments = list(arguments)

    def of(self, test: Filter) -> str:
        match test:
            case AllOf(parts):
                return _joined("AND", map(self.of, parts), "true")
            case AnyOf(parts):
                return _joined("OR", map(self.of, parts), "false")
            case Not(IsNull("waiting_in")):
                return _WAITING.format("true")
            case IsNull("waiting_in"):
                return f"(NOT {_WAITING.format('true')})"
            case OneOf("waiting_in") | Compare("waiting_in") | StartsWith("waiting_in"):
                return _WAITING.format(self._of_column("waiting.task_queue", test))
            case Not(IsNull(str() as column)):
                # Only in these words does it lead the planner to a partial index.
                return f"({self._columns[column]} IS NOT NULL)"
            case Not(part):
                return f"({self.of(part)} IS NOT TRUE)"
        if isinstance(test.subject, Attribute):
            return f"({self._of_attribute(test.subject.name, test)})"
        return f"({self._of_column(self._columns[test.subject], test)})"

    def _of_column(self, column: str, test: _Test) -> str:
        match test:
            case OneOf(values=()):
                return "false"
            case OneOf(values=values):
                return f"{column} IN ({', '.join(map(self._bound, values))})"
            case Compare(order=order, value=value):
                return f"{column} {order} {self._bound(value)}"
            case StartsWith(prefix=prefix):
                return f"{column} LIKE {self._bound(_pattern(prefix))}"
        return f"{column} IS NULL"

    def _of_attribute(self, name: str, test: _Test) -> str:
        if isinstance(test, OneOf):
            return _joined("OR", self._equalities(name, test), "false")
        value = f"(search_attributes -> {self._bound(name)})"
        match test:
            case IsNull():
                return f"coalesce({value}, 'null') = 'null'"
            case Compare(order=order, value=int() | float() as number):
                return f"tailrace.as_number({value}) {order} {self._bound(str(number))}::numeric"
            case Compare(value=datetime()):
                return self._of_column(f"tailrace.as_time({value})", test)
        text = f"""({value} #>> '{{}}') COLLATE "C" """
        return f"jsonb_typeof({value}) = 'string' AND {self._of_column(text, test)}"

    def _equalities(self, name: str, test: OneOf) -> Iterator[str]:
        """A text also matches a list that holds it. Containment is what the index answers."""
        plain = [it for it in test.values if not isinstance(it, datetime)]
        for held in [*plain, *([it] for it in plain if isinstance(it, str))]:
            yield f"search_attributes @> {self._bound(to_json({name: held}).decode())}::jsonb"
        if times := tuple(it for it in test.values if isinstance(it, datetime)):
            stored = f"tailrace.as_time(search_attributes -> {self._bound(name)})"
            yield self._of_column(stored, OneOf(test.subject, times))

    def _bound(self, value: Value) -> str:
        self.arguments.append(value)
        return f"${len(self.arguments)}::{_TYPES[type(value)]}"
