"""pydantic-ai's events as UI message chunks."""

from collections.abc import AsyncIterable, Awaitable, Callable
from contextvars import ContextVar
from typing import Any

from pydantic_ai import RunContext, messages
from pydantic_core import to_jsonable_python

from tailrace.contrib.agents.screen import screen
from tailrace.contrib.chat import ChatError, ModelStep
from tailrace.contrib.chat.failures import REFUSED

_step: ContextVar[ModelStep] = ContextVar("tailrace_model_step")


async def show_request(request: Callable[[], Awaitable[Any]]) -> Any:
    """In an activity: makes a streamed `request`, during which `show_tokens` is called."""
    async with ModelStep() as step:
        _step.set(step)
        result = await request()
        response: messages.ModelResponse = getattr(result, "response", result)
        if response.finish_reason == "content_filter":
            raise ChatError(REFUSED)
        for call in response.tool_calls:
            await step.tool_call(call.tool_call_id, call.tool_name, call.args_as_dict())
        return result


async def show_tokens(_: RunContext[Any], events: AsyncIterable[messages.AgentStreamEvent]) -> None:
    step = _step.get(None)
    async for event in events:
        if step is None:
            continue
        match event:
            case messages.PartStartEvent(part=messages.TextPart(content=text)):
                await step.end_part()
                await step.text(text)
            case messages.PartDeltaEvent(delta=messages.TextPartDelta(content_delta=text)):
                await step.text(text)
            case messages.PartStartEvent(part=messages.ThinkingPart(content=text)):
                await step.end_part()
                await step.reasoning(text)
            case messages.PartDeltaEvent(delta=messages.ThinkingPartDelta() as delta):
                await step.reasoning(delta.content_delta or "")


def note_calls(result: Any) -> None:
    """In a workflow: `result` is what `show_request` returned."""
    response: messages.ModelResponse = getattr(result, "response", result)
    screen().open_ids.update(call.tool_call_id for call in response.tool_calls)


def show_outcome(event: messages.AgentStreamEvent) -> None:
    """In a workflow: shows how a tool call ended, if `event` says so."""
    if not isinstance(event, messages.ToolResultEvent):
        return
    part = event.part
    if isinstance(part, messages.ToolReturnPart) and part.outcome == "success":
        output = to_jsonable_python(part.content, bytes_mode="base64", fallback=str)
        screen().show_output(part.tool_call_id, output)
    elif isinstance(part, messages.ToolReturnPart) and part.outcome == "denied":
        screen().show_denial(part.tool_call_id)
    else:
        screen().show_failure(part.tool_call_id)
