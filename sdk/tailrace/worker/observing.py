"""How an interceptor sees a worker's own work, such as for metrics. With none, it costs nothing."""

from collections.abc import Awaitable, Callable, Sequence, Sized
from contextlib import AbstractContextManager, nullcontext
from typing import Literal, TypeVar

from tailrace.interceptors import Interceptor

TaskKind = Literal["workflow", "activity"]
TaskT = TypeVar("TaskT")


class WorkerObserver(Interceptor):
    def observe_cache(self, task_queue: str, cache: Sized) -> None:
        """Called once by each worker on `task_queue`, with its `cache` of runs."""

    def observe_task(self, task_queue: str, kind: TaskKind) -> AbstractContextManager[object]:
        """A context that is open while a task of this `kind`, from `task_queue`, holds a slot."""
        return nullcontext()


def observed(
    handle: Callable[[TaskT], Awaitable[None]],
    observers: Sequence[WorkerObserver],
    task_queue: str,
    kind: TaskKind,
) -> Callable[[TaskT], Awaitable[None]]:
    if not observers:
        return handle
    rest = observed(handle, observers[1:], task_queue, kind)

    async def handle_observed(task: TaskT) -> None:
        with observers[0].observe_task(task_queue, kind):
            await rest(task)

    return handle_observed
