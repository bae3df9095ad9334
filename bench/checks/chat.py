"""What translating a stream for chat clients adds to a token's way from writer to reader."""

import asyncio
import itertools
from contextlib import ExitStack
from functools import partial

from bench.checks.readers import connect
from bench.lab import Lab, Site
from bench.measure import Sample, closed_loop, fresh_id, together
from bench.report import Report, at_most

ROUTES = ("sse", "ai-sdk", "ag-ui")
MANY_READERS = 100


async def _tokens(lab: Lab, site: Site, route: str, reader_count: int) -> Sample:
    """One token at a time, each timed from its append until every reader has it."""
    stream = await site.client.create_stream(fresh_id())
    numbers = itertools.count()
    with ExitStack() as sockets:
        readers = await connect(
            site.node, [f"{stream.path}/records/{route}"] * reader_count, sockets
        )

        async def deliver() -> None:
            token = f" word{next(numbers)}."
            chunk = {"type": "text-delta", "id": "1", "delta": token}
            appending = asyncio.create_task(stream.append(chunk))
            await together(reader.readuntil(token.encode()) for reader in readers)
            await appending

        return await closed_loop([deliver], lab.plan.window(site.roles))


async def chat_routes(lab: Lab, report: Report) -> None:
    async with lab.site() as site:
        for count, target in ((1, at_most(1.2)), (lab.plan.size(MANY_READERS), None)):
            turns = [partial(_tokens, lab, site, route, count) for route in ROUTES]
            plain, *translated = await lab.interleave(*turns)
            readers = "one reader" if target else f"{MANY_READERS} readers"
            for route, samples in zip(ROUTES[1:], translated, strict=True):
                title = f"A token to {readers} of `/records/{route}`, against `/records/sse`"
                report.ratio(title, "p50_ms", samples, plain, target)
