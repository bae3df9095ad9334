"""Floods that would each take a node to a gigabyte if nothing bounded them.

Each gets a new node, while a bystander in the same namespace keeps appending.
"""

import asyncio
import json
import socket
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from urllib.parse import urlsplit

import aiohttp

from bench.drivers.tailrace import NAMESPACE
from bench.lab import Lab, Site
from bench.measure import BODY, Sample, expect, fresh_id, percentiles, together
from bench.processes import HOST
from bench.report import Report, at_most
from bench.usage import peak_megabytes

MIB = 1024 * 1024
ROOT_PATH = f"/api/v1/namespaces/{NAMESPACE}"
SAMPLE_SECONDS = 0.02
# How long a flood's connections stay open once all of it is sent.
HOLD_SECONDS = 3.0
SMALL_WINDOW_BYTES = 4096


class Flood:
    def __init__(self, lab: Lab, site: Site, session: aiohttp.ClientSession) -> None:
        self.size = lab.plan.size
        self.site = site
        self.statuses: Counter[int] = Counter()
        self.connections = AsyncExitStack()
        self._session = session

    async def post(self, path: str, body: bytes) -> int:
        async with self._session.post(f"{ROOT_PATH}/{path}", data=body) as response:
            await response.read()
            return response.status

    async def count(self, path: str, body: bytes) -> None:
        self.statuses[await self.post(path, body)] += 1

    async def fill_stream(self) -> str:
        stream = await self.site.client.create_stream(fresh_id())
        for _ in range(5):
            body = json.dumps({"records": [{"body": "x" * 100_000}] * 10}).encode()
            expect("the append's status", await self.post(f"{stream.path}/records", body), 200)
        return stream.path

    async def send_and_stall(self, *parts: bytes) -> None:
        """Reads no more than the first reply's status, and leaves the connection open."""
        loop = asyncio.get_running_loop()
        connection = self.connections.enter_context(socket.socket())
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, SMALL_WINDOW_BYTES)
        connection.setblocking(False)
        await loop.sock_connect(connection, (HOST, urlsplit(self.site.node.url).port))
        with suppress(TimeoutError, ConnectionError):
            async with asyncio.timeout(2 * HOLD_SECONDS):
                for part in parts:
                    await loop.sock_sendall(connection, part)
        with suppress(TimeoutError, ConnectionError):
            async with asyncio.timeout(2 * HOLD_SECONDS):
                if line := await loop.sock_recv(connection, len("HTTP/1.1 200")):
                    self.statuses[int(line[-3:])] += 1


def _head(method: str, path: str, body_bytes: int = 0) -> bytes:
    headers = f"Host: {HOST}\r\nContent-Length: {body_bytes}\r\n"
    return f"{method} {ROOT_PATH}/{path} HTTP/1.1\r\n{headers}\r\n".encode()


def _repeated(item: bytes, count: int) -> bytes:
    return b"[" + b",".join([item] * count) + b"]"


async def invalid_bodies(flood: Flood) -> None:
    unknown = json.dumps({f"{it:x}": 0 for it in range(flood.size(350_000))}).encode()
    for body in (
        b'{"records":' + _repeated(b"{}", flood.size(1_300_000)) + b"}",
        b'{"records":' + _repeated(b'{"body":0}', flood.size(370_000)) + b"}",
        unknown,
    ):
        await flood.count("streams/bystander/records", body)


async def nested_payloads(flood: Flood) -> None:
    payload = _repeated(b"[]", flood.size(690_000))
    body = b'{"workflow_type":"W","task_queue":"q","input":' + payload + b"}"
    for _ in range(3):
        await together(flood.count(f"workflows/{fresh_id()}", body) for _ in range(30))


async def unfinished_uploads(flood: Flood) -> None:
    head, body = _head("POST", "streams/bystander/records", 4 * MIB), b" " * (4 * MIB - 1)
    await together(flood.send_and_stall(head, body) for _ in range(flood.size(300)))


async def unread_pages(flood: Flood) -> None:
    request = _head("GET", f"{await flood.fill_stream()}/records?max_bytes={4 * MIB}")
    await together(flood.send_and_stall(request) for _ in range(flood.size(200)))


async def unread_event_streams(flood: Flood) -> None:
    request = _head("GET", f"{await flood.fill_stream()}/records/sse")
    await together(flood.send_and_stall(request) for _ in range(flood.size(500)))


async def pipelined_requests(flood: Flood) -> None:
    request = _head("GET", "streams/bystander")
    await flood.send_and_stall(request * (flood.size(40_000_000) // len(request)))


FLOODS: dict[str, Callable[[Flood], Awaitable[None]]] = {
    "4 MB bodies of empty records, tiny records or unknown fields": invalid_bodies,
    "30 starts at once, with 2 MB of `[[],[],…]` each, three times": nested_payloads,
    "300 uploads that stop one byte short of 4 MiB": unfinished_uploads,
    "200 pages of 4 MiB that are never read": unread_pages,
    "500 event streams of 5 MB that are never read": unread_event_streams,
    "40 MB of pipelined requests": pipelined_requests,
}


async def _withstand(lab: Lab, send: Callable[[Flood], Awaitable[None]]) -> tuple[Sample, str]:
    connector = aiohttp.TCPConnector(limit=0)
    async with (
        lab.site() as site,
        aiohttp.ClientSession(site.node.url, connector=connector) as session,
    ):
        flood, pid = Flood(lab, site, session), site.node.child.pid
        await site.client.create_stream("bystander")
        append = json.dumps({"records": [{"body": BODY}]}).encode()
        latencies: list[float] = []

        async def stand_by() -> None:
            while True:
                start = time.monotonic()
                status = await flood.post("streams/bystander/records", append)
                expect("the bystander's status", status, 200)
                latencies.append(time.monotonic() - start)
                await asyncio.sleep(SAMPLE_SECONDS)

        async with flood.connections, asyncio.TaskGroup() as group:
            bystander = group.create_task(stand_by())
            await send(flood)
            await asyncio.sleep(0.1 if lab.plan.is_quick else HOLD_SECONDS)
            bystander.cancel()
        answers = ", ".join(f"{count} with {it}" for it, count in sorted(flood.statuses.items()))
        return {"peak_mb": peak_megabytes(pid), **percentiles(latencies)}, answers


async def floods(lab: Lab, report: Report) -> None:
    for title, send in FLOODS.items():
        sample, answers = await _withstand(lab, send)
        report.amount(f"Peak memory under {title}", "peak_mb", [sample], at_most(500))
        report.amount("A bystander's append meanwhile, 99th percentile", "p99_ms", [sample])
        report.note(f"Answered under {title}: {answers}.")
