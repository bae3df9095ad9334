"""Tells the other nodes of a database that something changed, by LISTEN and NOTIFY.

A hint may be lost, repeated or late, so nothing may depend on one for more than speed. A node does
not hear its own hints. It sends itself an empty one as a probe, by the path that real ones take:
that finds a listening connection that hangs, and a pooler that swallows notifications.
"""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from contextlib import suppress

from ..engine.errors import Unavailable
from .connector import DRIVER_ERRORS, Connection, Connector, Unreachable
from .database import Database
from .statements import statement

logger = logging.getLogger(__name__)

CHANNEL = "tailrace_hints"
SENDER_LENGTH = 12
# PostgreSQL takes payloads under 8,000 bytes, and the sender's name needs some of them.
MAX_HINT_BYTES = 7900
PROBE_INTERVAL_SECONDS = 3.0
PROBE_TIMEOUT_SECONDS = 2.0
PEER_SILENCE_SECONDS = PROBE_INTERVAL_SECONDS + PROBE_TIMEOUT_SECONDS
RECONNECT_DELAY_SECONDS = 0.5
DEAF_RETRY_SECONDS = 30.0


class HintLine:
    def __init__(
        self, database: Database, on_hint: Callable[[str], None], on_reconnect: Callable[[], None]
    ) -> None:
        self._database = database
        self._on_hint = on_hint
        self._on_reconnect = on_reconnect
        self._connector = Connector(database.listen_url, application_name="tailrace-listen")
        self._sender = secrets.token_hex(SENDER_LENGTH // 2)
        self._echo = asyncio.Event()
        self._has_warned = False
        self._peers_until = 0.0
        self.is_listening = False

    @property
    def is_alone(self) -> bool:
        """No other node's probe has been heard of late, so a hint would reach nobody."""
        return self.is_listening and time.monotonic() > self._peers_until

    async def send(self, payloads: list[str]) -> None:
        """Sends hints of 1 to `MAX_HINT_BYTES` bytes. Drops them if the database is down."""
        with suppress(Unavailable):
            await self._notify(payloads)

    async def run(self) -> None:
        """Listens for ever. `on_reconnect` is called each time that listening begins."""
        while True:
            delay_seconds = RECONNECT_DELAY_SECONDS
            try:
                if not await self._listen():
                    self._warn("its probe never arrived")
                    delay_seconds = DEAF_RETRY_SECONDS
            except Unreachable as error:
                if await self._database.is_ready():
                    self._warn(str(error))
            except (Unavailable, *DRIVER_ERRORS):
                logger.debug("the listening connection was lost")
            await asyncio.sleep(delay_seconds)

    async def _listen(self) -> bool:
        """Listens until the connection fails, and says whether it ever worked."""
        connection = await self._connector.connect()
        closed = asyncio.Event()
        connection.add_termination_listener(lambda _: closed.set())
        try:
            async with asyncio.timeout(PROBE_TIMEOUT_SECONDS):
                await connection.add_listener(CHANNEL, self._receive)
            if not await self._probe():
                await self._stop_listening(connection)
                return False
            if self._has_warned:
                logger.info("hints arrive again")
            self.is_listening, self._has_warned = True, False
            self._peers_until = time.monotonic() + PEER_SILENCE_SECONDS
            self._on_reconnect()
            while not await _is_set_within(closed, PROBE_INTERVAL_SECONDS):
                if not await self._probe():
                    logger.warning("the listening connection hangs, so it is being replaced")
                    break
            return True
        finally:
            self.is_listening = False
            connection.terminate()

    async def _stop_listening(self, connection: Connection) -> None:
        """Leaves no LISTEN on a pooler's session. Raises if the connection was merely lost."""
        await connection.execute("UNLISTEN *", timeout=PROBE_TIMEOUT_SECONDS)

    async def _probe(self) -> bool:
        self._echo.clear()
        await self._notify([""])
        return await _is_set_within(self._echo, PROBE_TIMEOUT_SECONDS)

    async def _notify(self, payloads: list[str]) -> None:
        signed = [self._sender + payload for payload in payloads]
        async with self._database.connection() as connection:
            await connection.execute(statement("send_hints"), CHANNEL, signed)

    def _receive(self, connection: object, pid: int, channel: str, payload: object) -> None:
        text = str(payload)
        if text.startswith(self._sender):
            self._echo.set()
            return
        self._peers_until = time.monotonic() + PEER_SILENCE_SECONDS
        if hint := text[SENDER_LENGTH:]:
            self._on_hint(hint)

    def _warn(self, cause: str) -> None:
        if not self._has_warned:
            logger.warning(
                "hints do not arrive, so this node polls and sees other nodes' writes up to a "
                "second late; behind a pooler, set --listen-database-url to PostgreSQL itself",
                extra={"cause": cause},
            )
        self._has_warned = True


async def _is_set_within(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()
