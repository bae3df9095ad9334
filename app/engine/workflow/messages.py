"""What is sent to an open execution: signals, updates, and requests to stop."""

from datetime import timedelta

from ..errors import Exhausted, Unavailable
from ..outcome import Outcome
from ..transaction import Transaction
from . import activities, chains, events, executions, history, pending, updates
from .arguments import Passed
from .calls import SignalRequest, StopRequest, UpdateRequest, UpdateResponse
from .executions import as_run
from .pending import MAX_PENDING_MESSAGES, Update
from .requests import Once
from .state import Execution, ExecutionKey, Run

RETRY_WHILE_CLOSING = timedelta(seconds=1)


def _accept(tx: Transaction, run: Run, message: events.Message) -> None:
    if run.closing_until is not None and tx.now < run.closing_until:
        raise Unavailable(
            f"The workflow {run.execution_id!r} is trying to close: send this again in a moment.",
            reason="workflow_closing",
            retry_after=RETRY_WHILE_CLOSING,
        )
    run.chain.message_count += 1
    message.message_number = run.chain.message_count
    history.record(tx, run, message)


def add_signal(tx: Transaction, run: Run, name: str, arguments: Passed) -> None:
    _accept(tx, run, events.WorkflowExecutionSignaled(signal_name=name, **arguments.passed()))


def signal(
    tx: Transaction, key: ExecutionKey, run_id: str | None, name: str, request: SignalRequest
) -> str:
    once = Once(key, "signal", request.request_id, name, request)
    if earlier := once.earlier(tx):
        return earlier.run_id
    run = as_run(executions.get_open(tx, key, run_id))
    add_signal(tx, run, name, request)
    return once.remember(tx, run).run_id


def update(
    tx: Transaction, key: ExecutionKey, run_id: str | None, name: str, request: UpdateRequest
) -> UpdateResponse:
    update_id = request.update_id
    assert update_id is not None
    once = Once(key, "update", update_id, name, request)
    if earlier := once.earlier(tx):
        return updates.response(update_id, earlier)
    run = as_run(executions.get_open(tx, key, run_id))
    if run.counts.updates >= MAX_PENDING_MESSAGES:
        raise Exhausted(
            f"The run has {MAX_PENDING_MESSAGES} unanswered updates: wait for it to answer some.",
            retry_after=RETRY_WHILE_CLOSING,
        )
    if not (run.counts.updates and pending.find(tx, run.run_id, Update, update_id)):
        event = events.WorkflowExecutionUpdateRequested(
            update_id=update_id, update_name=name, **request.passed()
        )
        _accept(tx, run, event)
    return updates.response(update_id, once.remember(tx, run))


def request_cancel(tx: Transaction, execution: Execution, reason: str | None) -> None:
    if not isinstance(execution, Run):
        activity = activities.of_standalone(tx, execution)
        activity.cancel_requested = True
        execution.count_transition(tx)
        activities.cancel_idle(tx, execution, [activity])
    elif not execution.cancel_requested:
        history.record(tx, execution, events.WorkflowExecutionCancelRequested(reason=reason))
        execution.first_task_time = None
        if execution.needed_limits:
            # Its code has not run, and may not until a limit has room.
            chains.cancel(tx, execution, events.WorkflowExecutionCanceled())


def force_stop(tx: Transaction, execution: Execution, reason: str | None) -> None:
    if isinstance(execution, Run):
        chains.terminate(tx, execution, reason)
    else:
        activities.close_standalone(tx, execution, Outcome.terminated(reason))


def cancel(tx: Transaction, key: ExecutionKey, run_id: str | None, request: StopRequest) -> None:
    once = Once(key, "cancel", request.request_id, request)
    if not once.earlier(tx):
        execution = executions.get_open(tx, key, run_id)
        request_cancel(tx, execution, request.reason)
        once.remember(tx, execution)


def terminate(tx: Transaction, key: ExecutionKey, run_id: str | None, request: StopRequest) -> None:
    once = Once(key, "terminate", request.request_id, request)
    if not once.earlier(tx):
        execution = executions.get_open(tx, key, run_id)
        force_stop(tx, execution, request.reason)
        once.remember(tx, execution)
