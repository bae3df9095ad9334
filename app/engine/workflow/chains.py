"""Opening and closing runs, and joining them into chains by continue-as-new, retry and cron.

A chain ends when a run closes with no successor. Then its streams close and its parent hears.
"""

from collections.abc import Callable, Container
from copy import deepcopy
from datetime import timedelta
from functools import lru_cache, partial
from operator import call
from typing import Any, Literal

from ..channel import subscribing
from ..jobs import StopChild, TellParent, TellSchedule, enqueue
from ..outcome import Outcome, Status
from ..shapes import Failure
from ..stream import ownership, withdrawal
from ..transaction import Transaction
from ..unchecked import unchecked
from . import events, executions, history, pending, queueing, readers, requests, tasks, updates
from .commands import ContinueAsNewWorkflowExecution
from .cron import next_fire_time
from .events import Parent, Root, WorkflowExecutionStarted
from .limits import PermitsFreed
from .options import RunOptions, ScheduledBy, StartFields
from .pending import (
    Activity,
    Child,
    Counts,
    MatteringAtClose,
    Pending,
    PendingDropped,
    QueuedQuery,
    Update,
)
from .search_attributes import merged
from .stash import unstash
from .state import Chain, Run

_CHANGEABLE = (
    "workflow_type",
    "task_queue",
    "run_timeout",
    "task_timeout",
    "retry_policy",
    "priority",
    "fairness_key",
)


def begin(
    tx: Transaction,
    workflow_id: str,
    fields: StartFields,
    *,
    parent: Parent | None = None,
    root: Root | None = None,
    schedule: ScheduledBy | None = None,
) -> Run:
    run_id = tx.fresh_id()
    started = unchecked(WorkflowExecutionStarted)(
        **RunOptions.fields_from(fields),
        **fields.passed(),
        memo=fields.memo,
        start_delay=fields.start_delay,
        workflow_id=workflow_id,
        original_run_id=run_id,
        first_run_id=run_id,
        parent=parent,
        root=root,
        schedule=schedule,
    )
    if fields.cron_schedule:
        started.start_delay = next_fire_time(fields.cron_schedule, tx.now) - tx.now
    chain = Chain()
    if fields.execution_timeout:
        chain.deadline = tx.now + (started.start_delay or timedelta(0)) + fields.execution_timeout
    return _open(tx, started, chain)


def _options_of(started: WorkflowExecutionStarted) -> RunOptions:
    fields = RunOptions.fields_from(started)
    if started.search_attributes or started.retry_policy or started.limits:
        return RunOptions(**fields)
    del fields["search_attributes"], fields["limits"]
    return _plain_options(**fields)


@lru_cache(maxsize=256)
def _plain_options(**fields: Any) -> RunOptions:
    """Most runs have the same options as many others, and so share one object and its JSON."""
    return RunOptions(**fields)


def blank_run(tx: Transaction, run_id: str, started: WorkflowExecutionStarted, chain: Chain) -> Run:
    """The workflow id's new current run, with no events yet."""
    run = Run(
        execution_id=started.workflow_id,
        run_id=run_id,
        first_run_id=started.first_run_id,
        status="running",
        start_time=tx.now,
        options=_options_of(started),
        chain=chain,
        first_message_number=chain.message_count + 1,
        routing="new",
        execution_time=tx.now,
    )
    requests.make_current(tx, executions.workflow_key(tx.space, run.execution_id), run)
    return run


def _open(tx: Transaction, started: WorkflowExecutionStarted, chain: Chain) -> Run:
    started.search_attributes = merged({}, started.search_attributes)
    run = blank_run(tx, started.original_run_id, started, chain)
    if started.start_delay:
        run.first_task_time = run.execution_time = tx.now + started.start_delay
    if started.run_timeout:
        run.deadline = (run.first_task_time or tx.now) + started.run_timeout
    history.record(tx, run, started)
    readers.take_floors(tx, run)
    executions.publish(tx, run, is_new=True)
    return run


def next_chain(run: Run) -> Chain:
    """For the successor, which takes over the run's slots and its pause."""
    chain = deepcopy(run.chain)
    chain.run_count += 1
    run.chain.held_limits, run.chain.paused = [], False
    return chain


