"""Decoding the server's event streams, a network read at a time and not a line at a time."""

import asyncio
import re
from typing import Any, Self

from aiohttp import StreamReader
from msgspec.json import decode

_ONE_EVENT = re.compile(rb"id: ([!-~]+)\ndata: (.+)\n\n")
_DATA = re.compile(rb"\ndata: ?(.*)")
_NAME = re.compile(rb"\nevent: ?(.*)")
_RETRY = re.compile(rb"\nretry: ?([0-9]+)")

SILENCE_CHECKS = 10


class SilenceWatch:
    """Fails a read that has waited too long. Inside `with`, set `quiet_checks` around each read.

    aiohttp's own timeout sets a new timer for every chunk, which costs as much as decoding it.
    """

    __slots__ = ("_content", "_interval_seconds", "_timer", "quiet_checks")

    def __init__(self, content: StreamReader, max_seconds: float) -> None:
        self._content, self._interval_seconds = content, max_seconds / SILENCE_CHECKS
        self.quiet_checks: int | None = 0
        """Zero when a read begins, and None while the caller is busy with what it has read."""

    def __enter__(self) -> Self:
        self._timer = asyncio.get_running_loop().call_later(self._interval_seconds, self._check)
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()

    def _check(self) -> None:
        if self.quiet_checks == SILENCE_CHECKS:
            self._content.set_exception(TimeoutError())
            return
        if self.quiet_checks is not None:
            self.quiet_checks += 1
        self._timer = asyncio.get_running_loop().call_later(self._interval_seconds, self._check)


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
        if len(buffer) == 1 and (event := _ONE_EVENT.fullmatch(chunk)):
            # What a live reader gets nearly every time.
            self.last_event_id = event[1].decode()
            return [decode(event[2])]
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
