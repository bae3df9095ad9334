"""Runs a workflow task's local activities, with their timeouts and retries.

While they run, the task holds back its commands and the run's signals. So a long backoff, any
activity asked for late in the task, and one whose outcome the task has no room for, are handed back
to the workflow to wait for on a timer.
"""

import asyncio
import math
import time

from tailrace import errors
from tailrace.converter import MAX_PAYLOAD_BYTES, RetryPolicy, storable_size, to_payload, to_seconds
from tailrace.errors import ApiError, Failure, PayloadError, to_failure
from tailrace.runtime.commands import Wire
from tailrace.runtime.run import LocalActivity, Run
from tailrace.transport import Transport
from tailrace.worker.activity_tasks import log_failure, unstorable
from tailrace.worker.attempt import Activities, Activity, Attempt

MAX_BACKOFF_IN_TASK_SECONDS = 1.0
# Past any of these, a task starts no more attempts.
MAX_TASK_SECONDS = 5.0
MAX_TASK_OUTCOMES = 500
MAX_TASK_OUTCOME_BYTES = 1024 * 1024
NEXT_TASK_SECONDS = 0.001


def backoff_seconds(policy: RetryPolicy, attempt: int, failure: Failure) -> float | None:
    """How long to wait after `attempt` failed, or None if it is not to be retried."""
    if failure.get("non_retryable") or failure["type"] in policy.non_retryable_error_types:
        return None
    if 0 < policy.maximum_attempts <= attempt:
        return None
    first = to_seconds(policy.initial_interval)
    longest = to_seconds(policy.maximum_interval or 100 * first)
    try:
        return min(first * float(policy.backoff_coefficient) ** (attempt - 1), longest)
    except OverflowError:
        return longest


class LocalActivities:
    """Those of one workflow task."""

    def __init__(
        self, transport: Transport, activities: Activities, slots: asyncio.Semaphore, task: Wire
    ) -> None:
        self._transport = transport
        self._activities = activities
        self._slots = slots
        self._task = task
        self._start_time = time.monotonic()
        self._outcome_count = 0
        self._outcome_bytes = 0

    async def run_all(self, run: Run) -> None:
        """Hands each outcome to the code as it comes, until the code waits for no more."""
        running: dict[LocalActivity, asyncio.Task[Wire]] = {}
        finished = asyncio.Queue[LocalActivity]()

        def start(request: LocalActivity) -> None:
            activity = self._activities.named(request.activity_type)
            running[request] = asyncio.create_task(self._run(request, activity))
            running[request].add_done_callback(lambda _: finished.put_nowait(request))

        try:
            while run.local_activities and not run.is_closing:
                for request in running.keys() - run.local_activities.values():
                    running.pop(request).cancel()
                for request in run.local_activities.values():
                    if request not in running:
                        start(request)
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

    async def _run(self, request: LocalActivity, activity: Activity) -> Wire:
        """Gives the details of the marker that records it."""
        remaining = math.inf if request.remaining_seconds is None else request.remaining_seconds
        late_seconds = time.monotonic() - self._start_time if request.attempt == 1 else 0
        deadline = self._start_time + late_seconds + remaining
        number, streams = request.attempt, set(request.streams)
        pause: float | None = NEXT_TASK_SECONDS
        while not self._is_task_full:
            attempt = self._attempt(request, number)
            async with self._slots:
                outcome = await self._call(attempt, activity, request.attempt_seconds, deadline)
            written = {each.path for each in attempt.writers if each.next_offset is not None}
            pause = None
            if failure := outcome.get("failure"):
                pause = backoff_seconds(request.retry_policy, number, failure)
            if pause is None or time.monotonic() + pause >= deadline:
                if details := self._admit(request, outcome | {"attempt": number}):
                    await self._withdraw_earlier_attempts(attempt, streams - written)
                    return details
                pause = NEXT_TASK_SECONDS
            number += 1
            streams |= {writer.path for writer in attempt.writers}
            if pause > MAX_BACKOFF_IN_TASK_SECONDS or self._is_task_full:
                break
            await asyncio.sleep(pause)
            pause = NEXT_TASK_SECONDS
        return {
            "attempt": number - 1,
            # A sleep of zero would start no timer, and so no further task.
            "retry_in_seconds": pause or NEXT_TASK_SECONDS,
            "late_seconds": round(late_seconds, 6),
            "streams": sorted(streams),
        }

    def _admit(self, request: LocalActivity, outcome: Wire) -> Wire | None:
        """None if the task has no room left: a marker that the server refused would fail it."""
        try:
            size_bytes = storable_size(outcome | request.identity)
        except PayloadError as error:
            return {"attempt": outcome["attempt"], "failure": to_failure(unstorable(error))}
        self._outcome_bytes += size_bytes
        return outcome if self._outcome_bytes <= MAX_PAYLOAD_BYTES else None

    def _attempt(self, request: LocalActivity, number: int) -> Attempt:
        task = {
            "workflow_id": self._task["workflow_id"],
            "run_id": self._task["run_id"],
            "activity_id": request.id,
            "activity_type": request.activity_type,
            "input": to_payload(request.input),
            "attempt": number,
            "start_to_close_timeout": request.attempt_seconds,
        }
        credentials = {
            "task_token": self._task["task_token"],
            "local_activity": {"id": request.id, "attempt": number},
        }
        return Attempt(self._transport, task, credentials)

    async def _call(
        self, attempt: Attempt, activity: Activity, limit_seconds: float | None, deadline: float
    ) -> Wire:
        seconds = min(limit_seconds or math.inf, deadline - time.monotonic())
        error: BaseException
        try:
            async with asyncio.timeout(seconds) as timeout:
                return {"result": await attempt.call(activity)}
        except asyncio.CancelledError as raised:
            if (caller := asyncio.current_task()) and caller.cancelling():
                raise
            error = raised
        except Exception as raised:
            error = raised
        if timeout.expired():
            kind = "start_to_close" if seconds == limit_seconds else "schedule_to_close"
            error = errors.TimeoutError(f"Passed its {kind} timeout.", {"timeout_type": kind})
        log_failure(attempt, error)
        return {"failure": to_failure(error)}

    async def _withdraw_earlier_attempts(self, last: Attempt, paths: set[str]) -> None:
        """The server does not see a local activity finish, so an empty append tells it."""
        for path in sorted(paths):
            try:
                await self._transport.post(f"{path}/records", last.credentials)
            except ApiError as error:
                if error.reason not in ("stream_closed", "stream_not_found"):
                    raise