def complete(tx: Transaction, run: Run, event: events.WorkflowExecutionCompleted) -> None:
    outcome = Outcome(status="completed", result=event.result)
    _close(tx, run, event, outcome, _next_by_cron(tx, run, outcome))


def fail(tx: Transaction, run: Run, event: events.WorkflowExecutionFailed) -> None:
    outcome = Outcome(status="failed", failure=event.failure)
    _close(
        tx, run, event, outcome, _retry(tx, run, event.failure) or _next_by_cron(tx, run, outcome)
    )


def cancel(tx: Transaction, run: Run, event: events.WorkflowExecutionCanceled) -> None:
    _close(tx, run, event, Outcome.canceled(event.details), None)


def terminate(tx: Transaction, run: Run, reason: str | None) -> None:
    _close(
        tx, run, events.WorkflowExecutionTerminated(reason=reason), Outcome.terminated(reason), None
    )


def time_out(tx: Transaction, run: Run, timeout_type: Literal["run", "execution"]) -> None:
    failure = Failure(
        message=f"The workflow passed its {timeout_type} timeout.",
        type="Timeout",
        details={"timeout_type": timeout_type},
    )
    outcome = Outcome(status="timed_out", failure=failure)
    successor = None
    if timeout_type == "run":
        successor = _retry(tx, run, failure) or _next_by_cron(tx, run, outcome)
    _close(tx, run, events.WorkflowExecutionTimedOut(timeout_type=timeout_type), outcome, successor)


def continue_as_new(
    tx: Transaction, run: Run, command: ContinueAsNewWorkflowExecution, completed_event_id: int
) -> None:
    chosen = command.cursors
    changes = {
        name: value
        for name in (*_CHANGEABLE, "search_attributes", "memo")
        if (value := getattr(command, name)) is not None
    }
    successor = _successor(
        tx,
        run,
        "continue_as_new",
        **command.passed(),
        start_delay=command.start_delay,
        cursors=readers.cursors_now(run)
        if chosen is None
        else readers.cursors_chosen(tx, run, chosen),
        **changes,
    )
    event = events.WorkflowExecutionContinuedAsNew(
        workflow_type=successor.workflow_type,
        task_queue=successor.task_queue,
        **command.passed(),
        workflow_task_completed_event_id=completed_event_id,
    )
    _hand_over(tx, run, event, "continued_as_new", successor)


def _successor(
    tx: Transaction, run: Run, initiator: events.Initiator, **fields: Any
) -> WorkflowExecutionStarted:
    kept = {**dict(run.options), "memo": unstash(tx, run.run_id, run.memo) or {}}
    return WorkflowExecutionStarted(
        **(kept | fields),
        workflow_id=run.execution_id,
        original_run_id=tx.fresh_id(),
        first_run_id=run.first_run_id,
        parent=run.parent,
        root=run.root,
        schedule=run.schedule,
        initiator=initiator,
        continued_run_id=run.run_id,
    )


def _retry(tx: Transaction, run: Run, failure: Failure) -> WorkflowExecutionStarted | None:
    policy, deadline = run.options.retry_policy, run.chain.deadline
    backoff = policy.backoff(run.attempt, failure) if policy else None
    if backoff is None or run.cancel_requested or (deadline and tx.now + backoff >= deadline):
        return None
    first, _ = history.first_event(tx, run)
    return _successor(
        tx,
        run,
        "retry",
        **first.passed(),
        attempt=run.attempt + 1,
        start_delay=backoff,
        continued_failure=failure,
        last_completion_result=first.last_completion_result,
        cursors=readers.cursors_at_start(tx, run),
    )


def _next_by_cron(tx: Transaction, run: Run, outcome: Outcome) -> WorkflowExecutionStarted | None:
    if run.options.cron_schedule is None or run.cancel_requested:
        return None
    first, _ = history.first_event(tx, run)
    has_result = outcome.status == "completed"
    return _successor(
        tx,
        run,
        "cron",
        **first.passed(),
        start_delay=next_fire_time(run.options.cron_schedule, tx.now) - tx.now,
        continued_failure=outcome.failure,
        last_completion_result=outcome.result if has_result else first.last_completion_result,
        cursors=readers.cursors_now(run),
    )


