"""What the decorators attach to workflows, their handlers and activities, and how to find it.

Each look-up takes the decorated thing or a plain name. A name knows no types, so its payloads stay
plain JSON.
"""

import inspect
import typing
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from inspect import Parameter
from typing import Any, Literal

from tailrace.converter import from_payload, to_payload
from tailrace.converter.reading import check_hint
from tailrace.errors import PayloadError
from tailrace.wire import Arguments

HandlerKind = Literal["workflow.signal", "workflow.query", "workflow.update"]
Kind = Literal["workflow.run", "activity"] | HandlerKind

DYNAMIC = ""
"""The name of a definition that takes every call that no other takes. No call can have it."""

_HANDLER_KINDS: tuple[HandlerKind, ...] = typing.get_args(HandlerKind)
_FUNCTION_MARK = "__tailrace_function__"
_WORKFLOW_MARK = "__tailrace_workflow__"
_OVERRIDE_MARK = "__tailrace_override__"
_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)


@dataclass
class Definition:
    """A function that the server knows by name. A call's arguments fill its positional ones."""

    name: str
    kind: Kind
    function: Callable[..., Any] | None = None
    is_method: bool = False
    validator: Callable[..., Any] | None = None
    auto_heartbeat: bool = True
    warn_if_unfinished: bool = True

    @property
    def takes_name(self) -> bool:
        """A dynamic handler is given the message's name in front of its arguments."""
        return self.name == DYNAMIC and self.kind in _HANDLER_KINDS

    @cached_property
    def _parameters(self) -> list[Parameter]:
        if self.function is None:
            return [Parameter("args", Parameter.VAR_POSITIONAL)]
        parameters = list(inspect.signature(self.function).parameters.values())
        for _ in range(self.is_method + self.takes_name):
            if parameters and parameters[0].kind in _POSITIONAL:
                del parameters[0]
        return parameters

    @cached_property
    def _required_count(self) -> int:
        return sum(it.kind in _POSITIONAL and it.default is it.empty for it in self._parameters)

    # Hints are resolved at first use, because they may name classes defined further down.
    @cached_property
    def _hints(self) -> dict[str, Any]:
        function: Any = self.function
        if function is None:
            return {}
        while isinstance(function := inspect.unwrap(function), partial):
            function = function.func
        try:
            annotated = function if inspect.isroutine(function) else function.__call__
            return typing.get_type_hints(annotated, include_extras=True)
        except (NameError, AttributeError) as error:
            raise self._unresolved(error) from None

    def _unresolved(self, error: Exception) -> TypeError:
        return TypeError(
            f"A type hint of {self._label} cannot be resolved: {error}. Payloads are read by "
            "their hints, so import the name at the top of its module, not under TYPE_CHECKING."
        )

    @cached_property
    def arg_types(self) -> list[Any]:
        """The hints of its positional parameters."""
        return [self._hints.get(it.name, Any) for it in self._parameters if it.kind in _POSITIONAL]

    @cached_property
    def _rest_type(self) -> Any:
        """The hint of `*args`, or None if there is none."""
        rest = [it for it in self._parameters if it.kind is Parameter.VAR_POSITIONAL]
        return self._hints.get(rest[0].name, Any) if rest else None

    @cached_property
    def result_type(self) -> Any:
        return self._hints.get("return", Any)

    @property
    def _label(self) -> str:
        return getattr(self.function, "__qualname__", self.name)

    def arguments_of(self, call: Arguments) -> tuple[Any, ...]:
        """The arguments of `call`, read by their hints. Raises `PayloadError` unless they fit."""
        payloads = call.get("args")
        if payloads is None:
            payloads = [call.get("input")]
            if payloads[0] is None and not self._required_count:
                return ()
        count, most = len(payloads), len(self.arg_types)
        if count == 1 and not (most or self._rest_type):
            return ()
        if count < self._required_count or (count > most and not self._rest_type):
            wanted = ", ".join(it.name for it in self._parameters)
            raise PayloadError(f"{self._label}({wanted}) cannot take {count} argument(s).")
        try:
            hints = self.arg_types + [self._rest_type] * (count - most)
            return tuple(map(from_payload, payloads, hints))
        except PayloadError:
            # A lone None that its hint refuses leaves the default in place.
            if payloads == [None] and not self._required_count:
                return ()
            raise

    def check_signature(self) -> None:
        """Raises `TypeError` if a call could not fill the parameters, or would run no code."""
        assert self.function is not None
        for it in self._parameters:
            if it.kind is Parameter.KEYWORD_ONLY and it.default is it.empty:
                raise TypeError(
                    f"{self._label} is called with positional arguments only: "
                    f"make {it.name} one, or give it a default"
                )
        if inspect.isgeneratorfunction(self.function) or inspect.isasyncgenfunction(self.function):
            raise TypeError(f"{self._label} cannot yield: return a result, or write to a stream")
        leading = [None] * (self.is_method + self.takes_name)
        try:
            inspect.signature(self.function).bind_partial(*leading)
        except TypeError:
            wanted = ["self"] * self.is_method + ["the message's name"] * self.takes_name
            raise TypeError(f"{self._label} must first take {' and '.join(wanted)}") from None

    def check_hints(self) -> None:
        """Raises `TypeError` if a hint that a call needs cannot be resolved."""
        needed = [*self.arg_types, self._rest_type]
        if self.kind != "workflow.signal":
            needed.append(self.result_type)
        try:
            for hint in needed:
                check_hint(hint)
        except NameError as error:
            raise self._unresolved(error) from None


