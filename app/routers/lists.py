"""Finding things: filtered lists and counts, and task queues."""

from functools import partial

from fastapi import APIRouter

from ..engine.listing import (
    ActivityList,
    CountRequest,
    ListRequest,
    PageRequest,
    TaskQueueDescription,
    TaskQueueList,
    WorkflowCount,
    WorkflowList,
)
from ..engine.shapes import Id
from ..engine.stream.calls import StreamList
from ..engine.workflow import builds
from ..engine.workflow.builds import BuildRouting, BuildsKey
from .http import NAMESPACE, Access, Call, GatedRoute, Quota, StreamRoute, needs

router = APIRouter(tags=["Lists"], route_class=GatedRoute)
stream_router = APIRouter(tags=["Streams"], route_class=StreamRoute)


@router.get(
    f"{NAMESPACE}/workflows",
    operation_id="ListWorkflowExecutions",
    openapi_extra=needs(Access.READ, Quota.VISIBILITY),
)
async def list_workflows(call: Call, query: ListRequest) -> WorkflowList:
    """List workflows' runs, newest first.

    The filter takes `WorkflowId`, `RunId`, `WorkflowType`, `TaskQueue`, `ExecutionStatus`,
    `StartTime`, `CloseTime` and search attributes, as in
    `WorkflowType = 'Order' AND ExecutionStatus IN ('failed', 'timed_out')`.
    """
    return await call.node.visibility.workflows(call.namespace.name, query)


@router.get(
    f"{NAMESPACE}/workflow-count",
    operation_id="CountWorkflowExecutions",
    openapi_extra=needs(Access.READ, Quota.VISIBILITY),
)
async def count_workflows(call: Call, query: CountRequest) -> WorkflowCount:
    """Count the runs that the same filter would list."""
    count = await call.node.visibility.count_workflows(call.namespace.name, query.query)
    return WorkflowCount(count=count)


@router.get(
    f"{NAMESPACE}/activities",
    operation_id="ListActivityExecutions",
    openapi_extra=needs(Access.READ, Quota.VISIBILITY),
)
async def list_activities(call: Call, query: ListRequest) -> ActivityList:
    """List standalone activities, newest first.

    The filter is that of workflows, with `ActivityId` and `ActivityType`.
    """
    return await call.node.visibility.activities(call.namespace.name, query)


@stream_router.get(
    f"{NAMESPACE}/streams",
    operation_id="ListStreams",
    openapi_extra=needs(Access.READ, Quota.VISIBILITY),
)
async def list_streams(call: Call, query: ListRequest) -> StreamList:
    """List standalone streams, newest first.

    The filter takes `StreamId`, `Status`, `CreateTime` and `CloseTime`, as in
    `StreamId STARTS_WITH 'orders/' AND Status = 'open'`.
    """
    return await call.node.visibility.streams(call.namespace.name, query)


@router.get(
    f"{NAMESPACE}/task-queues",
    operation_id="ListTaskQueues",
    openapi_extra=needs(Access.READ, Quota.VISIBILITY),
)
async def list_task_queues(call: Call, query: PageRequest) -> TaskQueueList:
    """List the task queues that have a backlog or recent pollers, by name."""
    return await call.node.visibility.task_queues(call.namespace.name, query)


@router.get(
    f"{NAMESPACE}/task-queues/{{task_queue}}",
    operation_id="DescribeTaskQueue",
    openapi_extra=needs(Access.READ, Quota.READ),
)
async def describe_task_queue(call: Call, task_queue: Id) -> TaskQueueDescription:
    """Describe a task queue's backlog, recent pollers and builds.

    A queue needs no creating, so one that was never used is simply empty.
    """
    return await call.node.visibility.task_queue(call.namespace.name, task_queue)


@router.post(
    f"{NAMESPACE}/task-queues/{{task_queue}}/builds",
    operation_id="SetTaskQueueBuilds",
    openapi_extra=needs(Access.ADMIN, Quota.WRITE),
)
async def set_builds(call: Call, task_queue: Id, body: BuildRouting) -> TaskQueueDescription:
    """Choose the builds that a task queue sends new runs to.

    Runs that are pinned stay where they are.
    """
    key = BuildsKey(call.namespace.name, task_queue)
    await call.commit(partial(builds.set_routing, key=key, routing=body), key)
    return await call.node.visibility.task_queue(call.namespace.name, task_queue)
