"""Type variables that programs import for their own annotations."""

from collections.abc import Awaitable, Callable
from typing import Any, ParamSpec, TypeVar

AnyType = TypeVar("AnyType")
ClassType = TypeVar("ClassType", bound=type)
SelfType = TypeVar("SelfType")
ParamType = TypeVar("ParamType")
ReturnType = TypeVar("ReturnType")
LocalReturnType = TypeVar("LocalReturnType")
CallableType = TypeVar("CallableType", bound=Callable[..., Any])
CallableAsyncType = TypeVar("CallableAsyncType", bound=Callable[..., Awaitable[Any]])
MultiParamSpec = ParamSpec("MultiParamSpec")

MethodAsyncNoParam = Callable[[SelfType], Awaitable[ReturnType]]
MethodAsyncSingleParam = Callable[[SelfType, ParamType], Awaitable[ReturnType]]
MethodSyncNoParam = Callable[[SelfType], ReturnType]
MethodSyncSingleParam = Callable[[SelfType, ParamType], ReturnType]
CallableAsyncNoParam = Callable[[], Awaitable[ReturnType]]
CallableAsyncSingleParam = Callable[[ParamType], Awaitable[ReturnType]]
CallableSyncNoParam = Callable[[], ReturnType]
CallableSyncSingleParam = Callable[[ParamType], ReturnType]
