"""Many schedules fire on time and cost nothing idle, and a large batch disturbs nobody."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from functools import partial

from bench.drivers import TASK_QUEUE
from bench.lab import Lab, Site
from bench.measure import BODY, Sample, expect, together
from bench.report import Report, at_most
from bench.usage import cpu_seconds
from tailrace import Client, ScheduleAction, ScheduleSpec
from tailrace.client.batches import BatchAction

COUNT = 10_000
CALLERS = 64
BYSTANDER_PAUSE_SECONDS = 0.05
LOOK_SECONDS = 0.25
UNLIMITED = {"frontend.namespaceRPS": 0, "frontend.visibilityRPS": 0}
MOVE_CLOCK = """
CREATE OR REPLACE FUNCTION tailrace.now() RETURNS timestamptz LANGUAGE sql
AS $$ SELECT clock_timestamp() + interval '{seconds:f} s' $$
"""


async def _for_each(count: int, call: Callable[[str], Awaitable[object]]) -> None:
    numbers = iter(range(count))

    async def call_remaining() -> None:
        for number in numbers:
            await call(f"n{number}")

    await together(call_remaining() for _ in range(CALLERS))


async def _beside_a_bystander(site: Site, work: Callable[[], Awaitable[object]]) -> Sample:
    """How long the work takes, and the slowest append meanwhile in another namespace."""
    latencies = []
    async with Client(site.node.url, retry_timeout=0) as client:
        stream = await client.create_stream("bystander")
        start = time.monotonic()
        working = asyncio.ensure_future(work())
        while not working.done():
            sent = time.monotonic()
            await stream.append(BODY)
            latencies.append(time.monotonic() - sent)
            await asyncio.wait([working], timeout=BYSTANDER_PAUSE_SECONDS)
        await working
    return {"total_seconds": time.monotonic() - start, "slowest_ms": max(latencies) * 1000}


async def _idle_cost(lab: Lab, site: Site) -> Sample:
    await lab.settle()
    roles = {role: site.roles[role] for role in ("server", "postgres")}
    seconds, before = 4 * lab.plan.seconds, sum(cpu_seconds(roles).values())
    await asyncio.sleep(seconds)
    return {"cpu_percent": 100 * (sum(cpu_seconds(roles).values()) - before) / seconds}


async def schedules(lab: Lab, report: Report) -> None:
    count = lab.plan.size(COUNT)
    due_time = datetime.now(UTC).replace(minute=0, second=0, microsecond=0) + timedelta(hours=12)
    spec = ScheduleSpec(cron=f"0 {due_time.hour} * * *")
    action = ScheduleAction("Report", task_queue=TASK_QUEUE)
    async with lab.site(UNLIMITED) as site:

        async def fire() -> None:
            await site.sql(MOVE_CLOCK.format(seconds=due_time.timestamp() - time.time()))
            while await site.client.count_workflows() < count:  # noqa: ASYNC110
                await asyncio.sleep(LOOK_SECONDS)

        empty = await _idle_cost(lab, site)
        await _for_each(count, lambda name: site.client.schedules.create(name, spec, action))
        await site.sql("VACUUM ANALYZE")
        idle = await _idle_cost(lab, site)
        fired = await _beside_a_bystander(site, fire)
        expect("runs", await site.client.count_workflows(), count)
    report.amount("Idle CPU of a node and PostgreSQL, with no schedule", "cpu_percent", [empty])
    added = {"cpu_percent": idle["cpu_percent"] - empty["cpu_percent"]}
    report.amount("What 10,000 idle schedules add to that", "cpu_percent", [added], at_most(0.5))
    title = "10,000 schedules due in one second"
    report.amount(f"{title}: until all have started", "total_seconds", [fired], at_most(30))
    report.amount(f"{title}: a bystander's slowest append", "slowest_ms", [fired], at_most(1000))


async def batch(lab: Lab, report: Report) -> None:
    count = lab.plan.size(COUNT)
    actions: list[BatchAction] = ["cancel", "terminate", "delete"]
    async with lab.site(UNLIMITED) as site:
        start = partial(site.client.start_workflow, "Stuck", task_queue=TASK_QUEUE)

        async def act(action: BatchAction) -> None:
            handle = await site.client.batches.start(action, "WorkflowType = 'Stuck'")
            expect("runs acted on", (await handle.wait()).done, count)

        await _for_each(count, lambda name: start(id=name))
        for action in actions:
            sample = await _beside_a_bystander(site, partial(act, action))
            title = f"A batch to {action} 10,000 runs"
            report.amount(title, "total_seconds", [sample])
            title += ": a bystander's slowest append"
            report.amount(title, "slowest_ms", [sample], at_most(1000))
