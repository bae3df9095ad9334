"""The decorators that make a class a workflow. They leave the SDK's marks, and a few more."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar, overload

from tailrace import workflow as _sdk
from tailrace.temporal._enums import HandlerUnfinishedPolicy
from tailrace.temporal.common import VersioningBehavior
from tailrace.workflow.decorators import UpdateMethod

ClassType = TypeVar("ClassType", bound=type)
CallableType = TypeVar("CallableType", bound=Callable[..., Any])
UpdateMethodMultiParam = UpdateMethod

_WARN = HandlerUnfinishedPolicy.WARN_AND_ABANDON


@dataclass(frozen=True)
class DynamicWorkflowConfig:
    """What a dynamic workflow's `dynamic_config` method chooses for one run."""

    failure_exception_types: Sequence[type[BaseException]] | None = None
    versioning_behavior: VersioningBehavior = VersioningBehavior.UNSPECIFIED


@contextmanager
def _as_value_error() -> Iterator[None]:
    try:
        yield
    except TypeError as error:
        raise ValueError(str(error)) from None


@overload
def defn(cls: ClassType) -> ClassType: ...
@overload
def defn(
    *,
    name: str | None = None,
    sandboxed: bool = True,
    dynamic: bool = False,
    failure_exception_types: Sequence[type[BaseException]] = (),
    versioning_behavior: VersioningBehavior = VersioningBehavior.UNSPECIFIED,
) -> Callable[[ClassType], ClassType]: ...
def defn(
    cls: Any = None,
    *,
    name: str | None = None,
    sandboxed: bool = True,
    dynamic: bool = False,
    failure_exception_types: Sequence[type[BaseException]] = (),
    versioning_behavior: VersioningBehavior = VersioningBehavior.UNSPECIFIED,
) -> Any:
    """Makes a class a workflow type. There is no sandbox, so `sandboxed` changes nothing."""
    mark = _sdk.defn(name=name, dynamic=dynamic, failure_exception_types=failure_exception_types)

    def decorate(cls: Any) -> Any:
        with _as_value_error():
            mark(cls)
        cls.__versioning_behavior__ = versioning_behavior
        return cls

    return decorate if cls is None else decorate(cls)


def run(fn: CallableType) -> CallableType:
    """Marks the workflow's main method."""
    with _as_value_error():
        return _sdk.run(fn)


def init(init_fn: CallableType) -> CallableType:
    """Marks an `__init__` that takes the same arguments as the main method."""
    if init_fn.__name__ != "__init__":
        raise ValueError(f"@workflow.init is for __init__, not {init_fn.__qualname__}")
    vars(init_fn)["__takes_input__"] = True
    return init_fn


def dynamic_config(fn: CallableType) -> CallableType:
    """Marks a dynamic workflow's method that gives a `DynamicWorkflowConfig`."""
    if inspect.iscoroutinefunction(fn):
        raise ValueError(f"{fn.__qualname__} cannot wait: make it a plain def")
    vars(fn)["__gives_config__"] = True
    return fn


def signal(
    fn: Any = None,
    *,
    name: str | None = None,
    dynamic: bool = False,
    unfinished_policy: HandlerUnfinishedPolicy = _WARN,
    description: str | None = None,
) -> Any:
    """Marks a signal's handler."""
    mark = _sdk.signal(name=name, dynamic=dynamic, warn_if_unfinished=unfinished_policy is _WARN)
    return mark if fn is None else mark(fn)


def query(
    fn: Any = None,
    *,
    name: str | None = None,
    dynamic: bool = False,
    description: str | None = None,
) -> Any:
    """Marks a query's handler."""
    mark = _sdk.query(name=name, dynamic=dynamic)
    return mark if fn is None else mark(fn)


def update(
    fn: Any = None,
    *,
    name: str | None = None,
    dynamic: bool = False,
    unfinished_policy: HandlerUnfinishedPolicy = _WARN,
    description: str | None = None,
) -> Any:
    """Marks an update's handler. Its `validator` attribute marks the check that goes first."""
    mark = _sdk.update(name=name, dynamic=dynamic, warn_if_unfinished=unfinished_policy is _WARN)
    return mark if fn is None else mark(fn)
