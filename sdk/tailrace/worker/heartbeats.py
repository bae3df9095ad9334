"""Heartbeats. Most tasks end long before their first is due, and cost not even a timer."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from functools import cached_property

from tailrace.durations import LONGEST_SECONDS

BEATS_PER_TIMEOUT = 3
# A heartbeat's answer is how an activity hears of its cancellation.
MAX_INTERVAL_SECONDS = 5.0
HURRIED_INTERVAL_SECONDS = 0.25
SILENCE_MARGIN_SECONDS = 0.5
# How long a task may run, at most, before it gets a timer of its own.
SWEEP_SECONDS = 0.05


class Heartbeats:
    """One task's. It calls `beat`, one call at a time, often enough to meet `timeout_seconds`.

    With `on_silence` it beats only when hurried, and calls that when the timeout has surely passed.
    """

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        timeout_seconds: float | None,
        beat: Callable[[], Awaitable[None]],
        on_silence: Callable[[], object] | None = None,
    ) -> None:
        self._loop = loop
        self._timeout_seconds = timeout_seconds
        self._beat = beat
        self._on_silence = on_silence
        self._start_time = loop.time()
        self._last_beat_time: float | None = None
        self._is_hurried = self._is_stopped = False
        self._next: asyncio.TimerHandle | asyncio.Task[None] | None = None

    def stop(self) -> None:
        self._is_stopped = True
        if self._next is not None:
            self._next.cancel()
            self._next = None

    def hurry(self) -> None:
        """Brings the next beat forward, because it has something to say."""
        if not self._is_hurried:
            self._is_hurried = True
            self.schedule()

    def schedule(self) -> None:
        """Sets the timer for what is due next. During a beat, that waits for its end."""
        if self._is_stopped or isinstance(self._next, asyncio.Task):
            return
        if self._next is not None:
            self._next.cancel()
        if self._on_silence is not None and not self._is_hurried:
            silent_seconds = (self._timeout_seconds or LONGEST_SECONDS) + SILENCE_MARGIN_SECONDS
            self._next = self._loop.call_later(silent_seconds, self._on_silence)
            return
        needed_seconds = (self._timeout_seconds or math.inf) / BEATS_PER_TIMEOUT
        longest_seconds = HURRIED_INTERVAL_SECONDS if self._is_hurried else MAX_INTERVAL_SECONDS
        since = self._last_beat_time
        if since is None:
            since = -math.inf if self._is_hurried else self._start_time
        delay_seconds = since + min(needed_seconds, longest_seconds) - self._loop.time()
        self._next = self._loop.call_later(max(delay_seconds, 0), self._start_beat)

    def _start_beat(self) -> None:
        self._is_hurried = False
        self._last_beat_time = self._loop.time()
        self._next = self._loop.create_task(self._beat_once())

    async def _beat_once(self) -> None:
        try:
            await self._beat()
        finally:
            self._next = None
            self.schedule()


class HeartbeatStarter:
    """Gives a timer only to the tasks that are still running at its next sweep."""

    def __init__(self) -> None:
        self._untimed: set[Heartbeats] = set()
        self._is_sweep_due = False

    @cached_property
    def loop(self) -> asyncio.AbstractEventLoop:
        return asyncio.get_running_loop()

    def start(
        self,
        timeout_seconds: float | None,
        beat: Callable[[], Awaitable[None]],
        on_silence: Callable[[], object] | None = None,
    ) -> Heartbeats:
        """Every call is followed by `stop`."""
        heartbeats = Heartbeats(self.loop, timeout_seconds, beat, on_silence)
        if timeout_seconds and timeout_seconds < SWEEP_SECONDS * BEATS_PER_TIMEOUT:
            heartbeats.schedule()
            return heartbeats
        self._untimed.add(heartbeats)
        if not self._is_sweep_due:
            self._is_sweep_due = True
            self.loop.call_later(SWEEP_SECONDS, self._sweep)
        return heartbeats

    def stop(self, heartbeats: Heartbeats) -> None:
        self._untimed.discard(heartbeats)
        heartbeats.stop()

    def _sweep(self) -> None:
        self._is_sweep_due = False
        while self._untimed:
            self._untimed.pop().schedule()
