"""The worker protocol: polling for tasks, and replying to them."""

from collections.abc import AsyncIterator, Awaitable, Sequence
from datetime import datetime
from functools import partial

from fastapi import APIRouter

from ..engine.errors import Invalid, Refusal
from ..engine.shapes import Empty, Id, Shape, Sparse
from ..engine.splicing import encode_as, raw_list
from ..engine.tokens import Token
from ..engine.transaction import Operation, T
from ..engine.unchecked import unchecked
from ..engine.workflow import activities, completion, early_tasks, executions, queries, tasks
from ..engine.workflow.calls import QueryResponse
from ..engine.workflow.commands import Command
from ..engine.workflow.queries import QueryKey
from ..engine.workflow.queue import Queue, QueueKind
from ..engine.workflow.worker_calls import (
    ActivityDetails,
    ActivityTask,
    ActivityTasks,
    AnswerQuery,
    CompleteActivityTask,
    CompleteWorkflowTask,
    FailActivityTask,
    FailWorkflowTask,
    HeartbeatResponse,
    PollRequest,
    Replies,
    TaskCommands,
    TaskReply,
    WorkflowPollRequest,
    WorkflowTask,
    WorkflowTasks,
)
from .http import NAMESPACE, Access, Call, EventStream, GatedRoute, Quota, frame, needs
from .http.body import is_slow_to_parse, parse_in_thread
from .http.items import ItemProblem, item_problem, outcomes

router = APIRouter(tags=["Workers"], route_class=GatedRoute)

TASK_QUEUE = f"{NAMESPACE}/task-queues/{{task_queue}}"
WORKFLOW_TASKS = f"{NAMESPACE}/workflow-tasks"
ACTIVITY_TASKS = f"{NAMESPACE}/activity-tasks"


class ReplyError(ItemProblem):
    task_token: str


class RepliesResponse(Shape):
    errors: list[ReplyError]
    """The completions that are not listed here were stored."""
    started_times: Sparse[list[datetime | None]] = []
    """If any `next_task` was stored: for each of `activity_tasks`, when that started, or null."""


async def _poll(call: Call, kind: QueueKind, task_queue: str, body: PollRequest) -> bytes:
    polls, queue = call.node.polls, Queue(call.namespace.name, kind, task_queue)
    found = await polls.given_before(call.namespace, queue, body) or await polls.take(
        call.namespace, queue, body, body.max_tasks, body.wait.total_seconds(), call.hangup
    )
    return encode_as(WorkflowTasks if kind == "workflow" else ActivityTasks, tasks=raw_list(found))


async def _follow(call: Call, kind: QueueKind, task_queue: str, body: PollRequest) -> EventStream:
    polls, queue = call.node.polls, Queue(call.namespace.name, kind, task_queue)

    async def batches(found: list[bytes]) -> AsyncIterator[list[bytes]]:
        wanted = body.max_tasks
        while not call.gone:
            yield [frame(task) for task in found]
            if (wanted := wanted - len(found)) <= 0:
                return
            found = await polls.take(call.namespace, queue, body, wanted, None, call.hangup)

    return EventStream(batches(await polls.given_before(call.namespace, queue, body)))


@router.post(
    f"{TASK_QUEUE}/workflow-tasks/poll",
    operation_id="PollWorkflowTaskQueue",
    response_model=WorkflowTasks,
    openapi_extra=needs(Access.WRITE, Quota.POLL),
)
async def poll_workflow_tasks(call: Call, task_queue: Id, body: WorkflowPollRequest) -> bytes:
    """Take workflow tasks and queries."""
    return await _poll(call, "workflow", task_queue, body)


@router.post(
    f"{TASK_QUEUE}/workflow-tasks/poll/sse",
    operation_id="PollWorkflowTaskQueueSse",
    response_model=WorkflowTask,
    openapi_extra=needs(Access.WRITE, Quota.POLL),
)
async def follow_workflow_tasks(
    call: Call, task_queue: Id, body: WorkflowPollRequest
) -> EventStream:
    """Take workflow tasks and queries as they come, until `max_tasks`."""
    return await _follow(call, "workflow", task_queue, body)


