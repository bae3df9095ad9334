"""The decorators that make a class a workflow."""

import inspect
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, ParamSpec, Protocol, Self, TypeVar, cast, overload

from tailrace.definitions import Kind, define, define_workflow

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
    *, name: str | None = None, failure_exception_types: Sequence[type[BaseException]] = ()
) -> Callable[[Class], Class]: ...
def defn(
    cls: type | None = None,
    /,
    *,
    name: str | None = None,
    failure_exception_types: Sequence[type[BaseException]] = (),
) -> Any:
    """Makes a class a workflow type. If its `__init__` takes an argument, that is the input.

    An uncaught `FailureError`, or one of `failure_exception_types`, fails the workflow. Any other
    exception fails only the task, which is retried until the code is fixed.
    """

    def decorate(cls: Class) -> Class:
        define_workflow(cls, name, tuple(failure_exception_types))
        return cls

    return decorate if cls is None else decorate(cls)


def run(method: AsyncMethod, /) -> AsyncMethod:
    """Marks the workflow's main method. What it returns is the workflow's result."""
    if not inspect.iscoroutinefunction(method):
        raise TypeError(f"{method.__qualname__} must be an async def")
    define(method, "workflow.run")
    return method


def _handler(kind: Kind, method: Callable[..., Any] | None, name: str | None) -> Any:
    def decorate(method: Method) -> Method:
        if kind == "workflow.query":
            _require_plain_def(method)
        definition = define(method, kind, name)

        def validator(check: Validator) -> Validator:
            _require_plain_def(check)
            definition.validator = check
            return check

        if kind == "workflow.update":
            cast(Any, method).validator = validator
        return method

    return decorate if method is None else decorate(method)


def _require_plain_def(method: Callable[..., Any]) -> None:
    if inspect.iscoroutinefunction(method):
        raise TypeError(f"{method.__qualname__} only looks at the workflow: make it a plain def")


@overload
def signal(method: Method, /) -> Method: ...
@overload
def signal(*, name: str) -> Callable[[Method], Method]: ...
def signal(method: Callable[..., Any] | None = None, /, *, name: str | None = None) -> Any:
    """Marks a signal's handler. Handlers start in the order of their signals."""
    return _handler("workflow.signal", method, name)


@overload
def query(method: Method, /) -> Method: ...
@overload
def query(*, name: str) -> Callable[[Method], Method]: ...
def query(method: Callable[..., Any] | None = None, /, *, name: str | None = None) -> Any:
    """Marks a query's handler, which must change nothing."""
    return _handler("workflow.query", method, name)


class UpdateMethod(Protocol[Parameters, Result_co]):
    """An update's handler, as type checkers see it."""

    def __call__(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result_co: ...

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> Callable[..., Result_co]: ...

    def validator(self, check: Validator, /) -> Validator:
        """Marks a method that takes the same input, changes nothing, and raises to reject it."""
        ...


@overload
def update(method: Callable[Parameters, Result_co], /) -> UpdateMethod[Parameters, Result_co]: ...
@overload
def update(
    *, name: str
) -> Callable[[Callable[Parameters, Result_co]], UpdateMethod[Parameters, Result_co]]: ...
def update(method: Callable[..., Any] | None = None, /, *, name: str | None = None) -> Any:
    """Marks an update's handler. Its caller gets what it returns, or its `FailureError`."""
    return _handler("workflow.update", method, name)
