"""A worker's poll, from the queue to the encoded tasks. None is stranded on a poll that left."""

import asyncio
from contextlib import suppress
from functools import partial

from ..engine.errors import Refusal
from ..engine.namespace import Namespace
from ..engine.shapes import MAX_PAGE_BYTES, encode
from ..engine.splicing import encode_with, raw_list
from ..engine.stream.log import Topics
from ..engine.workflow import assignments, executions
from ..engine.workflow.assignments import ActivityAssignment, Assignment, WorkflowAssignment
from ..engine.workflow.queue import Poller, Queue
from ..engine.workflow.worker_calls import PollRequest, WorkflowPollRequest
from ..store.database import Database
from ..store.task_queues import tasks_of_poll
from .committer import Committer
from .dispatch import Dispatcher
from .histories import Histories
from .pollers import Pollers
from .task_tokens import TaskTokens
from .viewer import Viewer
from .watches import Hangup

MAX_TASKS_PER_REPEAT = 1000


class Polls:
    def __init__(
        self,
        database: Database,
        committer: Committer,
        viewer: Viewer,
        dispatcher: Dispatcher,
        histories: Histories,
        tokens: TaskTokens,
        pollers: Pollers,
    ) -> None:
        self._database, self._committer, self._viewer = database, committer, viewer
        self._dispatcher, self._histories, self._tokens = dispatcher, histories, tokens
        self._pollers = pollers

    async def given_before(
        self, namespace: Namespace, queue: Queue, request: PollRequest
    ) -> list[bytes]:
        """For a repeat of a request id: the tasks that it was given, and that still run."""
        given = await self._assigned(namespace, queue, request)
        return await self._encode_all(namespace, given, request)

    async def _assigned(
        self, namespace: Namespace, queue: Queue, request: PollRequest
    ) -> list[Assignment]:
        if (poll_id := request.request_id) is None or request.first_try:
            return []
        keys = await tasks_of_poll(self._database, queue, poll_id, MAX_TASKS_PER_REPEAT)
        views = [
            self._viewer.view(
                namespace, partial(assignments.assigned, key=key, poll_id=poll_id), key
            )
            for key in keys
        ]
        return [it for it in await asyncio.gather(*views) if it is not None]

    async def take(
        self,
        namespace: Namespace,
        queue: Queue,
        request: PollRequest,
        max_tasks: int,
        wait_seconds: float | None,
        hangup: Hangup,
    ) -> list[bytes]:
        poller = Poller(request.identity, request.request_id, request.build_id)
        with self._pollers.polling(queue, poller):
            taken = await self._dispatcher.take(
                namespace, queue, poller, max_tasks, wait_seconds, hangup
            )
        if wait_seconds is not None and not hangup.done():
            # An earlier try's start may have committed only after this one looked for it.
            taken = await self._assigned(namespace, queue, request) or taken
        tasks = await self._encode_all(namespace, taken, request)
        if hangup.done():
            await asyncio.gather(*(self._take_back(namespace, it) for it in taken))
            return []
        return tasks

    async def _encode_all(
        self, namespace: Namespace, given: list[Assignment], request: PollRequest
    ) -> list[bytes]:
        is_full = isinstance(request, WorkflowPollRequest) and request.history == "full"
        tasks = []
        for assignment in given:
            assignment.task.task_token = self._tokens.write(namespace.name, assignment.token)
            if isinstance(assignment, ActivityAssignment):
                tasks.append(encode(assignment.task))
                continue
            try:
                max_bytes = MAX_PAGE_BYTES // len(given)
                tasks.append(await self._with_history(namespace, assignment, is_full, max_bytes))
            except Refusal:
                await self._take_back(namespace, assignment)
        return tasks

    async def _with_history(
        self, namespace: Namespace, assignment: WorkflowAssignment, is_full: bool, max_bytes: int
    ) -> bytes:
        task = assignment.task
        first = 1 if is_full else task.previous_started_event_id + 1
        event_ids = range(first, assignment.last_event_id + 1)
        events, slices = await self._histories.page(
            namespace,
            task.run_id,
            event_ids,
            "all" if is_full else "pages",
            max_bytes,
            stop_at_gone=True,
        )
        if assignment.ranges:
            slices += await self._histories.slices(namespace, assignment.ranges, Topics(), None)
        next_event_id = first + len(events) if len(events) < len(event_ids) else None
        task.next_event_id = next_event_id
        return encode_with(task, events=raw_list(events), stream_slices=raw_list(slices))

    async def _take_back(self, namespace: Namespace, assignment: Assignment) -> None:
        """If this fails too, the task's timeout brings it back."""
        token = assignment.token
        key = executions.token_key(namespace.name, token)
        with suppress(Refusal):
            await self._committer.commit(
                namespace, partial(assignments.take_back, token=token), key
            )
