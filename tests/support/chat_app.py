"""An application with `chat_router`, whose agent acts out the scene that a message names.

    python -m tests.support.chat_app PORT URL NAMESPACE FOLDER [router|worker]

A scene stops at each gate until the test opens it, by making a file in FOLDER. The header `x-user`
or the cookie `user` says who is calling. FOLDER/site is served at `/`.
"""

import asyncio
import sys
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Annotated

import uvicorn
from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles

from tailrace import Client, RetryPolicy, Worker, activity, workflow
from tailrace.contrib.chat import (
    ChatError,
    ChatState,
    ChatWorkflow,
    ModelStep,
    Prompt,
    ToolCall,
    Turn,
    publish_tool_output,
)
from tailrace.contrib.chat.writing import tool_call_chunk
from tailrace.contrib.fastapi import chat_router, requested_chat_id

PORT, URL, NAMESPACE, FOLDER, *PARTS = sys.argv[1:]


async def gate(name):
    chat_id = activity.info().workflow_id.rpartition(":")[2]
    while not Path(FOLDER, f"{chat_id}.{name}").exists():
        await asyncio.sleep(0.01)


@activity.defn
async def act(attempts: list[str]) -> str:
    """Each attempt has a line. `<x>` in it waits at a gate, and `!` fails."""
    line = attempts[min(activity.info().attempt, len(attempts)) - 1]
    async with ModelStep() as step:
        for word in line.split():
            if word == "!":
                raise ChatError("The model is out of order.", retry=True)
            if word == "deaf":
                with suppress(asyncio.CancelledError):
                    await gate("never")
            elif word.startswith("<"):
                await gate(word[1:-1])
            else:
                await step.text(f"{word} ")
    return line


@activity.defn
async def recite(prompt: Prompt) -> None:
    async with ModelStep() as step:
        messages = await prompt.load()
        await step.text(f"{len(messages)}: " + " ".join(it.split()[0] for it in messages[-5:]))


async def play(*attempts, **options):
    retries = RetryPolicy(initial_interval="10ms", maximum_attempts=len(attempts))
    await workflow.execute_activity(
        act, list(attempts), start_to_close_timeout="1m", retry_policy=retries, **options
    )


@workflow.defn
class Scenes(ChatWorkflow):
    @workflow.run
    async def run(self, state: ChatState) -> None:
        await self.converse(state)

    async def answer(self, turn: Turn) -> None:
        turn.remember(turn.text)
        if scene := getattr(self, f"scene_{turn.text}", None):
            await scene(turn)
        else:
            prompt = self.prompts.store([*turn.history, turn.text])
            await workflow.execute_activity(recite, prompt, start_to_close_timeout="1m")

    async def scene_slow(self, turn):
        await play(*["One two <a> three"] * 2)

    async def scene_retry(self, turn):
        await play("Intro")
        await play("Dead words <a> !", "Live <b> words")

    async def scene_parallel(self, turn):
        await asyncio.gather(play("Steady <b> on"), play("Dead words <a> !", "Live <b> words"))

    async def scene_steps(self, turn):
        await play("First")
        await play("Second <a> step")

    async def scene_killed(self, turn):
        await play("Intro")
        await play("Dead words <never>", "Live words", heartbeat_timeout=1)

    async def scene_lost(self, turn):
        await play("Intro")
        await play("Dead words <never>", heartbeat_timeout=1)

    async def scene_once(self, turn):
        await play("Dead words <never>")

    async def scene_fail(self, turn):
        await play("Intro")
        await play("Dead words <a> !")

    async def scene_deaf(self, turn):
        await play("Early deaf Late")

    async def scene_large(self, turn):
        workflow.stream().publish(tool_call_chunk("c", "read", {}))
        publish_tool_output("c", large := 'é"' * 1_000_000)
        prompt = self.prompts.store([f"one {large}", "two", f"one {large}"])
        await workflow.execute_activity(recite, prompt, start_to_close_timeout="1m")

    async def scene_who(self, turn):
        workflow.stream().publish(f"{turn.owner} {turn.data}")

    async def scene_approve(self, turn):
        await play("Asking")
        call = ToolCall(str(workflow.uuid4()), "refund", {"dollars": 5})
        [decision] = await self.ask_approval([call])
        if decision.approved:
            publish_tool_output(call.id, "paid")
        await play("Paid <b> up" if decision.approved else "Refused")

    async def scene_both(self, turn):
        calls = [ToolCall(name, "refund", {}) for name in ("x", "y")]
        decided = await asyncio.gather(*(self.ask_approval([call]) for call in calls))
        await play(" ".join(str(decision.approved) for [decision] in decided))

    async def scene_impatient(self, turn):
        with suppress(TimeoutError):
            async with asyncio.timeout(0.2):
                await self.ask_approval([ToolCall("x", "refund", {})])
        await play("Expired")


@workflow.defn
class Brief(Scenes):
    idle_timeout = 1

    @workflow.run
    async def run(self, state: ChatState) -> None:
        await self.converse(state)


@workflow.defn
class Forgetful(Scenes):
    max_history_bytes = 150

    @workflow.run
    async def run(self, state: ChatState) -> None:
        await self.converse(state)


def user(request: Request):
    name = request.headers.get("x-user") or request.cookies.get("user")
    if name is None:
        raise HTTPException(401, "Please sign in.")
    return {"nobody": None, "yes": True}.get(name, name)


def team(name: Annotated[str, Depends(user)], chat_id: Annotated[str, Depends(requested_chat_id)]):
    if name not in chat_id.split("+"):
        raise HTTPException(403, "This is not your chat.")
    return "team"


client = Client(URL, namespace=NAMESPACE)


@asynccontextmanager
async def lifespan(_):
    async with client, AsyncExitStack() as stack:
        if PARTS != ["router"]:
            definitions = {"workflows": [Scenes, Brief, Forgetful], "activities": [act, recite]}
            worker = Worker(client, task_queue="q", graceful_shutdown_timeout=0.1, **definitions)
            await stack.enter_async_context(worker)
        yield


app = FastAPI(lifespan=lifespan)
app.include_router(chat_router(client, Scenes, task_queue="q", owner=user))
app.include_router(chat_router(client, Brief, task_queue="q", owner=user, prefix="/brief"))
app.include_router(chat_router(client, "Scenes", task_queue="q", owner=team, prefix="/team"))
app.include_router(chat_router(client, Forgetful, task_queue="q", owner=user, prefix="/forgetful"))


@app.post("/redirect")
def redirect(to: str):
    return RedirectResponse(to, 303)


app.mount("/", StaticFiles(directory=Path(FOLDER, "site"), html=True))

if __name__ == "__main__":
    uvicorn.run(app, port=int(PORT), access_log=False)
