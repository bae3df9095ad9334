"""Reads server-sent events as a browser would."""

import json
import time
from dataclasses import dataclass

import httpx

from tests.support.waiting import PATIENCE_SECONDS


@dataclass(frozen=True)
class Event:
    name: str
    """`message` for an item, else `end` or `problem`."""
    data: object
    id: str | None


class SseReader:
    """Iterates over events until the connection ends; `broken` then says if it was cut."""

    def __init__(self, response):
        self.response = response
        self.last_event_id = None
        self.retry_milliseconds = None
        self.broken = False
        self._events = self._parse()

    def __iter__(self):
        return self._events

    def next(self):
        event = next(self._events, None)
        assert event is not None, "the connection ended"
        return event

    def take(self, count):
        """The data of the next `count` events, which must be items."""
        events = [self.next() for _ in range(count)]
        assert all(event.name == "message" for event in events), events
        return [event.data for event in events]

    def until_end(self):
        """The data of all the remaining items, which `end` must follow."""
        events = list(self)
        assert [event.name for event in events if event.name != "message"] == ["end"], events
        return [event.data for event in events[:-1]]

    def _lines(self):
        pending = b""
        try:
            for chunk in self.response.iter_bytes():
                *lines, pending = (pending + chunk).split(b"\n")
                yield from (line.removesuffix(b"\r").decode() for line in lines)
        except (httpx.RemoteProtocolError, httpx.ReadError):
            self.broken = True

    def _parse(self):
        fields = {}
        waiting_since = time.monotonic()
        for line in self._lines():
            if line.startswith(":"):
                assert time.monotonic() - waiting_since < PATIENCE_SECONDS, "no event came"
            elif line:
                name, _, value = line.partition(":")
                fields[name] = value.removeprefix(" ")
            else:
                self.last_event_id = fields.get("id", self.last_event_id)
                if "retry" in fields:
                    self.retry_milliseconds = int(fields["retry"])
                if "data" in fields:
                    text = fields["data"]
                    data = text if text == "[DONE]" else json.loads(text)
                    yield Event(fields.get("event", "message"), data, fields.get("id"))
                    waiting_since = time.monotonic()
                fields = {}
