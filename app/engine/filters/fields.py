"""The fields that each list has, and the values that each field can be compared with.

Any other name is a search attribute, and matches nothing until a run has it. So a name that looks
like a built-in field, here or in Temporal, is refused unless some run has such an attribute.
"""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import get_args

from ..outcome import Status
from ..workflow.search_attributes import BUILT_IN_FIELDS
from ..workflow.state import Problem
from . import values
from .tree import Attribute, Column, Subject, Value
from .values import FilterError

_READERS: Mapping[Column, Callable[[Value], Value]] = {
    "start_time": values.as_time,
    "close_time": values.as_time,
    "execution_time": values.as_time,
    "duration": values.as_duration,
    "history_length": values.as_count,
    "paused": values.as_flag,
}

# Fields of Temporal's that there are none of here, each with the nearest that there is.
UNSUPPORTED_FIELDS = {
    "BatcherNamespace": None,
    "BatcherUser": None,
    "BinaryChecksums": "TailraceBuildId",
    "BuildIds": "TailraceBuildId",
    "HistorySizeBytes": "HistoryLength",
    "NamespaceId": None,
    "ParentRunId": "ParentWorkflowId",
    "RootRunId": "RootWorkflowId",
    "StateTransitionCount": "HistoryLength",
    "TemporalPauseInfo": "TailracePaused",
    "TemporalReportedProblems": "TailraceProblem",
    "TemporalScheduledStartTime": "StartTime",
    "TemporalWorkerDeployment": "TailraceBuildId",
    "TemporalWorkerDeploymentVersion": "TailraceBuildId",
}
_RESERVED_PREFIX = re.compile("(Temporal|Tailrace)[A-Z]")
_WORD = re.compile("[A-Za-z_][A-Za-z0-9_]*")
_STATUS_PREFIX = "workflowexecutionstatus"


def _plain(word: str) -> str:
    """The same for `TimedOut` and `timed_out`."""
    return re.sub("[-_ ]", "", word).lower()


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
        if not self.has_attributes or name in BUILT_IN_FIELDS or name in WORKFLOWS.fields:
            raise FilterError(f"this list has no field {name}, only {', '.join(self.fields)}")
        if not is_quoted and (meant := [it for it in self.fields if _plain(it) == _plain(name)]):
            raise FilterError(f"write {meant[0]}, or `{name}` for a search attribute of that name")
        if name in UNSUPPORTED_FIELDS or _RESERVED_PREFIX.match(name):
            nearest = UNSUPPORTED_FIELDS.get(name)
            advice = f"try {nearest}" if nearest else f"the fields are {', '.join(self.fields)}"
            raise FilterError(
                f"{name} is not supported, and no run has such an attribute: {advice}"
            )
        return Attribute(name)

    def value(self, column: Column, given: Value) -> Value:
        if column == "status":
            word = _plain(str(given)).removeprefix(_STATUS_PREFIX).replace("cancelled", "canceled")
            return _choice(word, self.statuses, "status")
        if column == "problem":
            return _choice(_plain(str(given)), get_args(Problem), "problem")
        return _READERS.get(column, values.as_text)(given)


def _choice(word: str, choices: Collection[str], noun: str) -> str:
    for choice in choices:
        if _plain(choice) == word:
            return choice
    raise FilterError(f"that is no {noun}: use one of {', '.join(choices)}")


_OF_RUNS: dict[str, Column] = {
    "RunId": "run_id",
    "TaskQueue": "task_queue",
    "ExecutionStatus": "status",
    "StartTime": "start_time",
    "CloseTime": "close_time",
    "ExecutionTime": "execution_time",
    "ExecutionDuration": "duration",
    "TailraceProblem": "problem",
    "TailracePaused": "paused",
    "TailraceWaitingIn": "waiting_in",
}
_OF_WORKFLOWS: dict[str, Column] = {
    "WorkflowId": "id",
    "WorkflowType": "type",
    **_OF_RUNS,
    "ParentWorkflowId": "parent_id",
    "RootWorkflowId": "root_id",
    "HistoryLength": "history_length",
    "TailraceBuildId": "build_id",
    "TailraceScheduleId": "schedule_id",
    "TemporalScheduledById": "schedule_id",
}

WORKFLOWS = Vocabulary(_OF_WORKFLOWS, get_args(Status))
ACTIVITIES = Vocabulary({"ActivityId": "id", "ActivityType": "type", **_OF_RUNS}, get_args(Status))
STREAMS = Vocabulary(
    {"StreamId": "id", "Status": "status", "CreateTime": "start_time", "CloseTime": "close_time"},
    ("open", "closed", "expired"),
    open_status="open",
    has_attributes=False,
    reason="stream_invalid",
)

# The index `runs_with_field_like_attributes` must cover these names.
_SHARED_NAMES = set(map(_plain, {*_OF_WORKFLOWS, *UNSUPPORTED_FIELDS} - BUILT_IN_FIELDS))


def shared_names(text: str) -> list[str]:
    """The words of a filter that could name either a field or a run's own attribute."""
    words = set(_WORD.findall(text))
    return sorted(it for it in words if _plain(it) in _SHARED_NAMES or _RESERVED_PREFIX.match(it))
