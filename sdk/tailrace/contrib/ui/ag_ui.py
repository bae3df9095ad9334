"""AG-UI 1.0 events.

Nothing can be taken out of a message, so a withdrawal ends the dead ones and sends a snapshot.
That replaces the client's whole conversation, so it also holds the messages that the client gave.
"""

from collections.abc import Sequence
from typing import Any

from pydantic_core import to_json

from tailrace.contrib.ui.chunks import Chunk, text_of
from tailrace.contrib.ui.parts import Entry, Parts
from tailrace.contrib.ui.translation import Ending, Event, Translation

Message = dict[str, Any]

_PREFIXES = {"text": "TEXT_MESSAGE", "reasoning": "REASONING_MESSAGE"}
_CONTENTS = {kind: f"{prefix}_CONTENT" for kind, prefix in _PREFIXES.items()}
_ROLES = {"text": "assistant", "reasoning": "reasoning"}
_APPROVAL_SCHEMA = {
    "type": "object",
    "properties": {"approved": {"type": "boolean"}, "reason": {"type": "string"}},
    "required": ["approved"],
}
_DENIED = "The call was not approved."


class _Events:
    """Turns well-formed chunks into events. A message's id comes from its first record's offset."""

    def __init__(self, id_prefix: str) -> None:
        self._id_prefix = id_prefix
        self._message_ids: dict[tuple[str, str], str] = {}
        self._result_ids: dict[str, str] = {}
        self._calls_with_arguments: set[str] = set()
        self.reasoning_ids: list[str] = []
        self.open: dict[tuple[str, str], Event] = {}
        """The event that started each message or call that has not ended."""

    def of(self, offset: int, chunks: list[Chunk]) -> list[Event]:
        events: list[Event] = []
        for chunk in chunks:
            kind, _, edge = chunk["type"].partition("-")
            if kind in _PREFIXES and edge == "delta":
                if delta := chunk["delta"]:
                    message_id = self._message_ids[kind, chunk["id"]]
                    events.append(
                        {"type": _CONTENTS[kind], "messageId": message_id, "delta": delta}
                    )
            else:
                events += self._other(f"{self._id_prefix}{offset}", kind, edge, chunk)
        return events

    def _other(self, new_id: str, kind: str, edge: str, chunk: Chunk) -> list[Event]:
        if kind in _PREFIXES and edge == "start":
            self._message_ids[kind, chunk["id"]] = new_id
            start = {"type": f"{_PREFIXES[kind]}_START", "messageId": new_id, "role": _ROLES[kind]}
            self.open[kind, new_id] = start
            if kind == "reasoning":
                self.reasoning_ids.append(new_id)
            return _opening(start)
        if kind in _PREFIXES and edge == "end":
            return _closing(self.open.pop((kind, self._message_ids.pop((kind, chunk["id"])))))
        if kind == "tool" and not edge.startswith("approval"):
            return self._tool(new_id, edge, chunk)
        if chunk["type"] == "steering-message":
            return [
                {"type": "TEXT_MESSAGE_START", "messageId": chunk["id"], "role": "user"},
                {"type": "TEXT_MESSAGE_CONTENT", "messageId": chunk["id"], "delta": text_of(chunk)},
                {"type": "TEXT_MESSAGE_END", "messageId": chunk["id"]},
            ]
        if edge == "step":
            return []
        if kind == "data":
            return [{"type": "CUSTOM", "name": edge, "value": chunk["data"]}]
        return [{"type": "CUSTOM", "name": chunk["type"], "value": chunk}]

    def _tool(self, new_id: str, edge: str, chunk: Chunk) -> list[Event]:
        call_id, events = chunk["toolCallId"], []
        if edge == "input-delta":
            return self._arguments(call_id, chunk["inputTextDelta"])
        if edge.startswith("input") and ("call", call_id) not in self.open:
            start = {"type": "TOOL_CALL_START", "toolCallId": call_id}
            start |= {"toolCallName": chunk["toolName"], "parentMessageId": new_id}
            self.open["call", call_id] = start
            events.append(start)
            if call_id in self._calls_with_arguments:
                # An id that is used again keeps its old arguments until it is sent new ones.
                events.append({"type": "TOOL_CALL_ARGS", "toolCallId": call_id, "delta": ""})
                self._calls_with_arguments.remove(call_id)
        if edge == "input-start":
            return events
        if "input" in chunk and call_id not in self._calls_with_arguments:
            events += self._arguments(call_id, to_json(chunk["input"]).decode())
        if ("call", call_id) in self.open:
            events += _closing(self.open.pop(("call", call_id)))
        if edge != "input-available":
            result = chunk.get("output", chunk.get("errorText", _DENIED))
            events.append(
                {
                    "type": "TOOL_CALL_RESULT",
                    "messageId": self._result_ids.setdefault(call_id, f"{new_id}-result"),
                    "toolCallId": call_id,
                    "content": result if isinstance(result, str) else to_json(result).decode(),
                }
            )
        return events

    def _arguments(self, call_id: str, delta: str) -> list[Event]:
        if not delta:
            return []
        self._calls_with_arguments.add(call_id)
        return [{"type": "TOOL_CALL_ARGS", "toolCallId": call_id, "delta": delta}]


def _opening(start: Event) -> list[Event]:
    if start["type"] == "REASONING_MESSAGE_START":
        return [{"type": "REASONING_START", "messageId": start["messageId"]}, start]
    return [start]


def _closing(start: Event) -> list[Event]:
    name = "toolCallId" if "toolCallId" in start else "messageId"
    events = [{"type": start["type"].replace("_START", "_END"), name: start[name]}]
    if start["type"] == "REASONING_MESSAGE_START":
        events.append({"type": "REASONING_END", "messageId": start[name]})
    return events


