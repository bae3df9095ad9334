"""What the decorators attach to workflows, their handlers and activities, and how to find it.

Each look-up takes the decorated thing or a plain name. A name knows no types, so its payloads stay
plain JSON.
"""

import inspect
import typing
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

Kind = Literal["workflow.run", "workflow.signal", "workflow.query", "workflow.update", "activity"]

_FUNCTION_MARK = "__tailrace_function__"
_WORKFLOW_MARK = "__tailrace_workflow__"


@dataclass
class Definition:
    """A function that the server knows by name. Its one argument, if any, is `input`."""

    name: str
    kind: Kind
    function: Callable[..., Any] | None = None
    takes_input: bool = True
    has_default: bool = False
    """The argument has a default, which a null input leaves in place."""
    validator: Callable[..., Any] | None = None

    # Hints are resolved at first use, because they may name classes defined further down.
    @cached_property
    def _hints(self) -> dict[str, Any]:
        if self.function is None:
            return {}
        return typing.get_type_hints(self.function, include_extras=True)

    @cached_property
    def input_type(self) -> Any:
        if self.function is None or not self.takes_input:
            return Any
        return self._hints.get(_parameters(self.function)[0].name, Any)

    @cached_property
    def result_type(self) -> Any:
        return self._hints.get("return", Any)


@dataclass
class WorkflowDefinition:
    cls: type
    run: Definition
    failure_exception_types: tuple[type[BaseException], ...] = ()
    signals: dict[str, Definition] = field(default_factory=dict)
    queries: dict[str, Definition] = field(default_factory=dict)
    updates: dict[str, Definition] = field(default_factory=dict)

    @cached_property
    def init_takes_input(self) -> bool:
        return len(inspect.signature(self.cls).parameters) == 1


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    parameters = list(inspect.signature(function).parameters.values())
    return parameters[1:] if parameters and parameters[0].name == "self" else parameters


def define(function: Callable[..., Any], kind: Kind, name: str | None = None) -> Definition:
    """Marks `function`, or raises `TypeError` if the server could not call it."""
    parameters = _parameters(function)
    positional = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    if len(parameters) > 1 or any(parameter.kind not in positional for parameter in parameters):
        raise TypeError(
            f"{function.__qualname__} may take one positional argument at most: "
            "put several values in a dataclass or a pydantic model"
        )
    definition = Definition(name or function.__name__, kind, function, bool(parameters))
    definition.has_default = any(each.default is not each.empty for each in parameters)
    setattr(function, _FUNCTION_MARK, definition)
    return definition


def define_workflow(
    cls: type, name: str | None, failure_exception_types: tuple[type[BaseException], ...]
) -> None:
    """Marks `cls`, with the handlers that it has or inherits."""
    marked = [found for _, member in inspect.getmembers(cls) if (found := definition_of(member))]
    runs = [found for found in marked if found.kind == "workflow.run"]
    if len(runs) != 1 or runs[0].function not in vars(cls).values():
        raise TypeError(f"{cls.__qualname__} must itself define exactly one @workflow.run method")
    runs[0].name = name or cls.__name__
    definition = WorkflowDefinition(cls, runs[0], failure_exception_types)
    tables = {
        "workflow.signal": definition.signals,
        "workflow.query": definition.queries,
        "workflow.update": definition.updates,
    }
    for handler in marked:
        if tables.get(handler.kind, {}).setdefault(handler.name, handler) is not handler:
            raise TypeError(f'{cls.__qualname__} has two @{handler.kind} named "{handler.name}"')
    setattr(cls, _WORKFLOW_MARK, definition)


def definition_of(thing: object) -> Definition | None:
    found = getattr(thing, _FUNCTION_MARK, None)
    return found if isinstance(found, Definition) else None


def workflow_class_of(thing: object) -> WorkflowDefinition | None:
    found = getattr(thing, _WORKFLOW_MARK, None)
    return found if isinstance(found, WorkflowDefinition) and found.cls is thing else None


def workflows_by_name(classes: Iterable[type]) -> dict[str, WorkflowDefinition]:
    by_name: dict[str, WorkflowDefinition] = {}
    for cls in classes:
        found = workflow_class_of(cls)
        if found is None:
            raise TypeError(f"{cls!r} is not decorated with @workflow.defn")
        if by_name.setdefault(found.run.name, found) is not found:
            raise ValueError(f'two workflows are named "{found.run.name}"')
    return by_name


def _look_up(thing: object, kind: Kind) -> Definition:
    if isinstance(thing, str):
        return Definition(thing, kind)
    found = definition_of(thing)
    if found is None or found.kind != kind:
        decorator = "activity.defn" if kind == "activity" else kind
        raise TypeError(f"{thing!r} is neither a name nor decorated with @{decorator}")
    return found


def workflow_definition(workflow: object) -> Definition:
    """Takes a workflow's class, its run method or its type's name."""
    found = workflow_class_of(workflow)
    return found.run if found else _look_up(workflow, "workflow.run")


def signal_name(signal: object) -> str:
    return _look_up(signal, "workflow.signal").name


def query_definition(query: object) -> Definition:
    return _look_up(query, "workflow.query")


def update_definition(update: object) -> Definition:
    return _look_up(update, "workflow.update")


def activity_definition(activity: object) -> Definition:
    return _look_up(activity, "activity")
