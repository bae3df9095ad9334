"""A stand-in for a model: it speaks the same protocol, and its answers are scripted."""

import asyncio
import json
import re
import uuid
from collections.abc import AsyncIterator
from itertools import cycle
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse, StreamingResponse

SECONDS_PER_TOKEN = 0.04
STORY = "Once upon a time a worker was killed in the middle of a sentence, and nobody minded. " * 12

router = APIRouter(prefix="/stand-in")
breaks_off = cycle([True, False])


@router.post("/chat/completions")
async def complete(request: dict[str, Any]) -> Response:
    if match := re.search(r"error ([45]\d\d)", request["messages"][-1]["content"], re.IGNORECASE):
        error = {"error": {"message": "The stand-in was asked to fail.", "code": None}}
        return JSONResponse(error, int(match[1]), {"Retry-After": "0.5"})
    return StreamingResponse(answer(request["messages"]), media_type="text/event-stream")


async def answer(messages: list[dict[str, Any]]) -> AsyncIterator[str]:
    said = messages[-1]["content"]
    text, arguments, ending = f"You said: {said}", "", "stop"
    if messages[-1]["role"] == "tool":
        text = f"{said} Anything else?"
    elif match := re.search(r"refund \$?(\d+).* (\w+)", said, re.IGNORECASE):
        text, ending = "I will ask a colleague to approve that.", "tool_calls"
        arguments = json.dumps({"dollars": int(match[1]), "order_id": match[2]})
    elif "break" in said.lower() or ("retry" in said.lower() and next(breaks_off)):
        text, ending = "This attempt is about to lose its conn", ""
    elif "retry" in said.lower():
        text = "This is the second attempt, and it replaces the first."
    elif "forbidden" in said.lower():
        text, ending = "Here is how to", "content_filter"
    elif "story" in said.lower():
        text = STORY
    elif (turns := sum(message["role"] == "user" for message in messages)) > 1:
        text += f" (I remember {turns} turns.)"

    for word in re.findall(r"\s*\S+", text):
        await asyncio.sleep(SECONDS_PER_TOKEN)
        yield chunk({"content": word})
    if arguments:
        call = {"index": 0, "id": f"call-{uuid.uuid4()}", "function": {"name": "refund"}}
        yield chunk({"tool_calls": [call]})
        for piece in (arguments[:10], arguments[10:]):
            yield chunk({"tool_calls": [{"index": 0, "function": {"arguments": piece}}]})
    if ending:
        yield chunk({}, ending)
        yield "data: [DONE]\n\n"


def chunk(delta: dict[str, Any], finish_reason: str | None = None) -> str:
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return f"data: {json.dumps({'choices': [choice]})}\n\n"
