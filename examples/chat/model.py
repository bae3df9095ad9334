"""One call to an OpenAI-compatible chat endpoint, as an activity that streams its tokens."""

import json
import os
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

import httpx

from tailrace import ApplicationError, activity

PORT = int(os.environ.get("PORT", "8000"))
STAND_IN_URL = f"http://127.0.0.1:{PORT}/stand-in"
BASE_URL = os.environ.get("OPENAI_BASE_URL", STAND_IN_URL)
MODEL = "stand-in" if BASE_URL == STAND_IN_URL else os.environ["OPENAI_MODEL"]

Message = dict[str, Any]


@dataclass
class Prompt:
    messages: list[Message]
    tools: list[dict[str, Any]]


@dataclass
class ToolCall:
    id: str = ""
    name: str = ""
    arguments: str = ""


@dataclass
class Reply:
    text: str
    tool_calls: list[ToolCall]

    def as_message(self) -> Message:
        calls = [
            {
                "id": it.id,
                "type": "function",
                "function": {"name": it.name, "arguments": it.arguments},
            }
            for it in self.tool_calls
        ]
        message: Message = {"role": "assistant", "content": self.text}
        return message | {"tool_calls": calls} if calls else message


@activity.defn
async def ask_model(prompt: Prompt) -> Reply:
    """If this fails halfway, the server takes back the tokens that it had written."""
    text = ""
    calls: dict[int, ToolCall] = {}
    async with activity.stream("output") as output:
        async for delta in deltas(prompt):
            if token := delta.get("content"):
                text += token
                await output.write(token, topic="token")
            for piece in delta.get("tool_calls") or []:
                call = calls.setdefault(piece.get("index", 0), ToolCall())
                function = piece.get("function") or {}
                call.id = piece.get("id") or call.id
                call.name = function.get("name") or call.name
                call.arguments += function.get("arguments") or ""
    return Reply(text, list(calls.values()))


async def deltas(prompt: Prompt) -> AsyncIterator[dict[str, Any]]:
    key = os.environ.get("OPENAI_API_KEY")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    body = {"model": MODEL, "messages": prompt.messages, "tools": prompt.tools, "stream": True}
    async with (
        httpx.AsyncClient(base_url=BASE_URL, headers=headers, timeout=60) as http,
        http.stream("POST", "chat/completions", json=body) as response,
    ):
        if not response.is_success:
            raise ApplicationError(
                f"The model answered {response.status_code}.",
                non_retryable=response.is_client_error and response.status_code not in (408, 429),
            )
        async for line in response.aiter_lines():
            if line.startswith("data:") and (data := line[5:].strip()) != "[DONE]":
                for choice in json.loads(data).get("choices", []):
                    yield choice.get("delta") or {}
                    if choice.get("finish_reason"):
                        return
    raise ApplicationError("The model's answer broke off.")
