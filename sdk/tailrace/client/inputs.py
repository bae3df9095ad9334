"""Turns the arguments of a client's methods into the calls that interceptors see."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any

from tailrace.client.calls import LONG_POLL_SECONDS
from tailrace.client.interceptors import CallInput, StartInput
from tailrace.definitions import Definition, signal_definition

# Fields of the wire that the client fills in itself.
_NOT_OPTIONS = {"input", "args", "wait", "workflow_type", "activity_type"}


class _NoArgument(Enum):
    NO_ARGUMENT = 0


NO_ARGUMENT = _NoArgument.NO_ARGUMENT
"""The default of `arg`, since None is an argument like any other."""


def arguments(first: object, others: Sequence[object]) -> tuple[object, ...]:
    return tuple(others) if first is NO_ARGUMENT else (first, *others)


def common_fields(
    definition: Definition,
    args: Sequence[object],
    headers: Mapping[str, Any] | None,
    result_type: Any = None,
) -> dict[str, Any]:
    """The fields of a `CallInput`."""
    return {
        "name": definition.name,
        "args": args,
        "headers": dict(headers or {}),
        "arg_types": definition.arg_types if args else (),
        "result_type": result_type or definition.result_type,
    }


def start_input(
    definition: Definition,
    args: Sequence[object],
    result_type: Any,
    given: Mapping[str, Any],
    *,
    waits: bool = False,
) -> StartInput:
    options = dict(given)
    if misplaced := _NOT_OPTIONS & options.keys():
        raise TypeError(f"{min(misplaced)} is not an option: give arguments by position")
    if (execution_id := options.pop("id", None)) is None:
        raise TypeError(f"Starting {definition.name} takes an id.")
    headers = options.pop("headers", None)
    return StartInput(
        **common_fields(definition, args, headers, result_type),
        id=execution_id,
        signal=_taken_signal(options, headers) if definition.kind != "activity" else None,
        options=options,
        wait=LONG_POLL_SECONDS if waits else None,
    )


def _taken_signal(options: dict[str, Any], headers: Mapping[str, Any] | None) -> CallInput | None:
    signal = options.pop("start_signal", None)
    args = options.pop("start_signal_args", None)
    arg = options.pop("start_signal_arg", NO_ARGUMENT)
    if args is not None and (arg is not NO_ARGUMENT or not isinstance(args, list | tuple)):
        raise TypeError("give either start_signal_arg, or start_signal_args as a list")
    if signal is not None:
        given = arguments(arg, args or ())
        return CallInput(**common_fields(signal_definition(signal), given, headers, Any))
    if args or not (arg is NO_ARGUMENT or arg is None):
        raise TypeError("a signal's arguments need a start_signal")
    return None
