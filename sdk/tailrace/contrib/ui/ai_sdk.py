"""The AI SDK's UI message stream.

`reset-step` drops every part of the message's last step, so the survivors are sent again after it.
Version 6 lacks it, and no version can drop an earlier step: then the client has to read again.
"""

from bisect import bisect_right
from operator import attrgetter
from typing import Any, Literal

from tailrace.contrib.ui.chunks import Chunk
from tailrace.contrib.ui.messages import MessageBuilder
from tailrace.contrib.ui.parts import Entry
from tailrace.contrib.ui.translation import Ending, Event, Translation, parts_of

Version = Literal[6, 7]

HEADERS = {"x-vercel-ai-ui-message-stream": "v1"}

_NEW_IN_VERSION_7 = ("custom", "reasoning-file", "steering-message")
_ASKS = "tool-approval-request"
_INVISIBLE = ("start-step", "finish-step", "start", "finish", "error", "abort")


class AiSdkTranslation(Translation):
    _last_line = b"data: [DONE]\n\n"

    def __init__(self, message_id: str, version: Version = 7) -> None:
        super().__init__()
        self._message_id = message_id
        self._version = version
        self._step_offset = -1
        """Of the record that began the client's last step."""

    def message(self) -> dict[str, Any]:
        """All that stands, as a UI message."""
        chunks = self._show_new()
        if self._ending is not None:
            chunks += self._finish(self._final(self._ending))
        builder = MessageBuilder()
        for chunk in chunks:
            if chunk["type"] not in ("finish", "error", "abort"):
                builder.add(chunk)
        message = {"id": self._message_id, "role": "assistant", "parts": builder.parts}
        return message | {"metadata": builder.metadata} if builder.metadata else message

    def _begin(self) -> list[Event]:
        return [{"type": "start", "messageId": self._message_id}]

    def _show(self, entry: Entry, chunks: list[Chunk]) -> list[Event]:
        if not chunks or (kind := chunks[-1]["type"]) == "text-delta":
            return chunks
        if kind == "start-step":
            self._step_offset = entry.offset
        elif kind == "tool-approval-response":
            call_id = chunks[-1].pop("toolCallId")
            if self._version == 6:
                chunks[-1:] = self._no_longer_waiting(call_id)
        elif self._version == 6 and kind in _NEW_IN_VERSION_7:
            chunks[-1] = {"type": f"data-{kind}", "data": chunks[-1]}
        return chunks

    def _no_longer_waiting(self, call_id: str) -> list[Chunk]:
        """Version 6 has no chunk for a response, and would go on asking the person."""
        calls = [
            chunk
            for chunk in _chunks(self._entries[self._step_index :])
            if chunk["type"] == "tool-input-available" and chunk["toolCallId"] == call_id
        ]
        return calls[-1:]

    @property
    def _step_index(self) -> int:
        return bisect_right(self._entries, self._step_offset, key=attrgetter("offset"))

    def _correct(self, dead: list[Entry]) -> list[Event] | None:
        start, end = self._step_index, self._shown_count
        if not (dead := list(filter(_is_visible, dead))):
            self._parts.copy_hidden_state(parts_of(self._entries[:end]))
            return []
        if self._version == 6 or not self._touch_only_last_step(dead):
            return None
        self._parts = parts_of(self._entries[:start])
        self._parts.restart_step(has_marker=self._step_offset >= 0)
        self._entries[start:end] = [it for it in self._entries[start:end] if not _is_transient(it)]
        self._shown_count = start
        return [{"type": "reset-step"}]

    def _touch_only_last_step(self, dead: list[Entry]) -> bool:
        chunks = _chunks(self._entries[: self._step_index])
        earlier = set(map(_subject, chunks)) - {None}
        earlier |= {("approval", it["approvalId"]) for it in chunks if it["type"] == _ASKS}
        return all(entry.offset > self._step_offset for entry in dead) and not any(
            "messageMetadata" in chunk or _subject(chunk) in earlier for chunk in _chunks(dead)
        )

    def _finish(self, ending: Ending) -> list[Event]:
        if ending.status == "completed":
            finish = {"type": "finish", "finishReason": self._parts.finish_reason}
            return [*self._parts.end_open_parts(), *self._parts.settle_calls(), finish]
        events = [
            {"type": "message-metadata", "messageMetadata": metadata_of(ending)},
            self._error(ending.message),
        ]
        # Clients pass over an `abort` in silence, so it needs the error in front of it.
        if ending.status == "canceled":
            events.append({"type": "abort", "reason": ending.message})
        return events

    def _error(self, message: str) -> Event:
        return {"type": "error", "errorText": message}


def metadata_of(ending: Ending) -> dict[str, str]:
    """What marks a message that did not complete."""
    return {"status": ending.status, "error": ending.message}


def _chunks(entries: list[Entry]) -> list[Chunk]:
    return [entry.body for entry in entries if isinstance(entry.body, dict)]


def _is_transient(entry: Entry) -> bool:
    return isinstance(entry.body, dict) and entry.body.get("transient") is True


def _is_visible(entry: Entry) -> bool:
    if isinstance(entry.body, str) or "messageMetadata" in entry.body:
        return True
    return entry.body["type"] not in _INVISIBLE and not _is_transient(entry)


def _subject(chunk: Chunk) -> tuple[str, str] | None:
    """The part that a chunk may change, wherever in the message that is."""
    kind: str = chunk["type"]
    if kind.startswith("data-"):
        return (kind, chunk["id"]) if "id" in chunk else None
    if kind == "tool-approval-response":
        return "approval", chunk["approvalId"]
    return ("call", chunk["toolCallId"]) if kind.startswith("tool-") else None
