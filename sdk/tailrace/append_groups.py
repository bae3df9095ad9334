"""Sends appends that are made in the same turn of the event loop as one request.

It adds no delay, and only ever saves work: an append that its group did not store is sent again by
itself, which its sequence number makes safe.
"""

import asyncio
import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from tailrace.converter import encode
from tailrace.errors import TailraceError

# Several groups in flight let the server work on one while the client makes the next.
MAX_GROUP_APPENDS = 32
AVERAGE_GROUP_BYTES = 128 * 1024
MAX_GROUPED_APPEND_BYTES = 16 * 1024


@dataclass(slots=True)
class _Append:
    source: str
    body: bytes
    answer: asyncio.Future[Any]


class AppendGroups:
    def __init__(self, post: Callable[[bytes], Awaitable[Any]]) -> None:
        self._post = post
        self._waiting: list[_Append] = []
        self._senders: set[asyncio.Task[None]] = set()

    def offer(self, source: str, body: bytes) -> asyncio.Future[Any]:
        """The append's answer, or None if it has to be sent by itself."""
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._flush)
        self._waiting.append(_Append(source, body, loop.create_future()))
        return self._waiting[-1].answer

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        size_bytes = sum([len(append.body) for append in waiting])
        count = math.ceil(max(len(waiting) / MAX_GROUP_APPENDS, size_bytes / AVERAGE_GROUP_BYTES))
        for first in range(count):
            if len(group := waiting[first::count]) == 1:
                _settle(group[0], None)
            else:
                sender = asyncio.create_task(self._send(group))
                self._senders.add(sender)
                sender.add_done_callback(self._senders.discard)

    async def _send(self, group: list[_Append]) -> None:
        entries = [b'{"source":%b,%b' % (encode(it.source), it.body[1:]) for it in group]
        try:
            answer = await self._post(b'{"appends":[%b]}' % b",".join(entries))
            for append, result in zip(group, answer["results"], strict=True):
                _settle(append, result["appended"])
        except TailraceError:
            pass
        finally:
            for append in group:
                _settle(append, None)


def _settle(append: _Append, answer: Any) -> None:
    if not append.answer.done():
        append.answer.set_result(answer)
