"""Futures and tasks that behave the same on every replay, and that never lose a cancel.

Python orders a set by its members' hashes, and a plain future's hash is its address. These hash by
their order of creation, so the sets that asyncio keeps and returns iterate in a repeatable order.
"""

import asyncio
from collections.abc import Iterator
from typing import Any, Protocol, TypeVar, cast

T = TypeVar("T")


class Loop(Protocol):
    numbers: Iterator[int]
    is_making_own: bool
    """Set while one of these is being made, which the loop must not take for a plain future."""
    has_cancelled: bool
    """Set by each cancel of a task."""

    def keeps_cancel(self) -> bool: ...


class WorkflowFuture(asyncio.Future[T]):
    def __init__(self, loop: Loop) -> None:
        self.number = next(loop.numbers)
        loop.is_making_own = True
        super().__init__(loop=cast(Any, loop))

    def __hash__(self) -> int:
        return self.number


class WorkflowTask(asyncio.Task[T]):
    """asyncio passes a task's cancel to the future that it awaits, and then forgets it.

    That future may go on waiting, as for a child's end, and then finish with a result or an error.
    This task is cancelled all the same. Only code that catches `CancelledError` stops a cancel.
    """

    _fut_waiter: asyncio.Future[Any] | None
    _must_cancel: bool
    _watched: asyncio.Future[Any] | None = None

    def __init__(self, loop: Loop, coroutine: Any, **options: Any) -> None:
        self.number = next(loop.numbers)
        self._owner = loop
        loop.is_making_own = True
        super().__init__(coroutine, loop=cast(Any, loop), **options)

    def __hash__(self) -> int:
        return self.number

    @property
    def has_undelivered_cancel(self) -> bool:
        return self._must_cancel

    def cancel(self, msg: Any = None) -> bool:
        if not super().cancel(msg):
            return False
        self._owner.has_cancelled = True
        if asyncio.current_task(self.get_loop()) is self:
            # The cancel goes to whatever the task awaits next.
            self.get_loop().call_soon(self._watch_awaited, msg)
        else:
            self._watch_awaited(msg)
        return True

    def _watch_awaited(self, message: Any) -> None:
        awaited = self._fut_waiter
        if awaited is None or awaited.done() or self._must_cancel or awaited is self._watched:
            return
        self._watched = awaited
        # The check has to run before this task wakes, so it goes first among the callbacks.
        callbacks = list(awaited._callbacks or ())
        for callback, _ in callbacks:
            awaited.remove_done_callback(callback)
        awaited.add_done_callback(lambda _: self._renew_cancel(awaited, message))
        for callback, context in callbacks:
            awaited.add_done_callback(callback, context=context)

    def _renew_cancel(self, awaited: asyncio.Future[Any], message: Any) -> None:
        if not self.cancelling() or awaited.cancelled():
            return
        if isinstance(awaited, asyncio.Task) and not getattr(awaited, "_must_cancel", False):
            return  # Its code caught the cancel, and chose what to do.
        is_cancelled = isinstance(awaited.exception(), asyncio.CancelledError)
        if not is_cancelled and self._owner.keeps_cancel():
            self.uncancel()
            super().cancel(message)
