"""Errors that name what Tailrace cannot do for a Temporal program, and what to use in its place."""

import re
from collections.abc import Callable
from typing import Any, NoReturn

from tailrace.errors import TailraceError

PACKAGE = "tailrace.temporal"
GRPC = "Tailrace has no gRPC services. Use tailrace.Client or the HTTP API"
NEXUS = "Tailrace has no Nexus. Use a child workflow or an activity"
PROTOBUF = "Tailrace has no protobuf: its payloads and events are JSON"
TUNERS = "a Tailrace worker has a fixed number of slots. Use the max_concurrent_* options"
BUILDS = "Tailrace routes by a task queue's current build. See docs/builds.md"
RATES = "Tailrace limits rates by key, with the `limits` option of its own API"

_REASON_BY_NAME = {
    "(?i:nexus)|^Callback$": NEXUS,
    "^(Cloud|(Workflow|Operator|Test|Health)Service$)|_service$|service_client$": GRPC,
    "Proto|_proto$|_wrapper$|^(en|de)code_.*(failure|search_attribute)": PROTOBUF,
    "(?i:build_?id|reachability)|VersioningOverride|^is_target_worker": BUILDS,
    "Storage": "use tailrace.codecs.OffloadingCodec as the data converter's payload_codec",
    "SerializationContext|^with_context$": "converters and codecs are given no context",
    "(?i:event_?group)": "Tailrace has no event groups. Use summaries",
    "Slot|^ResourceBased|^create_(resource_based|composite)$": TUNERS,
    "TimeSkipp|FastForward|fast_forward|(?<!auto)_time_skipping_(v2|info|config|disabled)"
    "|schedule_current_time": "time is skipped for a whole namespace. Use start_time_skipping",
    "ActivityOptions|ActivityExecutionOptions|_options$": "an activity's options cannot be changed",
    "TransferType|transfer_type": "use a custom payload converter",
    "^(get_current_history_size|register_random_seed_callback)$": "a run is not told that",
    "^signal_with_start_workflow$": "do that in an activity, with activity.client()",
}
_REASON_BY_MODULE = {
    "api": PROTOBUF,
    "bridge": GRPC,
    "nexus": NEXUS,
    "contrib.workflow_streams": "Tailrace has streams of its own. See docs/streams.md",
    "contrib": "of Temporal's integrations, only pydantic and opentelemetry are here",
}


class UnsupportedError(TailraceError, NotImplementedError):
    """A Temporal feature that Tailrace cannot honour."""

    def __init__(self, what: str, reason: str) -> None:
        super().__init__(f"{what} is not supported: {reason}.")


class _UnsupportedAttributeError(UnsupportedError, AttributeError):
    """So that `hasattr`, mocks and debuggers can still look at an object."""


def refuse(reason: str, **options: object) -> None:
    """Raises for the first of `options` that is set."""
    for name, value in options.items():
        if value:
            raise UnsupportedError(f"The option {name}", reason)


def _refuse_name(owner: str, name: str, kind: type[UnsupportedError]) -> NoReturn:
    for pattern, reason in _REASON_BY_NAME.items():
        if not name.startswith("_") and re.search(pattern, name):
            raise kind(f"{owner}.{name}", reason)
    raise AttributeError(f"{owner} has no attribute {name!r}")


def missing_names(module: str) -> Callable[[str], Any]:
    """A module's `__getattr__`. `from module import name` would hide an `AttributeError`'s text."""
    return lambda name: _refuse_name(module, name, UnsupportedError)


class ExplainsMissing:
    def __getattr__(self, name: str) -> NoReturn:
        _refuse_name(type(self).__name__, name, _UnsupportedAttributeError)


class MissingModules:
    """The last of Python's finders, so it sees only the imports that have failed."""

    def find_spec(self, name: str, *_: object) -> None:
        for module, reason in _REASON_BY_MODULE.items():
            if f"{name}.".startswith(f"{PACKAGE}.{module}."):
                raise ModuleNotFoundError(f"{name} is not supported: {reason}.")
