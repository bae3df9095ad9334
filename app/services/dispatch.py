"""Matching queued tasks with the polls that wait on this node.

A task that is queued while a poll waits, and nothing is ahead of it, starts in the transaction that
queues it. Any other is found in the table, oldest first. Either way the start is an operation on
the task's execution, so however many nodes go for one task, it is given out once.
"""

import asyncio
import time
from collections import deque
from collections.abc import Iterator
from functools import partial

from ..engine.namespace import Namespace
from ..engine.shapes import MAX_PAGE_BYTES
from ..engine.transaction import Workspace
from ..engine.workflow import assignments
from ..engine.workflow.assignments import Assignment
from ..engine.workflow.queue import Poller, Queue, QueuedTask, TaskKey
from ..store.database import Database
from ..store.task_queues import queues_with_backlog, waiting_tasks
from .batches import Entry
from .committer import Committer
from .watches import RECHECK_INTERVAL_SECONDS, Hangup, Watches

MAX_TASKS_PER_POLL = 100
MAX_TASKS_PER_LOOK = 200
# A queue's line outlives its polls, so that a worker that is back at once costs no query.
IDLE_LINE_SECONDS = 5.0


class _Poll:
    def __init__(self, namespace: Namespace, poller: Poller, max_tasks: int) -> None:
        self.namespace, self.poller = namespace, poller
        self.max_tasks = min(max_tasks, MAX_TASKS_PER_POLL)
        self.assignments: list[Assignment] = []
        self.starting = 0
        self.payload_bytes = 0
        self.has_looked = False
        self.is_timed_out = False
        self.is_dropped = False
        self.error: BaseException | None = None
        self.done: asyncio.Future[None] = asyncio.Future()

    @property
    def room(self) -> int:
        """A poll that has a task takes no more, so that the task does not wait for them."""
        is_over = self.is_dropped or self.error or (self.is_timed_out and self.has_looked)
        if is_over or self.assignments or self.payload_bytes >= MAX_PAGE_BYTES:
            return 0
        return self.max_tasks - self.starting

    def starter(self, key: TaskKey, queued: QueuedTask) -> Entry:
        self.starting += 1
        self.payload_bytes += queued.payload_bytes
        operation = partial(assignments.assign, key=key, queued=queued, poller=self.poller)
        entry = Entry(self.namespace, operation, [assignments.execution_key(key.namespace, queued)])
        entry.future.add_done_callback(partial(self._on_started, queued))
        return entry

    def time_out(self) -> None:
        self.is_timed_out = True
        self.finish_if_over()

    def drop(self, _: object = None) -> None:
        self.is_dropped = True
        self.finish_if_over()

    def finish_if_over(self) -> None:
        if not (self.starting or self.room or self.done.done()):
            self.done.set_result(None)

    def _on_started(self, queued: QueuedTask, future: asyncio.Future[Assignment | None]) -> None:
        self.starting -= 1
        self.error = future.exception() or self.error
        if not future.exception() and (assignment := future.result()):
            self.assignments.append(assignment)
        else:
            self.payload_bytes -= queued.payload_bytes
        self.finish_if_over()


class _Line:
    """The polls of one task queue."""

    def __init__(self, database: Database, committer: Committer, queue: Queue) -> None:
        self._database, self._committer, self._queue = database, committer, queue
        self.polls: deque[_Poll] = deque()
        self.may_have_backlog = True
        self.idle_since = time.monotonic()
        self._draining: asyncio.Task[None] | None = None

    def next_poll(self) -> _Poll | None:
        """The polls with room take turns."""
        for _ in range(len(self.polls)):
            self.polls.rotate(-1)
            if self.polls[-1].room:
                return self.polls[-1]
        return None

    def on_backlog(self, _: object = None) -> None:
        self.may_have_backlog = True
        self.drain_soon()

    def drain_soon(self) -> None:
        if self._draining is None and self.may_have_backlog and self.polls:
            self._draining = asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        try:
            while self.may_have_backlog and any(poll.room for poll in self.polls):
                polls = [poll for poll in self.polls if poll.room]
                try:
                    is_conclusive = await self._look(sum(poll.room for poll in polls))
                except Exception as error:
                    self.may_have_backlog = is_conclusive = True
                    for poll in polls:
                        poll.error = error
                for poll in polls:
                    poll.has_looked |= is_conclusive
                    poll.finish_if_over()
        finally:
            self._draining = None

    async def _look(self, room: int) -> bool:
        """Starts the oldest tasks. Returns whether that was all that there are."""
        self.may_have_backlog, limit = False, min(room, MAX_TASKS_PER_LOOK) + 1
        waiting = await waiting_tasks(self._database, self._queue, limit)
        entries = []
        for key, queued in list(waiting.items())[: limit - 1]:
            if (poll := self.next_poll()) is None:
                break
            entries.append(poll.starter(key, queued))
            self._committer.submit(entries[-1])
        is_all = len(entries) == len(waiting)
        self.may_have_backlog |= not is_all
        if entries:
            await asyncio.wait([entry.future for entry in entries])
            self.may_have_backlog |= any(entry.error for entry in entries)
        return is_all


