"""Today's server against release 0.1, which is taken from git history."""

import sys
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial

import aiohttp

from bench.checks.server import APPEND, CONNECTIONS
from bench.lab import PROGRAMS, Lab
from bench.measure import Sample, closed_loop, expect, together
from bench.processes import HOST, MAX_STOP_SECONDS, free_port
from bench.report import Report, at_most

RELEASE_COMMIT = "219f39d"


async def append_cpu(lab: Lab, report: Report) -> None:
    source = lab.scratch / "release"
    source.mkdir()
    unpack = f'git archive {RELEASE_COMMIT} app sql | tar -x -C "$0"'
    async with lab.spawn("release", "sh", "-c", unpack, source) as child:
        expect("the status of git archive", await child.process.wait(), 0)
    released = ["env", f"PYTHONPATH={source}", sys.executable, "-P", "-c"]
    released.append("import app.cli; app.cli.main()")

    async def post(url: str, body: bytes) -> None:
        async with session.post(url, data=body, raise_for_status=True) as response:
            await response.read()

    async def turn_on(*command: object) -> Callable[[], Awaitable[Sample]]:
        port = free_port()
        flags = ["start", "--port", port, "--database-url", await lab.create_database()]
        server = await stack.enter_async_context(
            lab.spawn("server", *command, *flags, patience_seconds=MAX_STOP_SECONDS)
        )
        await server.wait_for_http(f"http://{HOST}:{port}/readyz")
        streams = f"http://{HOST}:{port}/api/v1/namespaces/default/streams"
        await together(post(f"{streams}/{it}", b"{}") for it in range(CONNECTIONS))
        appends = [partial(post, f"{streams}/{it}/records", APPEND) for it in range(CONNECTIONS)]
        return partial(closed_loop, appends, lab.plan.window({"server": [server.pid]}))

    async with AsyncExitStack() as stack, aiohttp.ClientSession() as session:
        turns = await turn_on(PROGRAMS / "tailrace-server"), await turn_on(*released)
        ours, theirs = await lab.interleave(*turns)
    title = "Server CPU in µs for an append on 64 connections, against release 0.1"
    report.ratio(title, "cpu_us.server", ours, theirs, at_most(1.05))
