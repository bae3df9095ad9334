"""Reading a request's body: bounded while it arrives, in whatever encoding it was saved."""

import asyncio
import json

from starlette.requests import ClientDisconnect
from starlette.types import Receive

from ...engine.errors import Invalid, TooLarge
from ...engine.shapes import MIB
from .call import Call

MAX_BODY_BYTES = 4 * MIB
BODY_TIMEOUT_SECONDS = 120


async def read_body(call: Call, receive: Receive, max_bytes: int) -> bytes:
    declared_bytes = int(call.headers.get(b"content-length", 0))
    if declared_bytes > max_bytes:
        raise _too_large(max_bytes)
    if call.connection.has_whole_body:
        # It came with the head, so there is nothing to time or to add up.
        message = await receive()
        if message["type"] != "http.request":
            raise _cut_short()
        start: bytes = message["body"]
        if not message["more_body"]:
            return start
    else:
        start = b""
    body = bytearray(start)
    try:
        async with asyncio.timeout(BODY_TIMEOUT_SECONDS):
            while (message := await receive())["type"] == "http.request":
                body += message.get("body", b"")
                if len(body) > max_bytes:
                    raise _too_large(max_bytes)
                if not message.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        raise Invalid(f"The body did not arrive within {BODY_TIMEOUT_SECONDS} s.") from None
    except ClientDisconnect:
        pass
    raise _cut_short()


def _cut_short() -> Invalid:
    return Invalid("The connection closed before the body had arrived.")


def _too_large(max_bytes: int) -> TooLarge:
    return TooLarge(
        f"A request body may be at most {max_bytes} bytes: send less at a time.",
        limit="request_body",
        max_bytes=max_bytes,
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
