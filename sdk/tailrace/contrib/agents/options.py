"""The options of the activities that an agent's calls become."""

from collections.abc import Collection, Mapping

from tailrace.converter import RetryPolicy
from tailrace.workflow import ActivityOptions
from tailrace.workflow.options import check_activity_options

# A person is told of a failure only after the last attempt, so the attempts have an end.
DEFAULT_OPTIONS: ActivityOptions = {
    "start_to_close_timeout": "10m",
    "heartbeat_timeout": "15s",
    "retry_policy": RetryPolicy(maximum_attempts=5),
}


def merged(*layers: ActivityOptions | None) -> ActivityOptions:
    """The defaults, and over them each layer in turn. An unknown option is a `TypeError`."""
    options = DEFAULT_OPTIONS.copy()
    for layer in layers:
        options.update(layer or {})
    check_activity_options(options, ActivityOptions.__optional_keys__)
    return options


def check_named(what: str, given: Mapping[str, object], known: Collection[str]) -> None:
    """Options for a misspelt name would be ignored, and with them its limits."""
    if unknown := sorted(set(given).difference(known)):
        names = ", ".join(sorted(known)) or "none"
        raise ValueError(f"there are options for {unknown[0]!r}, but the {what} are: {names}")
