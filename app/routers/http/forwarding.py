"""Passing a call on to the cluster where its namespace is active, and relaying the reply."""

import asyncio
from datetime import timedelta
from typing import Any

from starlette.types import Scope, Send

from ...engine.errors import Exhausted, Unavailable
from .call import Call
from .connection import AsgiConnection
from .errors import Problem
from .paths import raw_route_path

_FORWARDED = "tailrace-forwarded"
_TRANSIENT: dict[int, type[Exhausted | Unavailable]] = {429: Exhausted, 503: Unavailable}
_REQUEST_HEADERS = ("authorization", "last-event-id")
_REPLY_HEADERS = frozenset(
    {
        b"content-type",
        b"content-length",
        b"cache-control",
        b"x-accel-buffering",
        b"www-authenticate",
    }
)


def was_forwarded(call: Call) -> bool:
    return _FORWARDED.encode() in call.headers


async def forward(call: Call, scope: Scope, body: bytes, send: Send) -> int:
    if was_forwarded(call):
        raise Unavailable(
            f"The clusters disagree on where the namespace {call.namespace.name!r} is active: "
            "give it the same active_cluster on each."
        )
    # The relay touches no database, so unlike a handler it can simply be cancelled.
    relay = asyncio.create_task(_relay(call, scope, body, send))
    endings: list[asyncio.Future[Any]] = [relay, call.hangup]
    try:
        await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
    finally:
        finished = not relay.cancel()
    if not finished:
        raise Unavailable("This server is shutting down: call again, with the same ids.")
    return relay.result()


async def _relay(call: Call, scope: Scope, body: bytes, send: Send) -> int:
    headers = {
        name: value.decode("latin-1")
        for name in _REQUEST_HEADERS
        if (value := call.headers.get(name.encode()))
    }
    headers[_FORWARDED] = "1"
    target = (raw_route_path(scope) + b"?" + scope["query_string"]).decode("latin-1")
    async with call.node.peers.call(
        call.namespace, scope["method"], target, headers, body
    ) as reply:
        if reply.status in _TRANSIENT and reply.content_type == "application/json":
            raise _refusal(reply.status, await reply.read(), reply.headers.get("retry-after", ""))
        # Otherwise the last bytes before a break would still be here, and be dropped with it.
        if not isinstance(call.connection, AsgiConnection):
            call.connection.track_unsent()
        headers_sent = [(name.lower(), value) for name, value in reply.raw_headers]
        kept = [pair for pair in headers_sent if pair[0] in _REPLY_HEADERS]
        await send({"type": "http.response.start", "status": reply.status, "headers": kept})
        call.has_replied = True
        async for data in reply.content.iter_any():
            async with asyncio.timeout(call.stall_seconds):
                await send({"type": "http.response.body", "body": data, "more_body": True})
        await send({"type": "http.response.body"})
        return reply.status


def _refusal(status: int, body: bytes, retry_after: str) -> Exhausted | Unavailable:
    """A peer's transient error as our own, so that an SSE reader gets it as an event."""
    try:
        problem = Problem.model_validate_json(body)
    except ValueError:
        return Unavailable("The namespace's active cluster is not available: try again.")
    wait = timedelta(seconds=int(retry_after)) if retry_after.isdecimal() else None
    return _TRANSIENT[status](
        problem.message, reason=problem.reason, retry_after=wait, **problem.details
    )
