"""What the routes of workflows and of standalone activities share."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext
from datetime import timedelta
from functools import partial

from ..engine.shapes import Empty, Shape, encode
from ..engine.transaction import Operation, T, Transaction, Workspace
from ..engine.unchecked import StandIn
from ..engine.workflow import executions, messages, retention, starting
from ..engine.workflow.calls import Result, StartRequest, StartResponse, StopRequest
from ..engine.workflow.requests import request_key
from ..engine.workflow.state import ExecutionKey
from ..services.watches import deadline_after
from .http import Call, EventStream, frame

FINAL_EVENT_ID = "done"


def key_of(call: Call, workflow_id: str | None, activity_id: str | None = None) -> ExecutionKey:
    if workflow_id is not None:
        return ExecutionKey(call.namespace.name, "workflow", workflow_id)
    assert activity_id is not None
    return ExecutionKey(call.namespace.name, "activity", activity_id)


async def start(
    call: Call,
    key: ExecutionKey,
    commit: Callable[[], Awaitable[StartResponse]],
    wait: timedelta | None,
) -> StartResponse:
    if wait is None:
        return await commit()
    with call.node.watches.watch(call.namespace, key, call.hangup) as watch:
        started = await commit()
        # It holds the request, which may be large.
        del commit
        look = partial(executions.chain_result, key=key, first_run_id=started.first_run_id)
        has_moved_on = partial(_has_moved_on, key, started.run_id)
        with call.node.time_skipping.while_awaited(call.namespace, key):
            result = await watch.until(look, has_ended, deadline_after(wait), has_moved_on)
    started.status, started.result, started.failure = result.status, result.result, result.failure
    return started


def start_workflow(
    call: Call, workflow_id: str, request: StartRequest, signal: str | None = None
) -> Awaitable[StartResponse]:
    key = key_of(call, workflow_id)
    first = [request_key(key, "start", request.request_id)] if request.request_id else []
    operation = partial(starting.start_workflow, key=key, request=request, signal_name=signal)
    return start(call, key, partial(call.commit, operation, key, *first), request.wait)


def _has_moved_on(key: ExecutionKey, run_id: str, workspace: Workspace) -> bool:
    current = workspace.value(key)
    return current is None or current.run_id != run_id or not current.is_open


def has_ended(result: Result) -> bool:
    return result.status != "running"


def result_view(key: ExecutionKey, run_id: str | None) -> Operation[Result]:
    """It stays with the chain that it first finds, even if the id is used again."""
    chain: list[str] = []

    def look(tx: Transaction) -> Result:
        if not chain:
            chain.append(executions.get(tx, key, run_id).first_run_id)
        return executions.chain_result(tx, key, chain[0])

    return look


async def wait_for(
    call: Call,
    key: ExecutionKey,
    look: Operation[T],
    is_done: Callable[[T], bool],
    wait: timedelta | None,
) -> T:
    """With no `wait`, until the client goes."""
    skipping: AbstractContextManager[None] = nullcontext()
    if is_done is has_ended and wait != timedelta(0):
        skipping = call.node.time_skipping.while_awaited(call.namespace, key)
    with call.node.watches.watch(call.namespace, key, call.hangup) as watch, skipping:
        return await watch.until(look, is_done, None if wait is None else deadline_after(wait))


async def one_final_item(
    call: Call, key: ExecutionKey, look: Operation[T], is_done: Callable[[T], bool]
) -> EventStream:
    """The SSE form of a wait for one answer."""
    if call.last_event_id == FINAL_EVENT_ID:
        return EventStream.finished()
    first = await call.view(look, key)

    async def batches() -> AsyncIterator[bytes]:
        answer = first if is_done(first) else await wait_for(call, key, look, is_done, None)
        if is_done(answer):
            assert isinstance(answer, Shape | StandIn)
            yield frame(encode(answer), FINAL_EVENT_ID)

    return EventStream(batches())


async def stop(
    call: Call, key: ExecutionKey, run_id: str | None, request: StopRequest, *, by_force: bool
) -> Empty:
    rule = messages.terminate if by_force else messages.cancel
    await call.commit(partial(rule, key=key, run_id=run_id, request=request), key)
    return Empty()


async def delete(call: Call, key: ExecutionKey, run_id: str | None) -> Empty:
    chosen = await call.view(lambda tx: executions.get(tx, key, run_id).run_id, key)
    while not await call.commit(partial(retention.delete, key=key, run_id=chosen), key):
        pass
    return Empty()
