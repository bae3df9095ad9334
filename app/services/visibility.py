"""Lists, counts and task queues. Few run at once, so a slow filter cannot take the whole pool."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ..engine.errors import Unavailable
from ..engine.filters import fields
from ..engine.filters.parsing import parse
from ..engine.jobs import ExecutionKind
from ..engine.listing import (
    ActivityList,
    ListRequest,
    PageRequest,
    Position,
    TaskQueueDescription,
    TaskQueueList,
    WorkflowList,
)
from ..engine.stored import decode_state
from ..engine.stream.calls import StreamList
from ..engine.stream.describe import summary
from ..engine.stream.state import Stream
from ..engine.workflow.describe import activity_summary, workflow_summary
from ..engine.workflow.state import Run, RunEntry, StandaloneActivity
from ..store import lists, pollers
from ..store.database import RETRY_AFTER, Database
from .pollers import Pollers

MAX_SEARCHES_AT_ONCE = 3
MAX_WAIT_SECONDS = 5.0
# Together these keep a page of task queues within the bound on a page's bytes.
MAX_POLLERS_PER_PAGE = 1600
MAX_QUEUES_PER_PAGE = 200


def _token(end: Position | None) -> str | None:
    return end.token() if end else None


class Visibility:
    def __init__(self, database: Database, recent_pollers: Pollers) -> None:
        self._database, self._pollers = database, recent_pollers
        self._slots = asyncio.Semaphore(MAX_SEARCHES_AT_ONCE)

    async def workflows(self, namespace: str, request: ListRequest) -> WorkflowList:
        entries, token = await self._runs(namespace, "workflow", fields.WORKFLOWS, request)
        summaries = [
            workflow_summary(it.execution, it.memo)
            for it in entries
            if isinstance(it.execution, Run)
        ]
        return WorkflowList(executions=summaries, next_page_token=token)

    async def activities(self, namespace: str, request: ListRequest) -> ActivityList:
        entries, token = await self._runs(namespace, "activity", fields.ACTIVITIES, request)
        summaries = [
            activity_summary(it.execution)
            for it in entries
            if isinstance(it.execution, StandaloneActivity)
        ]
        return ActivityList(executions=summaries, next_page_token=token)

    async def count_workflows(self, namespace: str, query: str) -> int:
        test = parse(query, fields.WORKFLOWS)
        async with self._slot():
            return await lists.count_runs(self._database, namespace, "workflow", test)

    async def streams(self, namespace: str, request: ListRequest) -> StreamList:
        after = request.position(has_time=True, reason=fields.STREAMS.reason)
        test = parse(request.query, fields.STREAMS)
        page = await self._page(lists.streams(namespace, test, after, request.size))
        summaries = [summary(decode_state(Stream, state)) for state in page.states]
        return StreamList(streams=summaries, next_page_token=_token(page.end))

    async def task_queue(self, namespace: str, name: str) -> TaskQueueDescription:
        async with self._slot():
            await self._pollers.write_new()
            (queue,) = await pollers.describe(
                self._database, namespace, [name], MAX_POLLERS_PER_PAGE
            )
        return queue

    async def task_queues(self, namespace: str, request: PageRequest) -> TaskQueueList:
        after, size = request.position(has_time=False), min(request.size, MAX_QUEUES_PER_PAGE)
        async with self._slot():
            await self._pollers.write_new()
            names = await pollers.names_in_use(
                self._database, namespace, after.key if after else "", size + 1
            )
            queues = await pollers.describe(
                self._database, namespace, names[:size], MAX_POLLERS_PER_PAGE // max(len(names), 1)
            )
        end = Position(key=names[size - 1]) if len(names) > size else None
        return TaskQueueList(task_queues=queues, next_page_token=_token(end))

    async def _runs(
        self,
        namespace: str,
        kind: ExecutionKind,
        vocabulary: fields.Vocabulary,
        request: ListRequest,
    ) -> tuple[list[RunEntry], str | None]:
        test, after = parse(request.query, vocabulary), request.position(has_time=True)
        page = await self._page(lists.runs(namespace, kind, test, after, request.size))
        return [decode_state(RunEntry, state) for state in page.states], _token(page.end)

    async def _page(self, search: lists.Search) -> lists.Page:
        async with self._slot():
            return await lists.read_page(self._database, search)

    @asynccontextmanager
    async def _slot(self) -> AsyncIterator[None]:
        try:
            await asyncio.wait_for(self._slots.acquire(), MAX_WAIT_SECONDS)
        except TimeoutError:
            message = "Too many lists and counts are running: try again."
            raise Unavailable(message, retry_after=RETRY_AFTER) from None
        try:
            yield
        finally:
            self._slots.release()
