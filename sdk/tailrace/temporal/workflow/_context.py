"""What workflow code uses in place of the clock, chance and the outside world."""

import asyncio
import logging
import uuid
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, MutableMapping
from dataclasses import replace
from datetime import timedelta
from hashlib import sha256
from random import Random
from typing import Any, TypeVar

from tailrace import workflow as _sdk
from tailrace.runtime.run import current_run
from tailrace.temporal._failures import is_failure
from tailrace.temporal._logging import InfoLogger
from tailrace.temporal.common import MetricMeter
from tailrace.temporal.converter import PayloadConverter
from tailrace.temporal.workflow._info import info
from tailrace.temporal.workflow._state import current
from tailrace.workflow import ContinueAsNewError as ContinueAsNewError
from tailrace.workflow import NondeterminismError as NondeterminismError
from tailrace.workflow import in_workflow as in_workflow
from tailrace.workflow import now as now
from tailrace.workflow import random as random
from tailrace.workflow import time as time
from tailrace.workflow import uuid4 as uuid4

_T = TypeVar("_T")
ReadOnlyContextError = _sdk.ReadOnlyError

_LOGGED = ("attempt", "namespace", "run_id", "task_queue", "workflow_id", "workflow_type")


def time_ns() -> int:
    """`now()`, in nanoseconds since the epoch."""
    return round(time() * 1_000_000) * 1000


def uuid7() -> uuid.UUID:
    """A UUID that sorts by `now()`, with the rest from the run's generator."""
    stamp = (time_ns() // 1_000_000) << 80 | 7 << 76 | 0b10 << 62
    return uuid.UUID(int=stamp | random().getrandbits(12) << 64 | random().getrandbits(62))


def random_seed() -> int:
    """A number that is the same on every replay of the run."""
    return int.from_bytes(sha256(current_run().run_id.encode()).digest()[:8])


def new_random(name: str | None = None) -> Random:
    """A generator of its own, seeded by `random_seed()` and `name`."""
    return Random(f"{random_seed()} {name}" if name else random_seed())


async def sleep(duration: float | timedelta, *, summary: str | None = None) -> None:
    """Waits on a durable timer."""
    await _sdk.sleep(duration, summary=summary)


async def wait_condition(
    fn: Callable[[], object],
    *,
    timeout: timedelta | float | None = None,
    timeout_summary: str | None = None,
) -> None:
    """Returns once `fn` gives true, or raises the built-in `TimeoutError` after `timeout`."""
    if fn():
        # The SDK would go straight on. Temporal lets all the code that is ready run first.
        await current_run().loop.condition(lambda: True)
    await _sdk.wait_condition(fn, timeout=timeout, timeout_summary=timeout_summary)


async def wait(
    fs: Iterable[Any], *, timeout: float | None = None, return_when: str = asyncio.ALL_COMPLETED
) -> tuple[list[Any], list[Any]]:
    """`asyncio.wait`, but it gives lists, in the order of `fs`."""
    return await _sdk.wait(fs, timeout=timeout, return_when=return_when)


def as_completed(
    fs: Iterable[Awaitable[_T]], *, timeout: float | None = None
) -> Iterator[Awaitable[_T]]:
    """`asyncio.as_completed`."""
    return _sdk.as_completed(fs, timeout=timeout)


def patched(id: str) -> bool:
    """Whether to take the new path of the change `id`."""
    return _sdk.patched(id)


def deprecate_patch(id: str) -> None:
    """Replaces `patched(id)` once no run needs the old path."""
    _sdk.deprecate_patch(id)


def is_failure_exception(err: BaseException) -> bool:
    """Whether `err` would fail the workflow, and not only its task."""
    is_cancel = isinstance(err, asyncio.CancelledError)
    return not is_cancel and is_failure(err, current().failure_exception_types)


def payload_converter() -> PayloadConverter:
    """The worker's converter, for reading a `RawValue` or a header."""
    return current().values.converter


def extern_functions() -> Mapping[str, Callable[..., Any]]:
    """The functions that the worker's interceptors registered."""
    return current().settings.extern_functions


def metric_meter() -> MetricMeter:
    """The runtime's meter. It records nothing during a replay."""
    meter, run = current().settings.meter, current_run()
    names = {it: getattr(info(), it) for it in ("namespace", "task_queue", "workflow_type")}
    live = replace(meter, _sink=lambda *value: None if run.is_replaying else meter._sink(*value))
    return live.with_additional_attributes(names)


class LoggerAdapter(InfoLogger):
    """Adds the run's names to each message and record, and says nothing again on replay."""

    workflow_info_on_message = True
    workflow_info_on_extra = True
    full_workflow_info_on_extra = False
    log_during_replay = False
    disable_sandbox = False

    def isEnabledFor(self, level: int) -> bool:
        is_repeat = in_workflow() and _sdk.is_replaying() and not self.log_during_replay
        return not is_repeat and super().isEnabledFor(level)

    def process(
        self, msg: Any, kwargs: MutableMapping[str, Any]
    ) -> tuple[Any, MutableMapping[str, Any]]:
        if not in_workflow():
            return msg, kwargs
        run = info()
        names = {name: getattr(run, name) for name in _LOGGED}
        if update := _sdk.current_update_info():
            names |= {"update_id": update.id, "update_name": update.name}
        return self._with_info("workflow", run, names, msg, kwargs)

    def unsafe_disable_sandbox(self, value: bool = True) -> None:
        """There is no sandbox, so this changes nothing."""
        self.disable_sandbox = value


logger = LoggerAdapter(logging.getLogger("tailrace.temporal.workflow"), None)
