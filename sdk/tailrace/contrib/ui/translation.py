"""What both protocols share: knowing which records stand, and which the client has been shown."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from pydantic_core import to_json

from tailrace.contrib.ui.chunks import Chunk, chunk_of
from tailrace.contrib.ui.parts import Entry, Parts

Event = dict[str, Any]
Wire = Mapping[str, Any]

REPLAY = "This answer has changed or was interrupted. Reload to see the rest."
"""The error that tells a client to read again from the start. ChatTransport knows its text."""
STOPPED = "The answer was stopped."
PLAIN_ERROR_TYPE = "ChatError"
"""The `type` of a failure whose message is written for a person."""

# JSON allows these bare in a string, but some clients split lines at them.
_LINE_BREAKS = [(char.encode(), b"\\u%04x" % ord(char)) for char in "\x85\u2028\u2029"]
_offset = attrgetter("offset")


class Ending(NamedTuple):
    status: Literal["completed", "failed", "canceled"]
    message: str = ""

    @classmethod
    def of_close(cls, close: Wire) -> "Ending":
        status = close["status"]
        if status == "completed":
            return cls("completed")
        if status == "canceled":
            return cls("canceled", STOPPED)
        failure = close.get("failure")
        message = failure["message"] if failure else ""
        while failure and failure.get("type") != PLAIN_ERROR_TYPE:
            failure = failure.get("cause")
        message = failure["message"] if failure else message
        return cls("failed", message or f"The answer ended early: {status.replace('_', ' ')}.")


class Translation(ABC):
    """One response. Give it records with `add`, and send what `flush` returns.

    A record that is added and withdrawn between two flushes is never sent. So add all that the
    stream already holds before the first flush.
    """

    _last_line = b""

    def __init__(self) -> None:
        self.is_over = False
        self._entries: list[Entry] = []
        self._parts = Parts()
        self._shown_count = 0
        self._taken_back: list[Entry] = []
        self._ending: Ending | None = None
        self._has_begun = False
        self._has_forgotten = False
        self._last_shown: dict[int, int] = {}
        """Once it has forgotten: each writer's highest offset that the client has."""

    def add(self, records: Iterable[Wire]) -> None:
        for record in records:
            kind = record["kind"]
            if kind == "data":
                self._add_data(record)
            elif kind == "superseded":
                self._withdraw({it["writer"]: it["from_offset"] for it in record["withdrawn"]})
            elif kind == "close":
                self.end(Ending.of_close(record))

    def end(self, ending: Ending) -> None:
        """The next flush is the last."""
        self._ending = ending

    def drop_unfinished(self) -> None:
        """Take back what producers wrote in a step or a part that they never ended."""
        if unfinished := parts_of(self._entries).unfinished_producers:
            self._drop(0, lambda entry: entry.producer in unfinished and not _is_workflow(entry))

    def forget(self) -> None:
        """Keep no records from now on. A withdrawal then has the client read again."""
        self._has_forgotten = True

    def skip_shown(self) -> None:
        """The client has everything so far from an earlier response."""
        self._show_new()

    def flush(self) -> bytes:
        """The events since the last flush, as SSE frames."""
        events = [] if self._has_begun else self._begin()
        self._has_begun = True
        if self._taken_back:
            correction = None if self._has_forgotten else self._correct(self._taken_back)
            if correction is None:
                return frames(events) + self.interrupt()
            events += correction
            self._taken_back = []
        events += self._show_new()
        if self._ending is None:
            return frames(events)
        self.is_over = True
        return frames(events + self._finish(self._final(self._ending))) + self._last_line

    def interrupt(self) -> bytes:
        """End the response so that the client does not take it for complete."""
        self.is_over = True
        return frames([self._error(REPLAY)]) + self._last_line

    def _add_data(self, record: Wire) -> None:
        body, writer = record["body"], record["writer"]
        if type(body) is not str:
            body = chunk_of(body)
            if body["type"] == "reset-step":
                self._reset_step(writer)
                return
        if body:
            self._entries.append(Entry(record["offset"], writer, record["producer_id"], body))

    def _reset_step(self, writer: int) -> None:
        """It takes back only its own writer's step. A replay could not tell, once forgotten."""
        if self._has_forgotten:
            return
        start = 0
        for index in range(len(self._entries) - 1, -1, -1):
            entry = self._entries[index]
            if entry.writer == writer and _starts_step(entry):
                start = index + 1
                break
        self._drop(start, lambda entry: entry.writer == writer)

    def _withdraw(self, starts: Mapping[int, int]) -> None:
        for writer, offset in starts.items():
            if self._last_shown.get(writer, -1) >= offset:
                self._taken_back.append(Entry(offset, writer, None, ""))
        first = bisect_left(self._entries, min(starts.values(), default=0), key=_offset)
        self._drop(first, lambda entry: entry.offset >= starts.get(entry.writer, entry.offset + 1))

    def _drop(self, first: int, is_dead: Callable[[Entry], bool]) -> None:
        later, shown_count = self._entries[first:], self._shown_count
        del self._entries[first:]
        for index, entry in enumerate(later, first):
            if not is_dead(entry):
                self._entries.append(entry)
            elif index < shown_count:
                self._taken_back.append(entry)
                self._shown_count -= 1

    def _show_new(self) -> list[Event]:
        events: list[Event] = []
        for entry in self._entries[self._shown_count :]:
            events += self._show(entry, self._parts.add(entry))
        if self._has_forgotten:
            self._last_shown |= {entry.writer: entry.offset for entry in self._entries}
            self._entries.clear()
        self._shown_count = len(self._entries)
        return events

    def _final(self, ending: Ending) -> Ending:
        last = self._parts.last_word
        if ending.status != "completed" or last is None or last["type"] == "finish":
            return ending
        if last["type"] == "abort":
            return Ending("canceled", STOPPED)
        return Ending("failed", last["errorText"])

    @abstractmethod
    def _begin(self) -> list[Event]: ...

    @abstractmethod
    def _show(self, entry: Entry, chunks: list[Chunk]) -> list[Event]: ...

    @abstractmethod
    def _correct(self, dead: list[Entry]) -> list[Event] | None:
        """The events that remove these from the screen, or None if the protocol has no way."""

    @abstractmethod
    def _finish(self, ending: Ending) -> list[Event]: ...

    @abstractmethod
    def _error(self, message: str) -> Event: ...


def _starts_step(entry: Entry) -> bool:
    return isinstance(entry.body, dict) and entry.body["type"] == "start-step"


def _is_workflow(entry: Entry) -> bool:
    return (entry.producer or "").startswith("wf:")


def parts_of(entries: Iterable[Entry]) -> Parts:
    parts = Parts()
    for entry in entries:
        parts.add(entry)
    return parts


def frames(events: list[Event]) -> bytes:
    data = b"".join([b"data: %b\n\n" % to_json(event) for event in events])
    if not data.isascii():
        for line_break, escape in _LINE_BREAKS:
            data = data.replace(line_break, escape)
    return data
