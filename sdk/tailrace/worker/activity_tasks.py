"""Runs activity tasks, keeps them alive, and reports how they ended."""

import asyncio
import logging
from typing import Any

from tailrace.converter import to_seconds
from tailrace.errors import (
    ApiError,
    ApplicationError,
    CancelledError,
    NotFoundError,
    PayloadError,
    to_failure,
)
from tailrace.runtime.commands import Wire
from tailrace.transport import Transport
from tailrace.worker.attempt import Activities, Attempt, CompleteAsyncError
from tailrace.worker.pulse import Pulse
from tailrace.worker.replies import Replies

_log = logging.getLogger("tailrace.worker")


class ActivityTasks:
    def __init__(self, transport: Transport, replies: Replies, activities: Activities) -> None:
        self._transport = transport
        self._replies = replies
        self._activities = activities
        self._attempts: set[Attempt] = set()

    def stop_all(self) -> None:
        for attempt in self._attempts:
            attempt.stop("shutdown")

    async def handle(self, task: Wire) -> None:
        attempt = Attempt(self._transport, task, {"task_token": task["task_token"]})
        timeout = task.get("heartbeat_timeout")
        self._attempts.add(attempt)
        try:
            with Pulse(timeout and to_seconds(timeout), _Heartbeat(attempt)) as pulse:
                attempt.on_details = pulse.hurry
                await self._run(attempt)
        finally:
            self._attempts.remove(attempt)

    async def _run(self, attempt: Attempt) -> None:
        try:
            try:
                result = await attempt.call(self._activities.named(attempt.task["activity_type"]))
            except CompleteAsyncError:
                return
            except (Exception, BaseExceptionGroup, asyncio.CancelledError) as error:
                await self._report(attempt, error)
            else:
                await self._replies.complete("activity", attempt.credentials | {"result": result})
        except (ApiError, PayloadError) as refusal:
            if isinstance(refusal, ApiError) and refusal.status not in (400, 413):
                raise
            attempt.details = None
            await self._fail(attempt, unstorable(refusal))

    async def _report(self, attempt: Attempt, error: BaseException) -> None:
        is_cancelled = isinstance(error, asyncio.CancelledError | CancelledError)
        if attempt.stop_cause == "superseded":
            return
        if is_cancelled and attempt.stop_cause == "requested":
            details = error.details if isinstance(error, CancelledError) else None
            reply = attempt.credentials | {"details": details}
            await self._replies.send("activity", "cancel", reply)
        elif is_cancelled and attempt.stop_cause == "shutdown":
            stopped = ApplicationError("The worker was stopped.", type="WorkerShutdown")
            await self._fail(attempt, stopped)
        else:
            await self._fail(attempt, error)

    async def _fail(self, attempt: Attempt, error: BaseException) -> None:
        log_failure(attempt, error)
        reply = attempt.credentials | {"failure": to_failure(error)}
        if attempt.details is not None:
            reply["details"] = attempt.details
        await self._replies.send("activity", "fail", reply)


def unstorable(refusal: Exception) -> ApplicationError:
    """The same code would give the same outcome again. Only a proxy's limit may yet be raised."""
    is_proxys = isinstance(refusal, ApiError) and refusal.reason == "proxy_body_limit"
    message = f"The activity's outcome cannot be stored: {refusal}"
    return ApplicationError(message, type="PayloadError", non_retryable=not is_proxys)


def log_failure(attempt: Attempt, error: BaseException) -> None:
    """An `ApplicationError` is raised on purpose, so it gets no traceback."""
    task = attempt.task
    _log.warning(
        "%s: attempt %d of %s failed: %s",
        task["workflow_id"] or task["activity_id"],
        task["attempt"],
        task["activity_type"],
        error,
        exc_info=None if isinstance(error, ApplicationError) else error,
    )


class _Heartbeat:
    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._settled_details: Any = None

    async def __call__(self) -> None:
        attempt = self._attempt
        details = attempt.details
        news = {} if details is self._settled_details else {"details": details}
        try:
            answer = await attempt.transport.call(
                "POST", "activity-tasks/heartbeat", attempt.credentials | news, retry_seconds=0
            )
        except NotFoundError:
            attempt.stop("superseded")
        except ApiError as error:
            if error.status in (400, 413):
                self._settled_details = details
                _log.warning(
                    "%s: heartbeat details were refused: %s", attempt.task["run_id"], error
                )
        else:
            self._settled_details = details
            if answer["cancel_requested"]:
                attempt.stop("requested")
