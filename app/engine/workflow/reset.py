"""Reset: a new run of the chain, which goes on from a copy of an earlier point.

All that came after that point is the abandoned branch. Its signals are applied again, its output is
withdrawn, and the streams that it closed are open again.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ..channel import subscribing
from ..errors import Exhausted, Invalid, WrongState
from ..jobs import Deliver, enqueue
from ..shapes import Failure
from ..transaction import Transaction
from . import (
    activities,
    chains,
    events,
    executions,
    history,
    pending,
    requests,
    reset_streams,
    stream_reads,
    tasks,
)
from .calls import ResetRequest
from .events import Event
from .executions import as_run
from .pending import Activity, Child, Message
from .state import Execution, ExecutionKey, LaterRuns, Run, RunKey

MAX_ABANDONED_RUNS = 1000
# Abandoned runs that took signals are read into memory: at most this many full histories' worth.
MAX_SEARCHED_HISTORIES = 4


@dataclass
class Branches(reset_streams.Fork):
    kept_json: list[bytes]
    signals: list[events.WorkflowExecutionSignaled]


def reset(tx: Transaction, key: ExecutionKey, run_id: str | None, request: ResetRequest) -> str:
    once = requests.Once(key, "reset", request.request_id, request)
    if earlier := once.earlier(tx):
        return earlier.run_id
    base = as_run(executions.get(tx, key, run_id))
    _check_current(tx.get(key), request.expected_current_run_id)
    branches = _split(tx, key, base, request.workflow_task_finish_event_id)
    _check_not_withdrawn(branches)
    reason = f"It was reset: {request.reason}" if request.reason else "It was reset."
    current, last = tx.get(key), [base, *branches.later_runs][-1]
    if current is not None and current.is_open and current is not last:
        cause = f"Another run of this workflow id, {base.run_id}, was reset"
        why = f"{cause}: {request.reason}" if request.reason else f"{cause}."
        chains.terminate(tx, as_run(current), why)
    new_run_id = tx.fresh_id()
    reset_streams.prefetch(tx, branches, new_run_id)
    if last.is_open:
        event = events.WorkflowExecutionTerminated(reason=reason, new_run_id=new_run_id)
        chains.wind_up(tx, last, event, "terminated", None, _unanswered_updates(branches.kept))
    run = _copy(tx, branches, last, new_run_id)
    reset_streams.take_over(tx, run, branches)
    _resume(tx, run, branches, reason)
    return once.remember(tx, run).run_id


def _check_current(current: Execution | None, expected_run_id: str | None) -> None:
    current_run_id = current.run_id if current else None
    if expected_run_id not in (None, current_run_id):
        raise WrongState(
            f"The id's current run is {current_run_id!r}, not expected_current_run_id. "
            "A reset would terminate it.",
            reason="current_run_changed",
            run_id=current_run_id,
        )


def _unanswered_updates(kept: Sequence[Event]) -> set[str]:
    update_ids = set()
    for event in kept:
        match event:
            case events.WorkflowExecutionUpdateRequested():
                update_ids.add(event.update_id)
            case (
                events.WorkflowExecutionUpdateCompleted() | events.WorkflowExecutionUpdateRejected()
            ):
                update_ids.discard(event.update_id)
    return update_ids


def _check_not_withdrawn(branches: Branches) -> None:
    """The retry of a reset run also withdraws the runs that it was copied from."""
    for run in (branches.base, *branches.later_runs):
        if run.retried and branches.base.run_id in (run.run_id, *run.copied_from):
            raise WrongState(
                "A retry has withdrawn what this run wrote: reset the run that retried it instead.",
                reason="run_withdrawn",
                new_run_id=run.new_run_id,
            )


def _split(tx: Transaction, key: ExecutionKey, base: Run, event_id: int) -> Branches:
    stored = history.read_with_json(tx, base, 1)
    whole = [event for event, _ in stored]
    chosen = whole[event_id - 1] if event_id <= len(whole) else None
    if isinstance(chosen, events.TaskEnd):
        event_id = chosen.started_event_id
    elif not isinstance(chosen, events.WorkflowTaskStarted):
        found = f"is {chosen.type}" if chosen else "does not exist"
        raise Invalid(
            f"Event {event_id} {found}: workflow_task_finish_event_id must name a "
            "WorkflowTaskStarted, or the event that completed, failed or timed out that task."
        )
    kept, later = whole[:event_id], whole[event_id:]
    later_runs = _later_runs(tx, key, base)
    numbers = [event.message_number for event in kept if isinstance(event, events.Message)]
    covered = max([base.first_message_number - 1, *numbers])
    ends = [(run, run.message_event_id + 1) for run in later_runs if run.message_event_id]
    max_bytes = MAX_SEARCHED_HISTORIES * tx.namespace.history.max_bytes
    if sum(run.history_bytes for run, _ in ends) > max_bytes:
        raise Exhausted(
            f"A reset may take signals from at most {max_bytes} bytes of abandoned history: "
            "choose a later run."
        )
    tx.require(*(history.StoredEvents(tx.space, run.run_id, 1, end) for run, end in ends))
    for run, end in ends:
        later += history.read(tx, run, 1, end)
    signals = {
        event.message_number: event
        for event in later
        if isinstance(event, events.WorkflowExecutionSignaled) and event.message_number > covered
    }
    return Branches(
        base,
        kept,
        later_runs,
        [data for _, data in stored[:event_id]],
        [signals[it] for it in sorted(signals)],
    )


def _later_runs(tx: Transaction, key: ExecutionKey, base: Run) -> list[Run]:
    number = base.chain.run_count
    run_ids = tx.ask(LaterRuns(tx.space, base.first_run_id, number + 1, MAX_ABANDONED_RUNS + 1))
    if len(run_ids) > MAX_ABANDONED_RUNS:
        raise Exhausted(
            f"A reset may abandon at most {MAX_ABANDONED_RUNS} runs: choose a later one."
        )
    tx.require(*(RunKey(tx.space, run_id) for run_id in run_ids))
    entries = {it: tx.look(it) for it in (RunKey(tx.space, run_id) for run_id in run_ids)}
    later = [
        as_run(executions.get(tx, key, entry.execution.run_id))
        for entry in filter(None, (entries | tx.changed(RunKey)).values())
        if entry.execution.first_run_id == base.first_run_id
        and entry.execution.chain.run_count > number
    ]
    return sorted(later, key=lambda run: run.chain.run_count)


def _copy(tx: Transaction, branches: Branches, last: Run, run_id: str) -> Run:
    base, started = branches.base, branches.kept[0]
    assert isinstance(started, events.WorkflowExecutionStarted)
    run = chains.blank_run(tx, run_id, started, chains.next_chain(last))
    run.first_message_number = base.first_message_number
    run.copied_from = [*base.copied_from, base.run_id]
    if started.run_timeout:
        run.deadline = tx.now + started.run_timeout
    if started.execution_timeout:
        run.chain.deadline = tx.now + started.execution_timeout
    for event, data in zip(branches.kept, branches.kept_json, strict=True):
        history.copy(tx, run, event, data)
    if run.completed_started_id:
        run.routing, run.build_id = base.routing, base.build_id if base.routing == "fixed" else None
    if run.counts.children:
        rows = pending.changed_rows(tx, run_id).values()
        raise WrongState(
            "A child workflow was pending at that point: choose a task before or after it.",
            reason="child_pending",
            workflow_id=next(it.workflow_id for it in rows if isinstance(it, Child)),
        )
    return run


def _resume(tx: Transaction, run: Run, branches: Branches, reason: str) -> None:
    point = branches.point
    failed = events.WorkflowTaskFailed(
        scheduled_event_id=point.scheduled_event_id,
        started_event_id=point.event_id,
        cause="reset",
        failure=Failure(message=reason),
        base_run_id=branches.base.run_id,
        new_run_id=run.run_id,
    )
    history.record(tx, run, failed)
    for signal in branches.signals:
        history.record(tx, run, signal.model_copy())
    rows = sorted(pending.changed_rows(tx, run.run_id).values(), key=lambda row: row.event_id)
    unfinished = [row for row in rows if isinstance(row, Activity)]
    for activity in unfinished:
        activities.offer(tx, run, activity)
    activities.cancel_idle(tx, run, unfinished)
    _resend(tx, run, [row.event_id for row in rows if isinstance(row, Message)])
    stream_reads.catch_up(tx, run)
    subscribing.join_all(tx, run)
    tasks.schedule(tx, run)
    executions.publish(tx, run)


def _resend(tx: Transaction, run: Run, event_ids: Sequence[int]) -> None:
    if event_ids:
        job = Deliver(workflow_id=run.execution_id, run_id=run.run_id, event_ids=list(event_ids))
        enqueue(tx, f"{run.run_id}:reset", job)
