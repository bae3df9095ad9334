"""Runs workflow tasks and queries: bring the run up to date, run its code, reply.

A cached run is used only once the last event that it saw has been found, with the same time, in the
server's history. After a database's restore it is not, and the run is replayed from the start.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial

from tailrace.client import Client
from tailrace.converter import to_seconds
from tailrace.errors import ApiError, NotFoundError, PayloadError, to_failure
from tailrace.runtime.commands import NondeterminismError
from tailrace.runtime.replay import HistoryChangedError, Replay
from tailrace.runtime.run import Run
from tailrace.runtime.unwinding import Blocked
from tailrace.storable import checked_size
from tailrace.transport import quote
from tailrace.wire import Reply, WorkflowTask
from tailrace.worker.cache import RunCache
from tailrace.worker.early_tasks import EarlyTasks
from tailrace.worker.heartbeats import HeartbeatStarter
from tailrace.worker.local_activities import LocalActivities
from tailrace.worker.replies import Replies

MAX_PAGE_EVENTS = 1000

_log = logging.getLogger("tailrace.worker")


class WorkflowTasks:
    def __init__(
        self,
        client: Client,
        replies: Replies,
        cache: RunCache,
        early_tasks: EarlyTasks,
        new_replay: Callable[[], Replay],
        local_activities_of: Callable[[WorkflowTask, Run], LocalActivities],
    ) -> None:
        self._transport = client.transport
        self._codec = client.codec
        self._replies = replies
        self._cache = cache
        self._early_tasks = early_tasks
        self._heartbeats = HeartbeatStarter()
        self._new_replay = new_replay
        self._local_activities_of = local_activities_of

    async def handle(self, task: WorkflowTask) -> None:
        work = self._answer if task["query"] else self._advance
        cached = await self._cache.borrow(task["run_id"])
        replay, is_reusable = cached or self._new_replay(), False
        replay.is_confirmed = cached is None
        try:
            try:
                is_reusable = await work(task, replay)
            except HistoryChangedError:
                _log.info("%s: the server's history has changed: replaying it", task["workflow_id"])
                replay.dispose()
                replay = self._new_replay()
                is_reusable = await work(task, replay)
        finally:
            self._cache.give_back(task["run_id"], replay, is_reusable=is_reusable)

    async def _advance(self, task: WorkflowTask, replay: Replay) -> bool:
        """Returns whether the run is worth keeping."""
        if replay.started_event_id > task["previous_started_event_id"]:
            # Either this task is over, and its reply would be refused, or the run has gone back.
            if _is_older_than(task, replay):
                return False
            raise HistoryChangedError
        keep_alive = partial(self._heartbeat, task, asyncio.current_task(self._heartbeats.loop))
        heartbeats = self._heartbeats.start(to_seconds(task["task_timeout"]), keep_alive)
        try:
            reply = await self._run_code(task, replay)
        except HistoryChangedError:
            raise
        except (Exception, BaseExceptionGroup, Blocked) as error:
            cause = "nondeterminism" if isinstance(error, NondeterminismError) else "worker_failure"
            await self._fail(task, error, cause)
            return False
        else:
            self._early_tasks.note_ordinary_task(replay.run)
            return await self._complete(task, reply) and not replay.run.is_closing
        finally:
            # Only now, since a large completion may take longer than the task's timeout.
            self._heartbeats.stop(heartbeats)

    async def _run_code(self, task: WorkflowTask, replay: Replay) -> Reply:
        if self._codec:
            task = await self._codec.decode(task)
        started_event_id = task["started_event_id"]
        _confirm_by_task(task, replay)
        # Otherwise the task's events hold a completion without the records that it consumed.
        if replay.started_event_id == task["previous_started_event_id"] and replay.is_confirmed:
            replay.feed(task["events"], task["stream_slices"])
        while replay.next_event_id <= started_event_id or not replay.is_confirmed:
            if not await self._feed_page(task, replay, started_event_id + 1 - replay.next_event_id):
                raise RuntimeError(f"The history ends before event {started_event_id}.")
        replay.begin_task(started_event_id, task["stream_slices"])
        run = replay.run
        if run.local_activities:
            await self._local_activities_of(task, run).run_all()
        reply: Reply = {"task_token": task["task_token"], "commands": run.end_task()}
        if self._codec:
            reply = await self._codec.encode(reply)
        if run.flags:
            reply["flags"] = run.flags
        if run.definition.auto_upgrade:
            reply["auto_upgrade"] = True
        return reply

    async def _feed_page(
        self, task: WorkflowTask, replay: Replay, most: int = MAX_PAGE_EVENTS
    ) -> bool:
        """Returns whether there were any more events."""
        overlap = 0 if replay.is_confirmed else 1
        query = {
            "run_id": task["run_id"],
            "from_event_id": replay.next_event_id - overlap,
            "page_size": min(max(most, 0) + overlap, MAX_PAGE_EVENTS),
            "include_records": "true",
        }
        path = f"workflows/{quote(task['workflow_id'])}/history"
        try:
            page = await self._transport.get(path, query)
        except ApiError as error:
            if "next_event_id" in error.details and not replay.is_confirmed:
                # The history is now shorter than what the run has seen.
                raise HistoryChangedError from None
            raise
        replay.feed(page["events"], page["stream_slices"])
        if not replay.is_confirmed:
            raise HistoryChangedError
        return bool(page["events"])

    async def _heartbeat(self, task: WorkflowTask, handler: asyncio.Task[None] | None) -> None:
        body = {"task_token": task["task_token"]}
        try:
            await self._transport.call("POST", "workflow-tasks/heartbeat", body, retry_seconds=0)
        except ApiError as error:
            if isinstance(error, NotFoundError) and handler is not None:
                handler.cancel()

    async def _complete(self, task: WorkflowTask, reply: Reply) -> bool:
        try:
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

    async def _fail(self, task: WorkflowTask, error: BaseException, cause: str) -> None:
        failure = to_failure(error)
        _log.warning(
            "%s: attempt %d of a workflow task failed: %s",
            task["workflow_id"],
            task["attempt"],
            failure["message"],
            exc_info=None if isinstance(error, NondeterminismError | Blocked | ApiError) else error,
        )
        if isinstance(error, ApiError):
            failure = {"message": error.message, "type": error.reason}
        with suppress(NotFoundError):
            reply: Reply = {"task_token": task["task_token"], "failure": failure, "cause": cause}
            await self._replies.send("workflow", "fail", reply)

    async def _answer(self, task: WorkflowTask, replay: Replay) -> bool:
        """Returns whether the run is worth keeping: a handler that raised may have changed it."""
        assert task["query"] is not None
        reply: Reply = {"task_token": task["task_token"]}
        try:
            _confirm_by_task(task, replay)
            while replay.started_event_id < task["started_event_id"] or not replay.is_confirmed:
                if not await self._feed_page(task, replay):
                    replay.settle()
                    break
            query = await self._codec.decode(task["query"]) if self._codec else task["query"]
            result = replay.run.query(query)
            checked_size(result, replay.run.settings.max_payload_bytes)
            await self._replies.send("workflow", "answer", {**reply, "result": result})
        except HistoryChangedError:
            raise
        except (Exception, Blocked) as error:
            await self._replies.send("workflow", "answer", {**reply, "failure": to_failure(error)})
            return False
        return True


def _confirm_by_task(task: WorkflowTask, replay: Replay) -> None:
    if not replay.is_confirmed and (time := task.get("previous_started_time")):
        replay.confirm(task["previous_started_event_id"], time)


def _is_older_than(task: WorkflowTask, replay: Replay) -> bool:
    """Whether the task started no later than the last one that the code has run."""
    last = task["events"][-1] if task["events"] else None
    if last is None or last["event_id"] != task["started_event_id"]:
        return False
    return datetime.fromisoformat(last["event_time"]) <= replay.run.now
