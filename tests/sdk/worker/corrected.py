"""Workflows that release 0.1 ran wrongly. Both releases can import this file."""

import asyncio
import functools

from tailrace import CancelledError, workflow


def guarded(method):
    @functools.wraps(method)
    def guard(self):
        workflow.upsert_search_attributes({"Guarded": True})
        return method(self)

    return guard


class Base:
    @workflow.signal
    def poke(self):
        pass


@workflow.defn
class Corrected(Base):
    @workflow.run
    async def run(self, fault):
        await getattr(self, fault)()

    def poke(self):
        workflow.upsert_search_attributes({"Poked": True})

    @guarded
    @workflow.signal
    def prod(self):
        pass

    async def handlers(self):
        await asyncio.sleep(0.001)

    async def too_early(self):
        pass

    async def misspelt(self):
        call = workflow.start_activity(
            "idle", start_to_close_timeout=60, cancellation_type="ABANDON"
        )
        await asyncio.sleep(0.001)
        call.cancel()

    async def forgotten(self):
        async def go():
            workflow.continue_as_new("too_early")

        self.task = asyncio.create_task(go())
        await asyncio.sleep(0.001)

    async def grouped(self):
        try:
            await asyncio.sleep(3600)
        except asyncio.CancelledError:
            raise ExceptionGroup("cancelled", [CancelledError()]) from None
