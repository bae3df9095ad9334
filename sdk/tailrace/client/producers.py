"""Producer ids for appends whose caller names none, so that those too are safe to repeat.

A producer may have one append in flight, and a stream remembers a limited number of producers. So
a client lends out a few ids for each stream, and uses the same ones again.
"""

import asyncio
import os
from typing import Any

from tailrace.errors import ApiError
from tailrace.stream_writer import encode_append
from tailrace.transport import Fields, Transport, is_passing

MAX_APPENDS_IN_FLIGHT_PER_STREAM = 64


class _Lanes:
    __slots__ = ("callers", "free", "made", "turns")

    def __init__(self) -> None:
        self.turns = asyncio.Semaphore(MAX_APPENDS_IN_FLIGHT_PER_STREAM)
        self.free: list[int] = []
        self.made = 0
        self.callers = 0

    def take(self) -> int:
        if self.free:
            return self.free.pop()
        self.made += 1
        return self.made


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
        try:
            return await self._append_in_a_lane(path, query, records, fields)
        except ApiError as error:
            if error.reason != "stream_exhausted":
                raise
        # The stream has no room for another producer. With none, only a refusal may be retried.
        body = encode_append(records, fields)
        return await self.transport.call("POST", path, body, query=query, retry_if=_is_over_quota)

    async def _append_in_a_lane(
        self, path: str, query: Fields | None, records: list[bytes], fields: Fields
    ) -> Any:
        lanes = self._lanes.get(path) or self._lanes.setdefault(path, _Lanes())
        lanes.callers += 1
        try:
            async with lanes.turns:
                lane = lanes.take()
                try:
                    named = {**fields, "producer_id": f"{self._prefix}{lane}"}
                    return await self.transport.append(path, encode_append(records, named), query)
                finally:
                    lanes.free.append(lane)
        finally:
            lanes.callers -= 1
            if not lanes.callers:
                del self._lanes[path]


def _is_over_quota(error: ApiError) -> bool:
    return error.status == 429 and is_passing(error)
