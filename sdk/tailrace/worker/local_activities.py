"""Runs a workflow task's local activities, with their timeouts and retries.

While they run, the task holds back its commands and the run's signals. So a long backoff, any
activity asked for late in the task, and one whose outcome the task has no room for, are handed back
to the workflow to wait for on a timer.
"""

import asyncio
import math
import time
from datetime import UTC, datetime

from tailrace import errors
from tailrace.attempt import Activity, Attempt, unstorable
from tailrace.client import Client
from tailrace.converter import MAX_PAYLOAD_BYTES, RetryPolicy, to_payload_unchecked, to_seconds
from tailrace.durations import LONGEST_SECONDS
from tailrace.errors import ApiError, PayloadError, to_failure
from tailrace.latch import Latch
from tailrace.runtime.run import Run
from tailrace.runtime.state import LocalActivity
from tailrace.storable import checked_size
from tailrace.wire import ActivityTask, Failure, MarkerDetails, Reply, WorkflowTask
from tailrace.worker.activities import Activities
from tailrace.worker.activity_tasks import log_failure

MAX_BACKOFF_IN_TASK_SECONDS = 1.0
# Past any of these, a task starts no more attempts.
MAX_TASK_SECONDS = 5.0
MAX_TASK_OUTCOMES = 500
MAX_TASK_OUTCOME_BYTES = 1024 * 1024
NEXT_TASK_SECONDS = 0.001
MAX_RETRIED_MESSAGE_CHARACTERS = 300


def _in_brief(failure: Failure) -> Failure:
    """What a marker says of an attempt that was retried, for a person who reads the history."""
    message = failure["message"]
    if len(message) > MAX_RETRIED_MESSAGE_CHARACTERS:
        message = f"{message[:MAX_RETRIED_MESSAGE_CHARACTERS]}…"
    return {"message": message, "type": failure.get("type")}


def backoff_seconds(policy: RetryPolicy, attempt: int, failure: Failure) -> float | None:
    """How long to wait after `attempt` failed, or None if it is not to be retried."""
    if failure.get("non_retryable") or failure["type"] in policy.non_retryable_error_types:
        return None
    if 0 < policy.maximum_attempts <= attempt:
        return None
    if delay := failure.get("next_retry_delay"):
        return to_seconds(delay)
    first = to_seconds(policy.initial_interval)
    longest = to_seconds(policy.maximum_interval or 100 * first)
    try:
        return min(first * float(policy.backoff_coefficient) ** (attempt - 1), longest)
    except OverflowError:
        return longest


