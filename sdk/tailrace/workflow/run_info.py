"""What workflow code may know about its own run, and the notes that it keeps on it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from tailrace.converter import RetryPolicy, from_payload
from tailrace.errors import FailureError, from_failure
from tailrace.reading import optional_duration, optional_retry_policy
from tailrace.runtime.payloads import payload_of
from tailrace.runtime.run import current_run
from tailrace.wire import RunReference

_NO_DEFAULT: Any = object()


@dataclass(frozen=True, slots=True)
class ParentInfo:
    """A run above this one: its `workflow_id` and its `run_id`."""

    workflow_id: str
    run_id: str


@dataclass(frozen=True, slots=True)
class Info:
    """The run, as of the workflow task at hand. Timeouts and policies are as it was started."""

    namespace: str
    workflow_id: str
    run_id: str
    first_run_id: str
    """The first run of its chain."""
    continued_run_id: str | None
    """The run before it in its chain."""
    workflow_type: str
    task_queue: str
    attempt: int
    """It counts the retries of the whole run, from 1."""
    start_time: datetime
    cron_schedule: str | None
    parent: ParentInfo | None
    memo: Mapping[str, Any]
    search_attributes: Mapping[str, Any]
    last_completion_result: Any
    """For a cron run: the result of the last one that completed."""
    last_failure: FailureError | None
    """For a retry or a cron run: how its predecessor failed."""
    history_length: int
    """The number of events, up to the start of the task at hand."""
    continue_as_new_suggested: bool
    """The history has grown long."""
    root: ParentInfo | None = None
    """For a child: the topmost of the workflows above it."""
    headers: Mapping[str, Any] | None = None
    execution_timeout: timedelta | None = None
    run_timeout: timedelta | None = None
    task_timeout: timedelta | None = None
    retry_policy: RetryPolicy | None = None
    priority: int | None = None
    fairness_key: str | None = None
    schedule_id: str | None = None
    """The schedule that started it."""
    nominal_time: datetime | None = None
    """The time that the schedule started it for."""


def _run_above(run: RunReference | None) -> ParentInfo | None:
    return ParentInfo(run["workflow_id"], run["run_id"]) if run else None


def info() -> Info:
    """Describes the run."""
    run = current_run()
    started = run.started
    failure, schedule = started.get("continued_failure"), started.get("schedule")
    return Info(
        namespace=run.namespace,
        workflow_id=run.workflow_id,
        run_id=run.run_id,
        first_run_id=started["first_run_id"],
        continued_run_id=started.get("continued_run_id"),
        workflow_type=started["workflow_type"],
        task_queue=started["task_queue"],
        attempt=started["attempt"],
        start_time=datetime.fromisoformat(started["event_time"]),
        cron_schedule=started.get("cron_schedule"),
        parent=_run_above(started.get("parent")),
        memo=run.memo,
        search_attributes=run.search_attributes,
        last_completion_result=started.get("last_completion_result"),
        last_failure=from_failure(failure) if failure else None,
        history_length=run.task_started["event_id"],
        continue_as_new_suggested=run.task_started["continue_as_new_suggested"],
        root=_run_above(started.get("root")),
        headers=started.get("headers") or {},
        execution_timeout=optional_duration(started.get("execution_timeout")),
        run_timeout=optional_duration(started.get("run_timeout")),
        task_timeout=optional_duration(started.get("task_timeout")),
        retry_policy=optional_retry_policy(started.get("retry_policy")),
        priority=started.get("priority"),
        fairness_key=started.get("fairness_key"),
        schedule_id=schedule["schedule_id"] if schedule else None,
        nominal_time=datetime.fromisoformat(schedule["nominal_time"]) if schedule else None,
    )


def instance() -> Any:
    """The run's instance of the workflow's class. It is None until `__init__` has returned."""
    return current_run().handlers.instance


def last_completion_result(result_type: Any = None) -> Any:
    """For a cron run: the result of the last one that completed, as `result_type`, or None."""
    result = current_run().started.get("last_completion_result")
    return None if result is None else from_payload(result, result_type)


def memo_value(key: str, value_type: Any = None, *, default: Any = _NO_DEFAULT) -> Any:
    """The memo's `key`, read as `value_type`. If it is missing: `default`, or else `KeyError`."""
    memo = current_run().memo
    if key not in memo and default is not _NO_DEFAULT:
        return default
    return from_payload(memo[key], value_type)


def _merged(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in {**values, **changes}.items() if value is not None}


def upsert_memo(memo: Mapping[str, Any]) -> None:
    """Sets the keys of `memo` in the run's memo. None removes a key."""
    run = current_run()
    changes = payload_of(run, "The memo", dict(memo))
    run.issue({"type": "UpsertMemo", "memo": changes})
    run.memo = _merged(run.memo, changes)


def upsert_search_attributes(attributes: Mapping[str, Any]) -> None:
    """Sets `attributes`, which the run can be listed by. None removes an attribute."""
    run = current_run()
    changes = payload_of(run, "A search attribute", dict(attributes))
    run.issue({"type": "UpsertWorkflowSearchAttributes", "search_attributes": changes})
    run.search_attributes = _merged(run.search_attributes, changes)
