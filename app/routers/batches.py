"""Batch operations: one action on every run that matches a filter."""

from functools import partial

from fastapi import APIRouter

from ..engine.batch import progress
from ..engine.batch.calls import (
    BatchDescription,
    BatchList,
    DescribeBatchRequest,
    StartBatchRequest,
    StartBatchResponse,
)
from ..engine.batch.state import BatchKey
from ..engine.listing import PageRequest
from ..engine.shapes import Name
from ..services.watches import deadline_after
from .http import NAMESPACE, Access, Call, GatedRoute, Quota, needs

router = APIRouter(tags=["Batches"], route_class=GatedRoute)

BATCH = f"{NAMESPACE}/batches/{{batch_id}}"


@router.post(
    BATCH, operation_id="StartBatchOperation", openapi_extra=needs(Access.WRITE, Quota.VISIBILITY)
)
async def start_batch(call: Call, batch_id: Name, body: StartBatchRequest) -> StartBatchResponse:
    """Apply an action to every run that matches a filter now, once each, in the background.

    It needs the access of the action's own call, so `delete` needs `admin`.
    """
    space, visibility = call.namespace.name, call.node.visibility
    if body.action == "delete":
        call.principal.require(Access.ADMIN, space)
    if body.dry_run:
        return StartBatchResponse(count=await visibility.count_for_batch(space, body))
    key = BatchKey(space, batch_id)
    if answer := await call.view(partial(progress.earlier, key=key, request=body), key):
        return answer
    run_ids = await visibility.runs_for_batch(space, body)
    return await call.commit(partial(progress.start, key=key, request=body, run_ids=run_ids), key)


@router.get(
    BATCH, operation_id="DescribeBatchOperation", openapi_extra=needs(Access.READ, Quota.READ)
)
async def describe_batch(
    call: Call, batch_id: Name, query: DescribeBatchRequest
) -> BatchDescription:
    """Describe a batch's progress, with its first failures."""
    key = BatchKey(call.namespace.name, batch_id)
    look = partial(progress.describe, key=key)
    with call.node.watches.watch(call.namespace, key, call.hangup) as watch:
        return await watch.until(
            look, lambda it: it.status != "running", deadline_after(query.wait)
        )


@router.get(
    f"{NAMESPACE}/batches",
    operation_id="ListBatchOperations",
    openapi_extra=needs(Access.READ, Quota.VISIBILITY),
)
async def list_batches(call: Call, query: PageRequest) -> BatchList:
    """List batches, newest first. One that has ended is kept for the namespace's retention."""
    return await call.node.visibility.batches(call.namespace.name, query)


@router.post(
    f"{BATCH}/stop",
    operation_id="StopBatchOperation",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def stop_batch(call: Call, batch_id: Name) -> BatchDescription:
    """Stop a batch. What it has done stays done, and it acts on no run after the answer."""
    key = BatchKey(call.namespace.name, batch_id)
    return await call.commit(partial(progress.stop, key=key), key)
