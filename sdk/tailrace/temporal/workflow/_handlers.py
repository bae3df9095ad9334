"""Setting a run's handlers while it runs. None in place of a handler removes it."""

from collections.abc import Callable
from typing import Any

from tailrace.definitions import DYNAMIC, Definition, Handler, HandlerKind
from tailrace.temporal.workflow._state import current
from tailrace.workflow import UpdateInfo as UpdateInfo
from tailrace.workflow import all_handlers_finished as all_handlers_finished
from tailrace.workflow import current_update_info as current_update_info

_Function = Callable[..., Any] | None


class UnfinishedSignalHandlersWarning(RuntimeWarning):
    """For warning filters. The worker logs a run that ends in a handler, and does not warn."""


class UnfinishedUpdateHandlersWarning(RuntimeWarning):
    """For warning filters. The worker logs a run that ends in a handler, and does not warn."""


def _set(kind: HandlerKind, name: str, function: _Function, validator: _Function = None) -> None:
    handler = function and Handler(Definition(name, kind, function), function, validator)
    current().put_handler(kind, name, handler)


def _get(kind: HandlerKind, name: str) -> _Function:
    state = current()
    handler = state.handlers.get((kind, name))
    return state.bound(handler, handler.function) if handler else None


def set_signal_handler(name: str, handler: _Function) -> None:
    """Signals of that name that came earlier are given to it, in order."""
    _set("workflow.signal", name, handler)


def set_dynamic_signal_handler(handler: _Function) -> None:
    _set("workflow.signal", DYNAMIC, handler)


def set_query_handler(name: str, handler: _Function) -> None:
    _set("workflow.query", name, handler)


def set_dynamic_query_handler(handler: _Function) -> None:
    _set("workflow.query", DYNAMIC, handler)


def set_update_handler(name: str, handler: _Function, *, validator: _Function = None) -> None:
    _set("workflow.update", name, handler, validator)


def set_dynamic_update_handler(handler: _Function, *, validator: _Function = None) -> None:
    _set("workflow.update", DYNAMIC, handler, validator)


def get_signal_handler(name: str) -> _Function:
    return _get("workflow.signal", name)


def get_dynamic_signal_handler() -> _Function:
    return _get("workflow.signal", DYNAMIC)


def get_query_handler(name: str) -> _Function:
    return _get("workflow.query", name)


def get_dynamic_query_handler() -> _Function:
    return _get("workflow.query", DYNAMIC)


def get_update_handler(name: str) -> _Function:
    return _get("workflow.update", name)


def get_dynamic_update_handler() -> _Function:
    return _get("workflow.update", DYNAMIC)
