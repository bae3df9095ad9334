"""Lists, counts and task queues. Few run at once, so a slow filter cannot take the whole pool."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ..engine.batch import progress
from ..engine.batch.calls import BatchList, BatchSettings
from ..engine.batch.state import MAX_RUNS, Batch
from ..engine.errors import TooLarge, Unavailable
from ..engine.filters import fields
from ..engine.filters.parsing import MAX_FILTER_CHARACTERS, parse
from ..engine.filters.tree import AllOf, Filter, OneOf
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
from ..engine.schedule import describe as schedules
from ..engine.schedule.calls import ScheduleList, ScheduleSummary
from ..engine.schedule.state import Schedule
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
# Each has its next times worked out.
MAX_SCHEDULES_PER_PAGE = 200

_VOCABULARIES = {"workflow": fields.WORKFLOWS, "activity": fields.ACTIVITIES}


def _token(end: Position | None) -> str | None:
    return end.token() if end else None


def _schedule_summaries(page: lists.Page) -> list[ScheduleSummary]:
    """Working out next times can be slow, so it is kept off the event loop."""
    found = [decode_state(Schedule, state) for state in page.states]
    return [schedules.summary(it, page.now) for it in found] if page.now else []


class Visibility:
    def __init__(self, database: Database, recent_pollers: Pollers) -> None:
        self._database, self._pollers = database, recent_pollers
        self._searches = asyncio.Semaphore(MAX_SEARCHES_AT_ONCE)

    async def workflows(self, namespace: str, request: ListRequest) -> WorkflowList:
        entries, token = await self._runs(namespace, "workflow", request)
        summaries = [
            workflow_summary(it.execution, it.memo)
            for it in entries
            if isinstance(it.execution, Run)
        ]
        return WorkflowList(executions=summaries, next_page_token=token)

    async def activities(self, namespace: str, request: ListRequest) -> ActivityList:
        entries, token = await self._runs(namespace, "activity", request)
        summaries = [
            activity_summary(it.execution)
            for it in entries
            if isinstance(it.execution, StandaloneActivity)
        ]
        return ActivityList(executions=summaries, next_page_token=token)

    async def count_workflows(self, namespace: str, query: str) -> int:
        test = await self._filter(namespace, "workflow", query)
        async with self._search_turn():
            return await lists.count_runs(self._database, namespace, "workflow", test)

    async def streams(self, namespace: str, request: ListRequest) -> StreamList:
        after = request.position(has_time=True, reason=fields.STREAMS.reason)
        test = parse(request.query, fields.STREAMS)
        page = await self._page(lists.streams(namespace, test, after, request.size))
        summaries = [summary(decode_state(Stream, state)) for state in page.states]
        return StreamList(streams=summaries, next_page_token=_token(page.end))

    async def schedules(self, namespace: str, request: PageRequest) -> ScheduleList:
        size = min(request.size, MAX_SCHEDULES_PER_PAGE)
        page = await self._page(lists.schedules(namespace, request.after_key(), size))
        summaries = await asyncio.to_thread(_schedule_summaries, page)
        return ScheduleList(schedules=summaries, next_page_token=_token(page.end))

    async def batches(self, namespace: str, request: PageRequest) -> BatchList:
        after = request.position(has_time=True)
        page = await self._page(lists.batches(namespace, after, request.size))
        found = [progress.description(decode_state(Batch, state)) for state in page.states]
        return BatchList(batches=found, next_page_token=_token(page.end))

    async def count_for_batch(self, namespace: str, batch: BatchSettings) -> int:
        test = await self._filter_of_batch(namespace, batch)
        async with self._search_turn():
            return await lists.count_runs(self._database, namespace, batch.kind, test)

    async def runs_for_batch(self, namespace: str, batch: BatchSettings) -> list[str]:
        test = await self._filter_of_batch(namespace, batch)
        async with self._search_turn():
            found = await lists.run_ids(self._database, namespace, batch.kind, test, MAX_RUNS + 1)
        if len(found) > MAX_RUNS:
            raise TooLarge(
                f"More than {MAX_RUNS} runs match: split the batch, for example by StartTime.",
                limit="batch_runs",
            )
        return found

    async def task_queue(self, namespace: str, name: str) -> TaskQueueDescription:
        async with self._search_turn():
            await self._pollers.write_new()
            (queue,) = await pollers.describe(
                self._database, namespace, [name], MAX_POLLERS_PER_PAGE
            )
        return queue

    async def task_queues(self, namespace: str, request: PageRequest) -> TaskQueueList:
        after, size = request.position(has_time=False), min(request.size, MAX_QUEUES_PER_PAGE)
        async with self._search_turn():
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
        self, namespace: str, kind: ExecutionKind, request: ListRequest
    ) -> tuple[list[RunEntry], str | None]:
        test = await self._filter(namespace, kind, request.query)
        after = request.position(has_time=True)
        page = await self._page(lists.runs(namespace, kind, test, after, request.size))
        return [decode_state(RunEntry, state) for state in page.states], _token(page.end)

    async def _filter(self, namespace: str, kind: ExecutionKind, query: str) -> Filter:
        own_names: set[str] = set()
        if names := fields.shared_names(query[:MAX_FILTER_CHARACTERS]):
            async with self._search_turn():
                search = lists.attributes_in_use(namespace, names)
                own_names = await lists.read_names(self._database, search)
        return parse(query, _VOCABULARIES[kind], own_names)

    async def _filter_of_batch(self, namespace: str, batch: BatchSettings) -> Filter:
        test = await self._filter(namespace, batch.kind, batch.query)
        return AllOf((OneOf("status", ("running",)), test)) if batch.needs_open_runs else test

    async def _page(self, search: lists.Search) -> lists.Page:
        async with self._search_turn():
            return await lists.read_page(self._database, search)

    @asynccontextmanager
    async def _search_turn(self) -> AsyncIterator[None]:
        try:
            await asyncio.wait_for(self._searches.acquire(), MAX_WAIT_SECONDS)
        except TimeoutError:
            message = "Too many lists and counts are running: try again."
            raise Unavailable(message, retry_after=RETRY_AFTER) from None
        try:
            yield
        finally:
            self._searches.release()
