"""Plain JSON replies, written straight to ASGI."""

from collections.abc import Iterable

from starlette.types import Send

from ...engine.errors import Refusal
from .errors import encode_problem, headers_of, status_of

_JSON = (b"content-type", b"application/json")


async def send_json(
    send: Send, body: bytes, status: int = 200, extra: Iterable[tuple[bytes, bytes]] = ()
) -> None:
    headers = [_JSON, (b"content-length", b"%d" % len(body)), *extra]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})


async def send_refusal(send: Send, refusal: Refusal) -> int:
    status = status_of(refusal)
    await send_json(send, encode_problem(refusal), status, headers_of(refusal))
    return status


async def send_no_content(send: Send, headers: Iterable[tuple[bytes, bytes]] = ()) -> None:
    await send({"type": "http.response.start", "status": 204, "headers": headers})
    await send({"type": "http.response.body"})
