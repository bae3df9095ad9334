"""Runs workflow tasks and queries: bring the run up to date, run its code, reply."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from tailrace.converter import to_seconds
from tailrace.errors import ApiError, NotFoundError, PayloadError, to_failure
from tailrace.runtime.commands import NondeterminismError, Wire
from tailrace.runtime.replay import Replay
from tailrace.runtime.watchdog import Blocked
from tailrace.transport import Transport, quote
from tailrace.worker.cache import RunCache
from tailrace.worker.local_activities import LocalActivities
from tailrace.worker.pulse import Pulse
from tailrace.worker.replies import Replies

MAX_PAGE_EVENTS = 1000

_log = logging.getLogger("tailrace.worker")


class WorkflowTasks:
    def __init__(
        self,
        transport: Transport,
        replies: Replies,
        cache: RunCache,
        new_replay: Callable[[], Replay],
        local_activities_of: Callable[[Wire], LocalActivities],
    ) -> None:
        self._transport = transport
        self._replies = replies
        self._cache = cache
        self._new_replay = new_replay
        self._local_activities_of = local_activities_of

    async def handle(self, task: Wire) -> None:
        replay = await self._cache.borrow(task["run_id"]) or self._new_replay()
        is_sound = False
        try:
            if task["query"]:
                is_sound = await self._answer(task, replay)
            # A run that has moved on has left this task behind, and would refuse its reply.
            elif replay.started_event_id <= task["previous_started_event_id"]:
                is_sound = await self._advance(task, replay)
        finally:
            self._cache.give_back(task["run_id"], replay, is_sound=is_sound)

    async def _advance(self, task: Wire, replay: Replay) -> bool:
        """Returns whether the run is worth keeping."""
        keep_alive = partial(self._heartbeat, task, asyncio.current_task())
        try:
            with Pulse(to_seconds(task["task_timeout"]), keep_alive):
                commands = await self._run_code(task, replay)
        except (Exception, BaseExceptionGroup, Blocked) as error:
            cause = "nondeterminism" if isinstance(error, NondeterminismError) else "worker_failure"
            await self._fail(task, error, cause)
            return False
        return await self._complete(task, commands) and not replay.run.is_closing

    async def _run_code(self, task: Wire, replay: Replay) -> list[Wire]:
        started_event_id = task["started_event_id"]
        # Otherwise the task's events hold a completion without the records that it consumed.
        if replay.started_event_id == task["previous_started_event_id"]:
            replay.feed(task["events"], task["stream_slices"])
        while replay.next_event_id <= started_event_id:
            if not await self._feed_page(task, replay, started_event_id + 1 - replay.next_event_id):
                raise RuntimeError(f"The history ends before event {started_event_id}.")
        replay.begin_task(started_event_id, task["stream_slices"])
        if replay.run.local_activities:
            await self._local_activities_of(task).run_all(replay.run)
        return replay.run.end_task()

    async def _feed_page(self, task: Wire, replay: Replay, most: int = MAX_PAGE_EVENTS) -> bool:
        """Returns whether there were any more events."""
        query = {
            "run_id": task["run_id"],
            "from_event_id": replay.next_event_id,
            "page_size": min(most, MAX_PAGE_EVENTS),
            "include_records": "true",
        }
        page = await self._transport.get(f"workflows/{quote(task['workflow_id'])}/history", query)
        replay.feed(page["events"], page["stream_slices"])
        return bool(page["events"])

    async def _heartbeat(self, task: Wire, handler: asyncio.Task[None] | None) -> None:
        body = {"task_token": task["task_token"]}
        try:
            await self._transport.call("POST", "workflow-tasks/heartbeat", body, retry_seconds=0)
        except ApiError as error:
            if isinstance(error, NotFoundError) and handler is not None:
                handler.cancel()

    async def _complete(self, task: Wire, commands: list[Wire]) -> bool:
        try:
            reply = {"task_token": task["task_token"], "commands": commands}
            await self._replies.complete("workflow", reply)
        except PayloadError as error:
            await self._fail(task, error, "worker_failure")
        except ApiError as error:
            if error.status in (400, 413):
                # If the engine read the commands it has failed the task, and this changes nothing.
                cause = "payload_too_large" if error.status == 413 else "worker_failure"
                await self._fail(task, error, cause)
            elif error.reason != "unhandled_command":
                raise
        else:
            return True
        return False

    async def _fail(self, task: Wire, error: BaseException, cause: str) -> None:
        _log.warning(
            "%s: attempt %d of a workflow task failed: %s",
            task["workflow_id"],
            task["attempt"],
            error,
            exc_info=None if isinstance(error, NondeterminismError | Blocked | ApiError) else error,
        )
        failure = to_failure(error)
        if isinstance(error, ApiError):
            failure = {"message": error.message, "type": error.reason}
        with suppress(NotFoundError):
            reply = {"task_token": task["task_token"], "failure": failure, "cause": cause}
            await self._replies.send("workflow", "fail", reply)

    async def _answer(self, task: Wire, replay: Replay) -> bool:
        """Returns whether the run is worth keeping: a handler that raised may have changed it."""
        reply = {"task_token": task["task_token"]}
        try:
            while replay.started_event_id < task["started_event_id"]:
                if not await self._feed_page(task, replay):
                    replay.settle()
                    break
            result = replay.run.query(task["query"]["name"], task["query"].get("input"))
            await self._replies.send("workflow", "answer", reply | {"result": result})
        except (Exception, Blocked) as error:
            await self._replies.send("workflow", "answer", reply | {"failure": to_failure(error)})
            return False
        return True
