"""The fields that each list has, and the values that each field can be compared with."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import get_args

from ..outcome import Status
from ..workflow.search_attributes import BUILT_IN_FIELDS
from .tree import Attribute, Column, Subject, Value


class FilterError(Exception):
    """What is wrong with one word of a filter."""


def _plain(word: str) -> str:
    """The same for `TimedOut` and `timed_out`."""
    return re.sub("[_ ]", "", word).lower()


@dataclass(frozen=True)
class Vocabulary:
    fields: Mapping[str, Column]
    statuses: tuple[str, ...]
    open_status: str = "running"
    has_attributes: bool = True
    reason: str | None = None
    """Of the refusal that a bad filter gets."""

    def subject(self, name: str, *, is_quoted: bool) -> Subject:
        if name in self.fields:
            return self.fields[name]
        if not self.has_attributes or name in BUILT_IN_FIELDS:
            raise FilterError(f"this list has no field {name}, only {', '.join(self.fields)}")
        # Any name may be an attribute, so a misspelt field would otherwise just match nothing.
        if not is_quoted and (meant := [it for it in self.fields if _plain(it) == _plain(name)]):
            raise FilterError(f"write {meant[0]}, or `{name}` for a search attribute of that name")
        return Attribute(name)

    def value(self, subject: Subject, given: Value) -> Value:
        if isinstance(subject, Attribute):
            return given
        if not isinstance(given, str):
            raise FilterError("this field is compared with text: put the value in quotes")
        if subject == "status":
            return self._status(given)
        return _time(given) if is_time(subject) else given

    def _status(self, given: str) -> str:
        for status in self.statuses:
            if _plain(status) == _plain(given):
                return status
        raise FilterError(f"that is no status: use one of {', '.join(self.statuses)}")


def is_time(subject: Subject) -> bool:
    return subject in ("start_time", "close_time")


def _time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise FilterError("that is no time: write it like '2030-01-31T09:00:00Z'") from None


_OF_RUNS: dict[str, Column] = {
    "RunId": "run_id",
    "TaskQueue": "task_queue",
    "ExecutionStatus": "status",
    "StartTime": "start_time",
    "CloseTime": "close_time",
}

WORKFLOWS = Vocabulary({"WorkflowId": "id", "WorkflowType": "type", **_OF_RUNS}, get_args(Status))
ACTIVITIES = Vocabulary({"ActivityId": "id", "ActivityType": "type", **_OF_RUNS}, get_args(Status))
STREAMS = Vocabulary(
    {"StreamId": "id", "Status": "status", "CreateTime": "start_time", "CloseTime": "close_time"},
    ("open", "closed", "expired"),
    open_status="open",
    has_attributes=False,
    reason="stream_invalid",
)
