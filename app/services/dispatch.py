"""Matching ready tasks with the polls that wait on this node.

A task that is queued while a poll waits, and nothing is ahead of it, starts in the transaction that
queues it. Any other is found in the table: by priority, then in turn by fairness key, then oldest
first. Either way the start is one operation on the task's execution, which checks its build and
takes its limits. So however many nodes go for one task, it is given out once.
"""

import asyncio
import time
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from functools import partial
from operator import attrgetter

from ..engine.jobs import Admit, JobChange
from ..engine.namespace import Namespace
from ..engine.transaction import Workspace
from ..engine.workflow import limits
from ..engine.workflow.assignments import Assignment
from ..engine.workflow.builds import BuildsKey
from ..engine.workflow.limits import LimitKey
from ..engine.workflow.pending import PendingKey
from ..engine.workflow.queue import Poller, Queue, Ticket
from ..store.database import Database
from ..store.task_queues import lines_with_backlog
from .batches import Entry
from .committer import Committer
from .namespaces import Namespaces
from .poll_lines import Poll, PollLine, Turns
from .quick_starts import QuickStarts
from .watches import RECHECK_INTERVAL_SECONDS, Hangup, Watches

# A line outlives its polls, so that a worker that is back at once costs no query.
IDLE_LINE_SECONDS = 5.0
MAX_REMEMBERED_TURNS = 10_000
# The rest are left to their jobs.
MAX_ADMISSIONS_PER_BATCH = 20

_TURN_OF = attrgetter("priority", "fairness")

ReadyTasks = list[tuple[PendingKey, Ticket]]


class Dispatcher:
    def __init__(
        self, database: Database, namespaces: Namespaces, committer: Committer, watches: Watches
    ) -> None:
        self._database, self._committer, self._watches = database, committer, watches
        self._namespaces = namespaces
        self._lines: dict[Queue, dict[str | None, PollLine]] = {}
        self._turns: OrderedDict[tuple[Queue, str | None], Turns] = OrderedDict()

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
        line, poll = self._line(queue, poller.build_id), Poll(namespace, poller, max_tasks)
        if poller.request_id is not None:
            for other in line.polls:
                if other.poller.request_id == poller.request_id:
                    other.drop()
        line.polls.append(poll)
        if wait_seconds is not None and wait_seconds < RECHECK_INTERVAL_SECONDS:
            # A poll that cannot wait for a hint from another node has to look for itself.
            line.on_routing()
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
            lines = []
            for line in [it for builds in self._lines.values() for it in builds.values()]:
                if line.polls or line.idle_since >= idle_before:
                    lines.append(line)
                else:
                    self._close(line)
            if lines:
                wanted = [(it.queue, it.build_id, it.buckets) for it in lines]
                for index in await lines_with_backlog(self._database, wanted):
                    lines[index].on_backlog()

    def admit_at_once(self, workspace: Workspace) -> list[Entry]:
        """Hands freed permits to waiting tasks in the same batch, which saves a job."""
        entries = []
        for change in workspace.emitted(JobChange):
            if type(job := change.job) is not Admit or change.due_time > workspace.now:
                continue
            if namespace := self._namespaces.cached(change.namespace):
                key = LimitKey(change.namespace, job.key)
                entries.append(Entry(namespace, partial(limits.admit, key=key)))
                # If it fails, the job is still there.
                entries[-1].future.add_done_callback(asyncio.Future.exception)
            if len(entries) == MAX_ADMISSIONS_PER_BATCH:
                break
        return entries

    def quick_starts(self, batch: Sequence[Entry], extras: list[Entry]) -> QuickStarts:
        return QuickStarts(self._lines, batch, extras)

    def start_at_once(self, workspace: Workspace) -> list[Entry]:
        entries: list[Entry] = []
        for queue, ready in _newly_ready(workspace).items():
            for line in self._lines.get(queue, {}).values():
                if not line.is_caught_up:
                    continue
                suited = [it for it in ready if it[1].suits(line.build_id, line.buckets)]
                if len(suited) > 1 and len({_TURN_OF(ticket) for _, ticket in suited}) > 1:
                    if len(suited) > sum(poll.room for poll in line.polls):
                        # Whose turn it is matters, and a look decides that.
                        continue
                    suited.sort(key=lambda task: task[1].priority)
                starts = line.start(suited)
                entries += [start.entry for start in starts]
                taken = {start.key for start in starts}
                ready[:] = [it for it in ready if it[0] not in taken]
        return entries

    def announce(self, workspace: Workspace) -> None:
        for queue in _newly_ready(workspace):
            for line in self._lines.get(queue, {}).values():
                line.on_backlog()
            self._watches.hint(queue)

    def _line(self, queue: Queue, build_id: str | None) -> PollLine:
        builds = self._lines.setdefault(queue, {})
        if (line := builds.get(build_id)) is None:
            turns = self._turns[queue, build_id] = self._turns.pop((queue, build_id), {})
            if len(self._turns) > MAX_REMEMBERED_TURNS:
                self._turns.popitem(last=False)
            line = PollLine(self._database, self._committer, queue, build_id, turns)
            builds[build_id] = line
            self._watches.listen(queue, line.on_backlog)
            self._watches.listen(BuildsKey(queue.namespace, queue.name), line.on_routing)
        return line

    def _close(self, line: PollLine) -> None:
        queue = line.queue
        self._watches.unlisten(queue, line.on_backlog)
        self._watches.unlisten(BuildsKey(queue.namespace, queue.name), line.on_routing)
        del self._lines[queue][line.build_id]
        if not self._lines[queue]:
            del self._lines[queue]


def _newly_ready(workspace: Workspace) -> dict[Queue, ReadyTasks]:
    found: dict[Queue, ReadyTasks] = defaultdict(list)
    if PendingKey not in workspace.written.by_type:
        return found
    for key, row in workspace.changes(PendingKey):
        if (value := row.value(key)) and (ticket := value.ticket) and ticket.is_ready:
            found[Queue(key.namespace, ticket.queue_kind, ticket.task_queue)].append((key, ticket))
    return found
