"""Standalone activities: started by a client, with no workflow."""

from functools import partial

from fastapi import APIRouter

from ..engine.shapes import Empty, Id
from ..engine.transaction import Transaction
from ..engine.workflow import executions, starting
from ..engine.workflow.calls import (
    Result,
    RunChoice,
    StartActivityRequest,
    StartResponse,
    StopRequest,
    WaitForRun,
)
from ..engine.workflow.describe import ActivityDescription, describe_activity
from ..engine.workflow.state import StandaloneActivity
from . import executions as shared
from .executions import key_of
from .http import ACTIVITY, Access, Call, EventStream, GatedRoute, Quota, needs

router = APIRouter(tags=["Activities"], route_class=GatedRoute)


@router.post(
    ACTIVITY, operation_id="StartActivityExecution", openapi_extra=needs(Access.WRITE, Quota.WRITE)
)
async def start_activity(call: Call, activity_id: Id, body: StartActivityRequest) -> StartResponse:
    """Start a standalone activity.

    It has the attempts and timeouts of any activity, its own result, and streams of its own.
    """
    key = key_of(call, None, activity_id)
    operation = partial(starting.start_activity, key=key, request=body)
    return await shared.start(call, key, partial(call.commit, operation, key), body.wait)


@router.get(
    ACTIVITY, operation_id="DescribeActivityExecution", openapi_extra=needs(Access.READ, Quota.READ)
)
async def describe(call: Call, activity_id: Id, query: RunChoice) -> ActivityDescription:
    """Describe a standalone activity."""
    key = key_of(call, None, activity_id)

    def look(tx: Transaction) -> ActivityDescription:
        execution = executions.get(tx, key, query.run_id)
        assert isinstance(execution, StandaloneActivity)
        return describe_activity(tx, execution)

    return await call.view(look, key)


@router.get(
    f"{ACTIVITY}/result",
    operation_id="GetActivityExecutionResult",
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def get_result(call: Call, activity_id: Id, query: WaitForRun) -> Result:
    """Get a standalone activity's outcome."""
    key = key_of(call, None, activity_id)
    look = shared.result_view(key, query.run_id)
    return await shared.wait_for(call, key, look, shared.has_ended, query.wait)


@router.get(
    f"{ACTIVITY}/result/sse",
    operation_id="GetActivityExecutionResultSse",
    response_model=Result,
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def follow_result(call: Call, activity_id: Id, query: WaitForRun) -> EventStream:
    """Wait for a standalone activity's outcome, as one event."""
    key = key_of(call, None, activity_id)
    return await shared.one_final_item(
        call, key, shared.result_view(key, query.run_id), shared.has_ended
    )


@router.post(
    f"{ACTIVITY}/cancel",
    operation_id="RequestCancelActivityExecution",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def cancel(call: Call, activity_id: Id, query: RunChoice, body: StopRequest) -> Empty:
    """Ask a standalone activity to cancel.

    A running attempt learns of it from its heartbeat's answer.
    """
    return await shared.stop(
        call, key_of(call, None, activity_id), query.run_id, body, by_force=False
    )


@router.post(
    f"{ACTIVITY}/terminate",
    operation_id="TerminateActivityExecution",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def terminate(call: Call, activity_id: Id, query: RunChoice, body: StopRequest) -> Empty:
    """End a standalone activity at once."""
    return await shared.stop(
        call, key_of(call, None, activity_id), query.run_id, body, by_force=True
    )


@router.delete(
    ACTIVITY, operation_id="DeleteActivityExecution", openapi_extra=needs(Access.ADMIN, Quota.WRITE)
)
async def delete(call: Call, activity_id: Id, query: RunChoice) -> Empty:
    """Delete a standalone activity and its streams, terminating it first if it is open."""
    return await shared.delete(call, key_of(call, None, activity_id), query.run_id)
