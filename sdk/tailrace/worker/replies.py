"""Sends tasks' replies, and repeats them until the server has stored or refused them.

A completion leaves at once unless enough requests are in flight; those that come meanwhile share
the next. Each succeeds or fails by itself, as if it had been sent alone.
"""

import asyncio
import math
from collections import deque
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tailrace.converter import encode
from tailrace.errors import ApiError, api_error
from tailrace.transport import Transport
from tailrace.wire import Reply

MAX_GROUPS_IN_FLIGHT = 2
MAX_GROUP_REPLIES = 200
MAX_GROUP_BYTES = 1024 * 1024
MAX_GROUPED_REPLY_BYTES = 64 * 1024

Kind = Literal["workflow", "activity"]


@dataclass(slots=True)
class _Completion:
    kind: Kind
    task_token: str
    body: bytes
    is_stored: asyncio.Future[bool]
    """False means that the group did not settle it."""
    started_time: str | None = None


class Replies:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._waiting: deque[_Completion] = deque()
        self._senders: set[asyncio.Task[None]] = set()
        self._is_sender_starting = False

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        return asyncio.get_running_loop()

    async def send(self, kind: Kind, verb: str, reply: Reply | bytes) -> None:
        await self._transport.call("POST", f"{kind}-tasks/{verb}", reply, retry_seconds=math.inf)

    async def complete(self, kind: Kind, reply: Reply) -> str | None:
        """Gives the time at which the reply's `next_task` started, if that was stored too."""
        body = encode(reply)
        if len(body) <= MAX_GROUPED_REPLY_BYTES:
            completion = _Completion(kind, reply["task_token"], body, self._loop.create_future())
            self._waiting.append(completion)
            if not self._is_sender_starting and len(self._senders) < MAX_GROUPS_IN_FLIGHT:
                self._is_sender_starting = True
                self._senders.add(self._loop.create_task(self._send_groups()))
            try:
                if await completion.is_stored:
                    return completion.started_time
            except ApiError:
                # The fault may be the task's, and must not cost the result.
                if "next_task" not in reply:
                    raise
        if "next_task" in reply:
            body = encode({"task_token": reply["task_token"], "result": reply["result"]})
        await self.send(kind, "complete", body)
        return None

    def abandon(self) -> None:
        for sender in self._senders:
            sender.cancel()

    async def _send_groups(self) -> None:
        self._is_sender_starting = False
        try:
            while self._waiting:
                await self._send_group(self._next_group())
        finally:
            self._senders.discard(asyncio.current_task(self._loop))

    def _next_group(self) -> list[_Completion]:
        group: list[_Completion] = []
        size_bytes = 0
        while self._waiting and len(group) < MAX_GROUP_REPLIES and size_bytes < MAX_GROUP_BYTES:
            group.append(self._waiting.popleft())
            size_bytes += len(group[-1].body)
        return group

    async def _send_group(self, group: list[_Completion]) -> None:
        results = [each for each in group if each.kind == "activity"]
        body = b'{"workflow_tasks":[%b],"activity_tasks":[%b]}' % (
            b",".join([each.body for each in group if each.kind == "workflow"]),
            b",".join([each.body for each in results]),
        )
        errors: dict[str, ApiError] | None
        try:
            answer = await self._transport.call(
                "POST", "tasks/complete", body, retry_seconds=math.inf
            )
            errors = {it["task_token"]: api_error(it["status"], it) for it in answer["errors"]}
            for result, time in zip(results, answer.get("started_times", ()), strict=False):
                result.started_time = time
        except Exception:
            # One bad payload has the whole body refused. Sent alone, each learns its own fate.
            errors = None
        for completion in group:
            if completion.is_stored.done():
                continue
            error = None if errors is None else errors.get(completion.task_token)
            if error is None or error.status in (429, 503):
                completion.is_stored.set_result(errors is not None and error is None)
            else:
                completion.is_stored.set_exception(error)