@router.post(
    f"{TASK_QUEUE}/activity-tasks/poll",
    operation_id="PollActivityTaskQueue",
    response_model=ActivityTasks,
    openapi_extra=needs(Access.WRITE, Quota.POLL),
)
async def poll_activity_tasks(call: Call, task_queue: Id, body: PollRequest) -> bytes:
    """Take activity tasks."""
    return await _poll(call, "activity", task_queue, body)


@router.post(
    f"{TASK_QUEUE}/activity-tasks/poll/sse",
    operation_id="PollActivityTaskQueueSse",
    response_model=ActivityTask,
    openapi_extra=needs(Access.WRITE, Quota.POLL),
)
async def follow_activity_tasks(call: Call, task_queue: Id, body: PollRequest) -> EventStream:
    """Take activity tasks as they come, until `max_tasks`."""
    return await _follow(call, "activity", task_queue, body)


def _token(call: Call, kind: QueueKind, body: TaskReply) -> Token:
    return call.node.task_tokens.read(call.namespace.name, body.task_token, kind)


def _reply(call: Call, token: Token, operation: Operation[T]) -> Awaitable[T]:
    return call.commit(operation, *executions.token_rows(call.namespace.name, token))


_Parsed = list[Command] | Refusal


async def _commands_of(call: Call, bodies: Sequence[TaskCommands | None]) -> list[_Parsed]:
    def parse() -> list[_Parsed]:
        return [completion.parse(body.commands) if body else [] for body in bodies]

    return await parse_in_thread(parse) if is_slow_to_parse(call) else parse()


def _complete(
    call: Call, reply: CompleteWorkflowTask | CompleteActivityTask, commands: _Parsed
) -> Awaitable[Refusal | datetime | None]:
    """The answer is why a workflow task failed instead, or when an activity's next task started."""
    if isinstance(reply, CompleteWorkflowTask):
        token = _token(call, "workflow", reply)
        operation = partial(completion.complete, token=token, parsed=commands, reply=reply)
        return _reply(call, token, operation)
    token, result, task = _token(call, "activity", reply), reply.result, reply.next_task
    if task is None or isinstance(commands, Refusal):
        return _reply(call, token, partial(activities.complete, token=token, result=result))
    both = partial(early_tasks.complete, token=token, result=result, task=task, commands=commands)
    return _reply(call, token, both)


@router.post(
    f"{WORKFLOW_TASKS}/complete",
    operation_id="RespondWorkflowTaskCompleted",
    max_body_size=completion.MAX_BYTES_PER_TASK,
    openapi_extra=needs(Access.WRITE, Quota.REPLY),
)
async def complete_workflow_task(call: Call, body: CompleteWorkflowTask) -> Empty:
    """Complete a workflow task with its commands.

    They commit together or not at all. A malformed command fails the task, and is named.
    """
    (commands,) = await _commands_of(call, [body])
    if isinstance(refusal := await _complete(call, body, commands), Refusal):
        raise refusal
    return Empty()


@router.post(
    f"{WORKFLOW_TASKS}/fail",
    operation_id="RespondWorkflowTaskFailed",
    openapi_extra=needs(Access.WRITE, Quota.REPLY),
)
async def fail_workflow_task(call: Call, body: FailWorkflowTask) -> Empty:
    """Fail a workflow task.

    The run is unharmed: the task is retried, at once the first time and then with a backoff.
    """
    token = _token(call, "workflow", body)
    await _reply(call, token, partial(tasks.report_failure, token=token, request=body))
    return Empty()


@router.post(
    f"{WORKFLOW_TASKS}/heartbeat",
    operation_id="RecordWorkflowTaskHeartbeat",
    openapi_extra=needs(Access.WRITE, Quota.REPLY),
)
async def heartbeat_workflow_task(call: Call, body: TaskReply) -> Empty:
    """Renew a workflow task's timeout, for up to 30 minutes in all."""
    token = _token(call, "workflow", body)
    await _reply(call, token, partial(tasks.heartbeat, token=token))
    return Empty()


