"""What idle readers cost, and whether they hold up a shutdown."""

import asyncio
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

from bench.drivers.tailrace import NAMESPACE
from bench.lab import Lab, Node, Site
from bench.measure import BODY, Sample, expect, together
from bench.report import Report, at_most
from bench.usage import cpu_seconds, resident_megabytes

READERS = 10_000
STREAMS = 1000
MAX_CONNECTING = 100
# With the default length of a run this is 15 s, in which each reader is sent one comment.
IDLE_RUN_LENGTHS = 6
MAX_EXIT_SECONDS = 30


async def connect(node: Node, paths: list[str], sockets: ExitStack) -> list[asyncio.StreamReader]:
    """Bare sockets on event streams, so that no client's parsing is measured."""
    address = urlsplit(node.url)
    turns = asyncio.Semaphore(MAX_CONNECTING)

    async def connect_one(path: str) -> asyncio.StreamReader:
        async with turns:
            reader, writer = await asyncio.open_connection(address.hostname, address.port)
            sockets.callback(writer.close)
            target = f"/api/v1/namespaces/{NAMESPACE}/{path}"
            writer.write(f"GET {target} HTTP/1.1\r\nHost: {address.netloc}\r\n\r\n".encode())
            expect("the status", await reader.readline(), b"HTTP/1.1 200 OK\r\n")
            return reader

    return await together(map(connect_one, paths))


async def _hold_readers(lab: Lab, site: Site) -> Sample:
    streams = [site.client.stream(f"idle-{n}") for n in range(lab.plan.size(STREAMS))]
    await together(stream.create() for stream in streams)
    paths = [f"{it.path}/records/sse?start=tail" for it in streams] * (READERS // STREAMS)
    async with lab.node("--database-url", site.database_url) as node:
        with ExitStack() as sockets:
            readers = await connect(node, paths, sockets)
            await lab.settle()
            roles = {"server": [node.child.pid]}
            idle_seconds = lab.plan.seconds * IDLE_RUN_LENGTHS
            before = cpu_seconds(roles)["server"]
            await asyncio.sleep(idle_seconds)
            sample = {
                "cpu_percent": (cpu_seconds(roles)["server"] - before) / idle_seconds * 100,
                "server_mb": resident_megabytes(node.child.pid),
            }
            # A record for each shows that none was dropped.
            await together(stream.append(BODY) for stream in streams)
            await together(reader.readuntil(BODY.encode()) for reader in readers)
            start = time.monotonic()
            await node.child.stop(MAX_EXIT_SECONDS)
            return sample | {"exit_seconds": time.monotonic() - start}


async def idle_readers(lab: Lab, report: Report) -> None:
    async with lab.site() as site:
        [samples] = await lab.interleave(lambda: _hold_readers(lab, site))
    title = "10,000 idle SSE readers"
    report.amount(f"{title}: the server's memory", "server_mb", samples, at_most(500))
    report.amount(f"{title}: share of a core", "cpu_percent", samples, at_most(5))
    report.amount(f"{title}: from SIGTERM to exit", "exit_seconds", samples, at_most(5))
