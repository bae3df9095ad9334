"""Workflows and appends together for minutes, in which nothing should grow or slow down."""

from collections import Counter
from functools import partial

from bench.drivers.tailrace import NAMESPACE, TailraceDriver
from bench.lab import Lab, Site
from bench.loads import workflows
from bench.measure import BODY, Sample, Window, closed_loop, expect, together
from bench.report import Report, at_least, at_most, number
from bench.usage import MEGABYTE, megabytes
from tailrace import Lifecycle

IN_FLIGHT = 50
PRODUCERS = 16
LIFECYCLE = Lifecycle(max_items=1000)
RETENTION = "30s"
QUICK_PERIODS = 3
TABLES = ("jobs", "tasks", "runs", "records")
TABLE_SIZE = "SELECT count(*), pg_total_relation_size('tailrace.{0}') FROM tailrace.{0}"
COLUMNS = {
    "Workflows/s": "workflows_per_second",
    "Appends/s": "appends_per_second",
    **{f"{role.title()} MB": f"{role}_mb" for role in ("server", "worker")},
    **{
        f"`{table}` {unit}": f"{table}_{unit.lower()}"
        for table in TABLES
        for unit in ("rows", "MB")
    },
}
TARGETS = {
    "Workflows/s": at_least(0.9),
    "Appends/s": at_least(0.9),
    "Server MB": at_most(1.1),
    "Worker MB": at_most(1.1),
    # Vacuum makes a saw of these.
    "`jobs` MB": at_most(2),
    "`tasks` MB": at_most(2),
}


async def _sizes(site: Site) -> Sample:
    sizes = {f"{role}_mb": megabytes(role, site.roles[role]) for role in ("server", "worker")}
    for table in TABLES:
        [(rows, size_bytes)] = await site.sql(TABLE_SIZE.format(table))
        sizes |= {f"{table}_rows": rows, f"{table}_mb": size_bytes / MEGABYTE}
    return sizes


async def soak(lab: Lab, report: Report) -> None:
    plan = lab.plan
    periods, seconds = (QUICK_PERIODS, plan.seconds) if plan.is_quick else (plan.soak_minutes, 60)
    acknowledged: Counter[str] = Counter()
    samples: list[Sample] = []
    async with lab.site(has_worker=True) as site:

        async def append(stream_id: str) -> None:
            appended = await site.client.stream(stream_id).append(BODY)
            expect("an append's offset", appended.first_offset, acknowledged[stream_id])
            acknowledged[stream_id] += 1

        await site.client.namespaces.update(NAMESPACE, retention=RETENTION)
        stream_ids = [f"soak-{n}" for n in range(PRODUCERS)]
        await together(site.client.create_stream(it, LIFECYCLE) for it in stream_ids)
        producers = [partial(append, stream_id) for stream_id in stream_ids]
        driver, window = TailraceDriver(site.client, site.client), Window(0, seconds, site.roles)
        for minute in range(1, periods + 1):
            ran, wrote = await together(
                [workflows(driver, window, IN_FLIGHT), closed_loop(producers, window)]
            )
            sample = await _sizes(site)
            sample["workflows_per_second"] = ran["per_second"]
            sample["appends_per_second"] = wrote["per_second"]
            samples.append(sample)
            report.keep("soak", samples)
            cells = [number(sample[figure]) for figure in COLUMNS.values()]
            report.row(("Minute", *COLUMNS), [str(minute), *cells])
    # The first minute is left out, since deletion begins in the middle of it.
    if span := min(3, (periods - 1) // 2):
        for name, target in TARGETS.items():
            title = f"{name}: the soak's end, against its start"
            report.ratio(title, COLUMNS[name], samples[-span:], samples[1 : span + 1], target)
