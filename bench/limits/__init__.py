"""Takes each operation to a tenth of each limit that it can touch, and to the limit.

The server's CPU time for each item should be about the same at both sizes, and a bystander in
another namespace should not notice either.
"""

from collections.abc import Sequence
from functools import partial

from bench.lab import Lab
from bench.limits import channels, streams, workflows
from bench.limits.rig import Case, Cost, Rig
from bench.measure import explain
from bench.report import Report, number

CASES = {case.name: case for case in (*workflows.CASES, *streams.CASES, *channels.CASES)}
MAX_RATIO = 1.5
MAX_WAIT_SECONDS = 1.0
COLUMNS = (
    "Operation",
    "Against",
    "Server CPU µs an item, at a tenth",
    "At the limit",
    "Ratio",
    "PostgreSQL's ratio",
    "Bystander's errors",
    "Its longest wait",
    "Met",
)


async def run(lab: Lab, report: Report, names: Sequence[str]) -> None:
    async with Rig.open(lab) as rig:
        for name in names:
            try:
                await _run_case(lab, rig, report, CASES[name])
            except Exception as error:
                report.failure(f"limits:{name}", explain(error))
    report.note(
        f"Met: the ratio is at most {MAX_RATIO}, and the bystander had no error and waited at most "
        f"{MAX_WAIT_SECONDS:g} s. An operation's cost includes the jobs that it leaves."
    )


async def _run_case(lab: Lab, rig: Rig, report: Report, case: Case) -> None:
    full = max(lab.plan.size(case.limit), min(case.limit, 20))
    run_at = partial(rig.run, case)
    # The first use of a route or a statement costs more than the later ones.
    await run_at(max(full // 100, 2), 1)
    repeats = 1 if lab.plan.is_quick else case.repeats
    small, large = await run_at(full // 10, repeats), await run_at(full, repeats)
    report.keep(
        f"limits:{case.name}", {title: [vars(small[title]), vars(large[title])] for title in large}
    )
    for title in large:
        report.row(
            COLUMNS, [title, f"{full:,} {case.counted}", *_cells(small[title], large[title])]
        )


def _cells(small: Cost, large: Cost) -> list[str]:
    before, after = small.microseconds("server"), large.microseconds("server")
    errors, wait = small.errors + large.errors, max(small.longest_wait, large.longest_wait)
    is_met = after <= MAX_RATIO * before and not errors and wait <= MAX_WAIT_SECONDS
    postgres = large.microseconds("postgres") / max(small.microseconds("postgres"), 1e-3)
    return [
        *(number(before), number(after), f"{after / max(before, 1e-3):.2f}", f"{postgres:.2f}"),
        *(str(errors), f"{wait * 1000:,.0f} ms", "yes" if is_met else "no"),
    ]
