"""Starting workflows and standalone activities. An id has at most one open run."""

from ..errors import AlreadyExists
from ..transaction import Transaction
from . import activities, chains, executions, messages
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
from .evolve import new_activity
from .executions import as_run
from .options import IdConflictPolicy, IdReusePolicy
from .requests import Once, Request
from .search_attributes import merged
from .state import Execution, ExecutionKey, StandaloneActivity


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
    return StartResponse(
        run_id=request.run_id, first_run_id=request.first_run_id, started=request.started
    )


def start_workflow(
    tx: Transaction, key: ExecutionKey, request: StartRequest, signal_name: str | None = None
) -> StartResponse:
    once = Once(key, "start", request.request_id, signal_name, request)
    if earlier := once.earlier(tx):
        return _response(earlier)
    existing = claim_id(tx, key, request.id_conflict_policy, request.id_reuse_policy)
    run = as_run(existing) if existing else chains.begin(tx, key.execution_id, request)
    if signal_name is not None:
        assert isinstance(request, SignalWithStartRequest)
        arguments = Passed(
            input=request.signal_input, args=request.signal_args, headers=request.signal_headers
        )
        messages.add_signal(tx, run, signal_name, arguments)
    return _response(once.remember(tx, run, started=existing is None))


def update_with_start(
    tx: Transaction, key: ExecutionKey, name: str, request: UpdateWithStartRequest
) -> UpdateWithStartResponse:
    """A repeat of the update's id starts nothing, even if the run that took it has closed."""
    update = UpdateRequest(
        update_id=request.update_id,
        input=request.update_input,
        args=request.update_args,
        headers=request.update_headers,
    )
    once = Once(key, "start", request.request_id, name, request)
    start = once.earlier(tx)
    sent = Once(key, "update", request.update_id, name, update).earlier(tx)
    if start is None and sent is None:
        existing = claim_id(tx, key, request.id_conflict_policy, request.id_reuse_policy)
        run = existing or chains.begin(tx, key.execution_id, request)
        start = once.remember(tx, run, started=existing is None)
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
    execution = StandaloneActivity(
        execution_id=key.execution_id,
        run_id=run_id,
        first_run_id=run_id,
        start_time=tx.now,
        search_attributes=merged({}, request.search_attributes),
        activities={0: new_activity(tx, run_id, request, key.execution_id, request.task_queue, 0)},
    )
    tx.put(key, execution)
    activities.offer(tx, execution, execution.activity)
    executions.publish(tx, execution)
    return _response(once.remember(tx, execution, started=True))
