"""Runs the loads that are named, or all but `limits` and `soak`, and prints Markdown tables."""

import argparse
import asyncio
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Awaitable
from contextlib import aclosing
from pathlib import Path

import uvloop

from app.store.embedded.cluster import Cluster
from bench import limits, machine
from bench.checks import CHECKS
from bench.comparisons import COMPARISONS, Contest
from bench.lab import CLUSTER_SETTINGS, Lab, Plan
from bench.measure import explain
from bench.processes import ROOT
from bench.report import Report
from bench.soak import soak

OUTPUT = ROOT / ".bench"
DEFAULT_LOADS = [*COMPARISONS, *CHECKS]
MAX_OPEN_FILES = 65_536
MAX_SETUP_SECONDS = 240
MAX_LIMITS_SECONDS = 1800
MAX_TURNS_PER_RUN = 10


def parse_arguments() -> argparse.Namespace:
    loads = [*DEFAULT_LOADS, "soak", "limits", *(f"limits:{name}" for name in limits.CASES)]
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    add("loads", nargs="*", metavar="LOAD", help=", ".join(loads))
    add("--quick", action="store_true", help="one short, small run, whose figures mean nothing")
    add("--no-peers", action="store_true", help="leave out DBOS and Temporal")
    add("--runs", type=int, default=3, help="how many times each is measured (default: 3)")
    add("--seconds", type=float, default=2.5, help="the length of a run (default: 2.5)")
    add("--minutes", type=int, default=10, help="the length of the soak (default: 10)")
    add("--output", type=Path, default=OUTPUT, help="for data, logs and results (default: .bench)")
    arguments = parser.parse_intermixed_args()
    if unknown := [name for name in arguments.loads if name not in loads]:
        parser.error(f"there is no load {unknown[0]!r}: choose from {', '.join(loads)}")
    if not (arguments.runs >= 1 and arguments.minutes >= 1 and 0.1 <= arguments.seconds <= 600):
        parser.error("--runs and --minutes must be 1 or more, and --seconds from 0.1 to 600")
    if arguments.quick:
        arguments.runs, arguments.seconds = 1, 0.5
    return arguments


async def attempt(name: str, load: Awaitable[None], seconds: float, report: Report) -> None:
    try:
        await asyncio.wait_for(load, seconds)
    except Exception as error:
        report.keep(f"{name} traceback", traceback.format_exc())
        report.failure(name, explain(error))


async def run(lab: Lab, names: list[str]) -> bool:
    plan = lab.plan
    [(postgres_version,)] = await lab.sql("SHOW server_version")
    facts = machine.describe(postgres_version.split()[0], plan.has_peers)
    facts["Runs"] = f"the median of {plan.runs}, of {plan.seconds:g} s each"
    if plan.is_quick:
        facts["Runs"] = "a smoke run at reduced sizes, whose figures mean nothing"
    report = Report(lab.results, facts)
    seconds = MAX_SETUP_SECONDS + MAX_TURNS_PER_RUN * plan.runs * plan.seconds
    async with aclosing(Contest(lab, report)) as contest:
        for name in filter(COMPARISONS.__contains__, names):
            await attempt(name, contest.compare(name), seconds, report)
    for name in filter(CHECKS.__contains__, names):
        await attempt(name, CHECKS[name](lab, report), seconds, report)
    if cases := [it for it in limits.CASES if {"limits", f"limits:{it}"}.intersection(names)]:
        await attempt("limits", limits.run(lab, report, cases), MAX_LIMITS_SECONDS, report)
    if "soak" in names:
        await attempt("soak", soak(lab, report), seconds + 60 * plan.soak_minutes, report)
    report.end_table()
    return not report.has_failures


def main() -> int:
    arguments = parse_arguments()
    plan = Plan(
        arguments.runs,
        arguments.seconds,
        arguments.minutes,
        arguments.quick,
        not arguments.no_peers,
    )
    hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    open_files = MAX_OPEN_FILES if hard_limit < 0 else min(hard_limit, MAX_OPEN_FILES)
    resource.setrlimit(resource.RLIMIT_NOFILE, (open_files, hard_limit))
    # As Ctrl-C, so that every child is stopped.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    output = arguments.output.resolve()
    output.mkdir(parents=True, exist_ok=True)
    results = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=output))
    # Not in the system's temporary folder, which may be in memory, where fsync is free.
    with tempfile.TemporaryDirectory(prefix="data-", dir=output) as scratch:
        cluster = Cluster(Path(scratch), settings=CLUSTER_SETTINGS)
        try:
            cluster.start()
            lab = Lab(plan, Path(scratch), results, cluster)
            return 0 if uvloop.run(run(lab, arguments.loads or DEFAULT_LOADS)) else 1
        except KeyboardInterrupt:
            return 130
        finally:
            cluster.stop(hard=True)
            print(f"\nResults and logs are in {results}", file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
