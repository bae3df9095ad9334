"""The bound on the memory that a node's calls hold: their bodies, and replies not yet sent.

A namespace may hold three times what is still free. So one alone gets three quarters of the budget,
and however many are busy, room is left for the next. A call must also leave room for another of its
size, so smaller calls still get in when large ones are refused.
"""

from collections import Counter
from datetime import timedelta

from ..engine.errors import Unavailable
from ..engine.shapes import KIB, MIB

BUDGET_BYTES = 160 * MIB
SHARE_OF_FREE = 3
# An open connection costs about this much anyway. Such calls are not counted, and never refused.
UNCOUNTED_BYTES = 16 * KIB
# No call counts for more, so that any call fits on a quiet node.
MAX_CALL_BYTES = 112 * MIB


def counted(size_bytes: int) -> int:
    return 0 if size_bytes <= UNCOUNTED_BYTES else min(size_bytes, MAX_CALL_BYTES)


class MemoryBudget:
    def __init__(self) -> None:
        self.held_bytes = 0
        self._by_namespace: Counter[str] = Counter()

    def change(self, namespace: str, old_bytes: int, new_bytes: int) -> None:
        """One call now holds a different amount. If it is refused, it still holds the old."""
        added = new_bytes - old_bytes
        free = BUDGET_BYTES - self.held_bytes + old_bytes
        others = self._by_namespace[namespace] - old_bytes
        if added > 0 and (new_bytes > free or others + 2 * new_bytes > SHARE_OF_FREE * free):
            raise Unavailable(
                "The server is holding too many large requests and replies: "
                "try again, with the same ids.",
                reason="overloaded",
                retry_after=timedelta(seconds=1),
                limit="memory",
            )
        self.held_bytes += added
        self._by_namespace[namespace] += added
        if not self._by_namespace[namespace]:
            del self._by_namespace[namespace]
