"""Carries a batch operation forward, a step at a time, beside the node's other work."""

import asyncio
import logging
import time
from datetime import timedelta
from functools import partial

from ..engine.batch import progress
from ..engine.batch.state import BatchKey, Target
from ..engine.errors import Unavailable
from ..engine.namespace import Namespace
from ..engine.workflow.state import ExecutionKey
from ..store import lists
from ..store.database import Database
from .committer import Committer

logger = logging.getLogger(__name__)

# After this the job goes back to the queue, and other jobs get their turn.
TURN_SECONDS = 1.0
# For a run that cannot be reached just now, such as one that is trying to close.
RETRY_DELAY = timedelta(milliseconds=500)


class BatchJobs:
    def __init__(self, database: Database, committer: Committer) -> None:
        self._database, self._committer = database, committer

    async def advance(self, namespace: Namespace, batch_id: str) -> timedelta | None:
        """Returns how soon to go on, if there is more to do now."""
        key, deadline = BatchKey(namespace.name, batch_id), time.monotonic() + TURN_SECONDS
        while time.monotonic() < deadline:
            step = await self._committer.commit(
                namespace, partial(progress.next_step, key=key), key
            )
            if step is None:
                return None
            targets = await lists.targets(self._database, namespace.name, step.run_ids)
            settled = await asyncio.gather(
                *(self._act(namespace, key, step, it, targets.get(it)) for it in step.run_ids)
            )
            if not all(settled):
                return RETRY_DELAY
        return timedelta(0)

    async def _act(
        self,
        namespace: Namespace,
        key: BatchKey,
        step: progress.Step,
        run_id: str,
        target: Target | None,
    ) -> bool:
        act = partial(progress.act, key=key, step=step, run_id=run_id, target=target)
        first = [ExecutionKey(key.namespace, step.kind, target.execution_id)] if target else []
        try:
            await self._committer.commit(namespace, act, key, *first)
        except Unavailable:
            return False
        except Exception:
            if target is None:
                raise
            # One run that cannot be changed must not hold up the rest for ever.
            logger.exception("a batch could not act on a run", extra={"run_id": run_id})
            give_up = partial(progress.give_up, key=key, step=step, target=target, refusal=None)
            await self._committer.commit(namespace, give_up, key)
        return True
