"""A worker's activities, by name."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import replace
from typing import Any

from tailrace.attempt import Activity
from tailrace.definitions import DYNAMIC, Definition, definition_of, described_name
from tailrace.errors import ApplicationError
from tailrace.interceptors import Interceptor


def _checked_definition(function: Callable[..., Any]) -> Definition:
    definition = definition_of(function)
    if definition is None or definition.kind != "activity":
        raise TypeError(f"{function!r} is not decorated with @activity.defn")
    if inspect.isclass(function):
        raise TypeError(f"give an instance of {function.__qualname__}, not the class")
    if "self" in inspect.signature(function).parameters:
        raise TypeError(f"give {function.__qualname__} as the method of an instance")
    if inspect.ismethod(function) and not definition.is_method:
        definition = replace(definition, is_method=True)
    definition.check_hints()
    return definition


class Activities:
    def __init__(
        self,
        functions: Iterable[Callable[..., Any]],
        executor: Executor | None,
        interceptors: Sequence[Interceptor],
    ) -> None:
        if isinstance(executor, ProcessPoolExecutor):
            raise TypeError(
                "activity_executor must run threads. To use other processes, have an async "
                "activity await loop.run_in_executor(pool, ...)"
            )
        self._by_name: dict[str, Activity] = {}
        for function in functions:
            definition = _checked_definition(function)
            if definition.name in self._by_name:
                raise ValueError(f"two activities are {described_name(definition.name)}")
            self._by_name[definition.name] = Activity(definition, function, executor, interceptors)

    def named(self, name: str) -> Activity:
        found = self._by_name.get(name) or self._by_name.get(DYNAMIC)
        if found is None:
            known = ", ".join(sorted(self._by_name)) or "none"
            message = f'This worker has no activity "{name}". It has: {known}.'
            raise ApplicationError(message, type="UnknownActivity")
        return found
