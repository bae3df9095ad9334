"""Blocked work and fairness keys slow no poll, and a backlog gets nearly all of its rate."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from bench.lab import Lab, Site
from bench.measure import expect, fresh_id, together
from bench.report import Report, at_least, at_most

QUEUE = "dispatch"
# One run can hold 10,000, but its history would then have no room for their ends.
ACTIVITIES_PER_RUN = 5000
READY_TASKS = 10_000
RATE, PERIOD_SECONDS, PERIODS = 50, 1, 6
ONE_AT_A_TIME = [{"key": "full", "concurrency": 1}]

Fields = dict[str, Any]


async def _poll(site: Site, kind: str = "activity", **fields: object) -> list[Fields]:
    path = f"task-queues/{QUEUE}/{kind}-tasks/poll"
    tasks: list[Fields] = (await site.client.transport.post(path, {"wait": 30, **fields}))["tasks"]
    return tasks


async def _schedule(site: Site, count: int, fields_of: Callable[[int], Fields]) -> None:
    post = site.client.transport.post
    common = {"type": "ScheduleActivityTask", "activity_type": "A", "start_to_close_timeout": "1h"}
    for first in range(0, count, ACTIVITIES_PER_RUN):
        await post(f"workflows/{fresh_id()}", {"workflow_type": "T", "task_queue": QUEUE})
        (task,) = await _poll(site, "workflow")
        commands = [
            common | {"activity_id": str(number)} | fields_of(number)
            for number in range(first, min(first + ACTIVITIES_PER_RUN, count))
        ]
        await post(
            "workflow-tasks/complete", {"task_token": task["task_token"], "commands": commands}
        )


async def _take_one(site: Site) -> None:
    expect("tasks", len(await _poll(site)), 1)


async def polls(lab: Lab, report: Report) -> None:
    blocked_count, key_count = lab.plan.size(100_000), lab.plan.size(10_000)
    async with lab.site() as plain, lab.site() as blocked, lab.site() as fair:
        await _schedule(blocked, blocked_count + 1, lambda _: {"limits": ONE_AT_A_TIME})
        await _take_one(blocked)
        await _schedule(blocked, READY_TASKS, lambda _: {})
        await _schedule(plain, READY_TASKS, lambda _: {})
        await _schedule(fair, READY_TASKS, lambda n: {"fairness_key": str(n % key_count)})
        for site, title in [
            (blocked, "A poll behind 100,000 blocked tasks, against none"),
            (fair, "A poll among 10,000 fairness keys, against none"),
        ]:
            ours, theirs = await lab.compare(site, plain, _take_one)
            report.ratio(title, "p50_ms", ours, theirs, at_most(1.5))


async def _turns_until_a_new_tenant_starts(site: Site) -> int:
    await _schedule(site, 1, lambda _: {"fairness_key": fresh_id(), "input": "new"})
    for turns in range(1, 100):
        if (await _poll(site))[0]["input"] == "new":
            return turns
    return 100


def _share_of_rate(start_times: Sequence[datetime]) -> float:
    """From the first start of the first period to the first start of the last."""
    times = sorted(start_times)
    return (PERIODS - 1) * PERIOD_SECONDS / (times[-RATE] - times[0]).total_seconds()


async def shares(lab: Lab, report: Report) -> None:
    async with lab.site() as site:
        await _schedule(site, lab.plan.size(10_000), lambda _: {"fairness_key": "large"})
        await _take_one(site)
        turns = [await _turns_until_a_new_tenant_starts(site) for _ in range(lab.plan.runs)]
    # A turn is one task of each key that has work, so here it is two.
    title = "Polls until a new tenant's task starts, behind 10,000"
    report.amount(title, "polls", [{"polls": max(turns)}], at_most(2))
    async with lab.site() as site:
        limits = [{"key": "paced", "rate": RATE, "period": PERIOD_SECONDS}]
        await _schedule(site, RATE * PERIODS, lambda _: {"limits": limits})
        times: list[datetime] = []
        all_started = asyncio.Event()

        async def work() -> None:
            while not all_started.is_set():
                tasks = await _poll(site, max_tasks=RATE, wait=1)
                times.extend(datetime.fromisoformat(task["started_time"]) for task in tasks)
                if len(times) == RATE * PERIODS:
                    all_started.set()

        await together([work(), work()])
    title = "The share of its rate that a backlog gets"
    report.amount(title, "share", [{"share": _share_of_rate(times)}], at_least(0.9))
