"""Takes tasks from one queue, never more than there are free slots for.

Two polls share the slots, so that one is waiting at the server while the other is answered. A poll
that breaks is repeated with its request id, which gives back any tasks that were on their way.
"""

import asyncio
import itertools
import logging
import math
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress

from tailrace.errors import ApiError, TailraceError
from tailrace.runtime.commands import Wire
from tailrace.transport import Transport

CONCURRENT_POLLS = 2
# Below the 60 s after which common proxies cut an idle request.
POLL_WAIT_SECONDS = 45
MAX_TASKS_PER_POLL = 100
LAST_POLL_SECONDS = 2.0

_log = logging.getLogger("tailrace.worker")


def _may_mend(error: ApiError) -> bool:
    return error.status == 429 or error.status >= 500


class Poller:
    def __init__(
        self,
        transport: Transport,
        path: str,
        fields: Wire,
        slots: int,
        handle: Callable[[Wire], Awaitable[None]],
    ) -> None:
        self.running: dict[str, asyncio.Task[None]] = {}
        self._transport = transport
        self._path = path
        self._fields = fields
        self._handle = handle
        self._free_slots = slots
        self._slots_per_poll = min(math.ceil(slots / CONCURRENT_POLLS), MAX_TASKS_PER_POLL)
        self._slot_freed = asyncio.Event()
        prefix = uuid.uuid4().hex
        self._request_ids = (f"{prefix}-{number}" for number in itertools.count())

    async def poll(self) -> None:
        """Goes on until it is cancelled, or the server refuses it for good."""
        while True:
            while not self._free_slots:
                self._slot_freed.clear()
                await self._slot_freed.wait()
            slots = min(self._free_slots, self._slots_per_poll)
            request = self._fields | {"max_tasks": slots, "request_id": next(self._request_ids)}
            self._free_slots -= slots
            try:
                await self._wait_for_tasks(request | {"wait": POLL_WAIT_SECONDS})
            except asyncio.CancelledError:
                # Tasks may have been on their way, and would be stranded until they time out.
                with suppress(TailraceError, TimeoutError):
                    async with asyncio.timeout(LAST_POLL_SECONDS):
                        await self._take(request, 0)
                raise
            finally:
                self._release(slots)

    async def _wait_for_tasks(self, request: Wire) -> None:
        try:
            await self._take(request | {"first_try": True}, 0)
        except ApiError:
            await self._take(request, math.inf)

    async def _take(self, request: Wire, retry_seconds: float) -> None:
        answer = await self._transport.call(
            "POST", self._path, request, retry_seconds=retry_seconds, retry_if=_may_mend
        )
        for task in answer["tasks"]:
            if task["task_token"] not in self.running:
                self._free_slots -= 1
                self.running[task["task_token"]] = asyncio.create_task(self._run(task))

    async def _run(self, task: Wire) -> None:
        try:
            await self._handle(task)
        except Exception as error:
            if not (isinstance(error, ApiError) and error.reason == "task_not_found"):
                _log.exception("The reply to a task of run %s was not stored", task["run_id"])
        finally:
            del self.running[task["task_token"]]
            self._release(1)

    def _release(self, slots: int) -> None:
        self._free_slots += slots
        self._slot_freed.set()
