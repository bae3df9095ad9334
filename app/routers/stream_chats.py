"""Reading a stream as chat clients do: as the AI SDK's UI message stream, or as AG-UI events.

The translation is the SDK's, which `chat_router` also uses. To take text back it keeps the records
that it has sent. Past the bounds below it keeps none, and tells its client to read again instead.
"""

from collections.abc import AsyncIterator, Callable
from datetime import timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from fastapi import APIRouter
from pydantic import ConfigDict, Field
from pydantic_core import from_json

from ..engine.durations import Wait
from ..engine.shapes import MIB, Count, Id, Json, Name, Shape
from ..engine.stream.addressing import Address
from ..engine.stream.fields import Start, TopicFilter
from ..engine.stream.log import Topics
from ..engine.stream.reading import Selection
from ..engine.workflow.calls import RunChoice
from ..services.stream_readers import StreamReader, Wakeup
from ..services.tails import FETCH_BYTES, Batch
from .http import STREAM, Access, Call, ForeignEventStream, Quota, Source, StreamRoute, needs
from .stream_addresses import ACTIVITY_STREAM, WORKFLOW_STREAM, address_of

# The SDK is imported at the first such read, so that other servers start faster and stay smaller.
if TYPE_CHECKING:
    from tailrace.contrib.ui.translation import Translation

Translate = Callable[[str], "Translation"]
"""Makes the translation, given the answer's id."""

router = APIRouter(tags=["Chat clients"], route_class=StreamRoute)

# Of records as JSON: for one reader, and for all the readers of a node.
MAX_KEPT_BYTES = 16 * MIB
MAX_TOTAL_KEPT_BYTES = 64 * MIB
# A live token is parsed once for all its readers, since no translation changes a record.
MAX_SHARED_BYTES = 1024
MAX_SHARED_RECORDS = 256

_parse_shared = lru_cache(MAX_SHARED_RECORDS)(from_json)


class AnswerRequest(TopicFilter):
    from_offset: Count | None = None
    """Where the answer begins. The default is the earliest record."""
    create_wait: Wait = timedelta(0)
    """How long to wait for a stream, or an owner, that does not exist yet."""
    incarnation: Id | None = None


class OwnedAnswerRequest(AnswerRequest, RunChoice):
    pass


class AiSdkVersion(Shape):
    version: Annotated[int, Field(ge=6, le=7)] = 7
    """The major version of the npm package `ai` that reads it."""


class AiSdkRequest(AnswerRequest, AiSdkVersion):
    pass


class OwnedAiSdkRequest(OwnedAnswerRequest, AiSdkVersion):
    pass


class ChatEvent(Shape):
    """An event of another project's protocol, whose `type` says which other fields it has."""

    model_config = ConfigDict(extra="allow")
    type: str


class AgUiMessage(Shape):
    model_config = ConfigDict(extra="allow")
    id: str
    role: str
    content: Json = None


class AgUiRun(Shape):
    """AG-UI's `RunAgentInput`."""

    model_config = ConfigDict(extra="ignore")
    thread_id: Id
    run_id: Id
    messages: list[AgUiMessage] = Field(default_factory=list)
    """The client's conversation, which each `MESSAGES_SNAPSHOT` then includes."""


class _Kept:
    """How much one reader's translation holds."""

    total_bytes: ClassVar[int] = 0

    def __init__(self, translation: "Translation") -> None:
        self.is_over_budget = False
        self._translation = translation
        self._bytes = 0

    def add(self, batch: Batch) -> None:
        size_bytes, records = 0, []
        for item in batch.items:
            size_bytes += len(data := item.data)
            records.append(
                _parse_shared(data) if len(data) <= MAX_SHARED_BYTES else from_json(data)
            )
        self._translation.add(records)
        if self.is_over_budget:
            return
        self._bytes += size_bytes
        _Kept.total_bytes += size_bytes
        if self._bytes > MAX_KEPT_BYTES or _Kept.total_bytes > MAX_TOTAL_KEPT_BYTES:
            self.is_over_budget = True
            self._translation.forget()
            self.release()

    def release(self) -> None:
        _Kept.total_bytes -= self._bytes
        self._bytes = 0


async def _events(
    call: Call, reader: StreamReader, batch: Batch | None, translate: Translate
) -> AsyncIterator[bytes]:
    wakeup = Wakeup(call.hangup)
    with reader.following(wakeup):
        while batch is None:
            if not (reader.has_news or await wakeup.wait()):
                return
            batch = await reader.read()
        # The same on every reconnect, so that a client replaces the message that it has.
        translation = translate(f"{batch.extent.incarnation}.{batch.from_offset}")
        kept, stored_end = _Kept(translation), batch.extent.head_offset
        try:
            while True:
                if batch is not None:
                    kept.add(batch)
                # An idle reader must not keep its last page alive.
                batch = None
                if reader.position >= stored_end or reader.is_finished or kept.is_over_budget:
                    yield translation.flush()
                if translation.is_over or not (reader.has_news or await wakeup.wait()):
                    return
                batch = await reader.read()
        finally:
            kept.release()


