"""Looking at concurrency and rate limits, and overriding them. An override takes an admin."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import datetime
from typing import TypedDict, Unpack

from tailrace.client.calls import listed
from tailrace.client.descriptions import Description, described
from tailrace.converter import Duration, wire_fields
from tailrace.transport import Transport, quote


@dataclass(kw_only=True)
class LimitDescription(Description):
    """A limit's numbers in force, and how much work is running and waiting under it."""

    key: str
    concurrency: int | None
    rate: int | None
    period: str | None
    overridden: bool
    paused_until: datetime | None
    running: int
    waiting: int
    recent_starts: int
    full: bool


class LimitOverride(TypedDict, total=False):
    """What is left out stays as it is, and None removes that part of the override."""

    concurrency: int | None
    rate: int | None
    period: Duration | None
    paused_until: datetime | None


class Limits:
    """The limits of a namespace, as `client.limits`."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def list(self) -> AsyncIterator[LimitDescription]:
        """The limits that have work, recent starts or an override, by key."""
        return listed(self._transport, "limits", "limits", LimitDescription, {})

    async def describe(self, key: str) -> LimitDescription:
        """Describe a limit.

        Args:
            key: The limit's key. One that is not in use has nothing running or waiting.
        """
        return described(await self._transport.get(f"limits/{quote(key)}"), LimitDescription)

    async def override(self, key: str, **fields: Unpack[LimitOverride]) -> LimitDescription:
        """Replace the numbers that work brings, or pause the limit. Waiting work obeys at once.

        Args:
            key: The limit's key.
            **fields: `concurrency` is how many may run at once, and `rate` how many may start
                within any `period`. Nothing starts before `paused_until`, which needs a time zone.
        """
        body = dict.fromkeys(fields) | wire_fields(**fields)
        return described(await self._transport.post(f"limits/{quote(key)}", body), LimitDescription)

    async def remove_override(self, key: str) -> LimitDescription:
        """Go back to the numbers that work brings, and end any pause.

        Args:
            key: The limit's key.
        """
        answer = await self._transport.call("DELETE", f"limits/{quote(key)}")
        return described(answer, LimitDescription)
