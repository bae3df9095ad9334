"""What the server itself costs: to start, to keep, and for each request."""

import json
import os
import sys
import tempfile
import time
from collections import Counter
from functools import partial

import aiohttp

from bench.drivers.tailrace import NAMESPACE
from bench.lab import Lab
from bench.measure import BODY, Sample, closed_loop, expect, fresh_id, together
from bench.processes import HOST, free_port
from bench.report import Report, at_least, at_most
from bench.usage import megabytes, resident_megabytes

CONNECTIONS = 64
APPEND = json.dumps({"records": [{"body": BODY}]}).encode()
UVICORN_FLAGS = ("--loop=uvloop", "--http=httptools", "--no-access-log", "--no-proxy-headers")


async def start_once(lab: Lab) -> Sample:
    start = time.monotonic()
    async with lab.node("--data-dir", tempfile.mkdtemp(dir=lab.scratch)) as node:
        ready_seconds = time.monotonic() - start
        await lab.settle()
        return {
            "ready_seconds": ready_seconds,
            "server_mb": resident_megabytes(node.child.pid),
            "total_mb": megabytes("server", [node.child.pid]),
        }


async def startup(lab: Lab, report: Report) -> None:
    [samples] = await lab.interleave(partial(start_once, lab))
    report.amount("Ready, on an empty folder", "ready_seconds", samples, at_most(5))
    report.amount("The idle server's memory", "server_mb", samples, at_most(120))
    report.amount("The same with its PostgreSQL", "total_mb", samples)


async def overhead(lab: Lab, report: Report) -> None:
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "bench.checks.stock_app:app", *UVICORN_FLAGS]
    answered: Counter[str] = Counter()
    async with (
        lab.spawn("stock", *command, "--host", HOST, "--port", port) as stock,
        lab.site() as site,
        aiohttp.ClientSession(headers={"Content-Type": "application/json"}) as session,
    ):

        async def post(url: str) -> None:
            async with session.post(url, data=APPEND, raise_for_status=True) as response:
                await response.read()
            answered[url] += 1

        await stock.wait_for_http(f"http://{HOST}:{port}/openapi.json")
        streams = await together(site.client.create_stream(fresh_id()) for _ in range(CONNECTIONS))
        urls = [
            f"{site.node.url}/api/v1/namespaces/{NAMESPACE}/{it.path}/records" for it in streams
        ]
        appends = [partial(post, url) for url in urls]
        nothings = [partial(post, f"http://{HOST}:{port}/nothing")] * CONNECTIONS
        stock_roles = {"server": [stock.pid], "client": [os.getpid()]}
        ours, theirs = await lab.interleave(
            partial(closed_loop, appends, lab.plan.window(site.roles, share=0.6)),
            partial(closed_loop, nothings, lab.plan.window(stock_roles, share=0.6)),
        )
        stored = [(await stream.close()).offset for stream in streams]
        expect("records stored", stored, [answered[url] for url in urls])
    title = "Appends on 64 connections, against a FastAPI route that does nothing"
    report.ratio(title, "per_second", ours, theirs, at_least(0.5))
