"""Today's server and SDK against release 0.1, which `scripts/bench` installs from git history."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

import aiohttp

from bench.checks import server, streams
from bench.drivers.tailrace import NAMESPACE
from bench.lab import Lab, Site
from bench.measure import BODY, BenchError, Sample, closed_loop, together
from bench.processes import ROOT
from bench.report import Report, Target, at_least, at_most
from bench.systems import Tailrace

RELEASE_PROGRAMS = ROOT / ".tools/release/bin"
NO_SLOWER, NO_LONGER = at_least(1), at_most(1)
WITHIN_A_TENTH = at_most(1.1)
TRIMMED_ITEMS = 100

Check = Callable[[Lab, Report], Awaitable[None]]


@dataclass(frozen=True)
class Load:
    """One of the loads that the peers run too, through each release's own SDK."""

    title: str
    name: str
    options: Mapping[str, int]
    targets: Mapping[str, Target]
    released_name: str | None = None

    async def __call__(self, lab: Lab, report: Report) -> None:
        options = dict(self.options)
        if "readers" in options:
            options["readers"] = lab.plan.size(options["readers"])
        new, old = Tailrace(lab), Tailrace(_released(lab))
        try:
            ours, theirs = await lab.interleave(
                partial(new.run, self.name, options),
                partial(old.run, self.released_name or self.name, options),
            )
        finally:
            await together([new.stop(), old.stop()])
        _add_rows(report, self.title, ours, theirs, self.targets)


def _released(lab: Lab) -> Lab:
    if not (RELEASE_PROGRAMS / "tailrace-server").exists():
        raise BenchError("release 0.1 is not installed: run this through scripts/bench")
    return lab.with_programs(RELEASE_PROGRAMS)


def _add_rows(
    report: Report,
    title: str,
    ours: list[Sample],
    theirs: list[Sample],
    targets: Mapping[str, Target],
) -> None:
    for figure, target in targets.items():
        report.ratio(f"{title}, against 0.1: {figure}", figure, ours, theirs, target)


@asynccontextmanager
async def _sites(lab: Lab) -> AsyncIterator[tuple[Site, Site]]:
    async with lab.site() as new, _released(lab).site() as old:
        yield new, old


async def _http_appends(
    title: str, lifecycle: object, targets: Mapping[str, Target], lab: Lab, report: Report
) -> None:
    async def post(url: str, body: bytes) -> None:
        async with session.post(url, data=body, raise_for_status=True) as response:
            await response.read()

    async def turn_on(site: Site) -> Callable[[], Awaitable[Sample]]:
        root = f"{site.node.url}/api/v1/namespaces/{NAMESPACE}/streams"
        urls = [f"{root}/{number}" for number in range(server.CONNECTIONS)]
        await together(post(url, json.dumps({"lifecycle": lifecycle}).encode()) for url in urls)
        if lifecycle:
            filling = json.dumps({"records": [{"body": BODY}] * TRIMMED_ITEMS}).encode()
            await together(post(f"{url}/records", filling) for url in urls)
        appends = [partial(post, f"{url}/records", server.APPEND) for url in urls]
        return partial(closed_loop, appends, lab.plan.window(site.roles))

    async with _sites(lab) as sites, aiohttp.ClientSession() as session:
        ours, theirs = await lab.interleave(*[await turn_on(site) for site in sites])
    _add_rows(report, title, ours, theirs, targets)


async def _reads(lab: Lab, report: Report) -> None:
    async with _sites(lab) as sites:
        await together(streams.seed(site, lab.plan.size(100_000)) for site in sites)
        calls = {"A tail read": streams.read_tail, "A rare topic's read": streams.read_rare}
        for title, call in calls.items():
            ours, theirs = await lab.compare(*sites, call)
            _add_rows(report, title, ours, theirs, {"p50_ms": WITHIN_A_TENTH})


async def _startup(lab: Lab, report: Report) -> None:
    turns = [partial(server.start_once, it) for it in (lab, _released(lab))]
    ours, theirs = await lab.interleave(*turns)
    targets = {"ready_seconds": WITHIN_A_TENTH, "server_mb": WITHIN_A_TENTH}
    _add_rows(report, "A start on an empty folder", ours, theirs, targets)


CHECKS: dict[str, Check] = {
    "release-workflows": Load(
        "Workflows, 50 in flight",
        "workflows",
        {"in_flight": 50},
        {"per_second": at_least(1.4), "cpu_us.worker": NO_LONGER},
    ),
    "release-latency": Load(
        "One workflow", "workflows", {"in_flight": 1}, {"p50_ms": at_most(0.65)}
    ),
    "release-local": Load(
        "One workflow with a local activity",
        "local_workflows",
        {"in_flight": 1},
        {"p50_ms": at_most(0.4)},
        released_name="workflows",
    ),
    "release-tokens": Load(
        "A token to a reader", "tokens", {"readers": 1}, {"p50_ms": at_most(0.75)}
    ),
    "release-tokens-1000": Load(
        "A token to 1,000 readers", "tokens", {"readers": 1000}, {"p50_ms": at_most(0.5)}
    ),
    "release-batches": Load(
        "Records in batches of 100",
        "appends",
        {"producers": 16, "streams": 16, "batch": 100},
        {"per_second": at_least(1.8)},
    ),
    "release-appends": Load(
        "Single appends through the SDK",
        "appends",
        {"producers": 64, "streams": 64, "batch": 1},
        {"per_second": NO_SLOWER},
    ),
    "release-http": partial(
        _http_appends,
        "Single appends by plain HTTP",
        {},
        {"per_second": at_least(1.2), "cpu_us.server": at_most(1.05)},
    ),
    "release-trimming": partial(
        _http_appends,
        "Appends that trim their stream",
        {"max_items": TRIMMED_ITEMS},
        {"per_second": at_least(0.9)},
    ),
    "release-reads": _reads,
    "release-startup": _startup,
}