@dataclass(frozen=True, slots=True)
class Handler:
    """How a run calls a definition. A class's handlers are unbound, and others plain callables."""

    definition: Definition
    function: Any
    validator: Any = None
    is_member: bool = False
    is_wrapped: bool = False
    """A decorator stands above the one that marked it."""
    is_override: bool = False
    """It overrides a marked method, and has no mark itself."""


@dataclass
class WorkflowDefinition:
    cls: type
    main: Handler
    failure_exception_types: tuple[type[BaseException], ...]
    auto_upgrade: bool
    handlers: dict[tuple[Kind, str], Handler] = field(default_factory=dict)

    @property
    def run(self) -> Definition:
        return self.main.definition

    @cached_property
    def init_takes_input(self) -> bool:
        """It does if it has one parameter, or as many as the main method."""
        count = len(inspect.signature(self.cls).parameters)
        return count > 0 and count == max(len(self.run._parameters), 1)

    def check(self) -> None:
        """Raises `TypeError` if no run of it could work."""
        for handler in (self.main, *self.handlers.values()):
            handler.definition.check_hints()
        count = len(self.run.arg_types) if self.init_takes_input else 0
        try:
            inspect.signature(self.cls).bind(*[None] * count)
        except TypeError:
            raise TypeError(
                f"{self.cls.__qualname__}.__init__ must take no arguments, "
                "or the same as the @workflow.run method"
            ) from None


def argument_fields(
    args: Sequence[Any],
    types: Sequence[Any] = (),
    convert: Callable[[Any, Any], Any] = to_payload,
) -> Arguments:
    """A call's arguments on the wire. One goes as `input`, but None, which would mean none."""
    if len(args) == 1:
        # Only the receiver knows whether it has a default to put in place of None.
        payload = None if args[0] is None else convert(args[0], types[0] if types else None)
        return {"args": [None]} if payload is None else {"input": payload}
    hints = [*types, *[None] * (len(args) - len(types))]
    return {"args": list(map(convert, args, hints))} if args else {}


def name_for(function: Any, name: str | None, *, dynamic: bool) -> str:
    """The name that a decorator's options give to `function`."""
    if name is not None and not isinstance(name, str):
        raise TypeError(f"name must be a string, not {name!r}")
    if dynamic and name:
        raise TypeError("give only one of name and dynamic")
    if not callable(function):
        raise TypeError(f'{function!r} is not a function: to give a name, write name="..."')
    return DYNAMIC if dynamic else name or str(function.__name__)


def define(function: Callable[..., Any], kind: Kind, name: str, **options: Any) -> Definition:
    """Marks `function`, or raises `TypeError` if the server could not call it."""
    if isinstance(function, staticmethod | classmethod):
        if kind != "activity":
            raise TypeError(f"{function.__qualname__} must be an ordinary method")
        return define(function.__func__, kind, name, **options)
    target = function.__call__ if inspect.isclass(function) else function
    if inspect.isclass(function) and not inspect.isfunction(target):
        raise TypeError(f"{function.__qualname__} needs a __call__ method to be an activity")
    first = next(iter(inspect.signature(target).parameters), None)
    is_method = kind != "activity" or target is not function or first in ("self", "cls")
    definition = Definition(name, kind, target, is_method, **options)
    definition.check_signature()
    setattr(function, _FUNCTION_MARK, definition)
    setattr(target, _FUNCTION_MARK, definition)
    return definition


def exception_types(types: Iterable[type[BaseException]]) -> tuple[type[BaseException], ...]:
    """Checks the option `failure_exception_types`."""
    given: tuple[Any, ...] = (types,) if isinstance(types, type | str) else tuple(types)
    for each in given:
        if not (isinstance(each, type) and issubclass(each, BaseException)):
            raise TypeError(f"failure_exception_types takes exception classes, not {each!r}")
    return given


def _layers_of(member: object) -> list[object]:
    """`member`, and the functions that it wraps, with or without `functools.wraps`."""
    layers = [member]
    for layer in layers:
        inner = [getattr(layer, "__wrapped__", None), getattr(layer, "__func__", None)]
        if inspect.isfunction(layer):
            inner += [_contents_of(cell) for cell in layer.__closure__ or ()]
        layers += [it for it in inner if inspect.isfunction(it) and it not in layers]
    return layers


def _contents_of(cell: Any) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return None


def _mark_on(member: object, attribute: str) -> Definition | None:
    named = [it for it in _layers_of(member) if getattr(it, "__name__", None) == attribute]
    return next(filter(None, map(definition_of, [member, *named])), None)


