"""Decoding the server's event streams, a network read at a time and not a line at a time."""

import re
from typing import Any

from msgspec.json import decode

_DATA = re.compile(rb"\ndata: ?(.*)")
_NAME = re.compile(rb"\nevent: ?(.*)")
_RETRY = re.compile(rb"\nretry: ?([0-9]+)")


class EventDecoder:
    """Relies on what the server promises: lines end in LF, and an event has one line of JSON."""

    def __init__(self) -> None:
        self.last_event_id: str | None = None
        self.opened = False
        self.ended = False
        self.problem: dict[str, Any] | None = None
        self.retry_seconds: float | None = None
        self._unfinished = bytearray(b"\n")

    def restart(self) -> None:
        """Forget all of a broken connection but the position that it reached."""
        self.opened = False
        self.problem = self.retry_seconds = None
        self._unfinished = bytearray(b"\n")

    def feed(self, chunk: bytes) -> list[Any]:
        """The data of the unnamed events that `chunk` completes."""
        buffer = self._unfinished
        searched = len(buffer) - 1
        buffer += chunk
        end = buffer.rfind(b"\n\n", searched)
        if end < 0:
            return []
        # Each line, the first too, is left with a newline in front of it.
        frames = bytes(buffer[: end + 1])
        del buffer[: end + 1]
        if b"\nevent:" in frames:
            frames = self._without_named_events(frames)
        if (start := frames.rfind(b"\nid:")) >= 0:
            self.last_event_id = frames[start + 4 : frames.index(b"\n", start + 1)].strip().decode()
        items: list[Any] = decode(b"[%b]" % b",".join(_DATA.findall(frames)))
        return items

    def _without_named_events(self, frames: bytes) -> bytes:
        unnamed = []
        for lines in frames.split(b"\n\n"):
            frame = b"\n%b\n" % lines
            name = _NAME.search(frame)
            if name is None:
                unnamed.append(frame)
            elif name[1] == b"end":
                self.ended = True
            elif name[1] == b"problem":
                self.problem = decode(_DATA.findall(frame)[0])
                if retry := _RETRY.search(frame):
                    self.retry_seconds = int(retry[1]) / 1000
        return b"".join(unnamed)
