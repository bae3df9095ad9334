"""What a codec is."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from tailrace.errors import TailraceError


class CodecError(TailraceError):
    """A codec could not encode or decode a payload. A worker fails the task, which is retried."""


class PayloadCodec(ABC):
    """A reversible change from JSON to JSON. It runs outside workflow code, so it may do I/O."""

    name: str = "custom"
    """Stored with each payload, to find the codec that decodes it. It must never change."""

    @abstractmethod
    async def encode(self, payload: Any) -> Any:
        """What to store for `payload`. Return that very object to have it stored as it is."""

    @abstractmethod
    async def decode(self, encoded: Any) -> Any:
        """The payload that `encode` made `encoded` from."""

    def max_input_bytes(self, max_output_bytes: float) -> float:
        """The size of the largest payload whose encoding fits in `max_output_bytes`.

        A worker refuses a larger one at the call that sends it. The default leaves the check to
        the server.
        """
        return math.inf

    def digests(self, content: bytes) -> Sequence[str]:
        """Keyed digests of a request's `content`, by which the server can tell a true repeat.

        The server stores the first, and accepts a repeat that has it among its own. With none,
        which is the default, a repeat's payloads are not compared with the first request's.
        """
        return ()
