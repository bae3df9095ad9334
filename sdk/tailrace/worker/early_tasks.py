"""Runs a workflow's next task as soon as its activity has a result, and sends the two together.

That saves a round trip for each step. The result is not stored yet, so the code gets no further
than a replay would: see `RunState.is_early`. If it needs more, or the server has other news for the
run, only the result is stored. The run is then dropped, and replayed for its ordinary task.

The result waits for the code, and is lost if the code takes the process down. So a workflow type
has to earn early tasks, with many ordinary ones in a row that could have been early.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from tailrace.converter import encode, to_seconds
from tailrace.runtime.replay import Replay
from tailrace.runtime.run import Run
from tailrace.runtime.unwinding import Blocked
from tailrace.wire import ActivityTask, EarlyTask, Reply
from tailrace.worker.cache import RunCache
from tailrace.worker.replies import MAX_GROUPED_REPLY_BYTES, Replies

# A longer activity would gain little. This also bounds the wait for its run to be free.
MAX_ACTIVITY_SECONDS = 0.1
# The task's commands may hold the result again, and only small replies can carry them.
MAX_RESULT_BYTES = MAX_GROUPED_REPLY_BYTES // 4
FIRST_TRIAL_TASKS = 50
# The attempt must not time out while its result waits. It needs this many times as long as the
# workflow's code may block.
TIMEOUT_MARGIN = 2


def _seconds_allowed(activity: ActivityTask) -> float:
    """From the attempt's start to its first timeout."""
    timeouts = activity.get("start_to_close_timeout"), activity.get("heartbeat_timeout")
    seconds = min([to_seconds(it) for it in timeouts if it], default=math.inf)
    if whole := activity.get("schedule_to_close_timeout"):
        started, scheduled = str(activity["started_time"]), str(activity["scheduled_time"])
        used = datetime.fromisoformat(started) - datetime.fromisoformat(scheduled)
        seconds = min(seconds, to_seconds(whole) - used.total_seconds())
    return seconds


@dataclass(slots=True)
class _Trial:
    """Each dropped run doubles it, so that replays stay rare however long the histories get."""

    length: int
    passed_tasks: int = 0

    @property
    def is_passed(self) -> bool:
        return self.passed_tasks >= self.length

    def fail(self) -> None:
        if self.is_passed:
            self.length *= 2
        self.passed_tasks = 0


class EarlyTasks:
    def __init__(
        self,
        replies: Replies,
        cache: RunCache,
        worker: EarlyTask,
        has_room: Callable[[], bool],
        blocked_seconds: float | None,
    ) -> None:
        """`worker` has the fields that name it. `has_room` says if it would take a task now."""
        self._needed_seconds = TIMEOUT_MARGIN * (blocked_seconds or math.inf)
        self._replies = replies
        self._cache = cache
        self._worker = worker
        self._has_room = has_room
        self._trials: dict[str | None, _Trial] = defaultdict(lambda: _Trial(FIRST_TRIAL_TASKS))

    def note_ordinary_task(self, run: Run) -> None:
        """A dynamic workflow goes by a name that no activity task has, and so is never early."""
        trial = self._trials[run.definition.run.name]
        trial.passed_tasks = 0 if run.has_asked_about_task else trial.passed_tasks + 1

    async def complete(self, activity: ActivityTask, reply: Reply, start_time: float) -> None:
        """Sends an activity's result. `start_time` is when it began, by the monotonic clock."""
        run_id, replay = activity["run_id"], None
        trial = self._trials.get(activity.get("workflow_type"))
        if (
            trial
            and trial.is_passed
            and time.monotonic() - start_time <= MAX_ACTIVITY_SECONDS
            and _seconds_allowed(activity) > self._needed_seconds
        ):
            replay = await self._cache.borrow_if_soon(run_id, MAX_ACTIVITY_SECONDS)
        if replay is None:
            await self._replies.complete("activity", reply)
        elif (
            replay.waits_only_for(activity["activity_id"])
            and self._has_room()
            and len(result_json := encode(reply["result"])) <= MAX_RESULT_BYTES
        ):
            await self._complete_with_task(activity, replay, reply, result_json)
        else:
            self._cache.give_back(run_id, replay, is_reusable=True)
            await self._replies.complete("activity", reply)

    async def _complete_with_task(
        self, activity: ActivityTask, replay: Replay, reply: Reply, result_json: bytes
    ) -> None:
        started_time = None
        try:
            # The ordinary task will meet the same fault, and report it.
            with suppress(Exception, BaseExceptionGroup, Blocked):
                task = self._worker | replay.run_early(activity["activity_id"], result_json)
                encode(task)
                reply = {**reply, "next_task": task}
            started_time = await self._replies.complete("activity", reply)
        finally:
            if started_time is None:
                self._trials[replay.run.definition.run.name].fail()
            else:
                replay.note_early_start(started_time)
            is_reusable = started_time is not None and not replay.run.is_closing
            self._cache.give_back(activity["run_id"], replay, is_reusable=is_reusable)
