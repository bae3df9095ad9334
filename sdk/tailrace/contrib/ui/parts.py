"""Makes one well-formed message of what any number of producers wrote.

Clients throw on a delta whose part is not open, and on a result whose call they never saw. So:

- A text or reasoning part is opened before its first delta, and two producers never share an id.
- Steps that overlap are merged, and no part stays open from one step into the next.
- A chunk about a tool call that is not there becomes data.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from tailrace.contrib.ui.chunks import Chunk, as_data

_START_STEP = {"type": "start-step"}
_FINISH_REASONS = ("stop", "length", "content-filter", "tool-calls", "error", "other")


@dataclass(slots=True)
class Entry:
    """A data record that stands."""

    offset: int
    writer: int
    producer: str | None
    body: str | Chunk


class _PartKey(NamedTuple):
    kind: str
    producer: str | None
    written_id: str | None
    """None for the part that a producer's plain strings go to."""


@dataclass(slots=True)
class ToolCall:
    name: str
    state: str
    """The type of its latest chunk."""
    input: Any = None
    is_approved: bool = False


class Parts:
    def __init__(self) -> None:
        self.calls: dict[str, ToolCall] = {}
        self.approvals: dict[str, Chunk] = {}
        """The requests that have no response yet, by their ids."""
        self.last_word: Chunk | None = None
        """A producer's own `finish`, `error` or `abort`. It counts only if it stands at the end."""
        self._open: dict[_PartKey, str] = {}
        self._stepping: set[str | None] = set()
        self._is_step_empty = False

    def add(self, entry: Entry) -> list[Chunk]:
        """The chunks that show one more record."""
        body = entry.body
        if isinstance(body, str):
            return self._delta(entry, "text", None, {"type": "text-delta", "delta": body})
        kind: str = body["type"]
        if kind == "text-delta":
            return self._delta(entry, "text", body["id"], body)
        if kind == "reasoning-delta":
            return self._delta(entry, "reasoning", body["id"], body)
        if kind in ("start-step", "finish-step"):
            return self._step(entry.producer, kind)
        if kind in ("start", "finish", "error", "abort"):
            return self._note(body)
        if body.get("transient") or kind == "message-metadata":
            return [body]
        return self._end_plain_text(entry.producer) + self._part(entry, body)

    def end_open_parts(self) -> list[Chunk]:
        return [self._end(key) for key in list(self._open)]

    def settle_calls(self) -> list[Chunk]:
        """A client posts an approval again and again until its call has a result."""
        return [
            {"type": "tool-output-available", "toolCallId": call_id, "output": None}
            for call_id, call in self.calls.items()
            if call.is_approved and not call.state.startswith("tool-output")
        ]

    @property
    def finish_reason(self) -> str:
        reason = (self.last_word or {}).get("finishReason")
        return "tool-calls" if self.approvals else reason if reason in _FINISH_REASONS else "stop"

    @property
    def unfinished_producers(self) -> set[str | None]:
        """Those that began a step or a part, and did not end it."""
        return self._stepping | {key.producer for key in self._open if key.written_id is not None}

    def restart_step(self, *, has_marker: bool) -> None:
        """The client has emptied its last step, which keeps its `step-start` if it had one."""
        self._open.clear()
        self._is_step_empty = has_marker

    def copy_hidden_state(self, other: "Parts") -> None:
        """Take over what no client sees."""
        self._stepping, self.last_word = other._stepping, other.last_word

    def _delta(self, entry: Entry, kind: str, written_id: str | None, delta: Chunk) -> list[Chunk]:
        # For every token, and a plain tuple is an equal key that is made much faster.
        part_id = self._open.get((kind, entry.producer, written_id))  # type: ignore[call-overload]
        if part_id is None:
            key = _PartKey(kind, entry.producer, written_id)
            if (part_id := self._open.get(self._shared(key))) is None:
                chunks = self._start(entry, key, {"type": f"{kind}-start"})
                return [*chunks, delta | {"id": self._open[key]}]
        return [delta if part_id == written_id else delta | {"id": part_id}]

    def _shared(self, key: _PartKey) -> _PartKey:
        """A workflow may open a part that its activity fills."""
        if key.written_id is not None and key not in self._open:
            for other in self._open:
                if (other.kind, other.written_id) == (key.kind, key.written_id):
                    return other
        return key

    def _start(self, entry: Entry, key: _PartKey, start: Chunk) -> list[Chunk]:
        chunks = self._end_plain_text(entry.producer)
        if key in self._open:
            chunks.append(self._end(key))
        part_id = key.written_id
        if not part_id or part_id in self._open.values():
            part_id = f"{key.kind}-at-{entry.offset}"
        self._open[key] = part_id
        self._is_step_empty = False
        return [*chunks, start | {"id": part_id}]

    def _end(self, key: _PartKey) -> Chunk:
        return {"type": f"{key.kind}-end", "id": self._open.pop(key)}

    def _end_plain_text(self, producer: str | None) -> list[Chunk]:
        """Before a new part. What a workflow says next belongs after what its activity wrote."""
        return [
            self._end(key)
            for key in list(self._open)
            if key.written_id is None
            and (key.producer == producer or (key.producer or "").startswith("wf:"))
        ]

    def _step(self, producer: str | None, kind: str) -> list[Chunk]:
        if kind == "finish-step":
            is_last = self._stepping == {producer}
            self._stepping.discard(producer)
            return [*self.end_open_parts(), {"type": kind}] if is_last else []
        is_merged = self._is_step_empty or self._stepping - {producer}
        self._stepping.add(producer)
        if is_merged:
            return []
        self._is_step_empty = True
        return [*self.end_open_parts(), _START_STEP]

    def _note(self, chunk: Chunk) -> list[Chunk]:
        if chunk["type"] != "start" and (self.last_word or {}).get("type") in (None, "finish"):
            self.last_word = chunk
        if "messageMetadata" in chunk:
            return [{"type": "message-metadata", "messageMetadata": chunk["messageMetadata"]}]
        return []

    def _part(self, entry: Entry, chunk: Chunk) -> list[Chunk]:
        kind, _, edge = chunk["type"].partition("-")
        if kind in ("text", "reasoning") and edge in ("start", "end"):
            key = _PartKey(kind, entry.producer, chunk["id"])
            if edge == "start":
                return self._start(entry, key, chunk)
            key = self._shared(key)
            return [chunk | self._end(key)] if key in self._open else []
        self._is_step_empty = False
        return self._tool(chunk) if kind == "tool" else [chunk]

    def _tool(self, chunk: Chunk) -> list[Chunk]:
        kind: str = chunk["type"]
        if kind == "tool-approval-response":
            if (request := self.approvals.pop(chunk["approvalId"], None)) is None:
                return [as_data(chunk)]
            self.calls[request["toolCallId"]].is_approved = chunk["approved"]
            return [chunk | {"toolCallId": request["toolCallId"]}]
        call_id: str = chunk["toolCallId"]
        call = self.calls.get(call_id)
        if kind in ("tool-input-start", "tool-input-available", "tool-input-error"):
            new = self.calls[call_id] = ToolCall(chunk["toolName"], kind, chunk.get("input"))
            return [] if new == call else [chunk]
        if call is None or (kind == "tool-input-delta" and call.state != "tool-input-start"):
            return [as_data(chunk)]
        if kind == "tool-approval-request":
            self.approvals[chunk["approvalId"]] = chunk
        elif kind != "tool-input-delta":
            self.approvals = {
                key: it for key, it in self.approvals.items() if it["toolCallId"] != call_id
            }
        if kind != "tool-input-delta":
            call.state = kind
        return [chunk]
