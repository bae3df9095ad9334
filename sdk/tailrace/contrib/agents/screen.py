"""An agent's tool calls as the person sees them: each gets one outcome. Workflow code."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from tailrace import workflow
from tailrace.contrib.agents.runs import of_this_run
from tailrace.contrib.chat import (
    ChatError,
    ChatWorkflow,
    Decision,
    ToolCall,
    Turn,
    publish_tool_error,
    publish_tool_output,
)
from tailrace.contrib.chat.writing import OUTPUT

TOOL_FAILED = "The tool failed."
NO_RESULT = "This call was stopped before it had a result."
TEXT_ONLY = "This assistant cannot read files. Please send text."


@dataclass
class Screen:
    open_ids: set[str] = field(default_factory=set)
    """The calls that are shown, and have no outcome yet."""

    def show_output(self, call_id: str, output: object) -> None:
        if self._close(call_id):
            publish_tool_output(call_id, output)

    def show_failure(self, call_id: str) -> None:
        """An error's own text is for the model and for operators."""
        if self._close(call_id):
            publish_tool_error(call_id, TOOL_FAILED)

    def show_denial(self, call_id: str) -> None:
        if self._close(call_id):
            workflow.stream(OUTPUT).publish({"type": "tool-output-denied", "toolCallId": call_id})

    async def ask(self, calls: Sequence[ToolCall]) -> list[Decision]:
        """Waits for the person's decision on each of `calls`."""
        chat = workflow.instance()
        if not isinstance(chat, ChatWorkflow):
            raise TypeError("only a ChatWorkflow can ask for an approval")
        self.open_ids.difference_update(call.id for call in calls)
        decisions = await chat.ask_approval(calls)
        pairs = zip(calls, decisions, strict=True)
        self.open_ids.update(call.id for call, decision in pairs if decision.approved)
        return decisions

    @contextmanager
    def answering(self) -> Iterator[None]:
        """Around one answer. If it fails or is stopped, no call is left looking as if it ran on."""
        try:
            yield
        except (Exception, asyncio.CancelledError):
            for call_id in sorted(self.open_ids):
                publish_tool_error(call_id, NO_RESULT)
            raise
        finally:
            self.open_ids.clear()

    def _close(self, call_id: str) -> bool:
        is_open = call_id in self.open_ids
        self.open_ids.discard(call_id)
        return is_open


def screen() -> Screen:
    return of_this_run(Screen)


def text_to_answer(turn: Turn) -> str:
    """The person's text. A file is refused: the model would answer as if it had not been sent."""
    if any(part.get("type") == "file" for part in turn.message["parts"]):
        raise ChatError(TEXT_ONLY)
    return turn.text
