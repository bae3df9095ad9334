"""What workflow code may know about its own run, and the notes that it keeps on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from tailrace import workflow as _sdk
from tailrace.runtime.run import current_run
from tailrace.temporal import _options, common
from tailrace.temporal._failures import from_sdk
from tailrace.temporal._options import UNSET
from tailrace.temporal._unsupported import ExplainsMissing
from tailrace.temporal._values import Headers, headers_from_wire
from tailrace.temporal.workflow._state import current


@dataclass(frozen=True)
class ParentInfo:
    """The run that started this one."""

    namespace: str
    run_id: str
    workflow_id: str


@dataclass(frozen=True)
class RootInfo:
    """The topmost of the runs above this one."""

    run_id: str
    workflow_id: str


@dataclass(frozen=True)
class Info(ExplainsMissing):
    """The run, as it was when `info` was called. Its methods give what is current."""

    attempt: int
    continued_run_id: str | None
    cron_schedule: str | None
    execution_timeout: timedelta | None
    first_execution_run_id: str
    headers: Headers
    namespace: str
    original_execution_run_id: str
    parent: ParentInfo | None
    root: RootInfo | None
    priority: common.Priority
    raw_memo: Headers
    retry_policy: common.RetryPolicy | None
    run_id: str
    run_timeout: timedelta | None
    search_attributes: common.SearchAttributes
    start_time: datetime
    task_queue: str
    task_timeout: timedelta | None
    typed_search_attributes: common.TypedSearchAttributes
    workflow_id: str
    workflow_start_time: datetime
    workflow_type: str

    def get_current_build_id(self) -> str:
        """This worker's, also while it replays what another ran."""
        return current().settings.build_id

    def get_current_deployment_version(self) -> common.WorkerDeploymentVersion | None:
        """This worker's, also while it replays what another ran."""
        return current().settings.deployment_version

    def get_current_history_length(self) -> int:
        return _sdk.info().history_length

    def is_continue_as_new_suggested(self) -> bool:
        return _sdk.info().continue_as_new_suggested


def _describe() -> Info:
    run = _sdk.info()
    parent, root = run.parent, run.root
    return _options.build(
        Info,
        {name: getattr(run, name) for name in run.__slots__},
        first_execution_run_id=run.first_run_id,
        original_execution_run_id=current_run().started["original_run_id"],
        headers=headers_from_wire(run.headers),
        parent=parent and ParentInfo(run.namespace, parent.run_id, parent.workflow_id),
        root=root and RootInfo(root.run_id, root.workflow_id),
        priority=common.Priority(run.priority, run.fairness_key),
        raw_memo=headers_from_wire(run.memo),
        retry_policy=_options.retry_policy_of(run.retry_policy),
        search_attributes=_options.untyped_attributes(run.search_attributes),
        typed_search_attributes=_options.typed_attributes(run.search_attributes),
        start_time=current().first_task_time,
        workflow_start_time=run.start_time,
    )


def info() -> Info:
    """Describes the run."""
    found: Info = current().outbound.info()
    return found


def instance() -> Any:
    """The run's instance of the workflow's class."""
    return current().instance


def memo() -> Mapping[str, Any]:
    """The run's memo, read without hints."""
    return {key: current().values.read(value) for key, value in current_run().memo.items()}


def memo_value(key: str, default: Any = UNSET, *, type_hint: Any = None) -> Any:
    """The memo's `key`. If it is missing: `default`, or else `KeyError`."""
    values = current_run().memo
    if key not in values and default is not UNSET:
        return default
    return current().values.read(values[key], type_hint)


def upsert_memo(updates: Mapping[str, Any]) -> None:
    """Sets the keys of `updates` in the memo. None removes a key."""
    if changes := current().values.write_memo(updates):
        _sdk.upsert_memo(changes)


def upsert_search_attributes(
    attributes: common.SearchAttributes | Sequence[common.SearchAttributeUpdate[Any]],
) -> None:
    """Sets or removes `attributes`, which the run can be listed by."""
    if changes := _options.attributes_to_wire(attributes):
        _sdk.upsert_search_attributes(changes)


def has_last_completion_result() -> bool:
    """Whether an earlier run of this cron workflow completed with a result other than None."""
    return _sdk.last_completion_result() is not None


def get_last_completion_result(type_hint: Any = None) -> Any:
    """The result of the last run of this cron workflow that completed, or None."""
    result = _sdk.last_completion_result()
    return None if result is None else current().values.read(result, type_hint)


def get_last_failure() -> BaseException | None:
    """For a retry or a cron run: how its predecessor failed."""
    failure = _sdk.info().last_failure
    return failure and from_sdk(failure, current().values)


def cancellation_reason() -> str | None:
    """The reason given with the request to cancel the run, or None if there was no request."""
    current()
    return current_run().ending.cancel_reason


def get_current_details() -> str:
    """What `set_current_details` was last given."""
    return current().details


def set_current_details(description: str) -> None:
    """Keeps `description` for `get_current_details`. The dashboard does not show it."""
    current().details = description
