"""Starting workflows and standalone activities. An id has at most one open run."""

from datetime import timedelta

from msgspec.structs import replace

from ..durations import MAX_DURATION
from ..errors import AlreadyExists
from ..transaction import Transaction
from ..unchecked import unchecked
from . import activities, chains, executions, history, messages
from .arguments import Passed
from .calls import (
    SignalWithStartRequest,
    StartActivityRequest,
    StartRequest,
    StartResponse,
    UpdateRequest,
    UpdateWithStartRequest,
    UpdateWithStartResponse,
)
from .evolve import add_activity
from .executions import as_run
from .options import IdConflictPolicy, IdReusePolicy
from .pending import Counts
from .requests import Once, Request, make_current
from .search_attributes import merged
from .state import Execution, ExecutionKey, Run, StandaloneActivity


def claim_id(
    tx: Transaction, key: ExecutionKey, conflict: IdConflictPolicy, reuse: IdReusePolicy
) -> Execution | None:
    """Make way for a new run, or return the open one that is to be used instead."""
    current = tx.get(key)
    if current is None:
        return None
    if current.is_open:
        if conflict == "use_existing":
            return current
        if conflict == "fail":
            raise _taken(current, "is already running: set id_conflict_policy, or use another id")
        messages.force_stop(tx, current, "A new run was started with terminate_existing.")
    elif reuse == "reject_duplicate" or (
        reuse == "allow_duplicate_failed_only" and current.status == "completed"
    ):
        raise _taken(current, f"has run before, and the id_reuse_policy is {reuse}")
    return None


def _taken(current: Execution, why: str) -> AlreadyExists:
    return AlreadyExists(
        f"The {current.kind} {current.execution_id!r} {why}.",
        reason=f"{current.kind}_already_started",
        run_id=current.run_id,
    )


def _response(request: Request) -> StartResponse:
    return unchecked(StartResponse)(
        run_id=request.run_id, first_run_id=request.first_run_id, started=request.started
    )


def start_workflow(
    tx: Transaction, key: ExecutionKey, request: StartRequest, signal_name: str | None = None
) -> StartResponse:
    once = Once(key, "start", request.request_id, signal_name, request)
    if earlier := once.earlier(tx):
        return _response(earlier)
    run, is_new = _find_or_begin(tx, key, request)
    if signal_name is not None:
        assert isinstance(request, SignalWithStartRequest)
        arguments = Passed(
            input=request.signal_input, args=request.signal_args, headers=request.signal_headers
        )
        messages.add_signal(tx, run, signal_name, arguments)
    return _response(once.remember(tx, run, started=is_new))


def _find_or_begin(tx: Transaction, key: ExecutionKey, request: StartRequest) -> tuple[Run, bool]:
    """The run, and whether it is new."""
    policy = request.id_conflict_policy
    if policy == "replace_waiting":
        current = tx.get(key)
        if isinstance(current, Run) and current.is_open:
            _replace_waiting(tx, current, request)
            return current, False
        policy = "fail"
    if existing := claim_id(tx, key, policy, request.id_reuse_policy):
        return as_run(existing), False
    run = chains.begin(tx, key.execution_id, request)
    run.max_start_delay = request.max_start_delay
    return run, True


def _replace_waiting(tx: Transaction, run: Run, request: StartRequest) -> None:
    """Debounce: the run gets the new input, and its delay starts again."""
    if run.first_task_time is None or run.chain.run_count > 1 or run.options.cron_schedule:
        raise _taken(run, "is not waiting out a start_delay, so its input cannot be replaced")
    if (run.options.workflow_type, run.options.task_queue) != (
        request.workflow_type,
        request.task_queue,
    ):
        raise _taken(run, "is waiting to start with another workflow_type or task_queue")
    run.max_start_delay = request.max_start_delay or run.max_start_delay
    delay = tx.now - run.start_time + (request.start_delay or timedelta(0))
    delay = min(delay, run.max_start_delay or MAX_DURATION)
    replaced = {"input": request.input, "args": request.args, "headers": request.headers}
    history.replace_first_event(tx, run, replaced | {"start_delay": delay})
    shift = run.start_time + delay - run.first_task_time
    run.first_task_time = run.execution_time = run.start_time + delay
    run.deadline = run.deadline and run.deadline + shift
    run.chain.deadline = run.chain.deadline and run.chain.deadline + shift
    executions.publish(tx, run)


def update_with_start(
    tx: Transaction, key: ExecutionKey, name: str, request: UpdateWithStartRequest
) -> UpdateWithStartResponse:
    """A repeat of the update's id starts nothing, even if the run that took it has closed."""
    update = UpdateRequest(
        update_id=request.update_id,
        input=request.update_input,
        args=request.update_args,
        headers=request.update_headers,
        content_digests=request.content_digests,
    )
    once = Once(key, "start", request.request_id, name, request)
    start = once.earlier(tx)
    sent = Once(key, "update", request.update_id, name, update).earlier(tx)
    if start is None and sent is None:
        run, is_new = _find_or_begin(tx, key, request)
        start = once.remember(tx, run, started=is_new)
    answer = messages.update(tx, key, None, name, update)
    found = start or sent
    assert found is not None
    return UpdateWithStartResponse(
        **dict(answer), first_run_id=found.first_run_id, started=found.started
    )


def start_activity(
    tx: Transaction, key: ExecutionKey, request: StartActivityRequest
) -> StartResponse:
    once = Once(key, "start", request.request_id, request)
    if earlier := once.earlier(tx):
        return _response(earlier)
    if existing := claim_id(tx, key, request.id_conflict_policy, request.id_reuse_policy):
        return _response(once.remember(tx, existing))
    run_id = tx.fresh_id()
    activity = add_activity(tx, run_id, request, key.execution_id, request.task_queue, 0)
    execution = StandaloneActivity(
        execution_id=key.execution_id,
        run_id=run_id,
        first_run_id=run_id,
        status="running",
        start_time=tx.now,
        search_attributes=merged({}, request.search_attributes),
        activities={0: replace(activity)},
        counts=Counts(activities=1),
    )
    make_current(tx, key, execution)
    activities.offer(tx, execution, activity)
    executions.publish(tx, execution)
    return _response(once.remember(tx, execution, started=True))
