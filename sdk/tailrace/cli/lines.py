"""Standard input as lines, as they come, without blocking the event loop."""

import asyncio
import codecs
import os
import sys
from collections.abc import AsyncIterator

from tailrace.cli.arguments import UsageError

READ_BYTES = 64 * 1024
# No request body may be larger.
MAX_LINE_CHARACTERS = 4 * 1024 * 1024


async def _read(descriptor: int) -> bytes:
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    try:
        loop.add_reader(descriptor, readable.set)
    except OSError:
        # A file cannot be watched, and never makes its reader wait.
        readable.set()
    try:
        await readable.wait()
    finally:
        loop.remove_reader(descriptor)
    return os.read(descriptor, READ_BYTES)


async def input_lines() -> AsyncIterator[str]:
    """Reads UTF-8, or the UTF-16 that PowerShell writes. A line ends in LF or CRLF."""
    descriptor = sys.stdin.fileno()
    chunk = await _read(descriptor)
    is_wide = chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # Bad bytes become surrogates, so that the line that has them can be named.
    decoder = codecs.getincrementaldecoder("utf-16" if is_wide else "utf-8-sig")("surrogateescape")
    rest = ""
    while chunk:
        *lines, rest = (rest + decoder.decode(chunk)).split("\n")
        for line in lines:
            yield line.removesuffix("\r")
        if len(rest) > MAX_LINE_CHARACTERS:
            raise UsageError(f"a line is longer than {MAX_LINE_CHARACTERS} characters")
        chunk = await _read(descriptor)
    if rest := rest + decoder.decode(b"", final=True):
        yield rest.removesuffix("\r")
