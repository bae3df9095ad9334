"""What `useChat` and AG-UI's `HttpAgent` post, and what each post asks for.

Both send the whole conversation. Only its last message is read: the rest is in the workflow,
where a client cannot rewrite it.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from tailrace.contrib.chat.protocol import Decision, Request, new_request_id
from tailrace.contrib.chat.view import ChatRefusal, ChatView, Plan
from tailrace.contrib.ui.ag_ui import Message
from tailrace.contrib.ui.chunks import is_user_part, text_of
from tailrace.converter import encode, to_payload
from tailrace.errors import PayloadError

# With its id and its data. A stream's record may be 1 MiB by default.
MAX_REQUEST_BYTES = 900 * 1024
MAX_ID_CHARACTERS = 128
CHAT_ID_PATTERN = r"^[^/\x00-\x1f\x7f-\x9f]+$"

Id = Annotated[str, Field(min_length=1, max_length=MAX_ID_CHARACTERS)]
ChatId = Annotated[Id, Field(pattern=CHAT_ID_PATTERN)]

_NOTHING_TO_ANSWER = "There is no message to answer."
_MEDIA_KINDS = ("image", "audio", "video")


class _Posted(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="allow")


class _UiMessage(_Posted):
    id: Id
    role: Literal["system", "user", "assistant"]
    parts: list[dict[str, Any]]
    metadata: Any = None


class UseChatPost(_Posted):
    id: ChatId
    messages: list[_UiMessage]
    trigger: Literal["submit-message", "regenerate-message"] = "submit-message"
    message_id: Id | None = None
    request_id: Id | None = None
    """Makes a repeat known for certain. Tailrace's ChatTransport sends it."""

    def plan(self, view: ChatView) -> Plan:
        again = self.trigger == "regenerate-message"
        last = self.messages[-1] if self.messages else None
        if last is None or last.role == "system":
            raise ChatRefusal(400, _NOTHING_TO_ANSWER)
        key = self.request_id
        if key is None and again and self.message_id not in (None, last.id):
            key = f"in place of {self.message_id}"
        if repeat := view.repeat_of(key):
            return repeat
        if last.role == "assistant":
            return _plan_decisions(view, key, _decisions_in(last))
        earlier = view.answer_to(last.id)
        # The stock client's repeat of a regeneration looks like a second one.
        if key is None and earlier and earlier.is_regenerated and earlier.status == "running":
            again = False
        message = {"id": last.id, "role": "user", "parts": last.parts}
        if last.metadata is not None:
            message["metadata"] = last.metadata
        return view.plan_message(_request(key, message, self.model_extra or {}), again=again)


def _decisions_in(message: _UiMessage) -> dict[str, Decision]:
    decisions = {}
    for part in message.parts:
        approval = part.get("approval")
        if part.get("state") == "approval-responded" and isinstance(approval, dict):
            decisions[str(approval.get("id"))] = _decision(approval)
    return decisions


def _decision(fields: object) -> Decision:
    if not (isinstance(fields, dict) and isinstance(fields.get("approved"), bool)):
        raise ChatRefusal(400, 'A decision needs "approved": true or false.')
    reason = fields.get("reason")
    return Decision(fields["approved"], None if reason is None else str(reason))


class _AgUiMessage(_Posted):
    id: Annotated[str, Field(max_length=2 * MAX_ID_CHARACTERS)]
    role: str
    content: Any = None


class _Resume(_Posted):
    interrupt_id: Id
    status: Literal["resolved", "cancelled"]
    payload: Any = None

    @property
    def decision(self) -> Decision:
        return _decision(self.payload) if self.status == "resolved" else Decision(approved=False)


class AgUiPost(_Posted):
    thread_id: ChatId
    run_id: Id
    messages: list[_AgUiMessage]
    resume: list[_Resume] | None = None
    forwarded_props: Any = None

    @property
    def given(self) -> list[Message]:
        return [message.model_dump(exclude_unset=True) for message in self.messages]

    def plan(self, view: ChatView) -> Plan:
        if repeat := view.repeat_of(self.run_id):
            return repeat
        last = next((it for it in reversed(self.messages) if it.role == "user"), None)
        earlier = None if last is None else view.answer_to(last.id)
        # A client has to cancel its interrupts in the run that sends its next message.
        if self.resume and (last is None or earlier is not None):
            decisions = {it.interrupt_id: it.decision for it in self.resume}
            return _plan_decisions(view, self.run_id, decisions)
        if last is None:
            raise ChatRefusal(400, _NOTHING_TO_ANSWER)
        message = {"id": last.id, "role": "user", "parts": _parts_of(last.content)}
        data = self.forwarded_props if isinstance(self.forwarded_props, dict) else {}
        again = earlier is not None and last is self.messages[-1] and not earlier.is_unfinished
        return view.plan_message(_request(self.run_id, message, data), again=again)


def _parts_of(content: object) -> list[Any]:
    if not isinstance(content, list):
        return [{"type": "text", "text": content}]
    return [_file_part(it["source"]) if _has_source(it) else it for it in content]


def _has_source(part: object) -> bool:
    return isinstance(part, dict) and isinstance(part.get("source"), dict)


def _file_part(source: dict[str, Any]) -> dict[str, Any]:
    media_type, url = source.get("mimeType", "application/octet-stream"), source.get("value")
    if source.get("type") == "data":
        url = f"data:{media_type};base64,{url}"
    return {"type": "file", "mediaType": media_type, "url": url}


def as_ag_ui(message: dict[str, Any]) -> Message:
    """A person's UI message, as AG-UI holds it."""
    parts = [part for part in message["parts"] if part["type"] in ("text", "file")]
    is_plain = all(part["type"] == "text" for part in parts)
    content = text_of(message) if is_plain else list(map(_content_part, parts))
    return {"id": message["id"], "role": "user", "content": content}


def _content_part(part: dict[str, Any]) -> dict[str, Any]:
    if part["type"] == "text":
        return {"type": "text", "text": part["text"]}
    kind = part["mediaType"].partition("/")[0]
    source = {"type": "url", "value": part["url"], "mimeType": part["mediaType"]}
    return {"type": kind if kind in _MEDIA_KINDS else "document", "source": source}


def _plan_decisions(view: ChatView, key: str | None, decisions: dict[str, Decision]) -> Plan:
    if not decisions:
        raise ChatRefusal(400, _NOTHING_TO_ANSWER)
    return view.plan_decisions(_storable(Request(new_request_id(), key=key, decisions=decisions)))


def _request(key: str | None, message: dict[str, Any], data: dict[str, Any]) -> Request:
    parts = message["parts"]
    if not all(is_user_part(part) or _is_data_part(part) for part in parts):
        raise ChatRefusal(400, "A message can hold only text, files and data.")
    if all(part["type"] == "text" for part in parts) and not text_of(message).strip():
        raise ChatRefusal(400, "The message is empty.")
    return _storable(Request(new_request_id(), key=key, message=message, data=data))


def _is_data_part(part: object) -> bool:
    return isinstance(part, dict) and str(part.get("type")).startswith("data-")


def _storable(request: Request) -> Request:
    try:
        size_bytes = len(encode(to_payload(request)))
    except PayloadError as error:
        raise ChatRefusal(400, "The message holds a broken character or number.") from error
    if size_bytes > MAX_REQUEST_BYTES:
        raise ChatRefusal(413, f"A message may be at most {MAX_REQUEST_BYTES // 1024} KiB.")
    return request
