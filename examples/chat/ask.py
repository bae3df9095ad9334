"""Puts a few questions to the running example, and prints its answers as they are streamed."""

import json
import os
import sys
import time
import uuid

import httpx

QUESTIONS = ["Hi, my name is Ada.", "What is my name?", "Please refund $20 for order A17."]


def ask(http: httpx.Client, chat_id: str, question: str) -> bool:
    """Returns whether the answer finished."""
    message = {
        "id": uuid.uuid4().hex,
        "role": "user",
        "parts": [{"type": "text", "text": question}],
    }
    print(f"> {question}")
    start, pieces, kind = time.monotonic(), 0, ""
    with http.stream("POST", "api/chat", json={"id": chat_id, "messages": [message]}) as response:
        for line in response.raise_for_status().iter_lines():
            if line.startswith("data: {"):
                chunk = json.loads(line.removeprefix("data: "))
                kind = chunk["type"]
                pieces += kind == "text-delta"
                is_notable = kind.startswith(("tool-", "error", "reset"))
                print(f"[{chunk}]" if is_notable else chunk.get("delta", ""), end="", flush=True)
    print(f"\n  ({kind} after {pieces} pieces, in {time.monotonic() - start:.1f} s)")
    return kind == "finish"


if __name__ == "__main__":
    url, chat = f"http://127.0.0.1:{os.environ.get('PORT', '8000')}", uuid.uuid4().hex
    with httpx.Client(base_url=url, cookies={"session": chat}, timeout=300) as client:
        finished = [ask(client, chat, question) for question in sys.argv[1:] or QUESTIONS]
    sys.exit(0 if all(finished) else 1)