@router.post(
    f"{WORKFLOW_TASKS}/answer",
    operation_id="RespondQueryTaskCompleted",
    openapi_extra=needs(Access.WRITE, Quota.REPLY),
)
async def answer_query(call: Call, body: AnswerQuery) -> Empty:
    """Answer a query."""
    token = call.node.task_tokens.read(call.namespace.name, body.task_token, "query")
    response = QueryResponse(result=body.result, failure=body.failure)
    operation = partial(queries.answer, token=token, response=response)
    await call.commit(operation, QueryKey(call.namespace.name, token.turn))
    return Empty()


@router.post(
    f"{ACTIVITY_TASKS}/complete",
    operation_id="RespondActivityTaskCompleted",
    openapi_extra=needs(Access.WRITE, Quota.REPLY),
)
async def complete_activity_task(call: Call, body: CompleteActivityTask) -> Empty:
    """Complete an activity with its result."""
    if body.next_task is not None:
        raise Invalid("next_task is only for tasks/complete, whose answer says if it was stored")
    await _complete(call, body, [])
    return Empty()


@router.post(
    f"{ACTIVITY_TASKS}/fail",
    operation_id="RespondActivityTaskFailed",
    openapi_extra=needs(Access.WRITE, Quota.REPLY),
)
async def fail_activity_task(call: Call, body: FailActivityTask) -> Empty:
    """Fail an activity's attempt. Its retry policy decides what follows."""
    token = _token(call, "activity", body)
    await _reply(call, token, partial(activities.fail, token=token, request=body))
    return Empty()


@router.post(
    f"{ACTIVITY_TASKS}/cancel",
    operation_id="RespondActivityTaskCanceled",
    openapi_extra=needs(Access.WRITE, Quota.REPLY),
)
async def cancel_activity_task(call: Call, body: ActivityDetails) -> Empty:
    """Confirm that an activity has stopped, after it was asked to cancel."""
    token = _token(call, "activity", body)
    await _reply(call, token, partial(activities.confirm_cancel, token=token, details=body.details))
    return Empty()


@router.post(
    f"{ACTIVITY_TASKS}/heartbeat",
    operation_id="RecordActivityTaskHeartbeat",
    openapi_extra=needs(Access.WRITE, Quota.REPLY),
)
async def heartbeat_activity_task(call: Call, body: ActivityDetails) -> HeartbeatResponse:
    """Show that an attempt is alive, and leave details for the next one."""
    token = _token(call, "activity", body)
    operation = partial(activities.heartbeat, token=token, request=body)
    return HeartbeatResponse(cancel_requested=await _reply(call, token, operation))


@router.post(
    f"{NAMESPACE}/tasks/complete",
    operation_id="RespondTasksCompleted",
    max_body_size=completion.MAX_BYTES_PER_TASK,
    openapi_extra=needs(Access.WRITE, Quota.REPLY),
)
async def complete_tasks(call: Call, body: Replies) -> RepliesResponse:
    """Complete many tasks in one call.

    Each is handled as its own call would be, and succeeds or fails by itself.
    """
    replies: list[CompleteWorkflowTask | CompleteActivityTask]
    replies = [*body.workflow_tasks, *body.activity_tasks]
    next_tasks = [it.next_task for it in body.activity_tasks]
    commands = await _commands_of(call, [*body.workflow_tasks, *next_tasks])
    answers = await outcomes(lambda it: _complete(call, *it), zip(replies, commands, strict=True))
    errors = [
        ReplyError(**dict(item_problem(answer)), task_token=reply.task_token)
        for reply, answer in zip(replies, answers, strict=True)
        if isinstance(answer, Exception)
    ]
    times = [it if isinstance(it, datetime) else None for it in answers[len(body.workflow_tasks) :]]
    return unchecked(RepliesResponse)(errors=errors, started_times=times if any(times) else [])
