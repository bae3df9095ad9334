"""What it costs to wake workflows. The worker is played by hand, to see when a task arrives."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from bench.drivers.tailrace import TailraceDriver
from bench.lab import Lab, Site
from bench.loads import appends
from bench.measure import Meter, Sample, expect, fresh_id, together
from bench.report import Report, at_least, at_most

WAKES_PER_TURN = 40
MAX_TASKS_PER_POLL = 100
# For a poll to reach the server and wait there.
PARK_SECONDS = 0.005
KINDS = ("linked", "independent", "signal")
# PostgreSQL's own statistics lag by seconds, and would count the standing sweep too.
LOG_WRITES = """
DO $$ DECLARE name text; BEGIN
    CREATE UNLOGGED TABLE public.writes (transaction xid8 NOT NULL);
    CREATE FUNCTION public.log_write() RETURNS trigger LANGUAGE plpgsql AS $body$ BEGIN
        INSERT INTO public.writes SELECT pg_current_xact_id()
        WHERE to_jsonb(coalesce(NEW, OLD)) ->> 'key' IS DISTINCT FROM 'sweep:all';
        RETURN NULL;
    END $body$;
    FOR name IN SELECT tablename FROM pg_tables
        WHERE schemaname = 'tailrace' AND tablename <> 'pollers'
    LOOP
        EXECUTE format('CREATE TRIGGER log_write AFTER INSERT OR UPDATE OR DELETE ON tailrace.%I
            FOR EACH ROW EXECUTE FUNCTION public.log_write()', name);
        COMMIT;
    END LOOP;
END $$
"""
TAKE_WRITES = """
WITH taken AS (DELETE FROM public.writes RETURNING transaction)
SELECT count(DISTINCT transaction), count(*) FROM taken
"""


class _Sleepers:
    """Workflows on a task queue of their own, all woken by one call."""

    _wake: Callable[[], Awaitable[object]]

    def __init__(self, site: Site, count: int) -> None:
        self._client = site.client
        self._count = count
        self._name = fresh_id()

    async def start(self, kind: str) -> None:
        handles = await together(
            self._client.start_workflow("Sleeper", id=fresh_id(), task_queue=self._name)
            for _ in range(self._count)
        )
        subscribe = {"type": "SubscribeNotificationChannel", "channel": self._name}
        await self._complete(await self._take_tasks(), [subscribe] * (kind == "independent"))
        if kind == "signal":
            self._wake = partial(handles[0].signal, "wake")
        else:
            self._wake = (
                (handles[0] if kind == "linked" else self._client).channel(self._name).notify
            )

    async def time_a_wake(self) -> float:
        """The seconds from the call until every workflow's task has arrived."""

        async def wake() -> float:
            await asyncio.sleep(PARK_SECONDS)
            start = time.monotonic()
            await self._wake()
            return start

        async def arrive() -> float:
            tasks.extend(await self._take_tasks())
            return time.monotonic()

        tasks: list[Any] = []
        end, start = await together([arrive(), wake()])
        await self._complete(tasks, [])
        return end - start

    async def _take_tasks(self) -> list[Any]:
        path = f"task-queues/{self._name}/workflow-tasks/poll"
        tasks: list[Any] = []
        while len(tasks) < self._count:
            poll = {"wait": "10s", "max_tasks": MAX_TASKS_PER_POLL}
            found = (await self._client.transport.post(path, poll))["tasks"]
            expect("a task within 10 s", bool(found), True)
            tasks += found
        woken = sorted(task["workflow_id"] for task in tasks)
        expect("workflows woken", (len(woken), len(set(woken))), (self._count, self._count))
        return tasks

    async def _complete(self, tasks: list[Any], commands: list[Any]) -> None:
        replies = [{"task_token": task["task_token"], "commands": commands} for task in tasks]
        post = self._client.transport.post
        await together(post("workflow-tasks/complete", reply) for reply in replies)


async def _sleepers(site: Site, kind: str, count: int = 1) -> _Sleepers:
    sleepers = _Sleepers(site, count)
    await sleepers.start(kind)
    await sleepers.time_a_wake()
    await site.drain()
    return sleepers


async def _time_wakes(site: Site, sleepers: _Sleepers, count: int) -> Sample:
    meter = Meter(site.roles)
    return meter.sample([await sleepers.time_a_wake() for _ in range(count)], count)


async def notify(lab: Lab, report: Report) -> None:
    async def time_wakes(kind: str) -> Sample:
        return await _time_wakes(site, await _sleepers(site, kind), WAKES_PER_TURN)

    async def count_writes(kind: str) -> Sample:
        sleepers, count = await _sleepers(site, kind), WAKES_PER_TURN // 4
        await site.sql(TAKE_WRITES)
        await _time_wakes(site, sleepers, count)
        await site.drain()
        [(transactions, rows)] = await site.sql(TAKE_WRITES)
        return {"transactions": transactions / count, "rows": rows / count}

    async with lab.site() as site:
        times = await lab.interleave(*(partial(time_wakes, kind) for kind in KINDS))
        await site.sql(LOG_WRITES)
        writes = await lab.interleave(*(partial(count_writes, kind) for kind in KINDS))
    for name, figure, (linked, independent, signal) in (
        ("Time to the workflow task", "p50_ms", times),
        ("Transactions for a wake", "transactions", writes),
        ("Rows written for a wake", "rows", writes),
    ):
        title = f"{name}: {{}} channel, against a signal"
        report.ratio(title.format("a linked"), figure, linked, signal, at_most(1))
        report.ratio(title.format("an independent"), figure, independent, signal)


async def fan_out(lab: Lab, report: Report) -> None:
    async with lab.site() as site:
        groups = [await _sleepers(site, "independent", lab.plan.size(n)) for n in (1000, 100)]
        many, few = await lab.interleave(*(partial(_time_wakes, site, it, 1) for it in groups))
    report.ratio("Fan-out to 1,000 workflows, against 100", "p50_ms", many, few, at_most(12))


async def stream_channel(lab: Lab, report: Report) -> None:
    async def turn(site: Site) -> Sample:
        window = lab.plan.window(site.roles, share=0.5)
        driver = TailraceDriver(site.client, site.client)
        return await appends(driver, window, producers=64, streams=64, batch=1)

    async with (
        lab.site({"stream.notifyChannel": True}) as on,
        lab.site({"stream.notifyChannel": False}) as off,
    ):
        ours, theirs = await lab.interleave(partial(turn, on), partial(turn, off))
    title = "Appends that nobody listens to: `stream.notifyChannel` on, against off"
    report.ratio(title, "per_second", ours, theirs, at_least(0.95))
