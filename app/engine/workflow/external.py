"""Between workflows: children, and signals and cancels sent by commands.

Jobs carry these out with both workflows locked, so the effect on one and the news for the other
commit together.
"""

from collections.abc import Sequence
from typing import Any

from ..errors import Refusal, Unavailable, WrongState
from ..jobs import StopChild
from ..outcome import EndStatus
from ..shapes import Failure
from ..transaction import Transaction
from . import chains, events, executions, history, messages, pending, starting
from .executions import as_run, workflow_key
from .pending import Child, Message, PendingKey
from .requests import Once, request_key
from .state import Run, RunKey

_ChildStart = events.StartChildWorkflowExecutionInitiated
Outgoing = (
    _ChildStart
    | events.SignalExternalWorkflowExecutionInitiated
    | events.RequestCancelExternalWorkflowExecutionInitiated
)

_CHILD_ENDS: dict[EndStatus, events.ChildEndType] = {
    "completed": "ChildWorkflowExecutionCompleted",
    "failed": "ChildWorkflowExecutionFailed",
    "canceled": "ChildWorkflowExecutionCanceled",
    "terminated": "ChildWorkflowExecutionTerminated",
    "timed_out": "ChildWorkflowExecutionTimedOut",
}


def deliver(tx: Transaction, workflow_id: str, run_id: str, event_ids: Sequence[int]) -> None:
    source = executions.find(tx, workflow_key(tx.space, workflow_id), run_id)
    if not isinstance(source, Run):
        return
    span = history.read(tx, source, event_ids[0], event_ids[-1] + 1)
    outgoing = [it for it in span if isinstance(it, Outgoing) and it.event_id in event_ids]
    targets = [workflow_key(tx.space, event.workflow_id) for event in outgoing]
    requests = [
        request_key(target, "command", _identity(source, event))
        for target, event in zip(targets, outgoing, strict=True)
    ]
    rows = [
        pending.key(tx, run_id, Child if isinstance(it, _ChildStart) else Message, it.event_id)
        for it in outgoing
    ]
    tx.require(*targets, *requests, *rows)
    named = [it.run_id for it in outgoing if not isinstance(it, _ChildStart)]
    named += [request.run_id for key in requests if (request := tx.get(key))]
    tx.require(*(RunKey(tx.space, it) for it in named if it))
    tx.each(zip(outgoing, rows, strict=True), lambda it: _deliver_if_awaited(tx, source, *it))


def _deliver_if_awaited(tx: Transaction, source: Run, event: Outgoing, key: PendingKey) -> None:
    row = tx.get(key)
    is_awaited = row is not None and not (isinstance(row, Child) and row.first_run_id)
    if is_awaited or not source.is_open:
        news = _deliver_one(tx, source, event)
        if news is not None and source.is_open:
            history.record(tx, source, news)


def _identity(source: Run, event: Outgoing) -> str:
    """The same in a reset's copy of the event, and different for a command given again."""
    return f"{source.first_run_id}:{event.event_id}:{event.event_time.isoformat()}"


def _deliver_one(tx: Transaction, source: Run, event: Outgoing) -> events.ExternalEvent | None:
    if isinstance(event, _ChildStart) and not (
        source.is_open or event.parent_close_policy == "abandon"
    ):
        return None
    once = Once(workflow_key(tx.space, event.workflow_id), "command", _identity(source, event))
    news: dict[str, Any] = {"initiated_event_id": event.event_id, "workflow_id": event.workflow_id}
    try:
        news["run_id"] = (once.earlier(tx) or once.remember(tx, _act(tx, source, event))).run_id
    except Unavailable:
        raise
    except Refusal as refusal:
        failure = Failure(message=refusal.message, type=refusal.reason, non_retryable=True)
        news["type"] = event.type.removesuffix("Initiated") + "Failed"
        return events.ExternalFailed(**news, cause=refusal.reason, failure=failure)
    if isinstance(event, _ChildStart):
        return events.ChildWorkflowExecutionStarted(**news)
    if isinstance(event, events.SignalExternalWorkflowExecutionInitiated):
        return events.ExternalDelivered(**news, type="ExternalWorkflowExecutionSignaled")
    return events.ExternalDelivered(**news, type="ExternalWorkflowExecutionCancelRequested")


def _act(tx: Transaction, source: Run, event: Outgoing) -> Run:
    key = workflow_key(tx.space, event.workflow_id)
    if isinstance(event, _ChildStart):
        starting.claim_id(tx, key, "fail", event.id_reuse_policy)
        parent = events.Parent(
            workflow_id=source.execution_id, run_id=source.run_id, initiated_event_id=event.event_id
        )
        root = source.root or events.Root(workflow_id=source.execution_id, run_id=source.run_id)
        return chains.begin(tx, event.workflow_id, event, parent=parent, root=root)
    target = as_run(executions.get_open(tx, key, event.run_id))
    if event.first_run_id not in (None, target.first_run_id):
        raise WrongState(
            f"That chain of the workflow {event.workflow_id!r} has ended, and another has its id.",
            reason="workflow_closed",
        )
    if isinstance(event, events.SignalExternalWorkflowExecutionInitiated):
        messages.add_signal(tx, target, event.signal_name, event)
    else:
        messages.request_cancel(tx, target, f"The workflow {source.execution_id!r} asked for it.")
    return target


def tell_parent(tx: Transaction, child_run_id: str) -> None:
    entry = tx.get(RunKey(tx.space, child_run_id))
    if entry is None or entry.outcome is None:
        return
    child, outcome = as_run(entry.execution), entry.outcome
    assert child.parent is not None
    parent = executions.find_open_run(tx, child.parent.workflow_id, child.parent.run_id)
    row = parent and pending.find(tx, parent.run_id, Child, child.parent.initiated_event_id)
    if parent is None or not row or row.started_event_id is None:
        return
    event = events.ChildWorkflowExecutionEnded(
        type=_CHILD_ENDS[outcome.status],
        initiated_event_id=child.parent.initiated_event_id,
        started_event_id=row.started_event_id,
        workflow_id=child.execution_id,
        run_id=child.run_id,
        result=outcome.result,
        failure=outcome.failure,
    )
    history.record(tx, parent, event)


def stop_child(tx: Transaction, job: StopChild) -> None:
    child = tx.get(workflow_key(tx.space, job.workflow_id))
    if child is not None and child.is_open and child.first_run_id == job.first_run_id:
        stop = messages.force_stop if job.policy == "terminate" else messages.request_cancel
        stop(tx, child, "Its parent closed.")
