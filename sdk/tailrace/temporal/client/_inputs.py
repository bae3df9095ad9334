"""The calls that a client's interceptors see. Each holds the arguments of one method."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from tailrace.temporal import common
from tailrace.temporal._options import AnySearchAttributes
from tailrace.temporal._values import Headers
from tailrace.temporal.client._descriptions import (
    WorkflowHistoryEventFilterType,
    WorkflowUpdateStage,
)
from tailrace.temporal.client._schedules import Schedule, ScheduleBackfill, ScheduleOverlapPolicy


@dataclass(kw_only=True)
class _Request:
    rpc_metadata: Mapping[str, Any]
    rpc_timeout: timedelta | None


@dataclass(kw_only=True)
class _Message:
    args: Sequence[Any]
    headers: Headers = field(default_factory=dict)


@dataclass(kw_only=True)
class _OfWorkflow(_Request):
    id: str
    run_id: str | None


@dataclass(kw_only=True)
class _OfList(_Request):
    query: str | None
    page_size: int
    next_page_token: bytes | None


@dataclass(kw_only=True)
class UpdateWithStartStartWorkflowInput(_Message):
    workflow: str
    id: str
    task_queue: str
    execution_timeout: timedelta | None
    run_timeout: timedelta | None
    task_timeout: timedelta | None
    id_reuse_policy: common.WorkflowIDReusePolicy
    id_conflict_policy: common.WorkflowIDConflictPolicy
    retry_policy: common.RetryPolicy | None
    cron_schedule: str
    memo: Mapping[str, Any] | None
    search_attributes: AnySearchAttributes | None
    start_delay: timedelta | None
    static_summary: str | None
    static_details: str | None
    ret_type: Any
    priority: common.Priority
    versioning_override: None = None


@dataclass(kw_only=True)
class StartWorkflowInput(UpdateWithStartStartWorkflowInput, _Request):
    start_signal: str | None
    start_signal_args: Sequence[Any]
    request_eager_start: bool


@dataclass(kw_only=True)
class DescribeWorkflowInput(_OfWorkflow):
    pass


@dataclass(kw_only=True)
class CancelWorkflowInput(_OfWorkflow):
    first_execution_run_id: str | None
    reason: str | None


@dataclass(kw_only=True)
class TerminateWorkflowInput(CancelWorkflowInput):
    args: Sequence[Any]


@dataclass(kw_only=True)
class FetchWorkflowHistoryEventsInput(_OfWorkflow):
    page_size: int | None
    next_page_token: bytes | None
    wait_new_event: bool
    event_filter_type: WorkflowHistoryEventFilterType
    skip_archival: bool


@dataclass(kw_only=True)
class ListWorkflowsInput(_OfList):
    limit: int | None


@dataclass(kw_only=True)
class CountWorkflowsInput(_Request):
    query: str | None


@dataclass(kw_only=True)
class QueryWorkflowInput(_OfWorkflow, _Message):
    query: str
    reject_condition: common.QueryRejectCondition | None
    ret_type: Any


@dataclass(kw_only=True)
class SignalWorkflowInput(_OfWorkflow, _Message):
    signal: str


@dataclass(kw_only=True)
class UpdateWithStartUpdateWorkflowInput(_Message):
    update_id: str | None
    update: str
    wait_for_stage: WorkflowUpdateStage
    ret_type: Any


@dataclass(kw_only=True)
class StartWorkflowUpdateInput(_OfWorkflow, UpdateWithStartUpdateWorkflowInput):
    first_execution_run_id: str | None


@dataclass(kw_only=True)
class StartWorkflowUpdateWithStartInput(_Request):
    start_workflow_input: UpdateWithStartStartWorkflowInput
    update_workflow_input: UpdateWithStartUpdateWorkflowInput
    _on_start: Callable[[Any], None]


@dataclass(kw_only=True)
class StartActivityInput(_Request, _Message):
    activity_type: str
    id: str
    task_queue: str
    result_type: Any
    schedule_to_close_timeout: timedelta | None
    start_to_close_timeout: timedelta | None
    schedule_to_start_timeout: timedelta | None
    heartbeat_timeout: timedelta | None
    id_reuse_policy: common.ActivityIDReusePolicy
    id_conflict_policy: common.ActivityIDConflictPolicy
    retry_policy: common.RetryPolicy | None
    priority: common.Priority
    search_attributes: common.TypedSearchAttributes | None
    summary: str | None
    start_delay: timedelta | None


@dataclass(kw_only=True)
class _OfActivity(_Request):
    activity_id: str
    activity_run_id: str | None


@dataclass(kw_only=True)
class CancelActivityInput(_OfActivity):
    reason: str | None


class TerminateActivityInput(CancelActivityInput):
    pass


class PauseActivityInput(CancelActivityInput):
    pass


@dataclass(kw_only=True)
class UnpauseActivityInput(CancelActivityInput):
    jitter: timedelta | None


@dataclass(kw_only=True)
class DescribeActivityInput(_OfActivity):
    include_input: bool
    include_outcome: bool
    include_heartbeat_details: bool
    include_last_failure: bool


class ListActivitiesInput(ListWorkflowsInput):
    pass


class CountActivitiesInput(CountWorkflowsInput):
    pass


@dataclass(kw_only=True)
class _OfAttempt(_Request):
    id_or_token: bytes


@dataclass(kw_only=True)
class HeartbeatAsyncActivityInput(_OfAttempt):
    details: Sequence[Any]


class ReportCancellationAsyncActivityInput(HeartbeatAsyncActivityInput):
    pass


@dataclass(kw_only=True)
class CompleteAsyncActivityInput(_OfAttempt):
    result: Any


@dataclass(kw_only=True)
class FailAsyncActivityInput(_OfAttempt):
    error: Exception
    last_heartbeat_details: Sequence[Any]


class ListSchedulesInput(_OfList):
    pass


@dataclass(kw_only=True)
class DescribeScheduleInput(_Request):
    id: str


class DeleteScheduleInput(DescribeScheduleInput):
    pass


@dataclass(kw_only=True)
class CreateScheduleInput(DescribeScheduleInput):
    schedule: Schedule
    trigger_immediately: bool
    backfill: Sequence[ScheduleBackfill]
    memo: Mapping[str, Any] | None
    search_attributes: AnySearchAttributes | None


@dataclass(kw_only=True)
class BackfillScheduleInput(DescribeScheduleInput):
    backfills: Sequence[ScheduleBackfill]


@dataclass(kw_only=True)
class PauseScheduleInput(DescribeScheduleInput):
    note: str | None


class UnpauseScheduleInput(PauseScheduleInput):
    pass


@dataclass(kw_only=True)
class TriggerScheduleInput(DescribeScheduleInput):
    overlap: ScheduleOverlapPolicy | None


@dataclass(kw_only=True)
class UpdateScheduleInput(DescribeScheduleInput):
    updater: Callable[..., Any]
