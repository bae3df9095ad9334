"""What agents keep for the length of a workflow's run. A replay builds it again."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from tailrace.contrib.chat import Prompt, PromptLog

T = TypeVar("T")

_kept_by_loop: WeakKeyDictionary[object, dict[object, Any]] = WeakKeyDictionary()


def of_this_run(make: Callable[[], T]) -> T:
    """The run's one result of `make`. It must not refer to the run, which would never be freed."""
    kept = _kept_by_loop.setdefault(asyncio.get_running_loop(), {})
    if make not in kept:
        kept[make] = make()
    value: T = kept[make]
    return value


def store_list(items: list[Any]) -> dict[str, Any]:
    """In a workflow: a few bytes of JSON that stand for `items`, each of which is stored once."""
    prompt = of_this_run(PromptLog).store(items)
    return {"log_id": prompt.log_id, "ranges": [list(it) for it in prompt.ranges]}


async def load_list(stored: Mapping[str, Any]) -> list[Any]:
    """In an activity: the items that were given to `store_list`."""
    return await Prompt(**stored).load()
