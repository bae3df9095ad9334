"""Asking a worker about a run, on whichever node that worker polls."""

from contextlib import suppress
from datetime import timedelta
from functools import partial

from ..engine.errors import Unavailable
from ..engine.namespace import Namespace
from ..engine.transaction import Transaction
from ..engine.workflow import executions, queries
from ..engine.workflow.calls import QueryResponse
from ..engine.workflow.queries import PendingQuery, QueryKey
from ..engine.workflow.state import ExecutionKey
from ..engine.workflow.worker_calls import Query
from .batches import fresh_id
from .committer import Committer
from .watches import Hangup, Watches, deadline_after

# So that the sweep never deletes a query that somebody still waits for.
GRACE = timedelta(seconds=10)


async def ask(
    committer: Committer,
    watches: Watches,
    namespace: Namespace,
    key: ExecutionKey,
    run_id: str | None,
    query: Query,
    wait: timedelta,
    hangup: Hangup,
) -> QueryResponse:
    deadline = deadline_after(wait)
    with watches.watch(namespace, key, hangup) as watch:
        horizon = await watch.view(partial(queries.horizon, key=key, run_id=run_id))
        find_target = partial(queries.target, key=key, seen=horizon, follow=run_id is None)
        target = await watch.until(find_target, lambda it: it.is_ready, deadline)
    if not target.is_ready:
        raise _unanswered("has completed the run's pending workflow task", target.task_queue)
    query_key = QueryKey(namespace.name, fresh_id())

    def send(tx: Transaction) -> None:
        run = executions.as_run(executions.get(tx, key, target.run_id))
        queries.ask(tx, query_key, run, query, wait + GRACE)

    def look(tx: Transaction) -> PendingQuery | None:
        return tx.get(query_key)

    try:
        with watches.watch(namespace, query_key, hangup) as watch:
            await committer.commit(namespace, send, key, query_key)
            pending = await watch.until(look, lambda it: it is None or it.answer, deadline)
    finally:
        with suppress(Unavailable):
            await committer.commit(namespace, partial(queries.forget, key=query_key), query_key)
    if pending is None or pending.answer is None:
        raise _unanswered("has answered the query", target.task_queue)
    return pending.answer


def _unanswered(what: str, task_queue: str) -> Unavailable:
    return Unavailable(
        f"No worker on the task queue {task_queue!r} {what} in time: start one, or raise wait.",
        reason="query_unanswered",
        task_queue=task_queue,
    )
