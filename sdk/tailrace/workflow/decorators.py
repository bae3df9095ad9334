"""The decorators that make a class a workflow."""

import inspect
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, ParamSpec, Protocol, Self, TypeVar, cast, overload

from tailrace.definitions import HandlerKind, define, define_workflow, name_for

Class = TypeVar("Class", bound=type)
Method = TypeVar("Method", bound=Callable[..., Any])
AsyncMethod = TypeVar("AsyncMethod", bound=Callable[..., Coroutine[Any, Any, Any]])
Validator = TypeVar("Validator", bound=Callable[..., None])
Parameters = ParamSpec("Parameters")
Result_co = TypeVar("Result_co", covariant=True)


@overload
def defn(cls: Class, /) -> Class: ...
@overload
def defn(
    *,
    name: str | None = None,
    dynamic: bool = False,
    failure_exception_types: Sequence[type[BaseException]] = (),
    auto_upgrade: bool = False,
) -> Callable[[Class], Class]: ...
def defn(
    cls: type | None = None,
    /,
    *,
    name: str | None = None,
    dynamic: bool = False,
    failure_exception_types: Sequence[type[BaseException]] = (),
    auto_upgrade: bool = False,
) -> Any:
    """Makes a class a workflow type. Its `__init__` may take the same arguments as its main method.

    Args:
        cls: The class, when this is used with no parentheses.
        name: The type's name. The default is the class's.
        dynamic: It runs every type that the worker has no other class for. The type is in
            `workflow.info()`.
        failure_exception_types: Uncaught, these fail the workflow, as a `FailureError` does. Any
            other exception fails only the task, which is retried until the code is fixed.
        auto_upgrade: Its open runs move to the task queue's current build, and do not stay with
            the build that began them.
    """

    def decorate(cls: Class) -> Class:
        type_name = name_for(cls, name, dynamic=dynamic)
        define_workflow(cls, type_name, failure_exception_types, auto_upgrade)
        return cls

    return decorate if cls is None else decorate(cls)


def run(method: AsyncMethod, /) -> AsyncMethod:
    """Marks `method` as the workflow's main one. What it returns is the workflow's result."""
    if not inspect.iscoroutinefunction(method):
        raise TypeError(f"{method.__qualname__} must be an async def")
    define(method, "workflow.run", method.__name__)
    return method


def _handler(
    kind: HandlerKind,
    method: Callable[..., Any] | None,
    name: str | None,
    dynamic: bool,
    warn_if_unfinished: bool = True,
) -> Any:
    def decorate(method: Method) -> Method:
        known_as = name_for(method, name, dynamic=dynamic)
        definition = define(method, kind, known_as, warn_if_unfinished=warn_if_unfinished)

        def validator(check: Validator) -> Validator:
            if inspect.iscoroutinefunction(check):
                raise TypeError(f"{check.__qualname__} cannot wait: make it a plain def")
            definition.validator = check
            return check

        if kind == "workflow.update":
            cast(Any, method).validator = validator
        return method

    return decorate if method is None else decorate(method)


@overload
def signal(method: Method, /) -> Method: ...
@overload
def signal(
    *, name: str | None = None, dynamic: bool = False, warn_if_unfinished: bool = True
) -> Callable[[Method], Method]: ...
def signal(
    method: Callable[..., Any] | None = None,
    /,
    *,
    name: str | None = None,
    dynamic: bool = False,
    warn_if_unfinished: bool = True,
) -> Any:
    """Marks a signal's handler. Handlers start in the order of their signals.

    Args:
        method: The method, when this is used with no parentheses.
        name: What senders call it. The default is the method's name.
        dynamic: It takes every signal that has no other handler, and is given its name first.
        warn_if_unfinished: Whether to log a warning if the run ends in the middle of it.
    """
    return _handler("workflow.signal", method, name, dynamic, warn_if_unfinished)


@overload
def query(method: Method, /) -> Method: ...
@overload
def query(*, name: str | None = None, dynamic: bool = False) -> Callable[[Method], Method]: ...
def query(
    method: Callable[..., Any] | None = None, /, *, name: str | None = None, dynamic: bool = False
) -> Any:
    """Marks a query's handler. It may be async, but must change nothing and wait for nothing.

    Args:
        method: The method, when this is used with no parentheses.
        name: What senders call it. The default is the method's name.
        dynamic: It takes every query that has no other handler, and is given its name first.
    """
    return _handler("workflow.query", method, name, dynamic)


class UpdateMethod(Protocol[Parameters, Result_co]):
    """An update's handler, as type checkers see it."""

    def __call__(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result_co: ...

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> Callable[..., Result_co]: ...

    def validator(self, check: Validator, /) -> Validator:
        """Marks `check`, which takes the same arguments, changes nothing, and raises to reject."""
        ...


@overload
def update(method: Callable[Parameters, Result_co], /) -> UpdateMethod[Parameters, Result_co]: ...
@overload
def update(
    *, name: str | None = None, dynamic: bool = False, warn_if_unfinished: bool = True
) -> Callable[[Callable[Parameters, Result_co]], UpdateMethod[Parameters, Result_co]]: ...
def update(
    method: Callable[..., Any] | None = None,
    /,
    *,
    name: str | None = None,
    dynamic: bool = False,
    warn_if_unfinished: bool = True,
) -> Any:
    """Marks an update's handler. Its caller gets what it returns, or its `FailureError`.

    Args:
        method: The method, when this is used with no parentheses.
        name: What senders call it. The default is the method's name.
        dynamic: It takes every update that has no other handler, and is given its name first.
        warn_if_unfinished: Whether to log a warning if the run ends in the middle of it.
    """
    return _handler("workflow.update", method, name, dynamic, warn_if_unfinished)
