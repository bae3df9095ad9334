"""What the describe, list and history calls give. Each `raw_` field holds the API's JSON."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import IntEnum
from types import SimpleNamespace
from typing import Any, Self

from tailrace.errors import from_failure
from tailrace.reading import optional_duration, optional_retry_policy, optional_time
from tailrace.temporal import _options, common
from tailrace.temporal._failures import from_sdk
from tailrace.temporal._options import UNSET
from tailrace.temporal._unsupported import UnsupportedError
from tailrace.temporal._values import Values
from tailrace.temporal.converter import DataConverter

_Json = Mapping[str, Any]

WorkflowExecutionStatus = IntEnum(
    "WorkflowExecutionStatus",
    "RUNNING COMPLETED FAILED CANCELED TERMINATED CONTINUED_AS_NEW TIMED_OUT PAUSED",
)
ActivityExecutionStatus = IntEnum(
    "ActivityExecutionStatus",
    "UNSPECIFIED RUNNING COMPLETED FAILED CANCELED TERMINATED TIMED_OUT PAUSED",
    start=0,
)
PendingActivityState = IntEnum(
    "PendingActivityState",
    "UNSPECIFIED SCHEDULED STARTED CANCEL_REQUESTED PAUSED PAUSE_REQUESTED",
    start=0,
)
WorkflowHistoryEventFilterType = IntEnum("WorkflowHistoryEventFilterType", "ALL_EVENT CLOSE_EVENT")
WorkflowUpdateStage = IntEnum("WorkflowUpdateStage", "ADMITTED ACCEPTED COMPLETED")


def _status_name(wire: _Json) -> str:
    return (
        "PAUSED" if wire.get("paused") and wire["status"] == "running" else wire["status"].upper()
    )


def _state_of(activity: _Json) -> PendingActivityState:
    if activity["cancel_requested"]:
        return PendingActivityState.CANCEL_REQUESTED
    return PendingActivityState["STARTED" if activity["started_time"] else "SCHEDULED"]


@dataclass(kw_only=True)
class WorkflowExecution:
    """A run, as the list shows it."""

    id: str
    run_id: str
    namespace: str
    workflow_type: str
    task_queue: str
    status: WorkflowExecutionStatus
    start_time: datetime
    execution_time: datetime
    close_time: datetime | None
    history_length: int | None
    """Only describe gives it."""
    parent_id: str | None
    parent_run_id: str | None
    root_id: str
    root_run_id: str
    search_attributes: common.SearchAttributes
    typed_search_attributes: common.TypedSearchAttributes
    raw_info: _Json = field(repr=False)
    data_converter: DataConverter = field(repr=False)

    @classmethod
    def _of(cls, wire: _Json, namespace: str, data_converter: DataConverter) -> Self:
        parent, root = wire["parent"] or {}, wire.get("root") or wire
        start_time = datetime.fromisoformat(wire["start_time"])
        return _options.build(
            cls,
            wire,
            id=wire["workflow_id"],
            namespace=namespace,
            status=WorkflowExecutionStatus[_status_name(wire)],
            start_time=start_time,
            execution_time=optional_time(wire.get("first_task_time")) or start_time,
            close_time=optional_time(wire["close_time"]),
            history_length=wire.get("history_length"),
            parent_id=parent.get("workflow_id"),
            parent_run_id=parent.get("run_id"),
            root_id=root["workflow_id"],
            root_run_id=root["run_id"],
            search_attributes=_options.untyped_attributes(wire["search_attributes"]),
            typed_search_attributes=_options.typed_attributes(wire["search_attributes"]),
            raw_info=wire,
            data_converter=data_converter,
        )

    async def memo(self) -> Mapping[str, Any]:
        """The run's memo, read without hints."""
        return {key: await self.memo_value(key) for key in self.raw_info["memo"]}

    async def memo_value(self, key: str, default: Any = UNSET, *, type_hint: Any = None) -> Any:
        """The memo's `key`. If it is missing: `default`, or else `KeyError`."""
        memo = self.raw_info["memo"]
        if key not in memo and default is not UNSET:
            return default
        return Values(self.data_converter.payload_converter).read(memo[key], type_hint)


class _RawDescription(dict[str, Any]):
    @property
    def pending_activities(self) -> list[SimpleNamespace]:
        """The main fields of Temporal's message, which is its only way to see these."""
        return [
            SimpleNamespace(
                activity_id=it["activity_id"],
                activity_type=SimpleNamespace(name=it["activity_type"]),
                attempt=it["attempt"],
                state=_state_of(it),
            )
            for it in self["pending_activities"]
        ]


