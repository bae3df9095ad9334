"""Starting workflows and standalone activities. An id has at most one open run."""

from ..errors import AlreadyExists
from ..transaction import Transaction
from . import activities, chains, executions, messages
from .calls import (
    SignalWithStartRequest,
    StartActivityRequest,
    StartRequest,
    StartResponse,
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
    run = as_run(existing) if existing else chains.begin(tx, key.execution_id, request, None)
    if signal_name is not None:
        assert isinstance(request, SignalWithStartRequest)
        messages.add_signal(tx, run, signal_name, request.signal_input)
    return _response(once.remember(tx, run, started=existing is None))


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
