"""The polls that wait on this node for one task queue and build, and how they are given tasks."""

import asyncio
import time
from collections import deque
from collections.abc import Sequence

from msgspec import Struct

from ..engine.namespace import Namespace
from ..engine.shapes import MAX_PAGE_BYTES
from ..engine.transaction import Missing, Transaction
from ..engine.workflow import assignments
from ..engine.workflow.assignments import Assignment
from ..engine.workflow.pending import PendingKey
from ..engine.workflow.queue import MAX_TASKS_PER_POLL, Poller, Queue, Ticket
from ..store import task_queues
from ..store.database import Database
from .batches import Entry
from .committer import Committer

MAX_TASKS_PER_LOOK = 200
# After this long, a start that waits for another transaction's lock is given up for the next task.
MAX_LOCK_WAIT_SECONDS = 0.1
MAX_SKIPPED_RUNS = 1000

# By priority, the fairness hash that was served last.
Turns = dict[int, int]


class Poll:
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

    def time_out(self) -> None:
        self.is_timed_out = True
        self.finish_if_over()

    def drop(self, _: object = None) -> None:
        self.is_dropped = True
        self.finish_if_over()

    def finish_if_over(self) -> None:
        if not (self.starting or self.room or self.done.done()):
            self.done.set_result(None)


class _Assign(Struct, eq=False):
    """A start's operation. It is apart from `Start`, so that the two make no reference cycle."""

    key: PendingKey
    ticket: Ticket
    poller: Poller
    buckets: range
    may_commit: bool = False
    is_given_up: bool = False

    def __call__(self, tx: Transaction) -> Assignment | None:
        self.may_commit = True
        if self.is_given_up:
            return None
        try:
            return assignments.assign(tx, self.key, self.ticket, self.poller, self.buckets)
        except Missing:
            self.may_commit = False
            raise


class Start:
    """One task on its way to one poll. It holds some of the poll's room until it is over."""

    def __init__(self, poll: Poll, key: PendingKey, ticket: Ticket, buckets: range) -> None:
        self.key, self._poll = key, poll
        self._assign = _Assign(key, ticket, poll.poller, buckets)
        poll.starting += 1
        poll.payload_bytes += ticket.payload_bytes
        rows = assignments.rows_to_start(key, ticket)
        self.entry = Entry(poll.namespace, self._assign, rows, on_reply=self._finish)

    def give_up(self) -> None:
        """The task stays on its queue, unless it is too late for that."""
        if not self._assign.may_commit:
            self._assign.is_given_up = True
            self._release(None)

    def _finish(self) -> None:
        future = self.entry.future
        error = future.exception()
        if not self._assign.is_given_up:
            self._poll.error = error or self._poll.error
            self._release(None if error else future.result())

    def _release(self, assignment: Assignment | None) -> None:
        poll = self._poll
        poll.starting -= 1
        if assignment is None:
            poll.payload_bytes -= self._assign.ticket.payload_bytes
        else:
            poll.assignments.append(assignment)
        poll.finish_if_over()


class PollLine:
    def __init__(
        self,
        database: Database,
        committer: Committer,
        queue: Queue,
        build_id: str | None,
        turns: Turns,
    ) -> None:
        self._database, self._committer, self._turns = database, committer, turns
        self.queue, self.build_id = queue, build_id
        self.polls: deque[Poll] = deque()
        self.may_have_backlog = True
        self.buckets = range(0)
        """The ramp buckets that its build serves, as of its last look."""
        self.idle_since = time.monotonic()
        self._knows_routing = self._is_looking = False
        self._held_runs: dict[str, Start] = {}
        self._draining: asyncio.Task[None] | None = None

    def start(self, tasks: Sequence[tuple[PendingKey, Ticket]]) -> list[Start]:
        """Pairs the first of the tasks with polls that have room. The polls take turns."""
        starts = []
        for key, ticket in tasks:
            if (poll := self._next_poll()) is None:
                break
            starts.append(Start(poll, key, ticket, self.buckets))
            self._turns[ticket.priority] = ticket.fairness
        return starts

    def on_backlog(self, _: object = None) -> None:
        self.may_have_backlog = True
        self.drain_soon()

    def on_routing(self, _: object = None) -> None:
        self._knows_routing = False
        self.on_backlog()

    def drain_soon(self) -> None:
        if self._draining is None and self.may_have_backlog and self.polls:
            self._draining = asyncio.create_task(self._drain())

    @property
    def is_caught_up(self) -> bool:
        """Whether a task that is queued now has none ahead of it."""
        return not (self.may_have_backlog or self._is_looking)

    def _next_poll(self) -> Poll | None:
        for _ in range(len(self.polls)):
            self.polls.rotate(-1)
            if self.polls[-1].room:
                return self.polls[-1]
        return None

    async def _drain(self) -> None:
        try:
            while self.may_have_backlog and any(poll.room for poll in self.polls):
                polls = [poll for poll in self.polls if poll.room]
                try:
                    is_conclusive = await self._look(sum(poll.room for poll in polls))
                except Exception as error:
                    self.may_have_backlog = is_conclusive = True
                    self._knows_routing = False
                    for poll in polls:
                        poll.error = error
                for poll in polls:
                    poll.has_looked |= is_conclusive
                    poll.finish_if_over()
        finally:
            self._draining = None

    async def _look(self, room: int) -> bool:
        """Starts the tasks whose turn it is. Returns whether that was all that there are."""
        limit = min(room, MAX_TASKS_PER_LOOK) + 1
        self.may_have_backlog, self._is_looking = False, True
        try:
            if not self._knows_routing:
                self._knows_routing = True
                routing = await task_queues.routing_of(self._database, self.queue)
                self.buckets = routing.buckets_for(self.build_id)
            ready = await task_queues.ready_tasks(
                self._database,
                self.queue,
                self.build_id,
                self.buckets,
                self._turns,
                list(self._held_runs),
                limit,
            )
        finally:
            self._is_looking = False
        starts = self.start(ready[: limit - 1])
        for start in starts:
            self._committer.submit(start.entry)
        is_all = len(starts) == len(ready)
        self.may_have_backlog |= not is_all
        await self._wait_for(starts)
        return is_all

    async def _wait_for(self, starts: list[Start]) -> None:
        """A run that another transaction holds is left out of looks until its start is over."""
        while starts:
            await asyncio.wait([it.entry.future for it in starts], timeout=MAX_LOCK_WAIT_SECONDS)
            waiting = []
            for start in starts:
                if start.entry.future.done():
                    self.may_have_backlog |= start.entry.error is not None
                elif start.entry.blocked_since and len(self._held_runs) < MAX_SKIPPED_RUNS:
                    self._skip(start)
                else:
                    waiting.append(start)
            starts = waiting

    def _skip(self, start: Start) -> None:
        def forget(_: object) -> None:
            if self._held_runs.get(start.key.run_id) is start:
                del self._held_runs[start.key.run_id]
            self.on_backlog()

        start.give_up()
        self._held_runs[start.key.run_id] = start
        start.entry.future.add_done_callback(forget)
