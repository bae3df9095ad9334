"""Reading a run's history, a page at a time or as it is written."""

from collections.abc import AsyncIterator
from functools import partial
from typing import NamedTuple

from fastapi import APIRouter
from pydantic_core import from_json

from ..engine.errors import Invalid
from ..engine.shapes import MAX_PAGE_ITEMS, Id
from ..engine.splicing import encode_as, extended, raw_list
from ..engine.transaction import Transaction
from ..engine.workflow import executions
from ..engine.workflow.calls import HistoryRequest, HistoryResponse
from ..engine.workflow.events import Event
from ..engine.workflow.state import ExecutionKey
from ..services.histories import HistoryPage, Slices
from ..services.watches import deadline_after
from .executions import key_of
from .http import WORKFLOW, Access, Call, EventStream, GatedRoute, Quota, frame, needs

router = APIRouter(tags=["Workflows"], route_class=GatedRoute)


class _Extent(NamedTuple):
    run_id: str
    next_event_id: int
    is_closed: bool


def _extent(tx: Transaction, key: ExecutionKey, run_id: str | None) -> _Extent:
    run = executions.as_run(executions.get(tx, key, run_id))
    return _Extent(run.run_id, run.next_event_id, not run.is_open)


def _check_start(first: int, extent: _Extent) -> None:
    if first > extent.next_event_id:
        raise Invalid(
            f"Event {first} is past the end of the history, which has {extent.next_event_id - 1}.",
            next_event_id=extent.next_event_id,
        )


async def _page(
    call: Call, query: HistoryRequest, extent: _Extent, first: int, count: int
) -> HistoryPage:
    event_ids = range(first, min(first + count, first + MAX_PAGE_ITEMS, extent.next_event_id))
    slices: Slices = "all" if query.include_records else "none"
    return await call.node.histories.page(call.namespace, extent.run_id, event_ids, slices)


@router.get(
    f"{WORKFLOW}/history",
    operation_id="GetWorkflowExecutionHistory",
    response_model=HistoryResponse,
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def get_history(call: Call, workflow_id: Id, query: HistoryRequest) -> bytes:
    """Read a page of a run's history.

    With `include_records`, the stream records that its events consumed come with it.
    """
    key, first = key_of(call, workflow_id), query.from_event_id
    deadline = deadline_after(query.wait)
    with call.node.watches.watch(call.namespace, key, call.hangup) as watch:
        extent = await watch.view(partial(_extent, key=key, run_id=query.run_id))
        _check_start(first, extent)
        while (
            first == extent.next_event_id and not extent.is_closed and await watch.changed(deadline)
        ):
            extent = await watch.view(partial(_extent, key=key, run_id=extent.run_id))
    events, slices = await _page(call, query, extent, first, query.page_size)
    end = first + len(events)
    return encode_as(
        HistoryResponse,
        run_id=extent.run_id,
        events=raw_list(events),
        stream_slices=raw_list(slices),
        next_event_id=end,
        has_more=end < extent.next_event_id,
        done=extent.is_closed and end == extent.next_event_id,
    )


def _resume_from(last_event_id: str) -> tuple[int, str | None]:
    number, _, run_id = last_event_id.partition("-")
    if not (number.isascii() and number.isdigit() and len(number) < 10 and run_id.isprintable()):
        raise Invalid("Last-Event-ID must be an id that this route sent, or an event id.")
    return int(number) + 1, run_id or None


def _frames(page: HistoryPage, first: int, run_id: str) -> list[bytes]:
    slices: dict[int, list[bytes]] = {}
    for data in page.slices:
        slices.setdefault(from_json(data)["event_id"], []).append(data)
    return [
        frame(
            extended(event, stream_slices=raw_list(slices[event_id]))
            if event_id in slices
            else event,
            f"{event_id}-{run_id}",
        )
        for event_id, event in enumerate(page.events, first)
    ]


@router.get(
    f"{WORKFLOW}/history/sse",
    operation_id="GetWorkflowExecutionHistorySse",
    response_model=Event,
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def follow_history(call: Call, workflow_id: Id, query: HistoryRequest) -> EventStream:
    """Follow a run's history to its close.

    An event's SSE id is `<event_id>-<run_id>`, so a reconnect stays with its run. With
    `include_records`, an event that consumed records carries them as `stream_slices`.
    """
    key, first, run_id = key_of(call, workflow_id), query.from_event_id, None
    if call.last_event_id is not None:
        first, run_id = _resume_from(call.last_event_id)
    start = await call.view(partial(_extent, key=key, run_id=run_id or query.run_id), key)
    _check_start(first, start)
    if start.is_closed and first == start.next_event_id:
        return EventStream.finished()

    async def batches(position: int) -> AsyncIterator[list[bytes]]:
        with call.node.watches.watch(call.namespace, key, call.hangup) as watch:
            while True:
                extent = await watch.view(partial(_extent, key=key, run_id=start.run_id))
                while position < extent.next_event_id:
                    page = await _page(call, query, extent, position, MAX_PAGE_ITEMS)
                    yield _frames(page, position, extent.run_id)
                    position += len(page.events)
                if extent.is_closed or not await watch.changed():
                    return

    return EventStream(batches(first))
