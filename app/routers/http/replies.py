"""Plain JSON replies, written straight to ASGI."""

from collections.abc import Iterable

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from ...engine.errors import Refusal
from .errors import encode_problem, headers_of, status_of

_JSON = (b"content-type", b"application/json")
# A cache may otherwise keep a 200, 404, 405, 410 or 501 for as long as it likes.
NO_STORE = (b"cache-control", b"no-store")


async def send_json(
    send: Send, body: bytes, status: int = 200, extra: Iterable[tuple[bytes, bytes]] = ()
) -> None:
    headers = [_JSON, NO_STORE, (b"content-length", b"%d" % len(body)), *extra]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})


async def send_refusal(scope: Scope, send: Send, refusal: Refusal) -> None:
    headers = headers_of(refusal)
    # A client that waits for `100 Continue` now sends no body, and its next request would be
    # taken for one.
    if scope.get("http_version") == "1.1" and b"expect" in dict(scope["headers"]):
        headers.append((b"connection", b"close"))
    await send_json(send, encode_problem(refusal), status_of(refusal), headers)


class Refusing(Response):
    """`send_refusal`, for where FastAPI wants a response."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(status_code=status_of(refusal))
        self._refusal = refusal

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send_refusal(scope, send, self._refusal)
