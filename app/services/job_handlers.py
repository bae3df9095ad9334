"""What each kind of job does. Most are one operation, which checks that the job still applies."""

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Iterable, Sequence
from datetime import timedelta
from functools import partial
from typing import TypeVar, assert_never

from ..engine import jobs
from ..engine.channel import places
from ..engine.errors import Unavailable
from ..engine.namespace import Namespace
from ..engine.schedule import firing
from ..engine.schedule.state import ScheduleKey
from ..engine.stream import lifecycle
from ..engine.stream.state import ConsumerKey
from ..engine.transaction import Need, Operation
from ..engine.workflow import alarms, external, limits, queries, retention, subscriptions
from ..engine.workflow.executions import workflow_key
from ..engine.workflow.limits import LimitKey
from ..engine.workflow.state import ExecutionKey
from ..store import retention as expiry
from ..store.database import Database
from ..store.jobs import consumers_to_wake
from .batch_jobs import BatchJobs
from .batches import Entry
from .channel_jobs import ChannelJobs
from .committer import Committer
from .namespaces import Namespaces

logger = logging.getLogger(__name__)

DELIVERIES_PER_OPERATION = 50
# Fan-out goes a few runs at a time, so that no client's write waits behind a thousand of them.
WAKES_AT_ONCE = 20
MAX_WAKE_WAIT_SECONDS = 0.5
WAKE_AGAIN = timedelta(milliseconds=100)
SWEEP_INTERVAL = timedelta(seconds=1)
MAX_SWEPT_AT_ONCE = 200
READERS_CHECK_INTERVAL_SECONDS = 60.0
NAMESPACES_PER_PAGE = 1000
AGAIN_AT_ONCE = timedelta(0)

ItemT = TypeVar("ItemT")


def chunks(items: Sequence[ItemT], size: int) -> Iterable[Sequence[ItemT]]:
    return (items[at : at + size] for at in range(0, len(items), size))


