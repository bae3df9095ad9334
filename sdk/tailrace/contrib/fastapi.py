"""`chat_router`: durable chats in your own FastAPI application, for `useChat` and for AG-UI."""

import logging
from collections.abc import AsyncGenerator, Callable, Coroutine, Mapping
from contextlib import aclosing
from typing import Annotated, Any, Literal
from urllib.parse import quote
from uuid import UUID

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi.routing import APIRoute
from sse_starlette import EventSourceResponse
from starlette.exceptions import HTTPException
from starlette.types import Message, Receive, Scope, Send

from tailrace.client import Client
from tailrace.contrib.chat.conversation import ChatWorkflow
from tailrace.contrib.chat.posts import (
    CHAT_ID_PATTERN,
    MAX_ID_CHARACTERS,
    AgUiPost,
    UseChatPost,
    as_ag_ui,
)
from tailrace.contrib.chat.remote import RemoteChat
from tailrace.contrib.chat.view import Answer, ChatRefusal, Reading, cut_short
from tailrace.contrib.ui import ai_sdk
from tailrace.contrib.ui.ag_ui import AgUiTranslation
from tailrace.contrib.ui.ai_sdk import AiSdkTranslation, Version
from tailrace.contrib.ui.translation import Translation
from tailrace.definitions import workflow_definition
from tailrace.errors import ApiError

__all__ = ["chat_router", "requested_chat_id"]

logger = logging.getLogger("tailrace.chat")

DEFAULT_TRANSCRIPT_TURNS = 200
MAX_TRANSCRIPT_TURNS = 1000
# A client that takes nothing for this long is dropped.
SEND_SECONDS = 30

_AG_UI_ROUTE = "run_ag_ui"

_ChatId = Annotated[str, Path(max_length=MAX_ID_CHARACTERS, pattern=CHAT_ID_PATTERN)]
_Version = Annotated[Literal["6", "7"] | None, Query(description="The major version of `ai`.")]


class _PlainTextRoute(APIRoute):
    """Chat clients show an error's body to the person as it is, so it must not be JSON."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def handle(request: Request) -> Response:
            try:
                return await handler(request)
            except ChatRefusal as refusal:
                return PlainTextResponse(str(refusal), refusal.status)
            except HTTPException as error:
                if not isinstance(error.detail, str):
                    raise
                return PlainTextResponse(error.detail, error.status_code, error.headers)
            except RequestValidationError as error:
                first = error.errors()[0]
                place = ascii(".".join(map(str, first["loc"])))[1:-1]
                return PlainTextResponse(f"The request is not valid: {place}: {first['msg']}.", 400)
            except ApiError as error:
                logger.error("Tailrace refused a chat's call: %s", error)
                if error.status == 413:
                    return PlainTextResponse("The message is too long.", 413)
                status = 503 if error.status in (429, 502, 503, 504) else 500
                return PlainTextResponse("The chat is unavailable. Please try again.", status)

        return handle


class _AnswerResponse(EventSourceResponse):
    """Never ends as if the answer were whole when it is not, as at the application's shutdown."""

    def __init__(self, chat: RemoteChat, reading: Reading, translation: Translation) -> None:
        headers = {"cache-control": "no-store, no-transform"}
        headers |= ai_sdk.HEADERS if isinstance(translation, AiSdkTranslation) else {}
        frames = self._frames(chat.follow(reading, translation))
        super().__init__(frames, headers=headers, sep="\n", send_timeout=SEND_SECONDS)
        self._translation = translation
        self._is_whole = False

    async def _frames(self, source: AsyncGenerator[bytes]) -> AsyncGenerator[bytes]:
        try:
            async with aclosing(source):
                async for frames in source:
                    yield frames
            self._is_whole = self._translation.is_over
        except ApiError as error:
            logger.warning("An answer could not be followed: %s", error)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_marked(message: Message) -> None:
            is_last = message["type"] == "http.response.body" and not message.get("more_body")
            if is_last and not self._is_whole:
                message = {**message, "body": self._translation.interrupt()}
            await send(message)

        await super().__call__(scope, receive, send_marked)


async def requested_chat_id(request: Request) -> str:
    """A dependency that gives the id of the chat that a request names, in its path or its body."""
    if "chat_id" in request.path_params:
        return str(request.path_params["chat_id"])
    try:
        body = await request.json()
    except ValueError:
        body = None
    name = "threadId" if request.scope["route"].name == _AG_UI_ROUTE else "id"
    if not (isinstance(body, dict) and isinstance(body.get(name), str)):
        raise ChatRefusal(400, f"The request is not valid: it has no {name}.")
    return str(body[name])


def _owner_name(owner: object) -> str:
    """A dependency that returned None or True for everyone would put them all in the same chats."""
    if isinstance(owner, bool) or not isinstance(owner, str | int | UUID) or owner == "":
        raise TypeError(
            "chat_router's `owner` dependency must return whose chats these are, such as a user's "
            f"id, or raise HTTPException. It returned {owner!r}."
        )
    return str(owner)


