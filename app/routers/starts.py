"""Starting many workflows in one call."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import nullcontext
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from ..engine.shapes import KIB, Id, Shape, encode, example
from ..engine.unchecked import unchecked
from ..engine.workflow.calls import StartRequest, StartResponse
from .executions import start_workflow
from .http import NAMESPACE, Access, Call, EventStream, GatedRoute, Quota, frame, needs
from .http.items import ItemProblem, item_problem

MAX_STARTS_PER_CALL = 200
# Events wait in memory for a slow reader.
MAX_EVENT_BYTES = 16 * KIB

router = APIRouter(tags=["Workflows"], route_class=GatedRoute)


class NamedStart(Shape):
    workflow_id: Id
    start: StartRequest


@example(
    starts=[{"workflow_id": "chat-1", "start": {"workflow_type": "Chat", "task_queue": "chat"}}]
)
class Starts(Shape):
    starts: Annotated[list[NamedStart], Field(max_length=MAX_STARTS_PER_CALL)] = []


class StartResult(Shape):
    index: int
    """The start's place in the request, from 0."""
    started: StartResponse | None = None
    """An outcome of over 16 KiB is left out, as if there had been no `wait`."""
    error: ItemProblem | None = None


async def _event(call: Call, index: int, item: NamedStart) -> bytes:
    quotas = call.node.quotas
    try:
        # The call itself has been counted, which covers the first.
        if index:
            quotas.admit(call.namespace, Quota.WRITE)
        with quotas.long_poll(call.namespace) if index and item.start.wait else nullcontext():
            starting = start_workflow(call, item.workflow_id, item.start)
            del item
            started = await starting
    except Exception as error:
        return frame(encode(StartResult(index=index, error=item_problem(error))))
    result = unchecked(StartResult)(index=index, started=started)
    if len(data := encode(result)) > MAX_EVENT_BYTES:
        started.status = started.result = started.failure = None
        data = encode(result)
    return frame(data)


async def _events(call: Call, starts: list[NamedStart]) -> AsyncIterator[list[bytes]]:
    ended: asyncio.Queue[asyncio.Task[bytes]] = asyncio.Queue()
    running = {asyncio.create_task(_event(call, *each)) for each in enumerate(starts)}
    # Once an event is sent, the request no longer counts as memory, so no wait may keep it alive.
    starts.clear()
    for task in running:
        task.add_done_callback(ended.put_nowait)
    try:
        while running:
            ready = [await ended.get(), *[ended.get_nowait() for _ in range(ended.qsize())]]
            running.difference_update(ready)
            yield [task.result() for task in ready]
    finally:
        for task in running:
            task.cancel()


@router.post(
    f"{NAMESPACE}/starts/sse",
    operation_id="StartWorkflowExecutionsSse",
    response_model=StartResult,
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def start_many(call: Call, body: Starts) -> EventStream:
    """Start many workflows in one call.

    Each is handled as its own call would be, counts against the quotas, and succeeds or fails by
    itself. Its event comes as soon as it has an answer, so one that waits holds up no other.
    """
    return EventStream(_events(call, body.starts))
