"""What one namespace's trouble costs a bystander in another, which appends every 50 ms."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import aiohttp
import asyncpg

from bench.checks.server import APPEND
from bench.drivers.tailrace import NAMESPACE
from bench.lab import Lab, Site
from bench.measure import Sample, expect, together
from bench.report import Report, at_most

BYSTANDER_STREAM = "/api/v1/namespaces/default/streams/bystander"
INTERVAL_SECONDS = 0.05
HOLD_SECONDS = 3.0
START = b'{"workflow_type":"W","task_queue":"q"}'
UNCOMMITTED_STARTS = """
    INSERT INTO tailrace.executions (namespace, kind, execution_id, version, task_waiting, state)
    SELECT $1, 'workflow', n::text, 1, false, '' FROM generate_series(0, $2 - 1) n
"""
DUE_JOBS = """
    INSERT INTO tailrace.jobs (namespace, key, due_time, run_time, job)
    SELECT $1, 'alarm:' || n, now(), now(), convert_to(json_build_object(
        'type', 'alarm', 'kind', 'workflow', 'execution_id', n::text, 'run_id', n::text
    )::text, 'UTF8') FROM generate_series(1, $2) n
"""


class Trouble:
    def __init__(self, lab: Lab, site: Site, session: aiohttp.ClientSession) -> None:
        self.size, self.site = lab.plan.size, site
        self.seconds = 0.3 if lab.plan.is_quick else HOLD_SECONDS
        self.statuses: Counter[int] = Counter()
        self._session = session

    async def call(self, path: str, body: bytes | None = None) -> bytes:
        url = f"/api/v1/namespaces/{NAMESPACE}/{path}"
        async with self._session.request("POST" if body else "GET", url, data=body) as response:
            self.statuses[response.status] += 1
            return await response.read()

    async def repeat(self, callers: int, path: Callable[[int], str], body: bytes | None) -> None:
        end = time.monotonic() + 2 * self.seconds

        async def caller(number: int) -> None:
            while time.monotonic() < end:
                await self.call(path(number), body)

        await together(map(caller, range(self.size(callers))))

    @asynccontextmanager
    async def frozen_node(self, query: str, *arguments: object) -> AsyncIterator[None]:
        """Its transaction ends a while after the block has begun."""
        connection = await asyncpg.connect(self.site.database_url)
        await connection.execute("BEGIN")
        await connection.execute(query, *arguments)
        asyncio.get_running_loop().call_later(self.seconds, connection.terminate)
        yield


def _large_append() -> bytes:
    return json.dumps({"records": [{"body": "x" * 1_000_000}]}).encode()


async def large_writes(trouble: Trouble) -> None:
    await together(trouble.call(f"streams/{it}", b"{}") for it in range(trouble.size(200)))
    await trouble.repeat(200, "streams/{}/records".format, _large_append())


async def large_reads(trouble: Trouble) -> None:
    await trouble.call("streams/s", b"{}")
    await together(trouble.call("streams/s/records", _large_append()) for _ in range(8))
    await trouble.repeat(200, lambda _: "streams/s/records?max_bytes=4000000", None)


async def large_task(trouble: Trouble) -> None:
    await trouble.call("workflows/w", b'{"workflow_type":"W","task_queue":"q","task_timeout":300}')
    polled = await trouble.call("task-queues/q/workflow-tasks/poll", b'{"wait":10}')
    commands = [
        {"type": "AppendStreamRecords", "stream_name": str(it // 10), "records": [{"body": it}]}
        for it in range(trouble.size(10_000))
    ]
    reply = {"task_token": json.loads(polled)["tasks"][0]["task_token"], "commands": commands}
    await trouble.call("workflow-tasks/complete", json.dumps(reply).encode())
    await trouble.call("workflows/w/terminate", b"{}")


async def held_rows(trouble: Trouble) -> None:
    names = range(trouble.size(200))
    await together(trouble.call(f"streams/{it}", b"{}") for it in names)
    hold = "SELECT FROM tailrace.streams WHERE namespace = $1 FOR UPDATE"
    async with trouble.frozen_node(hold, NAMESPACE):
        await together(trouble.call(f"streams/{it}/records", APPEND) for it in [*names] * 5)


async def uncommitted_starts(trouble: Trouble) -> None:
    count = trouble.size(200)
    async with trouble.frozen_node(UNCOMMITTED_STARTS, NAMESPACE, count):
        await together(trouble.call(f"workflows/{it}", START) for it in range(count))


async def due_jobs(trouble: Trouble) -> None:
    await trouble.site.sql(DUE_JOBS, NAMESPACE, trouble.size(50_000))
    await trouble.site.drain()


TROUBLES: dict[str, Callable[[Trouble], Awaitable[None]]] = {
    "200 writers of 1 MB records": large_writes,
    "200 readers of 4 MB pages": large_reads,
    "a task with 10 appends to each of 1,000 streams, then its termination": large_task,
    "1,000 appends to streams that a frozen node holds": held_rows,
    "200 starts that a frozen node has not committed": uncommitted_starts,
    "50,000 jobs that fall due at once": due_jobs,
}


async def _stand_by(lab: Lab, cause: Callable[[Trouble], Awaitable[None]]) -> tuple[Sample, str]:
    waits: list[float] = []

    async def append_forever() -> None:
        while True:
            start = time.monotonic()
            async with own.post(f"{BYSTANDER_STREAM}/records", data=APPEND) as response:
                await response.read()
            expect("the bystander's status", response.status, 200)
            waits.append(time.monotonic() - start)
            if causing.done():
                return
            await asyncio.sleep(INTERVAL_SECONDS)

    connector = aiohttp.TCPConnector(limit=0)
    async with (
        lab.site() as site,
        aiohttp.ClientSession(site.node.url, connector=connector) as session,
        # One of the flood's connections may still be carrying a body that was refused.
        aiohttp.ClientSession(site.node.url) as own,
    ):
        trouble = Trouble(lab, site, session)
        (await own.post(BYSTANDER_STREAM, raise_for_status=True)).close()
        causing = asyncio.ensure_future(cause(trouble))
        await together([causing, append_forever()])
    answers = ", ".join(f"{count} with {it}" for it, count in sorted(trouble.statuses.items()))
    return {"longest_ms": max(waits) * 1000}, answers


async def isolation(lab: Lab, report: Report) -> None:
    for trouble, cause in TROUBLES.items():
        sample, answers = await _stand_by(lab, cause)
        title = f"A bystander's longest wait beside {trouble}"
        report.amount(title, "longest_ms", [sample], at_most(1000))
        if answers:
            report.note(f"{title}: the other namespace's calls were answered {answers}.")
