"""Starts a pipeline, registers a webhook for its shipments, and places five orders."""

import asyncio
import base64
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from pipeline import Order, Pipeline, Progress, Shipment
from webhook import Receiver

from tailrace import Client

ITEMS = ["book", "lamp", "unicorn", "kettle", "chair"]


@asynccontextmanager
async def serving(receiver: Receiver) -> AsyncIterator[str]:
    """Gives the receiver's URL, on any free port."""
    app = web.Application()
    app.router.add_post("/shipments", receiver.receive)
    runner = web.AppRunner(app)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/shipments"
    finally:
        await runner.cleanup()


async def main() -> None:
    name = f"orders-{secrets.token_hex(4)}"
    secret = f"whsec_{base64.b64encode(secrets.token_bytes(24)).decode()}"
    async with Client() as client:
        orders = await client.create_stream(name)
        pipeline = await client.start_workflow(
            Pipeline.run, Progress(name), id=name, task_queue="orders"
        )
        receiver = Receiver(pipeline.stream("shipments", body_type=Shipment), secret)
        async with serving(receiver) as url:
            # Every stream has a channel, which the server notifies of each append and of the close.
            await pipeline.channel("stream/shipments").register(url, secret=secret)
            for number, item in enumerate(ITEMS, 1):
                await orders.append(Order(id=f"A{number}", item=item))
            await orders.close()
            await receiver.done.wait()
        runs = await client.count_workflows(f"WorkflowId = '{name}'")
        print(f"{await pipeline.result()} of {len(ITEMS)} orders shipped, in {runs} runs")


if __name__ == "__main__":
    asyncio.run(main())
