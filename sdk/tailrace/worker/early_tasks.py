"""Runs a workflow's next task as soon as its activity has a result, and sends the two together.

That saves a round trip for each step. The result is not stored yet, so the code gets no further
than a replay would: see `RunState.is_early`. If it needs more, or the server has other news for the
run, only the result is stored. The run is then dropped, and replayed for its ordinary task.
"""

import time
from collections.abc import Callable
from contextlib import suppress

from tailrace.converter import encode
from tailrace.runtime.replay import Replay
from tailrace.runtime.unwinding import Blocked
from tailrace.wire import ActivityTask, EarlyTask, Reply
from tailrace.worker.cache import RunCache
from tailrace.worker.replies import MAX_GROUPED_REPLY_BYTES, Replies

# A longer activity would gain little. This also bounds the wait for its run to be free.
MAX_ACTIVITY_SECONDS = 0.1
# The task's commands may hold the result again, and only small replies can carry them.
MAX_RESULT_BYTES = MAX_GROUPED_REPLY_BYTES // 4
# A dropped run costs a replay, so its workflow type then gets no early tasks for a while.
PAUSE_SECONDS = 60.0


class EarlyTasks:
    def __init__(
        self, replies: Replies, cache: RunCache, worker: EarlyTask, has_room: Callable[[], bool]
    ) -> None:
        """`worker` has the fields that name it. `has_room` says if it would take a task now."""
        self._replies = replies
        self._cache = cache
        self._worker = worker
        self._has_room = has_room
        self._paused_until: dict[type, float] = {}

    async def complete(self, activity: ActivityTask, reply: Reply, start_time: float) -> None:
        """Sends an activity's result. `start_time` is when it began, by the monotonic clock."""
        run_id, now = activity["run_id"], time.monotonic()
        replay = None
        if now - start_time <= MAX_ACTIVITY_SECONDS:
            replay = await self._cache.borrow_if_soon(run_id, MAX_ACTIVITY_SECONDS)
        if replay is None:
            await self._replies.complete("activity", reply)
        elif (
            self._is_suited(replay, activity, now)
            and len(result_json := encode(reply["result"])) <= MAX_RESULT_BYTES
        ):
            await self._complete_with_task(run_id, replay, reply, result_json)
        else:
            self._cache.give_back(run_id, replay, is_reusable=True)
            await self._replies.complete("activity", reply)

    def _is_suited(self, replay: Replay, activity: ActivityTask, now: float) -> bool:
        return (
            self._paused_until.get(replay.run.definition.cls, now) <= now
            and replay.waits_only_for(activity["activity_id"])
            and self._has_room()
        )

    async def _complete_with_task(
        self, run_id: str, replay: Replay, reply: Reply, result_json: bytes
    ) -> None:
        started_time = None
        try:
            # The ordinary task will meet the same fault, and report it.
            with suppress(Exception, BaseExceptionGroup, Blocked):
                encode(task := self._worker | replay.run_early(result_json))
                reply = {**reply, "next_task": task}
            started_time = await self._replies.complete("activity", reply)
        finally:
            if started_time is None:
                self._paused_until[replay.run.definition.cls] = time.monotonic() + PAUSE_SECONDS
            else:
                replay.note_early_start(started_time)
            is_reusable = started_time is not None and not replay.run.is_closing
            self._cache.give_back(run_id, replay, is_reusable=is_reusable)
