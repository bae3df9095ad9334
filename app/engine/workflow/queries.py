"""Queries. One travels to a worker as a row of its own, and writes nothing to its run."""

from datetime import datetime, timedelta
from typing import NamedTuple

from ..channel import inboxes
from ..durations import MAX_WAIT
from ..errors import WrongState
from ..stored import State
from ..tokens import Token, task_not_found
from ..transaction import Lockable, Transaction
from . import executions, pending, queueing
from .calls import QueryResponse
from .executions import as_run
from .pending import QueuedQuery
from .state import ExecutionKey, Run
from .worker_calls import Query


class PendingQuery(State):
    workflow_id: str
    run_id: str
    query: Query
    expire_time: datetime
    """By then its asker has gone, and the sweep may delete it."""
    answer: QueryResponse | None = None


class QueryKey(Lockable[PendingQuery], frozen=True):
    query_id: str
    shape = PendingQuery


class Horizon(NamedTuple):
    """The last event that was acknowledged when a query arrived."""

    run_id: str
    first_run_id: str
    event_id: int
    scheduled_event_id: int
    """Notifications travel on a task that is scheduled here or later."""


class Target(NamedTuple):
    run_id: str
    task_queue: str
    is_ready: bool


def horizon(tx: Transaction, key: ExecutionKey, run_id: str | None) -> Horizon:
    run = as_run(executions.get(tx, key, run_id))
    if run.first_task_time is not None and run.first_task_time > tx.now + MAX_WAIT:
        raise WrongState(
            f"The run's code does not start until {run.first_task_time.isoformat()}: "
            "ask then, or give the run_id of an earlier run.",
            reason="workflow_not_started",
        )
    scheduled_event_id = run.task.scheduled_event_id if run.task else 0
    if inboxes.has_pending(run):
        scheduled_event_id = run.next_event_id
    return Horizon(run.run_id, run.first_run_id, run.waking_event_id, scheduled_event_id)


def target(tx: Transaction, key: ExecutionKey, seen: Horizon, *, follow: bool) -> Target:
    """The run to ask. It is ready once a completed task has covered the horizon."""
    run = as_run(executions.get(tx, key, seen.run_id))
    is_covered = run.completed_started_id >= seen.event_id and (
        run.task is None or run.completed_scheduled_id >= seen.scheduled_event_id
    )
    if follow and run.new_run_id is not None:
        # What the first run had not seen is at the start of its successor, or after a reset's copy.
        run = as_run(executions.last_of_chain(tx, key, seen.first_run_id) or run)
        is_covered = run.completed_started_id >= (run.waking_event_id if run.copied_from else 1)
    if not run.is_open and not run.completed_started_id:
        raise WrongState(
            "The run closed before any of its code ran, so nothing can answer a query."
        )
    is_held = run.chain.paused and run.completed_started_id > 0
    return Target(run.run_id, run.options.task_queue, is_covered or not run.is_open or is_held)


def ask(tx: Transaction, key: QueryKey, run: Run, query: Query, wait: timedelta) -> None:
    tx.get(key)
    asked = PendingQuery(
        workflow_id=run.execution_id, run_id=run.run_id, query=query, expire_time=tx.now + wait
    )
    tx.put(key, asked)
    offer(tx, key, run)


def offer(tx: Transaction, key: QueryKey, run: Run) -> None:
    options, row = run.options, QueuedQuery()
    ticket = queueing.new_ticket(
        tx, run, "workflow", options.task_queue, options.priority, options.fairness_key
    )
    queueing.offer(tx, row, ticket, [], is_new_work=True)
    tx.put(pending.key(tx, run.run_id, QueuedQuery, key.query_id), row)


def answer(tx: Transaction, token: Token, response: QueryResponse) -> None:
    asked = tx.get(QueryKey(tx.space, token.turn))
    if asked is None:
        raise task_not_found()
    asked.answer = asked.answer or response


def forget(tx: Transaction, key: QueryKey) -> None:
    if asked := tx.get(key):
        pending.remove(tx, asked.run_id, QueuedQuery, key.query_id)
        tx.put(key, None)
