"""The vocabulary of an agent's records: the AI SDK's UI message chunks."""

from collections.abc import Mapping
from typing import Any

Chunk = dict[str, Any]
"""One chunk, as JSON: a `type`, and the fields of that type."""

OTHER_BODY = "data-record"
"""The type of the data part that carries a body which is neither text nor a chunk."""

# The fields that each type must have. All are strings, but for those in `_KINDS`.
_REQUIRED = {
    "text-start": ("id",),
    "text-delta": ("id", "delta"),
    "text-end": ("id",),
    "reasoning-start": ("id",),
    "reasoning-delta": ("id", "delta"),
    "reasoning-end": ("id",),
    "tool-input-start": ("toolCallId", "toolName"),
    "tool-input-delta": ("toolCallId", "inputTextDelta"),
    "tool-input-available": ("toolCallId", "toolName", "input"),
    "tool-input-error": ("toolCallId", "toolName", "input", "errorText"),
    "tool-approval-request": ("approvalId", "toolCallId"),
    "tool-approval-response": ("approvalId", "approved"),
    "tool-output-available": ("toolCallId", "output"),
    "tool-output-error": ("toolCallId", "errorText"),
    "tool-output-denied": ("toolCallId",),
    "source-url": ("sourceId", "url"),
    "source-document": ("sourceId", "mediaType", "title"),
    "file": ("url", "mediaType"),
    "reasoning-file": ("url", "mediaType"),
    "custom": ("kind",),
    "steering-message": ("id", "parts"),
    "start-step": (),
    "finish-step": (),
    "reset-step": (),
    "start": (),
    "finish": (),
    "abort": (),
    "error": ("errorText",),
    "message-metadata": ("messageMetadata",),
}
_DATA_FIELDS = ("data",)
_KINDS: dict[str, type] = {
    **dict.fromkeys(("input", "output", "data", "messageMetadata"), object),
    **dict.fromkeys(("approved", "transient", "dynamic", "providerExecuted"), bool),
    **dict.fromkeys(("preliminary", "isAutomatic"), bool),
    **dict.fromkeys(("id", "title", "filename", "reason", "signature", "finishReason"), str),
    "toolMetadata": dict,
    **dict.fromkeys(("parts", "citations"), list),
}


def chunk_of(body: Any) -> Chunk:
    """A body that is not a string, as a chunk that clients accept.

    One bad chunk would end a client's whole answer, so what is not quite a chunk becomes data.
    """
    kind = body.get("type") if type(body) is dict else None
    if type(kind) is not str:
        return as_data(body)
    if (
        kind == "text-delta"
        and len(body) == 3
        and type(body.get("id")) is type(body.get("delta")) is str
    ):
        return body  # type: ignore[no-any-return]
    required = _DATA_FIELDS if kind.startswith("data-") else _REQUIRED.get(kind)
    if required is None:
        return as_data(body)
    for name in required:
        if name not in body or not isinstance(body[name], _KINDS.get(name, str)):
            return as_data(body)
    if kind == "steering-message" and not all(map(is_user_part, body["parts"])):
        return as_data(body)
    if len(body) == len(required) + 1:
        return body  # type: ignore[no-any-return]
    return {name: it for name, it in body.items() if name in required or _fits(name, it)}


def as_data(body: Any) -> Chunk:
    return {"type": OTHER_BODY, "data": body}


def _fits(name: str, value: Any) -> bool:
    """Whether to keep an optional field. Clients refuse a null, which Python writes readily."""
    if name == "providerMetadata":
        return type(value) is dict and all(type(it) is dict for it in value.values())
    return value is not None and isinstance(value, _KINDS.get(name, object))


def is_user_part(part: Any) -> bool:
    if type(part) is not dict or part.get("type") not in ("text", "file"):
        return False
    names = ("text",) if part["type"] == "text" else _REQUIRED["file"]
    return all(type(part.get(name)) is str for name in names)


def text_of(message: Mapping[str, Any]) -> str:
    """The text parts of a UI message, joined."""
    return "\n\n".join(part["text"] for part in message["parts"] if part["type"] == "text")
