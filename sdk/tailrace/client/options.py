"""The keyword arguments that several calls share. Each is the API's field of the same name."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Required, TypedDict

from tailrace.converter import Duration, RetryPolicy


class ExecutionOptions(TypedDict, total=False):
    id: Required[str]
    task_queue: Required[str]
    id_reuse_policy: Literal["allow_duplicate", "allow_duplicate_failed_only", "reject_duplicate"]
    id_conflict_policy: Literal["fail", "use_existing", "terminate_existing"]
    retry_policy: RetryPolicy | None
    search_attributes: Mapping[str, Any] | None
    request_id: str | None
    """Give one to make the start safe to repeat from another process too."""


class WorkflowOptions(ExecutionOptions, total=False):
    execution_timeout: Duration | None
    run_timeout: Duration | None
    task_timeout: Duration | None
    cron_schedule: str | None
    start_delay: Duration | None
    memo: Mapping[str, Any] | None
    start_signal: object
    """A signal's method or name. It is sent to the running workflow, started first if need be."""
    start_signal_arg: object


class ActivityOptions(ExecutionOptions, total=False):
    start_to_close_timeout: Duration | None
    schedule_to_close_timeout: Duration | None
    schedule_to_start_timeout: Duration | None
    heartbeat_timeout: Duration | None


class StartPosition(TypedDict, total=False):
    """At most one of these. The default is the earliest record."""

    from_offset: int | None
    start: Literal["earliest", "tail"] | None
    last_n: int | None


class ReadOptions(StartPosition, total=False):
    to_offset: int | None
    topic: str | Sequence[str] | None
    topic_prefix: str | Sequence[str] | None
    skip_withdrawn: bool
    create_wait: Duration | None
    incarnation: str | None