class Dispatcher:
    def __init__(self, database: Database, committer: Committer, watches: Watches) -> None:
        self._database, self._committer, self._watches = database, committer, watches
        self._lines: dict[Queue, _Line] = {}

    async def take(
        self,
        namespace: Namespace,
        queue: Queue,
        poller: Poller,
        max_tasks: int,
        wait_seconds: float | None,
        hangup: Hangup,
    ) -> list[Assignment]:
        """The tasks are started: the caller delivers them, or takes them back."""
        line, poll = self._line(queue), _Poll(namespace, poller, max_tasks)
        if poller.request_id is not None:
            for other in line.polls:
                if other.poller.request_id == poller.request_id:
                    other.drop()
        line.polls.append(poll)
        # A poll that cannot wait for a hint from another node has to look for itself.
        line.may_have_backlog |= (
            wait_seconds is not None and wait_seconds < RECHECK_INTERVAL_SECONDS
        )
        poll.has_looked = not line.may_have_backlog
        line.drain_soon()
        loop = asyncio.get_running_loop()
        timer = None if wait_seconds is None else loop.call_later(wait_seconds, poll.time_out)
        hangup.add_done_callback(poll.drop)
        try:
            await poll.done
        finally:
            hangup.remove_done_callback(poll.drop)
            if timer is not None:
                timer.cancel()
            line.polls.remove(poll)
            line.idle_since = time.monotonic()
        # A start that failed may yet have committed, and only a repeat of the poll would find it.
        will_repeat = poller.request_id is not None and not poll.is_dropped
        if poll.error is not None and (will_repeat or not poll.assignments):
            raise poll.error
        return poll.assignments

    async def recheck_forever(self) -> None:
        while True:
            await asyncio.sleep(RECHECK_INTERVAL_SECONDS)
            idle_before = time.monotonic() - IDLE_LINE_SECONDS
            for queue, line in list(self._lines.items()):
                if not line.polls and line.idle_since < idle_before:
                    self._watches.unlisten(queue, self._lines.pop(queue).on_backlog)
            if self._lines:
                for queue in await queues_with_backlog(self._database, list(self._lines)):
                    self._on_backlog(queue)

    def _line(self, queue: Queue) -> _Line:
        if (line := self._lines.get(queue)) is None:
            line = self._lines[queue] = _Line(self._database, self._committer, queue)
            self._watches.listen(queue, line.on_backlog)
        return line

    def start_at_once(self, workspace: Workspace) -> list[Entry]:
        entries = []
        for queue, key, queued in _newly_waiting(workspace):
            line = self._lines.get(queue)
            if line and not line.may_have_backlog and (poll := line.next_poll()):
                entries.append(poll.starter(key, queued))
        return entries

    def announce(self, workspace: Workspace) -> None:
        for queue in {queue for queue, _, _ in _newly_waiting(workspace)}:
            self._on_backlog(queue)
            self._watches.hint(queue)

    def _on_backlog(self, queue: Queue) -> None:
        if line := self._lines.get(queue):
            line.on_backlog()


def _newly_waiting(workspace: Workspace) -> Iterator[tuple[Queue, TaskKey, QueuedTask]]:
    for key, slot in workspace.changes():
        if type(key) is TaskKey and (queued := slot.value(key)) and queued.poll_id is None:
            yield Queue(key.namespace, queued.queue_kind, queued.task_queue), key, queued
