"""Tailrace beside its peers: the loads, their targets, and the table."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from bench.lab import Lab
from bench.measure import BenchError, Sample
from bench.report import (
    ABSENT,
    CPU_COLUMN,
    Report,
    Target,
    at_least,
    at_most,
    by_role,
    middle,
    ratio_cells,
    shown,
)
from bench.systems import Dbos, Postgres, System, Tailrace, Temporal, TwoNodes

Kind = type[System]
PEERS: tuple[Kind, ...] = (Dbos, Temporal, Postgres)
COLUMNS = (
    *("Load", Tailrace.name, *(peer.name for peer in PEERS)),
    *("Ratio to the best", "Target", "Met", CPU_COLUMN),
)
MEMORY_COLUMNS = ("Memory at the end of", "System", "MB: server / PostgreSQL / client / worker")


@dataclass(frozen=True)
class Comparison:
    title: str
    load: str
    options: Mapping[str, int]
    targets: Mapping[str, Target | None]
    """A row for each figure."""
    peers: tuple[Kind, ...] = (Dbos, Temporal)
    subject: Kind = Tailrace


COMPARISONS = {
    "appends": Comparison(
        "Single-record appends, 64 producers on 64 streams",
        "appends",
        {"producers": 64, "streams": 64, "batch": 1},
        {"per_second": at_least(3)},
    ),
    "appends-one-stream": Comparison(
        "Single-record appends, 64 producers on one stream",
        "appends",
        {"producers": 64, "streams": 1, "batch": 1},
        {"per_second": at_least(10)},
    ),
    "batches": Comparison(
        "Records in batches of 100, 16 producers on 16 streams",
        "appends",
        {"producers": 16, "streams": 16, "batch": 100},
        {"per_second": at_least(0.5)},
        peers=(Temporal, Postgres),
    ),
    "tokens": Comparison(
        "Token from an activity to a reader",
        "tokens",
        {"readers": 1},
        {"p50_ms": at_most(1), "p99_ms": at_most(1)},
    ),
    "tokens-100": Comparison(
        "Token to 100 readers", "tokens", {"readers": 100}, {"p50_ms": at_most(1 / 3)}
    ),
    "workflows": Comparison(
        "Workflows of one activity, 50 in flight",
        "workflows",
        {"in_flight": 50},
        {"per_second": at_least(2)},
    ),
    "workflow-latency": Comparison(
        "Workflows of one activity, one in flight",
        "workflows",
        {"in_flight": 1},
        {"p50_ms": at_most(0.5)},
    ),
    "tokens-1000": Comparison(
        "Token to 1,000 readers", "tokens", {"readers": 1000}, {"p50_ms": None, "p99_ms": None}
    ),
    "tokens-other-node": Comparison(
        "Token to a reader on another node",
        "tokens",
        {"readers": 1},
        {"p50_ms": None, "p99_ms": None},
        peers=(),
        subject=TwoNodes,
    ),
}


class Contest:
    def __init__(self, lab: Lab, report: Report) -> None:
        self._lab = lab
        self._report = report
        kinds: list[Kind] = [Tailrace, TwoNodes, *PEERS]
        self._systems = {kind: kind(lab) for kind in kinds}
        self._memory_rows: list[list[str]] = []
        self._peers = [peer for peer in PEERS if lab.plan.has_peers or not peer.needs]
        for peer in [peer for peer in self._peers if not peer.is_installed()]:
            report.note(f"{peer.name} is not installed, and was skipped.")
            self._peers.remove(peer)

    async def compare(self, name: str) -> None:
        comparison = COMPARISONS[name]
        samples = await self._sample(comparison)
        self._report.keep(name, {kind.name: taken for kind, taken in samples.items()})
        for figure, target in comparison.targets.items():
            self._report.row(COLUMNS, _cells(comparison, samples, figure, target))
        if name in ("workflows", "tokens-1000"):
            self._memory_rows += [
                [comparison.title, kind.name, by_role(taken, "mb")]
                for kind, taken in samples.items()
                if taken
            ]

    async def aclose(self) -> None:
        for system in self._systems.values():
            await system.stop()
        for cells in self._memory_rows:
            self._report.row(MEMORY_COLUMNS, cells)

    async def _sample(self, comparison: Comparison) -> dict[Kind, list[Sample]]:
        """A peer that fails sits out the remaining rounds, and has no samples."""
        kinds = [comparison.subject, *(peer for peer in comparison.peers if peer in self._peers)]
        options = dict(comparison.options)
        if "readers" in options:
            options["readers"] = self._lab.plan.size(options["readers"])
        failed: set[Kind] = set()

        async def turn(kind: Kind) -> Sample:
            try:
                if kind not in failed:
                    return await self._systems[kind].run(comparison.load, options)
            except BenchError as error:
                if kind is comparison.subject:
                    raise
                failed.add(kind)
                self._report.note(f"{comparison.title}: {error}")
            return {}

        samples = await self._lab.interleave(*(partial(turn, kind) for kind in kinds))
        return {kind: [] if kind in failed else it for kind, it in zip(kinds, samples, strict=True)}


def _cells(
    comparison: Comparison, samples: Mapping[Kind, list[Sample]], figure: str, target: Target | None
) -> list[str]:
    is_rate = figure == "per_second"
    ours = samples[comparison.subject]
    cells = [comparison.title + ("" if is_rate else f", {figure.removesuffix('_ms')}")]
    for kind in (comparison.subject, *PEERS):
        taken = samples.get(kind)
        cells.append(ABSENT if taken is None else shown(taken, figure) if taken else "failed")
    if finishers := [samples[peer] for peer in PEERS if samples.get(peer)]:
        best = (max if is_rate else min)(finishers, key=lambda taken: middle(taken, figure))
        cells += ratio_cells(ours, best, figure, target)
    else:
        cells += [ABSENT] * 3
    return [*cells, by_role(ours, "cpu_us")]