class LocalActivities:
    """Those of one workflow task."""

    def __init__(
        self,
        client: Client,
        activities: Activities,
        slots: asyncio.Semaphore,
        worker_shutdown: Latch,
        task: WorkflowTask,
        run: Run,
    ) -> None:
        self._client = client
        self._worker_shutdown = worker_shutdown
        self._workflow = run
        self._activities = activities
        self._slots = slots
        self._task = task
        self._start_time = time.monotonic()
        self._outcome_count = 0
        self._outcome_bytes = 0

    async def run_all(self) -> None:
        """Hands each outcome to the code as it comes, until the code waits for no more."""
        run = self._workflow
        running: dict[LocalActivity, asyncio.Task[MarkerDetails]] = {}
        finished = asyncio.Queue[LocalActivity]()

        def start(request: LocalActivity) -> None:
            activity = self._activities.named(request.activity_type)
            running[request] = asyncio.create_task(self._run(request, activity))
            running[request].add_done_callback(lambda _: finished.put_nowait(request))

        try:
            while run.local_activities and not run.is_closing:
                for request in run.changed_local_activities:
                    if run.local_activities.get(request.id) is request:
                        start(request)
                    elif request in running:
                        running.pop(request).cancel()
                run.changed_local_activities.clear()
                if (request := await finished.get()) in running:
                    self._outcome_count += 1
                    run.finish_local_activity(request, running.pop(request).result())
        finally:
            for unwanted in running.values():
                unwanted.cancel()

    @property
    def _is_task_full(self) -> bool:
        return (
            time.monotonic() - self._start_time > MAX_TASK_SECONDS
            or self._outcome_count >= MAX_TASK_OUTCOMES
            or self._outcome_bytes >= MAX_TASK_OUTCOME_BYTES
        )

    async def _run(self, request: LocalActivity, activity: Activity) -> MarkerDetails:
        """Gives the details of the marker that records it."""
        remaining = math.inf if request.remaining_seconds is None else request.remaining_seconds
        late_seconds = time.monotonic() - self._start_time if request.attempt == 1 else 0
        deadline = self._start_time + late_seconds + remaining
        number, streams = request.attempt, set(request.streams)
        pause: float | None = NEXT_TASK_SECONDS
        earlier: MarkerDetails = {}
        while not self._is_task_full:
            attempt = self._attempt(request, number)
            async with self._slots:
                if self._is_task_full:
                    break
                outcome = await self._call(attempt, activity, request.attempt_seconds, deadline)
            written = {each.path for each in attempt.writers if each.next_offset is not None}
            pause = None
            if failure := outcome.get("failure"):
                pause = backoff_seconds(request.retry_policy, number, failure)
            if pause is None or time.monotonic() + pause >= deadline:
                if details := self._admit(request, {**earlier, **outcome, "attempt": number}):
                    await self._withdraw_earlier_attempts(attempt, streams - written)
                    return details
                pause = NEXT_TASK_SECONDS
            if failure:
                earlier = {"last_failure": _in_brief(failure)}
            number += 1
            streams |= {writer.path for writer in attempt.writers}
            if pause > MAX_BACKOFF_IN_TASK_SECONDS or self._is_task_full:
                break
            await asyncio.sleep(pause)
            pause = NEXT_TASK_SECONDS
        return {
            **earlier,
            "attempt": number - 1,
            # A sleep of zero would start no timer, and so no further task.
            "retry_in_seconds": pause or NEXT_TASK_SECONDS,
            "late_seconds": round(late_seconds, 6),
            "streams": sorted(streams),
        }

    def _admit(self, request: LocalActivity, outcome: MarkerDetails) -> MarkerDetails | None:
        """None if the task has no room left: a marker that the server refused would fail it."""
        try:
            size_bytes = checked_size(outcome | request.identity, self._client.max_payload_bytes)
        except PayloadError as error:
            return {"attempt": outcome["attempt"], "failure": to_failure(unstorable(error))}
        self._outcome_bytes += size_bytes
        is_first = self._outcome_bytes == size_bytes
        return outcome if is_first or self._outcome_bytes <= MAX_PAYLOAD_BYTES else None

    def _attempt(self, request: LocalActivity, number: int) -> Attempt:
        started, now = self._workflow.started, datetime.now(UTC).isoformat()
        # A copy, so that one attempt's changes to its arguments do not reach the next.
        task: ActivityTask = to_payload_unchecked(request.arguments)
        task |= {
            "task_token": self._task["task_token"],
            "workflow_type": started["workflow_type"],
            "task_queue": started["task_queue"],
            "workflow_id": self._task["workflow_id"],
            "run_id": self._task["run_id"],
            "activity_id": request.id,
            "activity_type": request.activity_type,
            "attempt": number,
            "start_to_close_timeout": request.attempt_seconds,
            "schedule_to_close_timeout": request.whole_seconds,
            "retry_policy": request.retry_policy.to_wire(),
            "scheduled_time": request.scheduled_time,
            "attempt_time": now,
            "started_time": now,
        }
        credentials: Reply = {
            "task_token": self._task["task_token"],
            "local_activity": {"id": request.id, "attempt": number},
        }
        return Attempt(self._client, task, credentials, self._worker_shutdown)

    async def _call(
        self, attempt: Attempt, activity: Activity, limit_seconds: float | None, deadline: float
    ) -> MarkerDetails:
        seconds = min(limit_seconds or math.inf, deadline - time.monotonic(), LONGEST_SECONDS)
        timeout = asyncio.timeout(None)

        def give_up() -> None:
            attempt.note_stop("timed_out")
            timeout.reschedule(attempt.loop.time())

        error: BaseException
        timer = attempt.loop.call_later(seconds, give_up)
        try:
            async with timeout:
                return {"result": await attempt.call(activity)}
        except asyncio.CancelledError as raised:
            if (caller := asyncio.current_task()) and caller.cancelling():
                raise
            error = raised
        except (Exception, BaseExceptionGroup) as raised:
            error = raised
        finally:
            timer.cancel()
        if timeout.expired():
            kind = "start_to_close" if seconds == limit_seconds else "schedule_to_close"
            error = errors.TimeoutError(f"Passed its {kind} timeout.", {"timeout_type": kind})
        failure = to_failure(error)
        log_failure(attempt, error, failure["message"])
        return {"failure": failure}

    async def _withdraw_earlier_attempts(self, last: Attempt, paths: set[str]) -> None:
        """The server does not see a local activity finish, so an empty append tells it."""
        for path in sorted(paths):
            try:
                await self._client.transport.post(f"{path}/records", last.credentials)
            except ApiError as error:
                if error.reason not in ("stream_closed", "stream_not_found"):
                    raise
