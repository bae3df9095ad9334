"""Starting workflows, sending to them, and asking about them."""

from functools import partial

from fastapi import APIRouter

from ..engine.shapes import Empty, Id
from ..engine.workflow import executions, messages, reset, starting, updates
from ..engine.workflow.calls import (
    DescribeRequest,
    QueryRequest,
    QueryResponse,
    ResetRequest,
    Result,
    RunChoice,
    RunResponse,
    SignalRequest,
    SignalWithStartRequest,
    StartRequest,
    StartResponse,
    StopRequest,
    UpdateRequest,
    UpdateResponse,
    UpdateWithStartRequest,
    UpdateWithStartResponse,
    WaitForRun,
)
from ..engine.workflow.describe import WorkflowDescription, describe_workflow
from ..engine.workflow.requests import request_key
from ..engine.workflow.worker_calls import Query
from ..services import queries
from ..services.batches import fresh_id
from . import executions as shared
from .executions import key_of
from .http import WORKFLOW, Access, Call, EventStream, GatedRoute, Quota, needs

router = APIRouter(tags=["Workflows"], route_class=GatedRoute)


@router.post(
    WORKFLOW, operation_id="StartWorkflowExecution", openapi_extra=needs(Access.WRITE, Quota.WRITE)
)
async def start_workflow(call: Call, workflow_id: Id, body: StartRequest) -> StartResponse:
    """Start a workflow.

    An id has at most one open run. With `wait`, the answer also has the chain's outcome.
    """
    return await shared.start_workflow(call, workflow_id, body)


@router.get(
    WORKFLOW, operation_id="DescribeWorkflowExecution", openapi_extra=needs(Access.READ, Quota.READ)
)
async def describe(call: Call, workflow_id: Id, query: DescribeRequest) -> WorkflowDescription:
    """Describe a run.

    It shows what is pending, with each thing's last failure.
    """
    key = key_of(call, workflow_id)
    return await call.view(
        lambda tx: describe_workflow(
            tx, executions.as_run(executions.get(tx, key, query.run_id)), query.max_pending
        ),
        key,
    )


