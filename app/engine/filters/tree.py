"""A filter, checked and reduced to a few kinds of test.

Every test is true or false, never unknown: one on a missing value is false, so its `Not` is true.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

Value = str | int | float | bool | datetime | timedelta
Order = Literal["<", "<=", ">", ">="]
Column = Literal[
    "id",
    "run_id",
    "type",
    "task_queue",
    "status",
    "start_time",
    "close_time",
    "execution_time",
    "duration",
    "history_length",
    "parent_id",
    "root_id",
    "problem",
    "paused",
    "build_id",
    "schedule_id",
    "waiting_in",
]


@dataclass(frozen=True)
class Attribute:
    name: str


Subject = Column | Attribute


@dataclass(frozen=True)
class OneOf:
    subject: Subject
    values: tuple[Value, ...]


@dataclass(frozen=True)
class Compare:
    subject: Subject
    order: Order
    value: Value


@dataclass(frozen=True)
class StartsWith:
    subject: Subject
    prefix: str


@dataclass(frozen=True)
class IsNull:
    subject: Subject


@dataclass(frozen=True)
class Not:
    part: "Filter"


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Filter", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Filter", ...]


Filter = OneOf | Compare | StartsWith | IsNull | Not | AllOf | AnyOf

EVERYTHING = AllOf(())
