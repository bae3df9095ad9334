"""The router translates in the application, so a chat works with its bodies encrypted."""

import httpx
from fastapi import FastAPI

from tailrace import Client, Worker, activity, workflow
from tailrace.codecs import AesGcmCodec
from tailrace.contrib.chat import ChatState, ChatWorkflow, ModelStep, Prompt, Turn
from tailrace.contrib.fastapi import chat_router
from tests.support.chats import text_of, user_message


@activity.defn
async def shout(prompt: Prompt) -> None:
    async with ModelStep() as step:
        await step.text("".join(await prompt.load()).upper())


@workflow.defn
class Shouting(ChatWorkflow):
    @workflow.run
    async def run(self, state: ChatState) -> None:
        await self.converse(state)

    async def answer(self, turn: Turn) -> None:
        prompt = self.prompts.store([turn.text])
        await workflow.execute_activity(shout, prompt, start_to_close_timeout=30)


async def test_the_person_reads_what_the_server_cannot(api):
    codec, app = AesGcmCodec({"key": bytes(range(32))}), FastAPI()
    async with (
        Client(api.server_url, namespace=api.namespace, codecs=[codec]) as client,
        Worker(client, task_queue="q", workflows=[Shouting], activities=[shout]),
        httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://app") as http,
    ):
        app.include_router(chat_router(client, Shouting, task_queue="q", owner=lambda: 7))
        post = {"id": "c", "messages": [user_message("top secret")]}
        assert "TOP SECRET" in (await http.post("/api/chat", json=post)).text
        messages = (await http.get("/api/chat/c")).json()["messages"]
        assert list(map(text_of, messages)) == ["top secret", "TOP SECRET"]
    for name in ("inbox", "output", "prompts"):
        records = api.get(f"workflows/Shouting:7:c/streams/{name}/records")["records"]
        assert records and "top secret" not in str(records).lower()
