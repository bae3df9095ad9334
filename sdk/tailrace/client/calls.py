"""Patterns that the client's calls share."""

import os
from collections.abc import AsyncIterator
from typing import Any

from tailrace.client.descriptions import DescriptionT, described
from tailrace.transport import Fields, Transport

# Under the 60 s after which many proxies drop a quiet request.
LONG_POLL_SECONDS = 30


def new_request_id() -> str:
    return os.urandom(16).hex()


def given_or_new_id(given: str | None) -> str:
    """An empty id is left for the server to refuse: a new one would hide the caller's mistake."""
    return new_request_id() if given is None else given


async def listed(
    transport: Transport, path: str, key: str, shape: type[DescriptionT], query: Fields
) -> AsyncIterator[DescriptionT]:
    """Every item of a paged list. A page is fetched when the one before it is used up."""
    token = None
    while True:
        page: dict[str, Any] = await transport.get(path, {**query, "next_page_token": token})
        for item in page[key]:
            yield described(item, shape)
        if not (token := page["next_page_token"]):
            return
