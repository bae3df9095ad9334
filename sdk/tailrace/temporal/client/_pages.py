"""Iterators over lists, which fetch a page when the one before it is used up."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, Generic, Self, TypeVar

from tailrace.temporal._options import EMPTY
from tailrace.temporal.client._base import ClientBase, Metadata, Timeout
from tailrace.temporal.client._descriptions import (
    ActivityExecution,
    WorkflowExecution,
    WorkflowHistory,
    WorkflowHistoryEventFilterType,
)
from tailrace.temporal.client._schedules import ScheduleListDescription
from tailrace.temporal.service import _call

_Filter = WorkflowHistoryEventFilterType
_Item = TypeVar("_Item")
_Fetch = Callable[[int | None, str | None], Awaitable[tuple[list[_Item], str | None]]]
"""From a page's size and its token, to its items and the next page's token."""


class _Pages(Generic[_Item]):
    def __init__(self, client: ClientBase, input: Any, fetch: _Fetch[_Item]) -> None:
        self.current_page: list[_Item] | None = None
        self.current_page_index = 0
        self.next_page_token: bytes | None = input.next_page_token
        self._client, self._input, self._fetch = client, input, fetch
        self._remaining: int | None = getattr(input, "limit", None)

    async def fetch_next_page(self, *, page_size: int | None = None) -> None:
        """Makes the next page the current one."""
        size = page_size or self._input.page_size
        if self._remaining:
            size = min(size, self._remaining)
        token = self.next_page_token.decode() if self.next_page_token else None
        async with _call(self._input.rpc_timeout):
            self.current_page, token = await self._fetch(size, token)
        self.current_page_index, self.next_page_token = 0, token.encode() if token else None

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> _Item:
        if self._remaining == 0:
            raise StopAsyncIteration
        while self.current_page is None or self.current_page_index >= len(self.current_page):
            if self.current_page is not None and self.next_page_token is None:
                raise StopAsyncIteration
            await self.fetch_next_page()
        self._remaining = self._remaining and self._remaining - 1
        self.current_page_index += 1
        return self.current_page[self.current_page_index - 1]


class WorkflowExecutionAsyncIterator(_Pages[WorkflowExecution]):
    """Runs, newest first."""

    async def map_histories(
        self,
        *,
        event_filter_type: _Filter = _Filter.ALL_EVENT,
        skip_archival: bool = False,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> AsyncIterator[WorkflowHistory]:
        """The history of each, for a `Replayer`."""
        client: Any = self._client
        async for run in self:
            handle = client.get_workflow_handle(run.id, run_id=run.run_id)
            yield await handle.fetch_history(
                event_filter_type=event_filter_type, rpc_timeout=rpc_timeout
            )


class WorkflowHistoryEventAsyncIterator(_Pages[dict[str, Any]]):
    """A run's events, each a dict as the API gives it."""

    _stream_slices: list[dict[str, Any]]


class ActivityExecutionAsyncIterator(_Pages[ActivityExecution]):
    """Standalone activities, newest first."""


class ScheduleAsyncIterator(_Pages[ScheduleListDescription]):
    """Schedules, by id."""
