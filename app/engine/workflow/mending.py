"""What an operator can do to an open execution without ending it. None of it writes an event."""

from ..errors import NotFound
from ..transaction import Transaction
from . import activities, executions, pending, queueing, tasks
from .calls import MoveBuildRequest, RetryNowRequest, RetryNowResponse
from .pending import Activity
from .requests import Once
from .state import Execution, ExecutionKey, Run


def set_paused(
    tx: Transaction,
    key: ExecutionKey,
    run_id: str | None,
    *,
    paused: bool,
    request_id: str | None = None,
) -> str:
    """A pause holds back tasks that have not started, and lasts for the rest of the chain."""
    once = Once(key, "mend", request_id, "pause" if paused else "resume")
    if earlier := once.earlier(tx):
        return earlier.run_id
    execution = executions.get_open(tx, key, run_id)
    if execution.chain.paused != paused:
        execution.chain.paused = paused
        _requeue(tx, execution)
    return once.remember(tx, execution).run_id


def move_build(
    tx: Transaction, key: ExecutionKey, run_id: str | None, request: MoveBuildRequest
) -> str:
    once = Once(key, "mend", request.request_id, "move_build", request)
    if earlier := once.earlier(tx):
        return earlier.run_id
    run = executions.as_run(executions.get_open(tx, key, run_id))
    routing = "fixed" if request.build_id else "new"
    if (run.routing, run.build_id) != (routing, request.build_id):
        run.routing, run.build_id = "fixed" if request.build_id else "new", request.build_id
        _requeue(tx, run)
        if run.task:
            # If a task is running, its completion must not pin the run to its worker's build.
            run.task.is_moved = run.task.deadline is not None
    return once.remember(tx, run).run_id


def _activities(tx: Transaction, execution: Execution, only: str | None = None) -> list[Activity]:
    if not execution.counts.activities:
        return []
    return pending.activities_of(tx, execution.run_id, None if only is None else frozenset([only]))


def _requeue(tx: Transaction, execution: Execution) -> None:
    """Gives each task that waits for a worker the ticket that it would get now."""
    execution.count_transition(tx)
    for activity in _activities(tx, execution):
        if activity.phase != "scheduled":
            continue
        if execution.chain.paused:
            queueing.retract(tx, activity)
        else:
            activities.offer(tx, execution, activity)
    task = execution.task if isinstance(execution, Run) else None
    if isinstance(execution, Run) and task and not (task.due_time or task.deadline):
        tasks.offer(tx, execution)


def retry_now(
    tx: Transaction, key: ExecutionKey, run_id: str | None, request: RetryNowRequest
) -> RetryNowResponse:
    once = Once(key, "mend", request.request_id, "retry_now", request)
    if earlier := once.earlier(tx):
        return RetryNowResponse(run_id=earlier.run_id, retried=earlier.result)
    execution = executions.get_open(tx, key, run_id)
    found = _activities(tx, execution, request.activity_id)
    if request.activity_id is not None and not found:
        raise NotFound(
            f"The run has no pending activity {request.activity_id!r}.", reason="activity_not_found"
        )
    backing_off = [activity for activity in found if activity.phase == "backing_off"]
    for activity in backing_off:
        activities.offer(tx, execution, activity)
    has_task = request.activity_id is None and _retry_task(tx, execution)
    retried = once.remember(tx, execution).result = len(backing_off) + has_task
    return RetryNowResponse(run_id=execution.run_id, retried=retried)


def _retry_task(tx: Transaction, run: Execution) -> bool:
    """Ends the backoff of a failed workflow task, or of a run that retries a failed one."""
    if not isinstance(run, Run):
        return False
    if run.task and run.task.due_time:
        tasks.offer(tx, run)
    elif run.first_task_time and run.attempt > 1:
        tasks.schedule(tx, run)
    else:
        return False
    return True
