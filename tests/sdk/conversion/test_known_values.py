import enum
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Annotated, Any, Generic, Literal, NewType, NotRequired, TypedDict, TypeVar
from zoneinfo import ZoneInfo

import pydantic
import pytest
from pydantic import BaseModel, Field, PrivateAttr, RootModel, SecretStr, computed_field
from typing_extensions import TypeAliasType

from tailrace.converter import (
    Lifecycle,
    Limit,
    RetryPolicy,
    from_payload,
    to_payload,
    to_result,
    wire_fields,
)
from tailrace.errors import PayloadError

T = TypeVar("T")
DAY = date(2030, 1, 2)


class Size(enum.Enum):
    SMALL = 1


class Login(BaseModel):
    password: SecretStr


class Measure(BaseModel):
    loss: float | None = None
    notes: Any = None


class Blob(BaseModel):
    data: bytes


class Square(BaseModel, extra="forbid"):
    kind: Literal["square"] = "square"
    side: int

    @computed_field
    def area(self) -> int:
        return self.side**2


class Dot(BaseModel):
    kind: Literal["dot"] = "dot"


class Drawing(BaseModel):
    shape: Square | Dot = Field(discriminator="kind")


class Hidden(BaseModel):
    note: str = Field("", exclude=True)
    _count: int = PrivateAttr(0)


class Wrapper(BaseModel, Generic[T]):
    item: T


@dataclass
class Box(Generic[T]):
    item: T
    count: int = field(init=False, default=0)


@dataclass
class Node:
    by_size: dict[Size, "Node"]


@dataclass
class Animal:
    name: str


@dataclass
class Dog(Animal):
    tricks: int


@pydantic.dataclasses.dataclass
class Tally:
    data: bytes
    count: int = field(init=False, default=0)


class Visit(TypedDict):
    day: date
    note: "NotRequired[str]"


def changed(value, **fields):
    for name, new in fields.items():
        setattr(value, name, new)
    return value


@pytest.mark.parametrize(
    ("value", "hint"),
    [
        ([Blob(data=b"\xff"), Blob(data=b"text")], list[Blob]),
        ({Size.SMALL: 1}, dict[Size, int]),
        ({(1, 2): "a"}, dict[tuple[int, int], str]),
        (Square(side=2), Square),
        ([Square(side=2), Dot()], list[Annotated[Square | Dot, Field(discriminator="kind")]]),
        (Drawing(shape=Square(side=2)), Drawing),
        (changed(Box(DAY), count=3), Box[date]),
        (changed(Tally(b"\xff"), count=3), Tally),
        (Wrapper(item=DAY), Wrapper[date]),
        (RootModel[dict[Size, int]]({Size.SMALL: 1}), RootModel[dict[Size, int]]),
        (Node({Size.SMALL: Node({})}), Node),
        ({"day": DAY, "more": 1}, Visit),
        ({Size.SMALL: 1}, NewType("Counts", dict[Size, int])),
        ({Size.SMALL: DAY}, TypeAliasType("BySize", dict[Size, T], type_params=(T,))[date]),
        (1, Annotated[int, {"not": "hashable"}]),
    ],
)
def test_it_arrives_equal(value, hint):
    assert from_payload(to_payload(value, hint), hint) == value
    assert from_payload(to_payload(value), hint) == value


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (Login(password="x"), "password is a SecretStr"),
        ({"a": [SecretStr("x")]}, r"\['a'\]\[0\] is a SecretStr"),
        (Measure(loss=math.inf), "loss'] is inf"),
        (Measure(notes=[math.nan]), r"notes\[0\] is nan"),
        (math.nan, "it is nan"),
        ({1: "a", "1": "b"}, "two keys"),
        ({frozenset([1]): 1}, "frozenset"),
        ("\ud800", "surrogate"),
    ],
)
def test_it_is_refused_with_or_without_a_hint(value, cause):
    for hint in (None, type(value)):
        for convert in (to_payload, to_result):
            with pytest.raises(PayloadError, match=cause):
                convert(value, hint)


