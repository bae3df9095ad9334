"""What workflow code may know and do in place of the clock, chance and the outside world."""

import asyncio
import logging
import uuid
from collections.abc import Awaitable, Callable, Iterable, Iterator, MutableMapping
from contextvars import copy_context
from datetime import datetime
from functools import partial
from random import Random
from typing import Any, TypeVar

from tailrace.converter import Duration, from_payload, to_payload, to_payload_unchecked, to_seconds
from tailrace.errors import PayloadError
from tailrace.runtime.commands import PATCH_MARKER, SIDE_EFFECT_MARKER, marker
from tailrace.runtime.loop import creation_order, running_loop
from tailrace.runtime.run import current_run
from tailrace.storable import checked_size
from tailrace.wire import MarkerDetails
from tailrace.workflow.options import summary_of

T = TypeVar("T")
Future = TypeVar("Future", bound=asyncio.Future[Any])


def in_workflow() -> bool:
    """Whether the caller is workflow code."""
    return running_loop() is not None


def is_replaying() -> bool:
    """For logs and metrics only: code that branches on it does not replay."""
    return current_run().is_replaying


def now() -> datetime:
    """When the workflow task at hand started, in UTC."""
    return current_run().now


def time() -> float:
    """`now()`, in seconds since the epoch."""
    return now().timestamp()


def random() -> Random:
    """The run's generator, which gives the same numbers on replay."""
    return current_run().random()


def uuid4() -> uuid.UUID:
    """A UUID from the run's generator, so one more draw from `random()` changes later ones."""
    return uuid.UUID(int=random().getrandbits(128), version=4)


async def sleep(duration: Duration, *, summary: str | None = None) -> None:
    """Waits for `duration` on a durable timer, which the dashboard labels with `summary`."""
    if (seconds := to_seconds(duration)) > 0:
        current_run().timer_summary = summary_of(summary)
    await asyncio.sleep(seconds)


async def wait_condition(
    holds: Callable[[], object],
    *,
    timeout: Duration | None = None,
    timeout_summary: str | None = None,
) -> None:
    """Returns once a condition is true.

    Args:
        holds: Called whenever the run has nothing else to do. It must change nothing.
        timeout: After this long, the built-in `TimeoutError` is raised.
        timeout_summary: A label for the timeout's timer, which the dashboard shows.
    """
    if holds():
        return
    run = current_run()
    holds_here = partial(copy_context().run, holds)
    if timeout is None:
        await run.loop.condition(holds_here)
        return
    if (seconds := to_seconds(timeout)) > 0:
        run.timer_summary = summary_of(timeout_summary)
    try:
        async with asyncio.timeout(seconds):
            await run.loop.condition(holds_here)
    except TimeoutError:
        # What was waited for may have come in the same task as the timer.
        if not holds():
            raise


async def wait(
    futures: Iterable[Future],
    *,
    timeout: Duration | None = None,
    return_when: str = asyncio.ALL_COMPLETED,
) -> tuple[list[Future], list[Future]]:
    """`asyncio.wait`, but it gives the done and the pending as lists, in the order given.

    Args:
        futures: Tasks, futures and handles. A set is taken in the order of their creation.
        timeout: After this long it returns what is done so far.
        return_when: `asyncio.ALL_COMPLETED`, `FIRST_COMPLETED` or `FIRST_EXCEPTION`.
    """
    given = list(dict.fromkeys(futures))
    if isinstance(futures, set | frozenset):
        given.sort(key=creation_order)
    seconds = None if timeout is None else to_seconds(timeout)
    done, _ = await asyncio.wait(given, timeout=seconds, return_when=return_when)
    return [it for it in given if it in done], [it for it in given if it not in done]


def as_completed(
    awaitables: Iterable[Awaitable[T]], *, timeout: Duration | None = None
) -> Iterator[Awaitable[T]]:
    """`asyncio.as_completed` of `awaitables`, with any kind of duration as its `timeout`."""
    seconds = None if timeout is None else to_seconds(timeout)
    return asyncio.as_completed([asyncio.ensure_future(it) for it in awaitables], timeout=seconds)


def side_effect(function: Callable[[], T], result_type: type[T] | None = None) -> T:
    """Calls a quick `function` that cannot fail, and on replay gives what it returned.

    A result that is not plain JSON needs its `result_type`.
    """
    run = current_run()
    details: MarkerDetails = {"id": run.next_id("side_effect")}
    run.commands.add(marker(SIDE_EFFECT_MARKER, details))
    if run.is_replaying:
        recorded = run.markers.get((SIDE_EFFECT_MARKER, details["id"]))
        if recorded is None:
            run.fail_replay()
        details["result"] = recorded["result"]
    else:
        try:
            value = run.read_only("a side effect", copy_context().run, function)
            details["result"] = to_payload(value, result_type)
            if result_type is None and details["result"] != value:
                raise PayloadError(f"Give side_effect a result_type for {type(value).__name__}.")
            checked_size(details, run.settings.max_payload_bytes)
        except Exception as error:
            # A replay could not raise it again, so the code must not get to handle it.
            run.fail_task(error)
            raise
    result: T = from_payload(to_payload_unchecked(details["result"]), result_type)
    return result


def patched(patch_id: str) -> bool:
    """Whether to take the new path of the change `patch_id`.

    It is false only for a run that got here before the change.
    """
    return _patch(patch_id, deprecated=False)


def deprecate_patch(patch_id: str) -> None:
    """Replaces `patched(patch_id)` once no run needs the old path. Later this can go too."""
    _patch(patch_id, deprecated=True)


def _patch(patch_id: str, *, deprecated: bool) -> bool:
    run = current_run()
    if patch_id not in run.patches:
        run.check_writable()
        applies = not run.is_repeat or (PATCH_MARKER, patch_id) in run.markers
        run.patches[patch_id] = applies
        if applies:
            run.commands.add(marker(PATCH_MARKER, {"id": patch_id, "deprecated": deprecated}))
    return run.patches[patch_id]


class _QuietLogger(logging.LoggerAdapter[logging.Logger]):
    """Adds `workflow_id` and `run_id` to each record, and says nothing again on replay."""

    def isEnabledFor(self, level: int) -> bool:  # noqa: N802
        return super().isEnabledFor(level) and not (in_workflow() and is_replaying())

    def process(
        self, msg: Any, kwargs: MutableMapping[str, Any]
    ) -> tuple[Any, MutableMapping[str, Any]]:
        if in_workflow():
            run = current_run()
            names = {"workflow_id": run.workflow_id, "run_id": run.run_id}
            kwargs["extra"] = names | dict(kwargs.get("extra") or {})
        return msg, kwargs


logger = _QuietLogger(logging.getLogger("tailrace.workflow"))
