"""Plain JSON replies, written straight to ASGI."""

from collections.abc import Iterable

from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from ...engine.errors import Refusal
from ...engine.shapes import KIB
from .call import Call
from .errors import encode_problem, headers_of, status_of

# A reply is handed to the server this much at a time, which is all that it then buffers.
PART_BYTES = 64 * KIB

_JSON = (b"content-type", b"application/json")
# A cache may otherwise keep a 200, 404, 405, 410 or 501 for as long as it likes.
NO_STORE = (b"cache-control", b"no-store")


def _head(status: int, body: bytes, extra: Iterable[tuple[bytes, bytes]] = ()) -> Message:
    headers = [_JSON, NO_STORE, (b"content-length", b"%d" % len(body)), *extra]
    return {"type": "http.response.start", "status": status, "headers": headers}


async def send_reply(call: Call, send: Send, body: bytes) -> None:
    """A large one counts against the node's memory until the client has taken it."""
    if len(body) <= PART_BYTES:
        call.has_replied = True
        await send(_head(200, body))
        await send({"type": "http.response.body", "body": body})
        return
    call.hold(len(body))
    call.has_replied = True
    if not await call.connection.send_part(send, _head(200, body), call.stall_seconds):
        return
    for start in range(0, len(body), PART_BYTES):
        end = start + PART_BYTES
        part = {"type": "http.response.body", "body": body[start:end], "more_body": end < len(body)}
        if not await call.connection.send_part(send, part, call.stall_seconds):
            return


async def send_refusal(scope: Scope, send: Send, refusal: Refusal) -> None:
    headers = headers_of(refusal)
    # A client that waits for `100 Continue` now sends no body, and its next request would be
    # taken for one.
    if scope.get("http_version") == "1.1" and b"expect" in dict(scope["headers"]):
        headers.append((b"connection", b"close"))
    body = encode_problem(refusal)
    await send(_head(status_of(refusal), body, headers))
    await send({"type": "http.response.body", "body": body})


class Refusing(Response):
    """`send_refusal`, for where FastAPI wants a response."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(status_code=status_of(refusal))
        self._refusal = refusal

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send_refusal(scope, send, self._refusal)
