"""Large request bodies take turns, so that a turn of the event loop stays short.

Each turn, the loop reads all that every socket has. With hundreds of uploads at once, accepted or
refused, that takes a second, and any other call needs a dozen turns.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from weakref import WeakKeyDictionary

from ...engine.shapes import KIB, MIB

# A read this small is not counted, and is never made to wait.
SMALL_READ_BYTES = 16 * KIB
MAX_BYTES_PER_TURN = MIB
RESUMED_PER_TURN = 2


class UploadTurns:
    def __init__(self) -> None:
        self._turn_bytes = 0
        self._is_scheduled = False
        self._waiting: dict[bytes, deque[Callable[[], None]]] = {}

    def is_over_budget(self, read_bytes: int) -> bool:
        """Counts a read. If true, its connection should pause and `wait`."""
        self._turn_bytes += read_bytes
        self._schedule()
        return self._turn_bytes > MAX_BYTES_PER_TURN

    def wait(self, path: bytes, resume: Callable[[], None]) -> None:
        """Namespaces take turns, and within one, its connections."""
        namespace = path.partition(b"/namespaces/")[2].partition(b"/")[0]
        self._waiting.setdefault(namespace, deque()).append(resume)

    def _schedule(self) -> None:
        if not self._is_scheduled:
            self._is_scheduled = True
            asyncio.get_running_loop().call_soon(self._next_turn)

    def _next_turn(self) -> None:
        self._turn_bytes, self._is_scheduled = 0, False
        for _ in range(RESUMED_PER_TURN):
            if not self._waiting:
                return
            namespace = next(iter(self._waiting))
            waiting = self._waiting.pop(namespace)
            resume = waiting.popleft()
            if waiting:
                self._waiting[namespace] = waiting
            resume()
        self._schedule()


_OF_LOOP: WeakKeyDictionary[asyncio.AbstractEventLoop, UploadTurns] = WeakKeyDictionary()


def turns_of(loop: asyncio.AbstractEventLoop) -> UploadTurns:
    if (turns := _OF_LOOP.get(loop)) is None:
        turns = _OF_LOOP[loop] = UploadTurns()
    return turns
