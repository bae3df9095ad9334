"""Repairs the few library functions that would not replay in a workflow, or would lose a cancel.

They are changed in place, so it does not matter how or when a program imported them. Outside a
workflow each one calls the original and does nothing else.
"""

import asyncio
import gc
import inspect
import sys
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial, update_wrapper, wraps
from types import FunctionType
from typing import Any

from tailrace.runtime.futures import WorkflowFuture, WorkflowTask
from tailrace.runtime.loop import creation_order, note_collection, running_loop


@cache
def install() -> None:
    gc.callbacks.append(note_collection)
    _redirect(asyncio.tasks.wait, _wait)
    _redirect(asyncio.tasks.as_completed, _as_completed)
    if sys.version_info < (3, 12):
        _redirect(asyncio.tasks.wait_for, _wait_for)
    if sys.version_info < (3, 13):
        _keep_cancels_in(asyncio.TaskGroup)
    with suppress(ImportError, AttributeError):
        from anyio._backends import _asyncio as anyio_backend

        _keep_cancels_in(anyio_backend.TaskGroup)
        _order_child_scopes(anyio_backend.CancelScope)
        _keep_cancel_counts_apart(anyio_backend.CancelScope)


def _redirect(function: Any, repaired: Callable[..., Any]) -> None:
    """Makes `function` call `repaired`, with a copy of the original as the first argument."""

    def forward(*args: Any, _target: Any, **kwargs: Any) -> Any:
        return _target(*args, **kwargs)

    async def forward_async(*args: Any, _target: Any, **kwargs: Any) -> Any:
        return await _target(*args, **kwargs)

    # Another library may have put a wrapper around it.
    function = inspect.unwrap(function)
    original = FunctionType(function.__code__, function.__globals__, None, function.__defaults__)
    original.__kwdefaults__ = function.__kwdefaults__
    update_wrapper(function, original, assigned=())
    function.__code__ = (
        forward_async if inspect.iscoroutinefunction(function) else forward
    ).__code__
    function.__kwdefaults__ = {"_target": partial(repaired, original)}


def _is_plain_future(thing: object) -> bool:
    return asyncio.isfuture(thing) and not isinstance(thing, WorkflowFuture | WorkflowTask)


class _FutureSet(set[Any]):
    """Iterates in the order of creation, where a plain future would follow its address."""

    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(super().__iter__(), key=creation_order))

    def pop(self) -> Any:
        if not self:
            raise KeyError("pop from an empty set")
        self.remove(first := min(super().__iter__(), key=creation_order))
        return first


async def _wait(original: Callable[..., Any], fs: Any, **options: Any) -> Any:
    done, pending = await original(fs, **options)
    if running_loop() and any(map(_is_plain_future, (*done, *pending))):
        return _FutureSet(done), _FutureSet(pending)
    return done, pending


async def _result_of(future: Awaitable[Any]) -> Any:
    return await future


def _as_completed(original: Callable[..., Any], fs: Iterable[Any], **options: Any) -> Any:
    """The original starts coroutines, and takes finished futures, in the order of a set."""
    if running_loop() is None or asyncio.isfuture(fs) or asyncio.iscoroutine(fs):
        return original(fs, **options)
    given = fs if isinstance(fs, set | frozenset) else list(dict.fromkeys(fs))
    if len(given) < 2 or all(isinstance(it, WorkflowFuture | WorkflowTask) for it in given):
        return original(given, **options)
    if given is fs:
        given = sorted(given, key=creation_order)
    repeatable = [
        asyncio.ensure_future(_result_of(it) if _is_plain_future(it) and it.done() else it)
        for it in given
    ]
    return original(repeatable, **options)


def _has_lost_cancel(task: asyncio.Task[Any], earlier_count: int) -> bool:
    loop = running_loop()
    return loop is not None and task.cancelling() > earlier_count and loop.keeps_cancel()


async def _wait_for(original: Callable[..., Any], fut: Any, timeout: float | None) -> Any:
    """Python 3.11 drops a cancel that comes just as `fut` finishes."""
    task = asyncio.current_task() if running_loop() and timeout is not None else None
    if task is None:
        return await original(fut, timeout)
    count = task.cancelling()
    try:
        result = await original(fut, timeout)
    except Exception:
        if not _has_lost_cancel(task, count):
            raise
    else:
        if not _has_lost_cancel(task, count):
            return result
    raise asyncio.CancelledError


def _keep_cancels_in(group_class: Any) -> None:
    """A task group drops a cancel when it has errors to raise. The task is cancelled again."""
    enter, leave = group_class.__aenter__, group_class.__aexit__

    @wraps(enter)
    async def entering(group: Any) -> Any:
        if running_loop() and (task := asyncio.current_task()):
            group.earlier_cancel_count = task.cancelling()
        return await enter(group)

    @wraps(leave)
    async def leaving(group: Any, *exception: Any) -> Any:
        had_cancelled_parent = getattr(group, "_parent_cancel_requested", False)
        try:
            return await leave(group, *exception)
        except BaseExceptionGroup:
            count = getattr(group, "earlier_cancel_count", None)
            if count is not None and (task := asyncio.current_task()):
                # asyncio's group does not take back a cancel of its own that it made so late.
                has_cancelled_parent = getattr(group, "_parent_cancel_requested", False)
                if has_cancelled_parent != had_cancelled_parent and _has_lost_cancel(task, count):
                    task.uncancel()
                if not _is_in_cancelled_scope(group) and _has_lost_cancel(task, count):
                    task.uncancel()
                    task.cancel()
            raise

    group_class.__aenter__, group_class.__aexit__ = entering, leaving


def _is_in_cancelled_scope(group: Any) -> bool:
    """anyio repeats such a cancel by itself."""
    parent = getattr(getattr(group, "cancel_scope", None), "_parent_scope", None)
    return bool(getattr(parent, "_effectively_cancelled", False))


class _OrderedSet(dict[Any, None]):
    def add(self, member: object) -> None:
        self[member] = None

    def discard(self, member: object) -> None:
        self.pop(member, None)

    remove = discard


def _order_child_scopes(scope_class: Any) -> None:
    """anyio cancels the scopes inside a scope in the order of a set."""
    initialise = scope_class.__init__

    @wraps(initialise)
    def initialising(scope: Any, *args: Any, **kwargs: Any) -> None:
        initialise(scope, *args, **kwargs)
        if running_loop() and isinstance(getattr(scope, "_child_scopes", None), set):
            scope._child_scopes = _OrderedSet()

    scope_class.__init__ = initialising


def _keep_cancel_counts_apart(scope_class: Any) -> None:
    """An anyio scope may leave its cancels for its parent to take back, even in another task.

    That task would have a cancel of its own taken back instead.
    """
    leave = scope_class.__exit__

    @wraps(leave)
    def leaving(scope: Any, *exception: Any) -> Any:
        if getattr(scope, "_pending_uncancellations", 0) and running_loop():
            task, parent = scope._host_task, scope._parent_scope
            if parent is not None and parent._host_task is not task:
                for _ in range(scope._pending_uncancellations):
                    task.uncancel()
                scope._pending_uncancellations = 0
        return leave(scope, *exception)

    scope_class.__exit__ = leaving
