"""Generated hints, with values of them. It needs no server, so that any Python can run it."""

import dataclasses
import enum
import itertools
import json
from collections import deque
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple, Optional, TypedDict
from uuid import UUID

import pydantic
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pydantic_core import to_jsonable_python

from tailrace.converter import from_payload, to_payload
from tailrace.errors import PayloadError

SEEDED = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=list(HealthCheck),
)


class Colour(enum.Enum):
    RED = 1
    GREEN = "green"


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


class Kind(NamedTuple):
    """A hint, and a strategy for values of it."""

    hint: Any
    values: st.SearchStrategy


TIMES = st.datetimes(timezones=st.sampled_from([None, UTC]))
WORDS = st.text("abc1 é", max_size=4)
KEYS = [
    Kind(int, st.integers()),
    Kind(str, WORDS),
    Kind(bool, st.booleans()),
    Kind(Colour, st.sampled_from(Colour)),
    Kind(Level, st.sampled_from(Level)),
    Kind(UUID, st.uuids()),
    Kind(date, st.dates()),
    Kind(Literal[1, "a"], st.sampled_from([1, "a"])),
    Kind(tuple[int, str], st.tuples(st.integers(), WORDS)),
    Kind(tuple[Level, date], st.tuples(st.sampled_from(Level), st.dates())),
]
# Every value of these has a JSON form that says what it is.
FAITHFUL = [
    *KEYS,
    Kind(str, st.text()),
    Kind(float, st.floats(allow_nan=False, allow_infinity=False)),
    Kind(bytes, st.binary(max_size=4)),
    Kind(Decimal, st.decimals(allow_nan=False, allow_infinity=False)),
    Kind(datetime, TIMES),
    Kind(timedelta, st.timedeltas(timedelta(days=-9999), timedelta(days=9999))),
]
RISKY = [
    Kind(float, st.floats()),
    Kind(float, st.just(float("inf"))),
    Kind(str, st.sampled_from(["\ud800", "2030-01-02", "1", "None", "a,b", "aGk="])),
    Kind(pydantic.SecretStr, WORDS.map(pydantic.SecretStr)),
    Kind(type(None), st.none()),
    Kind(Annotated[int, pydantic.AfterValidator(abs)], st.integers()),
]
RISKY_KEYS = [
    Kind(int | str, st.sampled_from([1, "1", 2, "b"])),
    Kind(str | None, st.sampled_from([None, "None", "x"])),
    Kind(tuple[str, ...], st.lists(st.sampled_from(["", "a", "a,b"]), max_size=2).map(tuple)),
    Kind(float, st.floats()),
    Kind(bytes, st.binary(max_size=2)),
    Kind(frozenset[int], st.frozensets(st.integers(), max_size=2)),
]
names = (f"Shape{number}" for number in itertools.count())


def instances(cls, first, second, build=None):
    return Kind(cls, st.builds(build or (lambda a, b: cls(a=a, b=b)), first.values, second.values))


def dataclass_of(first, second):
    fields = [("a", first.hint), ("b", second.hint)]
    return instances(dataclasses.make_dataclass(next(names), fields), first, second)


def dataclass_with_late_field(first, second):
    late = dataclasses.field(init=False, default=None)
    cls = dataclasses.make_dataclass(next(names), [("a", first.hint), ("b", second.hint, late)])

    def build(a, b):
        made = cls(a)
        made.b = b
        return made

    return instances(cls, first, second, build)


def named_tuple_of(first, second):
    cls = NamedTuple(next(names), [("a", first.hint), ("b", second.hint)])  # noqa: UP014
    return instances(cls, first, second)


def typed_dict_of(first, second):
    return instances(TypedDict(next(names), {"a": first.hint, "b": second.hint}), first, second)


class Computing(pydantic.BaseModel, extra="forbid"):
    @pydantic.computed_field
    def constant(self) -> int:
        return 1


class Strict(pydantic.BaseModel, strict=True):
    pass


def model_of(base=pydantic.BaseModel, **alias):
    def make(first, second):
        field = pydantic.Field(None, **alias)
        try:
            cls = pydantic.create_model(
                next(names), __base__=base, a=(first.hint, ...), b=(second.hint, field)
            )
        except pydantic.PydanticUserError:
            # Before Python 3.12, a model cannot hold a `typing.TypedDict`.
            return dataclass_of(first, second)
        return instances(cls, first, second, lambda a, b: cls.model_construct(a=a, b=b))

    return make


def sequence_of(cls):
    def make(item, _):
        hint = tuple[item.hint, ...] if cls is tuple else cls[item.hint]
        return Kind(hint, st.lists(item.values, max_size=2).map(cls))

    return make


def pair_of(first, second):
    return Kind(tuple[first.hint, second.hint], st.tuples(first.values, second.values))


def optional(item, _):
    return Kind(Optional[item.hint], st.none() | item.values)  # noqa: UP045


def union_of(first, second):
    return Kind(first.hint | second.hint, first.values | second.values)


def dict_of(key, item):
    return Kind(dict[key.hint, item.hint], st.dictionaries(key.values, item.values, max_size=3))


def set_of(item):
    return Kind(set[item.hint], st.sets(item.values, max_size=3))


SHAPES = [
    dataclass_of,
    dataclass_with_late_field,
    named_tuple_of,
    typed_dict_of,
    pair_of,
    optional,
    *map(sequence_of, (list, tuple, deque)),
    model_of(),
    model_of(Computing),
    model_of(Strict),
    model_of(alias="B"),
    model_of(validation_alias="B"),
    model_of(serialization_alias="B"),
    model_of(validation_alias="in", serialization_alias="out"),
]


def kinds(leaves, keys, shapes):
    keys = st.sampled_from(keys)
    return st.recursive(
        st.sampled_from(leaves) | keys.map(set_of),
        lambda inner: st.one_of(
            *[st.builds(lambda make, *parts: make(*parts), st.sampled_from(shapes), inner, inner)]
            * 3,
            st.builds(dict_of, keys, inner),
        ),
        max_leaves=5,
    )


def over_the_wire(payload):
    return json.loads(json.dumps(payload, allow_nan=False, ensure_ascii=False).encode())


@SEEDED
@given(st.data())
def test_a_value_that_json_can_hold_arrives_equal(data):
    hint, values = data.draw(kinds(FAITHFUL, KEYS, SHAPES))
    for value in data.draw(st.lists(values, min_size=3, max_size=3)):
        assert from_payload(over_the_wire(to_payload(value, hint)), hint) == value
        assert from_payload(over_the_wire(to_payload(value)), hint) == value


@SEEDED
@given(st.data())
def test_any_value_arrives_equal_or_is_refused_when_it_is_sent(data):
    shapes = [*SHAPES, *[union_of] * 6, model_of(exclude=True)]
    hint, values = data.draw(kinds(FAITHFUL + RISKY * 2, KEYS + RISKY_KEYS, shapes))
    for value in data.draw(st.lists(values, min_size=3, max_size=3)):
        try:
            payload = to_payload(value, hint)
        except PayloadError:
            continue
        assert from_payload(over_the_wire(payload), hint) == value


@settings(SEEDED, max_examples=100)
@given(st.data())
def test_what_the_first_release_wrote_is_still_what_is_written_and_read(data):
    hint, values = data.draw(kinds(FAITHFUL, KEYS, SHAPES))
    value = data.draw(values)
    try:
        released = to_jsonable_python(value, bytes_mode="base64")
    except ValueError:
        return
    assert to_payload(value, hint) == released
    assert from_payload(over_the_wire(released), hint) == value