@router.get(
    f"{WORKFLOW}/result",
    operation_id="GetWorkflowExecutionResult",
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def get_result(call: Call, workflow_id: Id, query: WaitForRun) -> Result:
    """Get a workflow's outcome.

    It follows continue-as-new, retry, cron and reset to the end of the chain.
    """
    key = key_of(call, workflow_id)
    look = shared.result_view(key, query.run_id)
    return await shared.wait_for(call, key, look, shared.has_ended, query.wait)


@router.get(
    f"{WORKFLOW}/result/sse",
    operation_id="GetWorkflowExecutionResultSse",
    response_model=Result,
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def follow_result(call: Call, workflow_id: Id, query: WaitForRun) -> EventStream:
    """Wait for a workflow's outcome, as one event."""
    key = key_of(call, workflow_id)
    return await shared.one_final_item(
        call, key, shared.result_view(key, query.run_id), shared.has_ended
    )


@router.post(
    f"{WORKFLOW}/signal/{{name}}",
    operation_id="SignalWorkflowExecution",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def signal(
    call: Call, workflow_id: Id, name: Id, query: RunChoice, body: SignalRequest
) -> RunResponse:
    """Send a signal.

    Once acknowledged, it is handled before the chain can complete.
    """
    key = key_of(call, workflow_id)
    operation = partial(messages.signal, key=key, run_id=query.run_id, name=name, request=body)
    return RunResponse(run_id=await call.commit(operation, key))


@router.post(
    f"{WORKFLOW}/signal-with-start/{{name}}",
    operation_id="SignalWithStartWorkflowExecution",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def signal_with_start(
    call: Call, workflow_id: Id, name: Id, body: SignalWithStartRequest
) -> StartResponse:
    """Send a signal, starting the workflow first if it is not running."""
    return await shared.start_workflow(call, workflow_id, body, name)


@router.post(
    f"{WORKFLOW}/query/{{name}}",
    operation_id="QueryWorkflow",
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def query_workflow(
    call: Call, workflow_id: Id, name: Id, query: RunChoice, body: QueryRequest
) -> QueryResponse:
    """Ask a worker about a run's state.

    The answer covers every event that was acknowledged before the query. It writes nothing, and
    works on closed runs. With no worker it is a 503.
    """
    node, key = call.node, key_of(call, workflow_id)
    question = Query(name=name, **body.passed())
    return await queries.ask(
        node.committer,
        node.watches,
        call.namespace,
        key,
        query.run_id,
        question,
        body.wait,
        call.hangup,
    )


def _is_answered(update: UpdateResponse) -> bool:
    return update.stage != "requested"


@router.post(
    f"{WORKFLOW}/update/{{name}}",
    operation_id="UpdateWorkflowExecution",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def update(
    call: Call, workflow_id: Id, name: Id, query: RunChoice, body: UpdateRequest
) -> UpdateResponse:
    """Send an update, and wait for its answer.

    If `wait` runs out, the stage is still `requested`: ask again by `update_id`.
    """
    key, body.update_id = key_of(call, workflow_id), body.update_id or fresh_id()
    operation = partial(messages.update, key=key, run_id=query.run_id, name=name, request=body)
    answer = await call.commit(operation, key, request_key(key, "update", body.update_id))
    if _is_answered(answer) or not body.wait:
        return answer
    look = partial(updates.look_up, key=key, update_id=body.update_id)
    return await shared.wait_for(call, key, look, _is_answered, body.wait)


@router.post(
    f"{WORKFLOW}/update-with-start/{{name}}",
    operation_id="UpdateWithStartWorkflowExecution",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def update_with_start(
    call: Call, workflow_id: Id, name: Id, body: UpdateWithStartRequest
) -> UpdateWithStartResponse:
    """Send an update, starting the workflow first if it is not running, and wait for its answer.

    The start and the update are stored together or not at all.
    """
    key, body.update_id = key_of(call, workflow_id), body.update_id or body.request_id or fresh_id()
    operation = partial(starting.update_with_start, key=key, name=name, request=body)
    sent = await call.commit(operation, key, request_key(key, "update", body.update_id))
    if _is_answered(sent) or not body.wait:
        return sent
    look = partial(updates.look_up, key=key, update_id=body.update_id)
    answer = await shared.wait_for(call, key, look, _is_answered, body.wait)
    return sent.model_copy(update=dict(answer))


@router.get(
    f"{WORKFLOW}/updates/{{update_id}}",
    operation_id="PollWorkflowExecutionUpdate",
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def poll_update(
    call: Call, workflow_id: Id, update_id: Id, query: WaitForRun
) -> UpdateResponse:
    """Get an update's stage and answer."""
    key = key_of(call, workflow_id)
    look = partial(updates.look_up, key=key, update_id=update_id)
    return await shared.wait_for(call, key, look, _is_answered, query.wait)


@router.get(
    f"{WORKFLOW}/updates/{{update_id}}/sse",
    operation_id="PollWorkflowExecutionUpdateSse",
    response_model=UpdateResponse,
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def follow_update(
    call: Call, workflow_id: Id, update_id: Id, query: WaitForRun
) -> EventStream:
    """Wait for an update's answer, as one event."""
    key = key_of(call, workflow_id)
    look = partial(updates.look_up, key=key, update_id=update_id)
    return await shared.one_final_item(call, key, look, _is_answered)


@router.post(
    f"{WORKFLOW}/cancel",
    operation_id="RequestCancelWorkflowExecution",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def cancel(call: Call, workflow_id: Id, query: RunChoice, body: StopRequest) -> Empty:
    """Ask a workflow to cancel.

    Its code decides how, and whether, it stops.
    """
    return await shared.stop(call, key_of(call, workflow_id), query.run_id, body, by_force=False)


@router.post(
    f"{WORKFLOW}/terminate",
    operation_id="TerminateWorkflowExecution",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def terminate(call: Call, workflow_id: Id, query: RunChoice, body: StopRequest) -> Empty:
    """End a workflow at once, without running its code."""
    return await shared.stop(call, key_of(call, workflow_id), query.run_id, body, by_force=True)


@router.post(
    f"{WORKFLOW}/reset",
    operation_id="ResetWorkflowExecution",
    openapi_extra=needs(Access.WRITE, Quota.WRITE),
)
async def reset_workflow(
    call: Call, workflow_id: Id, query: RunChoice, body: ResetRequest
) -> RunResponse:
    """Run a workflow again from one of its workflow tasks.

    The new run joins the chain. Later signals are applied again, and later output is withdrawn.
    It terminates the id's current run, even if that belongs to a later chain.
    """
    key = key_of(call, workflow_id)
    operation = partial(reset.reset, key=key, run_id=query.run_id, request=body)
    return RunResponse(run_id=await call.commit(operation, key))


@router.delete(
    WORKFLOW, operation_id="DeleteWorkflowExecution", openapi_extra=needs(Access.ADMIN, Quota.WRITE)
)
async def delete(call: Call, workflow_id: Id, query: RunChoice) -> Empty:
    """Delete a run, terminating it first if it is open.

    A chain's streams go with its last run.
    """
    return await shared.delete(call, key_of(call, workflow_id), query.run_id)
