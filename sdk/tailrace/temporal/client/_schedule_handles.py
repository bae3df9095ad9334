"""Handles to schedules."""

from collections.abc import Callable
from typing import Any

from tailrace.temporal._options import EMPTY, build
from tailrace.temporal.client import _inputs as calls
from tailrace.temporal.client._base import ClientBase, Metadata, Timeout
from tailrace.temporal.client._schedules import (
    ScheduleBackfill,
    ScheduleDescription,
    ScheduleOverlapPolicy,
    ScheduleUpdateInput,
)


class ScheduleHandle:
    """One schedule, which need not exist until it is used."""

    def __init__(self, client: ClientBase, id: str) -> None:
        self.id, self._outbound = id, client._outbound

    async def describe(
        self, *, rpc_metadata: Metadata = EMPTY, rpc_timeout: Timeout = None
    ) -> ScheduleDescription:
        """Its settings, its next times and its recent runs."""
        input = build(calls.DescribeScheduleInput, locals(), id=self.id)
        found: ScheduleDescription = await self._outbound.describe_schedule(input)
        return found

    async def update(
        self,
        updater: Callable[[ScheduleUpdateInput], Any],
        *,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> None:
        """Stores the `ScheduleUpdate` that `updater` gives, unless it gives None."""
        await self._outbound.update_schedule(build(calls.UpdateScheduleInput, locals(), id=self.id))

    async def backfill(
        self,
        *backfill: ScheduleBackfill,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> None:
        """Fires past times that have not fired."""
        if not backfill:
            raise ValueError("Give at least one backfill.")
        input = build(calls.BackfillScheduleInput, locals(), id=self.id, backfills=backfill)
        await self._outbound.backfill_schedule(input)

    async def trigger(
        self,
        *,
        overlap: ScheduleOverlapPolicy | None = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> None:
        """Fires now."""
        await self._outbound.trigger_schedule(
            build(calls.TriggerScheduleInput, locals(), id=self.id)
        )

    async def pause(
        self,
        *,
        note: str | None = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> None:
        """Stops firing until `unpause`."""
        await self._outbound.pause_schedule(build(calls.PauseScheduleInput, locals(), id=self.id))

    async def unpause(
        self,
        *,
        note: str | None = None,
        rpc_metadata: Metadata = EMPTY,
        rpc_timeout: Timeout = None,
    ) -> None:
        """Fires again, from the next time on."""
        await self._outbound.unpause_schedule(
            build(calls.UnpauseScheduleInput, locals(), id=self.id)
        )

    async def delete(self, *, rpc_metadata: Metadata = EMPTY, rpc_timeout: Timeout = None) -> None:
        """Deletes it. The runs that it started go on."""
        await self._outbound.delete_schedule(build(calls.DeleteScheduleInput, locals(), id=self.id))
