"""From a filter's syntax to its tree: fields and values are checked, and its size is bounded."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from lark import Token, Tree

from .fields import FilterError, Vocabulary, is_time
from .syntax import Malformed
from .tree import (
    AllOf,
    AnyOf,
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

MAX_DEPTH = 32
MAX_VALUES = 500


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
        escape = rf"""\\([\\'"])|{token[0]}({token[0]})"""
        return re.sub(escape, lambda found: found[1] or found[2], token[1:-1])
    if not math.isfinite(float(token)):
        raise FilterError("this number is too large")
    return int(token) if token.lstrip("-").isdigit() else float(token)


class Meaning:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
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
        field, operator, *given = words
        with _blaming(field):
            subject = self._vocabulary.subject(field.strip("`"), is_quoted=field[0] == "`")
        values = tuple(self._value(subject, token) for token in given)
        with _blaming(field):
            test = _positive_test(kind, subject, str(operator), values)
        test = self._indexable(test)
        is_negated = operator is not None and operator.lower() in ("not", "!=", "<>")
        return self._negated(test) if is_negated else test

    def _value(self, subject: Subject, token: Token) -> Value:
        self._value_count += 1
        with _blaming(token):
            if self._value_count > MAX_VALUES:
                raise FilterError(f"it has more than {MAX_VALUES} values")
            return self._vocabulary.value(subject, _literal(token))

    def _indexable(self, test: Filter) -> Filter:
        """Says the same of a close time in terms that a list, ordered by start, can seek to."""
        match test:
            case IsNull("close_time"):
                return OneOf("status", (self._vocabulary.open_status,))
            case Compare("close_time", "<" | "<=", time):
                return AllOf((test, Compare("start_time", "<=", time)))
            case AllOf(parts):
                return AllOf(tuple(map(self._indexable, parts)))
        return test

    def _negated(self, test: Filter) -> Filter:
        """An index can find the other statuses, but not the absence of one."""
        if isinstance(test, OneOf) and test.subject == "status":
            return OneOf(
                "status", tuple(it for it in self._vocabulary.statuses if it not in test.values)
            )
        return Not(test)


def _positive_test(kind: str, subject: Subject, operator: str, values: tuple[Value, ...]) -> Filter:
    if kind == "is_null":
        return IsNull(subject)
    if kind == "one_of" or operator in ("=", "!=", "<>"):
        return OneOf(subject, values)
    if subject == "status" or any(isinstance(value, bool) for value in values):
        raise FilterError("statuses, true and false have no order: use =, != or IN")
    if kind == "starts_with":
        if is_time(subject) or not isinstance(values[0], str):
            raise FilterError("STARTS_WITH is for text")
        return StartsWith(subject, values[0])
    if kind == "between":
        return AllOf((Compare(subject, ">=", values[0]), Compare(subject, "<=", values[1])))
    return Compare(subject, cast(Order, operator), values[0])
