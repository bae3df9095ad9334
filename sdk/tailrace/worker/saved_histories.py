"""Reads a saved history, in any of the forms that the server, the client and the command give."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from tailrace.errors import TailraceError
from tailrace.wire import Event, StreamSlice

SavedHistory = Mapping[str, Any] | Sequence[Mapping[str, Any]] | str | os.PathLike[str]

_SPACE = re.compile(r"\s*")
_ADVICE = "Save all of it with `tailrace workflow export` or fetch_history()."


class HistoryError(TailraceError, ValueError):
    """A saved history is damaged or incomplete, so that it says nothing about the code."""


def read_history(saved: SavedHistory) -> tuple[list[Event], list[StreamSlice]]:
    values = _values_in(Path(saved)) if isinstance(saved, str | os.PathLike) else [saved]
    events: list[Any] = []
    slices: list[Any] = []
    last_page: Mapping[str, Any] = {}
    for value in values:
        for part in value if isinstance(value, list | tuple) else [value]:
            if isinstance(part, Mapping) and isinstance(part.get("events"), list):
                events += part["events"]
                slices += part.get("stream_slices") or []
                last_page = part
            else:
                events.append(part)
    _check_events(events)
    # A page of release 0.1 says only whether the run is over.
    if last_page.get("has_more", not last_page.get("done", True)):
        raise HistoryError(f"This is a page of a history that may go on after it. {_ADVICE}")
    _check_records(events, slices)
    return events, slices


def _values_in(path: Path) -> Iterator[Any]:
    """One JSON value, or several in a row, as in JSON Lines."""
    try:
        data = path.read_bytes()
        text, decoder = data.decode(json.detect_encoding(data)), json.JSONDecoder()
        end = 0
        while (space := _SPACE.match(text, end)) and space.end() < len(text):
            value, end = decoder.raw_decode(text, space.end())
            yield value
    except (ValueError, RecursionError) as error:
        raise HistoryError(f"This is not JSON ({error}). {_ADVICE}") from None


def _check_events(events: list[Any]) -> None:
    if not events:
        raise HistoryError("This history has no events.")
    for number, event in enumerate(events, 1):
        if not (isinstance(event, Mapping) and event.keys() >= {"event_id", "type", "event_time"}):
            raise HistoryError(f"This is not a Tailrace history: it has {event!r:.80}. {_ADVICE}")
        if event["event_id"] != number:
            raise HistoryError(
                f"This history has event {event['event_id']!r} where {number} belongs. {_ADVICE}"
            )


def _check_records(events: list[Any], slices: list[Any]) -> None:
    served = {each.get("event_id") for each in slices if isinstance(each, Mapping)}
    for event in events:
        is_read = event["type"] == "WorkflowStreamReadCompleted"
        has_page = is_read and event.get("from_offset") != event.get("to_offset")
        if (has_page or event.get("consumed_stream_ranges")) and event["event_id"] not in served:
            raise HistoryError(
                f"This history lacks the stream records of event {event['event_id']}, which the "
                f"API gives with include_records. {_ADVICE}"
            )
