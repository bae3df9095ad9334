"""Receives the server's signed posts about a stream of shipments."""

import asyncio

from aiohttp import web
from pipeline import Shipment
from standardwebhooks import Webhook, WebhookVerificationError

from tailrace import Stream


class Receiver:
    """A post only hints that there is news, and hints may be merged or repeated.

    So each one is answered by reading on from an offset, which a real receiver would store.
    """

    def __init__(self, shipments: Stream[Shipment], secret: str) -> None:
        self.done = asyncio.Event()
        self._shipments = shipments
        self._verifier = Webhook(secret)
        self._next_offset = 0
        self._reading = asyncio.Lock()

    async def receive(self, request: web.Request) -> web.Response:
        try:
            self._verifier.verify(await request.read(), dict(request.headers))
        except (WebhookVerificationError, ValueError):
            return web.Response(status=401, text="The signature is missing, wrong or too old.")
        async with self._reading:
            await self._catch_up()
        return web.Response(status=204)

    async def _catch_up(self) -> None:
        while not self.done.is_set():
            page = await self._shipments.poll(from_offset=self._next_offset)
            for record in page.records:
                if record.kind == "data":
                    print(f"webhook: order {record.body.order_id}, {record.body.outcome}")
            self._next_offset = page.next_offset
            if page.done:
                self.done.set()
            if not page.records:
                return
