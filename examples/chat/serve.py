"""The web backend, with the worker in the same process. It keeps no state of its own."""

import hashlib
import os
import secrets
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated

import stand_in
import uvicorn
from agent import Support, refund
from fastapi import Cookie, FastAPI, HTTPException
from fastapi.responses import FileResponse
from model import MODEL, PORT, ask_model, http

from tailrace import Client, Worker
from tailrace.contrib.fastapi import chat_router

HERE = Path(__file__).parent
YEAR_SECONDS = 365 * 24 * 3600

client = Client(token=os.environ.get("TAILRACE_TOKEN"))


def visitor(session: Annotated[str | None, Cookie()] = None) -> str:
    """Stands in for a login: each browser is one user. Yours would return the user's id."""
    if not session:
        raise HTTPException(401, "Please reload the page.")
    return hashlib.sha256(session.encode()).hexdigest()[:24]


@asynccontextmanager
async def with_worker(_: FastAPI) -> AsyncIterator[None]:
    worker = Worker(client, task_queue="chat", workflows=[Support], activities=[ask_model, refund])
    async with client, http, worker:
        yield


app = FastAPI(lifespan=with_worker)
app.include_router(chat_router(client, Support, task_queue="chat", owner=visitor))
app.include_router(stand_in.router)


@app.get("/")
async def page(session: Annotated[str | None, Cookie()] = None) -> FileResponse:
    response = FileResponse(HERE / "page/index.html", headers={"cache-control": "no-store"})
    response.set_cookie("session", session or secrets.token_urlsafe(), YEAR_SECONDS, httponly=True)
    return response


@app.get("/main.js")
async def script() -> FileResponse:
    return FileResponse(HERE / "dist/main.js", media_type="text/javascript")


@app.get("/model")
async def model_name() -> str:
    return MODEL


if __name__ == "__main__":
    if not MODEL:
        sys.exit("OPENAI_BASE_URL is set, so set OPENAI_MODEL too.")
    uvicorn.run(app, host="127.0.0.1", port=PORT, access_log=False)
