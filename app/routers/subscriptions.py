"""Having a workflow read a stream, from outside the workflow."""

from functools import partial

from fastapi import APIRouter

from ..engine.shapes import Id
from ..engine.stream.calls import (
    AdvanceConsumerRequest,
    AdvanceConsumerResponse,
    RegisterConsumerRequest,
    RegisterConsumerResponse,
    SubscribeRequest,
    SubscribeResponse,
)
from ..engine.workflow import subscriptions
from ..engine.workflow.calls import RunChoice
from .executions import key_of
from .http import STREAM, WORKFLOW, Access, Call, Quota, StreamRoute, needs

router = APIRouter(tags=["Streams"], route_class=StreamRoute)


@router.post(
    f"{WORKFLOW}/subscriptions",
    operation_id="SubscribeWorkflow",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def subscribe_workflow(
    call: Call, workflow_id: Id, query: RunChoice, body: SubscribeRequest
) -> SubscribeResponse:
    """Subscribe a workflow to its own stream or to a standalone one.

    Subscribing again never moves the cursor.
    """
    key = key_of(call, workflow_id)
    operation = partial(subscriptions.subscribe, key=key, run_id=query.run_id, request=body)
    return SubscribeResponse(start_offset=await call.commit(operation, key))


@router.post(
    f"{STREAM}/consumers",
    operation_id="RegisterStreamConsumer",
    openapi_extra=needs(Access.SYSTEM, Quota.WRITE),
)
async def register_consumer(
    call: Call, stream_id: Id, body: RegisterConsumerRequest
) -> RegisterConsumerResponse:
    """Set a floor on a stream for an open run.

    The server does this by itself for every reader. The call is for operators.
    """
    operation = partial(subscriptions.register, stream_id=stream_id, request=body)
    return await call.commit(operation, key_of(call, body.consumer_workflow_id))


@router.post(
    f"{WORKFLOW}/advance-consumer-head",
    operation_id="AdvanceConsumerHead",
    openapi_extra=needs(Access.SYSTEM, Quota.WRITE),
)
async def advance_consumer_head(
    call: Call, workflow_id: Id, query: RunChoice, body: AdvanceConsumerRequest
) -> AdvanceConsumerResponse:
    """Have a run look at a standalone stream's head again.

    The server does this by itself after every append. The call is for operators.
    """
    key = key_of(call, workflow_id)
    operation = partial(
        subscriptions.advance, key=key, run_id=query.run_id, stream_id=body.stream_id
    )
    return await call.commit(operation, key)
