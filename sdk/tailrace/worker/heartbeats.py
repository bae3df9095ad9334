"""Heartbeats that cost one timer until the first is due, which for most tasks is never."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from typing import Self

from tailrace.durations import LONGEST_SECONDS

BEATS_PER_TIMEOUT = 3
# A heartbeat's answer is how an activity hears of its cancellation.
MAX_INTERVAL_SECONDS = 5.0
HURRIED_INTERVAL_SECONDS = 0.25
SILENCE_MARGIN_SECONDS = 0.5


class Heartbeats:
    """Calls `beat`, one call at a time, often enough to meet `timeout_seconds`.

    With `on_silence` it beats only when hurried, and calls that when the timeout has surely passed.
    """

    def __init__(
        self,
        timeout_seconds: float | None,
        beat: Callable[[], Awaitable[None]],
        on_silence: Callable[[], object] | None = None,
    ) -> None:
        self._timeout_seconds = timeout_seconds
        self._on_silence = on_silence
        needed_seconds = (timeout_seconds or math.inf) / BEATS_PER_TIMEOUT
        self._interval_seconds = min(needed_seconds, MAX_INTERVAL_SECONDS)
        self._beat = beat
        self._loop = asyncio.get_running_loop()
        self._last_beat_time = -math.inf
        self._is_hurried = False
        self._next: asyncio.TimerHandle | asyncio.Task[None] | None = None

    def __enter__(self) -> Self:
        if self._on_silence is None:
            self._next = self._loop.call_later(self._interval_seconds, self._start_beat)
        else:
            self._schedule()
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
        if self._on_silence is not None and not self._is_hurried:
            silent_seconds = (self._timeout_seconds or LONGEST_SECONDS) + SILENCE_MARGIN_SECONDS
            self._next = self._loop.call_later(silent_seconds, self._on_silence)
            return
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
