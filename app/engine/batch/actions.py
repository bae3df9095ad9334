"""What a batch operation does to one run. Each action is the rule of the call of the same name."""

from typing import Literal, assert_never

from ..errors import WrongState
from ..transaction import Transaction
from ..workflow import events, executions, history, mending, messages, reset, retention
from ..workflow.calls import MoveBuildRequest, ResetRequest, RetryNowRequest, SignalRequest
from ..workflow.state import ExecutionKey, Run
from .calls import StartBatchRequest
from .state import Target

Progress = Literal["done", "skipped", "unfinished"]


def apply(tx: Transaction, request: StartBatchRequest, target: Target) -> Progress:
    key = ExecutionKey(tx.space, request.kind, target.execution_id)
    if request.needs_open_runs:
        # The run that matched may have continued as new since, and must not escape that way.
        run = tx.get(key)
        if run is None or not run.is_open or run.first_run_id != target.first_run_id:
            return "skipped"
    elif (run := executions.find(tx, key, target.run_id)) is None:
        return "skipped"
    match request.action:
        case "cancel":
            messages.request_cancel(tx, run, request.reason)
        case "terminate":
            messages.force_stop(tx, run, request.reason)
        case "signal":
            assert request.signal_name is not None
            messages.signal(tx, key, None, request.signal_name, SignalRequest(**request.passed()))
        case "pause" | "resume":
            mending.set_paused(tx, key, None, paused=request.action == "pause")
        case "retry_now":
            mending.retry_now(tx, key, None, RetryNowRequest())
        case "move_build":
            mending.move_build(tx, key, None, MoveBuildRequest(build_id=request.build_id))
        case "delete":
            return "done" if retention.delete(tx, key, run.run_id) else "unfinished"
        case "reset":
            _reset(tx, key, executions.as_run(run), request)
        case _:
            assert_never(request.action)
    return "done"


def _reset(tx: Transaction, key: ExecutionKey, run: Run, request: StartBatchRequest) -> None:
    """A reset terminates the id's current run, which the filter may not have meant."""
    if tx.get(key) is not run:
        raise WrongState(
            "The workflow id has a newer run, which a reset of this one would terminate.",
            reason="run_not_current",
        )
    event_id = run.completed_started_id if request.reset_to == "last_workflow_task" else 0
    if not event_id:
        started = (it for it in history.read(tx, run, 1) if type(it) is events.WorkflowTaskStarted)
        if (first := next(started, None)) is None:
            raise WrongState("No workflow task of the run has started.", reason="no_reset_point")
        event_id = first.event_id
    wanted = ResetRequest(workflow_task_finish_event_id=event_id, reason=request.reason)
    reset.reset(tx, key, run.run_id, wanted)
