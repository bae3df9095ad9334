"""Setting a run's handlers while it runs, and asking about those that are running.

In each of these, a `name` of None stands for the dynamic handler. That takes every message that no
other handler takes, with the message's name as its first argument.
"""

from collections.abc import Callable
from typing import Any

from tailrace.definitions import DYNAMIC, Definition, Handler, HandlerKind
from tailrace.runtime.handlers import UpdateInfo, current_update
from tailrace.runtime.run import current_run

Function = Callable[..., Any]


def _set(
    kind: HandlerKind,
    name: str | None,
    function: Function | None,
    validator: Function | None = None,
) -> None:
    handler = None
    if function is not None:
        definition = Definition(name or DYNAMIC, kind, function)
        definition.check_signature()
        definition.check_hints()
        handler = Handler(definition, function, validator)
    current_run().handlers.put(kind, name or DYNAMIC, handler)


def set_signal_handler(name: str | None, handler: Function | None) -> None:
    """Makes `handler` take the signal `name`, or with None for a name, any signal without one.

    Signals that came earlier and had no handler are given to it, in order. None removes it.
    """
    _set("workflow.signal", name, handler)


def set_query_handler(name: str | None, handler: Function | None) -> None:
    """Makes `handler` answer the query `name`, or with None for a name, any query without one.

    None removes the handler.
    """
    _set("workflow.query", name, handler)


def set_update_handler(
    name: str | None, handler: Function | None, *, validator: Function | None = None
) -> None:
    """Makes `handler` take the update `name`, or with None for a name, any update without one.

    `validator` takes the same arguments, and raises to reject them. None removes the handler.
    """
    _set("workflow.update", name, handler, validator)


def get_signal_handler(name: str | None) -> Function | None:
    """The handler of the signal `name`, or with None, the dynamic one."""
    return current_run().handlers.get("workflow.signal", name or DYNAMIC)


def get_query_handler(name: str | None) -> Function | None:
    """The handler of the query `name`, or with None, the dynamic one."""
    return current_run().handlers.get("workflow.query", name or DYNAMIC)


def get_update_handler(name: str | None) -> Function | None:
    """The handler of the update `name`, or with None, the dynamic one."""
    return current_run().handlers.get("workflow.update", name or DYNAMIC)


def current_update_info() -> UpdateInfo | None:
    """The update whose validator or handler this is, or whose handler started this task."""
    current_run()
    return current_update.get()


def all_handlers_finished() -> bool:
    """Wait for this before the run ends, so that no signal or update is cut short."""
    return not current_run().handlers.running