async def _transcript(
    chat: RemoteChat, as_ai_sdk: bool, version: Version, turns: int, before: str | None
) -> dict[str, Any]:
    await chat.refresh()
    view = chat.view
    ids = [answer.message["id"] for answer in view.answers]
    if before is not None and before not in ids:
        raise ChatRefusal(404, "That message is not in the chat.")
    end = len(ids) if before is None else ids.index(before)
    answers = view.answers[max(end - turns, 0) : end]

    def is_live(answer: Answer) -> bool:
        return answer.status == "running" and view.ending is None

    translations = [
        AiSdkTranslation(it.id, version) if as_ai_sdk else AgUiTranslation(it.id, "", "")
        for it in answers
    ]
    pairs = list(zip(answers, translations, strict=True))
    if view.ending is not None:
        for translation in translations:
            translation.end(cut_short(view.ending))
    await chat.fill([pair for pair in pairs if not is_live(pair[0])])
    messages = []
    for answer, translation in pairs:
        if isinstance(translation, AgUiTranslation):
            messages += [as_ag_ui(answer.message), *translation.messages()]
        elif isinstance(translation, AiSdkTranslation):
            running = {"metadata": {"status": "running"}} if is_live(answer) else {}
            messages += [answer.message, translation.message() | running]
    transcript = {"messages": messages, "status": view.status, "hasEarlier": end > turns}
    if not as_ai_sdk and view.status in ("running", "waiting"):
        transcript["runId"] = view.answers[-1].key or view.answers[-1].id
    return transcript


def chat_router(
    client: Client,
    workflow: type[ChatWorkflow] | str,
    *,
    task_queue: str,
    owner: Callable[..., object],
    prefix: str = "/api/chat",
    ai_sdk_version: Version = 7,
    start_options: Mapping[str, Any] | None = None,
) -> APIRouter:
    """The routes of a chat window's backend, to give to `app.include_router`.

    Args:
        client: Its token needs write access to the namespace. Browsers never see it.
        workflow: A subclass of `ChatWorkflow`, or its type's name. Each chat is one of these.
        task_queue: Where its worker polls.
        owner: A FastAPI dependency that returns whose chats the caller may use, such as the
            signed-in user's id, or raises `HTTPException`. Each owner has chats of their own,
            whatever ids their clients choose. To share a chat, look its owner up from
            `Depends(requested_chat_id)`.
        prefix: The path of the routes. The default is also `useChat`'s.
        ai_sdk_version: The major version of `ai` in the page. `?version=` overrides it.
        start_options: More options of `Client.start_workflow`, such as `priority`.
    """
    router = APIRouter(prefix=prefix, route_class=_PlainTextRoute, tags=["Chat"])
    workflow_name = workflow_definition(workflow).name
    whose = Depends(owner)

    def open_chat(chat_owner: object, chat_id: str) -> RemoteChat:
        name = _owner_name(chat_owner)
        workflow_id = f"{workflow_name}:{quote(name, safe='@')}:{chat_id}"
        options = {**(start_options or {}), "id": workflow_id, "task_queue": task_queue}
        return RemoteChat(client, workflow, name, options)

    def version_of(asked: str | None) -> Version:
        return ai_sdk_version if asked is None else 6 if asked == "6" else 7

    @router.post("")
    async def send(post: UseChatPost, version: _Version = None, user: object = whose) -> Response:
        """Send a message, regenerate an answer or decide on approvals, and stream the answer."""
        chat = open_chat(user, post.id)
        reading = await chat.submit(post.plan)
        translation = AiSdkTranslation(reading.answer.id, version_of(version))
        return _AnswerResponse(chat, reading, translation)

    @router.post("/ag-ui", name=_AG_UI_ROUTE)
    async def run(post: AgUiPost, user: object = whose) -> Response:
        """An AG-UI run. Repeat its `runId` to resume it."""
        chat = open_chat(user, post.thread_id)
        reading = await chat.submit(post.plan)
        translation = AgUiTranslation(reading.answer.id, post.thread_id, post.run_id, post.given)
        return _AnswerResponse(chat, reading, translation)

    @router.get("/{chat_id}/stream")
    async def resume(
        chat_id: _ChatId, message: str | None = None, version: _Version = None, user: object = whose
    ) -> Response:
        """The running answer from its start, or 204. `message` names one, even if it is over."""
        chat = open_chat(user, chat_id)
        await chat.refresh()
        if (reading := chat.view.reading_of(message)) is None:
            return Response(status_code=204, headers={"cache-control": "no-store"})
        translation = AiSdkTranslation(reading.answer.id, version_of(version))
        return _AnswerResponse(chat, reading, translation)

    @router.post("/{chat_id}/stop", status_code=204)
    async def stop(chat_id: _ChatId, user: object = whose) -> None:
        """Stop the answer, if one is running or waiting. Closing its response does not."""
        await open_chat(user, chat_id).stop()

    @router.get("/{chat_id}")
    async def transcript(
        chat_id: _ChatId,
        protocol: Literal["ai-sdk", "ag-ui"] = "ai-sdk",
        turns: Annotated[int, Query(ge=1, le=MAX_TRANSCRIPT_TURNS)] = DEFAULT_TRANSCRIPT_TURNS,
        before: str | None = None,
        version: _Version = None,
        user: object = whose,
    ) -> Response:
        """The last `turns`, or those `before` a person's message. It needs no worker."""
        chat, as_ai_sdk = open_chat(user, chat_id), protocol == "ai-sdk"
        found = await _transcript(chat, as_ai_sdk, version_of(version), turns, before)
        return JSONResponse(found, headers={"cache-control": "no-store"})

    return router
