"""Whose work is being done, so that one namespace cannot take all of a node.

Each namespace has two shares: one for its callers, and one for its jobs. Queues serve the shares
in turn. The share is a context variable, since every layer below a request or a job needs it.
"""

import asyncio
from collections import Counter, deque
from contextvars import ContextVar
from typing import NamedTuple


class Share(NamedTuple):
    namespace: str | None
    """None for the node's own work, such as the committer's transactions."""
    is_background: bool = False


NODE_SHARE = Share(None)

current_share: ContextVar[Share] = ContextVar("current_share", default=NODE_SHARE)


class FairSemaphore:
    """Shares that wait take turns, and a namespace's share holds at most half of the permits."""

    def __init__(self, permits: int) -> None:
        self._free = permits
        self._max_held = max(1, permits // 2)
        self._held: Counter[Share] = Counter()
        self._waiting: dict[Share, deque[asyncio.Future[None]]] = {}

    def try_acquire(self, share: Share) -> bool:
        if not self._free or (share.namespace is not None and self._held[share] >= self._max_held):
            return False
        self._free -= 1
        self._held[share] += 1
        return True

    async def acquire(self, share: Share) -> None:
        if self.try_acquire(share):
            return
        turn: asyncio.Future[None] = asyncio.Future()
        self._waiting.setdefault(share, deque()).append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.release(share)
            raise

    def release(self, share: Share) -> None:
        self._free += 1
        self._held[share] -= 1
        if not self._held[share]:
            del self._held[share]
        if self._waiting:
            self._wake_next()

    def _wake_next(self) -> None:
        # The node's own work serves every namespace, so it goes first.
        for share in sorted(self._waiting, key=lambda share: share.namespace is not None):
            turns = self._waiting[share]
            while turns and turns[0].cancelled():
                turns.popleft()
            if not turns:
                del self._waiting[share]
            elif self.try_acquire(share):
                turns.popleft().set_result(None)
                self._waiting[share] = self._waiting.pop(share)
                return
