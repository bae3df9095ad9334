"""The parts of a UI message: what `useChat` would hold after reading some chunks."""

from typing import Any

from tailrace.contrib.ui.chunks import Chunk

Part = dict[str, Any]

_STATES = {
    "tool-input-start": "input-streaming",
    "tool-input-available": "input-available",
    "tool-input-error": "output-error",
    "tool-approval-request": "approval-requested",
    "tool-approval-response": "approval-responded",
    "tool-output-available": "output-available",
    "tool-output-error": "output-error",
    "tool-output-denied": "output-denied",
}
_KEEP_THE_RESULT = ("tool-approval-request", "tool-output-denied")
_TOOL_FIELDS = ("input", "output", "errorText", "providerExecuted", "title", "preliminary")


class MessageBuilder:
    """Takes well-formed chunks, as `Parts` gives them."""

    def __init__(self) -> None:
        self.metadata: dict[str, Any] = {}
        self._parts: list[Part] = []
        self._texts: list[tuple[Part, list[str]]] = []
        self._open: dict[tuple[str, str], tuple[Part, list[str]]] = {}
        self._calls: dict[str, Part] = {}
        self._calls_of_step: set[str] = set()
        self._approvals: dict[str, Part] = {}
        self._data: dict[tuple[str, str], Part] = {}

    @property
    def parts(self) -> list[Part]:
        for part, deltas in self._texts:
            part["text"] = "".join(deltas)
        return self._parts

    def add(self, chunk: Chunk) -> None:
        name: str = chunk["type"]
        kind, _, edge = name.partition("-")
        if kind in ("text", "reasoning") and edge != "file":
            self._add_text(kind, edge, chunk)
        elif name in _STATES:
            self._add_tool(name, chunk)
        elif kind == "data":
            self._add_data(chunk)
        elif name == "start-step":
            self._parts.append({"type": "step-start"})
            self._calls_of_step.clear()
        elif name == "message-metadata":
            if isinstance(chunk["messageMetadata"], dict):
                self.metadata |= chunk["messageMetadata"]
        elif name not in ("finish-step", "tool-input-delta"):
            self._parts.append(chunk)

    def _add_text(self, kind: str, edge: str, chunk: Chunk) -> None:
        key = kind, chunk["id"]
        if edge == "start":
            self._open[key] = {"type": kind, "text": "", "state": "streaming"}, []
            self._texts.append(self._open[key])
            self._parts.append(self._open[key][0])
        part, deltas = self._open[key]
        part |= _picked(chunk, "providerMetadata", "citations")
        if edge == "delta":
            deltas.append(chunk["delta"])
        elif edge == "end":
            part["state"] = "done"

    def _add_data(self, chunk: Chunk) -> None:
        if chunk.get("transient"):
            return
        part = dict(chunk)
        known = self._data.setdefault((part["type"], part["id"]), part) if "id" in part else part
        if known is part:
            self._parts.append(part)
        else:
            known["data"] = chunk["data"]

    def _add_tool(self, name: str, chunk: Chunk) -> None:
        if name == "tool-approval-response":
            part = self._approvals[chunk["approvalId"]]
            part["approval"] |= _picked(chunk, "approved", "reason")
        else:
            call_id = chunk["toolCallId"]
            if name.startswith("tool-input") and call_id not in self._calls_of_step:
                self._begin_call(call_id, chunk)
            part = self._calls[call_id]
            if name not in _KEEP_THE_RESULT:
                for field in ("output", "errorText", "preliminary"):
                    part.pop(field, None)
            part |= _picked(chunk, *_TOOL_FIELDS)
        part["state"] = _STATES[name]
        if name == "tool-approval-request":
            part["approval"] = {"id": chunk["approvalId"]}
            self._approvals[chunk["approvalId"]] = part

    def _begin_call(self, call_id: str, chunk: Chunk) -> None:
        part = {"type": f"tool-{chunk['toolName']}", "toolCallId": call_id}
        if chunk.get("dynamic"):
            part |= {"type": "dynamic-tool", "toolName": chunk["toolName"]}
        self._calls[call_id] = part
        self._calls_of_step.add(call_id)
        self._parts.append(part)


def _picked(chunk: Chunk, *names: str) -> Part:
    return {name: chunk[name] for name in names if name in chunk}
