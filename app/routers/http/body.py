"""Reading a request's body: bounded while it arrives, in whatever encoding it was saved."""

import asyncio
import json

from starlette.types import Receive

from ...engine.errors import Invalid, TooLarge
from ...engine.shapes import MIB
from .call import Call

MAX_BODY_BYTES = 4 * MIB
BODY_TIMEOUT_SECONDS = 120


async def read_body(call: Call, receive: Receive) -> bytes:
    if not call.connection.cycle.more_body:
        # All of it came with the head, so there is nothing to time or to add up.
        message = await receive()
        if not message.get("more_body", True):
            body: bytes = message["body"]
            return body
        return await _read_rest(call, receive, message.get("body", b""))
    return await _read_rest(call, receive, b"")


async def _read_rest(call: Call, receive: Receive, start: bytes) -> bytes:
    if int(call.headers.get(b"content-length", 0)) > MAX_BODY_BYTES:
        raise _too_large()
    body = bytearray(start)
    try:
        async with asyncio.timeout(BODY_TIMEOUT_SECONDS):
            while (message := await receive())["type"] == "http.request":
                body += message["body"]
                if len(body) > MAX_BODY_BYTES:
                    raise _too_large()
                if not message["more_body"]:
                    return bytes(body)
    except TimeoutError:
        raise Invalid(f"The body did not arrive within {BODY_TIMEOUT_SECONDS} s.") from None
    raise Invalid("The connection closed before the body had arrived.")


def _too_large() -> TooLarge:
    return TooLarge(
        f"A request body may be at most {MAX_BODY_BYTES} bytes: send less at a time.",
        limit="request_body",
        max_bytes=MAX_BODY_BYTES,
    )


def as_utf8(body: bytes) -> bytes:
    """JSON without a byte order mark, from UTF-8, UTF-16 or UTF-32. An empty body is `{}`."""
    if body.startswith(b'{"'):
        return body
    encoding = json.detect_encoding(body)
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError as error:
        raise Invalid(
            f"The body is not valid {encoding.upper()} at byte {error.start}: "
            "send it as UTF-8, uncompressed."
        ) from None
    return text.encode() if text.strip() else b"{}"
