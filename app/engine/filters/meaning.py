"""From a filter's syntax to its tree: fields and values are checked, and its size is bounded."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, cast

from lark import Token, Tree

from .fields import Vocabulary
from .syntax import Malformed
from .tree import (
    AllOf,
    AnyOf,
    Attribute,
    Column,
    Compare,
    Filter,
    IsNull,
    Not,
    OneOf,
    Order,
    StartsWith,
    Subject,
    Value,
)
from .values import FilterError, number_in, spellings, time_in

MAX_DEPTH = 32
MAX_VALUES = 500

# These columns are empty, and so in no index, wherever they would only repeat another.
_FALLBACKS: Mapping[Subject, Column] = {"root_id": "id", "execution_time": "start_time"}
_FIRST_TIME = datetime(1, 1, 2, tzinfo=UTC)


@contextmanager
def _blaming(token: Token) -> Iterator[None]:
    try:
        yield
    except FilterError as error:
        raise Malformed(token.start_pos or 0, str(error)) from None


def _literal(token: Token) -> Value:
    if token.type == "BOOLEAN":
        return token.lower() == "true"
    if token.type == "TEXT":
        if "\0" in token:
            raise FilterError("no field can hold a NUL")
        if token[0] not in "'\"":
            return token[1:-1]
        escape = rf"""\\([\\'"])|{token[0]}({token[0]})"""
        return re.sub(escape, lambda found: found[1] or found[2], token[1:-1])
    if not math.isfinite(float(token)):
        raise FilterError("this number is too large")
    return int(token) if token.lstrip("-").isdigit() else float(token)


class Meaning:
    def __init__(self, vocabulary: Vocabulary, own_names: Collection[str]) -> None:
        self._vocabulary, self._own_names = vocabulary, own_names
        self._value_count = 0

    def of(self, node: Tree[Any], depth: int = 0) -> Filter:
        if node.data not in ("any_of", "all_of", "negation"):
            return self._test(node.data, *node.children)
        if depth == MAX_DEPTH:
            while isinstance(node, Tree):
                node = node.children[0]
            raise Malformed(node.start_pos, f"it nests more than {MAX_DEPTH} levels deep")
        parts = tuple(self.of(child, depth + 1) for child in node.children)
        if node.data == "negation":
            return self._negated(parts[0])
        return AnyOf(parts) if node.data == "any_of" else AllOf(parts)

    def _test(self, kind: str, *words: Any) -> Filter:
        field, operator, *tokens = words
        name, given = field.strip("`"), [self._literal(token) for token in tokens]

        def test_of(subject: Subject) -> Filter:
            values = tuple(self._value(subject, *it) for it in zip(tokens, given, strict=True))
            with _blaming(field):
                return self._reduced(_positive_test(kind, subject, str(operator), values))

        if name in self._own_names:
            test = test_of(Attribute(name))
            # A run's own attribute wins. A value that only fits the attribute is meant for it.
            if name in self._vocabulary.fields:
                with suppress(Malformed):
                    lacks, built_in = (
                        IsNull(Attribute(name)),
                        test_of(self._vocabulary.fields[name]),
                    )
                    test = AnyOf((AllOf((Not(lacks), test)), AllOf((lacks, built_in))))
        else:
            with _blaming(field):
                subject = self._vocabulary.subject(name, is_quoted=field[0] == "`")
            test = test_of(subject)
        is_negated = operator is not None and operator.lower() in ("not", "!=", "<>")
        return self._negated(test) if is_negated else test

    def _literal(self, token: Token) -> Value:
        self._value_count += 1
        with _blaming(token):
            if self._value_count > MAX_VALUES:
                raise FilterError(f"it has more than {MAX_VALUES} values")
            return _literal(token)

    def _value(self, subject: Subject, token: Token, given: Value) -> Value:
        with _blaming(token):
            return (
                given if isinstance(subject, Attribute) else self._vocabulary.value(subject, given)
            )

    def _reduced(self, test: Filter) -> Filter:
        """Says the same in terms of what is stored, and that an index can seek to."""
        match test:
            case AllOf(parts):
                return AllOf(tuple(map(self._reduced, parts)))
            case OneOf(Attribute() as subject, values):
                return OneOf(subject, tuple(it for value in values for it in spellings(value)))
            case Compare(Attribute(), _, str()):
                return _order_of_attribute(test)
            case IsNull("close_time"):
                return OneOf("status", (self._vocabulary.open_status,))
            case Compare("close_time", "<" | "<=", time):
                return AllOf((test, Compare("start_time", "<=", time)))
            case OneOf() | Compare() | StartsWith() | IsNull() if test.subject in _FALLBACKS:
                has_none = IsNull(test.subject)
                fallback = replace(test, subject=_FALLBACKS[test.subject])
                return fallback if test == has_none else AnyOf((test, AllOf((has_none, fallback))))
        return test

    def _negated(self, test: Filter) -> Filter:
        """An index can find the other statuses, but not the absence of one."""
        if isinstance(test, OneOf) and test.subject == "status":
            return OneOf(
                "status", tuple(it for it in self._vocabulary.statuses if it not in test.values)
            )
        if isinstance(test, OneOf) and test.subject == "paused":
            return OneOf("paused", tuple(it for it in (False, True) if it not in test.values))
        return Not(test)


def _order_of_attribute(test: Compare) -> Filter:
    """Text that spells a number or a time is compared as one, with attributes that are one."""
    if (number := number_in(test.value)) is not None:
        is_text = Compare(test.subject, ">=", "")
        return AnyOf((test, AllOf((Not(is_text), replace(test, value=number)))))
    if (time := time_in(test.value)) is not None:
        is_time = Compare(test.subject, ">=", _FIRST_TIME)
        return AnyOf((replace(test, value=time), AllOf((Not(is_time), test))))
    return test


def _positive_test(kind: str, subject: Subject, operator: str, values: tuple[Value, ...]) -> Filter:
    if kind == "is_null":
        return IsNull(subject)
    if kind == "one_of" or operator in ("=", "==", "!=", "<>"):
        return OneOf(subject, values)
    if subject in ("status", "problem") or any(isinstance(value, bool) for value in values):
        raise FilterError("statuses, problems, true and false have no order: use =, != or IN")
    if kind == "starts_with":
        if not isinstance(values[0], str):
            raise FilterError("STARTS_WITH is for text")
        return StartsWith(subject, values[0])
    if kind == "between":
        return AllOf((Compare(subject, ">=", values[0]), Compare(subject, "<=", values[1])))
    return Compare(subject, cast(Order, operator), values[0])