def prefetch_close(tx: Transaction, run: Run, *, ends_chain: bool) -> None:
    """For a run that is about to close. Its steps would each take rounds of their own to load."""
    steps: list[Callable[[], object]] = []
    if run.readings or run.idle_reading_count:
        steps.append(partial(readers.require_streams, tx, run))
    if run.channels is not None:
        steps += subscribing.loads_for_end(tx, run.channels)
    if ends_chain and run.chain.stream_count:
        steps.append(partial(tx.require, *ownership.open_stream_keys(tx, run)))
    if steps:
        steps.append(partial(_mattering_at_close, tx, run))
        tx.each(steps, call)


def _close(
    tx: Transaction,
    run: Run,
    event: events.RunEnd,
    outcome: Outcome,
    successor: WorkflowExecutionStarted | None,
) -> None:
    prefetch_close(tx, run, ends_chain=successor is None)
    if successor is not None:
        _hand_over(tx, run, event, outcome.status, successor)
        return
    retried = [row for row in _mattering_at_close(tx, run) if isinstance(row, Activity)]
    tx.each(retried, lambda activity: withdrawal.activity_finished(tx, run, activity))
    ownership.close_all(tx, run, outcome)
    wind_up(tx, run, event, outcome.status, outcome)
    if run.chain.held_limits:
        tx.emit(PermitsFreed(tx.space, run.chain.held_limits))
    run.chain.held_limits, run.chain.paused = [], False
    if run.parent is not None:
        enqueue(tx, run.run_id, TellParent(run_id=run.run_id))
    if run.schedule is not None:
        ended = TellSchedule(run.schedule.schedule_id, run.first_run_id, outcome.status, tx.now)
        enqueue(tx, run.first_run_id, ended)


def _hand_over(
    tx: Transaction,
    run: Run,
    event: events.RunEnd,
    status: Status,
    started: WorkflowExecutionStarted,
) -> None:
    """Signals and updates that no completed task has seen move on to the successor."""
    unseen: list[events.Message] = []
    if run.message_event_id > run.completed_started_id:
        since = history.read(tx, run, run.completed_started_id + 1, run.message_event_id + 1)
        unseen = [it for it in since if isinstance(it, events.Message)]
    moving = {
        it.update_id for it in unseen if isinstance(it, events.WorkflowExecutionUpdateRequested)
    }
    if started.initiator == "retry":
        run.retried = True
        withdrawal.run_retried(tx, run)
    event.new_run_id = started.original_run_id
    wind_up(tx, run, event, status, None, moving)
    successor = _open(tx, started, next_chain(run))
    for message in unseen:
        history.record(tx, successor, message.model_copy())
    if run.cancel_requested:
        history.record(tx, successor, events.WorkflowExecutionCancelRequested())
        successor.first_task_time = None


def _mattering_at_close(tx: Transaction, run: Run) -> list[Pending]:
    counts = run.counts
    if not (counts.activities or counts.children or counts.updates):
        return []
    return list(tx.find(MatteringAtClose(tx.space, run.run_id)).values())


def wind_up(
    tx: Transaction,
    run: Run,
    event: events.RunEnd,
    status: Status,
    outcome: Outcome | None,
    moving_updates: Container[str] = (),
) -> None:
    """What closing a run takes, whether or not its chain goes on."""
    rows = _mattering_at_close(tx, run)
    unanswered = [it.update_id for it in rows if isinstance(it, Update)]
    updates.fail_unanswered(tx, run, [it for it in unanswered if it not in moving_updates])
    readers.drop_floors(tx, run)
    subscribing.end_all(tx, run)
    history.record(tx, run, event)
    if run.task is not None:
        tasks.retract(tx, run)
    for row in rows:
        queueing.retract(tx, row)
        if isinstance(row, Child) and row.first_run_id is not None and row.policy != "abandon":
            stop = StopChild(
                workflow_id=row.workflow_id, first_run_id=row.first_run_id, policy=row.policy
            )
            enqueue(tx, row.first_run_id, stop)
    if run.counts != Counts():
        tx.emit(PendingDropped(tx.space, run.run_id))
        for key in pending.changed_rows(tx, run.run_id):
            if key.kind != QueuedQuery.kind:
                tx.put(key, None)
    run.task, run.first_task_time, run.new_run_id = None, None, event.new_run_id
    run.counts = Counts()
    executions.mark_closed(tx, run, status, outcome)