async def _follow(
    call: Call,
    address: Address,
    query: AnswerRequest,
    translate: Translate,
    headers: dict[str, str],
) -> ForeignEventStream:
    reader = StreamReader(
        call.node.tails,
        call.namespace,
        address._replace(incarnation=query.incarnation),
        Start(from_offset=query.from_offset),
        Selection(Topics.of(query), skip_withdrawn=True, max_bytes=FETCH_BYTES),
        query.create_wait,
    )
    batch = await reader.read()
    return ForeignEventStream(_events(call, reader, batch, translate), headers=headers)


async def _as_ai_sdk(
    call: Call, address: Address, query: AiSdkRequest | OwnedAiSdkRequest
) -> ForeignEventStream:
    from tailrace.contrib.ui import ai_sdk

    def translate(answer_id: str) -> "Translation":
        return ai_sdk.AiSdkTranslation(answer_id, 6 if query.version == 6 else 7)

    return await _follow(call, address, query, translate, ai_sdk.HEADERS)


async def _as_ag_ui(
    call: Call, address: Address, query: AnswerRequest, run: AgUiRun | None = None
) -> ForeignEventStream:
    from tailrace.contrib.ui.ag_ui import AgUiTranslation

    def translate(answer_id: str) -> "Translation":
        if run is None:
            return AgUiTranslation(answer_id, answer_id.partition(".")[0], answer_id)
        given = [message.model_dump(exclude_unset=True) for message in run.messages]
        return AgUiTranslation(answer_id, run.thread_id, run.run_id, given)

    return await _follow(call, address, query, translate, {})


def _named(operation_id: str) -> dict[str, Any]:
    extra = needs(Access.READ, Quota.POLL)
    return {"operation_id": operation_id, "response_model": ChatEvent, "openapi_extra": extra}


@router.get(f"{STREAM}/records/ai-sdk", **_named("PollMessagesAiSdkSse"))
async def follow_as_ai_sdk(call: Call, stream_id: Id, query: AiSdkRequest) -> ForeignEventStream:
    """Follow a standalone stream as one AI SDK UI message.

    It always starts from the message's beginning, and ends in `[DONE]`.
    """
    return await _as_ai_sdk(call, Address(stream_id), query)


@router.get(f"{ACTIVITY_STREAM}/records/ai-sdk", **_named("PollActivityMessagesAiSdkSse"))
@router.get(f"{WORKFLOW_STREAM}/records/ai-sdk", **_named("PollWorkflowMessagesAiSdkSse"))
async def follow_owned_as_ai_sdk(
    call: Call,
    stream_name: Name,
    query: OwnedAiSdkRequest,
    workflow_id: Id | None = None,
    activity_id: Id | None = None,
) -> ForeignEventStream:
    """Follow an owned stream as one AI SDK UI message.

    It always starts from the message's beginning, and ends in `[DONE]`.
    """
    source = Source(None, workflow_id, activity_id, stream_name)
    return await _as_ai_sdk(call, address_of(call, source, query.run_id), query)


@router.get(f"{STREAM}/records/ag-ui", **_named("PollMessagesAgUiSse"))
async def follow_as_ag_ui(call: Call, stream_id: Id, query: AnswerRequest) -> ForeignEventStream:
    """Follow a standalone stream as one AG-UI run."""
    return await _as_ag_ui(call, Address(stream_id), query)


@router.get(f"{ACTIVITY_STREAM}/records/ag-ui", **_named("PollActivityMessagesAgUiSse"))
@router.get(f"{WORKFLOW_STREAM}/records/ag-ui", **_named("PollWorkflowMessagesAgUiSse"))
async def follow_owned_as_ag_ui(
    call: Call,
    stream_name: Name,
    query: OwnedAnswerRequest,
    workflow_id: Id | None = None,
    activity_id: Id | None = None,
) -> ForeignEventStream:
    """Follow an owned stream as one AG-UI run."""
    source = Source(None, workflow_id, activity_id, stream_name)
    return await _as_ag_ui(call, address_of(call, source, query.run_id), query)


@router.post(f"{STREAM}/records/ag-ui", **_named("RunMessagesAgUiSse"))
async def run_as_ag_ui(
    call: Call, stream_id: Id, query: AnswerRequest, body: AgUiRun
) -> ForeignEventStream:
    """Follow a standalone stream as the next run of an AG-UI conversation.

    It only reads. This is the request that `HttpAgent` sends.
    """
    return await _as_ag_ui(call, Address(stream_id), query, body)


@router.post(f"{ACTIVITY_STREAM}/records/ag-ui", **_named("RunActivityMessagesAgUiSse"))
@router.post(f"{WORKFLOW_STREAM}/records/ag-ui", **_named("RunWorkflowMessagesAgUiSse"))
async def run_owned_as_ag_ui(
    call: Call,
    stream_name: Name,
    query: OwnedAnswerRequest,
    body: AgUiRun,
    workflow_id: Id | None = None,
    activity_id: Id | None = None,
) -> ForeignEventStream:
    """Follow an owned stream as the next run of an AG-UI conversation.

    It only reads. This is the request that `HttpAgent` sends.
    """
    source = Source(None, workflow_id, activity_id, stream_name)
    return await _as_ag_ui(call, address_of(call, source, query.run_id), query, body)
