"""Heartbeats that cost one timer until the first is due, which for most tasks is never."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from typing import Self

BEATS_PER_TIMEOUT = 3
# A heartbeat's answer is how an activity hears of its cancellation.
MAX_INTERVAL_SECONDS = 5.0
HURRIED_INTERVAL_SECONDS = 0.25


class Pulse:
    """Calls `beat`, one call at a time, often enough to meet `timeout_seconds`."""

    def __init__(self, timeout_seconds: float | None, beat: Callable[[], Awaitable[None]]) -> None:
        needed_seconds = (timeout_seconds or math.inf) / BEATS_PER_TIMEOUT
        self._interval_seconds = min(needed_seconds, MAX_INTERVAL_SECONDS)
        self._beat = beat
        self._loop = asyncio.get_running_loop()
        self._last_beat_time = -math.inf
        self._is_hurried = False
        self._next: asyncio.TimerHandle | asyncio.Task[None] | None = None

    def __enter__(self) -> Self:
        self._next = self._loop.call_later(self._interval_seconds, self._start_beat)
        return self

    def __exit__(self, *_: object) -> None:
        if self._next is not None:
            self._next.cancel()
        self._next = None

    def hurry(self) -> None:
        """Brings the next beat forward, because it has something to say."""
        was_hurried, self._is_hurried = self._is_hurried, True
        if not was_hurried and self._next is not None and not isinstance(self._next, asyncio.Task):
            self._next.cancel()
            self._schedule()

    def _schedule(self) -> None:
        interval_seconds = self._interval_seconds
        if self._is_hurried:
            interval_seconds = min(interval_seconds, HURRIED_INTERVAL_SECONDS)
        delay_seconds = self._last_beat_time + interval_seconds - self._loop.time()
        self._next = self._loop.call_later(max(delay_seconds, 0), self._start_beat)

    def _start_beat(self) -> None:
        self._is_hurried = False
        self._last_beat_time = self._loop.time()
        self._next = asyncio.create_task(self._beat_once())

    async def _beat_once(self) -> None:
        try:
            await self._beat()
        finally:
            if self._next is not None:
                self._schedule()