def _messages_of(events: list[Event]) -> list[Message]:
    """What a client makes of these."""
    messages: dict[str, Message] = {}
    calls: dict[str, Message] = {}
    results: dict[str, Message] = {}
    deltas: dict[tuple[str, str], list[str]] = {}
    for event in events:
        kind, message_id = event["type"], event.get("messageId", "")
        if kind.endswith("_MESSAGE_START"):
            messages[message_id] = {"id": message_id, "role": event["role"], "content": ""}
            deltas["message", message_id] = []
        elif kind.endswith("_CONTENT"):
            deltas["message", message_id].append(event["delta"])
        elif kind == "TOOL_CALL_START":
            call_id, parent_id = event["toolCallId"], event["parentMessageId"]
            deltas["call", call_id] = []
            if call_id not in calls:
                calls[call_id] = {"name": event["toolCallName"]}
                call = {"id": call_id, "type": "function", "function": calls[call_id]}
                messages[parent_id] = {"id": parent_id, "role": "assistant", "toolCalls": [call]}
        elif kind == "TOOL_CALL_ARGS":
            deltas["call", event["toolCallId"]].append(event["delta"])
        elif kind == "TOOL_CALL_RESULT":
            result = {"id": message_id, "role": "tool", "toolCallId": event["toolCallId"]}
            results[event["toolCallId"]] = result | {"content": event["content"]}
    for (owner, key), pieces in deltas.items():
        target, name = (calls[key], "arguments") if owner == "call" else (messages[key], "content")
        target[name] = "".join(pieces)
    ordered = []
    for message in messages.values():
        ordered.append(message)
        ordered += [results[it["id"]] for it in message.get("toolCalls", ()) if it["id"] in results]
    return ordered


class AgUiTranslation(Translation):
    def __init__(
        self, answer_id: str, thread_id: str, run_id: str, given: Sequence[Message] = ()
    ) -> None:
        """`given` is what the client holds. Any of this answer's messages in it are replaced."""
        super().__init__()
        self._id_prefix = f"{answer_id}-"
        self._run = {"threadId": thread_id, "runId": run_id}
        self._given = {it["id"]: it for it in given if not it["id"].startswith(self._id_prefix)}
        own = [it for it in given if it["id"] not in self._given]
        self._is_resumed = bool(own)
        self._reasoning_ids = [it["id"] for it in own if it["role"] == "reasoning"]
        self._events = _Events(self._id_prefix)

    def skip_shown(self) -> None:
        super().skip_shown()
        self._is_resumed = True

    def messages(self) -> list[Message]:
        """All that stands, as messages."""
        return _messages_of(self._show_new())

    def _begin(self) -> list[Event]:
        started = {"type": "RUN_STARTED", **self._run, "protocolVersion": "1.0"}
        self._events.open.clear()
        return [started, *self._snapshot()] if self._is_resumed else [started]

    def _show(self, entry: Entry, chunks: list[Chunk]) -> list[Event]:
        if chunks and chunks[-1]["type"] == "steering-message" and chunks[-1]["id"] in self._given:
            chunks = chunks[:-1]
        return self._events.of(entry.offset, chunks)

    def _correct(self, dead: list[Entry]) -> list[Event]:
        return self._snapshot()

    def _snapshot(self) -> list[Event]:
        was_open = self._events.open
        self._reasoning_ids += self._events.reasoning_ids
        self._parts, self._events = Parts(), _Events(self._id_prefix)
        shown = self._entries[: self._shown_count]
        own = _messages_of([it for each in shown for it in self._show(each, self._parts.add(each))])
        messages = [*self._given.values(), *own]
        # A client keeps all its reasoning if a snapshot has none, so one dead message stays, empty.
        if self._reasoning_ids and not any(it["role"] == "reasoning" for it in messages):
            messages.append({"id": self._reasoning_ids[0], "role": "reasoning", "content": ""})
        del self._reasoning_ids[1:]
        is_open = self._events.open
        events = [it for key in was_open if key not in is_open for it in _closing(was_open[key])]
        events.append({"type": "MESSAGES_SNAPSHOT", "messages": messages})
        events += [it for key in is_open if key not in was_open for it in _opening(is_open[key])]
        # Starting a call again empties its arguments.
        events += [
            {"type": "TOOL_CALL_ARGS", "toolCallId": it["id"], "delta": it["function"]["arguments"]}
            for message in own
            for it in message.get("toolCalls", ())
            if ("call", it["id"]) in is_open and ("call", it["id"]) not in was_open
        ]
        return events

    def _finish(self, ending: Ending) -> list[Event]:
        if ending.status == "failed":
            return [{"type": "RUN_ERROR", "message": ending.message, "code": "failed"}]
        outcome: Event = {"type": "success" if ending.status == "completed" else "cancelled"}
        if ending.status == "completed" and self._parts.approvals:
            interrupts = list(map(_interrupt, self._parts.approvals.values()))
            outcome = {"type": "interrupt", "interrupts": interrupts}
        events = [it for start in self._events.open.values() for it in _closing(start)]
        return [*events, {"type": "RUN_FINISHED", **self._run, "outcome": outcome}]

    def _error(self, message: str) -> Event:
        return {"type": "RUN_ERROR", "message": message, "code": "interrupted"}


def _interrupt(request: Chunk) -> Event:
    return {
        "id": request["approvalId"],
        "reason": "tool_call",
        "toolCallId": request["toolCallId"],
        "responseSchema": _APPROVAL_SCHEMA,
    }
