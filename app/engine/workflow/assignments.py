"""Handing a queued task to a poller, handing it again, and taking it back."""

from typing import NamedTuple

from ..shapes import Failure
from ..stream.fields import StreamRange
from ..tokens import Token
from ..transaction import Transaction
from . import activities, executions, queries, queue, tasks
from .queries import QueryKey
from .queue import WORKFLOW_TASK_SLOT, Poller, QueuedTask, TaskKey
from .state import Execution, ExecutionKey, Run
from .worker_calls import ActivityTask, Query, WorkflowTask


class ActivityAssignment(NamedTuple):
    token: Token
    task: ActivityTask


class WorkflowAssignment(NamedTuple):
    """The task's events and records are read after the commit, with no lock held."""

    token: Token
    task: WorkflowTask
    last_event_id: int
    ranges: list[StreamRange]


Assignment = ActivityAssignment | WorkflowAssignment


def execution_key(namespace: str, queued: QueuedTask) -> ExecutionKey:
    return ExecutionKey(namespace, queued.kind, queued.execution_id)


def assign(tx: Transaction, key: TaskKey, queued: QueuedTask, poller: Poller) -> Assignment | None:
    """None if the task has gone, or another node gave it out first."""
    execution = executions.find(tx, execution_key(tx.space, queued), key.run_id)
    if execution is not None and _start(tx, execution, key.slot, poller):
        return _assignment(tx, execution, key.slot)
    if (row := tx.get(key)) and row.poll_id is None:
        tx.put(key, None)
    return None


def _start(tx: Transaction, execution: Execution, slot: str, poller: Poller) -> bool:
    if slot.isdigit():
        activity = execution.activities.get(int(slot))
        if not (execution.is_open and activity and activity.phase == "scheduled"):
            return False
        activities.start(tx, execution, activity, poller)
        return True
    run = executions.as_run(execution)
    if slot == WORKFLOW_TASK_SLOT:
        if is_waiting := tasks.is_waiting(run):
            tasks.start(tx, run, poller)
        return is_waiting
    pending = tx.get(_query_key(tx, slot))
    if pending is None or pending.taken:
        return False
    pending.taken = True
    queue.take(tx, run, slot, "workflow", run.options.task_queue, poller)
    return True


def _query_key(tx: Transaction, slot: str) -> QueryKey:
    return QueryKey(tx.space, slot.removeprefix(queries.SLOT_PREFIX))


def assigned(tx: Transaction, key: TaskKey, poll_id: str) -> Assignment | None:
    """What a poll was given, if it is still running."""
    queued = tx.get(key)
    if queued is None or queued.poll_id != poll_id:
        return None
    execution = executions.find(tx, execution_key(tx.space, queued), key.run_id)
    return _assignment(tx, execution, key.slot) if execution else None


def _assignment(tx: Transaction, execution: Execution, slot: str) -> Assignment | None:
    if slot.isdigit():
        activity = execution.activities[int(slot)]
        token = activities.token_for(execution, activity)
        return ActivityAssignment(token, activities.task_for(tx, execution, activity))
    run = executions.as_run(execution)
    token = Token("workflow", "workflow", run.execution_id, run.run_id, run.first_run_id, 0, 1)
    if slot == WORKFLOW_TASK_SLOT:
        task = run.task
        assert task and task.started_event_id
        token = token._replace(event_id=task.started_event_id, attempt=task.attempt)
        wire = _workflow_task(run, token, None, suggested=task.continue_as_new_suggested)
        return WorkflowAssignment(token, wire, token.event_id, task.ranges)
    key = _query_key(tx, slot)
    if (pending := tx.get(key)) is None:
        return None
    token = token._replace(task="query", event_id=run.completed_started_id, turn=key.query_id)
    wire = _workflow_task(run, token, pending.query, suggested=False)
    return WorkflowAssignment(token, wire, run.completed_end_id, [])


def _workflow_task(run: Run, token: Token, query: Query | None, *, suggested: bool) -> WorkflowTask:
    return WorkflowTask(
        task_token="",
        workflow_id=run.execution_id,
        run_id=run.run_id,
        workflow_type=run.options.workflow_type,
        attempt=token.attempt,
        task_timeout=run.options.task_timeout,
        previous_started_event_id=run.completed_started_id,
        previous_started_time=run.completed_started_time,
        history_bytes=run.history_bytes,
        started_event_id=token.event_id,
        continue_as_new_suggested=suggested,
        query=query,
        events=[],
        next_event_id=None,
        stream_slices=[],
    )


def take_back(tx: Transaction, token: Token) -> None:
    """The task never reached its worker. An activity loses no attempt by that."""
    if token.task == "activity":
        if found := executions.running_activity(tx, token):
            found[1].taken_back += 1
            activities.offer(tx, *found)
            activities.cancel_if_idle(tx, *found)
    elif token.task == "workflow":
        if run := executions.running_task(tx, token):
            failure = Failure(message="The task did not reach the worker that polled for it.")
            tasks.fail(tx, run, "undelivered", failure)
    else:
        asked = executions.find(tx, executions.token_key(tx.space, token), token.run_id)
        key = QueryKey(tx.space, token.turn)
        if isinstance(asked, Run) and (pending := tx.get(key)):
            pending.taken = False
            queries.offer(tx, key, asked)
