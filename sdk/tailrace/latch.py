"""A flag that is set once, and that coroutines and threads can both wait for."""

import asyncio
import threading
from collections.abc import Callable


class Latch:
    """Set it on the loop's thread."""

    __slots__ = ("_wake_ups", "is_set")

    def __init__(self) -> None:
        self.is_set = False
        self._wake_ups: list[Callable[[], None]] = []

    def set(self) -> None:
        self.is_set = True
        for wake_up in self._wake_ups.copy():
            wake_up()

    async def wait(self) -> None:
        event = asyncio.Event()
        self._wake_ups.append(event.set)
        try:
            if not self.is_set:
                await event.wait()
        finally:
            self._wake_ups.remove(event.set)

    def wait_on_thread(self, timeout_seconds: float | None) -> bool:
        """Returns whether it is set."""
        event = threading.Event()
        self._wake_ups.append(event.set)
        try:
            return self.is_set or event.wait(timeout_seconds)
        finally:
            self._wake_ups.remove(event.set)
