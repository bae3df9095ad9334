"""Runs activity tasks, keeps them alive, and reports how they ended."""

import asyncio
import logging
import time
from functools import partial
from typing import Any

from tailrace.attempt import Activity, Attempt, CompleteAsyncError, unstorable
from tailrace.client import Client
from tailrace.codecs import CodecError
from tailrace.converter import to_seconds
from tailrace.errors import (
    ApiError,
    ApplicationError,
    CancelledError,
    NotFoundError,
    leaves_of,
    to_failure,
)
from tailrace.latch import Latch
from tailrace.wire import ActivityTask, Reply
from tailrace.worker.activities import Activities
from tailrace.worker.early_tasks import EarlyTasks
from tailrace.worker.heartbeats import HeartbeatStarter
from tailrace.worker.replies import Replies

_log = logging.getLogger("tailrace.worker")


class ActivityTasks:
    def __init__(
        self,
        client: Client,
        replies: Replies,
        early_tasks: EarlyTasks,
        activities: Activities,
        worker_shutdown: Latch,
    ) -> None:
        self._client = client
        self._replies = replies
        self._early_tasks = early_tasks
        self._activities = activities
        self._worker_shutdown = worker_shutdown
        self._attempts: set[Attempt] = set()
        self._heartbeats = HeartbeatStarter()

    def stop_all(self) -> None:
        for attempt in self._attempts:
            attempt.stop("shutdown")

    async def handle(self, task: ActivityTask) -> None:
        credentials: Reply = {"task_token": task["task_token"]}
        attempt = Attempt(
            self._client, task, credentials, self._worker_shutdown, self._heartbeats.loop
        )
        try:
            activity = self._activities.named(task["activity_type"])
        except ApplicationError as unknown:
            await self._fail(attempt, unknown)
            return
        timeout = task.get("heartbeat_timeout")
        timeout_seconds = to_seconds(timeout) if timeout else None
        is_automatic = activity.definition.auto_heartbeat
        on_silence = None if is_automatic else partial(attempt.stop, "timed_out")
        self._attempts.add(attempt)
        heartbeats = self._heartbeats.start(timeout_seconds, _Heartbeat(attempt), on_silence)
        attempt.on_details = heartbeats.hurry
        try:
            await self._run(attempt, activity)
        finally:
            self._heartbeats.stop(heartbeats)
            self._attempts.remove(attempt)
            attempt.on_details = None

    async def _run(self, attempt: Attempt, activity: Activity) -> None:
        start_time = time.monotonic()
        try:
            try:
                if codec := self._client.codec:
                    attempt.task = await codec.decode(attempt.task)
                result = await attempt.call(activity)
            except CompleteAsyncError:
                return
            except (Exception, BaseExceptionGroup, asyncio.CancelledError) as error:
                await self._report(attempt, error)
            else:
                reply: Reply = {**attempt.credentials, "result": result}
                await self._early_tasks.complete(attempt.task, reply, start_time)
        except CodecError as error:
            attempt.details = None
            await self._fail(attempt, error)
        except ApiError as refusal:
            if refusal.status not in (400, 413):
                raise
            attempt.details = None
            # A proxy's limit is not the server's, and may be raised before the next attempt.
            is_final = refusal.reason != "proxy_body_limit"
            await self._fail(attempt, unstorable(refusal) if is_final else refusal)

    async def _report(self, attempt: Attempt, error: BaseException) -> None:
        leaves = leaves_of(error)
        is_cancelled = all(isinstance(it, asyncio.CancelledError | CancelledError) for it in leaves)
        if attempt.stop_cause in ("timed_out", "run_closed", "superseded"):
            return
        if is_cancelled and attempt.stop_cause == "requested":
            details = to_failure(leaves[0], max_causes=0).get("details")
            reply: Reply = {**attempt.credentials, "details": details}
            await self._replies.send("activity", "cancel", reply)
        elif is_cancelled and attempt.stop_cause == "shutdown":
            stopped = ApplicationError("The worker was stopped.", type="WorkerShutdown")
            await self._fail(attempt, stopped)
        else:
            await self._fail(attempt, error)

    async def _fail(self, attempt: Attempt, error: BaseException) -> None:
        reply: Reply = {**attempt.credentials, "failure": to_failure(error)}
        log_failure(attempt, error, reply["failure"]["message"])
        if attempt.details is not None:
            try:
                await self._replies.send("activity", "fail", {**reply, "details": attempt.details})
                return
            except ApiError as refusal:
                # The failure matters more than the details that were to go with it.
                if refusal.status not in (400, 413):
                    raise
        await self._replies.send("activity", "fail", reply)


def log_failure(attempt: Attempt, error: BaseException, message: str) -> None:
    """An `ApplicationError` is raised on purpose, so it gets no traceback."""
    task = attempt.task
    _log.warning(
        "%s: attempt %d of %s failed: %s",
        task["workflow_id"] or task["activity_id"],
        task["attempt"],
        task["activity_type"],
        message,
        exc_info=None if isinstance(error, ApplicationError) else error,
    )


class _Heartbeat:
    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._settled_details: Any = None

    async def __call__(self) -> None:
        attempt = self._attempt
        details = attempt.details
        body = attempt.credentials.copy()
        if details is not self._settled_details:
            body["details"] = details
        try:
            answer = await attempt.client.transport.call(
                "POST", "activity-tasks/heartbeat", body, retry_seconds=0
            )
        except NotFoundError as over:
            cause = over.details.get("cause")
            attempt.stop(cause if cause in ("timed_out", "run_closed") else "superseded")
        except (ApiError, CodecError) as error:
            if isinstance(error, CodecError) or error.status in (400, 413):
                self._settled_details = details
                _log.warning(
                    "%s: heartbeat details were refused: %s", attempt.task["run_id"], error
                )
        else:
            self._settled_details = details
            if answer["cancel_requested"]:
                attempt.stop("requested")
