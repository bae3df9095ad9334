"""The keyword arguments that several calls share. Each is the API's field of the same name."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Required, TypedDict

from tailrace.converter import Duration, Limit, RetryPolicy


class ExecutionOptions(TypedDict, total=False):
    """What the start of a workflow and of a standalone activity both take."""

    id: Required[str]
    """Your name for it. One run at a time may be open under an id."""
    task_queue: Required[str]
    """The queue that its workers poll."""
    id_reuse_policy: Literal["allow_duplicate", "allow_duplicate_failed_only", "reject_duplicate"]
    """Whether the id of a closed run may be used again. By default it may."""
    id_conflict_policy: Literal["fail", "use_existing", "terminate_existing", "replace_waiting"]
    """What to do if a run of that id is open. By default the start fails. `replace_waiting` gives
    a workflow that is still in its `start_delay` the new arguments, and starts the delay again."""
    retry_policy: RetryPolicy | None
    """When to try again. By default an activity is retried, and a workflow is not."""
    search_attributes: Mapping[str, Any] | None
    """Values that a list's filter can test. Codecs leave them readable."""
    request_id: str | None
    """Give one to make the start safe to repeat from another process too."""
    headers: Mapping[str, Any] | None
    """JSON values for the worker's interceptors. Codecs leave them readable."""
    summary: str | None
    """A line for people, which the dashboard shows."""
    priority: int | None
    """From 1, which goes first, to 5. The default is 3."""
    fairness_key: str | None
    """Within a priority, the keys that have work waiting take turns."""
    limits: Sequence[Limit | Mapping[str, Any]] | None
    """Up to four. It starts only when all of them have room."""


class WorkflowOptions(ExecutionOptions, total=False):
    """The options of a workflow's start."""

    execution_timeout: Duration | None
    """The limit on the whole chain of runs, with its retries and continuations."""
    run_timeout: Duration | None
    """The limit on one run."""
    task_timeout: Duration | None
    """How long a silent worker keeps a workflow task. The default is 10 s."""
    cron_schedule: str | None
    """Five cron fields: it runs at each such time."""
    start_delay: Duration | None
    """How long to wait before its code begins."""
    max_start_delay: Duration | None
    """With `replace_waiting`, the longest that replacements may put the start off in all."""
    memo: Mapping[str, Any] | None
    """Values kept with the run, which describe and the lists give."""
    start_signal: object
    """A signal's method or name. It is sent to the running workflow, started first if need be."""
    start_signal_arg: object
    """That signal's one argument."""
    start_signal_args: Sequence[object] | None
    """That signal's arguments, if it has several."""


class ActivityOptions(ExecutionOptions, total=False):
    """The options of a standalone activity's start. It needs one of the first two timeouts."""

    start_to_close_timeout: Duration | None
    """The limit on one attempt."""
    schedule_to_close_timeout: Duration | None
    """The limit on all attempts together."""
    schedule_to_start_timeout: Duration | None
    """How long an attempt may wait for a worker."""
    heartbeat_timeout: Duration | None
    """How long an attempt may go without a heartbeat."""


class StartPosition(TypedDict, total=False):
    """Where to start reading: at most one of these. The default is the earliest record."""

    from_offset: int | None
    """At this offset."""
    start: Literal["earliest", "tail"] | None
    """At the oldest record that is kept, or at the next one to be written."""
    last_n: int | None
    """This many records before the head."""


class ReadOptions(StartPosition, total=False):
    """Which of a stream's records to read."""

    to_offset: int | None
    """Stop in front of this offset."""
    topic: str | Sequence[str] | None
    """Only the data records with one of these topics."""
    topic_prefix: str | Sequence[str] | None
    """Only the data records whose topic starts with one of these."""
    skip_withdrawn: bool
    """Leave out the records that have been taken back already."""
    create_wait: Duration | None
    """How long to wait for a stream that does not exist yet."""
    incarnation: str | None
    """Refuse the read if the stream was deleted and made again since this one."""