@pytest.mark.parametrize(
    ("value", "hint", "cause"),
    [
        (Dog("Rex", 2), Animal, r"is a Dog, and would arrive as Animal\(name='Rex'\)"),
        (DAY, str | date, "would arrive as '2030-01-02'"),
        ([Size.SMALL], list[int] | list[Size], "would arrive as 1"),
        ({""}, set[bytes] | set[str], "would arrive as b''"),
        (Hidden(note="x"), Hidden, "note is 'x', and would arrive as ''"),
        (changed(Hidden(), _count=1), Hidden, "_count is private"),
        ({("a,b", "c"): 1}, dict[tuple[str, str], int], "the key 'a,b,c' does not fit"),
    ],
)
def test_it_is_refused_for_what_its_hint_would_make_of_it(value, hint, cause):
    for convert in (to_payload, to_result):
        with pytest.raises(PayloadError, match=cause):
            convert(value, hint)


@pytest.mark.parametrize(
    ("value", "hint", "arrives"),
    [
        ({"at": DAY, "pair": (1, 2)}, dict[str, Any], {"at": "2030-01-02", "pair": [1, 2]}),
        ({"name": "Rex"}, Animal, Animal("Rex")),
        ([1, 2], tuple[int, int], (1, 2)),
        ((1, 2), Sequence[int], [1, 2]),
        (Hidden(note="x"), None, {}),
    ],
)
def test_a_change_that_the_hint_asks_for_is_allowed(value, hint, arrives):
    assert from_payload(to_payload(value, hint), hint) == arrives


def test_a_late_field_that_does_not_fit_its_hint_is_left_to_its_class():
    @dataclass
    class Lazy:
        size: int = field(init=False, default=None)

    assert from_payload(to_payload(Lazy(), Lazy), Lazy) == Lazy()


def test_an_iterator_is_sent_whole():
    assert to_payload(iter([1, 2]), Iterable[int]) == to_payload(iter([1, 2])) == [1, 2]


def test_a_time_in_the_repeated_hour_is_sent():
    time = datetime(2030, 11, 3, 1, 30, fold=1, tzinfo=ZoneInfo("America/New_York"))
    assert from_payload(to_payload(time, datetime), datetime).timestamp() == time.timestamp()


def test_a_misfit_is_refused_as_an_argument_and_sent_as_a_result():
    for value, hint in (("many", int), (["many"], list[int])):
        with pytest.raises(PayloadError, match="could not be read by its receiver"):
            to_payload(value, hint)
        assert to_result(value, hint) == value


def test_a_misfit_is_named_by_its_whole_path():
    with pytest.raises(PayloadError, match=r"0\.item\.0: Input should be a valid date"):
        from_payload([{"item": ["soon"]}], list[Box[list[date]]])


def test_hints_that_are_equal_are_each_read_as_written():
    midnight = "2030-01-02T00:00:00"
    first, second = (
        Annotated[hint, Field(union_mode="left_to_right")] for hint in (date | str, str | date)
    )
    assert from_payload(midnight, first) == DAY
    assert from_payload(midnight, second) == midnight
    assert type(from_payload("1", int | float)) is int
    assert type(from_payload("1", float | int)) is float


@pytest.mark.parametrize("given", ["ValueError", ValueError, [ValueError], {"ValueError"}])
def test_an_error_type_is_understood_however_it_is_given(given):
    wire = RetryPolicy(non_retryable_error_types=given).to_wire()
    assert wire["non_retryable_error_types"] == ["ValueError"]


def test_an_endless_duration_is_the_longest_that_the_server_takes():
    wire = wire_fields(run_timeout=math.inf, start_delay=timedelta.max, task_timeout=math.inf)
    assert wire == {"run_timeout": 3153600000, "start_delay": 3153600000, "task_timeout": 1800}
    assert RetryPolicy(maximum_attempts=math.inf).maximum_attempts == 0


@pytest.mark.parametrize(
    ("make", "options"),
    [
        *[(wire_fields, {"run_timeout": bad}) for bad in (math.nan, -1, True, "soon", [1])],
        (RetryPolicy, {"initial_interval": "1 second"}),
        (RetryPolicy, {"maximum_interval": -math.inf}),
        (RetryPolicy, {"maximum_attempts": -1}),
        (RetryPolicy, {"maximum_attempts": "3"}),
        (RetryPolicy, {"backoff_coefficient": 0.5}),
        (RetryPolicy, {"backoff_coefficient": math.nan}),
        (RetryPolicy, {"non_retryable_error_types": [ValueError("x")]}),
        (Lifecycle, {"on_full": "REFUSE"}),
        (Lifecycle, {"max_items": 1.5}),
        (Limit, {"key": "openai"}),
    ],
)
def test_an_option_that_is_not_understood_is_refused_by_name(make, options):
    with pytest.raises(ValueError, match=next(iter(options)).replace("key", "openai")):
        make(**options)
