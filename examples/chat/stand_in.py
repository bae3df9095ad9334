"""A stand-in for a model: it speaks the same protocol, and its answers are scripted."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from itertools import cycle
from typing import Any

from fastapi import APIRouter
from fastapi.responses import StreamingResponse

SECONDS_PER_TOKEN = 0.04

router = APIRouter(prefix="/stand-in")
breaks_off = cycle([True, False])


@router.post("/chat/completions")
async def complete(request: dict[str, Any]) -> StreamingResponse:
    return StreamingResponse(answer(request["messages"]), media_type="text/event-stream")


async def answer(messages: list[dict[str, Any]]) -> AsyncIterator[str]:
    said = messages[-1]["content"]
    text, arguments = f"You said: {said}", ""
    if messages[-1]["role"] == "tool":
        text = f"{said} Anything else?"
    elif match := re.search(r"refund \$?(\d+).* (\w+)", said, re.IGNORECASE):
        text = "I will ask a colleague to approve that."
        arguments = json.dumps({"dollars": int(match[1]), "order_id": match[2]})
    elif "retry" in said.lower():
        if next(breaks_off):
            async for token in tokens("This first attempt is about to lose its conn"):
                yield token
            return
        text = "This is the second attempt, and it replaces the first."
    elif (turns := sum(message["role"] == "user" for message in messages)) > 1:
        text += f" (I remember {turns} turns.)"

    async for token in tokens(text):
        yield token
    if arguments:
        yield chunk({"tool_calls": [{"index": 0, "id": "call-1", "function": {"name": "refund"}}]})
        for piece in (arguments[:10], arguments[10:]):
            yield chunk({"tool_calls": [{"index": 0, "function": {"arguments": piece}}]})
    yield chunk({}, "tool_calls" if arguments else "stop")
    yield "data: [DONE]\n\n"


async def tokens(text: str) -> AsyncIterator[str]:
    for word in re.findall(r"\s*\S+", text):
        await asyncio.sleep(SECONDS_PER_TOKEN)
        yield chunk({"content": word})


def chunk(delta: dict[str, Any], finish_reason: str | None = None) -> str:
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return f"data: {json.dumps({'choices': [choice]})}\n\n"
