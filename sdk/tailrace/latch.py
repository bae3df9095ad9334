"""A flag that is set once, and that coroutines and threads can both wait for."""

import asyncio
import threading
from collections.abc import Callable


class Latch:
    """Set it on the loop's thread."""

    def __init__(self) -> None:
        self.is_set = False
        self._wake_ups: set[Callable[[], None]] = set()

    def set(self) -> None:
        self.is_set = True
        for wake_up in list(self._wake_ups):
            wake_up()

    async def wait(self) -> None:
        event = asyncio.Event()
        self._wake_ups.add(event.set)
        try:
            if not self.is_set:
                await event.wait()
        finally:
            self._wake_ups.remove(event.set)

    def wait_on_thread(self, timeout_seconds: float | None) -> bool:
        """Returns whether it is set."""
        event = threading.Event()
        self._wake_ups.add(event.set)
        try:
            return self.is_set or event.wait(timeout_seconds)
        finally:
            self._wake_ups.remove(event.set)
