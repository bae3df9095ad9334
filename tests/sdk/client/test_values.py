import asyncio
import enum
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import TypedDict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import from_json

import tailrace
from app.engine.shapes import BoundedFailure
from app.engine.validation import validate
from tailrace.converter import encode, from_payload, to_payload, to_seconds
from tailrace.errors import from_failure, to_failure
from tailrace.sse import EventDecoder


class Size(enum.Enum):
    LARGE = "large"


class Address(BaseModel):
    model_config = ConfigDict(strict=True)
    since: datetime
    post_code: str = Field(alias="postCode")


@dataclass
class Parcel:
    to: Address
    size: Size
    label: bytes
    corners: tuple[int, int]


class Loose(TypedDict):
    count: int


NOW = datetime(2030, 1, 2, tzinfo=UTC)
PARCEL = Parcel(Address(since=NOW, postCode="N1"), Size.LARGE, b"\xff\0", (1, 2))


@pytest.mark.parametrize(
    ("value", "hint"),
    [
        (PARCEL, Parcel),
        ({"a": [PARCEL]}, dict[str, list[Parcel]]),
        (None, Parcel | None),
        (timedelta(seconds=1.5), timedelta),
        (b"\xfe", bytes),
        (2**80, int),
        ({"count": 1}, Loose),
        ([{"count": 1}], list[Loose]),
    ],
)
def test_a_value_comes_back_as_its_type(value, hint):
    assert from_payload(to_payload(value), hint) == value
    assert from_payload(from_json(encode(value)), hint) == value


def test_a_payload_that_does_not_fit_names_the_field():
    with pytest.raises(tailrace.PayloadError, match=r"Parcel \(size: Input should be 'large'"):
        from_payload(to_payload(PARCEL) | {"size": "huge"}, Parcel)


def test_a_value_that_json_cannot_hold_is_named():
    with pytest.raises(tailrace.PayloadError, match="object"):
        to_payload(object())


def test_durations_are_seconds_timedeltas_or_text():
    assert [to_seconds(it) for it in (2, timedelta(seconds=2), "2", "1s1000ms")] == [2] * 4
    with pytest.raises(ValueError, match="'soon' is not a duration"):
        to_seconds("soon")


def raised(error, cause=None):
    try:
        raise error from cause
    except BaseException as caught:
        return caught


def test_a_failure_keeps_its_type_details_causes_and_first_stack():
    declined = tailrace.ApplicationError("no", {"at": NOW}, type="Card", non_retryable=True)
    outer = tailrace.ActivityError("failed", activity_type="charge", activity_id="1")
    failure = to_failure(raised(outer, raised(declined, raised(KeyError("k")))))

    error = from_failure(failure)
    assert (type(error), error.activity_type) == (tailrace.ActivityError, "charge")
    assert (error.cause.type, error.cause.non_retryable) == ("Card", True)
    assert error.cause.details == {"at": "2030-01-02T00:00:00Z"}
    assert str(error.cause.cause) == "KeyError: 'k'"
    assert "in raised" in error.cause.cause.stack_trace
    assert to_failure(raised(error, error.cause))["stack_trace"] == failure["stack_trace"]


def test_pythons_own_timeout_is_not_taken_for_the_servers():
    assert type(from_failure(to_failure(TimeoutError()))) is tailrace.ApplicationError
    assert type(from_failure(to_failure(asyncio.CancelledError()))) is tailrace.CancelledError


def test_any_exception_becomes_a_failure_that_the_server_takes():
    error = tailrace.ApplicationError("\udc80" + "x" * 3_000_000, [object(), float("nan")])
    error.__cause__ = error
    assert validate(BoundedFailure, from_json(encode(to_failure(error))), subject="It").cause


FRAMES = (
    b': \n\nid: 0-a\n\nid: 1-a\ndata: {"body":"event: end"}\n\n: \n\nid: 2-a\ndata: "\xc3\xa9"\n\n'
    b"event: later\ndata: 3\n\nid: 7-a\n\nevent: end\ndata: {}\n\n"
)


@settings(derandomize=True, database=None, deadline=None)
@given(st.sets(st.integers(1, len(FRAMES) - 1)))
def test_events_decode_the_same_wherever_the_network_cuts_them(cuts):
    decoder, edges = EventDecoder(), [0, *sorted(cuts), len(FRAMES)]
    chunks = [FRAMES[start:end] for start, end in pairwise(edges)]
    assert [item for chunk in chunks for item in decoder.feed(chunk)] == [
        {"body": "event: end"},
        "é",
    ]
    assert (decoder.last_event_id, decoder.ended) == ("7-a", True)


def test_an_event_that_comes_alone_moves_the_position():
    decoder = EventDecoder()
    assert decoder.feed(b"id: 1-a\ndata: [1]\n\n") == [[1]]
    assert decoder.last_event_id == "1-a"
    assert decoder.feed(b"event: later\n") == decoder.feed(b"id: 2-a\ndata: 2\n\n") == []


def test_half_an_event_does_not_move_the_position():
    decoder = EventDecoder()
    assert decoder.feed(b"id: 1\ndata: 1\n\nid: 2\ndata: 2\n") == [1]
    decoder.restart()
    assert decoder.last_event_id == "1"
    assert decoder.feed(b"id: 2\ndata: 2\n\n") == [2]
