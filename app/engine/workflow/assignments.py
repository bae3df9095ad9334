"""Handing a queued task to a poller, handing it again, and taking it back."""

from typing import NamedTuple

from ..shapes import Failure
from ..stream.fields import StreamRange
from ..tokens import Token
from ..transaction import Need, Transaction
from ..unchecked import unchecked
from . import activities, executions, limits, queries, queueing, tasks
from .pending import Activity, Pending, PendingKey, QueuedQuery, QueuedTask
from .queries import QueryKey
from .queue import Poller, Ticket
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


def _execution_key(namespace: str, ticket: Ticket) -> ExecutionKey:
    return ExecutionKey(namespace, ticket.kind, ticket.execution_id)


def rows_to_start(key: PendingKey, ticket: Ticket) -> list[Need]:
    execution_key = _execution_key(key.namespace, ticket)
    if not ticket.limits:
        return [execution_key, key]
    return [execution_key, *limits.keys_of(key.namespace, ticket.limits), key]


def loads_nothing(execution: Execution, ticket: Ticket) -> bool:
    """Whether starting the task needs no rows but its own and its execution's."""
    if ticket.limits or ticket.payload_bytes or ticket.execution_id != execution.execution_id:
        return False
    return not isinstance(execution, Run) or not (
        execution.readings or execution.idle_reading_count or execution.task_failures
    )


def assign(
    tx: Transaction, key: PendingKey, seen: Ticket, poller: Poller, buckets: range
) -> Assignment | None:
    """None if the task has gone, another node gave it out first, or one of its limits is full."""
    execution = executions.find(tx, _execution_key(tx.space, seen), key.run_id)
    row = tx.get(key)
    if row is None or row.ticket is None or not row.ticket.is_ready:
        return None
    is_query = isinstance(row, QueuedQuery)
    if execution is None or not (tx.get(_query_key(key)) if is_query else execution.is_open):
        tx.put(key, None)
        return None
    ticket = row.ticket
    if not (ticket.suits(poller.build_id, buckets) and queueing.take(tx, ticket, poller)):
        return None
    if isinstance(row, Activity):
        activities.start(tx, execution, row, poller)
    elif isinstance(row, QueuedTask):
        tasks.start(tx, executions.as_run(execution), ticket, poller)
    return _assignment(tx, execution, key, row)


def _query_key(key: PendingKey) -> QueryKey:
    return QueryKey(key.namespace, key.name)


def assigned(tx: Transaction, key: PendingKey, poll_id: str) -> Assignment | None:
    """What a poll was given, if it is still running."""
    row = tx.get(key)
    if row is None or row.ticket is None or row.ticket.poll_id != poll_id:
        return None
    execution = executions.find(tx, _execution_key(tx.space, row.ticket), key.run_id)
    return _assignment(tx, execution, key, row) if execution else None


def _assignment(
    tx: Transaction, execution: Execution, key: PendingKey, row: Pending
) -> Assignment | None:
    if isinstance(row, Activity):
        token = activities.token_for(execution, row)
        return ActivityAssignment(token, activities.task_for(tx, execution, row))
    run = executions.as_run(execution)
    token = Token("workflow", "workflow", run.execution_id, run.run_id, run.first_run_id, 0, 1)
    if isinstance(row, QueuedTask):
        task = run.task
        assert task and task.started_event_id
        token = token._replace(event_id=task.started_event_id, attempt=task.attempt, turn=task.turn)
        wire = _workflow_task(run, token, None, suggested=task.continue_as_new_suggested)
        return WorkflowAssignment(token, wire, token.event_id, task.ranges)
    if (asked := tx.get(_query_key(key))) is None:
        return None
    token = token._replace(task="query", event_id=run.completed_started_id, turn=key.name)
    wire = _workflow_task(run, token, asked.query, suggested=False)
    return WorkflowAssignment(token, wire, run.completed_end_id, [])


def _workflow_task(run: Run, token: Token, query: Query | None, *, suggested: bool) -> WorkflowTask:
    return unchecked(WorkflowTask)(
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
            activities.cancel_idle(tx, found[0], [found[1]])
    elif token.task == "workflow":
        if run := executions.running_task(tx, token):
            failure = Failure(message="The task did not reach the worker that polled for it.")
            tasks.fail(tx, run, "undelivered", failure)
    else:
        asked = executions.find(tx, executions.token_key(tx.space, token), token.run_id)
        key = QueryKey(tx.space, token.turn)
        if isinstance(asked, Run) and tx.get(key):
            queries.offer(tx, key, asked)
