"""A node's messages as UI message chunks."""

from collections.abc import Iterator
from contextlib import AsyncExitStack
from typing import Any

from langchain_core import exceptions
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langgraph.types import Command

from tailrace.contrib.agents.errors import client_error
from tailrace.contrib.agents.screen import screen
from tailrace.contrib.chat import ChatError, ModelStep, provider_error
from tailrace.contrib.chat.failures import REFUSED

_STATUS_OF_ERROR = {
    exceptions.ModelAuthenticationError: 401,
    exceptions.ModelPermissionDeniedError: 403,
    exceptions.ModelNotFoundError: 404,
    exceptions.ModelInvalidRequestError: 400,
    exceptions.ModelRateLimitError: 429,
    exceptions.ModelAPIError: 500,
    exceptions.ModelConnectionError: None,
    exceptions.ModelTimeoutError: None,
    exceptions.IncompleteStreamError: None,
}


def model_failure(error: BaseException) -> ChatError | None:
    """What an activity raises in place of `error`, if that is a model's."""
    if isinstance(error, exceptions.ModelRefusalError):
        return ChatError(REFUSED)
    if isinstance(error, exceptions.ContextOverflowError):
        return provider_error(413)
    known = (provider_error(it) for kind, it in _STATUS_OF_ERROR.items() if isinstance(error, kind))
    return client_error(error) or next(known, None)


def messages_in(value: Any) -> Iterator[BaseMessage]:
    """Those in a state, or in what a node returned."""
    if isinstance(value, BaseMessage):
        yield value
    elif isinstance(value, Command):
        yield from messages_in(value.update)
    elif isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from messages_in(each)
    elif hasattr(value, "__pydantic_fields__") or hasattr(value, "__dataclass_fields__"):
        yield from messages_in(getattr(value, "__dict__", None))


def is_refusal(message: BaseMessage) -> bool:
    metadata = message.response_metadata
    return bool(
        metadata.get("finish_reason") == "content_filter"
        or metadata.get("stop_reason") == "refusal"
        or message.additional_kwargs.get("refusal")
        or any(isinstance(it, dict) and it.get("type") == "refusal" for it in message.content)
    )


class NodeOutput(AsyncExitStack):
    """In an activity: one step for all that a node says, and none for a node that says nothing."""

    def __init__(self) -> None:
        super().__init__()
        self._step: ModelStep | None = None
        self._has_streamed = False

    async def step(self) -> ModelStep:
        if self._step is None:
            self._step = await self.enter_async_context(ModelStep())
        return self._step

    async def add_tokens(self, message: BaseMessage) -> None:
        if isinstance(message, AIMessage):
            await self._add(message)
            self._has_streamed = self._has_streamed or bool(message.text)

    async def add_result(self, messages: list[AIMessage]) -> None:
        """`messages` are new in what the node returned. It may have written them itself."""
        for message in messages:
            if not self._has_streamed and message.text:
                await self._add(message)
            for call in message.tool_calls:
                await (await self.step()).tool_call(call["id"] or "", call["name"], call["args"])

    async def _add(self, message: AIMessage) -> None:
        step = await self.step()
        block: Any
        for block in message.content_blocks:
            if block["type"] == "text":
                await step.text(block.get("text", ""))
            elif block["type"] == "reasoning":
                await step.reasoning(block.get("reasoning", ""))


def show_outcomes(update: Any) -> None:
    """In a workflow: shows the tools' results among what a node returned."""
    for message in messages_in(update):
        if isinstance(message, ToolMessage) and message.status == "error":
            screen().show_failure(message.tool_call_id)
        elif isinstance(message, ToolMessage):
            screen().show_output(message.tool_call_id, message.content)