class WorkflowExecutionDescription(WorkflowExecution):
    """A run, as describe shows it."""

    @property
    def raw_description(self) -> "_RawDescription":
        return _RawDescription(self.raw_info)

    async def static_summary(self) -> str | None:
        return self.raw_info.get("summary")

    async def static_details(self) -> str | None:
        """Always None: a start's `static_details` are not stored."""
        return None


@dataclass
class WorkflowExecutionCount:
    """How many runs match. `groups` is empty, as a filter has no GROUP BY."""

    count: int
    groups: Sequence[Any]


ActivityExecutionCount = WorkflowExecutionCount


@dataclass(kw_only=True)
class ActivityExecution:
    """A standalone activity, as the list shows it."""

    activity_id: str
    activity_run_id: str
    activity_type: str
    namespace: str
    task_queue: str
    status: ActivityExecutionStatus
    schedule_time: datetime
    execution_time: datetime
    close_time: datetime | None
    execution_duration: timedelta | None
    typed_search_attributes: common.TypedSearchAttributes
    raw_info: _Json = field(repr=False)

    @classmethod
    def _of(cls, wire: _Json, namespace: str, **more: Any) -> Self:
        start, close = datetime.fromisoformat(wire["start_time"]), optional_time(wire["close_time"])
        return _options.build(
            cls,
            wire,
            activity_run_id=wire["run_id"],
            namespace=namespace,
            status=ActivityExecutionStatus[_status_name(wire)],
            schedule_time=start,
            execution_time=start,
            close_time=close,
            execution_duration=close - start if close else None,
            typed_search_attributes=_options.typed_attributes(wire["search_attributes"]),
            raw_info=wire,
            **more,
        )


@dataclass(kw_only=True)
class ActivityExecutionDescription(ActivityExecution):
    """A standalone activity, as describe shows it."""

    attempt: int
    run_state: PendingActivityState | None
    heartbeat_timeout: timedelta | None
    schedule_to_close_timeout: timedelta | None
    schedule_to_start_timeout: timedelta | None
    start_to_close_timeout: timedelta | None
    last_heartbeat_time: datetime | None
    last_started_time: datetime | None
    next_attempt_schedule_time: datetime | None
    last_worker_identity: str | None
    priority: common.Priority
    retry_policy: common.RetryPolicy | None
    data_converter: DataConverter = field(repr=False)

    @classmethod
    def _described(cls, wire: _Json, namespace: str, data_converter: DataConverter) -> Self:
        return cls._of(
            wire,
            namespace,
            **{it: optional_duration(wire[it]) for it in wire if it.endswith("_timeout")},
            run_state=_state_of(wire) if wire["status"] == "running" else None,
            last_heartbeat_time=optional_time(wire["heartbeat_time"]),
            last_started_time=optional_time(wire["started_time"]),
            next_attempt_schedule_time=optional_time(wire["next_attempt_time"]),
            last_worker_identity=wire["identity"],
            priority=common.Priority(wire["priority"], wire["fairness_key"]),
            retry_policy=_options.retry_policy_of(optional_retry_policy(wire["retry_policy"])),
            data_converter=data_converter,
        )

    def has_heartbeat_details(self) -> bool:
        return bool(self.raw_info["heartbeat_details"])

    async def heartbeat_details(self, type_hints: Sequence[Any] | None = None) -> list[Any]:
        values = Values(self.data_converter.payload_converter)
        return values.read_details(self.raw_info["heartbeat_details"], type_hints or ())

    def has_last_failure(self) -> bool:
        return self.raw_info["last_failure"] is not None

    async def last_failure(self) -> BaseException | None:
        values, failure = (
            Values(self.data_converter.payload_converter),
            self.raw_info["last_failure"],
        )
        return from_sdk(from_failure(failure), values) if failure else None


@dataclass(frozen=True)
class WorkflowHistory:
    """A run's `events`, each a dict as the API gives it."""

    workflow_id: str
    events: Sequence[_Json]
    _stream_slices: Sequence[_Json] = field(default=(), repr=False)

    @property
    def run_id(self) -> str:
        """The run that wrote the first event."""
        return str(self.events[0]["original_run_id"])

    @classmethod
    def from_json(cls, workflow_id: str, history: str | _Json) -> Self:
        """Reads what `to_json` or `tailrace workflow export` wrote."""
        saved = json.loads(history.removeprefix("\ufeff")) if isinstance(history, str) else history
        if any("eventType" in event for event in saved["events"]):
            reason = "its events are not Tailrace's. Save one from a run on Tailrace"
            raise UnsupportedError("A history from a Temporal server", reason)
        return cls(workflow_id, saved["events"], saved.get("stream_slices", ()))

    def to_json_dict(self) -> dict[str, Any]:
        return {"events": list(self.events), "stream_slices": list(self._stream_slices)}

    def to_json(self) -> str:
        return json.dumps(self.to_json_dict(), indent=2)
