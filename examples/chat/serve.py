"""The web backend, with the worker in the same process. It keeps no state of its own."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated
from uuid import UUID

import stand_in
import uvicorn
from agent import Chat, Decision, Turn, refund
from fastapi import Body, FastAPI, HTTPException
from fastapi.responses import FileResponse
from model import MODEL, PORT, ask_model

from tailrace import Client, NotFoundError, UpdateFailedError, Worker

TAILRACE_URL = os.environ.get("TAILRACE_URL", "http://127.0.0.1:7280")
MAX_MESSAGE_CHARACTERS = 4000

client = Client(TAILRACE_URL)


@asynccontextmanager
async def with_worker(_: FastAPI) -> AsyncIterator[None]:
    worker = Worker(client, task_queue="chat", workflows=[Chat], activities=[ask_model, refund])
    async with client, worker:
        yield


app = FastAPI(lifespan=with_worker)
app.include_router(stand_in.router)


@app.get("/")
async def page() -> FileResponse:
    return FileResponse(Path(__file__).with_name("index.html"))


@app.post("/chats/{chat_id}")
async def join(chat_id: UUID) -> dict[str, str]:
    """Starts the chat unless it is running, and lets the page read its stream and nothing else."""
    no_turns: list[Turn] = []
    chat = await client.start_workflow(
        Chat.run, no_turns, id=str(chat_id), task_queue="chat", id_conflict_policy="use_existing"
    )
    output = chat.stream("output")
    token = (await client.create_read_token(output)).token
    return {"server": TAILRACE_URL, "stream": output.path, "token": token, "model": MODEL}


@app.post("/chats/{chat_id}/messages")
async def say(
    chat_id: UUID, text: Annotated[str, Body(embed=True, max_length=MAX_MESSAGE_CHARACTERS)]
) -> None:
    try:
        await client.get_workflow_handle(str(chat_id)).signal(Chat.say, text)
    except NotFoundError as error:
        raise HTTPException(404, "This chat has ended.") from error


@app.post("/chats/{chat_id}/decisions")
async def decide(chat_id: UUID, decision: Decision) -> None:
    try:
        await client.get_workflow_handle(str(chat_id)).execute_update(Chat.decide, decision)
    except (NotFoundError, UpdateFailedError) as error:
        raise HTTPException(409, "That request is no longer open.") from error


if __name__ == "__main__":
    uvicorn.run(app, host="127.0.0.1", port=PORT)
