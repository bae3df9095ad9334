"""Sends workflow starts that are made in the same turn of the event loop as one request.

Each is answered as soon as it would have been by itself. One that its group did not answer is sent
again by itself, which its request id makes safe.
"""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import Any, NamedTuple

from tailrace.converter import encode
from tailrace.errors import TailraceError

MAX_GROUP_STARTS = 50
MAX_GROUPED_START_BYTES = 16 * 1024
# An event stream costs more than a plain call, so a smaller group would save nothing.
MIN_GROUP_STARTS = 3


class _Start(NamedTuple):
    workflow_id: str
    body: bytes
    answer: asyncio.Future[Any]


class StartGroups:
    def __init__(self, post: Callable[[bytes], AsyncGenerator[list[Any]]]) -> None:
        self._post = post
        self._waiting: list[_Start] = []
        self._senders: set[asyncio.Task[None]] = set()

    def offer(self, workflow_id: str, body: bytes) -> asyncio.Future[Any]:
        """The start's answer, or None if it has to be sent by itself."""
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._flush)
        self._waiting.append(_Start(workflow_id, body, loop.create_future()))
        return self._waiting[-1].answer

    def _flush(self) -> None:
        waiting, self._waiting = [it for it in self._waiting if not it.answer.done()], []
        for first in range(0, len(waiting), MAX_GROUP_STARTS):
            if len(group := waiting[first : first + MAX_GROUP_STARTS]) < MIN_GROUP_STARTS:
                _leave_unanswered(group)
            else:
                self._send_soon(group)

    def _send_soon(self, group: list[_Start]) -> None:
        def stop_if_abandoned(answer: asyncio.Future[Any]) -> None:
            if answer.cancelled() and all(it.answer.done() for it in group):
                sender.cancel()

        sender = asyncio.create_task(self._send(group))
        self._senders.add(sender)
        sender.add_done_callback(self._senders.discard)
        for start in group:
            start.answer.add_done_callback(stop_if_abandoned)

    async def _send(self, group: list[_Start]) -> None:
        items = [
            b'{"workflow_id":%b,"start":%b}' % (encode(it.workflow_id), it.body) for it in group
        ]
        body = b'{"starts":[%b]}' % b",".join(items)
        try:
            with suppress(TailraceError):
                async with aclosing(self._post(body)) as batches:
                    async for results in batches:
                        for result in results:
                            if not (answer := group[result["index"]].answer).done():
                                answer.set_result(result["started"])
        finally:
            _leave_unanswered(group)


def _leave_unanswered(group: list[_Start]) -> None:
    for start in group:
        if not start.answer.done():
            start.answer.set_result(None)
