"""Waiting on conditions. The limit is generous because it only ever ends a failing test."""

import asyncio
import inspect
import time

PATIENCE_SECONDS = 30
POLL_SECONDS = 0.02


def eventually(condition, timeout=PATIENCE_SECONDS):
    """Calls `condition` until it returns something truthy. A failed assertion means "not yet"."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            value = condition()
            assert value, f"still {value!r} after {timeout} s"
            return value
        except AssertionError:
            if time.monotonic() > deadline:
                raise
        time.sleep(POLL_SECONDS)


async def eventually_async(condition, timeout=PATIENCE_SECONDS):
    """The same without blocking the event loop. `condition` may return an awaitable."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            value = condition()
            value = await value if inspect.isawaitable(value) else value
            assert value, f"still {value!r} after {timeout} s"
            return value
        except AssertionError:
            if time.monotonic() > deadline:
                raise
        await asyncio.sleep(POLL_SECONDS)
