"""Takes tasks from one queue, never more than there are free slots for.

A poll is an event stream that is good for a number of tasks, so most tasks cost no request. Two
share the slots, so that one is waiting at the server while the other is renewed. A poll that breaks
is repeated with its request id, which gives back any tasks that were on their way.
"""

import asyncio
import itertools
import logging
import math
import uuid
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from tailrace.errors import ApiError, TailraceError
from tailrace.transport import Transport
from tailrace.wire import Task

CONCURRENT_POLLS = 2
# Below the 60 s after which common proxies cut an idle request.
POLL_WAIT_SECONDS = 45
MAX_TASKS_PER_POLL = 100
LAST_POLL_SECONDS = 2.0
# A broken poll may have a task's start still committing, which a repeat made at once would miss.
SETTLE_SECONDS = 0.2

TaskT = TypeVar("TaskT", bound=Task)

_log = logging.getLogger("tailrace.worker")


def _is_retryable(error: ApiError) -> bool:
    return error.status == 429 or error.status >= 500


@dataclass
class _Poll:
    fields: dict[str, Any]
    slots: int
    tokens: set[str] = field(default_factory=set)


class Poller(Generic[TaskT]):
    def __init__(
        self,
        transport: Transport,
        path: str,
        fields: dict[str, Any],
        slots: int,
        handle: Callable[[TaskT], Awaitable[None]],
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
            poll = _Poll(self._fields | {"request_id": next(self._request_ids)}, slots)
            self._free_slots -= slots
            try:
                await self._follow(poll)
            except asyncio.CancelledError:
                # Tasks may have been on their way, and would be stranded until they time out.
                with suppress(TailraceError, TimeoutError):
                    async with asyncio.timeout(LAST_POLL_SECONDS):
                        await self._repeat(poll, 0, 0)
                raise
            finally:
                self._release(poll.slots)

    async def _follow(self, poll: _Poll) -> None:
        request = poll.fields | {"max_tasks": poll.slots, "first_try": True}
        try:
            async with aclosing(self._transport.events("POST", f"{self._path}/sse", request)) as it:
                async for tasks in it:
                    self._start(poll, tasks)
        except ApiError:
            await asyncio.sleep(SETTLE_SECONDS)
            await self._repeat(poll, POLL_WAIT_SECONDS, math.inf)

    async def _repeat(self, poll: _Poll, wait_seconds: float, retry_seconds: float) -> None:
        if poll.slots > 0:
            request = poll.fields | {"max_tasks": poll.slots, "wait": wait_seconds}
            answer = await self._transport.call(
                "POST", self._path, request, retry_seconds=retry_seconds, retry_if=_is_retryable
            )
            self._start(poll, answer["tasks"])

    def _start(self, poll: _Poll, tasks: list[TaskT]) -> None:
        """Each new task takes over one of the poll's slots."""
        create_task = asyncio.get_running_loop().create_task
        for task in tasks:
            if (token := task["task_token"]) not in poll.tokens and token not in self.running:
                poll.tokens.add(token)
                poll.slots -= 1
                self.running[token] = create_task(self._run(task))

    async def _run(self, task: TaskT) -> None:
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
