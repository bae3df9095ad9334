"""How the loops of the quick lane take turns, so that only one at a time runs a batch's rules."""

import asyncio
from collections.abc import Container

from ..engine.transaction import Need


class Relay:
    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.writing: list[Turn] = []
        """The batches whose rules have run, until they end."""

    def turn(self) -> "Turn":
        return Turn(self)


class Turn:
    """One batch. The next may begin at `hand_on`, or else when this context ends."""

    def __init__(self, relay: Relay) -> None:
        self._relay = relay
        self.rows: Container[Need] = ()
        self.ended = asyncio.Event()

    def hand_on(self, rows: Container[Need]) -> None:
        self.rows = rows
        if self not in self._relay.writing:
            self._relay.writing.append(self)
            self._relay.lock.release()

    async def __aenter__(self) -> "Turn":
        await self._relay.lock.acquire()
        return self

    async def __aexit__(self, *_: object) -> None:
        if self in self._relay.writing:
            self._relay.writing.remove(self)
        else:
            self._relay.lock.release()
        self.ended.set()
