"""Pausing, resuming and retrying executions, and moving runs between builds."""

from functools import partial

from fastapi import APIRouter

from ..engine.shapes import Id
from ..engine.workflow import mending
from ..engine.workflow.calls import (
    MendRequest,
    MoveBuildRequest,
    RetryNowRequest,
    RetryNowResponse,
    RunChoice,
    RunResponse,
)
from ..engine.workflow.state import ExecutionKey
from .executions import key_of
from .http import ACTIVITY, WORKFLOW, Access, Call, GatedRoute, Quota, needs

workflow_router = APIRouter(tags=["Workflows"], route_class=GatedRoute)
activity_router = APIRouter(tags=["Activities"], route_class=GatedRoute)

_WRITE = needs(Access.WRITE, Quota.WRITE)


async def _set_paused(
    call: Call, key: ExecutionKey, query: RunChoice, body: MendRequest, *, paused: bool
) -> RunResponse:
    operation = partial(
        mending.set_paused, key=key, run_id=query.run_id, paused=paused, request_id=body.request_id
    )
    return RunResponse(run_id=await call.commit(operation, key))


async def _retry_now(
    call: Call, key: ExecutionKey, query: RunChoice, request: RetryNowRequest
) -> RetryNowResponse:
    operation = partial(mending.retry_now, key=key, run_id=query.run_id, request=request)
    return await call.commit(operation, key)


@workflow_router.post(
    f"{WORKFLOW}/pause", operation_id="PauseWorkflowExecution", openapi_extra=_WRITE
)
async def pause_workflow(
    call: Call, workflow_id: Id, query: RunChoice, body: MendRequest
) -> RunResponse:
    """Hold back a run's workflow tasks and activities.

    What is running goes on. Signals and timers are still recorded.
    """
    return await _set_paused(call, key_of(call, workflow_id), query, body, paused=True)


@workflow_router.post(
    f"{WORKFLOW}/resume", operation_id="ResumeWorkflowExecution", openapi_extra=_WRITE
)
async def resume_workflow(
    call: Call, workflow_id: Id, query: RunChoice, body: MendRequest
) -> RunResponse:
    """Let a paused run go on."""
    return await _set_paused(call, key_of(call, workflow_id), query, body, paused=False)


@workflow_router.post(
    f"{WORKFLOW}/retry-now", operation_id="RetryWorkflowExecutionNow", openapi_extra=_WRITE
)
async def retry_workflow_now(
    call: Call, workflow_id: Id, query: RunChoice, body: RetryNowRequest
) -> RetryNowResponse:
    """End the backoff of a run's workflow task and activities, or of one activity."""
    return await _retry_now(call, key_of(call, workflow_id), query, body)


@workflow_router.post(
    f"{WORKFLOW}/move-build", operation_id="MoveWorkflowExecutionBuild", openapi_extra=_WRITE
)
async def move_build(
    call: Call, workflow_id: Id, query: RunChoice, body: MoveBuildRequest
) -> RunResponse:
    """Pin a run to another build, whose code must be able to replay its history."""
    key = key_of(call, workflow_id)
    operation = partial(mending.move_build, key=key, run_id=query.run_id, request=body)
    return RunResponse(run_id=await call.commit(operation, key))


@activity_router.post(
    f"{ACTIVITY}/pause", operation_id="PauseActivityExecution", openapi_extra=_WRITE
)
async def pause_activity(
    call: Call, activity_id: Id, query: RunChoice, body: MendRequest
) -> RunResponse:
    """Hold back a standalone activity's next attempt. One that is running goes on."""
    return await _set_paused(call, key_of(call, None, activity_id), query, body, paused=True)


@activity_router.post(
    f"{ACTIVITY}/resume", operation_id="ResumeActivityExecution", openapi_extra=_WRITE
)
async def resume_activity(
    call: Call, activity_id: Id, query: RunChoice, body: MendRequest
) -> RunResponse:
    """Let a paused standalone activity go on."""
    return await _set_paused(call, key_of(call, None, activity_id), query, body, paused=False)


@activity_router.post(
    f"{ACTIVITY}/retry-now", operation_id="RetryActivityExecutionNow", openapi_extra=_WRITE
)
async def retry_activity_now(
    call: Call, activity_id: Id, query: RunChoice, body: MendRequest
) -> RetryNowResponse:
    """End a standalone activity's backoff."""
    request = RetryNowRequest(request_id=body.request_id)
    return await _retry_now(call, key_of(call, None, activity_id), query, request)