async def all_of(steps: Iterable[Awaitable[object]]) -> None:
    """One that fails keeps no other from running."""
    for outcome in await asyncio.gather(*steps, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome


class JobHandlers:
    def __init__(
        self,
        database: Database,
        namespaces: Namespaces,
        committer: Committer,
        channels: ChannelJobs,
    ) -> None:
        self._database, self._namespaces, self._committer = database, namespaces, committer
        self._channels, self._batches = channels, BatchJobs(database, committer)
        self._next_readers_check = 0.0

    async def run(self, space: str, job: jobs.Job) -> timedelta | None:  # noqa: C901
        match job:
            case jobs.Alarm():
                key = ExecutionKey(space, job.kind, job.execution_id)
                await self._commit(space, partial(alarms.ring, alarm=job), key)
            case jobs.Admit():
                limit = LimitKey(space, job.key)
                await self._commit(space, partial(limits.admit, key=limit), limit)
            case jobs.Deliver():
                await self._deliver(space, job)
            case jobs.TellParent():
                await self._commit(space, partial(external.tell_parent, child_run_id=job.run_id))
            case jobs.StopChild():
                key = workflow_key(space, job.workflow_id)
                await self._commit(space, partial(external.stop_child, job=job), key)
            case jobs.WakeReaders():
                return await self._wake_readers(space, job.incarnation)
            case jobs.PurgeRecords():
                done = await expiry.purge_records(
                    self._database, space, job.incarnation, job.below_offset
                )
                return None if done else AGAIN_AT_ONCE
            case jobs.PurgeRun():
                return (
                    None
                    if await expiry.purge_run(self._database, space, job.run_id)
                    else AGAIN_AT_ONCE
                )
            case jobs.FanOut():
                await self._channels.fan_out(await self._namespaces.get(space), job)
            case jobs.Post():
                return await self._channels.post(await self._namespaces.get(space), job)
            case jobs.PurgeRing():
                done = await expiry.purge_ring(self._database, space, job.incarnation)
                return None if done else AGAIN_AT_ONCE
            case jobs.Sweep():
                return await self._sweep()
            case jobs.FireSchedule():
                schedule = ScheduleKey(space, job.schedule_id)
                await self._commit(space, partial(firing.fire, key=schedule), schedule)
            case jobs.TellSchedule():
                schedule = ScheduleKey(space, job.schedule_id)
                await self._commit(
                    space, partial(firing.hear_of_end, key=schedule, news=job), schedule
                )
            case jobs.PurgeSchedule():
                done = await expiry.purge_schedule(self._database, space, job.incarnation)
                return None if done else AGAIN_AT_ONCE
            case jobs.AdvanceBatch():
                return await self._batches.advance(await self._namespaces.get(space), job.batch_id)
            case _:
                assert_never(job)
        return None

    async def _commit(self, space: str, operation: Operation[object], *first: Need) -> None:
        await self._committer.commit(await self._namespaces.get(space), operation, *first)

    async def _deliver(self, space: str, job: jobs.Deliver) -> None:
        for event_ids in chunks(job.event_ids, DELIVERIES_PER_OPERATION):
            operation = partial(
                external.deliver,
                workflow_id=job.workflow_id,
                run_id=job.run_id,
                event_ids=event_ids,
            )
            await self._commit(space, operation, workflow_key(space, job.workflow_id))

    async def _wake_readers(self, space: str, incarnation: str) -> timedelta | None:
        found = await consumers_to_wake(self._database, space, incarnation)
        readers = [(ConsumerKey(space, incarnation, run_id), name) for run_id, name in found]
        return None if await self._wake(readers) else WAKE_AGAIN

    async def _wake(self, readers: Sequence[tuple[ConsumerKey, str]]) -> bool:
        """Returns whether all were woken. One that is held, or fails, keeps no other waiting."""
        wakes: list[asyncio.Task[None]] = []
        try:
            for some in chunks(readers, WAKES_AT_ONCE):
                wakes += [asyncio.create_task(self._wake_one(*reader)) for reader in some]
                await asyncio.wait(wakes[-len(some) :], timeout=MAX_WAKE_WAIT_SECONDS)
        finally:
            done = [wake for wake in wakes if not wake.cancel()]
        await all_of(done)
        return len(done) == len(wakes)

    async def _wake_one(self, key: ConsumerKey, workflow_id: str) -> None:
        operation = partial(subscriptions.wake, consumer=key, workflow_id=workflow_id)
        await self._commit(key.namespace, operation, workflow_key(key.namespace, workflow_id))

    async def _sweep(self) -> timedelta:
        """A row that is held, or whose operation fails, is found again by the next sweep."""
        namespaces = await self._all_namespaces()
        # A sweep takes a bounded number of rows, which must not always be the same namespace's.
        random.shuffle(namespaces)
        due = await expiry.find_due(self._database, namespaces, MAX_SWEPT_AT_ONCE)
        steps: list[tuple[Operation[object], Need]] = [
            *((partial(lifecycle.sweep, key=key), key) for key in due.streams),
            *((partial(queries.forget, key=key), key) for key in due.queries),
            *((partial(places.sweep, key=key), key) for key in due.channels),
            *((partial(retention.expire, key=key, run_id=run), key) for key, run in due.runs),
        ]
        swept = await asyncio.gather(*(self._sweep_row(*step) for step in steps))
        if time.monotonic() >= self._next_readers_check:
            self._next_readers_check = time.monotonic() + READERS_CHECK_INTERVAL_SECONDS
            await self._wake(await expiry.floors_of_closed_runs(self._database, MAX_SWEPT_AT_ONCE))
        has_more = MAX_SWEPT_AT_ONCE in (
            len(due.streams),
            len(due.runs),
            len(due.queries),
            len(due.channels),
        )
        return AGAIN_AT_ONCE if has_more and any(swept) else SWEEP_INTERVAL

    async def _sweep_row(self, operation: Operation[object], key: Need) -> bool:
        try:
            namespace = await self._namespaces.get(key.namespace)
            self._committer.submit(entry := Entry(namespace, operation, [key], may_wait=False))
            await entry.future
        except Unavailable:
            return False
        except Exception:
            logger.exception("the sweep failed on a row", extra={"namespace": key.namespace})
            return False
        return True

    async def _all_namespaces(self) -> list[Namespace]:
        found = await self._namespaces.page("", None, NAMESPACES_PER_PAGE)
        while found and len(found) % NAMESPACES_PER_PAGE == 0:
            if not (more := await self._namespaces.page(found[-1].name, None, NAMESPACES_PER_PAGE)):
                break
            found += more
        return found
