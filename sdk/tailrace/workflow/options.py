"""The keyword arguments of a workflow's calls, and their checks.

A duration is seconds, a `timedelta` or text such as "1h30m". `math.inf` means no limit.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict, cast, get_args

from tailrace import wire
from tailrace.converter import Duration, Limit, RetryPolicy, wire_fields
from tailrace.runtime.payloads import payload_of
from tailrace.runtime.state import RunState

CancellationType = Literal["try_cancel", "wait_cancellation_completed", "abandon"]
"""On a cancel: ask the work to stop and go on; ask and wait for its end; or only go on."""
IdReusePolicy = Literal["allow_duplicate", "allow_duplicate_failed_only", "reject_duplicate"]
ParentClosePolicy = Literal["terminate", "request_cancel", "abandon"]

MAX_SUMMARY_CHARACTERS = 400
_CANCELLATION_TYPES = get_args(CancellationType)
_CHOICES = {
    "id_reuse_policy": get_args(IdReusePolicy),
    "parent_close_policy": get_args(ParentClosePolicy),
}


class _Order(TypedDict, total=False):
    priority: int | None
    """From 1, which goes first, to 5. The default is the workflow's."""
    fairness_key: str | None
    """Within a priority, keys with waiting work take turns. The default is the workflow's."""


class _Admission(_Order, total=False):
    limits: Sequence[Limit] | None
    """Up to four. The work starts only when all of them have room."""
    summary: str | None
    """A line for people, which the dashboard shows. It is cut to 400 characters."""


class LocalActivityOptions(TypedDict, total=False):
    """One of the two timeouts is required."""

    start_to_close_timeout: Duration | None
    """How long one attempt may take."""
    schedule_to_close_timeout: Duration | None
    """How long all attempts may take, with the waits between them."""
    retry_policy: RetryPolicy | None
    """The default retries without limit."""
    result_type: Any
    """For an activity that is called by name."""


class ActivityOptions(LocalActivityOptions, _Admission, total=False):
    """Those of a local activity, and more."""

    activity_id: str | None
    """Unique among the run's pending activities. The default is a count."""
    task_queue: str | None
    """The default is the workflow's."""
    schedule_to_start_timeout: Duration | None
    """How long an attempt may wait for a worker."""
    heartbeat_timeout: Duration | None
    """How long an attempt may go without a heartbeat."""
    cancellation_type: CancellationType
    """The default is `try_cancel`."""


class RunOptions(_Order, total=False):
    """The options of a new run. A successor keeps those that are left out."""

    task_queue: str | None
    """The default is this workflow's."""
    run_timeout: Duration | None
    """How long the run may take."""
    task_timeout: Duration | None
    """How long a worker may be silent about one of its tasks."""
    retry_policy: RetryPolicy | None
    """Without one, a run that fails is not retried."""
    start_delay: Duration | None
    """How long to wait before its code begins."""
    memo: Mapping[str, Any] | None
    """Notes that describe shows."""
    search_attributes: Mapping[str, Any] | None
    """What it can be listed by."""


class ChildOptions(RunOptions, _Admission, total=False):
    """Those of any new run, and more."""

    id: str | None
    """The default is made from the parent's run id."""
    execution_timeout: Duration | None
    """How long its whole chain of runs may take."""
    cron_schedule: str | None
    """Runs it again and again, at these times."""
    id_reuse_policy: IdReusePolicy
    """Whether a closed workflow's id may be used again. The default allows it."""
    parent_close_policy: ParentClosePolicy
    """What happens to it when this run closes. The default is `terminate`."""
    cancellation_type: CancellationType
    """The default is `wait_cancellation_completed`."""
    result_type: Any
    """For a workflow that is started by name."""


def check_names(options: Mapping[str, Any], allowed: frozenset[str]) -> None:
    if not allowed.issuperset(options):
        unknown = min(options.keys() - allowed)
        raise TypeError(f"unknown option {unknown}: choose from {', '.join(sorted(allowed))}")


def check_activity_options(options: Mapping[str, Any], allowed: frozenset[str]) -> None:
    check_names(options, allowed)
    if not (options.get("start_to_close_timeout") or options.get("schedule_to_close_timeout")):
        raise TypeError("an activity needs start_to_close_timeout or schedule_to_close_timeout")


def _choice(name: str, value: object, choices: tuple[str, ...]) -> Any:
    """One of `choices`, in any letter case."""
    if isinstance(value, str) and value.lower() in choices:
        return value.lower()
    raise ValueError(f"{name} cannot be {value!r}: choose from {', '.join(choices)}")


def cancellation_type_of(run: RunState, given: Any, default: CancellationType) -> CancellationType:
    if given in _CANCELLATION_TYPES:
        return cast(CancellationType, given)
    if not run.applies("check_cancellation_type"):
        return "try_cancel"
    choice = default if given is None else _choice("cancellation_type", given, _CANCELLATION_TYPES)
    return cast(CancellationType, choice)


def summary_of(summary: str | None) -> str | None:
    if summary is not None and not isinstance(summary, str):
        raise TypeError(f"summary must be a string, not {summary!r}")
    return summary and summary[:MAX_SUMMARY_CHARACTERS]


_CONVERTED = frozenset({"summary", "memo", "search_attributes", *_CHOICES})


def option_fields(run: RunState, options: Mapping[str, Any]) -> wire.Command:
    """The command's fields that `options` stand for."""
    fields = wire_fields(**options)
    if not _CONVERTED.isdisjoint(fields):
        for name, value in fields.items():
            if name == "summary":
                fields[name] = summary_of(value)
            elif name in _CHOICES:
                fields[name] = _choice(name, value, _CHOICES[name])
            elif name in _CONVERTED:
                fields[name] = payload_of(run, f"The option {name}", dict(value))
    return cast(wire.Command, fields)
