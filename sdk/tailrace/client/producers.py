"""Producer ids for appends whose caller names none, so that those too are safe to repeat.

A producer may have one append in flight, and a stream remembers a limited number of producers. So
a client lends out a few ids for each stream, and uses the same ones again.
"""

import asyncio
import os
from collections import deque
from typing import Any

from tailrace.errors import ApiError
from tailrace.stream_writer import encode_append
from tailrace.transport import Fields, Transport, is_transient

MAX_APPENDS_IN_FLIGHT_PER_STREAM = 64


class _Lanes:
    """One stream's ids, first come first served. It is a semaphore at a fraction of the cost."""

    __slots__ = ("_free", "_made", "_waiting", "callers")

    def __init__(self) -> None:
        self._free: list[int] = []
        self._made = 0
        self._waiting: deque[asyncio.Future[int]] = deque()
        self.callers = 0

    def take(self) -> int | None:
        if self._free:
            return self._free.pop()
        if self._made == MAX_APPENDS_IN_FLIGHT_PER_STREAM:
            return None
        self._made += 1
        return self._made

    async def wait(self) -> int:
        turn: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._waiting.append(turn)
        try:
            return await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.give_back(turn.result())
            raise

    def give_back(self, lane: int) -> None:
        while self._waiting:
            if not (turn := self._waiting.popleft()).cancelled():
                turn.set_result(lane)
                return
        self._free.append(lane)


class Producers:
    def __init__(self, transport: Transport) -> None:
        self.transport = transport
        self._prefix = f"client-{os.urandom(8).hex()}-"
        self._lanes: dict[str, _Lanes] = {}

    async def append(
        self, path: str, query: Fields | None, records: list[bytes], fields: Fields
    ) -> Any:
        if "producer_id" in fields:
            return await self.transport.append(path, encode_append(records, fields), query)
        lanes, lane = self._lanes.get(path) or self._lanes.setdefault(path, _Lanes()), None
        lanes.callers += 1
        try:
            lane = lanes.take() or await lanes.wait()
            named = {**fields, "producer_id": f"{self._prefix}{lane}"}
            return await self.transport.append(path, encode_append(records, named), query)
        except ApiError as error:
            if error.reason != "stream_exhausted":
                raise
        finally:
            if lane is not None:
                lanes.give_back(lane)
            lanes.callers -= 1
            if not lanes.callers:
                del self._lanes[path]
        # The stream has no room for another producer. With none, only a refusal may be retried.
        body = encode_append(records, fields)
        return await self.transport.call("POST", path, body, query=query, retry_if=_is_over_quota)


def _is_over_quota(error: ApiError) -> bool:
    return error.status == 429 and is_transient(error)
