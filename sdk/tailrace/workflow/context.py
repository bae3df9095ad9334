"""What workflow code may know and do in place of the clock, chance and the outside world."""

import asyncio
import logging
import uuid
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass
from datetime import datetime
from random import Random
from typing import Any, TypeVar

from tailrace.converter import Duration, from_payload, to_payload, to_seconds
from tailrace.errors import FailureError, PayloadError, from_failure
from tailrace.runtime.commands import PATCH_MARKER, SIDE_EFFECT_MARKER, marker
from tailrace.runtime.loop import WorkflowLoop
from tailrace.runtime.run import current_run

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class ParentInfo:
    workflow_id: str
    run_id: str


@dataclass(frozen=True, slots=True)
class Info:
    """The run, as of the workflow task at hand."""

    namespace: str
    workflow_id: str
    run_id: str
    first_run_id: str
    continued_run_id: str | None
    workflow_type: str
    task_queue: str
    attempt: int
    start_time: datetime
    cron_schedule: str | None
    parent: ParentInfo | None
    memo: Mapping[str, Any]
    search_attributes: Mapping[str, Any]
    last_completion_result: Any
    """For a cron run: the result of the last one that completed."""
    last_failure: FailureError | None
    """For a retry or a cron run: how its predecessor failed."""
    history_length: int
    continue_as_new_suggested: bool


def info() -> Info:
    run = current_run()
    started = run.started
    parent, failure = started.get("parent"), started.get("continued_failure")
    return Info(
        namespace=run.namespace,
        workflow_id=run.workflow_id,
        run_id=run.run_id,
        first_run_id=started["first_run_id"],
        continued_run_id=started.get("continued_run_id"),
        workflow_type=started["workflow_type"],
        task_queue=started["task_queue"],
        attempt=started["attempt"],
        start_time=datetime.fromisoformat(started["event_time"]),
        cron_schedule=started.get("cron_schedule"),
        parent=ParentInfo(parent["workflow_id"], parent["run_id"]) if parent else None,
        memo=started.get("memo") or {},
        search_attributes=run.search_attributes,
        last_completion_result=started.get("last_completion_result"),
        last_failure=from_failure(failure) if failure else None,
        history_length=run.task_started["event_id"],
        continue_as_new_suggested=run.task_started["continue_as_new_suggested"],
    )


def in_workflow() -> bool:
    return isinstance(asyncio._get_running_loop(), WorkflowLoop)


def is_replaying() -> bool:
    """For logs and metrics only: code that branches on it does not replay."""
    return current_run().is_replaying


def now() -> datetime:
    """When the workflow task at hand started, in UTC."""
    return current_run().now


def time() -> float:
    return now().timestamp()


def random() -> Random:
    """The run's generator, which gives the same numbers on replay."""
    return current_run().random()


def uuid4() -> uuid.UUID:
    return uuid.UUID(int=random().getrandbits(128), version=4)


async def sleep(duration: Duration) -> None:
    """`asyncio.sleep`, which is a durable timer here too, for any kind of duration."""
    await asyncio.sleep(to_seconds(duration))


async def wait_condition(holds: Callable[[], object], *, timeout: Duration | None = None) -> None:
    """Returns once `holds()` is true, or raises the built-in `TimeoutError`."""
    if holds():
        return
    loop = current_run().loop
    if timeout is None:
        await loop.condition(holds)
        return
    try:
        async with asyncio.timeout(to_seconds(timeout)):
            await loop.condition(holds)
    except TimeoutError:
        # What was waited for may have come in the same task as the timer.
        if not holds():
            raise


def as_completed(awaitables: Iterable[Awaitable[T]]) -> Iterator[Awaitable[T]]:
    """`asyncio.as_completed`, which itself starts coroutines in an order that does not replay."""
    return asyncio.as_completed([asyncio.ensure_future(each) for each in awaitables])


def all_handlers_finished() -> bool:
    """Wait for this before the run ends, so that no signal or update is cut short."""
    return not current_run().handlers.running


def side_effect(function: Callable[[], T], result_type: type[T] | None = None) -> T:
    """Calls a quick function that cannot fail, and on replay gives what it returned.

    A result that is not plain JSON needs its `result_type`.
    """
    run = current_run()
    command = marker(SIDE_EFFECT_MARKER, {"id": run.next_id("side_effect")})
    details = command.wire["details"]
    run.commands.add(command)
    if run.is_replaying:
        recorded = run.recorded_marker(SIDE_EFFECT_MARKER, details["id"])
        if recorded is None:
            run.depart()
        details["result"] = recorded["result"]
    else:
        try:
            value = run.read_only("a side effect", function)
            details["result"] = to_payload(value)
            if result_type is None and details["result"] != value:
                raise PayloadError(f"Give side_effect a result_type for {type(value).__name__}.")
        except Exception as error:
            # A replay could not raise it again, so the code must not get to handle it.
            run.fail_task(error)
            raise
    result: T = from_payload(to_payload(details["result"]), result_type)
    return result


def patched(patch_id: str) -> bool:
    """Whether to take the new path: false only for a run that got here before the patch."""
    return _patch(patch_id, deprecated=False)


def deprecate_patch(patch_id: str) -> None:
    """Replaces `patched` once no run needs the old path. Later this call can go too."""
    _patch(patch_id, deprecated=True)


def _patch(patch_id: str, *, deprecated: bool) -> bool:
    run = current_run()
    if patch_id not in run.patches:
        run.check_writable()
        applies = not run.is_replaying or run.recorded_marker(PATCH_MARKER, patch_id) is not None
        run.patches[patch_id] = applies
        if applies:
            run.commands.add(marker(PATCH_MARKER, {"id": patch_id, "deprecated": deprecated}))
    return run.patches[patch_id]


def upsert_search_attributes(attributes: Mapping[str, Any]) -> None:
    """None removes an attribute."""
    run = current_run()
    changes = to_payload(dict(attributes))
    run.issue({"type": "UpsertWorkflowSearchAttributes", "search_attributes": changes})
    merged = run.search_attributes | changes
    run.search_attributes = {name: value for name, value in merged.items() if value is not None}


class _QuietLogger(logging.LoggerAdapter[logging.Logger]):
    """Adds `workflow_id` and `run_id` to each record, and says nothing again on replay."""

    def isEnabledFor(self, level: int) -> bool:  # noqa: N802
        return not (in_workflow() and is_replaying()) and super().isEnabledFor(level)

    def process(
        self, msg: Any, kwargs: MutableMapping[str, Any]
    ) -> tuple[Any, MutableMapping[str, Any]]:
        if in_workflow():
            run = current_run()
            names = {"workflow_id": run.workflow_id, "run_id": run.run_id}
            kwargs["extra"] = names | dict(kwargs.get("extra") or {})
        return msg, kwargs


logger = _QuietLogger(logging.getLogger("tailrace.workflow"))