def _versions_of(cls: type, attribute: str) -> list[Any]:
    """The class's own member first, and then those that it overrides."""
    return [vars(base)[attribute] for base in cls.__mro__ if attribute in vars(base)]


def _handler_of(cls: type, attribute: str) -> Handler | None:
    member, *overridden = _versions_of(cls, attribute)
    own = _mark_on(member, attribute)
    found = own or next(filter(None, (_mark_on(it, attribute) for it in overridden)), None)
    if found is None or found.kind == "activity":
        return None
    if isinstance(member, staticmethod | classmethod | property):
        raise TypeError(f"{cls.__qualname__}.{attribute} must be an ordinary method")
    if not callable(member):
        return None
    validator = found.validator
    if validator is not None:
        versions = _versions_of(cls, validator.__name__)
        if any(validator in _layers_of(it) for it in versions):
            validator = versions[0]
    is_override = definition_of(member) is None or getattr(member, _OVERRIDE_MARK, False)
    if is_override:
        # So that a caller can name it, as it would the method that it stands for.
        setattr(member, _FUNCTION_MARK, found)
        setattr(member, _OVERRIDE_MARK, True)
    return Handler(found, member, validator, True, member is not found.function, is_override)


def _role_of(handler: Handler) -> tuple[Kind, str | None]:
    definition = handler.definition
    return definition.kind, None if definition.kind == "workflow.run" else definition.name


def define_workflow(
    cls: type, name: str, failure_exception_types: Iterable[type[BaseException]], auto_upgrade: bool
) -> None:
    """Marks `cls`, with the handlers that it has or inherits."""
    attributes = sorted({it for base in cls.__mro__[:-1] for it in vars(base)})
    marked = [found for attribute in attributes if (found := _handler_of(cls, attribute))]
    # A method with a mark of its own goes before an override that only inherits that mark.
    claimed = {_role_of(it) for it in marked if not it.is_override}
    marked = [it for it in marked if not (it.is_override and _role_of(it) in claimed)]
    runs = [it for it in marked if it.definition.kind == "workflow.run"]
    own_runs = [it for it in runs if it.function in vars(cls).values()]
    if len(runs) != 1 or not own_runs:
        raise TypeError(f"{cls.__qualname__} must itself define exactly one @workflow.run method")
    main = replace(runs[0], definition=replace(runs[0].definition, name=name))
    setattr(main.function, _FUNCTION_MARK, main.definition)
    workflow = WorkflowDefinition(cls, main, exception_types(failure_exception_types), auto_upgrade)
    for handler in marked:
        key = (handler.definition.kind, handler.definition.name)
        if key[0] in _HANDLER_KINDS:
            first = workflow.handlers.setdefault(key, handler)
            if first.function is not handler.function:
                twins = f"two @{key[0]} that are {described_name(key[1])}"
                raise TypeError(f"{cls.__qualname__} has {twins}")
    setattr(cls, _WORKFLOW_MARK, workflow)


def described_name(name: str) -> str:
    return "dynamic" if name == DYNAMIC else f'named "{name}"'


def definition_of(thing: object) -> Definition | None:
    found = getattr(thing, _FUNCTION_MARK, None)
    return found if isinstance(found, Definition) else None


def workflow_class_of(thing: object) -> WorkflowDefinition | None:
    found = getattr(thing, _WORKFLOW_MARK, None)
    return found if isinstance(found, WorkflowDefinition) and found.cls is thing else None


def workflows_by_name(classes: Iterable[type]) -> dict[str, WorkflowDefinition]:
    """Raises `TypeError` or `ValueError` for any that a worker could not run."""
    by_name: dict[str, WorkflowDefinition] = {}
    for cls in classes:
        found = workflow_class_of(cls)
        if found is None:
            raise TypeError(f"{cls!r} is not decorated with @workflow.defn")
        if by_name.setdefault(found.run.name, found) is not found:
            raise ValueError(f"two workflows are {described_name(found.run.name)}")
        found.check()
    return by_name


def _look_up(thing: object, kind: Kind) -> Definition:
    if isinstance(thing, str):
        return Definition(thing, kind)
    found = definition_of(thing)
    if found is None or found.kind != kind:
        decorator = "activity.defn" if kind == "activity" else kind
        raise TypeError(f"{thing!r} is neither a name nor decorated with @{decorator}")
    if found.name == DYNAMIC:
        raise TypeError(f"{thing!r} is dynamic, and has no name of its own: call it by a name")
    return found


def workflow_definition(workflow: object) -> Definition:
    """Takes a workflow's class, its run method or its type's name."""
    found = workflow_class_of(workflow)
    if found and found.run.name != DYNAMIC:
        return found.run
    return _look_up(found.main.function if found else workflow, "workflow.run")


def signal_definition(signal: object) -> Definition:
    return _look_up(signal, "workflow.signal")


def signal_name(signal: object) -> str:
    return signal_definition(signal).name


def query_definition(query: object) -> Definition:
    return _look_up(query, "workflow.query")


def update_definition(update: object) -> Definition:
    return _look_up(update, "workflow.update")


def activity_definition(activity: object) -> Definition:
    return _look_up(activity, "activity")
