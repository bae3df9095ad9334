"""What an agent needs to be shown in a chat window. `docs/chat.md` is the guide."""

from tailrace.contrib.chat.conversation import ChatState, ChatWorkflow, ToolCall, Turn
from tailrace.contrib.chat.failures import ChatError, plain_message, provider_error
from tailrace.contrib.chat.prompts import Prompt, PromptLog
from tailrace.contrib.chat.protocol import Decision
from tailrace.contrib.chat.writing import ModelStep, publish_tool_error, publish_tool_output

__all__ = [
    "ChatError",
    "ChatState",
    "ChatWorkflow",
    "Decision",
    "ModelStep",
    "Prompt",
    "PromptLog",
    "ToolCall",
    "Turn",
    "plain_message",
    "provider_error",
    "publish_tool_error",
    "publish_tool_output",
]
