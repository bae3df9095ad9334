"""One call to an OpenAI-compatible chat endpoint, as an activity that streams its tokens."""

import json
import os
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

import httpx

from tailrace import activity
from tailrace.contrib.chat import ChatError, ModelStep, Prompt, provider_error
from tailrace.contrib.chat.failures import REFUSED

PORT = int(os.environ.get("PORT", "8000"))
STAND_IN_URL = f"http://127.0.0.1:{PORT}/stand-in"
BASE_URL = os.environ.get("OPENAI_BASE_URL", STAND_IN_URL)
MODEL = "stand-in" if BASE_URL == STAND_IN_URL else os.environ.get("OPENAI_MODEL", "")
KEY = os.environ.get("OPENAI_API_KEY")
MORE_FIELDS = json.loads(os.environ.get("OPENAI_EXTRA_BODY", "{}"))

http = httpx.AsyncClient(
    base_url=BASE_URL, headers={"Authorization": f"Bearer {KEY}"} if KEY else {}, timeout=60
)


@dataclass
class Question:
    prompt: Prompt
    tools: list[dict[str, Any]]


@dataclass
class Call:
    id: str = ""
    name: str = ""
    arguments: str = ""

    @property
    def input(self) -> Any:
        try:
            return json.loads(self.arguments)
        except ValueError:
            return self.arguments


@dataclass
class Reply:
    text: str
    calls: list[Call]

    def as_message(self, calls: list[Call]) -> dict[str, Any]:
        """With some of its calls. Its text goes with the first."""
        text = self.text if calls[:1] == self.calls[:1] else ""
        listed = [
            {
                "id": it.id,
                "type": "function",
                "function": {"name": it.name, "arguments": it.arguments},
            }
            for it in calls
        ]
        return {"role": "assistant", "content": text} | ({"tool_calls": listed} if calls else {})


@activity.defn
async def ask_model(question: Question) -> Reply:
    """If this fails or is killed halfway, what it had written leaves the screen."""
    text = ""
    calls: dict[int, Call] = {}
    async with ModelStep() as step:
        async for delta in deltas(await question.prompt.load(), question.tools):
            text += delta.get("content") or ""
            await step.text(delta.get("content") or "")
            for piece in delta.get("tool_calls") or []:
                call = calls.setdefault(piece.get("index", 0), Call())
                function = piece.get("function") or {}
                call.id = piece.get("id") or call.id
                call.name = function.get("name") or call.name
                call.arguments += function.get("arguments") or ""
        for call in calls.values():
            await step.tool_call(call.id, call.name, call.input)
    return Reply(text, list(calls.values()))


async def deltas(messages: list[Any], tools: list[Any]) -> AsyncIterator[dict[str, Any]]:
    body = {"model": MODEL, "messages": messages, "tools": tools, "stream": True} | MORE_FIELDS
    try:
        async with http.stream("POST", "chat/completions", json=body) as response:
            if not response.is_success:
                await response.aread()
                cause = RuntimeError(
                    f"The provider answered {response.status_code}: {response.text}"
                )
                raise provider_error(
                    response.status_code, response.headers, code_of(response)
                ) from cause
            async for line in response.aiter_lines():
                if line.startswith("data:") and (data := line[5:].strip()) != "[DONE]":
                    for choice in json.loads(data).get("choices", []):
                        delta, ending = choice.get("delta") or {}, choice.get("finish_reason")
                        if delta.get("refusal") or ending == "content_filter":
                            raise ChatError(REFUSED)
                        yield delta
                        if ending:
                            return
    except (httpx.TransportError, json.JSONDecodeError) as error:
        raise provider_error(None) from error
    raise provider_error(None)


def code_of(response: httpx.Response) -> str | None:
    try:
        return str(response.json()["error"]["code"])
    except (ValueError, LookupError, TypeError):
        return None
