"""Reading a request's body: bounded while it arrives, in whatever encoding it was saved."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.requests import ClientDisconnect
from starlette.types import Receive

from ...engine.errors import Invalid, TooLarge
from ...engine.shapes import MIB
from .call import Call

MAX_BODY_BYTES = 4 * MIB
BODY_TIMEOUT_SECONDS = 120

# What parsing makes of JSON, in bytes of memory: for each byte, and for each of these characters.
# `[[],[],…]` grows 25 times. Strings are not told apart, so text full of them counts for too much.
PARSED_BYTES_PER_BYTE = 4
PARSED_BYTES_PER_MARK = {b"[": 64, b"{": 64, b":": 128, b",": 32}
# A route may take a body over the usual limit, but not one that parses to more than this.
MAX_PARSED_BYTES = 256 * MIB
# Up to this size, a body is not worth measuring.
SMALL_BODY_BYTES = 512
# A body that parses to this much can take a fifth of a second, which the event loop cannot spare.
SLOW_PARSED_BYTES = 16 * MIB

T = TypeVar("T")

# More threads would only take more turns from the loop.
_parser = ThreadPoolExecutor(max_workers=1, thread_name_prefix="parser")


def is_slow_to_parse(call: Call) -> bool:
    return call.held_bytes >= SLOW_PARSED_BYTES


async def parse_in_thread(parse: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_parser, parse)


async def read_body(call: Call, receive: Receive, max_bytes: int) -> bytes:
    """The call holds memory for it: its declared size until it is read, then its parsed size."""
    if call.connection.has_whole_body:
        # It came with the head, so there is nothing to time or to add up.
        message = await receive()
        if message["type"] != "http.request":
            raise _cut_short()
        body: bytes = message["body"]
        if len(body) > max_bytes:
            raise _too_large(max_bytes)
    else:
        body = await _read_parts(call, receive, max_bytes)
    if len(body) > SMALL_BODY_BYTES:
        call.hold(_parsed_bytes(body))
    return body


def _parsed_bytes(body: bytes) -> int:
    marks = sum(cost * body.count(mark) for mark, cost in PARSED_BYTES_PER_MARK.items())
    size = PARSED_BYTES_PER_BYTE * len(body) + marks
    if size > MAX_PARSED_BYTES and len(body) > MAX_BODY_BYTES:
        raise TooLarge(
            f"The body holds too many JSON values for one of more than {MAX_BODY_BYTES} bytes: "
            "send less at a time.",
            limit="request_body",
            max_bytes=MAX_BODY_BYTES,
        )
    return size


async def _read_parts(call: Call, receive: Receive, max_bytes: int) -> bytes:
    declared_bytes = int(call.headers.get(b"content-length", 0))
    if declared_bytes > max_bytes:
        raise _too_large(max_bytes)
    call.hold(declared_bytes)
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_TIMEOUT_SECONDS):
            while (message := await receive())["type"] == "http.request":
                body += message.get("body", b"")
                if len(body) > max_bytes:
                    raise _too_large(max_bytes)
                call.hold(max(declared_bytes, len(body)))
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
